/* A grid's cells, as one image that fills the frame. A pixel that spans several cells is their
 * mean, so thin walls on a huge map fade rather than break up. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"

static const double least_ruled_cell = 14; /* pixels; hill shading is never ruled */

static int suitable_size(double cells) {
    if (cells <= 12) {
        return 480;
    }
    return cells <= 40 ? 720 : (int)fmin(1600, fmax(1100, cells));
}

static bool is_closed(const wf_picture *picture, wf_node node) {
    return picture->scene->closed && picture->scene->closed[node];
}

static bool lacks_data(const wf_picture *picture, int x, int y) {
    const uint8_t *bits = picture->scene->no_data;
    size_t node = (size_t)y * picture->info.width + x;
    return (bits && (bits[node / 8] >> node % 8 & 1)) ||
           (picture->info.grid.terrain && !isfinite(wf_row_heights(picture, y)[x]));
}

static wf_colour wall_colour(const wf_picture *picture, int x, int y) {
    wf_node node = (wf_node)y * picture->info.width + x;
    const wf_map *source = picture->scene->source;
    if (source && isfinite(wf_map_cost(source, node))) {
        return WF_CLEARANCE;
    }
    if (is_closed(picture, node)) {
        return WF_CLOSED;
    }
    return lacks_data(picture, x, y) ? WF_PAPER : WF_WALL;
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
                wf_colour colour = wall_colour(picture, x, y);
                picture->has_blanks |= colour == WF_PAPER;
                picture->has_walls |= colour == WF_WALL;
                picture->has_clearance |= colour == WF_CLEARANCE;
                picture->has_closed |= colour == WF_CLOSED;
            }
        }
    }
    wf_free(costs);
    if (picture->has_blanks || picture->info.grid.terrain) {
        picture->ground = WF_LAND;
    }
    return status;
}

wf_status wf_measure_grid(wf_picture *picture, wf_error *error) {
    wf_xy cell = wf_cell_size(picture, picture->info.height / 2);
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

static void colour_row(const wf_picture *picture, int y, const double *costs, wf_colour *colours) {
    double last_cost = -1;
    wf_colour ground = picture->ground;
    wf_colour shaded = picture->info.grid.terrain ? WF_ALL_GROUND : 0;
    for (int x = 0; x < picture->info.width; x++) {
        if (isinf(costs[x])) {
            colours[x] = wall_colour(picture, x, y);
            continue;
        }
        if (costs[x] != last_cost && wf_shows_ground(picture)) {
            last_cost = costs[x];
            ground = wf_ground_colour(picture, wf_cost_share(picture, last_cost));
        }
        wf_node node = (wf_node)y * picture->info.width + x;
        colours[x] = shaded | wf_layer_colour(picture, node, ground);
    }
}

/* The cells behind one pixel of a row, and the sum of each byte of their colours. */
typedef struct mixture {
    wf_span columns;
    uint64_t sums[sizeof(wf_colour)];
} mixture;

static void add_row(const wf_picture *picture, const wf_colour *colours, mixture *row) {
    for (mixture *pixel = row; pixel < row + picture->width; pixel++) {
        for (int column = pixel->columns.first; column < pixel->columns.end; column++) {
            for (size_t i = 0; i < sizeof *colours; i++) {
                pixel->sums[i] += (uint8_t)(colours[column] >> 8 * i);
            }
        }
    }
}

/* Leaves the mixture empty, for the next row. */
static wf_colour take_mean(mixture *pixel, int rows) {
    double share = 1 / ((double)rows * (pixel->columns.end - pixel->columns.first));
    wf_colour colour = 0;
    for (size_t i = 0; i < sizeof colour; i++) {
        colour |= (wf_colour)lrint((double)pixel->sums[i] * share) << 8 * i;
        pixel->sums[i] = 0;
    }
    return colour;
}

static wf_status colour_cells(const wf_picture *picture, wf_colour *pixels, wf_error *error) {
    int width = picture->info.width;
    double *costs = wf_allocate(width, sizeof *costs);
    wf_colour *colours = wf_allocate(width, sizeof *colours);
    mixture *mixtures = wf_allocate(picture->width, sizeof *mixtures);
    wf_status status = costs && colours && mixtures ? WF_OK : wf_no_memory(error);
    for (int x = 0; x < picture->width && status == WF_OK; x++) {
        mixtures[x] = (mixture){.columns = wf_cells_behind(x, picture->width, width)};
    }
    for (int y = 0; y < picture->height && status == WF_OK; y++) {
        wf_span rows = wf_cells_behind(y, picture->height, picture->info.height);
        for (int row = rows.first; row < rows.end && status == WF_OK; row++) {
            status = wf_grid_read(picture->scene->map, 0, row, width, 1, costs, error);
            if (status == WF_OK) {
                colour_row(picture, row, costs, colours);
                add_row(picture, colours, mixtures);
            }
        }
        for (int x = 0; x < picture->width; x++) {
            *pixels++ = take_mean(&mixtures[x], rows.end - rows.first);
        }
    }
    wf_free(costs);
    wf_free(colours);
    wf_free(mixtures);
    return status;
}

static wf_node node_behind(const wf_picture *picture, int x, int y) {
    int column = wf_cells_behind(x, picture->width, picture->info.width).first;
    int row = wf_cells_behind(y, picture->height, picture->info.height).first;
    return (wf_node)row * picture->info.width + column;
}

static bool is_blank(const wf_picture *picture, wf_node node) {
    if (!picture->has_blanks || isfinite(wf_map_cost(picture->scene->map, node))) {
        return false;
    }
    wf_cell cell = wf_grid_cell(picture->scene->map, node);
    return wall_colour(picture, cell.x, cell.y) == WF_PAPER;
}

static bool is_border(const uint32_t *catchments, wf_node a, wf_node b) {
    return catchments && catchments[a] != catchments[b] && catchments[a] != UINT32_MAX &&
           catchments[b] != UINT32_MAX;
}

/* How dark a line runs between two cells: faint between any that are large enough, and stronger
 * round the land that has data and between catchments. */
static double border_depth(const wf_picture *picture, wf_node a, wf_node b, bool ruled) {
    if (a == b) {
        return 0;
    }
    if (is_border(picture->scene->catchments, a, b)) {
        return 0.7;
    }
    bool blank = is_blank(picture, a);
    if (blank != is_blank(picture, b)) {
        return 0.45;
    }
    return ruled && !blank ? 0.12 : 0;
}

static void add_borders(const wf_picture *picture, wf_colour *pixels) {
    bool ruled =
        fmin(picture->scale.x, picture->scale.y) >= least_ruled_cell && !picture->info.grid.terrain;
    if (!ruled && !picture->scene->catchments && !picture->has_blanks) {
        return;
    }
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            wf_node here = node_behind(picture, x, y);
            wf_node west = x > 0 ? node_behind(picture, x - 1, y) : here;
            wf_node north = y > 0 ? node_behind(picture, x, y - 1) : here;
            double share = fmax(border_depth(picture, here, west, ruled),
                                border_depth(picture, here, north, ruled));
            if (share > 0) {
                wf_colour *pixel = &pixels[(size_t)y * picture->width + x];
                *pixel = wf_mix(*pixel, WF_INK, share);
            }
        }
    }
}

static void mirror(const wf_picture *picture, wf_colour *pixels) {
    size_t width = picture->width;
    size_t height = picture->height;
    for (size_t y = 0; y < height; y++) {
        wf_colour *row = pixels + (picture->scene->south_up ? height - 1 - y : y) * width;
        for (size_t x = 0; x < width; x++) {
            wf_colour *here = pixels + y * width + x;
            wf_colour *there = row + (picture->scene->east_left ? width - 1 - x : x);
            if (here < there) {
                wf_colour kept = *here;
                *here = *there;
                *there = kept;
            }
        }
    }
}

static wf_status fill_image(const wf_picture *picture, wf_colour *pixels, wf_error *error) {
    WF_TRY(colour_cells(picture, pixels, error));
    WF_TRY(wf_add_regions(picture, pixels, error));
    if (picture->info.grid.terrain) {
        WF_TRY(wf_shade_relief(picture, pixels, error));
    }
    add_borders(picture, pixels);
    mirror(picture, pixels);
    return WF_OK;
}

wf_status wf_paint_grid(wf_picture *picture, wf_error *error) {
    wf_colour *pixels = wf_allocate((size_t)picture->width * picture->height, sizeof *pixels);
    if (!pixels) {
        return wf_no_memory(error);
    }
    wf_status status = fill_image(picture, pixels, error);
    if (status == WF_OK) {
        picture->cairo->image(picture->page, wf_frame_area(picture, 0), pixels);
    }
    wf_free(pixels);
    return status;
}
