/* The relaxation is a saddle point: greatest over the multipliers and least over the shares of
 *
 *     the sum of the multipliers - the sum over columns of share times gain.
 *
 * The two sides take turns, as in Chambolle and Pock's method (2011). Shares follow the gains and
 * are projected back to a sum that is allowed. Each multiplier takes an exact proximal step along
 * its sorted row, so it comes to rest on the very entry where it belongs, which subgradient steps
 * only circle. Step sizes are diagonal, after Pock and Chambolle (2011), and restarts are from the
 * average. */
#include "site/median/primal_dual.h"

#include <assert.h>
#include <string.h>

#include "site/tuning.h"

bool wf_primal_dual_open(wf_primal_dual *core, const wf_master *master) {
    wf_context *context = master->problem->context;
    size_t rows = master->problem->farm_count + WF_GROUPS;
    *core = (wf_primal_dual){.master = master};
    core->starts = wf_context_allocate(context, rows + 2, sizeof *core->starts);
    enum { ROW_ARRAYS = 6 }; /* in one block */
    core->caps = wf_context_allocate(context, ROW_ARRAYS * rows, sizeof *core->caps);
    if (!core->starts || !core->caps) {
        return false;
    }
    core->scales = core->caps + rows;
    core->steps = core->scales + rows;
    core->multiplier_sums = core->steps + rows;
    core->old_multipliers = core->multiplier_sums + rows;
    core->unserved = core->old_multipliers + rows;
    return true;
}

void wf_primal_dual_close(wf_primal_dual *core) {
    wf_free(core->starts);
    wf_free(core->caps);
    wf_free(core->entries);
    wf_free(core->columns);
    wf_free(core->shares);
}

/* ---- The core, by rows ---- */

/* The leading 24 bits of a loss, which order it roughly, and then its place, which breaks ties. */
static uint32_t rough_key(double loss, size_t place) {
    uint64_t bits = 0;
    memcpy(&bits, &loss, sizeof bits);
    return (uint32_t)(bits >> 40 << 8 | place);
}

/* Counting each entry's rank mispredicts no branch. It goes by rough keys, and insertion then puts
 * right the little that is left. */
static void sort_row(const wf_site_kernels *kernels, wf_entry *row, size_t count) {
    if (count > WF_SHORT_ROW && count <= WF_PATCH) {
        uint32_t keys[WF_PATCH];
        uint32_t ranks[WF_PATCH];
        wf_entry copies[WF_PATCH];
        for (size_t k = 0; k < count; k++) {
            copies[k] = row[k];
            keys[k] = rough_key(row[k].loss, k);
        }
        kernels->rank(keys, ranks, count);
        for (size_t k = 0; k < count; k++) {
            row[ranks[k]] = copies[k];
        }
    }
    for (size_t k = 1; k < count; k++) {
        wf_entry entry = row[k];
        size_t place = k;
        for (; place > 0 && row[place - 1].loss > entry.loss; place--) {
            row[place] = row[place - 1];
        }
        row[place] = entry;
    }
}

/* Leaves the start of each row one place further on than it belongs, and returns their size. */
static size_t count_rows(wf_primal_dual *core) {
    const wf_master *master = core->master;
    size_t *sizes = core->starts + 2;
    memset(core->starts, 0, (core->row_count + 2) * sizeof *sizes);
    for (size_t j = 0; j < core->column_count; j++) {
        const wf_variable *variable = core->columns[j].variable;
        const wf_column *column = &master->columns[variable->column];
        for (size_t k = 0; k < column->count; k++) {
            wf_entry entry = column->entries[k];
            sizes[entry.index] += entry.loss < core->caps[entry.index];
        }
        for (uint64_t groups = variable->groups; groups; groups &= groups - 1) {
            sizes[master->problem->farm_count + __builtin_ctzll(groups)]++;
        }
    }
    for (size_t i = 0; i < core->row_count; i++) {
        core->starts[i + 2] += core->starts[i + 1] + 1;
    }
    return core->starts[core->row_count + 1];
}

/* Each row ends with its cap, under the index after the last column. That has an infinite share, so
 * a walk along the row stops when it has looked at one entry more. */
static bool build_rows(wf_primal_dual *core) {
    const wf_master *master = core->master;
    size_t total = count_rows(core);
    if (!wf_context_reserve(master->problem->context, core->entries, core->entry_capacity,
                            total + 1)) {
        return false;
    }
    wf_entry *entries = core->entries;
    size_t *ends = core->starts + 1;
    for (uint32_t j = 0; j < core->column_count; j++) {
        const wf_variable *variable = core->columns[j].variable;
        const wf_column *column = &master->columns[variable->column];
        for (size_t k = 0; k < column->count; k++) {
            wf_entry entry = column->entries[k];
            /* One that does not count lands in the place of the next, or of the cap. */
            entries[ends[entry.index]] = (wf_entry){entry.loss, j};
            ends[entry.index] += entry.loss < core->caps[entry.index];
        }
        for (uint64_t groups = variable->groups; groups; groups &= groups - 1) {
            size_t row = master->problem->farm_count + __builtin_ctzll(groups);
            entries[ends[row]++] = (wf_entry){0, j};
        }
    }
    for (size_t i = 0; i < core->row_count; i++) {
        sort_row(master->problem->oracle->kernels, entries + core->starts[i],
                 ends[i] - core->starts[i]);
        entries[ends[i]++] = (wf_entry){core->caps[i], (uint32_t)core->column_count};
    }
    entries[total] = (wf_entry){0};
    return true;
}

/* ---- Steps ---- */

/* A share moves in proportion to its size, so that columns with none hardly slow the rest. */
static void choose_steps(wf_primal_dual *core, const wf_subproblem *node) {
    wf_core_column *columns = core->columns;
    for (size_t j = 0; j < core->column_count; j++) {
        columns[j].mobility = columns[j].variable->share + WF_IDLE_MOBILITY;
        columns[j].opening_cost = core->master->columns[columns[j].variable->column].opening_cost;
        columns[j].step = 0; /* its load, until the last loop */
    }
    double least_load = INFINITY;
    for (size_t i = 0; i < core->row_count; i++) {
        double scale = core->scales[i];
        double near = node->multipliers[i] + WF_STEP_LOOKAHEAD * scale;
        double load = 0;
        for (size_t k = core->starts[i];
             k + 1 < core->starts[i + 1] && core->entries[k].loss <= near; k++) {
            wf_core_column *column = &columns[core->entries[k].index];
            load += column->mobility;
            column->step += scale;
        }
        core->steps[i] = node->balance * scale / fmax(load, 1);
        least_load = fmin(least_load, scale);
    }
    for (size_t j = 0; j < core->column_count; j++) {
        double load = fmax(columns[j].step, least_load);
        columns[j].step = columns[j].mobility / (node->balance * load);
    }
}

/* Projects the targets onto the shares that add up to the barns. It finds the price at which they
 * do by Newton steps, inside a bracket. */
static void project_shares(wf_primal_dual *core, double barns, double low, double high) {
    const wf_core_column *columns = core->columns;
    double price = wf_clamp(core->price, low, high);
    for (int attempt = 0; attempt < WF_PROJECTION_TRIES; attempt++) {
        double excess = -barns;
        double slope = 0;
        for (size_t j = 0; j < core->column_count; j++) {
            double wanted = columns[j].target - columns[j].step * price;
            double share = wf_clamp(wanted, 0, 1);
            core->shares[j] = share;
            excess += share;
            slope += share == wanted ? columns[j].step : 0;
        }
        if (fabs(excess) <= WF_PROJECTION_TOLERANCE * barns) {
            break;
        }
        if (excess > 0) {
            low = price;
        } else {
            high = price;
        }
        double newton = price + excess / slope;
        price = newton > low && newton < high ? newton : (low + high) / 2;
    }
    core->price = price;
}

/* Takes the targets as they are, and returns the sum of those shares. */
static double take_targets(wf_primal_dual *core) {
    double sum = 0;
    for (size_t j = 0; j < core->column_count; j++) {
        core->shares[j] = wf_clamp(core->columns[j].target, 0, 1);
        sum += core->shares[j];
    }
    return sum;
}

/* Moves the shares along the extrapolated gains, which it starts anew. */
static void move_shares(wf_primal_dual *core, double owed, double left, double *gains) {
    double all_open = INFINITY; /* the prices at which every share is 1, and 0 */
    double all_closed = -INFINITY;
    for (size_t j = 0; j < core->column_count; j++) {
        wf_core_column *column = &core->columns[j];
        column->target = core->shares[j] + column->step * (2 * gains[j] - column->previous_gain);
        column->previous_gain = gains[j];
        gains[j] = -column->opening_cost;
        all_open = wf_min((column->target - 1) / column->step, all_open);
        all_closed = wf_max(column->target / column->step, all_closed);
    }
    double wanted = owed < left ? take_targets(core) : -1;
    if (wanted < owed || wanted > left) {
        project_shares(core, wf_clamp(wanted, owed, left), all_open, all_closed);
    } else {
        core->price = 0;
    }
    for (size_t j = 0; j < core->column_count; j++) {
        core->columns[j].share_sum += core->shares[j];
    }
}

/* Moves each multiplier by its proximal step, and adds up the gains anew. */
static void move_multipliers(wf_primal_dual *core, double *multipliers, double *gains) {
    const double *shares = core->shares;
    for (size_t i = 0; i < core->row_count; i++) {
        const wf_entry *first = core->entries + core->starts[i];
        const wf_entry *end = first;
        double step = core->steps[i];
        double wanted = multipliers[i] + step;
        double passed = 0;
        for (; end->loss < wanted; end++) {
            passed = end->loss;
            wanted -= step * shares[end->index];
        }
        double multiplier = wf_max(wanted, passed);
        for (; first < end; first++) {
            gains[first->index] += multiplier - first->loss;
        }
        multipliers[i] = multiplier;
        core->multiplier_sums[i] += multiplier;
    }
}

/* Under a quota the bound loses the spare weight times the greatest multiplier for a unit of
 * weight. The proximal step for that term cuts them all back to one rate, which Newton steps find.
 */
static double find_rate(const wf_primal_dual *core, const double *multipliers) {
    const wf_problem *problem = core->master->problem;
    double rate = core->rate;
    for (int attempt = 0; attempt < WF_RATE_TRIES; attempt++) {
        double excess = -problem->spare_weight;
        double slope = 0;
        double greatest = 0;
        for (size_t i = 0; i < problem->farm_count; i++) {
            double weight = wf_sparable_weight(problem, i);
            double cut = multipliers[i] - rate * weight;
            double pull = cut > 0 ? weight / core->steps[i] : 0;
            excess += pull * cut;
            slope += pull * weight;
            greatest = weight > 0 ? wf_max(multipliers[i] / weight, greatest) : greatest;
        }
        double next = slope > 0 ? wf_max(rate + excess / slope, 0) : greatest / 2;
        if (fabs(next - rate) <= WF_RATE_TOLERANCE * rate) {
            return next;
        }
        rate = next;
    }
    return rate;
}

static void spare_farms(wf_primal_dual *core, double *multipliers, double *gains) {
    const wf_problem *problem = core->master->problem;
    core->rate = find_rate(core, multipliers);
    for (size_t i = 0; i < problem->farm_count; i++) {
        double weight = wf_sparable_weight(problem, i);
        double cut = multipliers[i] - core->rate * weight;
        if (weight == 0 || cut <= 0) {
            continue;
        }
        for (size_t k = core->starts[i]; k + 1 < core->starts[i + 1]; k++) {
            gains[core->entries[k].index] -= cut;
        }
        multipliers[i] -= cut;
        core->multiplier_sums[i] -= cut;
    }
}

/* ---- A round ---- */

static double unserved_loss(const wf_primal_dual *core, size_t row) {
    const wf_problem *problem = core->master->problem;
    double weight = row < problem->farm_count ? wf_sparable_weight(problem, row) : 0;
    return weight > 0 ? wf_min(core->rate * weight, core->caps[row]) : core->caps[row];
}

/* The loss when each row takes its cheapest columns up to a whole share. */
static double primal_value(wf_primal_dual *core) {
    double total = core->constant - core->rate * core->master->problem->spare_weight;
    for (size_t j = 0; j < core->column_count; j++) {
        total += core->shares[j] * core->columns[j].opening_cost;
    }
    for (size_t i = 0; i < core->row_count; i++) {
        const wf_entry *entry = core->entries + core->starts[i];
        double left = 1;
        for (; core->shares[entry->index] < left; entry++) {
            total += core->shares[entry->index] * entry->loss;
            left -= core->shares[entry->index];
        }
        bool capped = entry->index == core->column_count;
        core->unserved[i] = capped ? left : 0;
        total += left * (capped ? unserved_loss(core, i) : entry->loss);
    }
    return total;
}

/* Steers the balance toward the ratio of how far the two sides have moved (Applegate et al.
 * 2021). */
static void rebalance(const wf_primal_dual *core, wf_subproblem *node) {
    double dual_move = 0;
    for (size_t i = 0; i < core->row_count; i++) {
        double moved = node->multipliers[i] - core->old_multipliers[i];
        dual_move += moved * moved / core->steps[i];
    }
    double primal_move = 0;
    for (size_t j = 0; j < core->column_count; j++) {
        double moved = core->shares[j] - core->columns[j].variable->share;
        primal_move += moved * moved / core->columns[j].step;
    }
    if (dual_move > 0 && primal_move > 0) {
        double factor = sqrt(sqrt(dual_move / primal_move));
        factor = wf_clamp(factor, 1 / WF_BALANCE_CHANGE, WF_BALANCE_CHANGE);
        node->balance = wf_clamp(node->balance * factor, WF_LEAST_BALANCE, WF_MOST_BALANCE);
    }
}

static void clear_sums(wf_primal_dual *core) {
    memset(core->multiplier_sums, 0, core->row_count * sizeof *core->multiplier_sums);
    for (size_t j = 0; j < core->column_count; j++) {
        core->columns[j].share_sum = 0;
    }
}

static void load_solution(wf_primal_dual *core, const wf_subproblem *node, double *gains) {
    size_t count = core->column_count;
    for (size_t j = 0; j < count; j++) {
        wf_core_column *column = &core->columns[j];
        core->shares[j] = column->variable->share;
        gains[j] = column->variable->gain;
        column->previous_gain = gains[j];
        column->share_sum = 0;
    }
    core->shares[count] = INFINITY;
    gains[count] = 0;
    core->price = node->chosen.threshold;
    memcpy(core->old_multipliers, node->multipliers, core->row_count * sizeof *node->multipliers);
}

/* Gives the subproblem the average of the last so many steps. */
static void store_average(wf_primal_dual *core, wf_subproblem *node, int steps) {
    for (size_t i = 0; i < core->row_count; i++) {
        node->multipliers[i] = wf_clamp(core->multiplier_sums[i] / steps, 0, core->caps[i]);
    }
    for (size_t j = 0; j < core->column_count; j++) {
        core->shares[j] = core->columns[j].share_sum / steps;
    }
    rebalance(core, node);
    for (size_t j = 0; j < core->column_count; j++) {
        core->columns[j].variable->share = core->shares[j];
    }
    node->primal_value = primal_value(core);
}

bool wf_primal_dual_run(wf_primal_dual *core, wf_subproblem *node, int steps) {
    wf_context *context = core->master->problem->context;
    double owed = (double)wf_barns_owed(node);
    assert((double)core->column_count >= owed);
    size_t with_cap = core->column_count + 1;
    if (!wf_context_reserve(context, core->shares, core->share_capacity, 2 * with_cap) ||
        !build_rows(core)) {
        return false;
    }
    double *gains = core->shares + with_cap;
    choose_steps(core, node);
    load_solution(core, node, gains);
    int averaged = steps / 2 + 1; /* the later half, which is nearer the saddle point */
    for (int step = 0; step < steps; step++) {
        if (step == steps - averaged) {
            clear_sums(core);
        }
        move_shares(core, owed, (double)wf_barns_left(node), gains);
        move_multipliers(core, node->multipliers, gains);
        if (core->master->problem->spare_weight > 0) {
            spare_farms(core, node->multipliers, gains);
        }
    }
    store_average(core, node, averaged);
    context->work += (steps + WF_WORK_ROWS_OVERHEAD) * (double)core->starts[core->row_count];
    return true;
}
