/* Hill shading, with light from the upper left of the page.
 *
 * Heights are first averaged to the pixels, where those are coarser than the cells, so that a huge
 * map shows its hills and not their noise. Grades are then scaled to one typical steepness: cells
 * of a kilometre smooth every slope, and a canyon's walls would be all black or white. Level ground
 * keeps its colour exactly. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"

/* The mean grade after scaling. These were chosen by eye, on cells of 30 m and of 1 km. */
static const double typical_grade = 0.35;
static const double most_exaggeration = 20; /* so that a plain stays a plain */

/* How far the deepest shadow moves a colour toward black, and the brightest light toward white. */
typedef struct contrast {
    double shadow;
    double light;
} contrast;

/* Bands must still match their legend, while bare ground can take more. */
static const contrast on_heat = {0.23, 0.16};
static const contrast on_ground = {0.42, 0.45};

/* A value for each block of cells: a cell, or all those behind a pixel. */
typedef struct blocks {
    int width;
    int height;
    float *values;
} blocks;

static float *row_of(blocks all, int y) {
    return all.values + (size_t)y * all.width;
}

/* NaN if no cell has a height. */
static double mean_height(const wf_picture *picture, wf_span columns, wf_span rows) {
    double sum = 0;
    size_t count = 0;
    for (int y = rows.first; y < rows.end; y++) {
        const double *heights = wf_row_heights(picture, y);
        for (int x = columns.first; x < columns.end; x++) {
            bool known = isfinite(heights[x]);
            sum += known ? heights[x] : 0;
            count += known;
        }
    }
    return count > 0 ? sum / (double)count : NAN;
}

static void average_heights(const wf_picture *picture, blocks heights) {
    for (int y = 0; y < heights.height; y++) {
        wf_span rows = wf_cells_behind(y, heights.height, picture->info.height);
        for (int x = 0; x < heights.width; x++) {
            wf_span columns = wf_cells_behind(x, heights.width, picture->info.width);
            row_of(heights, y)[x] = (float)mean_height(picture, columns, rows);
        }
    }
}

/* A block's height and the place of its centre along one axis, in cells. */
typedef struct spot {
    double height;
    double at;
} spot;

static spot spot_at(const float *height, ptrdiff_t stride, int block, int step, int count,
                    int cells) {
    if (block + step < 0 || block + step >= count || isnan(height[step * stride])) {
        step = 0;
    }
    wf_span span = wf_cells_behind(block + step, count, cells);
    return (spot){height[step * stride], (span.first + span.end) / 2.0};
}

/* The rise for each cell, between a block's two neighbours along one axis. The block itself stands
 * in for one that is missing. */
static double rise_at(const float *height, ptrdiff_t stride, int block, int count, int cells) {
    spot before = spot_at(height, stride, block, -1, count, cells);
    spot after = spot_at(height, stride, block, 1, count, cells);
    double rise = (after.height - before.height) / (after.at - before.at);
    return isfinite(rise) ? rise : 0;
}

/* Toward the right and the bottom of the page. */
static wf_xy grade_at(const wf_picture *picture, blocks heights, int x, int y) {
    const wf_map_info *info = &picture->info;
    const float *height = &row_of(heights, y)[x];
    wf_xy cell = wf_cell_size(picture, wf_cells_behind(y, heights.height, info->height).first);
    double metres = info->grid.terrain->unit;
    double across = rise_at(height, 1, x, heights.width, info->width) / (cell.x * metres);
    double down =
        rise_at(height, heights.width, y, heights.height, info->height) / (cell.y * metres);
    return (wf_xy){picture->scene->east_left ? -across : across,
                   picture->scene->south_up ? -down : down};
}

/* Level ground, such as a sea, has no say. */
static double exaggeration(const wf_picture *picture, blocks heights) {
    double sum = 0;
    size_t count = 0;
    for (int y = 0; y < heights.height; y++) {
        for (int x = 0; x < heights.width; x++) {
            wf_xy grade = grade_at(picture, heights, x, y);
            double steepness = sqrt(grade.x * grade.x + grade.y * grade.y);
            sum += steepness;
            count += steepness > 0;
        }
    }
    return sum > 0 ? fmin(most_exaggeration, typical_grade * (double)count / sum) : 1;
}

/* Lambert's law for a sun 45 degrees high: -1 in full shadow, 0 if level, 1 facing the sun. */
static double light_on(wf_xy grade) {
    double to_level =
        (1 + (grade.x + grade.y) * M_SQRT1_2) / sqrt(1 + grade.x * grade.x + grade.y * grade.y);
    return to_level > 1 ? (to_level - 1) / (M_SQRT2 - 1) : fmax(to_level, 0) - 1;
}

static void cast_light(const wf_picture *picture, blocks heights, blocks light) {
    double factor = exaggeration(picture, heights);
    for (int y = 0; y < light.height; y++) {
        for (int x = 0; x < light.width; x++) {
            wf_xy grade = grade_at(picture, heights, x, y);
            row_of(light, y)[x] = (float)light_on((wf_xy){factor * grade.x, factor * grade.y});
        }
    }
}

/* The two blocks on either side of a pixel's centre, and the share of the second. */
typedef struct blend {
    int first;
    int second;
    double share;
} blend;

static blend blend_at(int pixel, int pixels, int count) {
    double at = fmax(0, (pixel + 0.5) * count / pixels - 0.5);
    int first = (int)at;
    return (blend){first, first + 1 < count ? first + 1 : first, at - first};
}

static double blended(const float *values, blend along) {
    return values[along.first] + (values[along.second] - values[along.first]) * along.share;
}

static void shade_pixels(const wf_picture *picture, blocks light, wf_colour *pixels) {
    contrast most = picture->scene->heat ? on_heat : on_ground;
    for (int y = 0; y < picture->height; y++) {
        blend down = blend_at(y, picture->height, light.height);
        for (int x = 0; x < picture->width; x++, pixels++) {
            blend across = blend_at(x, picture->width, light.width);
            double above = blended(row_of(light, down.first), across);
            double below = blended(row_of(light, down.second), across);
            double lit = (above + (below - above) * down.share) * wf_ground_share(*pixels);
            *pixels = lit > 0 ? wf_mix(*pixels, WF_PAPER, most.light * lit)
                              : wf_mix(*pixels, 0x000000, -most.shadow * lit);
        }
    }
}

wf_status wf_shade_relief(const wf_picture *picture, wf_colour *pixels, wf_error *error) {
    int width = (int)fmin(picture->width, picture->info.width);
    int height = (int)fmin(picture->height, picture->info.height);
    size_t count = (size_t)width * height;
    float *values = wf_allocate(2 * count, sizeof *values);
    if (!values) {
        return wf_no_memory(error);
    }
    blocks heights = {width, height, values};
    blocks light = {width, height, values + count};
    average_heights(picture, heights);
    cast_light(picture, heights, light);
    shade_pixels(picture, light, pixels);
    wf_free(values);
    return WF_OK;
}
