/* A siting problem as the solvers see it, with the best answer so far.
 *
 * Every objective is a loss to be made least. Under WF_COVER that is the weight left uncovered, so
 * cover is the median problem with costs of 0 and 1. */
#ifndef WF_SITE_PROBLEM_H
#define WF_SITE_PROBLEM_H

#include "site/space.h"

/* The farms that share a slot. */
typedef struct wf_farm {
    wf_slot slot;
    double weight;   /* above 0 */
    double fallback; /* the cost to the nearest existing barn, or infinity */
    double within;   /* WF_COVER */
} wf_farm;

typedef struct wf_problem {
    wf_space *space;
    wf_objective objective;
    wf_farm *farms; /* in rising order of slot */
    size_t farm_count;
    size_t barns;        /* at least 1, and fewer than the allowed slots */
    double total_weight; /* WF_COVER: covered and not, with the farms that existing barns cover */

    double target_gap;
    double eager_work; /* until this much is done, the target is a proof */
    bool bounded;      /* the search may give up short of the target */
    double work_limit; /* of wf_work_done */
    bool all_or_none;  /* WF_COVER: only a loss of 0 is of interest */
    bool is_part;      /* of a larger problem, whose gap the monitor is told instead */

    wf_slot *sites; /* the best so far: at most `barns`, all different */
    size_t site_count;
    double loss;   /* theirs; infinity until every farm is served */
    double bound;  /* no siting has less */
    double *costs; /* of each farm, to the nearest of the sites last offered */
} wf_problem;

/* Makes room for the answer, once the fields above it are set. Close it whatever happens, which
 * frees `farms` too. */
bool wf_problem_open(wf_problem *problem);
void wf_problem_close(wf_problem *problem);

/* A problem like `whole` with no answer yet, and `farms` to be filled in up to `capacity`. */
bool wf_problem_open_part(wf_problem *part, const wf_problem *whole, size_t capacity);

/* What a farm adds to the loss when the nearest new barn is at `cost`. */
static inline double wf_farm_loss(wf_objective objective, const wf_farm *farm, double cost) {
    if (objective == WF_COVER) {
        return cost <= farm->within && cost < INFINITY ? 0 : farm->weight;
    }
    return farm->weight * (cost < farm->fallback ? cost : farm->fallback);
}

/* The loss of all farms at these costs. */
double wf_loss(const wf_problem *problem, const double *costs);

/* Fills `costs` for some sites, which need not be allowed. */
bool wf_measure_farms(const wf_problem *problem, wf_probe *probe, wf_side side,
                      const wf_slot *sites, size_t count, double *costs);

/* Measures some sites, and keeps them if they are the best so far. */
bool wf_offer(wf_problem *problem, const wf_slot *sites, size_t count);

/* Makes these the answer. */
void wf_accept(wf_problem *problem, const wf_slot *sites, size_t count, double loss);

void wf_raise_bound(wf_problem *problem, double bound);

/* The gap to aim for now. It never narrows. */
double wf_target_gap(const wf_problem *problem);

/* The bound that would meet the target gap. */
double wf_cutoff(const wf_problem *problem);

/* Whether the target gap is met or the work is spent. */
bool wf_finished(const wf_problem *problem);

/* The allowed slot nearest a farm. `*cost` is infinite if it reaches none. */
bool wf_nearest_site(wf_space *space, wf_slot farm, wf_slot *site, double *cost);

#endif
