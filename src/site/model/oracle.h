/* The distance oracle: the one source of costs for siting, be they a map's or a plain matrix's.
 *
 * Farms and sites are both named by slots, which come in patches (see plan/patch.h). In a matrix a
 * farm's slot is its row and a site's slot is its column. Solvers read costs through probes, and
 * ask the oracle what they may rely on, never what kind of map it has. */
#ifndef WF_SITE_MODEL_ORACLE_H
#define WF_SITE_MODEL_ORACLE_H

#include "site/kernel/loops.h"
#include "site/model/context.h"
#include "site/model/numbers.h"

/* How far a field's value may lie from the true cost, relative to it. */
#define WF_FIELD_ERROR 3e-7

typedef uint32_t wf_slot;

/* Where a probe starts. Its costs are those of the opposite side. */
typedef enum wf_side { WF_AT_FARMS, WF_AT_SITES } wf_side;

typedef struct wf_oracle wf_oracle;

/* One query of the oracle: the costs around one or more slots. Each thread has a probe. */
typedef struct wf_probe {
    _Alignas(WF_CACHE_LINE) const wf_oracle *oracle;
    wf_field *field;
    struct wf_spread *spread;
    bool has_spread; /* the last query was by that, and not by the field */
    wf_node *sources;
    size_t source_count;
    size_t source_capacity;
    wf_side side;
    double limit;            /* finite, so that it also tells what is reached at all */
    const uint32_t *patches; /* all others are out of reach */
    size_t patch_count;
} wf_probe;

struct wf_oracle {
    /* Farms and sites are nodes of one map. So a farm's slot is also a site's, and costs obey the
     * triangle inequality. */
    bool metric;
    bool symmetric; /* metric, and every route costs the same both ways */
    bool direct;    /* each pair's cost is at hand, with no field */
    bool spherical; /* positions are in degrees */

    /* Square blocks of a patch tend to have like costs, and whatever a slot reaches can reach it in
     * turn. Nothing else is assumed of which slots are neighbours. */
    bool blockwise;

    /* Where every cost is a straight line or a great circle, the points; else NULL. */
    const struct wf_graph *points;

    double cost_error;  /* how far a probe's cost may lie from the true one, relative to it */
    unsigned slot_work; /* of a probe, for each slot that it reaches */
    size_t few_lookups; /* for more costs than this in one patch, read it whole */

    size_t node_count;       /* that can be sites */
    size_t patch_count;      /* of sites */
    size_t farm_patch_count; /* the same if metric */
    uint8_t *allowed;        /* for each slot, 1 if a new barn may go there, else 0 */
    size_t allowed_count;

    wf_context *context;
    const wf_site_kernels *kernels;
    wf_probe *probes; /* one for each thread; the calling thread's is the first */

    /* For oracle.c, probe.c and cut_off.c alone. */
    const wf_map *map; /* exactly one of these two */
    const wf_cost_matrix *matrix;
    const struct wf_hierarchy *hierarchy; /* of a map; if there is one, slots are its ranks */
    wf_direction direction;
    uint32_t *all_patches; /* if direct or ranked: 0, 1, 2 and so on */
    void *probe_memory;
};

/* Takes a map or a matrix, and NULL for the other. Close it whatever happens. */
bool wf_oracle_open(wf_oracle *oracle, wf_context *context, const wf_map *map,
                    const wf_cost_matrix *matrix, size_t farm_count,
                    const wf_site_options *options);
void wf_oracle_close(wf_oracle *oracle);

wf_slot wf_oracle_slot(const wf_oracle *oracle, wf_node node);

/* WF_NO_NODE for a site's slot that holds none. */
wf_node wf_oracle_node(const wf_oracle *oracle, wf_slot slot);

bool wf_oracle_is_wall(const wf_oracle *oracle, wf_node node);

/* The cost of one step of a farm's route, in the map's own numbers. It is the only place where
 * siting depends on which moves a map has. */
double wf_oracle_step_cost(const wf_oracle *oracle, wf_node nearer_farm, wf_node nearer_barn);

static inline size_t wf_patches_for(size_t slots) {
    return (slots + WF_PATCH - 1) / WF_PATCH;
}

static inline size_t wf_slot_count(const wf_oracle *oracle) {
    return oracle->patch_count * WF_PATCH;
}

/* The work of one probe that reaches every site. */
static inline double wf_field_work(const wf_oracle *oracle) {
    return (double)wf_slot_count(oracle) * oracle->slot_work;
}

/* Runs a task for each index below `count`, with the probe of its thread, unless it is stopped. */
typedef bool wf_probe_task(void *data, size_t index, wf_probe *probe);
bool wf_oracle_each(const wf_oracle *oracle, size_t count, wf_probe_task *task, void *data);

/* ---- Probes ---- */

/* Measures from the nearest of some slots, up to a limit. */
bool wf_probe_measure(wf_probe *probe, wf_side side, const wf_slot *slots, size_t count,
                      double limit);

/* The same from farms that each start at a cost of their own. The oracle must not be direct. */
bool wf_probe_measure_delayed(wf_probe *probe, const wf_slot *farms, const double *delays,
                              size_t count, double limit);

/* Measures from the nearest of some barns that are given as nodes. */
bool wf_probe_measure_barns(wf_probe *probe, const wf_node *barns, size_t count, double limit);

/* A cost past the limit comes as it is, or as infinity. */
double wf_probe_cost(const wf_probe *probe, wf_slot slot);
void wf_probe_read(const wf_probe *probe, size_t patch, double costs[WF_PATCH]);

/* With a direct oracle, the index of the source nearest a slot; WF_NO_SITE if none reaches it. */
uint32_t wf_probe_nearest(const wf_probe *probe, wf_slot slot);

/* With any other, after wf_probe_measure_barns: the next node from a reached one toward its source;
 * at a source, itself. */
wf_node wf_probe_next(const wf_probe *probe, wf_node node);

/* ---- Voronoi cells, with a metric oracle ---- */

typedef struct wf_voronoi {
    const wf_probe *probe;
    const wf_slot *centers;
    uint32_t *cells; /* for each node, the index of its nearest center, or WF_NO_SITE */
} wf_voronoi;

/* Shares the map out among some farms. It holds until the probe is used again. Close it whatever
 * happens. */
bool wf_voronoi_open(wf_voronoi *voronoi, wf_probe *probe, const wf_slot *centers, size_t count);
void wf_voronoi_close(wf_voronoi *voronoi);

/* The index of the center nearest a slot, with the cost from there; or WF_NO_SITE. */
uint32_t wf_voronoi_cell(const wf_voronoi *voronoi, wf_slot slot, double *cost);

#endif
