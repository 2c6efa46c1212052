/* wayfield info: how a file was read. */
#include "output/drawing.h"
#include "output/json.h"
#include "output/print.h"
#include "system.h"

#include <math.h>

/* ---- What only one kind of map has ---- */

/* By a grid's wf_wrap, or NULL if none of its edges are joined. */
static const char *joined_edges(const workspace *work) {
    static const char *const edges[] = {[WF_WRAP_X] = "left and right",
                                        [WF_WRAP_Y] = "top and bottom",
                                        [WF_WRAP_XY] = "left and right, top and bottom"};
    return edges[work->info.grid.wrap];
}

static void put_grid_size(const workspace *work, json_t *object) {
    put(object, "width", count_json(work->info.width));
    put(object, "height", count_json(work->info.height));
    if (joined_edges(work)) {
        put(object, "joined", json_string(joined_edges(work)));
    }
}

static void put_graph_size(const workspace *work, json_t *object) {
    put(object, "nodes", count_json(work->info.node_count));
    put(object, "edges", count_json(work->info.edge_count));
    put(object, "directed", json_boolean(work->about.directed));
}

static void print_grid_size(const workspace *work, const wf_map_survey *survey) {
    const wf_map_info *info = &work->info;
    print_line("size", "%d x %d cells (columns by rows)", info->width, info->height);
    print_line("walls", "%zu (%.1f%%)%s", survey->walls,
               100 * (double)survey->walls / (double)info->node_count,
               work->map != work->source ? ", with the clearance" : "");
    if (joined_edges(work)) {
        print_line("joined", "%s", joined_edges(work));
    }
}

static void print_graph_size(const workspace *work, const wf_map_survey *survey) {
    (void)survey;
    const wf_map_info *info = &work->info;
    print_line("size", "%zu node%s, %zu edge%s", info->node_count, plural(info->node_count),
               info->edge_count, plural(info->edge_count));
}

static void print_point_set_size(const workspace *work, const wf_map_survey *survey) {
    (void)survey;
    size_t count = work->info.node_count;
    print_line("size", "%zu point%s, each joined to every other", count, plural(count));
}

static void print_grid_units(const workspace *work) {
    const wf_grid_options *grid = &work->info.grid;
    const char *unit = wf_length_unit(work->dataset);
    int middle = work->info.height / 2;
    if (!unit) {
        print_line("units", "cells");
    } else if (grid->row_widths) {
        print_line("units", "%s; a cell of the middle row is %.7g x %.7g", unit,
                   grid->row_widths[middle], grid->row_heights[middle]);
    } else {
        print_line("units", "%s; a cell is %.7g x %.7g", unit, grid->cell_width, grid->cell_height);
    }
}

static const struct {
    void (*put_size)(const workspace *work, json_t *object);
    void (*print_size)(const workspace *work, const wf_map_survey *survey);
} by_kind[] = {
    [WF_GRID] = {put_grid_size, print_grid_size},
    [WF_GRAPH] = {put_graph_size, print_graph_size},
    [WF_POINTS] = {put_graph_size, print_point_set_size},
};

/* ---- Terrain ---- */

typedef struct heights {
    double lowest; /* NaN if no cell has a height */
    double highest;
} heights;

static heights heights_of(const workspace *work) {
    const wf_array *cells = &work->info.grid.terrain->elevation;
    ptrdiff_t stride = cells->row_stride / (ptrdiff_t)sizeof(double);
    heights range = {NAN, NAN};
    for (int y = 0; y < cells->height; y++) {
        const double *row = (const double *)cells->data + y * (stride ? stride : cells->width);
        for (int x = 0; x < cells->width; x++) {
            if (isfinite(row[x])) {
                range = (heights){fmin(range.lowest, row[x]), fmax(range.highest, row[x])};
            }
        }
    }
    return range;
}

static const char *const slope_names[] = {[WF_SLOPE_NONE] = "none",
                                          [WF_SLOPE_TOBLER] = "tobler",
                                          [WF_SLOPE_LANGMUIR] = "langmuir",
                                          [WF_SLOPE_TABLE] = "table"};

static json_t *terrain_json(const workspace *work) {
    const wf_terrain *terrain = work->info.grid.terrain;
    heights range = heights_of(work);
    json_t *object = json_object();
    put(object, "lowest", number_json(range.lowest));
    put(object, "highest", number_json(range.highest));
    put(object, "slope", json_string(slope_names[terrain->slope]));
    put(object, "max_grade", number_json(terrain->max_grade));
    return object;
}

static void print_terrain(const workspace *work) {
    const wf_terrain *terrain = work->info.grid.terrain;
    heights range = heights_of(work);
    if (!isnan(range.lowest)) {
        print_line("heights", "%.7g to %.7g m", range.lowest, range.highest);
    }
    const wf_slope_table *table = &terrain->table;
    if (terrain->slope == WF_SLOPE_TABLE) {
        print_line("slope", "a table of %s from %.7g to %.7g",
                   table->degrees ? "degrees" : "grades", table->grades[0],
                   table->grades[table->count - 1]);
    } else {
        print_line("slope", "%s", slope_names[terrain->slope]);
    }
    if (isfinite(terrain->max_grade)) {
        print_line("max grade", "%.7g", terrain->max_grade);
    }
}

/* ---- Any map ---- */

/* What follows a cell's or an edge's cost, if that is a time. */
static short_text cost_unit(const workspace *work) {
    short_text unit = {""};
    const char *length = wf_length_unit(work->dataset);
    if (work->about.seconds && work->kind->has_cells) {
        snprintf(unit.text, sizeof unit.text, " s/%s", length ? length : "cell");
    } else if (work->about.seconds) {
        unit = (short_text){" s"};
    }
    return unit;
}

static json_t *info_json(const workspace *work, const wf_map_survey *survey) {
    const wf_frame *frame = work->about.frame;
    json_t *object = json_object();
    put(object, "format", json_string(work->about.format));
    put(object, "kind", json_string(work->kind->name));
    by_kind[work->info.kind].put_size(work, object);
    put(object, "walls", count_json(survey->walls));
    put(object, "regions", count_json(survey->regions));
    put(object, "min_cost", number_json(survey->cheapest));
    put(object, "max_cost", number_json(survey->dearest));
    if (frame) {
        json_t *transform = json_array();
        for (size_t i = 0; i < COUNT(frame->transform); i++) {
            append(transform, number_json(frame->transform[i]));
        }
        put(object, "unit", json_string(frame->unit));
        put(object, "transform", transform);
    }
    if (work->info.grid.terrain) {
        put(object, "terrain", terrain_json(work));
    }
    json_t *facts = json_object();
    for (size_t i = 0; i < work->about.fact_count; i++) {
        put(facts, work->about.facts[i].name, json_string(work->about.facts[i].value));
    }
    put(object, "facts", facts);
    return object;
}

static void print_info(const workspace *work, const wf_map_survey *survey) {
    static const char *const points[] = {[WF_COORDS_AUTO] = "node ids",
                                         [WF_COORDS_CELL] =
                                             "x,y is column and row, from 0 at the top left",
                                         [WF_COORDS_WORLD] = "x,y in the map's own coordinates",
                                         [WF_COORDS_LONLAT] = "longitude,latitude in degrees"};
    for (size_t i = 0; i < work->about.fact_count; i++) {
        make_room_for_label(work->about.facts[i].name);
    }
    print_line("format", "%s", work->about.format);
    print_reading(work);
    by_kind[work->info.kind].print_size(work, survey);
    if (survey->cheapest < survey->dearest) {
        print_line("costs", "%.7g to %.7g%s", survey->cheapest, survey->dearest,
                   cost_unit(work).text);
    } else if (!isnan(survey->cheapest)) {
        print_line("costs", "all %.7g%s", survey->cheapest, cost_unit(work).text);
    }
    if (work->info.grid.terrain) {
        print_terrain(work);
    }
    print_line("regions", "%zu", survey->regions);
    if (work->kind->has_cells) {
        print_grid_units(work);
    }
    print_line("points", "%s", points[work->about.coords]);
    for (size_t i = 0; i < work->about.fact_count; i++) {
        print_line(work->about.facts[i].name, "%s", work->about.facts[i].value);
    }
}

static int run(const settings *given) {
    workspace work = workspace_load(given);
    workspace_prepare(&work);
    wf_map_survey survey;
    check(wf_map_take_survey(work.map, &survey, &last_error));

    wf_sketch *sketch = begin_sketch(&work);
    wf_sketch_scene(sketch)->title = file_name(given->files.items[0]);
    save_picture(&work, sketch);
    if (given->json) {
        print_json(&work, info_json(&work, &survey), NULL);
    } else {
        print_info(&work, &survey);
    }
    print_drawing(&work, sketch);
    wf_sketch_free(sketch);
    workspace_free(&work);
    return EXIT_ANSWERED;
}

const command info_command = {
    .bit = INFO,
    .name = "info",
    .synopsis = "MAP",
    .summary = "how a file was read: size, walls, costs, terrain, regions and units",
    .details = "Shows how the file was understood. Regions are the parts that no route joins,\n"
               "under the movement rules and the --radius given.",
    .example = "examples/robot.yaml --radius 0.2 --picture map.png",
    .most_files = 1,
    .run = run,
};
