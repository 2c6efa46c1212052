/* Very many farms: solve for a sample, each farm of which takes the weight of those nearest it.
 *
 * A farm's cost to any site is at least its stand-in's, less the cost from the stand-in to the
 * farm. So a bound for the sample, less those detours, bounds the whole. */
#include "site/solve.h"

#include <math.h>

#include "base/error.h"
#include "base/memory.h"
#include "map/map.h"

typedef struct merger {
    wf_problem sample;
    wf_slot *slots;    /* of the stand-ins */
    uint32_t *nearest; /* for each node */
    double *spreads;   /* for each stand-in, the cost to the furthest of its farms */
    double detours;    /* the weighted sum of those costs */
} merger;

/* Takes farms at even steps of weight, so that a heavy one stands for itself. */
static void choose_sample(const wf_problem *problem, size_t wanted, merger *merged) {
    double weight = 0;
    for (size_t i = 0; i < problem->farm_count; i++) {
        weight += problem->farms[i].weight;
    }
    double credit = weight / 2;
    for (size_t i = 0; i < problem->farm_count; i++) {
        credit += problem->farms[i].weight * (double)wanted;
        if (credit >= weight) {
            credit = fmod(credit, weight);
            wf_farm *stand_in = &merged->sample.farms[merged->sample.farm_count];
            *stand_in = problem->farms[i];
            stand_in->weight = 0;
            merged->slots[merged->sample.farm_count++] = stand_in->slot;
        }
    }
}

/* Comparing each point with each stand-in would take too long. */
static wf_status find_nearest_points(const wf_space *space, merger *merged) {
    const wf_position *positions = wf_graph_positions(space->map);
    size_t count = merged->sample.farm_count;
    wf_position *chosen = wf_allocate(count, sizeof *chosen);
    if (!chosen) {
        return wf_no_memory(space->error);
    }
    for (size_t k = 0; k < count; k++) {
        chosen[k] = positions[merged->slots[k]];
    }
    wf_map *points = NULL;
    wf_nodes nodes = {count, chosen, space->info.lonlat};
    wf_status status = wf_points_create(&nodes, &points, space->error);
    if (status == WF_OK) {
        status = wf_graph_nearest(points, positions, space->info.node_count, merged->nearest,
                                  space->error);
    }
    wf_map_free(points);
    wf_free(chosen);
    return status;
}

static bool gather_weights(const wf_problem *problem, merger *merged) {
    wf_space *space = problem->space;
    wf_probe *probe = space->probes;
    wf_problem *sample = &merged->sample;
    if (space->direct) {
        space->status = find_nearest_points(space, merged);
    } else if (wf_probe_measure(probe, WF_AT_FARMS, merged->slots, sample->farm_count, INFINITY)) {
        space->status = wf_field_nearest(probe->field, merged->nearest, space->error);
    }
    if (wf_space_status(space) != WF_OK) {
        return false;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        uint32_t nearest = merged->nearest[wf_space_node(space, farm->slot)];
        if (nearest == UINT32_MAX) {
            sample->farms[sample->farm_count++] = *farm;
            continue;
        }
        double detour =
            space->direct ? wf_graph_length(&space->map->graph, merged->slots[nearest], farm->slot)
                          : wf_probe_cost(probe, farm->slot);
        sample->farms[nearest].weight += farm->weight;
        merged->spreads[nearest] = fmax(merged->spreads[nearest], detour);
        merged->detours += farm->weight * detour;
    }
    return true;
}

/* Solves the sample from the whole's best sites, and hands back its own, even if it is stopped. */
static bool solve_sample(wf_problem *problem, wf_problem *sample) {
    sample->loss = INFINITY;
    sample->bound = 0;
    sample->bounded = true;
    sample->target_gap = fmax(problem->target_gap, 0.002);
    sample->work_limit = wf_work_done(problem->space) + wf_default_work(sample);
    bool ok = wf_offer(sample, problem->sites, problem->site_count) && wf_site_several(sample);
    bool usable = sample->loss < INFINITY && wf_space_status(problem->space) == WF_OK;
    return (!usable || wf_offer(problem, sample->sites, sample->site_count)) && ok;
}

static bool solve_merged(wf_problem *problem, merger *merged) {
    wf_problem *sample = &merged->sample;
    bool ok = solve_sample(problem, sample);
    if (problem->objective == WF_SUM) {
        wf_raise_bound(problem, sample->bound - merged->detours);
        return ok;
    }
    if (!ok) {
        return false;
    }
    /* A site that covers any farm is this near its stand-in. */
    for (size_t i = 0; i < sample->farm_count; i++) {
        sample->farms[i].within = (sample->farms[i].within + merged->spreads[i]) * (1 + 1e-12);
    }
    ok = solve_sample(problem, sample);
    wf_raise_bound(problem, sample->bound);
    return ok;
}

bool wf_site_merged(wf_problem *problem, size_t farm_count) {
    wf_space *space = problem->space;
    merger merged = {0};
    merged.slots = wf_take(space, problem->farm_count, sizeof *merged.slots);
    merged.spreads = wf_take(space, problem->farm_count, sizeof *merged.spreads);
    merged.nearest = wf_take(space, space->info.node_count, sizeof *merged.nearest);
    bool ok = wf_problem_open_part(&merged.sample, problem, problem->farm_count) && merged.slots &&
              merged.spreads && merged.nearest;
    if (ok) {
        choose_sample(problem, farm_count, &merged);
        ok = gather_weights(problem, &merged);
    }
    wf_free(merged.nearest);
    ok = ok && solve_merged(problem, &merged);
    wf_problem_close(&merged.sample);
    wf_free(merged.slots);
    wf_free(merged.spreads);
    return ok;
}
