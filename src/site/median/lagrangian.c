/* Rounds of primal-dual steps on a core of the few columns that matter. After each round the
 * multipliers are evaluated on all columns, which gives the bound and the next core. */
#include "site/median/lagrangian.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "site/capacity/volume.h"
#include "site/median/primal_dual.h"
#include "site/tuning.h"

/* The bound gives up this share of the multipliers' sum, for the rounding of the sums in it. */
#define SUM_ROUNDING 1e-14

/* A variable that may join the core. */
typedef struct entrant {
    double gain;
    wf_variable *variable;
} entrant;

struct wf_lagrangian {
    wf_master *master;
    wf_primal_dual core;
    wf_volume *volume; /* with capacities, it takes the steps on that core */
    wf_item *spared;   /* under a quota, room for each farm */
    uint8_t *claims;   /* for each farm, how many entrants of this round gain from it */
    double *gains;     /* of the variables, in no order */
    size_t gain_capacity;
    entrant *entrants;
    size_t entrant_capacity;
};

wf_lagrangian *wf_lagrangian_create(wf_master *master) {
    const wf_problem *problem = master->problem;
    wf_lagrangian *solver = wf_context_allocate(problem->context, 1, sizeof *solver);
    if (!solver) {
        return NULL;
    }
    solver->master = master;
    solver->claims = wf_context_allocate(problem->context, problem->farm_count, sizeof(uint8_t));
    if (problem->spare_weight > 0) {
        solver->spared =
            wf_context_allocate(problem->context, problem->farm_count, sizeof(wf_item));
    }
    if (problem->capacitated) {
        solver->volume = wf_volume_create(&solver->core, master);
    }
    if (!wf_primal_dual_open(&solver->core, master) || problem->context->status != WF_OK) {
        wf_lagrangian_free(solver);
        return NULL;
    }
    return solver;
}

void wf_lagrangian_free(wf_lagrangian *solver) {
    if (solver) {
        wf_primal_dual_close(&solver->core);
        wf_volume_free(solver->volume);
        wf_free(solver->spared);
        wf_free(solver->claims);
        wf_free(solver->gains);
        wf_free(solver->entrants);
        wf_free(solver);
    }
}

const wf_volume *wf_lagrangian_volume(const wf_lagrangian *solver) {
    return solver->volume;
}

/* ---- The bound ---- */

/* Under a quota a farm has no loss of its own, and covering it takes one more barn at most, unless
 * that may be full. */
static double row_cap(const wf_master *master, size_t farm) {
    const wf_problem *problem = master->problem;
    double prohibitive = WF_PROHIBITIVE_LOSS * problem->loss;
    if (!problem->objective->has_quota) {
        return wf_min(master->caps[farm], prohibitive);
    }
    return problem->capacitated ? prohibitive : wf_min(problem->opening_costs.most, prohibitive);
}

/* Without capacities an opened column acts as a lower cap. With them a farm whose barn is settled
 * drops out. */
static void apply_decisions(wf_lagrangian *solver, const wf_subproblem *node) {
    const wf_master *master = solver->master;
    wf_primal_dual *core = &solver->core;
    core->constant = wf_master_opening(master, node->opened, node->opened_count);
    for (size_t j = 0; !solver->volume && j < node->opened_count; j++) {
        const wf_column *column = &master->columns[node->opened[j]];
        for (size_t k = 0; k < column->count; k++) {
            wf_entry entry = column->entries[k];
            core->caps[entry.index] = wf_min(entry.loss, core->caps[entry.index]);
        }
    }
    for (size_t k = 0; k < node->ruling_count; k++) {
        if (node->rulings[k].goes) {
            core->caps[node->rulings[k].farm] = 0;
            core->constant += node->rulings[k].loss;
        }
    }
}

/* Sets the cap and scale of each farm and group, and keeps the multipliers within the caps. */
static void set_rows(wf_lagrangian *solver, wf_subproblem *node) {
    const wf_master *master = solver->master;
    const wf_problem *problem = master->problem;
    wf_primal_dual *core = &solver->core;
    size_t farms = problem->farm_count;
    /* Room can come to be worth far more to a farm than any of its routes. */
    bool shares_gap = solver->volume && node->bound > 0;
    double least_scale = shares_gap ? (problem->loss - node->bound) / (double)farms : 0;
    double scale_sum = 0;
    for (size_t i = 0; i < farms; i++) {
        core->caps[i] = row_cap(master, i);
        double scale = wf_max(master->scales[i], WF_SCALE_OF_MULTIPLIER * node->multipliers[i]);
        core->scales[i] = wf_min(wf_max(scale, least_scale), problem->loss);
        scale_sum += core->scales[i];
    }
    apply_decisions(solver, node);
    double barns = (double)(wf_likely_barns(problem) + problem->standing_count);
    size_t group_rows = node->groups ? WF_GROUPS - __builtin_clzll(node->groups) : 0;
    core->row_count = farms + group_rows;
    for (size_t group = 0; group < WF_GROUPS; group++) {
        bool needs_barn = node->groups >> group & 1;
        core->caps[farms + group] = needs_barn ? problem->loss : 0;
        core->scales[farms + group] = WF_GROUP_SCALE * scale_sum / barns;
    }
    for (size_t i = 0; i < farms + WF_GROUPS; i++) {
        node->multipliers[i] = wf_min(node->multipliers[i], core->caps[i]);
    }
}

static inline double entry_gain(const double *multipliers, wf_entry entry) {
    return wf_positive_part(multipliers[entry.index] - entry.loss);
}

/* In two sums, so that one addition need not wait for the last. */
static double column_gain(const wf_column *column, const double *multipliers) {
    double even = 0;
    double odd = 0;
    size_t k = 0;
    for (; k + 1 < column->count; k += 2) {
        even += entry_gain(multipliers, column->entries[k]);
        odd += entry_gain(multipliers, column->entries[k + 1]);
    }
    double last = k < column->count ? entry_gain(multipliers, column->entries[k]) : 0;
    return even + odd + last;
}

typedef struct gain_job {
    const wf_master *master;
    wf_volume *volume;
    wf_subproblem *node;
    size_t task_size;
} gain_job;

static bool compute_some_gains(void *data, size_t task, int worker) {
    const gain_job *job = data;
    const wf_subproblem *node = job->node;
    const double *group_multipliers = node->multipliers + job->master->problem->farm_count;
    size_t end = wf_min_size((task + 1) * job->task_size, node->variable_count);
    for (size_t j = task * job->task_size; j < end; j++) {
        wf_variable *variable = &node->variables[j];
        wf_column *column = &job->master->columns[variable->column];
        double gain = job->volume ? wf_packed_gain(job->volume, column, node->multipliers, worker)
                                  : column_gain(column, node->multipliers);
        variable->gain =
            gain - column->opening_cost + wf_group_gain(variable->groups, group_multipliers);
    }
    return true;
}

static void compute_gains(const wf_lagrangian *solver, wf_subproblem *node) {
    const wf_master *master = solver->master;
    wf_context *context = master->problem->context;
    size_t count = node->variable_count;
    size_t column_size = master->entry_count / wf_max_size(master->column_count, 1) + 1;
    column_size *= solver->volume ? WF_WORK_PACKED_ENTRY : 1;
    gain_job job = {master, solver->volume, node, WF_GAIN_TASK_ENTRIES / column_size + 1};
    size_t tasks = (count + job.task_size - 1) / job.task_size;
    wf_team_run(context->team, tasks, compute_some_gains, &job);
    context->work += (double)(count * (column_size + WF_WORK_COLUMN_OVERHEAD));
}

static void list_gains(wf_lagrangian *solver, const wf_subproblem *node) {
    for (size_t j = 0; j < node->variable_count; j++) {
        solver->gains[j] = node->variables[j].gain;
    }
}

/* Sets the gains, the choice among them and the bound. */
static void evaluate(wf_lagrangian *solver, wf_subproblem *node) {
    const wf_master *master = solver->master;
    set_rows(solver, node);
    compute_gains(solver, node);
    list_gains(solver, node);
    node->chosen = wf_choose_greatest(solver->gains, node->variable_count, wf_barns_owed(node),
                                      wf_barns_left(node));
    double sum = solver->core.constant;
    for (size_t i = 0; i < solver->core.row_count; i++) {
        assert(node->multipliers[i] >= 0 && node->multipliers[i] <= solver->core.caps[i]);
        sum += node->multipliers[i];
    }
    node->dual_value = sum - node->chosen.sum - SUM_ROUNDING * (sum + fabs(node->chosen.sum));
    if (solver->volume) {
        node->dual_value -= wf_open_gain(solver->volume, node);
    }
    if (solver->spared) {
        node->dual_value -= wf_spare_farms(master->problem, node->multipliers, solver->spared).gain;
    }
    node->bound = fmax(node->bound, wf_master_round_up(master, node->dual_value));
}

/* Reduced-cost fixing: closes the variables that no siting below the cutoff opens, and opens those
 * that all do. True if it opened any. */
static bool fix_variables(const wf_master *master, wf_subproblem *node) {
    size_t opened_before = node->opened_count;
    double slack = wf_max(wf_master_cutoff(master) - node->dual_value, 0);
    for (size_t j = 0; j < node->variable_count; j++) {
        wf_variable *variable = &node->variables[j];
        if (variable->gain < node->chosen.threshold - slack) {
            wf_fix_closed(variable);
        } else if (variable->gain > node->chosen.runner_up + slack) {
            wf_fix_open(node, variable);
        }
    }
    wf_subproblem_compact(node);
    return node->opened_count > opened_before;
}

/* ---- The core ---- */

static int greatest_gain_first(const void *a, const void *b) {
    const entrant *left = a;
    const entrant *right = b;
    if (left->gain != right->gain) {
        return WF_ORDER(right->gain, left->gain);
    }
    return WF_ORDER(left->variable, right->variable);
}

/* Claims a column's farms, if enough of its gain is from those that better entrants have left
 * alone. The best columns tend to be neighbours, and a few of those are as useful as all. */
static bool claim_farms(wf_lagrangian *solver, const wf_variable *variable,
                        const double *multipliers) {
    const wf_column *column = &solver->master->columns[variable->column];
    double fresh_gain = 0;
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        bool unclaimed = solver->claims[entry.index] < WF_CLAIMS_PER_FARM;
        fresh_gain += entry_gain(multipliers, entry) * unclaimed;
    }
    if (fresh_gain < WF_FRESH_GAIN * (variable->gain + column->opening_cost)) {
        return false;
    }
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        uint8_t *claims = &solver->claims[entry.index];
        bool takes = *claims < WF_CLAIMS_PER_FARM && entry.loss < multipliers[entry.index];
        *claims = (uint8_t)(*claims + takes);
    }
    return true;
}

/* Starts the core with the variables that have a share, and returns their mean gain. */
static double start_core(wf_primal_dual *core, const wf_subproblem *node) {
    double share_sum = 0;
    double gain_sum = 0;
    core->column_count = 0;
    for (size_t j = 0; j < node->variable_count; j++) {
        wf_variable *variable = &node->variables[j];
        if (variable->share > 0) {
            core->columns[core->column_count++].variable = variable;
            share_sum += variable->share;
            gain_sum += variable->share * variable->gain;
        }
    }
    return share_sum > 0 ? gain_sum / share_sum : 0;
}

/* Lists the variables with no share and at least this gain, best first, and returns how many. */
static size_t list_entrants(wf_lagrangian *solver, const wf_subproblem *node, double least_gain) {
    size_t count = 0;
    for (size_t j = 0; j < node->variable_count; j++) {
        wf_variable *variable = &node->variables[j];
        if (variable->share == 0 && variable->gain >= least_gain) {
            solver->entrants[count++] = (entrant){variable->gain, variable};
        }
    }
    qsort(solver->entrants, count, sizeof *solver->entrants, greatest_gain_first);
    return count;
}

static void take_all(wf_primal_dual *core, const wf_subproblem *node) {
    core->column_count = node->variable_count;
    for (size_t j = 0; j < node->variable_count; j++) {
        core->columns[j].variable = &node->variables[j];
    }
}

/* The core has the variables with a share, and those that are about to deserve one. */
static void choose_core(wf_lagrangian *solver, const wf_subproblem *node) {
    wf_primal_dual *core = &solver->core;
    if (solver->volume && node->variable_count <= WF_WHOLE_CORE) {
        take_all(core, node);
        return;
    }
    double mean_gain = start_core(core, node);
    size_t owed = wf_barns_owed(node);
    size_t barns = wf_min_size(wf_max_size(wf_likely_barns(solver->master->problem), owed),
                               wf_barns_left(node));
    size_t rank =
        wf_min_size(core->column_count +
                        (solver->volume ? WF_ENTRANTS_PER_BARN * barns + WF_ENTRANTS : barns + 1),
                    node->variable_count - 1);
    double ranked_gain = wf_nth_greatest(solver->gains, node->variable_count, rank);
    size_t count = list_entrants(solver, node, fmin(fmin(mean_gain, core->price), ranked_gain));

    memset(solver->claims, 0, solver->master->problem->farm_count);
    uint64_t unclaimed_groups = node->groups;
    size_t limit = core->column_count + WF_ENTRANTS_PER_BARN * barns + WF_ENTRANTS;
    for (size_t k = 0; k < count && core->column_count < limit; k++) {
        wf_variable *variable = solver->entrants[k].variable;
        bool needed = core->column_count + count - k <= owed;
        bool enters = k < WF_SURE_ENTRANTS || needed || (variable->groups & unclaimed_groups) != 0;
        unclaimed_groups &= ~variable->groups;
        if (!enters) {
            enters = claim_farms(solver, variable, node->multipliers);
        }
        if (enters) {
            core->columns[core->column_count++].variable = variable;
        }
    }
}

/* ---- Radii ---- */

/* Whether the shares leave a farm partly unserved, at a cap that a wider radius would lift. */
static inline bool is_held_back(const wf_lagrangian *solver, const wf_subproblem *node,
                                size_t farm) {
    const wf_master *master = solver->master;
    double cap = master->caps[farm];
    return solver->core.unserved[farm] >= WF_UNSERVED_SHARE && !master->radii[farm].final &&
           solver->core.caps[farm] >= cap &&
           node->multipliers[farm] >= cap - WF_NEAR_CAP * master->scales[farm];
}

/* Widens the radii of such farms, if the loss that they may hide is more than `tolerance`. */
static bool widen_radii(wf_lagrangian *solver, wf_subproblem *node, double tolerance) {
    wf_master *master = solver->master;
    const wf_problem *problem = master->problem;
    double hidden = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (is_held_back(solver, node, i)) {
            hidden += solver->core.unserved[i] * master->radii[i].step * problem->farms[i].weight;
        }
    }
    if (hidden <= tolerance) {
        return true;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (is_held_back(solver, node, i)) {
            wf_master_widen(master, i, 0);
        }
    }
    node->primal_value = INFINITY;
    return wf_master_fill(master);
}

/* ---- Rounds ---- */

/* Whether the dual value is close to the primal value or will clearly not reach the cutoff. */
static bool has_converged(const wf_subproblem *node, wf_effort effort, double cutoff) {
    double gap = node->primal_value - node->dual_value;
    return gap <= effort.tolerance || gap < effort.impatience * (cutoff - node->primal_value);
}

static bool run_round(wf_lagrangian *solver, wf_subproblem *node, wf_effort effort, int round) {
    choose_core(solver, node);
    int steps = (effort.prune ? WF_NODE_STEPS : WF_ROOT_STEPS) + round;
    if (solver->volume ? !wf_volume_run(solver->volume, node, effort.prune, round)
                       : !wf_primal_dual_run(&solver->core, node, steps)) {
        return false;
    }
    double gap = fabs(node->primal_value - node->dual_value);
    return widen_radii(solver, node, fmax(effort.tolerance, WF_HIDDEN_SHARE * gap));
}

static bool reserve(wf_lagrangian *solver, size_t count) {
    wf_context *context = solver->master->problem->context;
    return wf_context_reserve(context, solver->gains, solver->gain_capacity, count) &&
           wf_context_reserve(context, solver->entrants, solver->entrant_capacity, count) &&
           wf_context_reserve(context, solver->core.columns, solver->core.column_capacity, count);
}

bool wf_lagrangian_solve(wf_lagrangian *solver, wf_subproblem *node, wf_effort effort) {
    const wf_master *master = solver->master;
    const wf_problem *problem = master->problem;
    node->most_barns = wf_max_size(wf_min_size(wf_most_barns(problem), node->most_barns),
                                   wf_max_size(node->opened_count, node->least_barns));
    if (!reserve(solver, node->variable_count + 1)) {
        return false;
    }
    node->primal_value = INFINITY;
    solver->core.price = INFINITY;
    int rounds = 0;
    while (wf_keep_going(problem->context)) {
        bool is_settled = wf_is_leaf(node) && !solver->volume;
        if (is_settled && effort.prune) {
            return true;
        }
        evaluate(solver, node);
        if (effort.prune) {
            if (node->bound >= wf_cutoff(problem)) {
                return true;
            }
            bool opened = fix_variables(master, node);
            if (opened || (wf_is_leaf(node) && !solver->volume)) {
                continue;
            }
            list_gains(solver, node);
        }
        if (is_settled || rounds >= effort.rounds ||
            has_converged(node, effort, wf_master_cutoff(master)) || wf_out_of_work(problem)) {
            return true;
        }
        rounds++;
        if (!run_round(solver, node, effort, rounds)) {
            return false;
        }
    }
    return false;
}
