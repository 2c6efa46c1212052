/* The geometry of a feature while it is made: points and lines from nodes, areas from costs, and
 * either made fit for longitudes from -180 to 180. */
#ifndef WF_IO_WRITE_GEOMETRY_H
#define WF_IO_WRITE_GEOMETRY_H

#include "io/read/shapes/list.h"

/* Adds so many positions to the last part, for the caller to fill in. NULL when memory runs out. */
wf_position *wf_extend_part(wf_shape_list *geometry, size_t count);

/* Makes a geometry the caller's, for wf_shapes_free, or frees it and passes on a failure. */
wf_status wf_hand_over_shapes(wf_shape_list *geometry, wf_status status, wf_shapes **shapes,
                              wf_error *error);

/* Turns shells anticlockwise and holes clockwise, with y upward. */
void wf_wind_rings(wf_shape_list *geometry);

/* Where a place lies that is given in columns and rows from the grid's outer corner: in cells, or
 * else in the map's own system. */
wf_position wf_place_on_grid(const wf_dataset *dataset, wf_coords coords, wf_position on_grid);

/* ---- lines.c ---- */

/* Makes an empty geometry the point of one node, or the line through one or more. A line starts a
 * new part where it leaves a grid by a joined edge for another place. */
wf_status wf_trace_nodes(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                         size_t count, wf_part_kind kind, wf_shape_list *geometry, wf_error *error);

/* ---- outlines.c ---- */

/* Adds the polygons of the cells whose `costs` are at most `level`, in columns and rows from the
 * grid's outer corner. Positions are at most `longest` cells apart. False when memory runs out. */
bool wf_trace_outlines(const double *costs, int width, int height, double level, int longest,
                       wf_shape_list *geometry);

/* ---- antimeridian.c ---- */

/* Brings longitudes to between -180 and 180, and cuts what crosses there (RFC 7946, 3.1.9).
 * Neighbouring positions must be less than half a turn apart. */
wf_status wf_cut_lines(wf_shape_list *geometry, wf_error *error);

/* The same for polygons, which takes GDAL if one crosses, or if they lie on both sides of a `seam`:
 * a meridian at which the two ends of a grid meet. */
wf_status wf_cut_polygons(wf_shape_list *geometry, bool seam, wf_error *error);

#endif
