/* Pictures of maps and of answers on them, as PNG, SVG or PDF. Part of the wayfield_io library.
 *
 * Fill in a wf_scene, leaving zero what is not wanted, or let a wf_sketch do so, and draw it. The
 * picture has a legend of what it shows, in colours that colour-blind readers can tell apart. A
 * grid that has terrain is hill-shaded.
 *
 * Cairo and Pango do the drawing, and are loaded when the first picture is asked for. Any number of
 * threads may draw at once. A forked child may draw, unless another thread was drawing as it
 * forked. */
#ifndef WAYFIELD_DRAW_H
#define WAYFIELD_DRAW_H

#include <wayfield/io.h>
#include <wayfield/isochrones.h>

#define WF_MAX_PICTURE_SIZE 8192 /* the greatest wf_scene.size */

typedef enum wf_line_kind {
    WF_LINE_EARLIER, /* a route that a later one has replaced */
    WF_LINE_TRIP,    /* one of many, such as a farm's way to its barn: thin */
    WF_LINE_ROUTE,
} wf_line_kind;

/* From each node to the next: along the street that joins them, and otherwise straight, so a route
 * of any wf_shape will do. */
typedef struct wf_line {
    const wf_node *nodes;
    size_t count;
    wf_line_kind kind;
} wf_line;

typedef enum wf_mark_kind {
    WF_MARK_FARM,
    WF_MARK_SOURCE,
    WF_MARK_START,
    WF_MARK_GOAL,
    WF_MARK_EXISTING_BARN,
    WF_MARK_BARN,

    /* Farms that are not served, and why. They lie over the other farms, under all other kinds. */
    WF_MARK_UNCOVERED,
    WF_MARK_NO_ROOM,
    WF_MARK_CUT_OFF,
    WF_MARK_SKIPPED,
} wf_mark_kind;

typedef struct wf_mark {
    wf_node node;
    wf_mark_kind kind;
    double weight; /* a farm is drawn larger the more it weighs; may be 0 */
} wf_mark;

/* A barn's load against its capacity: a bar under its mark, and one with figures in the legend. */
typedef struct wf_gauge {
    wf_node node;
    double load;
    double capacity;  /* may be infinity */
    const char *name; /* or NULL */
} wf_gauge;

/* Cells of a grid that stand for one place, such as a road or a town, coloured by its kind. */
typedef struct wf_region {
    const wf_node *nodes;
    size_t count;
    wf_mark_kind kind;
    const char *label; /* or NULL */
} wf_region;

/* What a scene's heat is. Whatever it is, levels cut it into bands. */
typedef enum wf_heat_kind {
    WF_HEAT_VALUES,   /* any numbers, on an even scale */
    WF_HEAT_COSTS,    /* the same, but written as times if costs are seconds */
    WF_HEAT_FIELD,    /* costs from 0, in round bands if they are seconds */
    WF_HEAT_CORRIDOR, /* those of wf_corridor: the best routes, and bands of what others add */
    WF_HEAT_COVERAGE, /* a field whose bands fade, to the bare map beyond the last level */
} wf_heat_kind;

typedef struct wf_scene {
    const wf_map *map;    /* a grid, or a graph or point set with positions */
    const wf_map *source; /* if `map` is inflated, its source: the clearance is told from walls */
    const char *title;    /* one line or none. Every text is plain UTF-8, in any script */
    const char *unit;     /* of length, for a scale bar; on a grid, NULL numbers the cells */

    /* Layers, each with one entry for each node of the map. */
    const double *heat;         /* a heat map with a scale; infinity and NaN stay uncoloured */
    const char *heat_label;     /* what the scale measures; default: by `heat_kind` */
    const uint32_t *catchments; /* equal numbers get one colour, UINT32_MAX none */
    const uint8_t *explored;    /* not 0 where a search has been */
    const uint8_t *closed;      /* not 0 where an edit has made a wall */

    /* Lines lie under marks, and each kind lies under the kinds after it. */
    const wf_line *lines;
    size_t line_count;
    const wf_mark *marks;
    size_t mark_count;

    int size; /* the most pixels along the map's longer side; default 0: 480 to 1600, to suit it */

    /* NULL, or a text or NULL for each mark. A label is drawn beside its mark if there is room;
     * the upper kinds of mark choose first, and only the first 1,000 labels are tried. */
    const char *const *labels;

    const wf_region *regions; /* on a grid; they lie under lines, and are labelled after marks */
    size_t region_count;

    wf_heat_kind heat_kind;
    const double *levels; /* the heats at which bands end, as wf_levels_check wants them */
    size_t level_count;
    bool seconds; /* the map's costs are times */

    /* NULL, or a bit for each cell, that of node n being bit n % 8 of byte n / 8. A wall whose bit
     * is set is left blank, as is one without a height. */
    const uint8_t *no_data;

    /* These mirror a grid that has a `unit`, so that north is up and east to the right. */
    bool south_up;  /* its first row is drawn at the bottom */
    bool east_left; /* its first column is drawn on the right */

    /* Farms of any kind that are too many to mark. A few thousand dots show where their weight is,
     * each for the same round amount, and bands of heat are paler under them. */
    const wf_mark *population;
    size_t population_count;

    const wf_gauge *gauges; /* the first has the colour of catchment 0, and so on */
    size_t gauge_count;

    /* NULL, or the dataset of `map`, whose streets are then drawn by their shapes. */
    const wf_dataset *dataset;
    const char *credit; /* for the map's data, under the legend; or NULL */

    /* On a graph, the costs behind a field, a corridor, a coverage or the catchments: with them a
     * colour ends where it should along an edge, and without them each half has that of its end. */
    wf_reach reach;
    double max_cost; /* beyond which they colour nothing; 0 for no limit */

    /* On streets, and on graphs of over 1,000 nodes: if all that is shown lies in a small part of
     * the map, frame only that. Heat counts up to its last level. */
    bool close_up;
} wf_scene;

/* In SVG and PDF, text, lines and marks are vectors. A grid's cells are one image, and so is a
 * layer of more than 50,000 edges or strokes, or 12,500 points or marks. */
typedef enum wf_picture_format { WF_PICTURE_PNG, WF_PICTURE_SVG, WF_PICTURE_PDF } wf_picture_format;

/* Draws a scene as the bytes of a file, which the caller releases with free(). Takes time in
 * proportion to the sizes of the map, the lines and the picture. WF_UNSUPPORTED for a graph without
 * positions, or without Cairo, Pango or a font. */
WF_API wf_status wf_draw_as(const wf_scene *scene, wf_picture_format format, uint8_t **bytes,
                            size_t *size, wf_error *error);

/* The same, as PNG. */
WF_API wf_status wf_draw_to_memory(const wf_scene *scene, uint8_t **png, size_t *size,
                                   wf_error *error);

/* The same, to a file whose name ends in .png, .svg or .pdf, in any letter case. An old file is
 * replaced only by a whole new one. */
WF_API wf_status wf_draw_to_file(const wf_scene *scene, const char *path, wf_error *error);

/* Tells before long work which format a name asks for. WF_INVALID for any other ending, and
 * WF_UNSUPPORTED without Cairo and Pango. */
WF_API wf_status wf_picture_check(const char *path, wf_picture_format *format, wf_error *error);

/* ---- The chart of a range of sitings: the total against the number of new barns ---- */

/* The sitings are those of wf_site_range or wf_site_matrix_range. Where costs are times and no barn
 * has an opening cost, a sum is drawn as the mean time. */
typedef struct wf_curve {
    const wf_siting *const *sitings;
    size_t count;
    size_t first_barns;    /* the new barns asked of the first; each later one has one more */
    const double *weights; /* for each of a siting's farms; NULL: all are 1 */
    bool seconds;          /* costs are times */
    const char *title;     /* NULL for one that sums the chart up, and "" for none */
    int size;              /* its width in pixels, raised to 480 if it is less; default 0: 800 */
} wf_curve;

/* As wf_draw_as and wf_draw_to_file. The chart shows the bound where there is a gap, the numbers
 * that are infeasible, and with opening costs the number that has the least total. */
WF_API wf_status wf_draw_curve_as(const wf_curve *curve, wf_picture_format format, uint8_t **bytes,
                                  size_t *size, wf_error *error);
WF_API wf_status wf_draw_curve_to_file(const wf_curve *curve, const char *path, wf_error *error);

/* ---- Sketches: the scenes that the command line and Python draw ----
 *
 * Each function adds an answer's marks, lines and layers, and gives the scene a title that sums it
 * up. What it is given must outlive the sketch.
 *
 * Barns are labelled, and so are up to 30 other marks of a kind: with their own ids or, on a graph,
 * with those of their nodes. Ids that only count the rows from 1 are not their own. Streets are
 * labelled as grids are. */
typedef struct wf_sketch wf_sketch;

/* A sketch of the dataset's map or, unless `map` is NULL, of that inflation of it. */
WF_API wf_status wf_sketch_create(const wf_dataset *dataset, const wf_map *map, wf_sketch **sketch,
                                  wf_error *error);
WF_API void wf_sketch_free(wf_sketch *sketch);

/* The scene so far. All but its lines, marks, labels and gauges may be changed. */
WF_API wf_scene *wf_sketch_scene(wf_sketch *sketch);

/* Farms and barns to show beside an answer, and so to add first. Either may be NULL. */
WF_API wf_status wf_sketch_places(wf_sketch *sketch, const wf_places *farms, const wf_places *barns,
                                  wf_error *error);
WF_API wf_status wf_sketch_line(wf_sketch *sketch, wf_line line, wf_error *error);

/* One route and its ends. `goals` are those that wf_find_nearest chose from, if any. */
WF_API wf_status wf_sketch_route(wf_sketch *sketch, const wf_route *route, const wf_node *goals,
                                 size_t goal_count, wf_error *error);
WF_API wf_status wf_sketch_routes(wf_sketch *sketch, const wf_route *routes, size_t count,
                                  wf_error *error);

/* The short form of wf_sketch_travel, for the costs of wf_field_distances. */
WF_API wf_status wf_sketch_field(wf_sketch *sketch, const double *costs, const wf_node *sources,
                                 size_t source_count, wf_direction direction, wf_error *error);

/* A field or a corridor between named places. A feature of one node is a mark, and one of several
 * cells a region. Without `features`, each node is a feature. Up to 100 show their own ids. */
typedef struct wf_travel {
    const double *costs; /* of wf_field_distances or, with `targets`, of wf_corridor */
    const wf_sources *sources;
    const wf_sources *targets; /* or NULL */
    wf_direction direction;
    const double *levels; /* as in wf_scene; on a corridor, costs of whole routes. May be NULL */
    size_t level_count;

    /* For colours along a graph's edges; both may be left zero. A corridor needs its two
     * `halves` for them. */
    wf_reach reach;
    double max_cost; /* that the costs were computed with */
} wf_travel;

WF_API wf_status wf_sketch_travel(wf_sketch *sketch, const wf_travel *travel, wf_error *error);

/* Ids for the siting that is added next: one for each farm, and one for each existing barn. Either
 * may be NULL. A barn without an id on a grid is labelled with its index in `sites`. */
WF_API void wf_sketch_ids(wf_sketch *sketch, const char *const *farms, const char *const *barns);

/* The same for its new barns, which take the ids of the candidates that they stand on: one for each
 * of `new_count`, or NULL for a barn without. These are shown even if they are 1, 2, 3. */
WF_API void wf_sketch_new_ids(wf_sketch *sketch, const char *const *barns);

/* The costs at which its bands end, if its farms are a population, in place of round ones. */
WF_API wf_status wf_sketch_levels(wf_sketch *sketch, const double *levels, size_t count,
                                  wf_error *error);

/* The barns, their catchments, the farms and the routes of those that are served. Over 2,000 farms,
 * or over 200 that fill a quarter of a grid, are a population, which lies on bands of cost or on
 * the streets of each barn. With capacities each barn has a gauge, and land has the colour of its
 * nearest farm's barn.
 * `weights`, one for each of the siting's farms, and `surface` may be NULL. */
WF_API wf_status wf_sketch_siting(wf_sketch *sketch, const wf_siting *siting, const double *weights,
                                  const double *surface, wf_error *error);

#endif
