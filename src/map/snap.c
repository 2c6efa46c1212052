/* The nearest passable node. */
#include "map/map.h"

typedef struct snap {
    const wf_map *map;
    wf_node from;
    wf_node best;
    double length; /* to best, or the radius while there is none */
} snap;

static void consider(snap *search, wf_node node) {
    double length = wf_map_length(search->map, search->from, node);
    if (length < search->length || (length == search->length && node < search->best)) {
        search->best = node;
        search->length = length;
    }
}

/* Looks at ever larger square rings until none can hold anything nearer. */
static void search_rings(snap *search) {
    const wf_grid *grid = &search->map->grid;
    wf_cell centre = wf_cell_of(grid, search->from);
    double step = wf_min(grid->shortest[WF_ACROSS], grid->shortest[WF_DOWN]);
    int last_ring = wf_max_int(grid->width, grid->height);
    for (int ring = 1; ring < last_ring && ring * step <= search->length; ring++) {
        wf_box box = wf_grid_around(grid, wf_box_of(centre.x, centre.y), ring, ring);
        bool has_sides = centre.x - ring >= 0 || centre.x + ring < grid->width;
        for (int y = box.y0; y <= box.y1; y += has_sides ? 1 : wf_max_int(box.y1 - y, 1)) {
            bool whole_row = y == centre.y - ring || y == centre.y + ring;
            int stride = whole_row ? 1 : 2 * ring;
            for (int x = whole_row ? box.x0 : centre.x - ring; x <= box.x1; x += stride) {
                if (x >= 0 && wf_grid_is_open(grid, x, y)) {
                    consider(search, wf_node_of(grid, x, y));
                }
            }
        }
    }
}

wf_node wf_map_snap(const wf_map *map, wf_node node, double radius) {
    if (node >= map->node_count) {
        return WF_NO_NODE;
    }
    if (wf_map_is_open(map, node)) {
        return node;
    }
    snap search = {map, node, WF_NO_NODE, wf_generous(radius)};
    if (map->kind == WF_GRID) {
        search_rings(&search);
    } else if (map->graph.points && radius > 0) {
        for (wf_node other = 0; other < map->node_count; other++) {
            if (wf_map_is_open(map, other)) {
                consider(&search, other);
            }
        }
    }
    return search.best;
}
