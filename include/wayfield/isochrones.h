/* What lies within given costs: areas of a grid, and pieces of a graph's edges. The rules of
 * <wayfield/io.h> hold. */
#ifndef WAYFIELD_ISOCHRONES_H
#define WAYFIELD_ISOCHRONES_H

#include <wayfield/layers.h>
#include <wayfield/site.h>

#define WF_MAX_LEVELS 256

/* The costs of travel, for each node. Either may be NULL, and a place costs the sum of the two. A
 * corridor on a grid may give its own costs as either. */
typedef struct wf_reach {
    const double *from; /* of a field whose travel runs from its sources */
    const double *to;   /* of one whose travel runs to them */
} wf_reach;

static inline wf_reach wf_reach_of(const double *costs, wf_direction direction) {
    wf_reach reach = {direction == WF_FROM ? costs : NULL, direction == WF_TO ? costs : NULL};
    return reach;
}

/* Tells before long work whether levels will do: 1 to WF_MAX_LEVELS finite costs that rise. */
WF_API wf_status wf_levels_check(const double *levels, size_t level_count, wf_error *error);

/* Feature i of the result is all that costs at most levels[i], and has no parts if that is nothing.
 * Each level takes time in proportion to the map's size. Release them with wf_shapes_free.
 *
 * On a grid they are the outlines of cells: polygons that are valid by the OGC's rules, with shells
 * anticlockwise and holes clockwise. They are in world coordinates or, without a frame, in cells,
 * whose corners are at halves. On a graph, which needs positions, they are lines in world
 * coordinates: the edges, each as far as the level allows. WF_UNSUPPORTED on a point set. */
WF_API wf_status wf_isochrones_trace(const wf_dataset *dataset, wf_reach reach,
                                     const double *levels, size_t level_count, wf_shapes **shapes,
                                     wf_error *error);

/* Writes them as .geojson or .gpkg, as <wayfield/output.h> writes any features: the largest first,
 * each with its `level` and, if costs are seconds, its `minutes`. In GeoJSON an area across the
 * antimeridian is cut there, which takes GDAL, and one round a pole is WF_UNSUPPORTED. */
WF_API wf_status wf_write_isochrones(const wf_dataset *dataset, const char *path, wf_reach reach,
                                     const double *levels, size_t level_count, wf_error *error);

/* ---- Catchments ---- */

/* Which of several sources or barns each node is nearest to. */
typedef struct wf_catchments {
    const char *name;       /* of the labels in a file, such as "site" */
    const uint32_t *labels; /* for each node, below `count`, or UINT32_MAX */
    size_t count;

    /* Lines need the field that the labels are of, and go no further than `limit`. */
    wf_reach reach;
    double limit;
} wf_catchments;

/* Feature i is the pieces of a graph's edges that are nearest to label i, as lines like those of
 * wf_isochrones_trace. An edge is divided where its two ends' costs meet. */
WF_API wf_status wf_catchments_trace(const wf_dataset *dataset, const wf_catchments *catchments,
                                     wf_shapes **lines, wf_error *error);

/* Writes those lines to a .geojson or .gpkg, and to any other file as wf_write_labels does. */
WF_API wf_status wf_write_catchments(const wf_dataset *dataset, const char *path,
                                     const wf_catchments *catchments, wf_error *error);

/* The same for wf_siting_catchments on `map`: the dataset's, or an inflation of it. */
WF_API wf_status wf_write_siting_catchments(const wf_dataset *dataset, const char *path,
                                            const wf_map *map, const wf_siting *siting,
                                            wf_error *error);

#endif
