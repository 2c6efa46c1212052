/* The geometries of GeoJSON, whose lines must not cross the antimeridian (RFC 7946, 3.1.9). */
#ifndef WF_IO_WRITE_GEOMETRY_H
#define WF_IO_WRITE_GEOMETRY_H

#include "io/dataset.h"

/* Writes the point of one node, or the line through one or more. */
wf_status wf_put_geometry(FILE *stream, const wf_dataset *dataset, wf_coords coords,
                          const wf_node *nodes, size_t count, bool line, wf_error *error);

#endif
