/* Sharing a raster's cells among those of another grid, in proportion to the areas of overlap.
 *
 * A cell's four corners are converted to the grid's columns and rows, and joined by straight lines.
 * That figure is cut along the grid's lines, as in Sutherland and Hodgman (1974). */
#include "io/read/population/population.h"

#include "io/gis.h"

#include <assert.h>
#include <math.h>

/* A corner this near a line of the grid, as a share of the smaller cell, is on it. Otherwise the
 * rounding of a transform would leave slivers of people on walls and off the map. */
static const double rounding = 1e-5;

/* A share of a cell that is less than this is the rounding of its areas. */
static const double least_share = 1e-9;

/* Each of four cuts adds at most one corner to a convex figure. */
enum { CORNERS = 4, MOST_CORNERS = CORNERS + 4, ALONG_X = 0, ALONG_Y = 1 };

typedef struct figure {
    double corners[2 * MOST_CORNERS][2]; /* with room for what rounding may add */
    int count;
} figure;

typedef struct sharing {
    wf_population *people;
    int sizes[2];  /* of the grid */
    double period; /* the columns in a turn of longitude, or 0 */
} sharing;

/* ---- Figures ---- */

/* From the first corner, so that a small figure far from the origin keeps its digits. */
static double twice_the_turn(const figure *shape, int first, int second, int third) {
    const double *a = shape->corners[first];
    const double *b = shape->corners[second];
    const double *c = shape->corners[third];
    return (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
}

static double area_of(const figure *shape) {
    double twice = 0;
    for (int i = 2; i < shape->count; i++) {
        twice += twice_the_turn(shape, 0, i - 1, i);
    }
    return fabs(twice) / 2;
}

/* False, too, if a corner could not be converted. */
static bool is_convex(const figure *cell) {
    int left = 0;
    int right = 0;
    for (int i = 0; i < CORNERS; i++) {
        double turn = twice_the_turn(cell, i, (i + 1) % CORNERS, (i + 2) % CORNERS);
        left += isfinite(turn) && turn > 0;
        right += isfinite(turn) && turn < 0;
    }
    return left == CORNERS || right == CORNERS;
}

static void measure(const figure *shape, int axis, double *low, double *high) {
    *low = INFINITY;
    *high = -INFINITY;
    for (int i = 0; i < shape->count; i++) {
        double at = shape->corners[i][axis];
        *low = at < *low ? at : *low;
        *high = at > *high ? at : *high;
    }
}

/* The part of a figure on one `side`, 1 or -1, of a line of the grid. */
static void cut(const figure *shape, int axis, double line, double side, figure *part) {
    part->count = 0;
    for (int i = 0; i < shape->count && part->count + 2 <= 2 * MOST_CORNERS; i++) {
        const double *from = shape->corners[i];
        const double *to = shape->corners[i + 1 < shape->count ? i + 1 : 0];
        double before = side * (from[axis] - line);
        double after = side * (to[axis] - line);
        if (before >= 0) {
            part->corners[part->count][0] = from[0];
            part->corners[part->count++][1] = from[1];
        }
        if ((before < 0 && after > 0) || (before > 0 && after < 0)) {
            double *crossing = part->corners[part->count++];
            crossing[axis] = line;
            crossing[!axis] = from[!axis] + (to[!axis] - from[!axis]) * before / (before - after);
        }
    }
}

/* The part in one of the grid's columns or rows. */
static void slice(const figure *shape, int axis, int index, figure *part) {
    figure beyond;
    cut(shape, axis, index, 1, &beyond);
    cut(&beyond, axis, index + 1, -1, part);
}

/* ---- One cell ---- */

/* The grid's columns or rows that a figure reaches into, from `first` up to `end`. */
static void find_reach(const sharing *grid, const figure *shape, int axis, int *first, int *end) {
    double low = 0;
    double high = 0;
    measure(shape, axis, &low, &high);
    *first = (int)fmin(fmax(floor(low), 0), grid->sizes[axis]);
    *end = (int)fmin(fmax(ceil(high), 0), grid->sizes[axis]);
}

/* Gives the grid's cells their shares of a weight, of which `left` is the share still to go. */
static void hand_out(const sharing *grid, const figure *cell, double weight, double *left) {
    double whole = area_of(cell);
    int row = 0;
    int end_row = 0;
    for (find_reach(grid, cell, ALONG_Y, &row, &end_row); row < end_row; row++) {
        double *weights = grid->people->weights + (size_t)row * (size_t)grid->sizes[ALONG_X];
        figure strip;
        slice(cell, ALONG_Y, row, &strip);
        int column = 0;
        int end_column = 0;
        for (find_reach(grid, &strip, ALONG_X, &column, &end_column); column < end_column;
             column++) {
            figure part;
            slice(&strip, ALONG_X, column, &part);
            double share = area_of(&part) / whole;
            share = share > *left - least_share ? *left : share;
            if (share > 0) {
                weights[column] += weight * share;
                *left -= share;
            }
        }
    }
}

static void shift(figure *cell, double columns) {
    for (int i = 0; i < CORNERS; i++) {
        cell->corners[i][ALONG_X] += columns;
    }
}

/* Takes the corners to the first one's side of the seam of a globe, and onto lines that they miss
 * by rounding. */
static void settle_corners(const sharing *grid, figure *cell) {
    for (int i = 1; grid->period > 0 && i < CORNERS; i++) {
        double apart = cell->corners[i][ALONG_X] - cell->corners[0][ALONG_X];
        cell->corners[i][ALONG_X] -= grid->period * round(apart / grid->period);
    }
    for (int axis = ALONG_X; axis <= ALONG_Y; axis++) {
        double low = 0;
        double high = 0;
        measure(cell, axis, &low, &high);
        double slack = rounding * (high - low < 1 ? high - low : 1);
        for (int i = 0; i < CORNERS; i++) {
            double line = rint(cell->corners[i][axis]);
            if (fabs(cell->corners[i][axis] - line) <= slack) {
                cell->corners[i][axis] = line;
            }
        }
    }
}

/* Where a projection is cut, a cell's corners may lie at opposite ends of the world. Then one of
 * its sides is far longer than another. A whole cell is that thin only next to a pole. */
static bool is_torn(const figure *cell) {
    const double most_stretch = 20;
    double shortest = INFINITY;
    double longest = 0;
    for (int i = 0; i < CORNERS; i++) {
        const double *from = cell->corners[i];
        const double *to = cell->corners[(i + 1) % CORNERS];
        double side = fabs(to[0] - from[0]) + fabs(to[1] - from[1]);
        shortest = side < shortest ? side : shortest;
        longest = side > longest ? side : longest;
    }
    return longest > most_stretch * shortest;
}

static wf_status share_cell(const sharing *grid, figure *cell, wf_cell at, double weight) {
    settle_corners(grid, cell);
    if (!is_convex(cell) || (grid->people->raster->overlay.foreign && is_torn(cell))) {
        return wf_send_to_centre(grid->people, at.x, at.y);
    }
    double left = 1;
    hand_out(grid, cell, weight, &left);
    if (left > 0 && grid->period > 0) {
        shift(cell, -grid->period);
        hand_out(grid, cell, weight, &left);
        shift(cell, 2 * grid->period);
        hand_out(grid, cell, weight, &left);
    }
    if (left > least_share) {
        wf_leave_outside(grid->people, weight * left);
    }
    return WF_OK;
}

/* ---- All cells ---- */

/* Fills in the corners of a band of the raster, row by row, as the grid's columns and rows. */
static wf_status find_corners(const sharing *grid, wf_window band, wf_position *corners) {
    const wf_loading *raster = grid->people->raster;
    const wf_frame *frame = &grid->people->dataset->frame;
    size_t count = 0;
    for (int y = band.y; y <= band.y + band.height; y++) {
        for (int x = band.x; x <= band.x + band.width; x++) {
            corners[count++] = wf_frame_to_world(&raster->dataset->frame, x, y);
        }
    }
    if (raster->overlay.foreign) {
        WF_TRY(wf_project(wf_dataset_crs(raster->dataset), wf_dataset_crs(grid->people->dataset),
                          corners, count, raster->error));
    }
    double middle = wf_frame_to_world(frame, grid->sizes[0] / 2.0, grid->sizes[1] / 2.0).x;
    for (size_t i = 0; i < count; i++) {
        corners[i].x = frame->degrees ? wf_longitude_near(corners[i].x, middle) : corners[i].x;
        corners[i] = wf_frame_to_grid(frame, corners[i]);
    }
    return WF_OK;
}

static wf_status share_band(const sharing *grid, wf_window band, wf_position *corners) {
    WF_TRY(find_corners(grid, band, corners));
    for (int y = 0; y < band.height; y++) {
        const wf_position *above = corners + (size_t)y * ((size_t)band.width + 1);
        const wf_position *below = above + band.width + 1;
        for (int x = 0; x < band.width; x++) {
            wf_cell at = {band.x + x, band.y + y};
            double weight = wf_number_at(&grid->people->cells, at.x, at.y);
            if (weight > 0) {
                figure cell = {{{above[x].x, above[x].y},
                                {above[x + 1].x, above[x + 1].y},
                                {below[x + 1].x, below[x + 1].y},
                                {below[x].x, below[x].y}},
                               CORNERS};
                WF_TRY(share_cell(grid, &cell, at, weight));
            }
        }
    }
    return WF_OK;
}

/* A globe's rows are a whole turn, however its cells' size was rounded. */
static double period_of(const wf_dataset *dataset, int width) {
    if (!dataset->frame.degrees || wf_frame_is_turned(&dataset->frame)) {
        return 0;
    }
    return dataset->spans_globe ? width : 360 / fabs(dataset->frame.transform[1]);
}

wf_status wf_share_by_overlap(wf_population *people, wf_window window) {
    wf_map_info map = wf_map_describe(people->dataset->map);
    sharing grid = {people, {map.width, map.height}, period_of(people->dataset, map.width)};
    int rows = WF_POSITION_BATCH / (window.width + 1) - 1;
    assert(rows > 0);
    rows = rows < window.height ? rows : window.height;
    wf_position *corners =
        wf_allocate(((size_t)rows + 1) * ((size_t)window.width + 1), sizeof *corners);
    wf_status status = corners ? WF_OK : wf_no_memory(people->raster->error);
    for (int done = 0; !status && done < window.height; done += rows) {
        int height = rows < window.height - done ? rows : window.height - done;
        status = share_band(&grid, (wf_window){window.x, window.y + done, window.width, height},
                            corners);
    }
    wf_free(corners);
    return status;
}
