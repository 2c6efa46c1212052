/* Whether edits can have displaced a route. */
#include "plan/incumbent.h"

#include "map/arcs.h"

/* Past this many changes, checking each against the route costs more than it is likely to save. */
enum { MOST_CHANGES = 64 };

/* A route is the best to within a fraction of its whole cost. That says nothing of a last part that
 * costs less than this share of it, as after a barrier. */
static const double least_trusted_share = 1e-4;

/* A whole route has many more terms to round than a few legs. */
static const double rounding = 10 * WF_SUM_ROUNDING;

/* A lower bound on the cost of any route between the path's ends that uses a changed step. */
static double least_cost_through(const wf_map *map, const wf_path *path, const wf_change *change) {
    double weight = 0;
    for (int end = 0; end < 2; end++) {
        wf_node node = end ? wf_path_end(path) : wf_path_start(path);
        wf_target target = wf_target_around(map, &node, 1);
        weight += wf_estimate_to_change(map, &target, change);
    }
    return weight / map->scale.per_cost;
}

/* Whether edits have left the route alone, and opened none that beats it by the margin. If so,
 * gives its cost. */
static bool route_stands(const wf_incumbent *incumbent, const wf_map *map, double margin,
                         wf_route *route) {
    const wf_journal *journal = &map->journal;
    if (journal->version - incumbent->version > MOST_CHANGES) {
        return false;
    }
    double rival = INFINITY;
    for (uint64_t version = incumbent->version; version < journal->version; version++) {
        const wf_change *change = wf_journal_at(journal, version);
        if (wf_path_is_touched(map, &incumbent->path, change)) {
            return false;
        }
        if (change->cheaper) {
            rival = wf_min(rival, least_cost_through(map, &incumbent->path, change));
        }
    }
    double cost = wf_path_cost(map, &incumbent->path);
    bool stands = cost >= least_trusted_share * incumbent->searched_cost && cost <= rival + margin;
    route->cost = stands ? cost : INFINITY;
    return stands;
}

/* Whether the goal is still out of reach, and nothing nearer it can have come within reach. */
static bool reach_stands(const wf_incumbent *incumbent, const wf_map *map,
                         const wf_route_options *options, wf_node start) {
    bool may_snap_anew = options->snap > 0 && incumbent->version != map->journal.version;
    return !may_snap_anew && !wf_journal_may_open(&map->journal, incumbent->version) &&
           (incumbent->last.start == start ||
            (incumbent->last.status == WF_PARTIAL && options->max_cost == INFINITY));
}

/* Follows an arc from a node through the new stops, which it adds to `path` unless that is NULL,
 * and adds up the cost. Gives the old node at which it ends, or WF_NO_NODE when memory runs out. */
static wf_node follow_arc(const wf_map *map, wf_node node, wf_arc arc, size_t first_stop,
                          wf_path *path, double *cost) {
    const wf_graph *graph = &map->graph;
    bool onward = graph->edges[arc.edge].from == node;
    for (size_t piece = arc.edge;; piece = onward ? piece + 1 : piece - 1) {
        wf_node head = onward ? graph->edges[piece].to : graph->edges[piece].from;
        /* A stop that cuts an edge twice in a row leaves a loop, which no route takes. */
        if (head != node) {
            *cost += wf_price_now(wf_edge_price(graph, piece));
            if (path && !wf_path_step_to(map, path, head)) {
                return WF_NO_NODE;
            }
        }
        if (head < first_stop) {
            return head;
        }
        node = head;
    }
}

/* Adds the cheapest way to a node that was a neighbour of the path's end before the stops. */
static wf_status add_old_step(const wf_map *map, size_t first_stop, wf_node to, wf_path *path) {
    wf_node from = wf_path_end(path);
    wf_arcs out = wf_stored_arcs(map, from, false);
    const wf_arc *best = NULL;
    double least = INFINITY;
    for (const wf_arc *arc = out.arcs; arc < out.arcs + out.count; arc++) {
        double cost = 0;
        if (follow_arc(map, from, *arc, first_stop, NULL, &cost) == to && (!best || cost < least)) {
            best = arc;
            least = cost;
        }
    }
    if (!best) {
        return WF_INVALID;
    }
    return follow_arc(map, from, *best, first_stop, path, &least) == to ? WF_OK : WF_NO_MEMORY;
}

wf_status wf_incumbent_carry_over(const wf_incumbent *incumbent, const wf_map *graph,
                                  size_t first_stop, wf_incumbent *carried) {
    const wf_path *old = &incumbent->path;
    *carried = *incumbent;
    carried->is_carried_over = true;
    carried->path = (wf_path){0};
    bool begun = old->count == 0 || wf_path_begin(&carried->path, wf_path_start(old));
    wf_status status = begun ? WF_OK : WF_NO_MEMORY;
    for (size_t i = 1; status == WF_OK && i < old->count; i++) {
        status = add_old_step(graph, first_stop, old->legs[i].to, &carried->path);
    }
    return status;
}

bool wf_incumbent_advance(wf_incumbent *incumbent, const wf_map *map, wf_node start) {
    return incumbent->planned &&
           (incumbent->last.status == WF_OK || incumbent->last.status == WF_PARTIAL) &&
           start != WF_NO_NODE && wf_path_start_at(map, &incumbent->path, start);
}

bool wf_incumbent_stands(const wf_incumbent *incumbent, const wf_map *map,
                         const wf_replan_options *options, wf_node asked_goal, bool on_route,
                         wf_route *route) {
    const wf_route *last = &incumbent->last;
    /* Any edit or move may change what smoothing saves, and so whether the limit is met. */
    bool provable = options->route.shape != WF_SMOOTH || options->route.max_cost == INFINITY;
    wf_node goal = last->status == WF_PARTIAL ? asked_goal : route->goal;
    if (!incumbent->planned || incumbent->is_carried_over || !provable || last->goal != goal) {
        return false;
    }
    if (last->status != WF_OK && !reach_stands(incumbent, map, &options->route, route->start)) {
        return false;
    }
    if (last->status != WF_NO_PATH &&
        !(on_route && route_stands(incumbent, map, options->margin, route))) {
        return false;
    }
    route->status = last->status;
    route->goal = last->goal;
    return true;
}

bool wf_incumbent_will_do(const wf_incumbent *incumbent, const wf_map *map,
                          const wf_replan_options *options, const wf_path *found, wf_route *route) {
    const wf_path *path = &incumbent->path;
    if (route->status != incumbent->last.status || wf_path_end(path) != wf_path_end(found)) {
        return false;
    }
    if (wf_same_path(path, found)) {
        return true;
    }
    if (options->algorithm == WF_REPLAN_FRESH && options->margin == 0) {
        return false;
    }
    double cost = wf_path_cost_now(map, path);
    bool will_do = cost < INFINITY && cost <= wf_generous(options->route.max_cost) &&
                   cost <= route->cost * (1 + rounding) + options->margin;
    route->cost = will_do ? cost : route->cost;
    return will_do;
}

bool wf_segments_go_on(const wf_grid *grid, const wf_route *earlier, const wf_route *route) {
    if (route->count > earlier->count) {
        return false;
    }
    const wf_node *rest = earlier->nodes + (earlier->count - route->count);
    if (route->count == 1 ||
        memcmp(rest + 1, route->nodes + 1, (route->count - 1) * sizeof *rest) != 0) {
        return route->count == 1 && rest[0] == route->nodes[0];
    }
    wf_cell from = wf_cell_of(grid, rest[0]);
    wf_cell to = wf_cell_offset(grid, from, wf_cell_of(grid, rest[1]));
    wf_cell at = wf_cell_offset(grid, from, wf_cell_of(grid, route->nodes[0]));
    double off_line = fabs((double)to.x * at.y - (double)to.y * at.x);
    return wf_boxes_meet(wf_box_between((wf_cell){0, 0}, to), wf_box_of(at)) &&
           2 * off_line <= abs(to.x) + abs(to.y);
}
