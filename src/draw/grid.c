/* A grid's cells, as one image that fills the frame. A pixel that spans several cells is their
 * mean, so thin walls on a huge map fade rather than break up. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"
#include <string.h>

static const double least_ruled_cell = 14; /* pixels */

wf_xy wf_cell_shape(const wf_picture *picture) {
    const wf_grid_options *grid = &picture->info.grid;
    int middle = picture->info.height / 2;
    if (grid->row_widths) {
        return (wf_xy){grid->row_widths[middle], grid->row_heights[middle]};
    }
    return (wf_xy){grid->cell_width, grid->cell_height};
}

static int suitable_size(double cells) {
    if (cells <= 12) {
        return 480;
    }
    return cells <= 40 ? 720 : (int)fmin(1600, fmax(1100, cells));
}

static bool is_closed(const wf_picture *picture, wf_node node) {
    return picture->scene->closed && picture->scene->closed[node];
}

static wf_colour wall_colour(const wf_picture *picture, wf_node node) {
    const wf_map *source = picture->scene->source;
    if (source && isfinite(wf_map_cost(source, node))) {
        return WF_CLEARANCE;
    }
    return is_closed(picture, node) ? WF_CLOSED : WF_WALL;
}

static wf_status survey(wf_picture *picture, wf_error *error) {
    int width = picture->info.width;
    double *costs = wf_allocate(width, sizeof *costs);
    wf_status status = costs ? WF_OK : wf_no_memory(error);
    for (int y = 0; y < picture->info.height && status == WF_OK; y++) {
        status = wf_grid_read(picture->scene->map, 0, y, width, 1, costs, error);
        for (int x = 0; x < width && status == WF_OK; x++) {
            wf_widen(&picture->cost, costs[x]);
            if (isinf(costs[x])) {
                wf_colour colour = wall_colour(picture, (wf_node)y * width + x);
                picture->has_walls |= colour == WF_WALL;
                picture->has_clearance |= colour == WF_CLEARANCE;
                picture->has_closed |= colour == WF_CLOSED;
            }
        }
    }
    wf_free(costs);
    return status;
}

wf_status wf_measure_grid(wf_picture *picture, wf_error *error) {
    wf_xy cell = wf_cell_shape(picture);
    wf_xy shape = {cell.x / fmax(cell.x, cell.y), cell.y / fmax(cell.x, cell.y)};
    double longer = fmax(picture->info.width * shape.x, picture->info.height * shape.y);
    double pixels = (picture->scene->size ? picture->scene->size : suitable_size(longer)) / longer;
    if (pixels > 1 && cell.x == cell.y) {
        pixels = floor(pixels); /* all cells come out the same size */
    }
    picture->width = (int)fmax(1, round(picture->info.width * shape.x * pixels));
    picture->height = (int)fmax(1, round(picture->info.height * shape.y * pixels));
    picture->scale = (wf_xy){(double)picture->width / picture->info.width,
                             (double)picture->height / picture->info.height};
    return survey(picture, error);
}

/* The cells behind a pixel along one axis: at least one. */
typedef struct span {
    int first;
    int end;
} span;

static span cells_behind(int pixel, int pixels, int cells) {
    span cover = {(int)((int64_t)pixel * cells / pixels),
                  (int)((int64_t)(pixel + 1) * cells / pixels)};
    if (cover.end == cover.first) {
        cover.end++;
    }
    return cover;
}

static void colour_row(const wf_picture *picture, int y, const double *costs, wf_colour *colours) {
    double last_cost = -1;
    wf_colour ground = WF_GROUND;
    for (int x = 0; x < picture->info.width; x++) {
        wf_node node = (wf_node)y * picture->info.width + x;
        if (isinf(costs[x])) {
            colours[x] = wall_colour(picture, node);
            continue;
        }
        if (costs[x] != last_cost && !picture->scene->heat) {
            last_cost = costs[x];
            ground = wf_ground_colour(wf_cost_share(picture, last_cost));
        }
        colours[x] = wf_layer_colour(picture, node, ground);
    }
}

/* Adds one row of cells to the channel sums of a row of pixels. */
static void add_row(const wf_picture *picture, const wf_colour *colours, double *sums) {
    for (int x = 0; x < picture->width; x++) {
        span columns = cells_behind(x, picture->width, picture->info.width);
        double share = 1.0 / (columns.end - columns.first);
        for (int column = columns.first; column < columns.end; column++) {
            for (int i = 0; i < 3; i++) {
                sums[3 * x + i] += share * wf_channel(colours[column], i);
            }
        }
    }
}

static wf_colour mean_colour(const double sums[3], int count) {
    wf_colour colour = 0;
    for (int i = 0; i < 3; i++) {
        colour = colour << 8 | (wf_colour)lrint(sums[i] / count);
    }
    return colour;
}

static wf_status colour_cells(const wf_picture *picture, wf_colour *pixels, wf_error *error) {
    int width = picture->info.width;
    size_t channels = 3 * (size_t)picture->width;
    double *costs = wf_allocate(width, sizeof *costs);
    wf_colour *colours = wf_allocate(width, sizeof *colours);
    double *sums = wf_allocate(channels, sizeof *sums);
    wf_status status = costs && colours && sums ? WF_OK : wf_no_memory(error);
    for (int y = 0; y < picture->height && status == WF_OK; y++) {
        span rows = cells_behind(y, picture->height, picture->info.height);
        memset(sums, 0, channels * sizeof *sums);
        for (int row = rows.first; row < rows.end && status == WF_OK; row++) {
            status = wf_grid_read(picture->scene->map, 0, row, width, 1, costs, error);
            if (status == WF_OK) {
                colour_row(picture, row, costs, colours);
                add_row(picture, colours, sums);
            }
        }
        for (int x = 0; x < picture->width; x++) {
            pixels[(size_t)y * picture->width + x] =
                mean_colour(&sums[3 * x], rows.end - rows.first);
        }
    }
    wf_free(costs);
    wf_free(colours);
    wf_free(sums);
    return status;
}

static wf_node node_behind(const wf_picture *picture, int x, int y) {
    int column = cells_behind(x, picture->width, picture->info.width).first;
    int row = cells_behind(y, picture->height, picture->info.height).first;
    return (wf_node)row * picture->info.width + column;
}

static bool is_border(const uint32_t *catchments, wf_node a, wf_node b) {
    return catchments && catchments[a] != catchments[b] && catchments[a] != UINT32_MAX &&
           catchments[b] != UINT32_MAX;
}

/* Borders between catchments, and a faint rule between cells that are large enough. */
static void add_borders(const wf_picture *picture, wf_colour *pixels) {
    const uint32_t *catchments = picture->scene->catchments;
    bool ruled = fmin(picture->scale.x, picture->scale.y) >= least_ruled_cell;
    if (!ruled && !catchments) {
        return;
    }
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            wf_node here = node_behind(picture, x, y);
            wf_node west = x > 0 ? node_behind(picture, x - 1, y) : here;
            wf_node north = y > 0 ? node_behind(picture, x, y - 1) : here;
            double share = ruled && (here != west || here != north) ? 0.12 : 0;
            if (is_border(catchments, here, west) || is_border(catchments, here, north)) {
                share = 0.7;
            }
            if (share > 0) {
                wf_colour *pixel = &pixels[(size_t)y * picture->width + x];
                *pixel = wf_mix(*pixel, WF_INK, share);
            }
        }
    }
}

wf_status wf_paint_grid(wf_picture *picture, wf_error *error) {
    wf_colour *pixels = wf_allocate((size_t)picture->width * picture->height, sizeof *pixels);
    if (!pixels) {
        return wf_no_memory(error);
    }
    wf_status status = colour_cells(picture, pixels, error);
    if (status == WF_OK) {
        add_borders(picture, pixels);
        picture->cairo->image(picture->page, wf_frame_area(picture, 0), pixels);
    }
    wf_free(pixels);
    return status;
}
