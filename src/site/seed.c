/* First candidates and radii. Neither affects what is proved, only how soon. */
#include "site/seed.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { TRIALS = 12 };

size_t wf_column_budget(const wf_problem *problem) {
    const double entries = 1.2e6;
    double barns = (double)problem->barns;
    double column_size = 30 + (double)problem->farm_count * fmin(1, 2 / barns);
    return (size_t)fmax(40 * barns, fmin(entries / column_size, 1500 * barns));
}

bool wf_nominate(wf_table *table, uint8_t *standings, wf_slot slot) {
    if (standings[slot] != WF_ELIGIBLE) {
        return true;
    }
    standings[slot] = WF_IN_TABLE;
    return wf_table_add(table, slot);
}

/* The cells of a patch in the order of a Bayer matrix, of which any first part is evenly spread. */
static size_t spread(size_t rank) {
    size_t x = 0;
    size_t y = 0;
    for (int bit = 3; bit >= 0; bit--, rank /= 4) {
        x |= (rank & 1) << bit;
        y |= ((rank ^ rank >> 1) & 1) << bit;
    }
    return y * 16 + x;
}

bool wf_seed_columns(wf_table *table, uint8_t *standings, size_t eligible, size_t wanted) {
    const wf_problem *problem = table->problem;
    bool all = wanted >= eligible;
    size_t credit = 0;
    for (size_t patch = 0; patch < problem->space->patch_count; patch++) {
        size_t first = patch * WF_PATCH;
        for (size_t i = 0; i < WF_PATCH; i++) {
            credit += standings[first + i] == WF_ELIGIBLE ? wanted : 0;
        }
        for (size_t rank = 0; rank < WF_PATCH && credit >= eligible; rank++) {
            wf_slot slot = (wf_slot)(first + (all ? rank : spread(rank)));
            credit -= standings[slot] == WF_ELIGIBLE ? eligible : 0;
            if (!wf_nominate(table, standings, slot)) {
                return false;
            }
        }
    }
    size_t stride = problem->farm_count / wanted + 1;
    for (size_t i = 0; problem->space->map && i < problem->farm_count; i += stride) {
        if (!wf_nominate(table, standings, problem->farms[i].slot)) {
            return false;
        }
    }
    return true;
}

typedef struct trials {
    const wf_problem *problem;
    size_t barns;
    wf_slot *sites; /* for each trial */
    double *costs;
} trials;

static bool run_trial(void *context, size_t index, wf_probe *probe) {
    const trials *tried = context;
    return wf_measure_farms(tried->problem, probe, WF_AT_SITES, tried->sites + index * tried->barns,
                            tried->barns, tried->costs + index * tried->problem->farm_count);
}

/* Barns end up where farms are, so draw from the farms' own slots if most of those are allowed. */
static bool draw_sites(const wf_table *table, trials *tried, size_t trial_count) {
    const wf_problem *problem = table->problem;
    wf_space *space = problem->space;
    wf_slot *pool = wf_take(space, problem->farm_count + table->column_count, sizeof *pool);
    if (!pool) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; space->map && i < problem->farm_count; i++) {
        pool[count] = problem->farms[i].slot;
        count += space->allowed[pool[count]];
    }
    if (2 * count <= problem->farm_count) {
        for (count = 0; count < table->column_count; count++) {
            pool[count] = table->columns[count].slot;
        }
    }
    size_t barns = tried->barns = count < problem->barns ? count : problem->barns;
    uint64_t random = 0;
    for (size_t k = 0; k < trial_count * barns; k++) {
        size_t first = k % barns * count / barns;
        size_t end = (k % barns + 1) * count / barns;
        tried->sites[k] = pool[first + (size_t)(wf_random(&random) * (double)(end - first))];
    }
    wf_free(pool);
    return true;
}

/* The mean and deviation of a farm's costs, leaving out those of trials that missed its cluster. */
static void summarize(const trials *tried, size_t farm, double *mean, double *deviation) {
    double costs[TRIALS];
    size_t count = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        costs[count] = tried->costs[trial * tried->problem->farm_count + farm];
        count += costs[count] < INFINITY;
    }
    if (count == 0) {
        *mean = INFINITY;
        *deviation = 0;
        return;
    }
    double ceiling = 2 * wf_nth_greatest(costs, count, count / 3);
    double sum = 0;
    double squares = 0;
    for (size_t k = 0; k < count; k++) {
        double cost = fmin(costs[k], ceiling);
        sum += cost;
        squares += cost * cost;
    }
    *mean = sum / (double)count;
    *deviation = sqrt(fmax(squares / (double)count - *mean * *mean, 0));
}

static void set_radii(wf_table *table, const trials *tried, double *multipliers) {
    const wf_problem *problem = table->problem;
    double weight = 0;
    double deviations = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_reach *reach = &table->reaches[i];
        summarize(tried, i, &reach->radius, &reach->step);
        weight += problem->farms[i].weight;
        deviations += problem->farms[i].weight * fmin(reach->step, problem->farms[i].fallback);
    }
    double least_step = (deviations > 0 ? deviations : problem->loss) / weight / 4;
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_reach *reach = &table->reaches[i];
        double mean = reach->radius;
        double deviation = fmax(reach->step, least_step);
        table->scales[i] = problem->farms[i].weight * deviation;
        multipliers[i] = mean < INFINITY ? problem->farms[i].weight * mean : 0;
        reach->radius = mean + 0.6 * deviation;
        reach->step = 0.7 * deviation;
    }
}

bool wf_seed_radii(wf_table *table, double *multipliers) {
    wf_problem *problem = table->problem;
    wf_space *space = problem->space;
    bool cover = problem->objective == WF_COVER;
    size_t count = cover ? 1 : TRIALS;
    trials tried = {.problem = problem};
    tried.sites = wf_take(space, count * problem->barns, sizeof *tried.sites);
    tried.costs = wf_take(space, count * problem->farm_count, sizeof *tried.costs);
    bool ok = tried.sites && tried.costs && draw_sites(table, &tried, count) &&
              wf_each(space, count, run_trial, &tried);
    for (size_t trial = 0; ok && trial < count; trial++) {
        double loss = wf_loss(problem, tried.costs + trial * problem->farm_count);
        if (loss < problem->loss) {
            wf_accept(problem, tried.sites + trial * tried.barns, tried.barns, loss);
        }
    }
    for (size_t i = 0; cover && i < problem->farm_count; i++) {
        table->reaches[i].radius = INFINITY;
        table->scales[i] = problem->farms[i].weight;
        multipliers[i] = problem->farms[i].weight / 2;
    }
    if (ok && !cover) {
        set_radii(table, &tried, multipliers);
    }
    wf_free(tried.sites);
    wf_free(tried.costs);
    return ok;
}
