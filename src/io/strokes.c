/* Cutting segments at joined edges. */
#include "io/strokes.h"

#include <math.h>

/* A segment along one axis. It goes on from the opposite edge after the share `crossing`. */
typedef struct course {
    double start;
    double way;
    double crossing; /* infinity if it meets no edge */
    double jump;
} course;

static course course_of(int from, int to, int way) {
    course along = {from + 0.5, way, INFINITY, to - (from + way)};
    if (along.jump != 0) {
        double edge = fmax(-along.jump, 0);
        along.crossing = (edge - along.start) / way;
    }
    return along;
}

/* Where it is after one share, on the side where it was just after the share `since`. */
static double place_on(course along, double share, double since) {
    double jumped = since >= along.crossing ? along.jump : 0;
    double at = along.start + share * along.way;
    return (share == along.crossing ? round(at) : at) + jumped;
}

size_t wf_strokes_between(const wf_map *grid, wf_node from, wf_node to,
                          wf_stroke strokes[WF_MOST_STROKES]) {
    wf_cell first = wf_grid_cell(grid, from);
    wf_cell last = wf_grid_cell(grid, to);
    wf_cell way = wf_grid_offset(grid, from, to);
    course x = course_of(first.x, last.x, way.x);
    course y = course_of(first.y, last.y, way.y);
    const double cuts[] = {0, fmin(fmin(x.crossing, y.crossing), 1),
                           fmin(fmax(x.crossing, y.crossing), 1), 1};
    size_t count = 0;
    for (size_t i = 0; i < WF_MOST_STROKES; i++) {
        double begin = cuts[i];
        double end = cuts[i + 1];
        if (begin < end) {
            strokes[count++] = (wf_stroke){{place_on(x, begin, begin), place_on(y, begin, begin)},
                                           {place_on(x, end, begin), place_on(y, end, begin)}};
        }
    }
    return count;
}
