/* A tile as the kernel sees it, with the cells around it and the weights of its steps. */
#ifndef WF_SEARCH_TILES_KERNEL_VIEW_H
#define WF_SEARCH_TILES_KERNEL_VIEW_H

#include "search/tiles/kernel/weights.h"

/* By rows, or transposed. The corners of the ring count only in the view by rows. */
typedef struct view {
    lanes *cells;
    lane beyond[2][RADIUS][RIM];    /* the neighbours' rows past each end, from lane -RADIUS */
    const step_weights *towards[2]; /* each end; one and the same if steps are symmetric */
    step_weights weights[2];
} view;

/* The number of the row that is `depth` in from an end, and its vectors. */
WF_INLINE int line_at(int end, int depth) {
    return end ? LAST - depth : depth;
}

WF_INLINE lanes *row_at(const view *tile, int end, int depth) {
    return &tile->cells[(ptrdiff_t)line_at(end, depth) * ROW];
}

/* The lanes that a descending move goes, on the way out across an end. */
WF_INLINE int outward_shift(int end, int move) {
    return end ? wf_moves[move].to.x : -wf_moves[move].to.x;
}

/* The cells that it reaches there, from vector i of the row at a depth. */
WF_INLINE lanes outside(const view *tile, int end, int move, int depth, int i) {
    const lane *row = tile->beyond[end][wf_moves[move].to.y - 1 - depth];
    return load(&row[RADIUS + i * LANES + outward_shift(end, move)]);
}

/* The neighbours beyond the ends of each view, and at the corners of each end of the rows. */
static const int side_tiles[2][2] = {{WF_NORTH, WF_SOUTH}, {WF_WEST, WF_EAST}};
static const int corner_tiles[2][2] = {{WF_NORTH_WEST, WF_NORTH_EAST},
                                       {WF_SOUTH_WEST, WF_SOUTH_EAST}};

WF_INLINE void gather_beyond(const wf_visit *visit, view views[2], int end, int distance) {
    const int line = line_at(!end, distance);
    const size_t first = (size_t)line * WF_TILE;
    const lane *left = visit->around[corner_tiles[end][0]];
    const lane *middle = visit->around[side_tiles[0][end]];
    const lane *right = visit->around[corner_tiles[end][1]];
    lane *row = views[0].beyond[end][distance];
    memcpy(row + RADIUS, middle + first, WF_TILE * sizeof(lane));
    memcpy(row, left + first + WF_TILE - RADIUS, RADIUS * sizeof(lane));
    memcpy(row + RADIUS + WF_TILE, right + first, RADIUS * sizeof(lane));

    const lane *side = visit->around[side_tiles[1][end]];
    lane *column = views[1].beyond[end][distance];
    for (int i = 0; i < WF_TILE; i++) {
        column[RADIUS + i] = side[i * WF_TILE + line];
    }
    for (int i = 0; i < RADIUS; i++) {
        column[i] = column[RIM - 1 - i] = UNREACHED;
    }
}

static void gather_surroundings(const wf_visit *visit, view views[2]) {
#pragma GCC unroll 2
    for (int distance = 0; distance < RADIUS; distance++) {
        gather_beyond(visit, views, 0, distance);
        gather_beyond(visit, views, 1, distance);
    }
}

#if SLOPED

/* Weighs both views. No tile on a slope is featureless. */
WF_INLINE bool weigh_views(const wf_visit *visit, view views[2]) {
    const wf_grid *grid = visit->grid;
    uint32_t open[RIM];
    bool no_walls = read_bits(&grid->open, visit->corner.x, visit->corner.y, open);
    tile_values values[2];
    tile_values heights[2];
    load_tile(visit, open, values);
    load_heights(visit, heights);
    for (int i = 0; i < 2; i++) {
        source from = {.steps = &grid->steps,
                       .top = visit->corner.y,
                       .transposed = i == 1,
                       .values = &values[i],
                       .heights = &heights[i]};
        weigh_sloped_view(&from, no_walls ? WF_CORNERS_ALWAYS : grid->steps.corners,
                          views[i].weights);
        views[i].towards[0] = &views[i].weights[0];
        views[i].towards[1] = &views[i].weights[1];
    }
    return false;
}

#else

/* Weighs both views. True if the tile is featureless: plain, square and without a wall. */
WF_INLINE bool weigh_views(const wf_visit *visit, view views[2]) {
    const wf_grid *grid = visit->grid;
    bool symmetric = wf_grid_is_symmetric(grid);
    for (int i = 0; i < 2; i++) {
        views[i].towards[0] = &views[i].weights[0];
        views[i].towards[1] = &views[i].weights[!symmetric];
    }
    uint32_t open[RIM];
    bool no_walls = read_bits(&grid->open, visit->corner.x, visit->corner.y, open);
    source from = {.steps = &grid->steps, .top = visit->corner.y, .open = open};
    if (wf_grid_is_plain(grid)) {
        weigh_plain_view(&from, &views[0].weights[0]);
        if (no_walls && grid->steps.square) {
            views[1].towards[0] = views[1].towards[1] = views[0].towards[0];
            return true;
        }
        read_bits(&grid->columns, visit->corner.y, visit->corner.x, open);
        from.transposed = true;
        weigh_plain_view(&from, &views[1].weights[0]);
        return false;
    }
    tile_values values[2];
    load_tile(visit, open, values);
    wf_corners corners = no_walls ? WF_CORNERS_ALWAYS : grid->steps.corners;
    for (int i = 0; i < 2; i++) {
        from.transposed = i == 1;
        from.values = &values[i];
        for (int end = 0; end <= !symmetric; end++) {
            weigh_view(&from, corners, end == visit->reverse, &views[i].weights[end]);
        }
    }
    return false;
}

#endif

#endif
