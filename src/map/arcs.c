/* Any map as a graph. */
#include "map/arcs.h"

WF_INLINE wf_arcs grid_arcs(const wf_grid *grid, wf_node node, bool reverse, int move_count,
                            bool plain, wf_arc *restrict scratch) {
    wf_cell at = wf_cell_of(grid, node);
    unsigned moves = wf_grid_moves(grid, at.x, at.y);
    size_t count = 0;
#pragma GCC unroll 8
    for (int move = 0; move < move_count; move++) {
        scratch[count].head = node + (wf_node)(wf_move_y[move] * grid->width + wf_move_x[move]);
        scratch[count].weight = wf_move_weight(grid, at, move, reverse, plain);
        count += moves >> move & 1;
    }
    return (wf_arcs){scratch, count};
}

wf_arcs wf_map_arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch) {
    const wf_grid *grid = &map->grid;
    if (map->kind != WF_GRID) {
        return wf_graph_arcs(map, node, reverse, scratch);
    }
    if (!wf_grid_is_plain(grid)) {
        return grid_arcs(grid, node, reverse, WF_MOVES, false, scratch);
    }
    return grid->options.moves == 4 ? grid_arcs(grid, node, reverse, WF_STRAIGHTS, true, scratch)
                                    : grid_arcs(grid, node, reverse, WF_MOVES, true, scratch);
}

wf_target wf_target_around(const wf_map *map, const wf_node *nodes, size_t count) {
    wf_target target = {.is_set =
                            count && (map->kind == WF_GRID || map->graph.estimate_factor > 0)};
    for (size_t i = 0; target.is_set && i < count; i++) {
        if (map->kind == WF_GRID) {
            wf_cell at = wf_cell_of(&map->grid, nodes[i]);
            target.box =
                i ? wf_box_union(target.box, wf_box_of(at.x, at.y)) : wf_box_of(at.x, at.y);
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            double at = map->graph.points[nodes[i]].axes[axis];
            target.low.axes[axis] = i ? wf_min(target.low.axes[axis], at) : at;
            target.high.axes[axis] = i ? wf_max(target.high.axes[axis], at) : at;
        }
    }
    return target;
}

bool wf_for_changed_nodes(const wf_map *map, const wf_change *change,
                          bool (*visit)(void *context, wf_node node), void *context) {
    bool go_on = true;
    if (map->kind == WF_GRID) {
        wf_box box = wf_grid_around(&map->grid, change->box, 1, 1);
        for (int y = box.y0; y <= box.y1; y++) {
            for (int x = box.x0; go_on && x <= box.x1; x++) {
                go_on = visit(context, wf_node_of(&map->grid, x, y));
            }
        }
    } else if (change->b != WF_NO_NODE) {
        go_on = visit(context, change->a) && visit(context, change->b);
    } else if (map->kind == WF_POINTS) {
        for (wf_node node = 0; go_on && node < map->node_count; node++) {
            go_on = visit(context, node);
        }
    } else {
        go_on = visit(context, change->a);
        for (int reverse = 0; reverse <= !map->graph.symmetric; reverse++) {
            wf_arcs near = wf_graph_arcs(map, change->a, reverse, NULL);
            for (size_t i = 0; go_on && i < near.count; i++) {
                go_on = visit(context, near.arcs[i].head);
            }
        }
    }
    return go_on;
}
