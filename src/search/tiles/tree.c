/* The tile search as a search tree. It keeps no parents: the way back from a cell is any step that
 * accounts for its g. */
#include "map/steps/links.h"
#include "search/tiles/tiles.h"

static const wf_tiles *tiles_of(const wf_tree *tree) {
    return (const wf_tiles *)tree;
}

/* ---- Searching ---- */

static int by_tile(const void *left, const void *right) {
    const wf_tiled_goal *a = left;
    const wf_tiled_goal *b = right;
    return a->tile != b->tile ? (a->tile > b->tile) - (a->tile < b->tile)
                              : (a->node > b->node) - (a->node < b->node);
}

static bool begin(wf_tree *tree, const wf_tree_plan *plan) {
    wf_tiles *tiles = (wf_tiles *)tree;
    const wf_grid *grid = &tree->map->grid;
    if (!wf_reserve(tiles->goals, tiles->goal_capacity, plan->goal_count)) {
        return false;
    }
    tiles->goal_count = plan->goal_count;
    for (size_t i = 0; i < plan->goal_count; i++) {
        wf_node goal = plan->goals[i];
        tiles->goals[i] = (wf_tiled_goal){goal, wf_tile_of(grid, wf_cell_of(grid, goal))};
    }
    if (plan->goal_count > 1) {
        qsort(tiles->goals, plan->goal_count, sizeof *tiles->goals, by_tile);
    }
    tiles->odd_sources = plan->odd_sources;
    return wf_tiles_begin(tiles, plan->everywhere);
}

static void release(wf_tree *tree) {
    wf_tiles_release((wf_tiles *)tree);
}

static bool set(wf_tree *tree, wf_node node, double g, wf_node parent) {
    (void)parent;
    return wf_tiles_set((wf_tiles *)tree, wf_cell_of(&tree->map->grid, node), g);
}

static double g_of(const wf_tree *tree, wf_node node) {
    return wf_tiles_g(tiles_of(tree), wf_cell_of(&tree->map->grid, node));
}

static void check_goals(void *context, uint32_t tile) {
    wf_tiles *tiles = context;
    size_t first = 0;
    for (size_t end = tiles->goal_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (tiles->goals[middle].tile < tile) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; first < tiles->goal_count && tiles->goals[first].tile == tile; first++) {
        double g = g_of(&tiles->tree, tiles->goals[first].node);
        if (g < tiles->tree.bound) {
            tiles->tree.bound = g;
            tiles->tree.best = tiles->goals[first].node;
        }
    }
}

static wf_status run(wf_tree *tree, wf_work *work) {
    return wf_tiles_run((wf_tiles *)tree, work, check_goals, tree);
}

/* ---- The way back ---- */

WF_INLINE bool leads_back(const wf_tiles *tiles, wf_cell at, double g, int move) {
    wf_stencil step = wf_stencil_at(at, move);
    double before = wf_tiles_g(tiles, step.to);
    return before < g &&
           before + wf_step_weight(&tiles->tree.map->grid, step, !tiles->tree.reverse) <= g;
}

typedef struct way_back {
    wf_cell to;
    int move;
} way_back;

static way_back link_back(const wf_tiles *tiles, wf_cell at, double g) {
    const wf_grid *grid = &tiles->tree.map->grid;
    wf_links links = wf_grid_has_links(grid) ? wf_links_of_cell(grid, at) : (wf_links){0};
    for (const wf_link *link = links.first; link != links.end; link++) {
        double before = wf_tiles_g(tiles, link->to);
        if (before < g && before + link->weights[!tiles->tree.reverse] <= g) {
            return (way_back){link->to, WF_LINK};
        }
    }
    return (way_back){at, WF_NO_MOVE};
}

/* A step to a cell that is nearer the source and accounts for this one's g, by the `preferred` move
 * if it can be. Its move is WF_NO_MOVE if there is none. */
WF_INLINE way_back step_back(const wf_tiles *tiles, wf_cell at, int preferred) {
    unsigned moves = wf_grid_moves(&tiles->tree.map->grid, at);
    double g = wf_tiles_g(tiles, at);
    if (moves >> preferred & 1 && leads_back(tiles, at, g, preferred)) {
        return (way_back){wf_cell_after(at, preferred, 1), preferred};
    }
#pragma GCC unroll 16
    for (int move = 0; move < WF_MOVES; move++) {
        if (moves >> move & 1 && leads_back(tiles, at, g, move)) {
            return (way_back){wf_cell_after(at, move, 1), move};
        }
    }
    return link_back(tiles, at, g);
}

static wf_node previous(const wf_tree *tree, wf_node node) {
    const wf_grid *grid = &tree->map->grid;
    way_back step = step_back(tiles_of(tree), wf_cell_of(grid, node), WF_NO_MOVE);
    return step.move == WF_NO_MOVE ? WF_NO_NODE : wf_node_of(grid, step.to);
}

static bool confirm(wf_tree *tree, wf_node node) {
    return previous(tree, node) != WF_NO_NODE;
}

static bool trace(const wf_tree *tree, wf_node node, wf_path *path) {
    const wf_grid *grid = &tree->map->grid;
    way_back step = step_back(tiles_of(tree), wf_cell_of(grid, node), WF_NO_MOVE);
    bool done = wf_path_begin(path, node);
    for (int count = 1; done && step.move != WF_NO_MOVE; count++) {
        way_back next = step_back(tiles_of(tree), step.to, step.move);
        if (next.move != step.move || step.move == WF_LINK) {
            done = wf_path_add(path, wf_leg_to(wf_node_of(grid, step.to), step.move, count));
            count = 0;
        }
        step = next;
    }
    assert(!done || wf_tiles_g(tiles_of(tree), step.to) == 0);
    return done;
}

/* ---- What it has reached. Its parts and its patches are both its tiles. ---- */

static size_t reached_count(const wf_tree *tree) {
    return (tiles_of(tree)->slot_count - 1) * WF_TILE_CELLS;
}

static wf_box box_of_part(const wf_tree *tree, size_t part) {
    return wf_tile_box(wf_tile_corner(&tree->map->grid, tiles_of(tree)->reached[part + 1]));
}

static void each_in_part(const wf_tree *tree, size_t part, wf_tree_visitor *visit, void *context) {
    const wf_tiles *tiles = tiles_of(tree);
    wf_box box = box_of_part(tree, part);
    double cells[WF_TILE_CELLS];
    tiles->kernel->read(wf_tiles_cells(tiles, (uint32_t)part + 1), cells);
    for (int i = 0; i < WF_TILE_CELLS; i++) {
        if (cells[i] < INFINITY) {
            wf_cell at = wf_cell_in_tile((wf_cell){box.x0, box.y0}, i);
            visit(context, wf_node_of(&tree->map->grid, at), cells[i]);
        }
    }
}

static const uint32_t *patches(const wf_tree *tree, size_t *count) {
    *count = tiles_of(tree)->slot_count - 1;
    return tiles_of(tree)->reached + 1;
}

static void read_patch(const wf_tree *tree, size_t patch, const wf_scale *scale, size_t stride,
                       double *costs) {
    const wf_tiles *tiles = tiles_of(tree);
    if (tiles->slots[patch]) {
        tiles->kernel->read_costs(wf_tiles_cells(tiles, tiles->slots[patch]), scale, tree->bound,
                                  stride, costs);
    } else {
        wf_read_unreached(stride, costs);
    }
}

const wf_tree_kind wf_tile_tree = {
    .work_per_effort = WF_CELLS_PER_EFFORT,
    .begin = begin,
    .release = release,
    .set = set,
    .run = run,
    .g = g_of,
    .previous = previous,
    .confirm = confirm,
    .trace = trace,
    .reached_count = reached_count,
    .each_in_part = each_in_part,
    .box_of_part = box_of_part,
    .patches = patches,
    .read_patch = read_patch,
};
