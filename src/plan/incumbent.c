/* Whether edits can have displaced a route. */
#include "plan/incumbent.h"

#include "map/arcs.h"

/* Past this many changes, checking each against the route costs more than it is likely to save. */
enum { MOST_CHANGES = 64 };

static bool leg_meets(wf_cell from, wf_cell to, wf_box box) {
    if (!wf_boxes_meet(wf_box_union(wf_box_of(from.x, from.y), wf_box_of(to.x, to.y)), box)) {
        return false;
    }
    /* Along a diagonal x + y or x - y stays the same, and is off by one in the cells beside it. */
    wf_cell step = wf_heading(from, to);
    int slope = step.x * step.y;
    int line = from.x - slope * from.y;
    return !slope || (box.x0 - slope * (slope > 0 ? box.y1 : box.y0) <= line + 1 &&
                      box.x1 - slope * (slope > 0 ? box.y0 : box.y1) >= line - 1);
}

static bool touches(const wf_map *map, const wf_path *path, const wf_change *change) {
    const wf_cell *points = path->points;
    for (size_t i = 0; i < path->count; i++) {
        wf_cell next = points[i + (i + 1 < path->count)];
        wf_node here = (wf_node)points[i].x;
        wf_node there = (wf_node)next.x;
        if (map->kind == WF_GRID      ? leg_meets(points[i], next, change->box)
            : change->b == WF_NO_NODE ? here == change->a
                                      : (here == change->a && there == change->b) ||
                                            (here == change->b && there == change->a)) {
            return true;
        }
    }
    return false;
}

/* A lower bound on the cost of any route between the path's ends that uses a changed step. */
static double least_cost_through(const wf_map *map, const wf_path *path, const wf_change *change) {
    double weight = 0;
    for (int end = 0; end < 2; end++) {
        wf_node node = wf_node_of_point(map, path->points[end ? path->count - 1 : 0]);
        wf_target target = wf_target_around(map, &node, 1);
        weight += map->kind == WF_GRID
                      ? wf_grid_estimate_boxes(&map->grid, target.box,
                                               wf_grid_around(&map->grid, change->box, 1, 1))
                      : wf_estimate(map, &target, change->a);
    }
    return weight / map->scale.per_cost;
}

/* Whether edits have left the route alone, and opened none that beats it by the margin. If so,
 * gives its cost. */
static bool route_stands(const wf_incumbent *kept, const wf_map *map, double margin,
                         wf_route *route) {
    const wf_journal *journal = &map->journal;
    if (journal->version - kept->version > MOST_CHANGES) {
        return false;
    }
    double rival = INFINITY;
    for (uint64_t version = kept->version; version < journal->version; version++) {
        const wf_change *change = wf_journal_at(journal, version);
        if (touches(map, &kept->path, change)) {
            return false;
        }
        rival =
            change->cheaper ? wf_min(rival, least_cost_through(map, &kept->path, change)) : rival;
    }
    /* A route is the best to within a fraction of its whole cost, which says nothing of a last part
     * that is far cheaper, as after a barrier. */
    double cost = wf_path_cost(map, &kept->path);
    bool stands = cost >= 1e-4 * kept->searched_cost && cost <= rival + margin;
    route->cost = stands ? cost : INFINITY;
    return stands;
}

/* Whether the goal is still out of reach, and nothing nearer it can have come within reach. */
static bool reach_stands(const wf_incumbent *kept, const wf_map *map,
                         const wf_route_options *options, wf_node start) {
    bool may_snap_anew = options->snap > 0 && kept->version != map->journal.version;
    return !may_snap_anew && !wf_journal_may_open(&map->journal, kept->version) &&
           (kept->last.start == start ||
            (kept->last.status == WF_PARTIAL && options->max_cost == INFINITY));
}

bool wf_incumbent_advance(wf_incumbent *kept, const wf_map *map, wf_node start) {
    return kept->planned && (kept->last.status == WF_OK || kept->last.status == WF_PARTIAL) &&
           start != WF_NO_NODE && wf_path_start_at(map, &kept->path, wf_point_of(map, start));
}

bool wf_incumbent_stands(const wf_incumbent *kept, const wf_map *map,
                         const wf_replan_options *options, wf_node asked_goal, bool on_route,
                         wf_route *route) {
    const wf_route *last = &kept->last;
    /* Any edit or move may change what smoothing saves, and so whether the limit is met. */
    bool provable = options->route.shape != WF_SMOOTH || options->route.max_cost == INFINITY;
    bool stands =
        kept->planned && provable &&
        last->goal == (last->status == WF_PARTIAL ? asked_goal : route->goal) &&
        (last->status == WF_OK || reach_stands(kept, map, &options->route, route->start)) &&
        (last->status == WF_NO_PATH ||
         (on_route && route_stands(kept, map, options->margin, route)));
    if (stands) {
        route->status = last->status;
        route->goal = last->goal;
    }
    return stands;
}

bool wf_incumbent_will_do(const wf_incumbent *kept, const wf_map *map,
                          const wf_replan_options *options, const wf_path *found, wf_route *route) {
    const wf_path *path = &kept->path;
    if (route->status != kept->last.status ||
        !wf_same_cell(path->points[path->count - 1], found->points[found->count - 1])) {
        return false;
    }
    if (path->count == found->count &&
        memcmp(path->points, found->points, path->count * sizeof *path->points) == 0) {
        return true;
    }
    if (options->algorithm == WF_REPLAN_FRESH && options->margin == 0) {
        return false;
    }
    double cost = wf_path_cost_now(map, path);
    bool will_do = cost < INFINITY && cost <= wf_generous(options->route.max_cost) &&
                   cost <= route->cost * (1 + 1e-12) + options->margin;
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
    wf_cell to = wf_cell_of(grid, rest[1]);
    wf_cell at = wf_cell_of(grid, route->nodes[0]);
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    return wf_boxes_meet(wf_box_union(wf_box_of(from.x, from.y), wf_box_of(to.x, to.y)),
                         wf_box_of(at.x, at.y)) &&
           2 * fabs(dx * (at.y - from.y) - dy * (at.x - from.x)) <= fabs(dx) + fabs(dy);
}
