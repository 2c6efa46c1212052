/* Loading a map: finding its format, running the reader, and making the grid. */
#include "io/frame.h"
#include "io/gis.h"
#include "io/read/ground.h"
#include "io/read/loading.h"
#include "io/read/places/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Those from SCEN on take no legend, and those from EDGES on are graphs. */
typedef enum format_code {
    MOVINGAI,
    GRID,
    JSON,
    NPY,
    IMAGE,
    COSTMAP,
    ROS,
    GIS,
    SCEN,
    EDGES,
    POINTS,
    DIMACS,
    ORLIB,
    TSPLIB,
    FORMATS
} format_code;

/* How a source is made ready for its reader. */
typedef wf_status preparation(wf_source *source, wf_error *error);

static const struct format {
    const char *name;
    wf_reader *read;
    preparation *prepare;
} formats[FORMATS] = {
    [MOVINGAI] = {"movingai", wf_read_movingai, wf_source_as_text},
    [GRID] = {"grid", wf_read_text_grid, wf_source_as_table},
    [JSON] = {"json", wf_read_json_grid, NULL},
    [NPY] = {"npy", wf_read_npy, NULL},
    [IMAGE] = {"image", wf_read_image, NULL},
    [COSTMAP] = {"costmap", wf_read_costmap, NULL},
    [ROS] = {"ros", wf_read_ros, wf_source_as_text},
    [GIS] = {"gis", wf_read_gis, NULL},
    [SCEN] = {"scen", wf_read_open_grid, wf_source_as_text},
    [EDGES] = {"edges", wf_read_edges, wf_source_as_table},
    [POINTS] = {"points", wf_read_points, NULL},
    [DIMACS] = {"dimacs", wf_read_dimacs, wf_source_as_text},
    [ORLIB] = {"orlib", wf_read_orlib, wf_source_as_text},
    [TSPLIB] = {"tsplib", wf_read_tsplib, wf_source_as_text},
};

/* FORMATS if there is none of that name. */
static format_code format_called(const char *name) {
    format_code format = 0;
    while (format < FORMATS && !wf_is_one_of(name, formats[format].name)) {
        format++;
    }
    return format;
}

const char *wf_first_text(const wf_source *source) {
    return source->next + strspn(source->next, " \t\n");
}

bool wf_first_word_is(const wf_source *source, const char *word) {
    const char *text = wf_first_text(source);
    return wf_starts_with(text, word) && wf_is_blank(text[strlen(word)]);
}

/* Of a text that says what it is by its first words; else FORMATS. A legend rules graphs out. */
static format_code marked_format(const wf_loading *loading) {
    static const struct {
        bool (*matches)(const wf_source *);
        format_code format;
    } tests[] = {
        {wf_is_movingai, MOVINGAI}, {wf_is_scenario, SCEN}, {wf_is_ascii_raster, GIS},
        {wf_is_ros, ROS},           {wf_is_tsplib, TSPLIB}, {wf_is_dimacs, DIMACS},
        {wf_is_orlib, ORLIB},
    };
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        bool ruled_out = loading->legend.given && tests[i].format >= EDGES;
        if (!ruled_out && tests[i].matches(&loading->source)) {
            return tests[i].format;
        }
    }
    return FORMATS;
}

static wf_status find_table_format(const wf_loading *loading, format_code *format) {
    const wf_load_options *options = &loading->dataset->options;
    bool edges = false;
    bool points = false;
    *format = GRID;
    if (loading->legend.word_count) { /* its words may be those of a header by chance */
        return WF_OK;
    }
    wf_status status = wf_is_edge_list(&loading->source, &edges, loading->error);
    if (!status && !edges) {
        status = wf_is_point_table(&loading->source, &points, loading->error);
    }
    *format = points ? POINTS : GRID;
    if (edges || (!points && (options->nodes || options->edges) && !loading->legend.given)) {
        *format = EDGES;
    }
    return status;
}

/* An encoding that is chosen for all tables leaves other texts alone. */
static wf_status find_text_format(wf_loading *loading, format_code *format) {
    wf_source *source = &loading->source;
    const wf_choice *encoding =
        wf_next_choice(source->choices, WF_CHOICE_ENCODING, source->path, NULL);
    if (encoding && !encoding->file && strlen(source->bytes) == source->size) {
        wf_status status = wf_source_as_text(source, loading->error);
        *format = status ? GRID : marked_format(loading);
        if (*format == FORMATS && wf_is_character_grid(loading)) {
            *format = GRID;
        }
        if (*format != FORMATS) {
            return status;
        }
    }
    wf_status status = wf_source_as_table(source, loading->error);
    *format = status ? GRID : marked_format(loading);
    return *format == FORMATS ? find_table_format(loading, format) : status;
}

static wf_status find_format(wf_loading *loading, format_code *format) {
    const char *name = loading->dataset->options.format;
    wf_source *source = &loading->source;
    if (name) {
        *format = format_called(name);
        if (*format == FORMATS) {
            return wf_fail(loading->error, WF_INVALID, "the format %s is none of " WF_FORMATS,
                           wf_quoted(name).text);
        }
        preparation *prepare = formats[*format].prepare;
        return prepare ? prepare(source, loading->error) : WF_OK;
    }
    wf_gis_kind kind = wf_gis_kind_of(source);
    wf_status status = WF_OK;
    if (kind == WF_GIS_PACKAGE) {
        status = wf_package_kind(loading->dataset, source, &kind, loading->error);
    }
    if (kind != WF_NOT_GIS) {
        *format = kind == WF_GIS_RASTER ? GIS : POINTS;
    } else if (wf_is_npy(source)) {
        *format = NPY;
    } else if (wf_is_image(source)) {
        *format = IMAGE;
    } else if (wf_is_json_grid(source) && isnan(wf_legend_text(&loading->legend, "["))) {
        *format = JSON;
    } else {
        status = find_text_format(loading, format);
    }
    return status;
}

/* An option that cannot take effect is a sign that the file is not what its user thinks. */
static const char *idle_option(const wf_loading *loading, format_code format) {
    const wf_load_options *options = &loading->dataset->options;
    bool has_nodes = format == EDGES || format == DIMACS;
    bool of_robot = format == ROS || format == COSTMAP;
    if (loading->legend.given && format >= SCEN) {
        return "--legend";
    }
    if (options->nodes && !has_nodes) {
        return "--nodes";
    }
    if (isfinite(options->unknown_cost) && !of_robot) {
        return "--unknown";
    }
    if (options->costmap_k != wf_load_defaults().costmap_k && !of_robot) {
        return "--costmap-k";
    }
    if (options->planar && format != GIS && format != POINTS && !has_nodes) {
        return "--planar";
    }
    if (options->edges == WF_EDGES_DIRECTED && !has_nodes) {
        return "--directed";
    }
    return options->edges == WF_EDGES_UNDIRECTED && format < EDGES ? "--undirected" : NULL;
}

static wf_status check_options(const wf_loading *loading, format_code format) {
    const wf_load_options *options = &loading->dataset->options;
    if (!(options->unknown_cost >= 0) || !(options->costmap_k >= 0) || isinf(options->costmap_k)) {
        return wf_fail(loading->error, WF_INVALID,
                       "the cost of unknown cells and a costmap's k must be 0 or more");
    }
    if (loading->legend.word_count && (format == NPY || format == GIS)) {
        return wf_fail(
            loading->error, WF_INVALID,
            "holds only numbers, so the legend's words cannot match; no data goes by its "
            "value, or by nan");
    }
    const char *idle = idle_option(loading, format);
    if (idle) {
        return wf_fail(loading->error, WF_INVALID, "%s does not apply to the format %s%s", idle,
                       formats[format].name, options->format ? "" : " (see --format)");
    }
    return WF_OK;
}

wf_status wf_find_format(wf_loading *loading) {
    wf_dataset *dataset = loading->dataset;
    format_code format = GRID;
    wf_status status = wf_legend_parse(&loading->legend, dataset->options.legend, loading->error);
    status = status ? status : find_format(loading, &format);
    status = status ? status : check_options(loading, format);
    if (!status) {
        dataset->format = formats[format].name;
    }
    return status;
}

wf_status wf_read_format(wf_loading *loading) {
    wf_dataset *dataset = loading->dataset;
    dataset->owns_map = true;
    if (loading->legend.given) {
        wf_note(dataset, "legend", "%s", dataset->options.legend);
    }
    return formats[format_called(dataset->format)].read(loading);
}

void wf_loading_free(wf_loading *loading) {
    wf_source_close(&loading->source);
    wf_legend_free(&loading->legend);
    wf_free(loading->memory);
}

static wf_status make_grid(wf_loading *loading, wf_grid_options options) {
    const wf_array *cells = &loading->cells;
    wf_map **map = &loading->dataset->map;
    options.allow_zero = true; /* any 0 that is left came from the legend */
    if (!cells->data) {
        return wf_grid_create(cells->width, cells->height, &options, map, loading->error);
    }
    if (loading->memory) {
        wf_source_close(&loading->source);
    }
    return (loading->walls ? wf_grid_from_walls : wf_grid_from_costs)(cells, &options, map,
                                                                      loading->error);
}

static wf_status make_first_grid(wf_loading *loading) {
    wf_dataset *dataset = loading->dataset;
    wf_grid_options options = dataset->options.grid;
    if (!dataset->framed) {
        return make_grid(loading, options);
    }
    const wf_frame *frame = &dataset->frame;
    int height = loading->cells.height;
    double *row_sizes = NULL;
    wf_status status = WF_OK;
    if (options.cell_width != 1 || options.cell_height != 1 || options.row_widths) {
        status =
            wf_fail(loading->error, WF_INVALID, "cell_size does not apply: the file has its own");
    }
    status = status ? status : wf_measure_cells(loading, &options, &row_sizes);
    status = status ? status : make_grid(loading, options);
    wf_free(row_sizes);
    wf_extent_text extent = wf_extent(frame, loading->cells.width, height);
    wf_note(dataset, "extent", "%s", strchr(extent.text, ',') + 2); /* without the size */
    if (frame->degrees) {
        wf_note(dataset, "cell in degrees", "%s x %s", wf_number_text(frame->transform[1]).text,
                wf_number_text(fabs(frame->transform[5])).text);
    }
    return status;
}

static wf_status read_file(wf_loading *loading, const char *path) {
    wf_status status = wf_open_input(loading->dataset, path, &loading->source, loading->error);
    status = status ? status : wf_find_format(loading);
    return status ? status : wf_read_format(loading);
}

wf_status wf_dataset_load(const char *path, const wf_load_options *options, wf_dataset **dataset,
                          wf_error *error) {
    *dataset = NULL;
    wf_loading loading = {.error = error};
    wf_status status = wf_dataset_create(options, &loading.dataset, error);
    status = status ? status : read_file(&loading, path);
    if (!status && !loading.dataset->map) {
        status = make_first_grid(&loading);
    }
    status = status ? status : wf_dataset_settle(loading.dataset, error);
    wf_loading_free(&loading);
    if (status) {
        wf_dataset_free(loading.dataset);
        return wf_name_file(status, path, error);
    }
    *dataset = loading.dataset;
    return WF_OK;
}

static wf_status check_same_nodes(const wf_dataset *dataset, const wf_dataset *other,
                                  wf_error *error) {
    size_t count = wf_map_describe(dataset->map).node_count;
    if (wf_map_describe(other->map).node_count != count) {
        return wf_fail(error, WF_INVALID, "has %zu nodes, but the map has %zu",
                       wf_map_describe(other->map).node_count, count);
    }
    for (wf_node node = 0; node < count; node++) {
        wf_point_buffer buffers[2];
        const char *ours = wf_node_id(dataset, node, &buffers[0]);
        const char *theirs = wf_node_id(other, node, &buffers[1]);
        if (strcmp(ours, theirs) != 0) {
            return wf_fail(error, WF_INVALID,
                           "has node %s where the map has %s; the rows must keep their order",
                           wf_quoted(theirs).text, wf_quoted(ours).text);
        }
    }
    return WF_OK;
}

static wf_status read_successor(wf_dataset *dataset, wf_loading *loading, const char *path) {
    wf_dataset *other = loading->dataset;
    wf_map_info map = wf_map_describe(dataset->map);
    other->occupancy = dataset->occupancy;
    wf_status status = read_file(loading, path);
    if (status) {
        return status;
    }
    if ((map.kind == WF_GRID) != !other->map) {
        return wf_fail(loading->error, WF_INVALID, "a grid and a graph cannot replace each other");
    }
    if (other->map) {
        return check_same_nodes(dataset, other, loading->error);
    }
    /* As a plain image, a ROS map would be read by other thresholds. */
    if (dataset->frame.from_bottom && other->format == formats[IMAGE].name) {
        return wf_fail(loading->error, WF_INVALID,
                       "is a bare image, but the map is a ROS map; give its YAML file");
    }
    status = wf_check_lines_up(dataset, other, loading->cells.width, loading->cells.height,
                               loading->error);
    if (!status && !strstr(dataset->reading, other->reading)) {
        wf_note_reading(dataset, "in a later map, %s", other->reading);
    }
    return status ? status : make_grid(loading, map.grid);
}

wf_status wf_dataset_read_update(wf_dataset *dataset, const char *path, wf_map **update,
                                 wf_error *error) {
    wf_loading loading = {.error = error};
    wf_status status =
        wf_dataset_create_beside(&dataset->options, &dataset->map_choices, &loading.dataset, error);
    status = status ? status : read_successor(dataset, &loading, path);
    wf_loading_free(&loading);
    status = status ? status : wf_note_inputs_of(dataset, loading.dataset, error);
    *update = status ? NULL : loading.dataset->map;
    if (!status) {
        loading.dataset->map = NULL;
    }
    wf_dataset_free(loading.dataset);
    return wf_name_file(status, path, error);
}
