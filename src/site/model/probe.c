/* The oracle's queries: from a field, or directly where each pair's cost is at hand. */
#include "site/model/oracle.h"

#include <assert.h>
#include <float.h>

#include "base/error.h"
#include "search/engine.h"
#include "search/hierarchy/spread.h"

/* ---- Measuring ---- */

static bool runs_along_travel(const wf_probe *probe) {
    return (probe->side == WF_AT_FARMS) == (probe->oracle->direction == WF_TO);
}

static wf_status spread_out(wf_probe *probe, const double *delays, wf_error *error) {
    const wf_map *map = probe->oracle->map;
    if (!probe->spread) {
        probe->spread = wf_calloc(1, sizeof *probe->spread);
    }
    bool ok = probe->spread && wf_spread_begin(probe->spread, map);
    for (size_t i = 0; ok && i < probe->source_count; i++) {
        double g = delays ? WF_ROUND(delays[i] * map->scale.per_cost) : 0;
        ok = wf_spread_add_source(probe->spread, probe->sources[i], g);
    }
    if (!ok) {
        return wf_no_memory(error);
    }
    wf_spread_run(probe->spread, !runs_along_travel(probe),
                  wf_scale_bound(&map->scale, probe->limit, WF_VALUE_SLACK));
    probe->patches = probe->spread->patches;
    probe->patch_count = probe->spread->patch_count;
    return WF_OK;
}

static wf_status compute_field(wf_probe *probe, const double *delays, wf_error *error) {
    const wf_oracle *oracle = probe->oracle;
    if (!probe->field) {
        wf_status status = wf_field_create(oracle->map, &probe->field, error);
        if (wf_failed(status)) {
            return status;
        }
        wf_field_coarsen_starts(probe->field);
    }
    wf_field_options options = wf_field_defaults();
    options.direction = runs_along_travel(probe) ? WF_FROM : WF_TO;
    options.max_cost = probe->limit < DBL_MAX ? probe->limit : INFINITY;
    options.start_costs = delays;
    wf_status status =
        wf_field_compute(probe->field, probe->sources, probe->source_count, &options, error);
    probe->patches = oracle->all_patches;
    probe->patch_count = oracle->patch_count;
    if (!wf_failed(status) && !oracle->hierarchy) {
        probe->patches = wf_field_patches(probe->field, &probe->patch_count);
    }
    return status;
}

static void count_work(const wf_oracle *oracle, size_t patches) {
    atomic_fetch_add_explicit(&oracle->context->probe_work,
                              (uint64_t)patches * WF_PATCH * oracle->slot_work,
                              memory_order_relaxed);
}

/* The hierarchy gives costs alone, and a field the ways back too. */
typedef enum wanted { COSTS, WAYS } wanted;

/* Measures from the `count` sources that are in place. */
static bool measure(wf_probe *probe, wf_side side, size_t count, const double *delays, double limit,
                    wanted what) {
    const wf_oracle *oracle = probe->oracle;
    probe->has_spread = oracle->hierarchy && what == COSTS && count > 0;
    probe->source_count = count;
    probe->side = side;
    probe->limit = wf_min(limit, DBL_MAX);
    probe->patch_count = 0;
    if (count == 0) {
        return true;
    }
    if (oracle->direct) {
        probe->patches = oracle->all_patches;
        probe->patch_count = side == WF_AT_FARMS ? oracle->patch_count : oracle->farm_patch_count;
        count_work(oracle, probe->patch_count * count);
        return true;
    }
    wf_error error;
    error.text[0] = '\0';
    wf_status status = (probe->has_spread ? spread_out : compute_field)(probe, delays, &error);
    if (wf_failed(status)) {
        wf_context_fail(oracle->context, status, &error);
        return false;
    }
    count_work(oracle, probe->patch_count);
    return true;
}

static bool reserve_sources(wf_probe *probe, size_t count) {
    return wf_context_reserve(probe->oracle->context, probe->sources, probe->source_capacity,
                              count);
}

static bool place_sources(wf_probe *probe, const wf_slot *slots, size_t count) {
    if (!reserve_sources(probe, count)) {
        return false;
    }
    const wf_oracle *oracle = probe->oracle;
    for (size_t i = 0; i < count; i++) {
        probe->sources[i] = oracle->map ? wf_oracle_node(oracle, slots[i]) : slots[i];
    }
    return true;
}

bool wf_probe_measure(wf_probe *probe, wf_side side, const wf_slot *slots, size_t count,
                      double limit) {
    return place_sources(probe, slots, count) && measure(probe, side, count, NULL, limit, COSTS);
}

bool wf_probe_measure_delayed(wf_probe *probe, const wf_slot *farms, const double *delays,
                              size_t count, double limit) {
    assert(!probe->oracle->direct);
    return place_sources(probe, farms, count) &&
           measure(probe, WF_AT_FARMS, count, delays, limit, COSTS);
}

bool wf_probe_measure_barns(wf_probe *probe, const wf_node *barns, size_t count, double limit) {
    if (!reserve_sources(probe, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        probe->sources[i] = barns[i];
    }
    return measure(probe, WF_AT_SITES, count, NULL, limit, WAYS);
}

/* ---- Reading ---- */

/* How many slots there are to read from a direct oracle. */
static size_t target_count(const wf_probe *probe) {
    const wf_oracle *oracle = probe->oracle;
    if (oracle->matrix && probe->side == WF_AT_SITES) {
        return oracle->matrix->farm_count;
    }
    return oracle->node_count;
}

static double direct_cost(const wf_probe *probe, wf_node source, wf_slot slot) {
    const wf_oracle *oracle = probe->oracle;
    if (oracle->points) {
        return wf_graph_length(oracle->points, source, slot);
    }
    size_t row = probe->side == WF_AT_FARMS ? source : slot;
    size_t column = probe->side == WF_AT_FARMS ? slot : source;
    return oracle->matrix->costs[row * oracle->node_count + column];
}

WF_INLINE double least_direct_cost(const wf_probe *probe, wf_slot slot, uint32_t *nearest) {
    double least = INFINITY;
    *nearest = WF_NO_SITE;
    if (slot >= target_count(probe)) {
        return least;
    }
    for (size_t k = 0; k < probe->source_count; k++) {
        double cost = direct_cost(probe, probe->sources[k], slot);
        *nearest = cost < least ? (uint32_t)k : *nearest;
        least = wf_min(cost, least);
    }
    return least;
}

uint32_t wf_probe_nearest(const wf_probe *probe, wf_slot slot) {
    assert(probe->oracle->direct);
    uint32_t nearest = WF_NO_SITE;
    least_direct_cost(probe, slot, &nearest);
    return nearest;
}

wf_node wf_probe_next(const wf_probe *probe, wf_node node) {
    assert(!probe->oracle->direct && !probe->has_spread);
    return wf_field_next(probe->field, node);
}

double wf_probe_cost(const wf_probe *probe, wf_slot slot) {
    if (probe->source_count == 0) {
        return INFINITY;
    }
    if (probe->oracle->direct) {
        uint32_t nearest = WF_NO_SITE;
        return least_direct_cost(probe, slot, &nearest);
    }
    if (probe->has_spread) {
        return wf_scale_cost(&probe->oracle->map->scale, probe->spread->g[slot]);
    }
    return wf_field_distance(probe->field, wf_oracle_node(probe->oracle, slot));
}

/* As wf_scale_cost. Its quantum is a power of two, so a product does for the quotient. */
static void read_spread(const wf_probe *probe, size_t first, double *restrict costs) {
    const double *g = probe->spread->g + first;
    double quantum = 1 / probe->oracle->map->scale.per_cost;
    double zero_below = probe->oracle->map->scale.zero_below;
    for (size_t i = 0; i < WF_PATCH; i++) {
        costs[i] = g[i] < zero_below ? 0 : g[i] * quantum;
    }
}

/* Reads a whole patch of points in the plane, by vectors. */
static void read_plane(const wf_probe *probe, size_t first, double costs[WF_PATCH]) {
    const wf_position *positions = wf_graph_positions(probe->oracle->map);
    for (size_t i = 0; i < WF_PATCH; i++) {
        costs[i] = INFINITY;
    }
    for (size_t k = 0; k < probe->source_count; k++) {
        probe->oracle->kernels->lower_to_lengths(costs, positions + first,
                                                 positions[probe->sources[k]]);
    }
}

void wf_probe_read(const wf_probe *probe, size_t patch, double costs[WF_PATCH]) {
    const wf_oracle *oracle = probe->oracle;
    size_t first = patch * WF_PATCH;
    if (probe->has_spread) {
        read_spread(probe, first, costs);
    } else if (oracle->hierarchy) {
        for (size_t i = 0; i < WF_PATCH; i++) {
            costs[i] = wf_probe_cost(probe, (wf_slot)(first + i));
        }
    } else if (!oracle->direct && probe->source_count > 0) {
        wf_field_read_patch(probe->field, patch, costs);
    } else if (oracle->points && !oracle->spherical && first + WF_PATCH <= oracle->node_count) {
        read_plane(probe, first, costs);
    } else {
        for (size_t i = 0; i < WF_PATCH; i++) {
            uint32_t nearest = WF_NO_SITE;
            costs[i] = least_direct_cost(probe, (wf_slot)(first + i), &nearest);
        }
    }
}

/* ---- Voronoi cells ---- */

/* Comparing each point with each center would take too long, so the centers get a map. */
static wf_status find_nearest_points(wf_voronoi *voronoi, size_t count, wf_position *centers,
                                     wf_error *error) {
    const wf_oracle *oracle = voronoi->probe->oracle;
    const wf_position *positions = wf_graph_positions(oracle->map);
    for (size_t k = 0; k < count; k++) {
        centers[k] = positions[voronoi->centers[k]];
    }
    wf_map *map = NULL;
    wf_status status =
        wf_points_create(&(wf_nodes){count, centers, oracle->spherical}, &map, error);
    if (status == WF_OK) {
        status = wf_graph_nearest(map, positions, oracle->node_count, voronoi->cells, error);
    }
    wf_map_free(map);
    return status;
}

bool wf_voronoi_open(wf_voronoi *voronoi, wf_probe *probe, const wf_slot *centers, size_t count) {
    const wf_oracle *oracle = probe->oracle;
    assert(oracle->metric);
    *voronoi = (wf_voronoi){.probe = probe, .centers = centers};
    voronoi->cells = wf_context_allocate(oracle->context, oracle->node_count, sizeof(uint32_t));
    if (!voronoi->cells) {
        return false;
    }
    wf_error error = {0};
    wf_status status = WF_OK;
    if (oracle->points) {
        wf_position *positions = wf_context_allocate(oracle->context, count, sizeof *positions);
        if (!positions) {
            return false;
        }
        status = find_nearest_points(voronoi, count, positions, &error);
        wf_free(positions);
    } else {
        if (!place_sources(probe, centers, count) ||
            !measure(probe, WF_AT_FARMS, count, NULL, INFINITY, WAYS)) {
            return false;
        }
        status = wf_field_nearest(probe->field, voronoi->cells, &error);
    }
    if (status != WF_OK) {
        wf_context_fail(oracle->context, status, &error);
    }
    return status == WF_OK;
}

void wf_voronoi_close(wf_voronoi *voronoi) {
    wf_free(voronoi->cells);
}

uint32_t wf_voronoi_cell(const wf_voronoi *voronoi, wf_slot slot, double *cost) {
    const wf_oracle *oracle = voronoi->probe->oracle;
    uint32_t cell = voronoi->cells[wf_oracle_node(oracle, slot)];
    if (cell == WF_NO_SITE) {
        *cost = INFINITY;
    } else if (oracle->points) {
        *cost = wf_graph_length(oracle->points, voronoi->centers[cell], slot);
    } else {
        *cost = wf_probe_cost(voronoi->probe, slot);
    }
    return cell;
}
