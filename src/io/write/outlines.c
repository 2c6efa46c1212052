/* The outlines of a grid's cells within a level, as polygons that are valid by the OGC's rules.
 *
 * Those cells form runs along the rows, and runs that share a side form a region, which becomes one
 * polygon. The left end of a run is an edge that leads down, and its right end one that leads up.
 * Along the line between two rows the outline starts or stops at each end of a run in either, so
 * the ends pair up from left to right, and that links the edges into rings.
 *
 * Where two runs touch only at a corner, four edges meet. Between two regions, each ring stays with
 * its own cell. Within one region, each crosses to the other cell, and so stays with what is
 * outside. Every ring then parts one region from one piece of what is not that region, and so never
 * touches itself. */
#include "io/write/geometry.h"

#include "base/memory.h"

#include <assert.h>

enum { LEFT, RIGHT };

/* Edge 2 r + LEFT or 2 r + RIGHT is an end of run r. */
typedef uint32_t edge;

#define NONE UINT32_MAX

typedef struct run {
    uint16_t ends[2]; /* its first column, and the one after its last */
    uint16_t row;
    uint32_t region;  /* an earlier run of its region, or itself; in the end, the first */
    uint32_t sibling; /* the next run of its region, or NONE */
    edge next[2];     /* what follows each edge in its ring; NONE once that has been traced */
} run;

_Static_assert(WF_MAX_SIDE <= UINT16_MAX, "a run holds columns and rows");

typedef struct tracing {
    run *runs;
    size_t count;
    size_t capacity;
    int longest;
    wf_shape_list *geometry;
} tracing;

/* The runs of one row. */
typedef struct span {
    uint32_t first;
    uint32_t end;
} span;

static int column_of(const run *runs, edge side) {
    return runs[side / 2].ends[side % 2];
}

/* ---- Regions ---- */

static bool find_runs(tracing *work, const double *costs, int width, int row, double level) {
    if (!wf_reserve(work->runs, work->capacity, work->count + (size_t)width / 2 + 1)) {
        return false;
    }
    assert(work->runs);
    for (int x = 0; x < width; x++) {
        int first = x;
        while (x < width && costs[x] <= level) {
            x++;
        }
        if (x > first) {
            uint32_t index = (uint32_t)work->count++;
            work->runs[index] =
                (run){{(uint16_t)first, (uint16_t)x}, (uint16_t)row, index, .sibling = NONE};
        }
    }
    return true;
}

static uint32_t first_of_region(run *runs, uint32_t index) {
    while (runs[index].region != index) {
        index = runs[index].region = runs[runs[index].region].region;
    }
    return index;
}

static void join_regions(run *runs, span above, span below) {
    for (uint32_t a = above.first, b = below.first; a < above.end && b < below.end;) {
        if (runs[a].ends[LEFT] < runs[b].ends[RIGHT] && runs[b].ends[LEFT] < runs[a].ends[RIGHT]) {
            uint32_t one = first_of_region(runs, a);
            uint32_t other = first_of_region(runs, b);
            runs[one].region = runs[other].region = one < other ? one : other;
        }
        if (runs[a].ends[RIGHT] < runs[b].ends[RIGHT]) {
            a++;
        } else {
            b++;
        }
    }
}

/* Gives each run the first of its region, and lists the others behind that one. */
static void list_regions(run *runs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        runs[i].region = runs[runs[i].region].region;
    }
    for (uint32_t i = count; i-- > 0;) {
        run *first = &runs[runs[i].region];
        if (first != &runs[i]) {
            runs[i].sibling = first->sibling;
            first->sibling = i;
        }
    }
}

static bool find_regions(tracing *work, const double *costs, int width, int height, double level) {
    span above = {0};
    for (int row = 0; row < height; row++) {
        if (!find_runs(work, costs + (size_t)row * (size_t)width, width, row, level)) {
            return false;
        }
        span below = {above.end, (uint32_t)work->count};
        join_regions(work->runs, above, below);
        above = below;
    }
    list_regions(work->runs, (uint32_t)work->count);
    return true;
}

/* ---- Rings ---- */

/* Whether the edge of the row above comes before that of the row below. At a corner, the first one
 * takes the outline that arrives from the left. */
static bool comes_first(const run *runs, edge above, edge below) {
    if (column_of(runs, above) != column_of(runs, below)) {
        return column_of(runs, above) < column_of(runs, below);
    }
    bool one_region = runs[above / 2].region == runs[below / 2].region;
    return above % 2 == (one_region ? LEFT : RIGHT);
}

/* Links the edges that lead to the line between two rows with those that lead away from it. */
static void link_edges(run *runs, span above, span below) {
    edge a = 2 * above.first;
    edge b = 2 * below.first;
    while (a < 2 * above.end || b < 2 * below.end) {
        edge arriving = NONE;
        edge leaving = NONE;
        for (int taken = 0; taken < 2; taken++) {
            bool from_above = b == 2 * below.end || (a < 2 * above.end && comes_first(runs, a, b));
            edge side = from_above ? a++ : b++;
            *(from_above == (side % 2 == LEFT) ? &arriving : &leaving) = side;
        }
        assert(arriving != NONE && leaving != NONE);
        runs[arriving / 2].next[arriving % 2] = leaving;
    }
}

static void link_rings(run *runs, uint32_t count, int height) {
    span above = {0};
    for (int row = 0; row <= height; row++) {
        span below = {above.end, above.end};
        while (below.end < count && runs[below.end].row == row) {
            below.end++;
        }
        link_edges(runs, above, below);
        above = below;
    }
}

static int step_toward(int from, int to, int longest) {
    if (abs(to - from) <= longest) {
        return to;
    }
    return to > from ? from + longest : from - longest;
}

/* Goes on along a row or a column. */
static bool go_to(const tracing *work, wf_cell *at, wf_cell corner) {
    while (at->x != corner.x || at->y != corner.y) {
        *at = (wf_cell){step_toward(at->x, corner.x, work->longest),
                        step_toward(at->y, corner.y, work->longest)};
        if (!wf_add_position(work->geometry, (wf_position){at->x, at->y})) {
            return false;
        }
    }
    return true;
}

/* From the top of a run's left edge. That is a corner, or the run above would have come first. */
static bool trace_ring(const tracing *work, uint32_t index, wf_part_kind kind) {
    run *runs = work->runs;
    wf_cell at = {runs[index].ends[LEFT], runs[index].row};
    if (!wf_add_part(work->geometry, kind) ||
        !wf_add_position(work->geometry, (wf_position){at.x, at.y})) {
        return false;
    }
    edge side = 2 * index + LEFT;
    do {
        run *owner = &runs[side / 2];
        int line = owner->row + (side % 2 == LEFT);
        edge next = owner->next[side % 2];
        owner->next[side % 2] = NONE;
        wf_cell turn = {column_of(runs, next), line};
        if (turn.x != at.x &&
            !(go_to(work, &at, (wf_cell){at.x, line}) && go_to(work, &at, turn))) {
            return false;
        }
        side = next;
    } while (side != 2 * index + LEFT);
    assert(at.x == runs[index].ends[LEFT] && at.y == runs[index].row);
    return true;
}

/* A region's first run is on its shell, and every other ring of it is a hole. */
static bool trace_region(const tracing *work, uint32_t first) {
    for (uint32_t i = first; i != NONE; i = work->runs[i].sibling) {
        if (work->runs[i].next[LEFT] != NONE &&
            !trace_ring(work, i, i == first ? WF_PART_SHELL : WF_PART_HOLE)) {
            return false;
        }
    }
    return true;
}

bool wf_trace_outlines(const double *costs, int width, int height, double level, int longest,
                       wf_shape_list *geometry) {
    tracing work = {.longest = longest, .geometry = geometry};
    bool traced = find_regions(&work, costs, width, height, level);
    if (traced) {
        link_rings(work.runs, (uint32_t)work.count, height);
    }
    for (uint32_t i = 0; traced && i < work.count; i++) {
        traced = work.runs[i].region != i || trace_region(&work, i);
    }
    wf_free(work.runs);
    return traced;
}
