/* Siting: where to put barns so that the farms travel least. */
#ifndef WAYFIELD_SITE_H
#define WAYFIELD_SITE_H

#include <wayfield/route.h>

#define WF_MAX_FARMS (1 << 24)
#define WF_MAX_BARNS (1 << 16) /* new ones */
#define WF_OPTIMAL_GAP 1e-9    /* a gap of at most this is a proof */
#define WF_ANY_BARNS SIZE_MAX  /* the number of new barns is to be chosen too */

typedef enum wf_objective {
    WF_SUM,    /* the least total of weight times cost */
    WF_MAX,    /* the least cost for the worst-served farm; ignores weights */
    WF_COVER,  /* the most weight within a cost */
    WF_FEWEST, /* the fewest new barns, or the cheapest to open, that cover a share of the weight */
} wf_objective;

/* Whether an objective counts a farm as served only within a cost. */
static inline bool wf_objective_covers(wf_objective objective) {
    return objective == WF_COVER || objective == WF_FEWEST;
}

/* What becomes of the farms that are cut off: on a wall, or in a region of the map that has neither
 * the most weight nor an existing barn. In a matrix, finite costs join farms and sites to regions.
 */
typedef enum wf_cut_off {
    WF_SERVE_CUT_OFF,  /* they are farms like any other */
    WF_SKIP_CUT_OFF,   /* they are left out of the search and of every total */
    WF_REFUSE_CUT_OFF, /* any that would count is an error, which gives their count and weight */
} wf_cut_off;

/* Several farms may share a node. Under WF_SUM a farm of weight 0 need not be served. */
typedef struct wf_farms {
    size_t count;
    const wf_node *nodes;  /* NULL: every passable node is a farm, and `count` is not read */
    const double *weights; /* 0 to WF_MAX_COST, for each farm or each node; NULL: all are 1 */
} wf_farms;

/* In a matrix, what these options call a node is a column. */
typedef struct wf_site_options {
    wf_objective objective;

    /* p, the number of new barns; default 1; 0 needs existing ones. WF_FEWEST needs WF_ANY_BARNS,
     * and WF_SUM takes it with opening costs. */
    size_t barns;

    double within;          /* for WF_COVER and WF_FEWEST: a farm at this cost or less is covered */
    wf_direction direction; /* farms travel WF_TO the barn (default), or it delivers WF_FROM it */
    const uint8_t *allowed; /* for each node, not 0 where a new barn may go; default NULL, all */
    const wf_node *existing; /* barns that stand already, on any passable node */
    size_t existing_count;

    /* Stop once the gap is at most this fraction; 0 goes on to a proof, however long it takes. The
     * default, NaN, stops at 0.001 or after a bounded amount of work. One barn is always exact. */
    double gap;
    double time_limit; /* seconds, heeded once there is a first answer; default infinity */
    int threads;       /* default 0, one for each core */

    /* Out, or NULL; needs `barns` of 1. For each node, the total with the new barn there: infinity
     * where a farm would go unserved, NaN on a wall. Land that is not allowed gets its total too.
     * Takes a field for each farm, and the time limit does not cut it short. */
    double *surface;

    wf_monitor monitor; /* told the present gap, which is NaN until there is a first answer */

    double share; /* for WF_FEWEST: the fraction of the weight to cover; the default, NaN, is all */
    wf_cut_off cut_off; /* default WF_SERVE_CUT_OFF */

    /* The most load that a barn takes, new or existing; default infinity. Each farm goes whole to
     * one barn, which is then not always its nearest. An entry that is not NaN overrides it. */
    double capacity;
    const double *capacities;          /* NULL, or for a new barn on each node */
    const double *existing_capacities; /* NULL, or for each existing barn */
    const double *loads; /* like the farms' weights, which are the default; needs a capacity */

    /* Added to the total for each new barn, under WF_SUM and WF_FEWEST. The default, NaN, is 0
     * under the first and 1 under the second. An entry that is not NaN overrides it. */
    double opening_cost;
    const double *opening_costs; /* NULL, or for each node */

    wf_algorithm algorithm; /* for a map's costs, as in wf_matrix_options */
} wf_site_options;

WF_API wf_site_options wf_site_defaults(void);

#define WF_NO_SITE UINT32_MAX

typedef enum wf_service {
    WF_SERVED,
    WF_UNCOVERED, /* its nearest barn is dearer than `within` */
    WF_CUT_OFF,   /* no route joins it to any of the barns */
    WF_ON_WALL,
    WF_NO_ROOM, /* the barns that could serve it are full; it has none */
    WF_SKIPPED, /* by WF_SKIP_CUT_OFF; it has no barn */
} wf_service;

/* A service as a static word: "served", "uncovered", "cut_off", "on_wall", "no_room" or "skipped".
 */
WF_API const char *wf_service_name(wf_service service);

/* How one farm fares. */
typedef struct wf_assignment {
    wf_node node;  /* where the farm is; in a matrix, its row */
    uint32_t site; /* its barn as an index into `sites`, or WF_NO_SITE */
    double cost;   /* of the route, not weighted; infinity without a barn */
    wf_service service;
    double before; /* the cost to the nearest existing barn, whatever its capacity; or infinity */
} wf_assignment;

/* An answer. It owns its arrays, and does not need the map. */
typedef struct wf_siting {
    /* The weighted sum and the opening costs, the worst cost, the weight covered, or under
     * WF_FEWEST the opening costs alone. Infinity if infeasible. */
    double total;
    double bound; /* no siting beats it: at most `total`, but under WF_COVER at least `total` */
    double gap;   /* their difference over the greater of the two; NaN if infeasible */
    bool optimal; /* proved: the gap is at most WF_OPTIMAL_GAP */
    bool stopped; /* the monitor or the time limit ended the search */

    /* The new barns in rising order, then the existing ones as given. There are fewer new ones than
     * asked for only if the allowed land has no room for more. */
    wf_node *sites;
    size_t site_count;
    size_t new_count;

    wf_assignment *farms; /* in the caller's order */
    size_t farm_count;

    /* For each site, whether it is a new barn that cut-off farms force: it serves some, no route
     * leads from it to another barn, and another serves more weight. Never so under an objective
     * that covers. */
    bool *forced;

    /* As they were asked for. */
    wf_objective objective;
    double within;
    wf_direction direction;

    double opening_total; /* the part of the total that is opening costs */
    double *loads;        /* for each site, of the farms that it serves */
    double *capacities; /* for each site, infinity if it has none; NULL if no barn could have one */

    size_t skipped_farms; /* of those that would have counted */
    double skipped_weight;

    /* If it is infeasible: why, as a sentence that names options as errors do. Where capacity or
     * the weight within reach falls short, by how much; else 0. */
    wf_error reason;
    double shortfall;
} wf_siting;

WF_API void wf_siting_free(wf_siting *siting);

/* Sites barns on any map, by true route cost, with every allowed passable node a candidate.
 *
 * WF_OK gives a siting, also when the search was stopped after its first answer. WF_INFEASIBLE
 * gives one too: no choice of barns serves every farm, and its `farms` say which are left out by
 * barns that serve the rest. WF_COVER is never infeasible. WF_INTERRUPTED, from a
 * monitor that stops the work before there is an answer, gives none, and nor does an error.
 *
 * Unless it is stopped, the answer is the same for any number of threads and on any processor. */
WF_API wf_status wf_site(const wf_map *map, const wf_farms *farms, const wf_site_options *options,
                         wf_siting **siting, wf_error *error);

/* Sites each number of barns from the options' `barns` up to `most`, sooner than one by one,
 * and fills in a siting for each. The time limit is for them all. Returns WF_INFEASIBLE if the last
 * is, and gives none where wf_site would. After a stop the later ones have a first answer only. */
WF_API wf_status wf_site_range(const wf_map *map, const wf_farms *farms,
                               const wf_site_options *options, size_t most, wf_siting **sitings,
                               wf_error *error);

/* Fills in, for each node of the map, its nearest barn as an index into `sites`. WF_NO_SITE where
 * there is none, or none within the cost that covers. With capacities, a farm's own node has the
 * barn that it was given. Takes the time of one field. */
WF_API wf_status wf_siting_catchments(const wf_map *map, const wf_siting *siting,
                                      uint32_t *catchments, wf_error *error);

/* Finds each farm's route to or from the barn that it was given, on the map as it is now. Release
 * the `farm_count` routes with wf_routes_free. */
WF_API wf_status wf_siting_routes(const wf_map *map, const wf_siting *siting, wf_shape shape,
                                  wf_route **routes, wf_error *error);

/* The cost from each farm, a row, to each candidate site, a column. */
typedef struct wf_cost_matrix {
    const double *costs; /* row after row; 0 to WF_MAX_COST, or infinity for no route */
    size_t farm_count;
    size_t site_count;
    const double *weights; /* for each farm; NULL: all are 1 */
} wf_cost_matrix;

/* The same for a plain matrix, whose columns stand for nodes. `direction` is not read. */
WF_API wf_status wf_site_matrix(const wf_cost_matrix *matrix, const wf_site_options *options,
                                wf_siting **siting, wf_error *error);
WF_API wf_status wf_site_matrix_range(const wf_cost_matrix *matrix, const wf_site_options *options,
                                      size_t most, wf_siting **sitings, wf_error *error);

#endif
