/* Isochrones: the areas within given costs, as polygons. The rules of <wayfield/io.h> hold. */
#ifndef WAYFIELD_ISOCHRONES_H
#define WAYFIELD_ISOCHRONES_H

#include <wayfield/layers.h>

#define WF_MAX_LEVELS 256

/* Tells before long work whether levels will do: 1 to WF_MAX_LEVELS finite costs that rise. */
WF_API wf_status wf_levels_check(const double *levels, size_t level_count, wf_error *error);

/* Traces the outlines of the cells whose `costs` are at most each level. Feature i of the result
 * is the whole area within levels[i], and has no parts if that is empty. Its polygons are valid by
 * the OGC's rules, with shells anticlockwise and holes clockwise. They are in the grid's world
 * coordinates or, without a frame, in cells, whose corners are at halves. Each level takes time in
 * proportion to the grid's size. WF_UNSUPPORTED on a graph. */
WF_API wf_status wf_isochrones_trace(const wf_dataset *dataset, const double *costs,
                                     const double *levels, size_t level_count, wf_shapes **areas,
                                     wf_error *error);
WF_API void wf_isochrones_free(wf_shapes *areas);

/* Writes them as .geojson or .gpkg, as <wayfield/output.h> writes any features: the largest first,
 * each with its `level` and, if costs are seconds, its `minutes`. In GeoJSON an area across the
 * antimeridian is cut there, which takes GDAL, and one round a pole is WF_UNSUPPORTED. */
WF_API wf_status wf_write_isochrones(const wf_dataset *dataset, const char *path,
                                     const double *costs, const double *levels, size_t level_count,
                                     wf_error *error);

#endif
