/* Whether edits can have displaced a route. */
#include "plan/keep.h"

#include "map/steps.h"

/* Past this many changes, checking each against the route costs more than it is likely to save. */
enum { MOST_CHANGES = 64 };

static bool boxes_meet(wf_box a, wf_box b) {
    return (a.x0 <= b.x1) & (b.x0 <= a.x1) & (a.y0 <= b.y1) & (b.y0 <= a.y1);
}

static bool leg_meets(wf_cell from, wf_cell to, wf_box box) {
    if (!boxes_meet(wf_box_union(wf_box_of(from.x, from.y), wf_box_of(to.x, to.y)), box)) {
        return false;
    }
    /* Along a diagonal x + y or x - y stays the same, and is off by one in the cells beside it. */
    wf_cell step = wf_heading(from, to);
    int slope = step.x * step.y;
    int line = from.x - slope * from.y;
    return !slope || (box.x0 - slope * (slope > 0 ? box.y1 : box.y0) <= line + 1 &&
                      box.x1 - slope * (slope > 0 ? box.y0 : box.y1) >= line - 1);
}

static bool touches(const wf_map *map, const wf_trail *trail, const wf_change *change) {
    const wf_cell *points = trail->points;
    for (size_t i = 0; i < trail->count; i++) {
        wf_cell next = points[i + (i + 1 < trail->count)];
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

/* A lower bound on the cost of any route between the trail's ends that uses a changed step. */
static double least_cost_through(const wf_map *map, const wf_trail *trail,
                                 const wf_change *change) {
    double weight = 0;
    for (int end = 0; end < 2; end++) {
        wf_node node = wf_node_of_point(map, trail->points[end ? trail->count - 1 : 0]);
        wf_target target = wf_target_around(map, &node, 1);
        weight += map->kind == WF_GRID
                      ? wf_grid_estimate_boxes(&map->grid, target.box,
                                               wf_grid_around(&map->grid, change->box, 1, 1))
                      : wf_estimate(map, &target, change->a);
    }
    return weight / map->scale.per_cost;
}

bool wf_edits_touch(const wf_map *map, const wf_trail *trail, uint64_t version) {
    bool touched = map->journal.version - version > MOST_CHANGES;
    for (; !touched && version < map->journal.version; version++) {
        touched = touches(map, trail, wf_journal_at(&map->journal, version));
    }
    return touched;
}

double wf_least_rival(const wf_map *map, const wf_trail *trail, uint64_t version) {
    double rival = INFINITY;
    for (; version < map->journal.version; version++) {
        const wf_change *change = wf_journal_at(&map->journal, version);
        rival = change->cheaper ? wf_min(rival, least_cost_through(map, trail, change)) : rival;
    }
    return rival;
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
    return boxes_meet(wf_box_union(wf_box_of(from.x, from.y), wf_box_of(to.x, to.y)),
                      wf_box_of(at.x, at.y)) &&
           2 * fabs(dx * (at.y - from.y) - dy * (at.x - from.x)) <= fabs(dx) + fabs(dy);
}
