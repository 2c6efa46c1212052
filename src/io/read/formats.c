/* The table of the formats of maps, and how a file's format is found.
 *
 * Unless the user names it, a format is sought in three rounds, each in the table's order: by the
 * file's bytes as they are, by the first words of its text, and by the header of its table. A file
 * that no format claims is a grid as text. */
#include "io/read/formats.h"

#include "io/read/burns.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* The options of wf_load_options that mean something for a format. */
enum {
    LEGEND_NUMBERS = 1 << 0,
    LEGEND_WORDS = 1 << 1,
    LEGEND = LEGEND_NUMBERS | LEGEND_WORDS,
    ROBOT_COSTS = 1 << 2, /* unknown_cost and costmap_k */
    PLANAR = 1 << 3,
    NODES = 1 << 4,
    DIRECTED = 1 << 5,
    UNDIRECTED = 1 << 6, /* which every graph takes, and no grid */
    HEIGHTS = 1 << 7,    /* it may hold heights */
    LAYERS = 1 << 8,     /* burns, and heights from elsewhere */
    TRAVEL = 1 << 9,
    NUMBERS = HEIGHTS | LAYERS,
    NETWORK = PLANAR | NODES | DIRECTED | UNDIRECTED,
};

/* How a source is made ready for the reader: as it is, by wf_source_as_text, or by
 * wf_source_as_table. A format's endings count in the round of the same rank. */
typedef enum input_kind { BYTES, TEXT, TABLE } input_kind;

typedef struct format {
    const char *name; /* one of WF_FORMATS */
    wf_reader *read;
    input_kind input;
    unsigned options;
    const char *endings; /* in lower case, and separated by spaces */
    wf_sniffer *by_bytes;
    wf_sniffer *by_text;
    wf_header_sniffer *by_header;
} format;

// clang-format off
static const format formats[] = {
    {"movingai", wf_read_movingai,  TEXT,  LEGEND | LAYERS, .by_text = wf_is_movingai},
    {"scen",     wf_read_open_grid, TEXT,  0, .by_text = wf_is_open_grid},
    {"gis",      wf_read_gis,       BYTES, LEGEND_NUMBERS | NUMBERS | PLANAR,
                 .by_bytes = wf_is_gis_raster, .by_text = wf_is_ascii_raster},
    {"edges",    wf_read_edges,     TABLE, NETWORK, ".edges .edgelist",
                 .by_header = wf_is_edge_list},
    {"osm",      wf_read_osm,       BYTES, TRAVEL | UNDIRECTED, .by_bytes = wf_is_osm},
    {"graphml",  wf_read_graphml,   BYTES, PLANAR | DIRECTED | UNDIRECTED,
                 .by_bytes = wf_is_graphml},
    {"lines",    wf_read_lines,     BYTES, PLANAR | DIRECTED | UNDIRECTED,
                 .by_bytes = wf_is_line_layer},
    {"points",   wf_read_points,    BYTES, PLANAR | UNDIRECTED,
                 .by_bytes = wf_is_point_layer, .by_header = wf_is_point_table},
    {"npy",      wf_read_npy,       BYTES, LEGEND_NUMBERS | NUMBERS, .by_bytes = wf_is_npy},
    {"image",    wf_read_image,     BYTES, LEGEND | NUMBERS, .by_bytes = wf_is_image},
    {"json",     wf_read_json_grid, BYTES, LEGEND | NUMBERS, .by_bytes = wf_is_json_grid},
    {"ros",      wf_read_ros,       TEXT,  LEGEND | LAYERS | ROBOT_COSTS, ".yaml .yml",
                 .by_text = wf_is_ros},
    {"tsplib",   wf_read_tsplib,    TEXT,  UNDIRECTED, ".tsp", .by_text = wf_is_tsplib},
    {"dimacs",   wf_read_dimacs,    TEXT,  NETWORK, .by_text = wf_is_dimacs},
    {"orlib",    wf_read_orlib,     TEXT,  UNDIRECTED, .by_text = wf_is_orlib},
    {"costmap",  wf_read_costmap,   BYTES, .options = LEGEND | LAYERS | ROBOT_COSTS},
    {"grid",     wf_read_text_grid, TABLE, .options = LEGEND | NUMBERS},
};
// clang-format on

static const format *const formats_end = formats + sizeof formats / sizeof *formats;

/* NULL if there is none. */
static const format *format_called(const char *name) {
    for (const format *each = formats; each < formats_end; each++) {
        if (wf_is_one_of(name, each->name)) {
            return each;
        }
    }
    return NULL;
}

/* ---- Finding the format. Each round leaves `*found` NULL if no format claims the file. ---- */

static bool is_named_as(const wf_loading *loading, const format *each, input_kind round) {
    return each->input == round && each->endings &&
           wf_source_is_named(&loading->source, each->endings);
}

static wf_status find_by_bytes(wf_loading *loading, const format **found) {
    loading->gis_kind = wf_gis_kind_of(&loading->source);
    if (loading->gis_kind == WF_GIS_PACKAGE) {
        WF_TRY(wf_package_kind(loading->dataset, &loading->source, &loading->gis_kind,
                               loading->error));
    }
    WF_TRY(wf_look_for_lines(loading));
    for (const format *each = formats; !*found && each < formats_end; each++) {
        if (is_named_as(loading, each, BYTES) || (each->by_bytes && each->by_bytes(loading))) {
            *found = each;
        }
    }
    return WF_OK;
}

/* A legend or heights rule graphs out. */
static void find_by_text(const wf_loading *loading, const format **found) {
    for (const format *each = formats; !*found && each < formats_end; each++) {
        if ((loading->legend.given || loading->heights) && each->options & UNDIRECTED) {
            continue;
        }
        if (is_named_as(loading, each, TEXT) || (each->by_text && each->by_text(loading))) {
            *found = each;
        }
    }
}

static wf_status find_by_header(const wf_loading *loading, const format **found) {
    if (loading->legend.word_count) { /* its words may be those of a header by chance */
        return WF_OK;
    }
    for (const format *each = formats; !*found && each < formats_end; each++) {
        bool claimed = is_named_as(loading, each, TABLE);
        if (!claimed && each->by_header) {
            WF_TRY(each->by_header(&loading->source, &claimed, loading->error));
        }
        if (claimed) {
            *found = each;
        }
    }
    return WF_OK;
}

/* An encoding that is chosen for all tables leaves other texts alone, so they are looked for before
 * it is applied. */
static wf_status find_before_decoding(wf_loading *loading, const format **found) {
    wf_source *source = &loading->source;
    const wf_choice *encoding = wf_source_choice(source, WF_CHOICE_ENCODING, NULL);
    if (!encoding || encoding->file || strlen(source->bytes) < source->size) {
        return WF_OK;
    }
    WF_TRY(wf_source_as_text(source, loading->error));
    find_by_text(loading, found);
    if (!*found && wf_is_character_grid(loading)) {
        *found = format_called("grid");
    }
    return WF_OK;
}

static wf_status sniff(wf_loading *loading, const format **found) {
    WF_TRY(find_by_bytes(loading, found));
    if (!*found) {
        WF_TRY(find_before_decoding(loading, found));
    }
    if (!*found) {
        WF_TRY(wf_source_as_table(&loading->source, loading->error));
        find_by_text(loading, found);
    }
    if (!*found) {
        WF_TRY(find_by_header(loading, found));
    }
    if (!*found) {
        /* An edge list without a header looks like a matrix, and only its options tell. */
        const wf_load_options *options = &loading->dataset->options;
        bool edges = (options->nodes || options->edges) && !loading->legend.given;
        *found = format_called(edges ? "edges" : "grid");
    }
    return WF_OK;
}

static wf_status take_named(wf_loading *loading, const char *name, const format **found) {
    *found = format_called(name);
    if (!*found) {
        return wf_fail(loading->error, WF_INVALID, "the format %s is none of " WF_FORMATS,
                       wf_quoted(name).text);
    }
    switch ((*found)->input) {
    case TEXT:
        return wf_source_as_text(&loading->source, loading->error);
    case TABLE:
        return wf_source_as_table(&loading->source, loading->error);
    default:
        return WF_OK;
    }
}

/* ---- Options ---- */

/* An option that cannot take effect is a sign that the file is not what its user thinks. */
static const char *idle_option(const wf_loading *loading, const format *found) {
    const wf_load_options *options = &loading->dataset->options;
    const struct {
        const char *flag;
        unsigned option;
        bool given;
    } uses[] = {
        {"--legend", LEGEND, loading->legend.given},
        {"--burn", LAYERS, options->burns != NULL},
        {"--elevation", LAYERS, options->elevation || (options->grid.terrain && !loading->heights)},
        {"--slope without --elevation", HEIGHTS, loading->heights},
        {"--nodes", NODES, options->nodes != NULL},
        {"--travel", TRAVEL, options->travel != WF_TRAVEL_NONE},
        {"--unknown", ROBOT_COSTS, isfinite(options->unknown_cost)},
        {"--costmap-k", ROBOT_COSTS, options->costmap_k != wf_load_defaults().costmap_k},
        {"--planar", PLANAR, options->planar},
        {"--directed", DIRECTED, options->edges == WF_EDGES_DIRECTED},
        {"--undirected", UNDIRECTED, options->edges == WF_EDGES_UNDIRECTED},
    };
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        if (uses[i].given && !(found->options & uses[i].option)) {
            return uses[i].flag;
        }
    }
    return NULL;
}

static wf_status check_options(const wf_loading *loading, const format *found) {
    const wf_load_options *options = &loading->dataset->options;
    if (!(options->unknown_cost >= 0) || !(options->costmap_k >= 0) || isinf(options->costmap_k)) {
        return wf_fail(loading->error, WF_INVALID,
                       "the cost of unknown cells and a costmap's k must be 0 or more");
    }
    if (loading->overlay.grid && loading->heights && !(found->options & HEIGHTS)) {
        return wf_fail(loading->error, WF_INVALID, "is in the format %s, which holds no heights",
                       found->name);
    }
    /* One table may serve with and without the burns whose words it has. Every number of the map
     * must then have its own row, so none can have been meant by a word. */
    const wf_legend *legend = &loading->legend;
    bool is_shared = legend->from_table && legend->number_count && wf_legend_is_closed(legend) &&
                     isnan(legend->other);
    if (legend->word_count && (found->options & LEGEND) == LEGEND_NUMBERS && !is_shared &&
        !wf_burns_use_legend(options)) {
        return wf_fail(
            loading->error, WF_INVALID,
            "holds only numbers, so the legend's words cannot match; no data goes by its "
            "value, or by nan%s",
            loading->legend.from_table
                ? "; if another column has the numbers, say --column class=NAME"
                : "");
    }
    const char *idle = idle_option(loading, found);
    if (idle) {
        return wf_fail(loading->error, WF_INVALID, "%s does not apply to the format %s%s", idle,
                       found->name, options->format ? "" : " (see --format)");
    }
    return WF_OK;
}

wf_status wf_find_format(wf_loading *loading) {
    const wf_load_options *options = &loading->dataset->options;
    const format *found = NULL;
    loading->legend = (wf_legend){.other = NAN};
    if (!loading->heights) {
        WF_TRY(wf_legend_read(&loading->legend, loading->dataset, loading->error));
    }
    WF_TRY(options->format ? take_named(loading, options->format, &found) : sniff(loading, &found));
    WF_TRY(check_options(loading, found));
    assert(strstr(WF_FORMATS, found->name));
    loading->dataset->format = found->name;
    return WF_OK;
}

wf_status wf_read_format(wf_loading *loading) {
    wf_dataset *dataset = loading->dataset;
    dataset->owns_map = true;
    return format_called(dataset->format)->read(loading);
}
