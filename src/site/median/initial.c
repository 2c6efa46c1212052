/* First columns and radii. Neither affects what is proved, only how soon. */
#include "site/median/initial.h"

#include <string.h>

#include "site/tuning.h"

/* ---- Columns ---- */

size_t wf_column_budget(const wf_problem *problem) {
    double barns = (double)wf_likely_barns(problem);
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
    for (size_t k = 0; k < problem->site_count; k++) {
        if (!wf_add_if_eligible(master, states, problem->sites[k])) {
            return false;
        }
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

/* ---- The number of barns ---- */

/* Adds sites near farms at even steps of their present loss (Arthur and Vassilvitskii 2007). */
static bool add_near_farms(const wf_problem *problem, size_t wanted, wf_slot *sites,
                           size_t *count) {
    double stride = wf_farms_loss(problem, problem->costs) / (double)wanted;
    double credit = stride / 2;
    for (size_t i = 0; stride > 0 && i < problem->farm_count && *count < problem->barns; i++) {
        credit += wf_farm_loss(problem->objective->shape, &problem->farms[i], problem->costs[i]);
        if (credit < stride) {
            continue;
        }
        credit = fmod(credit, stride);
        double cost = 0;
        if (!wf_nearest_site(problem->oracle, problem->farms[i].slot, wf_served_cost(problem, i),
                             &sites[*count], &cost)) {
            return false;
        }
        *count += cost < INFINITY && !wf_is_among(sites[*count], sites, *count);
    }
    return true;
}

bool wf_add_barns_while_they_pay(wf_problem *problem) {
    wf_slot *sites = wf_context_allocate(problem->context, problem->barns, sizeof *sites);
    size_t count = problem->site_count;
    bool ok =
        sites && wf_try_sites(problem, memcpy(sites, problem->sites, count * sizeof *sites), count);
    for (int failures = 0; ok && failures < WF_UNPAID_ADDITIONS;) {
        double before = problem->loss;
        ok = add_near_farms(problem, count / 2 + 1, sites, &count) &&
             wf_try_sites(problem, sites, count) && wf_keep_going(problem->context);
        failures += problem->loss >= before;
    }
    wf_free(sites);
    return ok;
}

/* ---- Random sitings ---- */

typedef struct trials {
    const wf_problem *problem;
    size_t count;
    size_t barns;   /* in each, with the standing ones, which come first */
    wf_slot *sites; /* for each trial */
    double *costs;  /* for each trial and farm */
} trials;

/* Barns end up where farms are, so the pool is the farms' own slots if most of those are allowed,
 * and else the columns'. Returns its size. */
static size_t fill_pool(const wf_master *master, wf_slot *pool) {
    const wf_problem *problem = master->problem;
    size_t count = 0;
    for (size_t i = 0; problem->oracle->metric && i < problem->farm_count; i++) {
        wf_slot slot = problem->farms[i].slot;
        if (problem->oracle->allowed[slot] && (count == 0 || pool[count - 1] != slot)) {
            pool[count++] = slot;
        }
    }
    if (2 * count > problem->farm_count) {
        return count;
    }
    count = master->column_count - problem->standing_count;
    for (size_t j = 0; j < count; j++) {
        pool[j] = master->columns[problem->standing_count + j].slot;
    }
    return count;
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
    size_t barns = wf_min_size(size, wf_min_size(wf_likely_barns(problem), problem->barns));
    tried->barns = problem->standing_count + barns;
    uint64_t random = 0;
    wf_slot *site = tried->sites;
    for (size_t trial = 0; trial < tried->count; trial++) {
        for (size_t k = 0; k < problem->standing_count; k++) {
            *site++ = problem->standing[k].slot;
        }
        for (size_t barn = 0; barn < barns; barn++) {
            size_t first = barn * size / barns;
            *site++ = pool[first + wf_random_below(&random, (barn + 1) * size / barns - first)];
        }
    }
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
    size_t barns = problem->standing_count + wf_likely_barns(problem);
    *tried = (trials){
        .problem = problem,
        .count = count,
        .sites = wf_context_allocate(problem->context, count * barns, sizeof(wf_slot)),
        .costs = wf_context_allocate(problem->context, count * problem->farm_count, sizeof(double)),
    };
    if (!tried->sites || !tried->costs || !draw_sites(master, tried) ||
        !wf_oracle_each(problem->oracle, count, measure_trial, tried)) {
        return false;
    }
    for (size_t trial = 0; !problem->capacitated && trial < count; trial++) {
        const wf_slot *sites = tried->sites + trial * tried->barns;
        double loss = wf_farms_loss(problem, tried->costs + trial * problem->farm_count);
        loss = wf_siting_loss(problem, sites, tried->barns, loss);
        if (loss < problem->loss) {
            wf_set_incumbent(problem, sites, tried->barns, loss);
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
    double load = 0;
    double deviations = 0;
    /* Between the two loops, a radius holds its farm's mean and deviation. */
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_farm_radius *radius = &master->radii[i];
        summarize(tried, i, &radius->wanted, &radius->step);
        weight += problem->farms[i].weight;
        load += problem->farms[i].load;
        deviations += problem->farms[i].weight * fmin(radius->step, problem->farms[i].fallback);
    }
    double spread = deviations > 0 ? deviations : problem->loss;
    double typical = weight > 0 ? spread / weight : 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        wf_farm_radius *radius = &master->radii[i];
        double mean = radius->wanted;
        double deviation = fmax(radius->step, WF_LEAST_DEVIATION * typical);
        master->scales[i] = problem->farms[i].weight * deviation;
        if (problem->capacitated) {
            /* A farm pays for its room too, however little it weighs. */
            double share =
                load > 0 ? problem->farms[i].load / load : 1 / (double)problem->farm_count;
            master->scales[i] += WF_SCALE_OF_LOAD * spread * share;
        }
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
    /* Under a quota the farms share the opening costs by their weight. */
    double rate = problem->objective->has_quota ? problem->loss / wf_weight_of_farms(problem) : 1;
    for (size_t i = 0; i < problem->farm_count; i++) {
        master->radii[i].wanted = problem->farms[i].within;
        master->scales[i] = rate * problem->farms[i].weight;
        multipliers[i] = WF_FIRST_COVER_MULTIPLIER * master->scales[i];
    }
    trials tried;
    bool ok = run_trials(master, 1, &tried);
    free_trials(&tried);
    return ok;
}
