/* A segment of a route as it is drawn or written: cut where it crosses a joined edge. */
#ifndef WF_IO_STROKES_H
#define WF_IO_STROKES_H

#include <wayfield/map.h>

/* In columns and rows from the grid's outer corner. */
typedef struct wf_stroke {
    wf_position from;
    wf_position to;
} wf_stroke;

enum { WF_MOST_STROKES = 3 };

/* The strokes from the centre of one cell to that of another. Gives their number. */
size_t wf_strokes_between(const wf_map *grid, wf_node from, wf_node to,
                          wf_stroke strokes[WF_MOST_STROKES]);

#endif
