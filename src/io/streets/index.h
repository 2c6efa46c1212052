/* The nearest point of the nearest street, by a packed R-tree (Kamel and Faloutsos 1993). */
#ifndef WF_IO_STREETS_INDEX_H
#define WF_IO_STREETS_INDEX_H

#include "io/frame.h"
#include "io/streets/shapes.h"

enum { WF_MOST_INDEX_LEVELS = 16 };

typedef struct wf_street_index {
    struct wf_street_run *runs; /* along a Hilbert curve */
    wf_bounds *boxes;           /* of the runs, and then of each level above */
    size_t first_box[WF_MOST_INDEX_LEVELS + 1];
    size_t levels;
} wf_street_index;

/* The two lists have a flag for each edge. Start from zeros, and release it whatever happens. False
 * when memory runs out. */
bool wf_street_index_build(wf_street_index *index, const wf_edge_shapes *shapes, const bool *usable,
                           const bool *underground);
void wf_street_index_release(wf_street_index *index);

typedef struct wf_street_point {
    size_t edge; /* a lead, the first of equals; SIZE_MAX if none is usable */
    double share;
    bool passed_over; /* an edge that is not usable lies nearer */
} wf_street_point;

/* Degrees are measured in a plane that touches the Earth at the position. */
wf_street_point wf_nearest_street(const wf_street_index *index, const wf_edge_shapes *shapes,
                                  wf_position position);

#endif
