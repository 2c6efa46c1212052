/* Costs around some slots: from a field, or directly where each pair's cost is at hand. */
#include "site/space.h"

#include <float.h>

#include "base/error.h"
#include "base/memory.h"
#include "map/map.h"

bool wf_probe_got(wf_probe *probe, bool allocated) {
    if (!allocated) {
        probe->status = wf_no_memory(&probe->error);
    }
    return allocated;
}

static bool compute_field(wf_probe *probe) {
    const wf_space *space = probe->space;
    wf_field_options options = wf_field_defaults();
    bool along_travel = (probe->side == WF_AT_FARMS) == (space->direction == WF_TO);
    options.direction = along_travel ? WF_FROM : WF_TO;
    options.max_cost = probe->limit < DBL_MAX ? probe->limit : INFINITY;
    wf_status status = WF_OK;
    if (!probe->field) {
        status = wf_field_create(space->map, &probe->field, &probe->error);
    }
    if (!wf_failed(status)) {
        wf_field_set_delays(probe->field, probe->delays);
        status = wf_field_compute(probe->field, probe->sources, probe->source_count, &options,
                                  &probe->error);
    }
    if (wf_failed(status)) {
        probe->status = status;
        return false;
    }
    probe->patches = wf_field_patches(probe->field, &probe->patch_count);
    return true;
}

bool wf_probe_measure(wf_probe *probe, wf_side side, const wf_slot *slots, size_t count,
                      double limit) {
    const wf_space *space = probe->space;
    if (!wf_probe_got(probe, wf_reserve(probe->sources, probe->source_capacity, count))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        probe->sources[i] = space->map ? wf_node_at(space->map, slots[i]) : slots[i];
    }
    probe->source_count = count;
    probe->side = side;
    probe->limit = fmin(limit, DBL_MAX);
    probe->patch_count = 0;
    if (count == 0) {
        return true;
    }
    if (space->direct) {
        probe->patches = space->all_patches;
        probe->patch_count = side == WF_AT_FARMS ? space->patch_count : space->farm_patch_count;
    } else if (!compute_field(probe)) {
        return false;
    }
    probe->work += probe->patch_count * (space->direct ? count : 1);
    return true;
}

/* How many slots there are to read in a direct space. */
static size_t far_count(const wf_probe *probe) {
    const wf_space *space = probe->space;
    return space->map                   ? space->info.node_count
           : probe->side == WF_AT_FARMS ? space->matrix->site_count
                                        : space->matrix->farm_count;
}

static double direct_cost(const wf_probe *probe, size_t source, wf_slot slot) {
    const wf_space *space = probe->space;
    wf_node near = probe->sources[source];
    double delay = probe->delays ? probe->delays[source] : 0;
    if (space->map) {
        return delay + wf_graph_length(&space->map->graph, near, slot);
    }
    size_t width = space->matrix->site_count;
    return space->matrix
        ->costs[probe->side == WF_AT_FARMS ? near * width + slot : slot * width + near];
}

static double least_cost(const wf_probe *probe, wf_slot slot, uint32_t *nearest) {
    double least = INFINITY;
    for (size_t k = 0; slot < far_count(probe) && k < probe->source_count; k++) {
        double cost = direct_cost(probe, k, slot);
        *nearest = cost < least ? (uint32_t)k : *nearest;
        least = wf_min(cost, least);
    }
    return least;
}

uint32_t wf_probe_nearest(const wf_probe *probe, wf_slot slot) {
    uint32_t nearest = WF_NO_SITE;
    least_cost(probe, slot, &nearest);
    return nearest;
}

double wf_probe_cost(const wf_probe *probe, wf_slot slot) {
    if (probe->space->direct || probe->source_count == 0) {
        return least_cost(probe, slot, &(uint32_t){0});
    }
    return wf_field_distance(probe->field, wf_node_at(probe->space->map, slot));
}

void wf_probe_read(const wf_probe *probe, size_t patch, double costs[WF_PATCH]) {
    const wf_space *space = probe->space;
    if (!space->direct && probe->source_count > 0) {
        wf_field_read_patch(probe->field, patch, costs);
        return;
    }
    size_t first = patch * WF_PATCH;
    if (!space->direct || !space->map || space->info.lonlat ||
        first + WF_PATCH > far_count(probe)) {
        for (size_t i = 0; i < WF_PATCH; i++) {
            costs[i] = wf_probe_cost(probe, (wf_slot)(first + i));
        }
        return;
    }
    const wf_position *positions = wf_graph_positions(space->map);
    for (size_t i = 0; i < WF_PATCH; i++) {
        costs[i] = INFINITY;
    }
    for (size_t k = 0; k < probe->source_count; k++) {
        space->kernels->lower_to_lengths(costs, positions + first, positions[probe->sources[k]],
                                         probe->delays ? probe->delays[k] : 0);
    }
}
