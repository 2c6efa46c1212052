/* The shapes of a graph's edges. A point on an edge goes by its share: the part of the edge's
 * length that lies between it and the edge's `from`. Costs are spread evenly over that length. */
#ifndef WF_IO_STREETS_SHAPES_H
#define WF_IO_STREETS_SHAPES_H

#include "io/read/shapes/list.h"

#include <math.h>

/* Edges between the same nodes along the same line, in either direction, are twins: the two ways of
 * one street, as osmnx has them. The first is the lead of them all. */
typedef struct wf_twin {
    uint32_t lead;
    uint32_t next; /* after the last, the lead */
    bool reversed; /* against the lead */
} wf_twin;

typedef struct wf_edge_shapes {
    size_t count;
    bool lonlat;
    size_t *first;       /* of each edge's points, and one more */
    wf_position *points; /* both ends are among them */
    double *shares;      /* of each point */
    wf_twin *twins;
} wf_edge_shapes;

/* The bends are as in wf_edge_details. Start from zeros, and release them whatever happens. */
wf_status wf_edge_shapes_build(wf_edge_shapes *shapes, const wf_map *graph,
                               const size_t *first_bend, const wf_position *bends, wf_error *error);
void wf_edge_shapes_release(wf_edge_shapes *shapes);

/* The short way from one x to another, which in degrees may cross the antimeridian. */
static inline double wf_way_across(double from, double to, bool lonlat) {
    double way = to - from;
    return lonlat && fabs(way) > 180 ? remainder(way, 360) : way;
}

wf_position wf_point_at_share(const wf_edge_shapes *shapes, size_t edge, double share);

/* Adds the positions from one share to another, either way, to the last part of a line. The first
 * is left out if the part has some already. False when memory runs out. */
bool wf_trace_edge(const wf_edge_shapes *shapes, size_t edge, double begin, double end,
                   wf_shape_list *line);

#endif
