/* First columns and radii. Neither affects what is proved, only how soon. */
#include "site/median/initial.h"

#include "site/tuning.h"

/* ---- Columns ---- */

size_t wf_column_budget(const wf_problem *problem) {
    double barns = (double)problem->barns;
    double share_of_farms = fmin(1, WF_CATCHMENTS_SPANNED / barns);
    double column_size = WF_COLUMN_BASE_SIZE + (double)problem->farm_count * share_of_farms;
    double columns = fmin(WF_MASTER_ENTRIES / column_size, WF_MOST_COLUMNS_PER_BARN * barns);
    return (size_t)fmax(WF_FEWEST_COLUMNS_PER_BARN * barns, columns);
}

bool wf_add_if_eligible(wf_master *master, uint8_t *states, wf_slot slot) {
    if (states[slot] != WF_ELIGIBLE) {
        return true;
    }
    states[slot] = WF_IN_MASTER;
    return wf_master_add(master, slot);
}

/* The places of a patch in the order of a Bayer matrix, of which any first part is evenly
 * spread. */
static size_t bayer_place(size_t rank) {
    size_t x = 0;
    size_t y = 0;
    for (size_t half = WF_PATCH_SIDE / 2; half > 0; half /= 2) {
        x += half * (rank & 1);
        y += half * ((rank ^ rank >> 1) & 1);
        rank /= 4;
    }
    return y * WF_PATCH_SIDE + x;
}

/* Each eligible slot earns `wanted` and each column costs `eligible`, so a patch gets its share. */
static bool add_lattice(wf_master *master, uint8_t *states, size_t eligible, size_t wanted) {
    bool all = wanted >= eligible;
    size_t credit = 0;
    for (size_t patch = 0; patch < master->problem->oracle->patch_count; patch++) {
        size_t first = patch * WF_PATCH;
        for (size_t i = 0; i < WF_PATCH; i++) {
            credit += states[first + i] == WF_ELIGIBLE ? wanted : 0;
        }
        for (size_t rank = 0; rank < WF_PATCH && credit >= eligible; rank++) {
            wf_slot slot = (wf_slot)(first + (all ? rank : bayer_place(rank)));
            credit -= states[slot] == WF_ELIGIBLE ? eligible : 0;
            if (!wf_add_if_eligible(master, states, slot)) {
                return false;
            }
        }
    }
    return true;
}

bool wf_add_initial_columns(wf_master *master, uint8_t *states, size_t eligible, size_t wanted) {
    const wf_problem *problem = master->problem;
    if (eligible == 0) {
        return true;
    }
    if (!add_lattice(master, states, eligible, wanted)) {
        return false;
    }
    if (!problem->oracle->metric) {
        return true;
    }
    size_t stride = problem->farm_count / wanted + 1;
    for (size_t i = 0; i < problem->farm_count; i += stride) {
        if (!wf_add_if_eligible(master, states, problem->farms[i].slot)) {
            return false;
        }
    }
    return true;
}

/* ---- Random sitings ---- */

typedef struct trials {
    const wf_problem *problem;
    size_t count;
    size_t barns;
    wf_slot *sites; /* for each trial */
    double *costs;  /* for each trial and farm */
} trials;

/* Barns end up where farms are, so the pool is the farms' own slots if most of those are allowed,
 * and else the columns'. Returns its size. */
static size_t fill_pool(const wf_master *master, wf_slot *pool) {
    const wf_problem *problem = master->problem;
    size_t count = 0;
    for (size_t i = 0; problem->oracle->metric && i < problem->farm_count; i++) {
        if (problem->oracle->allowed[problem->farms[i].slot]) {
            pool[count++] = problem->farms[i].slot;
        }
    }
    if (2 * count > problem->farm_count) {
        return count;
    }
    for (size_t j = 0; j < master->column_count; j++) {
        pool[j] = master->columns[j].slot;
    }
    return master->column_count;
}

/* Each barn comes from its own stretch of the pool, which spreads them and keeps them distinct. */
static bool draw_sites(const wf_master *master, trials *tried) {
    const wf_problem *problem = master->problem;
    size_t room = problem->farm_count + master->column_count;
    wf_slot *pool = wf_context_allocate(problem->context, room, sizeof *pool);
    if (!pool) {
        return false;
    }
    size_t size = fill_pool(master, pool);
    size_t barns = wf_min_size(size, problem->barns);
    uint64_t random = 0;
    for (size_t trial = 0; trial < tried->count; trial++) {
        for (size_t barn = 0; barn < barns; barn++) {
            size_t first = barn * size / barns;
            size_t end = (barn + 1) * size / barns;
            size_t offset = (size_t)(wf_random(&random) * (double)(end - first));
            tried->sites[trial * barns + barn] = pool[first + offset];
        }
    }
    tried->barns = barns;
    wf_free(pool);
    return true;
}

static bool measure_trial(void *data, size_t trial, wf_probe *probe) {
    const trials *tried = data;
    return wf_measure_farms(tried->problem, probe, tried->sites + trial * tried->barns,
                            tried->barns, tried->costs + trial * tried->problem->farm_count);
}

/* Measures some random sitings and keeps the best. Free the trials whatever happens. */
static bool run_trials(const wf_master *master, size_t count, trials *tried) {
    wf_problem *problem = master->problem;
    *tried = (trials){
        .problem = problem,
        .count = count,
        .sites = wf_context_allocate(problem->context, count * problem->barns, sizeof(wf_slot)),
        .costs = wf_context_allocate(problem->context, count * problem->farm_count, sizeof(double)),
    };
    if (!tried->sites || !tried->costs || !draw_sites(master, tried) ||
        !wf_oracle_each(problem->oracle, count, measure_trial, tried)) {
        return false;
    }
    for (size_t trial = 0; trial < count; trial++) {
        double loss = wf_loss(problem, tried->costs + trial * problem->farm_count);
        if (loss < problem->loss) {
            wf_set_incumbent(problem, tried->sites + trial * tried->barns, tried->barns, loss);
        }
    }
    return true;
}

static void free_trials(trials *tried) {
    wf_free(tried->sites);
    wf_free(tried->costs);
}

/* ---- Radii and multipliers ---- */

/* The mean and deviation of a farm's finite costs, with the outliers clipped. */
static void summarize(const trials *tried, size_t farm, double *mean, double *deviation) {
    double costs[WF_RANDOM_SITINGS];
    size_t count = 0;
    for (size_t trial = 0; trial < WF_RANDOM_SITINGS; trial++) {
        costs[count] = tried->costs[trial * tried->problem->farm_count + farm];
        count += costs[count] < INFINITY;
    }
    if (count == 0) {
        *mean = INFINITY;
        *deviation = 0;
        return;
    }
    double ceiling =
        WF_OUTLIER_FACTOR * wf_nth_greatest(costs, count, count / WF_OUTLIER_RANK_DIVISOR);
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

static void set_radii(wf_master *master, const trials *tried, double *multipliers) {
    const wf_problem *problem = master->problem;
    double weight = 0;
    double deviations = 0;
    /* Between the two loops, a radius holds its farm's mean and deviation. */
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_farm_radius *radius = &master->radii[i];
        summarize(tried, i, &radius->wanted, &radius->step);
        weight += problem->farms[i].weight;
        deviations += problem->farms[i].weight * fmin(radius->step, problem->farms[i].fallback);
    }
    double typical = (deviations > 0 ? deviations : problem->loss) / weight;
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_farm_radius *radius = &master->radii[i];
        double mean = radius->wanted;
        double deviation = fmax(radius->step, WF_LEAST_DEVIATION * typical);
        master->scales[i] = problem->farms[i].weight * deviation;
        multipliers[i] = mean < INFINITY ? problem->farms[i].weight * mean : 0;
        radius->wanted = mean + WF_FIRST_RADIUS * deviation;
        radius->step = WF_FIRST_WIDENING * deviation;
    }
}

bool wf_start_median_master(wf_master *master, double *multipliers) {
    trials tried;
    bool ok = run_trials(master, WF_RANDOM_SITINGS, &tried);
    if (ok) {
        set_radii(master, &tried, multipliers);
    }
    free_trials(&tried);
    return ok;
}

/* A farm's radius is as far as it is covered, so one trial, for its incumbent, is enough. */
bool wf_start_cover_master(wf_master *master, double *multipliers) {
    const wf_problem *problem = master->problem;
    for (size_t i = 0; i < problem->farm_count; i++) {
        master->radii[i].wanted = problem->farms[i].within;
        master->scales[i] = problem->farms[i].weight;
        multipliers[i] = WF_FIRST_COVER_MULTIPLIER * problem->farms[i].weight;
    }
    trials tried;
    bool ok = run_trials(master, 1, &tried);
    free_trials(&tried);
    return ok;
}
