/* Reading a field: distances, next steps, nearest sources and routes. */
#include "base/error.h"
#include "plan/field.h"
#include "plan/patch.h"

#include <assert.h>

_Static_assert((int)WF_PATCH == (int)WF_TILE_CELLS, "a grid's patches are its tiles");

static wf_status check_current(const wf_field *field, wf_error *error) {
    if (field->tree.ready && field->version != field->map->journal.version) {
        return wf_fail(error, WF_INVALID, "the field is behind its map: update it first");
    }
    return wf_check_current(field->map, error);
}

static bool reaches(const wf_field *field, wf_node node) {
    return field->tree.ready && node < field->map->node_count &&
           wf_tree_g(&field->tree, node) < field->tree.bound;
}

/* ---- Patches ---- */

size_t wf_patch_count(const wf_map *map) {
    return map->kind == WF_GRID ? wf_tile_count(&map->grid)
                                : (map->node_count + WF_PATCH - 1) / WF_PATCH;
}

size_t wf_slot_of(const wf_map *map, wf_node node) {
    if (map->kind != WF_GRID) {
        return node;
    }
    wf_cell at = wf_cell_of(&map->grid, node);
    return (size_t)wf_tile_of(&map->grid, at) * WF_PATCH + wf_place_in_tile(at);
}

wf_node wf_node_at(const wf_map *map, size_t slot) {
    if (map->kind != WF_GRID) {
        return slot < map->node_count ? (wf_node)slot : WF_NO_NODE;
    }
    wf_cell corner = wf_tile_corner(&map->grid, (uint32_t)(slot / WF_PATCH));
    int place = (int)(slot % WF_PATCH);
    return wf_grid_node(map, corner.x + place % WF_TILE, corner.y + place / WF_TILE);
}

const uint32_t *wf_field_patches(const wf_field *field, size_t *count) {
    const wf_tree *tree = &field->tree;
    *count = !tree->ready ? 0 : tree->tiled ? tree->tiles.slot_count - 1 : field->patch_count;
    return tree->ready && tree->tiled ? tree->tiles.reached + 1 : field->patches;
}

static void read_tile(const wf_field *field, size_t tile, size_t stride, double *costs) {
    const wf_tiles *tiles = &field->tree.tiles;
    if (field->tree.ready && tiles->slots[tile]) {
        tiles->kernel->read_costs(wf_tiles_cells(tiles, tiles->slots[tile]), &field->scale,
                                  field->tree.bound, stride, costs);
        return;
    }
    for (size_t row = 0; row < WF_TILE; row++) {
        for (size_t i = 0; i < WF_TILE; i++) {
            costs[row * stride + i] = INFINITY;
        }
    }
}

void wf_field_read_patch(const wf_field *field, size_t patch, double costs[WF_PATCH]) {
    if (field->map->kind == WF_GRID) {
        read_tile(field, patch, WF_TILE, costs);
        return;
    }
    /* Reached and unreached nodes are mixed, so nothing here branches on which a node is. */
    const wf_astar *nodes = &field->tree.nodes;
    size_t first = patch * WF_PATCH;
    size_t end = field->tree.ready ? field->map->node_count : 0;
    for (size_t i = 0; i < WF_PATCH; i++) {
        wf_label label = first + i < end ? nodes->labels[first + i] : (wf_label){.g = INFINITY};
        double choices[2] = {INFINITY, wf_scale_cost(&field->scale, label.g)};
        costs[i] = choices[(label.mark >= nodes->mark) & (label.g < field->tree.bound)];
    }
}

/* ---- Distances ---- */

double wf_field_distance(const wf_field *field, wf_node node) {
    return reaches(field, node) ? wf_scale_cost(&field->scale, wf_tree_g(&field->tree, node))
                                : INFINITY;
}

void wf_field_distances(const wf_field *field, double *distances) {
    const wf_map *map = field->map;
    if (map->kind != WF_GRID) {
        for (wf_node node = 0; node < map->node_count; node++) {
            distances[node] = wf_field_distance(field, node);
        }
        return;
    }
    const wf_grid *grid = &map->grid;
    for (uint32_t tile = 0; tile < wf_patch_count(map); tile++) {
        wf_cell corner = wf_tile_corner(grid, tile);
        size_t width = (size_t)wf_min_int(WF_TILE, grid->width - corner.x);
        size_t height = (size_t)wf_min_int(WF_TILE, grid->height - corner.y);
        double *to = distances + wf_node_of(grid, corner.x, corner.y);
        if (width * height == WF_TILE_CELLS) {
            read_tile(field, tile, (size_t)grid->width, to);
            continue;
        }
        double costs[WF_TILE_CELLS];
        read_tile(field, tile, WF_TILE, costs);
        for (size_t row = 0; row < height; row++) {
            memcpy(to + row * (size_t)grid->width, costs + row * WF_TILE, width * sizeof *to);
        }
    }
}

wf_field_summary wf_field_summarize(const wf_field *field) {
    wf_field_summary summary = {0};
    /* For each place in a patch, so that the inner loop is one of vectors. */
    double counts[WF_PATCH] = {0};
    double most[WF_PATCH] = {0};
    size_t count = 0;
    const uint32_t *patches = wf_field_patches(field, &count);
    for (size_t i = 0; i < count; i++) {
        double costs[WF_PATCH];
        wf_field_read_patch(field, patches[i], costs);
        for (size_t k = 0; k < WF_PATCH; k++) {
            counts[k] += costs[k] < INFINITY ? 1.0 : 0.0;
            most[k] = wf_max(most[k], costs[k] < INFINITY ? costs[k] : 0);
        }
    }
    for (size_t k = 0; k < WF_PATCH; k++) {
        summary.reached += (size_t)counts[k];
        summary.max = wf_max(summary.max, most[k]);
    }
    summary.max = summary.reached ? summary.max : NAN;
    return summary;
}

/* ---- Ways back ---- */

wf_node wf_field_next(const wf_field *field, wf_node node) {
    return reaches(field, node) && check_current(field, NULL) == WF_OK
               ? wf_tree_previous(&field->tree, node)
               : WF_NO_NODE;
}

typedef struct directions {
    const wf_tree *tree;
    wf_node *next;
} directions;

static void note_direction(void *context, wf_node node, double g) {
    directions *found = context;
    if (g < found->tree->bound) {
        found->next[node] = wf_tree_previous(found->tree, node);
    }
}

wf_status wf_field_directions(const wf_field *field, wf_node *next, wf_error *error) {
    wf_status status = check_current(field, error);
    if (status != WF_OK) {
        return status;
    }
    memset(next, 0xFF, field->map->node_count * sizeof *next);
    directions found = {&field->tree, next};
    wf_tree_each(&field->tree, note_direction, &found);
    return WF_OK;
}

wf_status wf_field_nearest(const wf_field *field, uint32_t *nearest, wf_error *error) {
    /* Entries start as next steps. Nodes leave the top bit free to mark those that are answers. */
    const uint32_t known = 1U << 31;
    wf_status status = wf_field_directions(field, nearest, error);
    if (status != WF_OK) {
        return status;
    }
    for (size_t i = 0; i < field->source_count; i++) {
        wf_node source = field->sources[i];
        nearest[source] = nearest[source] == source ? known | (uint32_t)i : nearest[source];
    }
    size_t count = field->map->node_count;
    for (wf_node first = 0; first < count; first++) {
        wf_node end = first;
        while (!(nearest[end] & known)) {
            end = nearest[end];
        }
        for (wf_node node = first, next = 0; node != end; node = next) {
            next = nearest[node];
            nearest[node] = nearest[end];
        }
    }
    for (size_t node = 0; node < count; node++) {
        nearest[node] &= nearest[node] == UINT32_MAX ? UINT32_MAX : ~known;
    }
    return WF_OK;
}

/* Takes the same steps as wf_field_next, so that a route ends at its node's nearest source also
 * where two are equally near. */
static wf_status follow_steps(wf_field *field, wf_node node) {
    field->path.count = 0;
    for (wf_node before = WF_NO_NODE; node != before;) {
        assert(node != WF_NO_NODE);
        if (!wf_path_add(field->map, &field->path, wf_point_of(field->map, node))) {
            return WF_NO_MEMORY;
        }
        before = node;
        node = wf_tree_previous(&field->tree, node);
    }
    return WF_OK;
}

wf_status wf_field_route(wf_field *field, wf_node node, wf_shape shape, wf_route *route,
                         wf_error *error) {
    const wf_map *map = field->map;
    bool outward = field->options.direction == WF_FROM;
    wf_route_options options = wf_route_defaults();
    options.shape = shape;
    wf_status status = wf_check_node(map, node, "end of the route", error);
    status = status == WF_OK ? wf_check_route_options(map, &options, error) : status;
    status = status == WF_OK ? check_current(field, error) : status;
    if (status == WF_OK && !wf_map_is_open(map, node)) {
        status = outward ? WF_GOAL_BLOCKED : WF_START_BLOCKED;
    } else if (status == WF_OK) {
        status = reaches(field, node) ? follow_steps(field, node) : WF_NO_PATH;
    }
    wf_node source = WF_NO_NODE;
    if (status == WF_OK) {
        source = wf_node_of_point(map, field->path.points[field->path.count - 1]);
        if (outward) {
            wf_path_reverse(&field->path);
        }
        wf_path_straighten(map, &field->path, SIZE_MAX);
    }
    *route = outward ? wf_no_route(status, source, node) : wf_no_route(status, node, source);
    return wf_answer_with(&field->answer, map, &field->path, shape, route, error);
}
