/* Pricing. Each term is rounded to a multiple of one power of two, so every sum is exact and the
 * order in which threads add to it makes no difference.
 *
 * With capacities, put any price on a unit of load. A slot then gains no more than the worth of its
 * room, and what the farms would gain if they paid for theirs. So the same fields are added up at
 * several prices, like those of the master's columns, and each slot takes the least. */
#include "site/median/pricing.h"

#include <float.h>
#include <string.h>

#include "site/tuning.h"

typedef struct pricing {
    const wf_problem *problem;
    const double *multipliers;
    double prices[WF_LOAD_PRICES]; /* rising from 0 */
    size_t price_count;
    double *gains[WF_LOAD_PRICES]; /* at each price */
    double rounder;    /* a power of two above every sum, to whose last bit terms are rounded */
    atomic_bool *busy; /* for each patch */
    size_t parts;      /* of the list of farms, one for each thread */
    size_t part_size;
} pricing;

static bool price_farm(void *data, size_t task, wf_probe *probe) {
    const pricing *job = data;
    const wf_problem *problem = job->problem;
    /* Threads take farms from far-apart parts of the map, and so seldom want the same patch. */
    size_t index = task % job->parts * job->part_size + task / job->parts;
    if (index >= problem->farm_count || job->multipliers[index] <= 0) {
        return true;
    }
    const wf_farm *farm = &problem->farms[index];
    double multiplier = job->multipliers[index];
    double range = wf_farm_range(problem->objective->shape, farm, multiplier);
    double slope = wf_farm_slope(problem->objective->shape, farm);
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, range)) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        size_t patch = probe->patches[k];
        double costs[WF_PATCH];
        wf_probe_read(probe, patch, costs);
        wf_spin_lock(&job->busy[patch]);
        for (size_t level = 0; level < job->price_count; level++) {
            double offer = multiplier - job->prices[level] * farm->load;
            if (offer > 0) {
                problem->oracle->kernels->add_gains(job->gains[level] + patch * WF_PATCH, costs,
                                                    probe->limit, offer, slope, job->rounder);
            }
        }
        wf_spin_unlock(&job->busy[patch]);
    }
    return true;
}

static bool add_up_gains(pricing *job, double *error) {
    const wf_problem *problem = job->problem;
    const wf_oracle *oracle = problem->oracle;
    double greatest_gain = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        greatest_gain += job->multipliers[i];
    }
    int exponent = 0;
    (void)frexp(greatest_gain, &exponent);
    job->rounder = ldexp(1, exponent);
    job->parts = wf_team_size(problem->context->team);
    job->part_size = (problem->farm_count + job->parts - 1) / job->parts;
    job->busy = wf_context_allocate(problem->context, oracle->patch_count, sizeof *job->busy);
    *error = (double)problem->farm_count * (job->rounder * DBL_EPSILON);
    bool ok = job->busy && wf_oracle_each(oracle, job->part_size * job->parts, price_farm, job);
    wf_free(job->busy);
    return ok;
}

/* Adds prices at even ranks among those of the columns whose room is short. */
static bool choose_prices(const wf_master *master, pricing *job) {
    wf_context *context = master->problem->context;
    size_t slots = wf_slot_count(master->problem->oracle);
    wf_ranked *prices = wf_context_allocate(context, master->column_count, sizeof *prices);
    if (!prices) {
        return false;
    }
    size_t count = 0;
    for (size_t j = 0; j < master->column_count; j++) {
        prices[count].value = -master->columns[j].price;
        count += master->columns[j].price > 0;
    }
    wf_sort_ranked(prices, count);
    size_t affordable = wf_max_size(WF_PRICED_VALUES / slots, 1);
    size_t wanted = wf_min_size(wf_min_size(affordable, WF_LOAD_PRICES - 1), count);
    for (size_t k = 0; k < wanted; k++) {
        job->prices[job->price_count] = -prices[(2 * k + 1) * count / (2 * wanted)].value;
        job->gains[job->price_count++] = wf_context_allocate(context, slots, sizeof(double));
    }
    wf_free(prices);
    return context->status == WF_OK;
}

/* Leaves each slot's least gain, less its opening cost, among those at the price of 0. */
static void settle_gains(const pricing *job) {
    const wf_problem *problem = job->problem;
    size_t slots = wf_slot_count(problem->oracle);
    double *gains = job->gains[0];
    for (size_t level = 1; level < job->price_count; level++) {
        for (wf_slot slot = 0; slot < slots; slot++) {
            double worth = job->prices[level] * wf_room(wf_term(&problem->capacities, slot));
            gains[slot] = wf_min(worth + job->gains[level][slot], gains[slot]);
        }
    }
    for (wf_slot slot = 0; problem->opening_costs.most > 0 && slot < slots; slot++) {
        gains[slot] -= wf_term(&problem->opening_costs, slot);
    }
}

bool wf_price_slots(const wf_master *master, const wf_subproblem *root, double *gains,
                    double *error) {
    const wf_problem *problem = master->problem;
    pricing job = {.problem = problem, .multipliers = root->multipliers, .price_count = 1};
    job.gains[0] = memset(gains, 0, wf_slot_count(problem->oracle) * sizeof *gains);
    bool ok = (!problem->capacitated || choose_prices(master, &job)) && add_up_gains(&job, error);
    if (ok) {
        settle_gains(&job);
    }
    for (size_t j = 0; problem->capacitated && j < root->variable_count; j++) {
        gains[master->columns[root->variables[j].column].slot] = root->variables[j].gain;
    }
    for (size_t level = 1; level < job.price_count; level++) {
        wf_free(job.gains[level]);
    }
    return ok;
}
