/* One face for the tile search and the node search. */
#include "search/flood.h"

#include <assert.h>

void wf_flood_release(wf_flood *flood) {
    wf_tiles_release(&flood->tiles);
    wf_astar_release(&flood->nodes);
    free(flood->goals);
    free(flood->scratch);
}

static int by_tile(const void *left, const void *right) {
    const wf_tiled_goal *a = left;
    const wf_tiled_goal *b = right;
    return a->tile != b->tile ? (a->tile > b->tile) - (a->tile < b->tile)
                              : (a->node > b->node) - (a->node < b->node);
}

static bool begin_tiles(wf_flood *flood, const wf_flood_plan *plan) {
    const wf_grid *grid = &flood->map->grid;
    if (!wf_reserve(flood->goals, flood->goal_capacity, plan->goal_count)) {
        return false;
    }
    flood->goal_count = plan->goal_count;
    for (size_t i = 0; i < plan->goal_count; i++) {
        wf_node goal = plan->goals[i];
        flood->goals[i] = (wf_tiled_goal){goal, wf_tile_of(grid, wf_cell_of(grid, goal))};
    }
    if (plan->goal_count > 1) {
        qsort(flood->goals, plan->goal_count, sizeof *flood->goals, by_tile);
    }
    return wf_tiles_begin(&flood->tiles, flood->map, plan->reverse, plan->target);
}

static bool begin_nodes(wf_flood *flood, const wf_flood_plan *plan) {
    bool done = wf_astar_begin(&flood->nodes, flood->map, plan->reverse, plan->target, plan->bound);
    for (size_t i = 0; done && i < plan->goal_count; i++) {
        done = wf_astar_add_goal(&flood->nodes, plan->goals[i]);
    }
    return done;
}

bool wf_flood_begin(wf_flood *flood, const wf_map *map, const wf_flood_plan *plan) {
    flood->map = map;
    flood->tiled = plan->tiled;
    flood->reverse = plan->reverse;
    flood->bound = plan->bound;
    flood->best = WF_NO_NODE;
    if (!flood->scratch) {
        flood->scratch = wf_allocate(wf_most_arcs(map), sizeof *flood->scratch);
    }
    flood->ready =
        flood->scratch && (plan->tiled ? begin_tiles(flood, plan) : begin_nodes(flood, plan));
    return flood->ready;
}

bool wf_flood_set(wf_flood *flood, wf_node node, double g, wf_node parent) {
    return flood->tiled ? wf_tiles_set(&flood->tiles, wf_cell_of(&flood->map->grid, node), g)
                        : wf_astar_set(&flood->nodes, node, g, parent);
}

bool wf_flood_pull(wf_flood *flood, wf_node node) {
    wf_arcs in = wf_map_arcs(flood->map, node, !flood->reverse, flood->scratch);
    double least = wf_flood_g(flood, node);
    wf_node parent = WF_NO_NODE;
    for (size_t i = 0; i < in.count; i++) {
        double through = wf_after_step(wf_flood_g(flood, in.arcs[i].head), in.arcs[i].weight);
        parent = through < least ? in.arcs[i].head : parent;
        least = wf_min(least, through);
    }
    return parent == WF_NO_NODE || wf_flood_set(flood, node, least, parent);
}

bool wf_flood_confirm(wf_flood *flood, wf_node node) {
    double g = wf_flood_g(flood, node);
    if (g == 0) {
        return wf_map_is_open(flood->map, node);
    }
    if (flood->tiled) {
        return wf_flood_previous(flood, node) != WF_NO_NODE;
    }
    wf_arcs in = wf_map_arcs(flood->map, node, !flood->reverse, flood->scratch);
    for (size_t i = 0; i < in.count; i++) {
        double before = wf_flood_g(flood, in.arcs[i].head);
        if (before < g && before + in.arcs[i].weight <= g) {
            flood->nodes.labels[node].parent = in.arcs[i].head;
            return true;
        }
    }
    return false;
}

static void check_goals(void *context, uint32_t tile) {
    wf_flood *flood = context;
    size_t first = 0;
    for (size_t end = flood->goal_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (flood->goals[middle].tile < tile) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; first < flood->goal_count && flood->goals[first].tile == tile; first++) {
        double g = wf_flood_g(flood, flood->goals[first].node);
        if (g < flood->bound) {
            flood->bound = g;
            flood->best = flood->goals[first].node;
        }
    }
}

wf_status wf_flood_run(wf_flood *flood, wf_work *work) {
    if (!flood->tiled) {
        wf_status status = wf_astar_run(&flood->nodes, work);
        flood->bound = flood->nodes.bound;
        flood->best = flood->nodes.best;
        return status;
    }
    return wf_tiles_run(&flood->tiles, &flood->bound, work, check_goals, flood);
}

wf_node wf_flood_previous(const wf_flood *flood, wf_node node) {
    if (wf_flood_g(flood, node) == 0) {
        return node;
    }
    if (!flood->tiled) {
        return flood->nodes.labels[node].parent;
    }
    const wf_grid *grid = &flood->map->grid;
    wf_cell at = wf_cell_of(grid, node);
    int move = wf_tiles_way_back(&flood->tiles, at, -1);
    return move < 0 ? WF_NO_NODE : wf_node_of(grid, at.x + wf_move_x[move], at.y + wf_move_y[move]);
}

static wf_status trace_tiles(const wf_flood *flood, wf_cell at, wf_trail *trail) {
    for (int heading = -1;;) {
        int move = wf_tiles_way_back(&flood->tiles, at, heading);
        if ((move != heading || move < 0) && !wf_trail_add(flood->map, trail, at)) {
            return WF_NO_MEMORY;
        }
        if (move < 0) {
            assert(wf_tiles_g(&flood->tiles, at) == 0);
            return WF_OK;
        }
        at = (wf_cell){at.x + wf_move_x[move], at.y + wf_move_y[move]};
        heading = move;
    }
}

wf_status wf_flood_trace(const wf_flood *flood, wf_node node, wf_trail *trail) {
    trail->count = 0;
    if (flood->tiled) {
        return trace_tiles(flood, wf_cell_of(&flood->map->grid, node), trail);
    }
    for (; node != WF_NO_NODE; node = flood->nodes.labels[node].parent) {
        if (!wf_trail_add(flood->map, trail, wf_point_of(flood->map, node))) {
            return WF_NO_MEMORY;
        }
    }
    return WF_OK;
}

size_t wf_flood_part_count(const wf_flood *flood) {
    if (!flood->ready) {
        return 0;
    }
    return flood->tiled ? flood->tiles.slot_count - 1
                        : (flood->nodes.reached_count + WF_TILE_CELLS - 1) / WF_TILE_CELLS;
}

void wf_flood_each_in(const wf_flood *flood, size_t part, wf_flood_visitor *visit, void *context) {
    if (!flood->tiled) {
        const wf_astar *nodes = &flood->nodes;
        for (size_t i = part * WF_TILE_CELLS; i < nodes->reached_count && i / WF_TILE_CELLS == part;
             i++) {
            if (nodes->labels[nodes->reached[i]].g < INFINITY) {
                visit(context, nodes->reached[i], nodes->labels[nodes->reached[i]].g);
            }
        }
        return;
    }
    const wf_tiles *tiles = &flood->tiles;
    const wf_grid *grid = &flood->map->grid;
    wf_cell corner = wf_tile_corner(grid, tiles->reached[part + 1]);
    double cells[WF_TILE_CELLS];
    tiles->kernel->read(wf_tiles_cells(tiles, (uint32_t)part + 1), cells);
    for (int i = 0; i < WF_TILE_CELLS; i++) {
        if (cells[i] < INFINITY) {
            visit(context, wf_node_of(grid, corner.x + i % WF_TILE, corner.y + i / WF_TILE),
                  cells[i]);
        }
    }
}

void wf_flood_each(const wf_flood *flood, wf_flood_visitor *visit, void *context) {
    for (size_t part = 0; part < wf_flood_part_count(flood); part++) {
        wf_flood_each_in(flood, part, visit, context);
    }
}

static bool is_unreached(void *flood, wf_node node) {
    return wf_flood_g(flood, node) == INFINITY;
}

bool wf_flood_is_untouched(const wf_flood *flood, uint64_t version) {
    const wf_journal *journal = &flood->map->journal;
    bool untouched = wf_journal_covers(journal, version);
    for (; untouched && version < journal->version; version++) {
        untouched = wf_for_changed_nodes(flood->map, wf_journal_at(journal, version), is_unreached,
                                         (void *)flood);
    }
    return untouched;
}

static void mark_explored(void *explored, wf_node node, double g) {
    (void)g;
    ((uint8_t *)explored)[node] = 1;
}

void wf_flood_explored(const wf_flood *flood, uint8_t *explored) {
    wf_flood_each(flood, mark_explored, explored);
}
