/* Isochrones: the areas within given costs, as polygons. The rules of <wayfield/io.h> hold. */
#ifndef WAYFIELD_ISOCHRONES_H
#define WAYFIELD_ISOCHRONES_H

#include <wayfield/layers.h>

/* Traces the outlines of the cells whose `costs` are at most each level. Feature i of the result
 * is the whole area within levels[i], in the grid's world coordinates or, without a frame, in
 * cells. Levels rise. Takes time in proportion to the grid's size. WF_UNSUPPORTED on a graph. */
WF_API wf_status wf_isochrones_trace(const wf_dataset *dataset, const double *costs,
                                     const double *levels, size_t level_count, wf_shapes **areas,
                                     wf_error *error);
WF_API void wf_isochrones_free(wf_shapes *areas);

/* Writes them as .geojson or .gpkg, as <wayfield/output.h> writes any features. */
WF_API wf_status wf_write_isochrones(const wf_dataset *dataset, const char *path,
                                     const double *costs, const double *levels, size_t level_count,
                                     wf_error *error);

#endif
