/* Points and lines as well-known text. Heights and measures are passed over. */
#ifndef WF_IO_READ_SHAPES_WKT_H
#define WF_IO_READ_SHAPES_WKT_H

#include "io/read/shapes/list.h"

/* As GeoPandas and PostGIS write it: POINT (3 4), or POINT Z (3 4 5). */
bool wf_parse_point(const char *text, wf_position *at);

/* Replaces the shapes by a LINESTRING of two positions or more. WF_INVALID for any other text. */
wf_status wf_parse_line_string(const char *text, wf_shape_list *line);

#endif
