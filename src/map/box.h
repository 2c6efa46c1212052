/* Rectangles of cells. */
#ifndef WF_MAP_BOX_H
#define WF_MAP_BOX_H

#include "base/arithmetic.h"

#include <wayfield/map.h>

/* Cells from x0,y0 to x1,y1, both included. */
typedef struct wf_box {
    int x0, y0, x1, y1;
} wf_box;

static inline bool wf_same_cell(wf_cell a, wf_cell b) {
    return a.x == b.x && a.y == b.y;
}

static inline wf_cell wf_cell_plus(wf_cell at, wf_cell offset) {
    return (wf_cell){at.x + offset.x, at.y + offset.y};
}

static inline wf_box wf_box_of(wf_cell at) {
    return (wf_box){at.x, at.y, at.x, at.y};
}

static inline wf_box wf_box_union(wf_box a, wf_box b) {
    return (wf_box){wf_min_int(a.x0, b.x0), wf_min_int(a.y0, b.y0), wf_max_int(a.x1, b.x1),
                    wf_max_int(a.y1, b.y1)};
}

/* The box with two cells as opposite corners. */
static inline wf_box wf_box_between(wf_cell a, wf_cell b) {
    return wf_box_union(wf_box_of(a), wf_box_of(b));
}

static inline bool wf_boxes_meet(wf_box a, wf_box b) {
    return (a.x0 <= b.x1) & (b.x0 <= a.x1) & (a.y0 <= b.y1) & (b.y0 <= a.y1);
}

/* What two boxes that meet have in common. */
static inline wf_box wf_box_overlap(wf_box a, wf_box b) {
    return (wf_box){wf_max_int(a.x0, b.x0), wf_max_int(a.y0, b.y0), wf_min_int(a.x1, b.x1),
                    wf_min_int(a.y1, b.y1)};
}

static inline double wf_box_area(wf_box box) {
    return (box.x1 - box.x0 + 1.0) * (box.y1 - box.y0 + 1.0);
}

#endif
