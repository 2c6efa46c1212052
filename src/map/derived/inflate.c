/* Grids with their walls grown by an agent's radius.
 *
 * Distances to the nearest wall are exact: the nearest in each column, then along each row the
 * lower envelope of parabolas (Felzenszwalb and Huttenlocher, 2012). A cell depends only on cells
 * within reach, so an edit is followed by working out that much around it again. */
#include "base/elementary.h"
#include "base/error.h"
#include "base/memory.h"
#include "map/edit.h"

enum { NO_WALL = UINT16_MAX };

typedef struct window {
    const wf_grid *source;
    wf_inflation inflation;
    wf_box cells;   /* to work out */
    wf_box walls;   /* within reach of those */
    int width;      /* of walls */
    uint16_t *rows; /* for each cell of walls, the rows to the nearest wall in its column */
    int *apexes;    /* the envelope: the columns of its parabolas, and where each takes over */
    double *starts;
    double *costs;
} window;

wf_inflation wf_inflation_defaults(void) {
    return (wf_inflation){.penalty = 3, .decay = 10};
}

static wf_box within_reach(const wf_grid *grid, const wf_inflation *inflation, wf_box box) {
    double reach = wf_max(inflation->radius, inflation->reach);
    return wf_grid_around(grid, box,
                          (int)wf_min(reach / grid->steps.shortest[WF_ACROSS] + 1, grid->width),
                          (int)wf_min(reach / grid->steps.shortest[WF_DOWN] + 1, grid->height));
}

static void measure_columns(window *w) {
    int height = w->walls.y1 - w->walls.y0 + 1;
    uint16_t *row = w->rows;
    for (int y = 0; y < height; y++, row += w->width) {
        for (int x = 0; x < w->width; x++) {
            int above = y ? wf_min_int(row[x - w->width] + 1, NO_WALL) : NO_WALL;
            wf_cell at = {w->walls.x0 + x, w->walls.y0 + y};
            bool open = wf_grid_is_open(w->source, wf_fold(w->source, at));
            row[x] = (uint16_t)(open ? above : 0);
        }
    }
    for (int y = height - 2; y >= 0; y--) {
        row = w->rows + (ptrdiff_t)y * w->width;
        for (int x = 0; x < w->width; x++) {
            row[x] = (uint16_t)wf_min_int(row[x], row[x + w->width] + 1);
        }
    }
}

/* Gives the number of parabolas. Lengths are in cell widths; `aspect` is the height of a cell. */
static int find_envelope(window *w, const uint16_t *rows, double aspect, double reach) {
    int count = 0;
    for (int x = 0; x < w->width; x++) {
        double rise = rows[x] * aspect;
        if (rows[x] == NO_WALL || rise > reach) {
            continue;
        }
        double start = -INFINITY;
        for (; count > 0; count--) {
            int other = w->apexes[count - 1];
            double other_rise = rows[other] * aspect;
            start = ((rise * rise - other_rise * other_rise) / (x - other) + x + other) / 2;
            if (start > w->starts[count - 1]) {
                break;
            }
        }
        w->apexes[count] = x;
        w->starts[count++] = start;
    }
    return count;
}

static void inflate_row(window *w, int y) {
    const wf_inflation *inflation = &w->inflation;
    const uint16_t *rows = w->rows + (ptrdiff_t)(y - w->walls.y0) * w->width;
    double cell_width = w->source->steps.lengths[WF_ACROSS][y];
    double aspect = w->source->steps.lengths[WF_DOWN][y] / cell_width;
    double radius = wf_generous(inflation->radius / cell_width);
    double reach = wf_max(radius, wf_generous(inflation->reach / cell_width));
    int count = find_envelope(w, rows, aspect, reach);
    int cells = w->cells.x1 - w->cells.x0 + 1;
    wf_store_read(w->source, w->cells.x0, y, cells, w->costs);
    for (int i = 0, piece = 0; count && i < cells; i++) {
        int x = w->cells.x0 - w->walls.x0 + i;
        while (piece + 1 < count && w->starts[piece + 1] < x) {
            piece++;
        }
        double run = x - w->apexes[piece];
        double rise = rows[w->apexes[piece]] * aspect;
        double squared = run * run + rise * rise;
        if (squared <= radius * radius) {
            w->costs[i] = INFINITY;
        } else if (squared <= reach * reach) {
            double beyond = sqrt(squared) * cell_width - inflation->radius;
            double factor = 1 + inflation->penalty * wf_decay(inflation->decay * beyond);
            w->costs[i] = wf_min(w->costs[i] * factor, WF_MAX_COST);
        }
    }
}

/* Works out a box of an inflated grid: a new one's rows are loaded, an old one's edited. */
static wf_status inflate_box(wf_map *map, wf_box cells, bool is_new, wf_error *error) {
    window w = {.source = &map->source->grid, .inflation = map->inflation, .cells = cells};
    w.walls = within_reach(w.source, &w.inflation, cells);
    w.width = w.walls.x1 - w.walls.x0 + 1;
    w.rows = wf_allocate((size_t)wf_box_area(w.walls), sizeof *w.rows);
    w.apexes = wf_allocate((size_t)w.width, sizeof *w.apexes);
    w.starts = wf_allocate((size_t)w.width, sizeof *w.starts);
    w.costs = wf_allocate((size_t)w.width, sizeof *w.costs);
    wf_status status = w.rows && w.apexes && w.starts && w.costs ? WF_OK : wf_no_memory(error);
    if (status == WF_OK) {
        measure_columns(&w);
    }
    for (int y = cells.y0; status == WF_OK && y <= cells.y1; y++) {
        inflate_row(&w, y);
        status = is_new ? wf_grid_load_row(map, y, w.costs, error)
                        : wf_edit_row(map, cells.x0, y, cells.x1 - cells.x0 + 1, w.costs, error);
    }
    wf_free(w.rows);
    wf_free(w.apexes);
    wf_free(w.starts);
    wf_free(w.costs);
    return status;
}

wf_status wf_grid_inflate(const wf_map *source, const wf_inflation *inflation, wf_map **inflated,
                          wf_error *error) {
    *inflated = NULL;
    wf_inflation size = inflation ? *inflation : wf_inflation_defaults();
    if (!wf_map_grid(source)) {
        return wf_fail(error, WF_UNSUPPORTED, "an agent's radius needs a grid");
    }
    const double values[] = {size.radius, size.reach, size.penalty, size.decay};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        if (!(values[i] >= 0 && values[i] <= WF_MAX_COST)) {
            return wf_fail(error, WF_INVALID,
                           "radius, reach, penalty and decay must be from 0 to 1e60");
        }
    }
    if (size.reach > 0 && size.reach <= size.radius) {
        return wf_fail(error, WF_INVALID,
                       "--reach must be more than --radius, as both are measured from walls");
    }
    wf_grid_options options = source->grid.options;
    options.allow_zero = true;
    wf_map *map = NULL;
    wf_status status =
        wf_grid_begin(source->grid.width, source->grid.height, &options, &map, error);
    if (status != WF_OK) {
        return status;
    }
    map->source = source;
    map->source_version = source->journal.version;
    map->inflation = size;
    status = inflate_box(map, wf_grid_box(&map->grid), true, error);
    if (status != WF_OK) {
        wf_map_free(map);
        return status;
    }
    wf_grid_seal(map);
    *inflated = map;
    return WF_OK;
}

/* Works out again the cells for which a box from within_reach stands. */
static wf_status inflate_again(wf_map *map, wf_box box, wf_error *error) {
    wf_box pieces[4];
    int count = wf_fold_box(&map->grid, box, pieces);
    wf_status status = WF_OK;
    for (int i = 0; status == WF_OK && i < count; i++) {
        status = inflate_box(map, pieces[i], false, error);
    }
    return status;
}

static wf_box reached_by_change(const wf_map *map, uint64_t version) {
    return within_reach(&map->grid, &map->inflation,
                        wf_journal_at(&map->source->journal, version)->box);
}

/* Takes the source's changes one by one, or the box around them all if that is less. */
static wf_status follow_changes(wf_map *map, wf_error *error) {
    const wf_journal *journal = &map->source->journal;
    if (!wf_journal_covers(journal, map->source_version)) {
        return inflate_again(map, wf_grid_box(&map->grid), error);
    }
    wf_box all = reached_by_change(map, map->source_version);
    double separate_cells = 0;
    for (uint64_t version = map->source_version; version < journal->version; version++) {
        wf_box box = reached_by_change(map, version);
        all = wf_box_union(all, box);
        separate_cells += wf_box_area(box);
    }
    if (wf_box_area(all) <= separate_cells) {
        return inflate_again(map, all, error);
    }
    wf_status status = WF_OK;
    for (uint64_t version = map->source_version; status == WF_OK && version < journal->version;
         version++) {
        status = inflate_again(map, reached_by_change(map, version), error);
    }
    return status;
}

wf_status wf_grid_follow(wf_map *inflated, wf_error *error) {
    if (!inflated->source || inflated->source_version == inflated->source->journal.version) {
        return WF_OK;
    }
    if (!wf_journal_begin(&inflated->journal)) {
        return wf_no_memory(error);
    }
    wf_status status = follow_changes(inflated, error);
    if (status == WF_OK) {
        inflated->source_version = inflated->source->journal.version;
    }
    return wf_end_edit(inflated, status);
}
