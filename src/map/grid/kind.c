/* A grid's answers to the questions of map/kind.h, which come from its step model. */
#include "base/elementary.h"
#include "base/memory.h"
#include "map/arcs.h"
#include "map/edit.h"
#include "map/grid/relief.h"
#include "map/steps/legs.h"
#include "map/steps/links.h"

static void release(wf_map *map) {
    wf_grid *grid = &map->grid;
    wf_free(grid->open.memory);
    wf_free(grid->columns.memory);
    wf_free(grid->covered.memory);
    wf_free(grid->value_memory);
    wf_relief_free(grid->relief);
    wf_free(grid->steps.memory);
    wf_free(grid->steps.links);
    wf_free(grid->steps.link_starts);
}

static void describe(const wf_map *map, wf_map_info *info) {
    info->width = map->grid.width;
    info->height = map->grid.height;
    info->grid = map->grid.options;
    info->symmetric = wf_grid_is_symmetric(&map->grid);
}

/* ---- Steps ---- */

/* Every move is written, and kept if it is legal, so that no branch depends on walls. */
WF_INLINE size_t list_moves(const wf_grid *grid, wf_node node, wf_cell at, bool reverse,
                            int move_count, bool plain, wf_arc *restrict arcs) {
    unsigned moves = move_count > WF_COMPASS ? wf_grid_moves(grid, at) : wf_compass_moves(grid, at);
    double weights[WF_MOVES];
    wf_weigh_moves(grid, at, move_count, reverse, plain, weights);
    size_t count = 0;
#pragma GCC unroll 16
    for (int move = 0; move < move_count; move++) {
        arcs[count].weight = weights[move];
        arcs[count].head = node + wf_stride_of(grid, move);
        arcs[count].edge = (uint32_t)move;
        count += moves >> move & 1;
    }
    return count;
}

static size_t list_links(const wf_grid *grid, wf_cell at, bool reverse, wf_arc *arcs) {
    wf_links links = wf_links_of_cell(grid, at);
    size_t count = 0;
    for (const wf_link *link = links.first; link < links.end; link++) {
        arcs[count++] = (wf_arc){link->weights[reverse], wf_node_of(grid, link->to), WF_LINK};
    }
    return count;
}

/* The commonest grids have loops of their own, which are kept out of this one's way. */
__attribute__((noinline)) static wf_arcs arcs_of_any_grid(const wf_grid *grid, wf_node node,
                                                          bool reverse, wf_arc *scratch) {
    wf_cell at = wf_cell_of(grid, node);
    size_t count = grid->steps.count > WF_COMPASS
                       ? list_moves(grid, node, at, reverse, WF_MOVES, false, scratch)
                       : list_moves(grid, node, at, reverse, WF_COMPASS, false, scratch);
    if (wf_grid_has_links(grid)) {
        count += list_links(grid, at, reverse, scratch + count);
    }
    return (wf_arcs){scratch, count};
}

static wf_arcs arcs(const wf_map *map, wf_node node, bool reverse, wf_arc *scratch) {
    const wf_grid *grid = &map->grid;
    if (!wf_grid_is_plain(grid) || grid->steps.count > WF_COMPASS || wf_grid_has_links(grid)) {
        return arcs_of_any_grid(grid, node, reverse, scratch);
    }
    wf_cell at = wf_cell_of(grid, node);
    size_t count = grid->steps.count == WF_STRAIGHTS
                       ? list_moves(grid, node, at, reverse, WF_STRAIGHTS, true, scratch)
                       : list_moves(grid, node, at, reverse, WF_COMPASS, true, scratch);
    return (wf_arcs){scratch, count};
}

static double step_cost(const wf_map *map, wf_node from, wf_node to) {
    const wf_grid *grid = &map->grid;
    wf_cell at = wf_cell_of(grid, from);
    wf_stretch step = {wf_move_by(grid, wf_cell_offset(grid, at, wf_cell_of(grid, to))), 1};
    bool open = step.move != WF_NO_MOVE && wf_leg_is_open(grid, at, step);
    return open ? wf_leg_cost(grid, at, step) : INFINITY;
}

static wf_target target_around(const wf_map *map, const wf_node *nodes, size_t count) {
    wf_box box = wf_box_of(wf_cell_of(&map->grid, nodes[0]));
    for (size_t i = 1; i < count; i++) {
        box = wf_box_union(box, wf_box_of(wf_cell_of(&map->grid, nodes[i])));
    }
    return (wf_target){.is_set = true, .box = box};
}

/* ---- Positions ---- */

static double length(const wf_map *map, wf_node a, wf_node b) {
    const wf_grid *grid = &map->grid;
    wf_cell from = wf_cell_of(grid, a);
    wf_cell offset = wf_cell_offset(grid, from, wf_cell_of(grid, b));
    int row = wf_fold(grid, (wf_cell){from.x, (2 * from.y + offset.y) >> 1}).y;
    return wf_hypotenuse(offset.x * grid->steps.lengths[WF_ACROSS][row],
                         offset.y * grid->steps.lengths[WF_DOWN][row]);
}

/* Of the two images along an axis, only the one beyond the further edge can be the nearest. */
static int image_along(int at, int period) {
    return 2 * at < period ? at + period : at - period;
}

static size_t images(const wf_map *map, wf_node node, wf_point *points) {
    const wf_grid *grid = &map->grid;
    wf_cell period = grid->steps.period;
    wf_cell at = wf_cell_of(grid, node);
    const int xs[2] = {at.x, image_along(at.x, period.x)};
    const int ys[2] = {at.y, image_along(at.y, period.y)};
    size_t count = 0;
    for (int down = 0; down <= (period.y > 0); down++) {
        for (int across = 0; across <= (period.x > 0); across++) {
            points[count++] = wf_grid_point(grid, xs[across], ys[down]);
        }
    }
    return count;
}

/* ---- Changes ---- */

static bool for_changed_nodes(const wf_map *map, const wf_change *change, wf_node_visitor *visit,
                              void *context) {
    const wf_grid *grid = &map->grid;
    wf_box box = wf_cells_touched_by(grid, change->box);
    for (int y = box.y0; y <= box.y1; y++) {
        for (int x = box.x0; x <= box.x1; x++) {
            wf_cell at = grid->steps.wraps ? wf_fold(grid, (wf_cell){x, y}) : (wf_cell){x, y};
            if (!visit(context, wf_node_of(grid, at))) {
                return false;
            }
        }
    }
    return true;
}

static double estimate_to_change(const wf_map *map, const wf_target *target,
                                 const wf_change *change) {
    return wf_grid_estimate(&map->grid, target->box, wf_cells_touched_by(&map->grid, change->box));
}

/* ---- Edits ---- */

static wf_cost_range *range(wf_map *map) {
    return &map->grid.range;
}

static double cell_rate(const wf_map *map, size_t cell) {
    return wf_map_own_cost(map, (wf_node)cell);
}

/* The floor is the cheapest cell's cost, so it also tightens the range. */
static void end_edit(wf_map *map, bool range_changed) {
    bool moved = wf_floor_is_unsettled(&map->floor) &&
                 wf_floor_settle(&map->floor, map, map->node_count, cell_rate);
    if (moved && map->floor.value > 0 && map->floor.value < INFINITY) {
        map->grid.range.cheapest = map->floor.value;
        map->grid.range.zeros = 0;
    }
    if (moved || range_changed) {
        wf_grid_rescale(map, false);
    }
    if (wf_grid_has_links(&map->grid)) {
        wf_weigh_links(map);
    }
}

const wf_kind wf_grid_kind = {
    .name = WF_GRID,
    .release = release,
    .describe = describe,
    .arcs = arcs,
    .step_cost = step_cost,
    .target_around = target_around,
    .length = length,
    .images = images,
    .for_changed_nodes = for_changed_nodes,
    .estimate_to_change = estimate_to_change,
    .edit = wf_edit_cells,
    .assign = wf_assign_cells,
    .restore = wf_restore_cell,
    .range = range,
    .end_edit = end_edit,
};
