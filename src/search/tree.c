/* One face for the tile search and the node search. */
#include "search/tree.h"

#include "base/memory.h"

#include <assert.h>

void wf_tree_release(wf_tree *tree) {
    wf_tiles_release(&tree->tiles);
    wf_astar_release(&tree->nodes);
    wf_free(tree->goals);
    wf_free(tree->scratch);
}

static int by_tile(const void *left, const void *right) {
    const wf_tiled_goal *a = left;
    const wf_tiled_goal *b = right;
    return a->tile != b->tile ? (a->tile > b->tile) - (a->tile < b->tile)
                              : (a->node > b->node) - (a->node < b->node);
}

static bool begin_tiles(wf_tree *tree, const wf_tree_plan *plan) {
    const wf_grid *grid = &tree->map->grid;
    if (!wf_reserve(tree->goals, tree->goal_capacity, plan->goal_count)) {
        return false;
    }
    tree->goal_count = plan->goal_count;
    for (size_t i = 0; i < plan->goal_count; i++) {
        wf_node goal = plan->goals[i];
        tree->goals[i] = (wf_tiled_goal){goal, wf_tile_of(grid, wf_cell_of(grid, goal))};
    }
    if (plan->goal_count > 1) {
        qsort(tree->goals, plan->goal_count, sizeof *tree->goals, by_tile);
    }
    return wf_tiles_begin(&tree->tiles, tree->map, plan->reverse, plan->target);
}

static bool begin_nodes(wf_tree *tree, const wf_tree_plan *plan) {
    bool done = wf_astar_begin(&tree->nodes, tree->map, plan->reverse, plan->target, plan->bound);
    for (size_t i = 0; done && i < plan->goal_count; i++) {
        done = wf_astar_add_goal(&tree->nodes, plan->goals[i]);
    }
    return done;
}

bool wf_tree_begin(wf_tree *tree, const wf_map *map, const wf_tree_plan *plan) {
    tree->map = map;
    tree->tiled = plan->tiled;
    tree->reverse = plan->reverse;
    tree->bound = plan->bound;
    tree->best = WF_NO_NODE;
    if (!tree->scratch) {
        tree->scratch = wf_allocate(wf_most_arcs(map), sizeof *tree->scratch);
    }
    tree->ready =
        tree->scratch && (plan->tiled ? begin_tiles(tree, plan) : begin_nodes(tree, plan));
    return tree->ready;
}

bool wf_tree_set(wf_tree *tree, wf_node node, double g, wf_node parent) {
    return tree->tiled ? wf_tiles_set(&tree->tiles, wf_cell_of(&tree->map->grid, node), g)
                       : wf_astar_set(&tree->nodes, node, g, parent);
}

bool wf_tree_pull(wf_tree *tree, wf_node node) {
    wf_arcs in = wf_map_arcs(tree->map, node, !tree->reverse, tree->scratch);
    double least = wf_tree_g(tree, node);
    wf_node parent = WF_NO_NODE;
    for (size_t i = 0; i < in.count; i++) {
        double through = wf_after_step(wf_tree_g(tree, in.arcs[i].head), in.arcs[i].weight);
        parent = through < least ? in.arcs[i].head : parent;
        least = wf_min(least, through);
    }
    return parent == WF_NO_NODE || wf_tree_set(tree, node, least, parent);
}

bool wf_tree_confirm(wf_tree *tree, wf_node node) {
    double g = wf_tree_g(tree, node);
    if (g == 0) {
        return wf_map_is_open(tree->map, node);
    }
    if (tree->tiled) {
        return wf_tree_previous(tree, node) != WF_NO_NODE;
    }
    wf_arcs in = wf_map_arcs(tree->map, node, !tree->reverse, tree->scratch);
    for (size_t i = 0; i < in.count; i++) {
        double before = wf_tree_g(tree, in.arcs[i].head);
        if (before < g && before + in.arcs[i].weight <= g) {
            tree->nodes.labels[node].parent = in.arcs[i].head;
            return true;
        }
    }
    return false;
}

static void check_goals(void *context, uint32_t tile) {
    wf_tree *tree = context;
    size_t first = 0;
    for (size_t end = tree->goal_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (tree->goals[middle].tile < tile) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; first < tree->goal_count && tree->goals[first].tile == tile; first++) {
        double g = wf_tree_g(tree, tree->goals[first].node);
        if (g < tree->bound) {
            tree->bound = g;
            tree->best = tree->goals[first].node;
        }
    }
}

wf_status wf_tree_run(wf_tree *tree, wf_work *work) {
    if (!tree->tiled) {
        wf_status status = wf_astar_run(&tree->nodes, work);
        tree->bound = tree->nodes.bound;
        tree->best = tree->nodes.best;
        return status;
    }
    return wf_tiles_run(&tree->tiles, &tree->bound, work, check_goals, tree);
}

wf_node wf_tree_previous(const wf_tree *tree, wf_node node) {
    if (wf_tree_g(tree, node) == 0) {
        return node;
    }
    if (!tree->tiled) {
        return tree->nodes.labels[node].parent;
    }
    const wf_grid *grid = &tree->map->grid;
    wf_cell at = wf_cell_of(grid, node);
    int move = wf_tiles_way_back(&tree->tiles, at, -1);
    return move < 0 ? WF_NO_NODE : wf_node_of(grid, at.x + wf_move_x[move], at.y + wf_move_y[move]);
}

static wf_status trace_tiles(const wf_tree *tree, wf_cell at, wf_path *path) {
    for (int heading = -1;;) {
        int move = wf_tiles_way_back(&tree->tiles, at, heading);
        if ((move != heading || move < 0) && !wf_path_add(tree->map, path, at)) {
            return WF_NO_MEMORY;
        }
        if (move < 0) {
            assert(wf_tiles_g(&tree->tiles, at) == 0);
            return WF_OK;
        }
        at = (wf_cell){at.x + wf_move_x[move], at.y + wf_move_y[move]};
        heading = move;
    }
}

wf_status wf_tree_trace(const wf_tree *tree, wf_node node, wf_path *path) {
    path->count = 0;
    if (tree->tiled) {
        return trace_tiles(tree, wf_cell_of(&tree->map->grid, node), path);
    }
    for (; node != WF_NO_NODE; node = tree->nodes.labels[node].parent) {
        if (!wf_path_add(tree->map, path, wf_point_of(tree->map, node))) {
            return WF_NO_MEMORY;
        }
    }
    return WF_OK;
}

size_t wf_tree_part_count(const wf_tree *tree) {
    if (!tree->ready) {
        return 0;
    }
    return tree->tiled ? tree->tiles.slot_count - 1
                       : (tree->nodes.reached_count + WF_TILE_CELLS - 1) / WF_TILE_CELLS;
}

void wf_tree_each_in(const wf_tree *tree, size_t part, wf_tree_visitor *visit, void *context) {
    if (!tree->tiled) {
        const wf_astar *nodes = &tree->nodes;
        for (size_t i = part * WF_TILE_CELLS; i < nodes->reached_count && i / WF_TILE_CELLS == part;
             i++) {
            if (nodes->labels[nodes->reached[i]].g < INFINITY) {
                visit(context, nodes->reached[i], nodes->labels[nodes->reached[i]].g);
            }
        }
        return;
    }
    const wf_tiles *tiles = &tree->tiles;
    const wf_grid *grid = &tree->map->grid;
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

void wf_tree_each(const wf_tree *tree, wf_tree_visitor *visit, void *context) {
    for (size_t part = 0; part < wf_tree_part_count(tree); part++) {
        wf_tree_each_in(tree, part, visit, context);
    }
}

static bool is_unreached(void *tree, wf_node node) {
    return wf_tree_g(tree, node) == INFINITY;
}

bool wf_tree_is_untouched(const wf_tree *tree, uint64_t version) {
    const wf_journal *journal = &tree->map->journal;
    bool untouched = wf_journal_covers(journal, version);
    for (; untouched && version < journal->version; version++) {
        untouched = wf_for_changed_nodes(tree->map, wf_journal_at(journal, version), is_unreached,
                                         (void *)tree);
    }
    return untouched;
}

static void mark_explored(void *explored, wf_node node, double g) {
    (void)g;
    ((uint8_t *)explored)[node] = 1;
}

void wf_tree_explored(const wf_tree *tree, uint8_t *explored) {
    wf_tree_each(tree, mark_explored, explored);
}
