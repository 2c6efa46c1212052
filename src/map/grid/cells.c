/* Where cells are. */
#include "map/map.h"

wf_node wf_grid_node(const wf_map *grid, int x, int y) {
    bool inside = wf_map_grid(grid) && wf_grid_holds(&grid->grid, (wf_cell){x, y});
    return inside ? wf_node_of(&grid->grid, (wf_cell){x, y}) : WF_NO_NODE;
}

wf_cell wf_grid_cell(const wf_map *grid, wf_node node) {
    bool inside = wf_map_grid(grid) && node < grid->node_count;
    return inside ? wf_cell_of(&grid->grid, node) : (wf_cell){-1, -1};
}

wf_cell wf_grid_offset(const wf_map *grid, wf_node from, wf_node to) {
    const wf_grid *own = wf_map_grid(grid);
    if (!own || from >= grid->node_count || to >= grid->node_count) {
        return (wf_cell){0, 0};
    }
    return wf_cell_offset(own, wf_cell_of(own, from), wf_cell_of(own, to));
}

typedef struct range {
    int first;
    int last;
} range;

/* wf_fold_box, along one axis. */
static int fold_range(range cells, int size, range pieces[2]) {
    if (cells.last - cells.first + 1 >= size) {
        pieces[0] = (range){0, size - 1};
        return 1;
    }
    range folded = {(cells.first + size) % size, (cells.last + size) % size};
    if (folded.first <= folded.last) {
        pieces[0] = folded;
        return 1;
    }
    pieces[0] = (range){0, folded.last};
    pieces[1] = (range){folded.first, size - 1};
    return 2;
}

int wf_fold_box(const wf_grid *grid, wf_box box, wf_box pieces[4]) {
    range columns[2];
    range rows[2];
    int across = fold_range((range){box.x0, box.x1}, grid->width, columns);
    int down = fold_range((range){box.y0, box.y1}, grid->height, rows);
    for (int i = 0; i < across * down; i++) {
        range x = columns[i % across];
        range y = rows[i / across];
        pieces[i] = (wf_box){x.first, y.first, x.last, y.last};
    }
    return across * down;
}
