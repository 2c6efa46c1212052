/* Rounds of ascent on the few columns that matter, each checked against all the others. */
#include "site/relax.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "site/ascent.h"

typedef struct entrant {
    double gain;
    wf_choice *choice;
} entrant;

struct wf_relaxer {
    wf_table *table;
    wf_ascent ascent;
    uint8_t *claims; /* for each farm, how many entrants of this round gain from it */
    double *values;
    size_t value_capacity;
    entrant *entrants;
    size_t entrant_capacity;
};

wf_branch *wf_branch_create(const wf_table *table, size_t choice_capacity) {
    const wf_problem *problem = table->problem;
    wf_branch *branch = wf_take(problem->space, 1, sizeof *branch);
    if (!branch) {
        return NULL;
    }
    branch->opened = wf_take(problem->space, problem->barns, sizeof *branch->opened);
    branch->choices = wf_take(problem->space, choice_capacity, sizeof *branch->choices);
    branch->choice_capacity = choice_capacity;
    branch->multipliers =
        wf_take(problem->space, problem->farm_count + WF_GROUPS, sizeof *branch->multipliers);
    branch->balance = 0.1;
    if (!branch->opened || !branch->choices || !branch->multipliers) {
        wf_branch_free(branch);
        return NULL;
    }
    return branch;
}

void wf_branch_free(wf_branch *branch) {
    if (branch) {
        wf_free(branch->opened);
        wf_free(branch->choices);
        wf_free(branch->multipliers);
        wf_free(branch);
    }
}

bool wf_branch_extend(wf_branch *branch, const wf_table *table) {
    if (!wf_got(table->problem->space,
                wf_reserve(branch->choices, branch->choice_capacity, table->column_count))) {
        return false;
    }
    for (; branch->choice_count < table->column_count; branch->choice_count++) {
        branch->choices[branch->choice_count] =
            (wf_choice){.column = (uint32_t)branch->choice_count};
    }
    branch->bound = 0;
    return true;
}

void wf_branch_open(wf_branch *branch, wf_choice *choice) {
    branch->opened[branch->opened_count++] = choice->column;
    branch->groups &= ~choice->groups;
    choice->share = -1;
}

void wf_branch_compact(wf_branch *branch) {
    size_t kept = 0;
    for (size_t k = 0; k < branch->choice_count; k++) {
        wf_choice choice = branch->choices[k];
        choice.groups &= branch->groups;
        branch->choices[kept] = choice;
        kept += choice.share >= 0;
    }
    branch->choice_count = kept;
}

wf_relaxer *wf_relaxer_create(wf_table *table) {
    wf_space *space = table->problem->space;
    wf_relaxer *relaxer = wf_take(space, 1, sizeof *relaxer);
    if (!relaxer) {
        return NULL;
    }
    relaxer->table = table;
    relaxer->claims = wf_take(space, table->problem->farm_count, sizeof *relaxer->claims);
    if (!wf_ascent_open(&relaxer->ascent, table) || !relaxer->claims) {
        wf_relaxer_free(relaxer);
        return NULL;
    }
    return relaxer;
}

void wf_relaxer_free(wf_relaxer *relaxer) {
    if (relaxer) {
        wf_ascent_close(&relaxer->ascent);
        wf_free(relaxer->claims);
        wf_free(relaxer->values);
        wf_free(relaxer->entrants);
        wf_free(relaxer);
    }
}

static size_t barns_left(const wf_relaxer *relaxer, const wf_branch *branch) {
    return relaxer->table->problem->barns - branch->opened_count;
}

/* An opened column acts as a lower cap. */
static void set_caps(wf_relaxer *relaxer, wf_branch *branch) {
    const wf_table *table = relaxer->table;
    const wf_problem *problem = table->problem;
    wf_ascent *ascent = &relaxer->ascent;
    size_t count = problem->farm_count;
    double scale_sum = 0;
    for (size_t i = 0; i < count; i++) {
        ascent->caps[i] = wf_min(table->caps[i], 2 * problem->loss);
        /* A scale follows its multiplier up, which can so go far in a few rounds. */
        double scale = wf_max(table->scales[i], 0.2 * branch->multipliers[i]);
        ascent->scales[i] = wf_min(scale, problem->loss);
        scale_sum += ascent->scales[i];
    }
    for (size_t k = 0; k < branch->opened_count; k++) {
        const wf_column *column = &table->columns[branch->opened[k]];
        for (size_t e = 0; e < column->count; e++) {
            wf_entry entry = column->entries[e];
            double cap = ascent->caps[entry.index];
            ascent->caps[entry.index] = entry.loss < cap ? entry.loss : cap;
        }
    }
    ascent->row_count = count + (branch->groups ? WF_GROUPS - __builtin_clzll(branch->groups) : 0);
    for (size_t group = 0; group < WF_GROUPS; group++) {
        ascent->caps[count + group] = branch->groups >> group & 1 ? problem->loss : 0;
        ascent->scales[count + group] = 0.3 * scale_sum / (double)problem->barns;
    }
    for (size_t i = 0; i < count + WF_GROUPS; i++) {
        double multiplier = branch->multipliers[i];
        branch->multipliers[i] = multiplier < ascent->caps[i] ? multiplier : ascent->caps[i];
    }
}

static inline double excess(const double *multipliers, wf_entry entry) {
    return wf_positive(multipliers[entry.index] - entry.loss);
}

static double column_gain(const wf_column *column, const double *multipliers) {
    double even = 0;
    double odd = 0;
    size_t e = 0;
    for (; e + 1 < column->count; e += 2) {
        even += excess(multipliers, column->entries[e]);
        odd += excess(multipliers, column->entries[e + 1]);
    }
    return even + odd + (e < column->count ? excess(multipliers, column->entries[e]) : 0);
}

typedef struct gain_job {
    const wf_table *table;
    wf_branch *branch;
    size_t chunk;
} gain_job;

static bool gain_chunk(void *context, size_t index, int worker) {
    (void)worker;
    const gain_job *job = context;
    const wf_branch *branch = job->branch;
    const double *group_multipliers = branch->multipliers + job->table->problem->farm_count;
    for (size_t k = index * job->chunk; k < (index + 1) * job->chunk && k < branch->choice_count;
         k++) {
        wf_choice *choice = &branch->choices[k];
        choice->gain = column_gain(&job->table->columns[choice->column], branch->multipliers);
        for (uint64_t groups = choice->groups; groups; groups &= groups - 1) {
            choice->gain += group_multipliers[__builtin_ctzll(groups)];
        }
    }
    return true;
}

/* Sets the gains, the threshold and the value. `*runner_up` is the gain next below the threshold.
 */
static void assess(wf_relaxer *relaxer, wf_branch *branch, double *runner_up) {
    const size_t entries_in_chunk = 100000;
    const wf_table *table = relaxer->table;
    size_t count = branch->choice_count;
    size_t column_size = table->entry_count / table->column_count + 1;
    gain_job job = {table, branch, entries_in_chunk / column_size + 1};
    wf_team_run(table->problem->space->team, (count + job.chunk - 1) / job.chunk, gain_chunk, &job);
    table->problem->space->work += (double)(count * (column_size + 10));

    for (size_t k = 0; k < count; k++) {
        relaxer->values[k] = branch->choices[k].gain;
    }
    size_t barns = barns_left(relaxer, branch);
    *runner_up = wf_nth_greatest(relaxer->values, count, barns);
    branch->threshold = INFINITY;
    double multiplier_sum = 0;
    for (size_t i = 0; i < relaxer->ascent.row_count; i++) {
        multiplier_sum += branch->multipliers[i];
    }
    double gain_sum = 0;
    for (size_t k = 0; k < barns; k++) {
        gain_sum += relaxer->values[k];
        branch->threshold = fmin(branch->threshold, relaxer->values[k]);
    }
    branch->value = multiplier_sum - gain_sum - 1e-14 * multiplier_sum;
    branch->bound = fmax(branch->bound, wf_table_round_up(table, branch->value));
}

/* Closes the choices that no siting below the cutoff opens, and opens those that all do. */
static void fix_choices(const wf_table *table, wf_branch *branch, double runner_up) {
    double slack = wf_table_cutoff(table) - branch->value;
    for (size_t k = 0; k < branch->choice_count; k++) {
        wf_choice *choice = &branch->choices[k];
        if (choice->gain < branch->threshold - slack) {
            choice->share = -1;
        } else if (choice->gain > runner_up + slack) {
            wf_branch_open(branch, choice);
        }
    }
    wf_branch_compact(branch);
}

static int compare_entrants(const void *a, const void *b) {
    const entrant *left = a;
    const entrant *right = b;
    return left->gain != right->gain ? WF_ORDER(right->gain, left->gain)
                                     : WF_ORDER(left->choice, right->choice);
}

/* Whether enough of a column's gain is from farms that better entrants have left alone. The best
 * columns tend to be neighbours, and a few of those are as useful as all. */
static bool claim(wf_relaxer *relaxer, const wf_choice *choice, const double *multipliers) {
    const int claims = 2;
    const double enough = 0.2;
    const wf_column *column = &relaxer->table->columns[choice->column];
    double fresh = 0;
    for (size_t e = 0; e < column->count; e++) {
        wf_entry entry = column->entries[e];
        fresh += excess(multipliers, entry) * (relaxer->claims[entry.index] < claims);
    }
    if (fresh < enough * choice->gain) {
        return false;
    }
    for (size_t e = 0; e < column->count; e++) {
        wf_entry entry = column->entries[e];
        uint8_t *count = &relaxer->claims[entry.index];
        *count = (uint8_t)(*count + (*count < claims && entry.loss < multipliers[entry.index]));
    }
    return true;
}

/* Lists the choices with a share, and those that are about to deserve one. */
static void choose_actives(wf_relaxer *relaxer, wf_branch *branch) {
    wf_ascent *ascent = &relaxer->ascent;
    size_t count = branch->choice_count;
    size_t barns = barns_left(relaxer, branch);
    double share_sum = 0;
    double gain_sum = 0;
    ascent->active_count = 0;
    for (size_t k = 0; k < count; k++) {
        wf_choice *choice = &branch->choices[k];
        if (choice->share > 0) {
            ascent->actives[ascent->active_count++].choice = choice;
            share_sum += choice->share;
            gain_sum += choice->share * choice->gain;
        }
    }
    size_t wanted = ascent->active_count + barns + 1;
    double price = share_sum > 0 ? gain_sum / share_sum : 0;
    double bar = fmin(fmin(price, ascent->price),
                      wf_nth_greatest(relaxer->values, count, wf_fewer(wanted, count - 1)));
    size_t entrant_count = 0;
    for (size_t k = 0; k < count; k++) {
        wf_choice *choice = &branch->choices[k];
        if (choice->share == 0 && choice->gain >= bar) {
            relaxer->entrants[entrant_count++] = (entrant){choice->gain, choice};
        }
    }
    qsort(relaxer->entrants, entrant_count, sizeof *relaxer->entrants, compare_entrants);
    memset(relaxer->claims, 0, relaxer->table->problem->farm_count);
    size_t limit = ascent->active_count + 3 * barns + 30;
    for (size_t k = 0; k < entrant_count && ascent->active_count < limit; k++) {
        wf_choice *choice = relaxer->entrants[k].choice;
        bool needed = ascent->active_count + entrant_count - k <= barns;
        if (k < 4 || needed || choice->groups || claim(relaxer, choice, branch->multipliers)) {
            ascent->actives[ascent->active_count++].choice = choice;
        }
    }
}

/* Widens the radii of farms that the shares leave partly unserved, if they matter in all. */
static bool widen_radii(wf_relaxer *relaxer, wf_branch *branch, double tolerance) {
    wf_table *table = relaxer->table;
    const wf_ascent *ascent = &relaxer->ascent;
    double hidden = 0;
    for (int widening = 0; widening < 2; widening++) {
        for (size_t i = 0; i < table->problem->farm_count; i++) {
            const wf_reach *reach = &table->reaches[i];
            if (ascent->overflows[i] < 1e-3 || reach->whole || ascent->caps[i] < table->caps[i] ||
                branch->multipliers[i] < table->caps[i] - 1e-3 * table->scales[i]) {
                continue;
            }
            hidden += ascent->overflows[i] * reach->step * table->problem->farms[i].weight;
            if (widening) {
                wf_table_widen(table, i, 0);
            }
        }
        if (hidden <= tolerance) {
            return true;
        }
    }
    branch->estimate = INFINITY;
    return wf_table_fill(table);
}

/* Whether the value is close to the estimate or will clearly not reach the cutoff. */
static bool settled(const wf_branch *branch, wf_effort effort, double cutoff) {
    double doubt = branch->estimate - branch->value;
    return doubt <= effort.tolerance || doubt < effort.haste * (cutoff - branch->estimate);
}

bool wf_relax(wf_relaxer *relaxer, wf_branch *branch, wf_effort effort) {
    wf_table *table = relaxer->table;
    wf_space *space = table->problem->space;
    wf_ascent *ascent = &relaxer->ascent;
    size_t count = branch->choice_count;
    if (!wf_got(space, wf_reserve(relaxer->values, relaxer->value_capacity, count) &&
                           wf_reserve(relaxer->entrants, relaxer->entrant_capacity, count) &&
                           wf_reserve(ascent->actives, ascent->active_capacity, count))) {
        return false;
    }
    branch->estimate = INFINITY;
    ascent->price = INFINITY;
    for (int round = 0; wf_go_on(space);) {
        if (wf_branch_is_leaf(branch, table)) {
            return true;
        }
        double runner_up = 0;
        set_caps(relaxer, branch);
        assess(relaxer, branch, &runner_up);
        if (effort.prune) {
            if (branch->bound >= wf_cutoff(table->problem)) {
                return true;
            }
            size_t opened = branch->opened_count;
            fix_choices(table, branch, runner_up);
            if (branch->opened_count > opened || wf_branch_is_leaf(branch, table)) {
                continue;
            }
            for (size_t k = 0; k < branch->choice_count; k++) {
                relaxer->values[k] = branch->choices[k].gain;
            }
        }
        if (round++ >= effort.rounds || settled(branch, effort, wf_table_cutoff(table)) ||
            wf_work_done(space) >= table->problem->work_limit) {
            return true;
        }
        choose_actives(relaxer, branch);
        if (!wf_ascend(ascent, branch, (effort.prune ? 28 : 20) + round)) {
            return false;
        }
        double doubt = fmax(effort.tolerance, 0.3 * fabs(branch->estimate - branch->value));
        if (!widen_radii(relaxer, branch, doubt)) {
            return false;
        }
    }
    return false;
}
