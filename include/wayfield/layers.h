/* Points, lines, polygons and masks, brought onto a map. The rules of <wayfield/io.h> hold. */
#ifndef WAYFIELD_LAYERS_H
#define WAYFIELD_LAYERS_H

#include <wayfield/dataset.h>

typedef enum wf_part_kind {
    WF_PART_POINT,
    WF_PART_LINE,
    WF_PART_SHELL, /* a polygon's outer ring, whose last position repeats its first */
    WF_PART_HOLE,  /* an inner ring of the last shell before it */
} wf_part_kind;

typedef struct wf_part {
    wf_part_kind kind;
    uint32_t feature; /* from 0; never less than that of the part before */
    size_t first;     /* of its positions */
    size_t count;
} wf_part;

/* Features, each of any number of parts. */
typedef struct wf_shapes {
    const wf_position *positions;
    const wf_part *parts;
    size_t part_count;
    size_t feature_count;
    const char *crs; /* as WKT; NULL or "" for the map's world coordinates, or its cells */
} wf_shapes;

/* Releases shapes that the library has traced. */
WF_API void wf_shapes_free(wf_shapes *shapes);

/* The nodes that some features cover, feature after feature. */
typedef struct wf_sources {
    size_t count;
    wf_node *nodes;
    double *start_costs; /* for each node, or NULL if all are 0 */
    uint32_t *features;  /* for each node, the index of its feature */

    size_t feature_count;
    const char **ids; /* for each feature, or NULL: as those of wf_places */
    size_t missed;    /* features that cover no node, since they lie off the map */
} wf_sources;

WF_API void wf_sources_free(wf_sources *sources);

/* The nodes under shapes: a point's cell, the cells that a line runs through, joined side to side,
 * and those whose centres lie in a polygon, or else the one that it lies in. Without a frame, whole
 * numbers are the centres of cells. On a graph a point has the nearest node, as in
 * wf_dataset_locate, a polygon has the nodes in it, and a line is refused. A feature's nodes rise,
 * and none comes twice. Shapes that miss the map altogether are refused, with both extents. Needs
 * GDAL only if their system is not the map's. */
WF_API wf_status wf_shapes_cover(const wf_dataset *dataset, const wf_shapes *shapes,
                                 wf_sources **covered, wf_error *error);

/* Reads the sources or targets of a field: a table of places, a layer of points, lines or polygons,
 * or a mask. A column `start_cost` gives the start costs. A layer goes as in wf_shapes_cover, and
 * the dataset's `reading` counts its features that miss the map; a table's rows must all be on it.
 * A mask, which may be on another grid, is one feature without an id. */
WF_API wf_status wf_sources_read(wf_dataset *dataset, const char *path, wf_sources **sources,
                                 wf_error *error);

/* Reads a table of `grade` or `degrees`, and `factor`, whose rows may come in any order. */
WF_API wf_status wf_slope_table_read(const char *path, const wf_read_options *options,
                                     wf_slope_table **table, wf_error *error);
WF_API void wf_slope_table_free(wf_slope_table *table);

#endif
