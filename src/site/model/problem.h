/* A siting problem as the solvers see it, with its incumbent, the best siting so far, and its
 * bound.
 *
 * Invariant: the incumbent's loss is that of its sites, and no siting has a loss below the bound.
 * Both hold at every moment, so a search can be stopped at any. */
#ifndef WF_SITE_MODEL_PROBLEM_H
#define WF_SITE_MODEL_PROBLEM_H

#include "site/model/objective.h"
#include "site/model/terms.h"

/* Two losses that differ by less than this, relative to them, may differ by rounding alone. */
#define WF_LOSS_ROUNDING 1e-12

/* The barn of a farm that has none. */
#define WF_NO_BARN UINT32_MAX

/* An existing barn, where there are capacities. Without them it is only its farms' fallback. */
typedef struct wf_standing_barn {
    wf_slot slot;
    double capacity;
} wf_standing_barn;

/* The load that a capacity admits, so that three loads of 0.1 fit in 0.3. */
static inline double wf_room(double capacity) {
    return capacity * (1 + WF_LOSS_ROUNDING);
}

/* Where each farm of a problem stands for a cluster of another's. A cluster's cost to a site is the
 * least, over its members, of their delay and their own cost. */
typedef struct wf_clusters {
    const wf_problem *whole;
    uint32_t *cluster_of; /* for each of the whole's farms */
    double *delays;
    size_t count;

    uint32_t *starts; /* of each cluster's members in these two, and one more */
    wf_slot *member_slots;
    double *member_delays;
} wf_clusters;

/* Why there is no feasible siting. */
typedef enum wf_obstacle {
    WF_FARMS_CUT_OFF,    /* the barns cannot reach them all, or enough for a quota */
    WF_TOO_LITTLE_ROOM,  /* the capacities add up to less than the loads */
    WF_FARM_TOO_LARGE,   /* for any barn */
    WF_FARMS_DO_NOT_FIT, /* whole, in the barns that they can reach */
} wf_obstacle;

struct wf_problem {
    wf_context *context;
    const wf_oracle *oracle;
    const wf_objective_rules *objective;
    wf_farm *farms; /* in rising order of slot, unless they are clusters */
    size_t farm_count;
    const wf_clusters *clusters; /* or NULL */
    size_t barns;                /* p, or the most that can be of use; at most the allowed slots */
    bool any_barns;              /* the number is to be chosen */
    double total_weight; /* with that of the farms that existing barns leave nothing to gain */
    double spare_weight; /* how much of its farms' a quota leaves uncovered; else 0 */

    /* Opening costs are 0 where every siting would pay the same. Otherwise one that has fewer sites
     * than it must is made up from the `cheapest` slots, of which there are `barns`. */
    wf_terms opening_costs;
    const wf_slot *cheapest;

    bool capacitated;
    bool divisible; /* each farm stands for many, and may be split; `barn_of` is then not kept */
    wf_terms capacities;
    const wf_standing_barn *standing;
    size_t standing_count;

    double target_gap;
    double enough;     /* the bound that an outer problem needs, or infinity */
    double proof_work; /* until this much is done, the target is a proof */
    bool may_give_up;  /* short of the target */
    double farm_work;  /* that a farm's field is expected to take */
    double work_limit; /* of wf_work_done */
    bool set_cover;    /* all that matters is whether the loss can be as low as `tolerated_loss` */
    double tolerated_loss; /* if that is 0, every weight is 1 */
    bool nested;           /* in a larger problem, whose gap the monitor is told instead */

    wf_slot *sites; /* the incumbent: at most `barns`, all different */
    size_t site_count;
    double loss;   /* theirs; infinity until the siting is feasible */
    double bound;  /* no siting has less */
    double *costs; /* of each farm, to the nearest of the sites last tried */

    /* With capacities, each farm's barn in the incumbent: the standing ones count first. */
    uint32_t *barn_of;

    wf_obstacle obstacle; /* once it is proved infeasible */
    double shortfall;
};

/* Makes room for the incumbent, once the fields above it are set. Close it whatever happens, which
 * frees `farms` too. */
bool wf_problem_open(wf_problem *problem);
void wf_problem_close(wf_problem *problem);

/* Asks for another number of barns, no less than the last. The incumbent stays, and the bound goes.
 */
void wf_problem_restart(wf_problem *problem, size_t barns);

/* A problem like `outer` with no incumbent, and no farms yet but room for as many. */
bool wf_problem_open_nested(wf_problem *inner, const wf_problem *outer);

/* The same, to decide whether covering can leave out as little as some weight. */
bool wf_problem_open_set_cover(wf_problem *inner, const wf_problem *outer, double tolerated_loss);

/* The same farms with another number of barns, and no incumbent. */
bool wf_problem_open_copy(wf_problem *copy, const wf_problem *problem, size_t barns);

/* ---- Sitings ---- */

double wf_weight_of_farms(const wf_problem *problem);

/* The first farm at or after a slot. */
size_t wf_first_farm_from(const wf_problem *problem, size_t slot);

/* A farm's weight if a quota can do without it or a part of it, else 0. */
static inline double wf_sparable_weight(const wf_problem *problem, size_t farm) {
    double weight = problem->farms[farm].weight;
    return problem->divisible || weight <= problem->spare_weight ? weight : 0;
}

/* Whether some room can take a farm's load, or a part that it may be split into. */
static inline bool wf_admits(const wf_problem *problem, double room, double load) {
    return problem->divisible | (load <= room);
}

/* About how many new barns a good siting has; at least 1. */
static inline size_t wf_likely_barns(const wf_problem *problem) {
    return wf_max_size(problem->any_barns ? problem->site_count : problem->barns, 1);
}

/* The most that a siting can have without costing more to open than the incumbent's loss. */
size_t wf_most_barns(const wf_problem *problem);

/* The loss of all farms at these costs. */
double wf_farms_loss(const wf_problem *problem, const double *costs);

/* The loss of a siting, from that of its farms. */
double wf_siting_loss(const wf_problem *problem, const wf_slot *sites, size_t count,
                      double farms_loss);

/* Measures from a farm, up to a limit. */
bool wf_probe_farm(const wf_problem *problem, wf_probe *probe, size_t farm, double limit);

/* Fills in each farm's cost from a probe at sites. */
void wf_read_farms(const wf_problem *problem, const wf_probe *probe, double *costs);

/* Lists the farms within a probe's limit, with their costs, and returns how many. It needs room for
 * all, and they must not be clusters. */
size_t wf_list_reached(const wf_problem *problem, const wf_probe *probe, wf_ranked *farms);

/* Fills `costs` for some sites, which need not be allowed. */
bool wf_measure_farms(const wf_problem *problem, wf_probe *probe, const wf_slot *sites,
                      size_t count, double *costs);

/* The same on the first probe, with the standing barns beside the sites. */
bool wf_measure_with_standing(const wf_problem *problem, const wf_slot *sites, size_t count,
                              double *costs);

/* Sets the problem's `costs` to the nearest allowed slot, up to a limit. */
bool wf_measure_from_land(wf_problem *problem, double limit);

/* Measures some sites, and makes them the incumbent if they beat it. Not with capacities. */
bool wf_try_sites(wf_problem *problem, const wf_slot *sites, size_t count);

void wf_set_incumbent(wf_problem *problem, const wf_slot *sites, size_t count, double loss);

/* For a solver that starts afresh. No time limit stops it until it has an answer. */
void wf_drop_incumbent(wf_problem *problem);

/* A farm's cost with the sites last tried and the existing barns. */
static inline double wf_served_cost(const wf_problem *problem, size_t farm) {
    return wf_min(problem->costs[farm], problem->farms[farm].fallback);
}

/* The farm for which that is greatest. */
size_t wf_worst_farm(const wf_problem *problem);

/* The allowed slot nearest a farm. `*cost` is infinite if it reaches none within the limit, and the
 * first probe is then left at the farm. */
bool wf_nearest_site(const wf_oracle *oracle, wf_slot farm, double limit, wf_slot *site,
                     double *cost);

/* ---- Bounds ---- */

/* Takes a bound for the sitings that beat the incumbent; infinity says that there are none. */
void wf_raise_bound(wf_problem *problem, double bound);

/* A loss as the caller sees it. */
double wf_total_of_loss(const wf_problem *problem, double loss);

/* What the gap is a fraction of: the greater of the incumbent's total and the bound's. */
double wf_gap_base(const wf_problem *problem);

/* By default, lets a problem with so few candidates spend a little work on a proof. */
void wf_try_for_proof(wf_problem *problem, size_t candidates);

/* The gap to aim for now. It never narrows. */
double wf_target_gap(const wf_problem *problem);

/* The bound that would meet the target gap, or be enough. Where the incumbent itself is well short
 * of enough, a looser one will do. */
double wf_cutoff(const wf_problem *problem);

bool wf_out_of_work(const wf_problem *problem);

/* The limit for one step of a search that has many, and that may find some too hard. */
double wf_step_work_limit(const wf_problem *problem, double work_at_start);

/* Whether the target gap is met or the work is spent. */
bool wf_finished(const wf_problem *problem);

#endif
