/* A siting problem as the solvers see it, with its incumbent, the best siting so far, and its
 * bound.
 *
 * Invariant: the incumbent's loss is that of its sites, and no siting has a loss below the bound.
 * Both hold at every moment, so a search can be stopped at any. */
#ifndef WF_SITE_MODEL_PROBLEM_H
#define WF_SITE_MODEL_PROBLEM_H

#include "site/model/objective.h"

/* Two losses that differ by less than this, relative to them, may differ by rounding alone. */
#define WF_LOSS_ROUNDING 1e-12

struct wf_problem {
    wf_context *context;
    const wf_oracle *oracle;
    const wf_objective_rules *objective;
    wf_farm *farms; /* in rising order of slot */
    size_t farm_count;
    size_t barns;        /* p; past wf_solve, at least 1 and fewer than the allowed slots */
    double total_weight; /* with that of the farms that existing barns leave nothing to gain */

    double target_gap;
    double proof_work; /* until this much is done, the target is a proof */
    bool may_give_up;  /* short of the target */
    double work_limit; /* of wf_work_done */
    bool set_cover;    /* only a loss of 0 is of interest, and every weight is 1 */
    bool nested;       /* in a larger problem, whose gap the monitor is told instead */

    wf_slot *sites; /* the incumbent: at most `barns`, all different */
    size_t site_count;
    double loss;   /* theirs; infinity until the siting is feasible */
    double bound;  /* no siting has less */
    double *costs; /* of each farm, to the nearest of the sites last tried */
};

/* Makes room for the incumbent, once the fields above it are set. Close it whatever happens, which
 * frees `farms` too. */
bool wf_problem_open(wf_problem *problem);
void wf_problem_close(wf_problem *problem);

/* A problem like `outer` with no incumbent, and no farms yet but room for as many. */
bool wf_problem_open_nested(wf_problem *inner, const wf_problem *outer);

/* ---- Sitings ---- */

/* The loss of all farms at these costs. */
double wf_loss(const wf_problem *problem, const double *costs);

/* Fills `costs` for some sites, which need not be allowed. */
bool wf_measure_farms(const wf_problem *problem, wf_probe *probe, const wf_slot *sites,
                      size_t count, double *costs);

/* Measures some sites, and makes them the incumbent if they beat it. */
bool wf_try_sites(wf_problem *problem, const wf_slot *sites, size_t count);

void wf_set_incumbent(wf_problem *problem, const wf_slot *sites, size_t count, double loss);

/* A farm's cost with the sites last tried and the existing barns. */
static inline double wf_served_cost(const wf_problem *problem, size_t farm) {
    return wf_min(problem->costs[farm], problem->farms[farm].fallback);
}

/* The farm for which that is greatest. */
size_t wf_worst_farm(const wf_problem *problem);

/* The allowed slot nearest a farm. `*cost` is infinite if it reaches none, and the first probe is
 * then left at the farm. */
bool wf_nearest_site(const wf_oracle *oracle, wf_slot farm, wf_slot *site, double *cost);

/* ---- Bounds ---- */

/* Takes a bound for the sitings that beat the incumbent; infinity says that there are none. */
void wf_raise_bound(wf_problem *problem, double bound);

/* A loss as the caller sees it. */
double wf_total_of_loss(const wf_problem *problem, double loss);

/* What the gap is a fraction of: the greater of the incumbent's total and the bound's. */
double wf_gap_base(const wf_problem *problem);

/* The gap to aim for now. It never narrows. */
double wf_target_gap(const wf_problem *problem);

/* The bound that would meet the target gap. */
double wf_cutoff(const wf_problem *problem);

bool wf_out_of_work(const wf_problem *problem);

/* Whether the target gap is met or the work is spent. */
bool wf_finished(const wf_problem *problem);

#endif
