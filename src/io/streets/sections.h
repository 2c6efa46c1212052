/* A section is a street between two neighbouring nodes, with all its twins. Costs vary along it in
 * straight lines, one for each way in which it can be entered and left. */
#ifndef WF_IO_STREETS_SECTIONS_H
#define WF_IO_STREETS_SECTIONS_H

#include "io/streets/shapes.h"

#include <wayfield/isochrones.h>

typedef struct wf_section {
    size_t edge;   /* the lead */
    size_t number; /* of its piece of that, from 1 */
    wf_node ends[2];
    double shares[2];
    double costs[2]; /* of leaving each end for the other; infinity if that cannot be done */
} wf_section;

/* Goes on to the next section of the graph, starting from zeros. False after the last. */
bool wf_next_section(const wf_edge_shapes *shapes, const wf_map *graph, wf_section *section);

/* The parts of a section's length, 0 to 1, that are taken from each of its ends. Together they are
 * at most 1. */
typedef struct wf_extents {
    double from[2];
} wf_extents;

/* What costs at most `level`. */
wf_extents wf_section_within(const wf_map *graph, const wf_section *section, wf_reach reach,
                             double level);

/* The same for one field, divided between the two ends by which is the cheaper to go by. */
wf_extents wf_section_divided(const wf_map *graph, const wf_section *section, wf_reach reach,
                              double level);

/* Adds a part to a line for that which lies between two parts of the length, counted from the first
 * end, unless it is empty. False when memory runs out. */
bool wf_trace_section(const wf_edge_shapes *shapes, const wf_section *section, double begin,
                      double end, wf_shape_list *lines);

/* The same for both extents, as one part if they meet. */
bool wf_trace_extents(const wf_edge_shapes *shapes, const wf_section *section, wf_extents extents,
                      wf_shape_list *lines);

#endif
