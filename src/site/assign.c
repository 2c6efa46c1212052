/* Each farm's barn, and the cost of its route in the map's own numbers.
 *
 * A route is followed only to its first stop, a barn or another farm, so that all of them together
 * take about as many steps as the map has nodes, at worst. */
#include "base/memory.h"
#include "site/request.h"

#include <assert.h>
#include <stdlib.h>

#include "map/map.h"
#include "search/path/path.h"

static void assign_directly(const wf_probe *probe, wf_siting *siting) {
    for (size_t i = 0; i < siting->farm_count; i++) {
        wf_assignment *farm = &siting->farms[i];
        if (farm->service != WF_ON_WALL) {
            farm->site = wf_probe_nearest(probe, farm->node);
            farm->cost = wf_probe_cost(probe, farm->node);
        }
    }
}

/* Stops are numbered as the siting's sites, then its farms. */
typedef struct walk {
    const wf_space *space;
    wf_siting *siting;
    uint32_t *stops; /* for each node, 1 more than its stop, or 0 */
} walk;

static double step_cost(const wf_space *space, wf_node outer, wf_node inner) {
    const wf_map *map = space->map;
    wf_node from = space->direction == WF_TO ? outer : inner;
    wf_node to = space->direction == WF_TO ? inner : outer;
    return map->kind == WF_GRID
               ? wf_leg_cost(&map->grid, wf_cell_of(&map->grid, from), wf_cell_of(&map->grid, to))
               : wf_graph_step_cost(map, from, to);
}

/* Leaves the stop in the farm's `site`. */
static bool walk_to_stop(void *context, size_t index, int worker) {
    (void)worker;
    const walk *routes = context;
    const wf_field *field = routes->space->probes->field;
    wf_assignment *farm = &routes->siting->farms[index];
    wf_node node = farm->node;
    if (wf_probe_cost(routes->space->probes, wf_space_slot(routes->space, node)) == INFINITY) {
        return true;
    }
    double cost = 0;
    do {
        wf_node next = wf_field_next(field, node);
        assert(next != WF_NO_NODE);
        cost += next == node ? 0 : step_cost(routes->space, node, next);
        node = next;
    } while (!routes->stops[node]);
    farm->site = routes->stops[node] - 1;
    farm->cost = cost;
    return true;
}

/* Each pass at least halves the stops between a farm and its barn. */
static void join_legs(wf_siting *siting) {
    for (bool joined = true; joined;) {
        joined = false;
        for (size_t i = 0; i < siting->farm_count; i++) {
            wf_assignment *farm = &siting->farms[i];
            if (farm->site != WF_NO_SITE && farm->site >= siting->site_count) {
                const wf_assignment *stop = &siting->farms[farm->site - siting->site_count];
                farm->cost += stop->cost;
                farm->site = stop->site;
                joined = true;
            }
        }
    }
}

static void follow_routes(wf_space *space, wf_siting *siting, uint32_t *stops) {
    for (size_t stop = siting->site_count + siting->farm_count; stop-- > 0;) {
        bool barn = stop < siting->site_count;
        stops[barn ? siting->sites[stop] : siting->farms[stop - siting->site_count].node] =
            (uint32_t)stop + 1;
    }
    wf_team_run(space->team, siting->farm_count, walk_to_stop, &(walk){space, siting, stops});
    join_legs(siting);
}

bool wf_assign(wf_space *space, wf_siting *siting) {
    if (!wf_measure_nodes(space, siting->sites, siting->site_count)) {
        return false;
    }
    if (space->direct) {
        assign_directly(space->probes, siting);
        return true;
    }
    uint32_t *stops = wf_take(space, space->info.node_count, sizeof *stops);
    if (!stops) {
        return false;
    }
    follow_routes(space, siting, stops);
    wf_free(stops);
    return true;
}
