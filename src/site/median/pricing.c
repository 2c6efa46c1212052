/* Pricing. Each term is rounded to a multiple of one power of two, so every sum is exact and the
 * order in which threads add to it makes no difference. */
#include "site/median/pricing.h"

#include <float.h>

#include "site/tuning.h"

typedef struct pricing {
    const wf_problem *problem;
    const wf_bids *bids;
    size_t count;
    const bool *wanted;
    double rounder;    /* a power of two above every sum, to whose last bit terms are rounded */
    atomic_bool *busy; /* for each patch */
    size_t parts;      /* of the list of farms, one for each thread */
    size_t part_size;
} pricing;

static double bid_of(const pricing *job, size_t bid, size_t farm) {
    return job->bids[bid].multipliers[farm] - job->bids[bid].price * job->problem->farms[farm].load;
}

static double greatest_bid(const pricing *job, size_t farm) {
    double greatest = 0;
    for (size_t bid = 0; bid < job->count; bid++) {
        greatest = wf_max(bid_of(job, bid, farm), greatest);
    }
    return greatest;
}

static void add_patch(const pricing *job, size_t farm, const wf_probe *probe, size_t patch) {
    const wf_problem *problem = job->problem;
    const wf_site_kernels *kernels = problem->oracle->kernels;
    double slope = wf_farm_slope(problem->objective->shape, &problem->farms[farm]);
    double costs[WF_PATCH];
    wf_probe_read(probe, patch, costs);
    double least_loss = job->count > 1 && slope > 0 ? slope * kernels->least(costs) : 0;
    wf_spin_lock(&job->busy[patch]);
    for (size_t bid = 0; bid < job->count; bid++) {
        double level = bid_of(job, bid, farm);
        if (level > least_loss) {
            kernels->add_gains(job->bids[bid].gains + patch * WF_PATCH, costs, probe->limit, level,
                               slope, job->rounder);
        }
    }
    wf_spin_unlock(&job->busy[patch]);
}

static bool price_farm(void *data, size_t task, wf_probe *probe) {
    const pricing *job = data;
    const wf_problem *problem = job->problem;
    /* Threads take farms from far-apart parts of the map, and so seldom want the same patch. */
    size_t farm = task % job->parts * job->part_size + task / job->parts;
    double greatest = farm < problem->farm_count ? greatest_bid(job, farm) : 0;
    if (greatest == 0) {
        return true;
    }
    double range = wf_farm_range(problem->objective->shape, &problem->farms[farm], greatest);
    if (!wf_probe_farm(problem, probe, farm, range)) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        if (!job->wanted || job->wanted[probe->patches[k]]) {
            add_patch(job, farm, probe, probe->patches[k]);
        }
    }
    return true;
}

bool wf_price_slots(const wf_problem *problem, wf_bids *bids, size_t count, const bool *wanted,
                    double *error) {
    const wf_oracle *oracle = problem->oracle;
    size_t parts = wf_team_size(problem->context->team);
    pricing job = {
        .problem = problem,
        .bids = bids,
        .count = count,
        .wanted = wanted,
        .busy = wf_context_allocate(problem->context, oracle->patch_count, sizeof *job.busy),
        .parts = parts,
        .part_size = (problem->farm_count + parts - 1) / parts,
    };
    bool ok = job.busy != NULL;
    for (size_t bid = 0; bid < count; bid++) {
        bids[bid].gains = wf_allocate_sparse(wf_slot_count(oracle), sizeof(double));
        ok = wf_context_allocated(problem->context, bids[bid].gains != NULL) && ok;
    }
    double greatest_gain = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        greatest_gain += greatest_bid(&job, i);
    }
    int exponent = 0;
    (void)frexp(greatest_gain, &exponent);
    job.rounder = ldexp(1, exponent);
    *error = (double)problem->farm_count * (job.rounder * DBL_EPSILON);
    ok = ok && wf_oracle_each(oracle, job.part_size * parts, price_farm, &job);
    wf_free(job.busy);
    return ok;
}

/* ---- With capacities ----
 *
 * Put any price on a unit of load. A slot then gains no more than the worth of its room, and what
 * the farms would gain if they paid for theirs. So the same fields are added up at several prices,
 * like those of the master's columns, and each slot takes the least. */

/* Gives the bids after the first the prices at even ranks among those of the columns whose room is
 * short. Returns how many bids there are, or 0 and a failure. */
static size_t choose_prices(const wf_master *master, wf_bids bids[WF_LOAD_PRICES]) {
    wf_ranked *prices =
        wf_context_allocate(master->problem->context, master->column_count, sizeof *prices);
    if (!prices) {
        return 0;
    }
    size_t count = 0;
    for (size_t j = 0; j < master->column_count; j++) {
        prices[count].value = master->columns[j].price;
        count += master->columns[j].price > 0;
    }
    wf_sort_ranked(prices, count);
    size_t affordable = wf_max_size(WF_PRICED_VALUES / wf_slot_count(master->problem->oracle), 1);
    size_t wanted = wf_min_size(wf_min_size(affordable, WF_LOAD_PRICES - 1), count);
    for (size_t k = 0; k < wanted; k++) {
        bids[k + 1] =
            (wf_bids){bids->multipliers, .price = prices[(2 * k + 1) * count / (2 * wanted)].value};
    }
    wf_free(prices);
    return wanted + 1;
}

static void lower_gains(const wf_problem *problem, const wf_bids *paying, const bool *wanted,
                        double *gains) {
    for (wf_slot slot = 0; slot < wf_slot_count(problem->oracle); slot++) {
        if (wanted[slot / WF_PATCH]) {
            double worth = paying->price * wf_room(wf_term(&problem->capacities, slot));
            gains[slot] = wf_min(worth + paying->gains[slot], gains[slot]);
        }
    }
}

bool wf_price_room(const wf_master *master, wf_bids *bids, const bool *wanted, double *error) {
    wf_bids all[WF_LOAD_PRICES];
    all[0] = *bids;
    size_t count = choose_prices(master, all);
    bool ok = count > 0 && wf_price_slots(master->problem, all, count, wanted, error);
    for (size_t k = 1; k < count; k++) {
        if (ok) {
            lower_gains(master->problem, &all[k], wanted, all->gains);
        }
        wf_free(all[k].gains);
    }
    bids->gains = all->gains;
    return ok;
}
