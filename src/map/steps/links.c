/* Listing the steps across joined edges as links, and keeping their weights true. */
#include "map/steps/links.h"

#include "base/memory.h"
#include "map/map.h"

/* Whether a step from some cell of a box can leave the grid by a joined edge. */
static bool is_near_seam(const wf_grid *grid, wf_box box) {
    const wf_steps *steps = &grid->steps;
    return (steps->period.x && (box.x0 < steps->radius || box.x1 >= grid->width - steps->radius)) ||
           (steps->period.y && (box.y0 < steps->radius || box.y1 >= grid->height - steps->radius));
}

/* Writes a cell's links, for which there is room, and gives their number. */
static size_t list_links(const wf_grid *grid, wf_cell at, wf_link *links) {
    size_t count = 0;
    for (int move = 0; move < grid->steps.count; move++) {
        wf_cell beyond = wf_cell_after(at, move, 1);
        wf_cell to = wf_fold(grid, beyond);
        if (!wf_grid_holds(grid, beyond) && wf_grid_holds(grid, to)) {
            links[count++] = (wf_link){.to = to,
                                       .to_tile = wf_tile_of(grid, to),
                                       .to_place = (uint8_t)wf_place_in_tile(to),
                                       .from_place = (uint8_t)wf_place_in_tile(at),
                                       .move = (uint8_t)move};
        }
    }
    return count;
}

bool wf_make_links(wf_grid *grid) {
    wf_steps *steps = &grid->steps;
    if (!steps->wraps) {
        return true;
    }
    steps->link_starts = wf_calloc(wf_tile_count(grid) + 1, sizeof *steps->link_starts);
    size_t count = 0;
    size_t capacity = 0;
    for (uint32_t tile = 0; steps->link_starts && tile < wf_tile_count(grid); tile++) {
        wf_cell corner = wf_tile_corner(grid, tile);
        int places = is_near_seam(grid, wf_tile_box(corner)) ? WF_TILE_CELLS : 0;
        for (int place = 0; place < places; place++) {
            wf_cell at = wf_cell_in_tile(corner, place);
            if (!wf_grid_holds(grid, at) || !is_near_seam(grid, wf_box_of(at))) {
                continue;
            }
            if (!wf_reserve(steps->links, capacity, count + WF_MOVES)) {
                return false;
            }
            count += list_links(grid, at, steps->links + count);
        }
        steps->link_starts[tile + 1] = (uint32_t)count;
    }
    return steps->link_starts;
}

/* ---- Weights ---- */

static void weigh_tile(wf_grid *grid, uint32_t tile, wf_box changed) {
    const uint32_t *starts = grid->steps.link_starts;
    for (uint32_t i = starts[tile]; i < starts[tile + 1]; i++) {
        wf_link *link = &grid->steps.links[i];
        wf_stencil step = wf_stencil_of_link(grid, tile, link);
        if (wf_boxes_meet(wf_box_of(step.from), changed)) {
            bool legal = wf_step_is_legal(grid, step);
            link->weights[0] = legal ? wf_step_weight(grid, step, false) : INFINITY;
            link->weights[1] = legal ? wf_step_weight(grid, step, true) : INFINITY;
        }
    }
}

/* The links from the cells for which a box stands. */
static void weigh_box(wf_grid *grid, wf_box box) {
    if (!is_near_seam(grid, box)) {
        return;
    }
    wf_box pieces[4];
    int count = wf_fold_box(grid, box, pieces);
    for (int i = 0; i < count; i++) {
        for (int y = pieces[i].y0 / WF_TILE * WF_TILE; y <= pieces[i].y1; y += WF_TILE) {
            for (int x = pieces[i].x0 / WF_TILE * WF_TILE; x <= pieces[i].x1; x += WF_TILE) {
                weigh_tile(grid, wf_tile_of(grid, (wf_cell){x, y}), pieces[i]);
            }
        }
    }
}

void wf_weigh_links(wf_map *map) {
    wf_grid *grid = &map->grid;
    wf_steps *steps = &grid->steps;
    const wf_journal *journal = &map->journal;
    if (!wf_grid_has_links(grid)) {
        return;
    }
    if (steps->link_epoch != map->scale.epoch || !wf_journal_covers(journal, steps->link_version)) {
        weigh_box(grid, wf_grid_box(grid));
        steps->link_epoch = map->scale.epoch;
        steps->link_version = journal->version;
    }
    for (; steps->link_version < journal->version; steps->link_version++) {
        weigh_box(grid,
                  wf_cells_touched_by(grid, wf_journal_at(journal, steps->link_version)->box));
    }
}

/* ---- Looking up ---- */

static const wf_link *first_from(wf_links links, uint32_t place) {
    while (links.first < links.end) {
        const wf_link *middle = links.first + (links.end - links.first) / 2;
        if (middle->from_place < place) {
            links.first = middle + 1;
        } else {
            links.end = middle;
        }
    }
    return links.first;
}

wf_links wf_links_of_cell(const wf_grid *grid, wf_cell at) {
    wf_links links = wf_links_of_tile(grid, wf_tile_of(grid, at));
    links.first = first_from(links, wf_place_in_tile(at));
    const wf_link *end = links.first;
    while (end < links.end && end->from_place == wf_place_in_tile(at)) {
        end++;
    }
    return (wf_links){links.first, end};
}

double wf_weight_between(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_links links = wf_links_of_cell(grid, from);
    for (const wf_link *link = links.first; link < links.end; link++) {
        if (wf_same_cell(link->to, to)) {
            return link->weights[0];
        }
    }
    return INFINITY;
}
