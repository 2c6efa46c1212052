/* The volume algorithm (Barahona and Anbil 2000). A knapsack's gain has no proximal step, so the
 * multipliers follow subgradients: how far from once each farm is taken. The direction is a running
 * average of those, and each step starts from the best multipliers so far. The same average of the
 * packings comes near a solution of the relaxation, which gives the shares. */
#include "site/capacity/volume.h"

#include <string.h>

#include "site/capacity/rulings.h"
#include "site/tuning.h"

/* An entry that may come to have a profit in this run. */
typedef struct term {
    double loss;
    double load;
    uint32_t farm;
} term;

/* A column in a run. */
typedef struct pack {
    wf_column *column;
    wf_variable *variable; /* NULL if it is open */
    double room;
    size_t first; /* of its terms, and of its items */
    size_t count;
    double bonus; /* from its groups, less its opening cost */
    wf_packing packing;
    bool chosen;
} pack;

struct wf_volume {
    wf_primal_dual *core;
    wf_master *master;
    wf_item *worker_items; /* for each thread, room for every farm */
    wf_leaning *leanings;

    /* For each row. */
    double *ruled; /* the multipliers, but 0 for farms that are kept from the column in hand */
    double *ceilings;
    double *trial;
    double *subgradient;
    double *direction;

    pack *packs; /* the open ones first */
    size_t open_count;
    size_t pack_count;
    size_t pack_capacity;
    double *gains; /* of the others */
    size_t gain_capacity;

    term *terms;
    size_t term_count;
    size_t term_capacity;
    wf_item *items;
    size_t item_capacity;
    double *term_sums; /* of the steps that took each, by their weight */
    size_t sum_capacity;
    double weight_sum;

    double threshold; /* that a gain must reach to be chosen in this step */
    int failures;     /* steps in a row that were no better */
};

wf_volume *wf_volume_create(wf_primal_dual *core, wf_master *master) {
    wf_context *context = master->problem->context;
    size_t farms = master->problem->farm_count;
    size_t rows = farms + WF_GROUPS;
    wf_volume *volume = wf_context_allocate(context, 1, sizeof *volume);
    if (!volume) {
        return NULL;
    }
    enum { ROW_ARRAYS = 5 }; /* in one block */
    *volume = (wf_volume){
        .core = core,
        .master = master,
        .worker_items =
            wf_context_allocate(context, wf_team_size(context->team) * farms, sizeof(wf_item)),
        .leanings = wf_context_allocate(context, farms, sizeof *volume->leanings),
        .ruled = wf_context_allocate(context, ROW_ARRAYS * rows, sizeof(double)),
    };
    if (!volume->worker_items || !volume->leanings || !volume->ruled) {
        wf_volume_free(volume);
        return NULL;
    }
    volume->ceilings = volume->ruled + rows;
    volume->trial = volume->ceilings + rows;
    volume->subgradient = volume->trial + rows;
    volume->direction = volume->subgradient + rows;
    return volume;
}

void wf_volume_free(wf_volume *volume) {
    if (volume) {
        wf_free(volume->worker_items);
        wf_free(volume->leanings);
        wf_free(volume->ruled);
        wf_free(volume->packs);
        wf_free(volume->gains);
        wf_free(volume->terms);
        wf_free(volume->items);
        wf_free(volume->term_sums);
        wf_free(volume);
    }
}

const wf_leaning *wf_volume_leanings(const wf_volume *volume) {
    return volume->leanings;
}

/* ---- The gains of whole columns ---- */

static double gain_in_room(wf_volume *volume, wf_column *column, const double *multipliers,
                           double room, int worker) {
    const wf_problem *problem = volume->master->problem;
    wf_item *items = volume->worker_items + (size_t)worker * problem->farm_count;
    size_t count = 0;
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        items[count].profit = multipliers[entry.index] - entry.loss;
        items[count].load = problem->farms[entry.index].load;
        count += (items[count].profit > 0) & wf_admits(problem, room, items[count].load);
    }
    wf_packing packing = wf_pack_farms(problem, items, count, room);
    column->price = packing.price;
    return packing.gain;
}

double wf_packed_gain(wf_volume *volume, wf_column *column, const double *multipliers, int worker) {
    return gain_in_room(volume, column, multipliers, column->room, worker);
}

double wf_open_gain(wf_volume *volume, const wf_subproblem *node) {
    wf_master *master = volume->master;
    memcpy(volume->ruled, node->multipliers, master->problem->farm_count * sizeof(double));
    double gain = 0;
    for (size_t k = 0; k < wf_open_count(master, node); k++) {
        uint32_t column = wf_open_column(master, node, k);
        double room = wf_apply_rulings(master, node, column, volume->ruled);
        gain += gain_in_room(volume, &master->columns[column], volume->ruled, room, 0);
        wf_lift_rulings(node, node->multipliers, volume->ruled);
        master->problem->context->work +=
            WF_WORK_PACKED_ENTRY * (double)master->columns[column].count;
    }
    return gain;
}

/* ---- The columns of a run ---- */

static bool add_pack(wf_volume *volume, const wf_subproblem *node, uint32_t index,
                     wf_variable *variable) {
    wf_master *master = volume->master;
    wf_column *column = &master->columns[index];
    size_t first = volume->term_count;
    if (!wf_context_reserve(master->problem->context, volume->terms, volume->term_capacity,
                            first + column->count + 1)) {
        return false;
    }
    double room = variable ? column->room : wf_apply_rulings(master, node, index, volume->ruled);
    size_t end = first;
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        double load = master->problem->farms[entry.index].load;
        volume->terms[end] = (term){entry.loss, load, entry.index};
        end += (entry.loss < volume->ruled[entry.index]) & wf_admits(master->problem, room, load);
    }
    if (!variable) {
        wf_lift_rulings(node, volume->ceilings, volume->ruled);
    }
    volume->term_count = end;
    volume->packs[volume->pack_count++] = (pack){
        .column = column,
        .variable = variable,
        .room = room,
        .first = first,
        .count = end - first,
        .chosen = !variable || variable->gain >= node->chosen.threshold,
    };
    master->problem->context->work += WF_WORK_SWAP_ENTRY * (double)column->count;
    return true;
}

/* The multipliers stay below ceilings, so that the entries past those can be left out. */
static bool build_packs(wf_volume *volume, const wf_subproblem *node) {
    const wf_primal_dual *core = volume->core;
    wf_context *context = volume->master->problem->context;
    for (size_t i = 0; i < core->row_count; i++) {
        double reach = node->multipliers[i] + WF_VOLUME_REACH * core->scales[i];
        bool is_group = i >= volume->master->problem->farm_count;
        volume->ceilings[i] = is_group ? core->caps[i] : wf_min(reach, core->caps[i]);
        volume->ruled[i] = volume->ceilings[i];
    }
    volume->open_count = wf_open_count(volume->master, node);
    volume->pack_count = 0;
    volume->term_count = 0;
    bool ok = wf_context_reserve(context, volume->packs, volume->pack_capacity,
                                 volume->open_count + core->column_count) &&
              wf_context_reserve(context, volume->gains, volume->gain_capacity, core->column_count);
    for (size_t k = 0; ok && k < volume->open_count; k++) {
        ok = add_pack(volume, node, wf_open_column(volume->master, node, k), NULL);
    }
    for (size_t j = 0; ok && j < core->column_count; j++) {
        wf_variable *variable = core->columns[j].variable;
        ok = add_pack(volume, node, variable->column, variable);
    }
    size_t room = volume->term_count + 1;
    if (!ok || !wf_context_reserve(context, volume->items, volume->item_capacity, room) ||
        !wf_context_reserve(context, volume->term_sums, volume->sum_capacity, room)) {
        return false;
    }
    memset(volume->term_sums, 0, room * sizeof *volume->term_sums);
    volume->weight_sum = 0;
    return true;
}

/* ---- The value of the trial multipliers ---- */

static void solve_pack(const wf_volume *volume, pack *bin) {
    wf_item *items = volume->items + bin->first;
    size_t count = 0;
    for (size_t k = bin->first; k < bin->first + bin->count; k++) {
        const term *entry = &volume->terms[k];
        items[count].profit = volume->trial[entry->farm] - entry->loss;
        items[count].load = entry->load;
        items[count].index = (uint32_t)k;
        count += items[count].profit > 0;
    }
    bin->packing = wf_pack_farms(volume->master->problem, items, count, bin->room);
    bin->column->price = bin->packing.price;
}

static inline double priced_profit(const wf_volume *volume, const term *entry, double price) {
    return wf_positive_part(volume->trial[entry->farm] - entry->loss - price * entry->load);
}

/* What a column would gain if it could buy and sell room at its last price. It gains no more. */
static double priced_gain(const wf_volume *volume, const pack *bin) {
    const term *terms = volume->terms + bin->first;
    double price = bin->column->price;
    double even = price > 0 ? price * bin->room : 0;
    double odd = 0;
    size_t k = 0;
    for (; k + 1 < bin->count; k += 2) {
        even += priced_profit(volume, &terms[k], price);
        odd += priced_profit(volume, &terms[k + 1], price);
    }
    return even + odd + (k < bin->count ? priced_profit(volume, &terms[k], price) : 0);
}

static bool solve_if_chosen(void *data, size_t index, int worker) {
    (void)worker;
    wf_volume *volume = data;
    if (volume->packs[index].chosen) {
        solve_pack(volume, &volume->packs[index]);
    }
    return true;
}

static bool solve_if_contender(void *data, size_t index, int worker) {
    (void)worker;
    wf_volume *volume = data;
    pack *bin = &volume->packs[index];
    if (!bin->chosen) {
        bin->packing = (wf_packing){.gain = priced_gain(volume, bin)};
        if (bin->packing.gain + bin->bonus >= volume->threshold) {
            solve_pack(volume, bin);
        }
    }
    return true;
}

static void for_each_pack(wf_volume *volume, wf_task *task) {
    if (volume->term_count >= WF_VOLUME_THREAD_TERMS) {
        wf_team_run(volume->master->problem->context->team, volume->pack_count, task, volume);
        return;
    }
    for (size_t k = 0; k < volume->pack_count; k++) {
        task(volume, k, 0);
    }
}

/* The columns that were chosen last show what the others must gain to be worth a knapsack. */
static void solve_packs(wf_volume *volume, const wf_subproblem *node) {
    const double *group_multipliers = volume->trial + volume->master->problem->farm_count;
    for_each_pack(volume, solve_if_chosen);
    size_t count = 0;
    for (pack *bin = volume->packs + volume->open_count; bin < volume->packs + volume->pack_count;
         bin++) {
        bin->bonus =
            wf_group_gain(bin->variable->groups, group_multipliers) - bin->column->opening_cost;
        volume->gains[count] = bin->packing.gain + bin->bonus;
        count += bin->chosen;
    }
    size_t owed = wf_barns_owed(node);
    volume->threshold = -INFINITY;
    if (count >= owed) {
        volume->threshold =
            wf_choose_greatest(volume->gains, count, owed, wf_barns_left(node)).threshold;
    }
    for_each_pack(volume, solve_if_contender);
}

/* Marks the columns with the greatest gains. */
static void choose_packs(wf_volume *volume, const wf_subproblem *node) {
    pack *bins = volume->packs + volume->open_count;
    size_t count = volume->pack_count - volume->open_count;
    size_t contenders = 0;
    for (size_t j = 0; j < count; j++) {
        volume->gains[contenders] = bins[j].packing.gain + bins[j].bonus;
        contenders += volume->gains[contenders] >= volume->threshold;
    }
    wf_choice choice =
        wf_choose_greatest(volume->gains, contenders, wf_barns_owed(node), wf_barns_left(node));
    double least = INFINITY;
    for (size_t k = 0; k < choice.count; k++) {
        least = wf_min(volume->gains[k], least);
    }
    size_t ties = 0;
    for (size_t k = 0; k < choice.count; k++) {
        ties += volume->gains[k] == least;
    }
    for (size_t j = 0; j < count; j++) {
        double gain = bins[j].packing.gain + bins[j].bonus;
        bool takes_tie = gain == least && ties > 0;
        ties -= takes_tie;
        bins[j].chosen = gain > least || takes_tie;
    }
}

static double part_taken(const wf_packing *packing, size_t item) {
    return item < packing->taken ? 1 : packing->part;
}

static size_t items_taken(const wf_packing *packing) {
    return packing->taken + (packing->part > 0);
}

/* Takes the chosen packings from the subgradient, and returns their gain. */
static double take_packings(wf_volume *volume) {
    double *group_rows = volume->subgradient + volume->master->problem->farm_count;
    double gain = 0;
    for (const pack *bin = volume->packs; bin < volume->packs + volume->pack_count; bin++) {
        if (!bin->chosen) {
            continue;
        }
        gain += bin->packing.gain + bin->bonus;
        for (size_t k = 0; k < items_taken(&bin->packing); k++) {
            uint32_t farm = volume->terms[volume->items[bin->first + k].index].farm;
            volume->subgradient[farm] -= part_taken(&bin->packing, k);
        }
        for (uint64_t groups = bin->variable ? bin->variable->groups : 0; groups;
             groups &= groups - 1) {
            group_rows[__builtin_ctzll(groups)]--;
        }
    }
    return gain;
}

static double take_spared(wf_volume *volume) {
    wf_packing spared =
        wf_spare_farms(volume->master->problem, volume->trial, volume->worker_items);
    for (size_t k = 0; k < items_taken(&spared); k++) {
        volume->subgradient[volume->worker_items[k].index] -= part_taken(&spared, k);
    }
    return spared.gain;
}

static double evaluate_trial(wf_volume *volume, const wf_subproblem *node) {
    const wf_primal_dual *core = volume->core;
    const wf_problem *problem = volume->master->problem;
    double value = core->constant;
    for (size_t i = 0; i < core->row_count; i++) {
        value += volume->trial[i];
        volume->subgradient[i] = core->caps[i] > 0;
    }
    solve_packs(volume, node);
    choose_packs(volume, node);
    value -= take_packings(volume);
    problem->context->work +=
        (double)(WF_WORK_VOLUME_TERM * volume->term_count + WF_WORK_VOLUME_ROW * core->row_count);
    return problem->spare_weight > 0 ? value - take_spared(volume) : value;
}

/* ---- Steps ---- */

/* A slope, or 0 if its multiplier is at the limit that it points to. */
static inline double free_slope(const wf_volume *volume, const double *multipliers, size_t row,
                                double slope) {
    bool held = slope > 0 ? multipliers[row] >= volume->ceilings[row] : multipliers[row] <= 0;
    return held ? 0 : slope;
}

/* Sets the trial multipliers for a step that would add `rise` if the direction held. False if there
 * is no direction to go in. */
static bool aim(wf_volume *volume, const double *multipliers, double rise) {
    const wf_primal_dual *core = volume->core;
    double steepness = 0;
    for (size_t i = 0; i < core->row_count; i++) {
        double slope = free_slope(volume, multipliers, i, volume->direction[i]);
        steepness += core->scales[i] * slope * slope;
    }
    if (steepness == 0) {
        return false;
    }
    double step = rise / steepness;
    for (size_t i = 0; i < core->row_count; i++) {
        double wanted = multipliers[i] + step * core->scales[i] * volume->direction[i];
        volume->trial[i] = wf_clamp(wanted, 0, volume->ceilings[i]);
    }
    return true;
}

/* How much of the subgradient makes the shortest direction, within limits. Also says whether the
 * two point the same way. */
static double choose_blend(const wf_volume *volume, const double *multipliers, bool *agrees) {
    const wf_primal_dual *core = volume->core;
    double along = 0;
    double old = 0;
    double fresh = 0;
    for (size_t i = 0; i < core->row_count; i++) {
        double before = free_slope(volume, multipliers, i, volume->direction[i]);
        double now = free_slope(volume, multipliers, i, volume->subgradient[i]);
        along += core->scales[i] * before * now;
        old += core->scales[i] * before * before;
        fresh += core->scales[i] * now * now;
    }
    *agrees = along >= 0;
    double apart = old - 2 * along + fresh;
    return wf_clamp(apart > 0 ? (old - along) / apart : 1, WF_LEAST_BLEND, WF_MOST_BLEND);
}

/* Takes this share of the trial into the averages. Earlier steps are not scaled down: later ones
 * weigh more. */
static void blend_in(wf_volume *volume, double blend) {
    for (size_t i = 0; i < volume->core->row_count; i++) {
        volume->direction[i] += blend * (volume->subgradient[i] - volume->direction[i]);
    }
    double weight = volume->weight_sum > 0 ? volume->weight_sum * blend / (1 - blend) : 1;
    volume->weight_sum += weight;
    for (pack *bin = volume->packs; bin < volume->packs + volume->pack_count; bin++) {
        if (bin->variable) {
            bin->variable->share += blend * (bin->chosen - bin->variable->share);
        }
        for (size_t k = 0; bin->chosen && k < items_taken(&bin->packing); k++) {
            volume->term_sums[volume->items[bin->first + k].index] +=
                weight * part_taken(&bin->packing, k);
        }
    }
}

/* The node's balance is the share of the gap that a step aims to close. */
static void adapt_stride(wf_volume *volume, wf_subproblem *node, bool better, bool agrees) {
    volume->failures = better ? 0 : volume->failures + 1;
    if (better && agrees) {
        node->balance = wf_min(node->balance * WF_VOLUME_GROWTH, WF_VOLUME_LONGEST);
    } else if (volume->failures >= WF_VOLUME_PATIENCE) {
        node->balance = wf_max(node->balance * WF_VOLUME_SHRINK, WF_VOLUME_SHORTEST);
        volume->failures = 0;
    }
}

static double gap_above(const wf_problem *problem, double value) {
    double gap = problem->loss - value;
    return wf_clamp(WF_VOLUME_LEAST_GAP * problem->loss, gap, WF_VOLUME_OVERSHOOT * fabs(gap));
}

static double take_step(wf_volume *volume, wf_subproblem *node, double best) {
    double value = evaluate_trial(volume, node);
    bool agrees = false;
    blend_in(volume, choose_blend(volume, node->multipliers, &agrees));
    adapt_stride(volume, node, value > best, agrees);
    if (value <= best) {
        return best;
    }
    memcpy(node->multipliers, volume->trial, volume->core->row_count * sizeof *volume->trial);
    return value;
}

/* ---- A run ---- */

static void note_averages(wf_volume *volume) {
    const wf_master *master = volume->master;
    for (size_t i = 0; i < master->problem->farm_count; i++) {
        volume->core->unserved[i] = wf_max(volume->direction[i], 0);
        volume->leanings[i] = (wf_leaning){.column = WF_NO_BARN};
    }
    for (const pack *bin = volume->packs; bin < volume->packs + volume->pack_count; bin++) {
        if (bin->variable && bin->variable->share < WF_VOLUME_LEAST_SHARE) {
            bin->variable->share = 0;
        }
        for (size_t k = bin->first; k < bin->first + bin->count; k++) {
            double share = volume->term_sums[k] / volume->weight_sum;
            wf_leaning *leaning = &volume->leanings[volume->terms[k].farm];
            if (share > leaning->share) {
                *leaning = (wf_leaning){(uint32_t)(bin->column - master->columns),
                                        volume->terms[k].loss, share};
            }
        }
    }
}

bool wf_volume_run(wf_volume *volume, wf_subproblem *node, bool prunes, int round) {
    const wf_problem *problem = volume->master->problem;
    if (!build_packs(volume, node)) {
        return false;
    }
    memcpy(volume->trial, node->multipliers, volume->core->row_count * sizeof *volume->trial);
    double first = evaluate_trial(volume, node);
    blend_in(volume, round == 1 ? 1 : WF_LEAST_BLEND);
    if (round == 1) {
        node->balance = wf_max(node->balance, WF_VOLUME_FIRST);
    }
    double enough = prunes ? wf_master_cutoff(volume->master) : INFINITY;
    double best = first;
    int steps = prunes ? WF_VOLUME_NODE_STEPS : WF_VOLUME_ROOT_STEPS;
    for (int step = 0; step < steps && best <= enough; step++) {
        if (!aim(volume, node->multipliers, node->balance * gap_above(problem, best))) {
            break;
        }
        best = take_step(volume, node, best);
    }
    note_averages(volume);
    node->primal_value =
        2 * best - first + WF_VOLUME_HOPE * node->balance * gap_above(problem, best);
    return true;
}
