/* Packing the streets' segments into a tree of boxes, and searching it.
 *
 * In degrees, a run that crosses the antimeridian has a box that goes on past it. So a search also
 * looks from the position's images, a turn to either side. */
#include "io/streets/index.h"

#include "base/arithmetic.h"
#include "base/elementary.h"
#include "base/memory.h"

/* Boxes in a box, and segments in a run. Fewer make the tree larger, and more the search longer. */
enum { FAN = 8, RUN = 8, CURVE_BITS = 16 };

/* Some segments of one edge, which follow each other. */
typedef struct wf_street_run {
    size_t point; /* the first */
    uint32_t edge;
    uint32_t place; /* on the curve */
    bool usable;
    bool underground;
} street_run;

/* The square of the distance from which an underground street takes a position. */
static const double on_street = 1e-12;

static size_t last_point(const wf_edge_shapes *shapes, const street_run *run) {
    size_t end = shapes->first[run->edge + 1] - 1;
    return run->point + RUN < end ? run->point + RUN : end;
}

static wf_position point_after(const wf_edge_shapes *shapes, size_t point, wf_position at) {
    wf_position next = shapes->points[point + 1];
    bool jumps = shapes->lonlat && fabs(next.x - at.x) > 180;
    return (wf_position){jumps ? at.x + wf_way_across(at.x, next.x, true) : next.x, next.y};
}

/* ---- Building ---- */

static wf_bounds around_both(wf_bounds a, wf_bounds b) {
    return (wf_bounds){{wf_min(a.low.x, b.low.x), wf_min(a.low.y, b.low.y)},
                       {wf_max(a.high.x, b.high.x), wf_max(a.high.y, b.high.y)}};
}

static wf_bounds box_of(const wf_edge_shapes *shapes, const street_run *run) {
    wf_position at = shapes->points[run->point];
    wf_bounds box = {at, at};
    for (size_t point = run->point; point < last_point(shapes, run); point++) {
        at = point_after(shapes, point, at);
        box = around_both(box, (wf_bounds){at, at});
    }
    return box;
}

static uint32_t step_along(double value, double low, double high) {
    return high > low ? (uint32_t)((value - low) / (high - low) * ((1 << CURVE_BITS) - 1)) : 0;
}

static uint32_t place_on_curve(wf_bounds all, wf_position at) {
    uint32_t x = step_along(at.x, all.low.x, all.high.x);
    uint32_t y = step_along(at.y, all.low.y, all.high.y);
    uint32_t place = 0;
    for (int bit = CURVE_BITS; bit-- > 0;) {
        uint32_t right = x >> bit & 1;
        uint32_t up = y >> bit & 1;
        place = place << 2 | (3 * right ^ up);
        /* The curve lies mirrored in the two lower quarters. */
        uint32_t mirror = right && !up ? UINT32_MAX : 0;
        uint32_t swap = up ? 0 : x ^ y;
        x ^= swap ^ mirror;
        y ^= swap ^ mirror;
    }
    return place;
}

/* Counts them, and fills in `runs` unless that is NULL. */
static size_t list_runs(const wf_edge_shapes *shapes, const bool *usable, const bool *underground,
                        street_run *runs) {
    wf_bounds all = wf_bounds_of(shapes->points, shapes->first[shapes->count]);
    size_t count = 0;
    for (uint32_t edge = 0; edge < shapes->count; edge++) {
        if (shapes->twins[edge].lead != edge) {
            continue;
        }
        bool any = usable[edge];
        bool all_under = underground[edge];
        for (uint32_t twin = shapes->twins[edge].next; twin != edge;
             twin = shapes->twins[twin].next) {
            any |= usable[twin];
            all_under &= underground[twin];
        }
        for (size_t point = shapes->first[edge]; point + 1 < shapes->first[edge + 1];
             point += RUN) {
            if (runs) {
                runs[count] = (street_run){point, edge, place_on_curve(all, shapes->points[point]),
                                           any, all_under};
            }
            count++;
        }
    }
    return count;
}

static int by_place(const void *first, const void *second) {
    uint32_t a = ((const street_run *)first)->place;
    uint32_t b = ((const street_run *)second)->place;
    return (a > b) - (a < b);
}

bool wf_street_index_build(wf_street_index *index, const wf_edge_shapes *shapes, const bool *usable,
                           const bool *underground) {
    if (shapes->count == 0) {
        return true;
    }
    size_t count = list_runs(shapes, usable, underground, NULL);
    size_t *first = index->first_box;
    for (size_t boxes = count;
         index->levels < 2 || first[index->levels] - first[index->levels - 1] > 1;
         boxes = (boxes + FAN - 1) / FAN) {
        first[index->levels + 1] = first[index->levels] + boxes;
        index->levels++;
    }
    index->runs = wf_allocate(count, sizeof *index->runs);
    index->boxes = wf_allocate(first[index->levels], sizeof *index->boxes);
    if (!index->runs || !index->boxes) {
        return false;
    }
    (void)list_runs(shapes, usable, underground, index->runs);
    qsort(index->runs, count, sizeof *index->runs, by_place);
    for (size_t i = 0; i < count; i++) {
        index->boxes[i] = box_of(shapes, &index->runs[i]);
    }
    for (size_t level = 0; level + 1 < index->levels; level++) {
        for (size_t i = 0; i < first[level + 1] - first[level]; i++) {
            wf_bounds *parent = &index->boxes[first[level + 1] + i / FAN];
            wf_bounds child = index->boxes[first[level] + i];
            *parent = i % FAN ? around_both(*parent, child) : child;
        }
    }
    return true;
}

void wf_street_index_release(wf_street_index *index) {
    wf_free(index->runs);
    wf_free(index->boxes);
    *index = (wf_street_index){0};
}

/* ---- Searching. Distances are squared. ---- */

typedef struct search {
    const wf_street_index *index;
    const wf_edge_shapes *shapes;
    wf_position from;
    double stretch; /* the length of a unit of x, in units of y */

    wf_street_point best;
    double least;
    double least_unusable;
} search;

static double to_box(const search *work, wf_bounds box) {
    wf_position at = work->from;
    double x = wf_max(wf_max(box.low.x - at.x, at.x - box.high.x), 0) * work->stretch;
    double y = wf_max(wf_max(box.low.y - at.y, at.y - box.high.y), 0);
    return x * x + y * y;
}

/* Also gives the part of the way from a to b at which the nearest point lies. */
static double to_segment(const search *work, wf_position a, wf_position b, double *part) {
    wf_position way = {(b.x - a.x) * work->stretch, b.y - a.y};
    wf_position off = {(work->from.x - a.x) * work->stretch, work->from.y - a.y};
    double squared = way.x * way.x + way.y * way.y;
    *part = squared > 0 ? wf_min(wf_max((off.x * way.x + off.y * way.y) / squared, 0), 1) : 0;
    double x = off.x - *part * way.x;
    double y = off.y - *part * way.y;
    return x * x + y * y;
}

static void try_run(search *work, const street_run *run) {
    const wf_edge_shapes *shapes = work->shapes;
    wf_position at = shapes->points[run->point];
    for (size_t point = run->point; point < last_point(shapes, run); point++) {
        wf_position next = point_after(shapes, point, at);
        double part = 0;
        double distance = to_segment(work, at, next, &part);
        double share = shapes->shares[point] * (1 - part) + shapes->shares[point + 1] * part;
        bool is_first = run->edge < work->best.edge ||
                        (run->edge == work->best.edge && share < work->best.share);
        if (!run->usable) {
            work->least_unusable = wf_min(work->least_unusable, distance);
        } else if ((distance < work->least || (distance == work->least && is_first)) &&
                   (!run->underground || distance <= on_street)) {
            work->best = (wf_street_point){run->edge, share, false};
            work->least = distance;
        }
        at = next;
    }
}

typedef struct pending_box {
    size_t level;
    size_t number;
    double distance;
} pending_box;

/* Depth first, and of the boxes in a box the nearest first. */
static void search_tree(search *work) {
    const wf_street_index *index = work->index;
    pending_box stack[WF_MOST_INDEX_LEVELS * FAN] = {{index->levels - 1, 0, 0}};
    for (size_t count = 1; count > 0;) {
        pending_box box = stack[--count];
        if (box.distance > work->least) {
            continue;
        }
        if (box.level == 0) {
            try_run(work, &index->runs[box.number]);
            continue;
        }
        size_t first = index->first_box[box.level - 1];
        size_t bottom = count;
        for (size_t child = box.number * FAN;
             child < (box.number + 1) * FAN && first + child < index->first_box[box.level];
             child++) {
            double distance = to_box(work, index->boxes[first + child]);
            size_t place = count++;
            for (; place > bottom && stack[place - 1].distance < distance; place--) {
                stack[place] = stack[place - 1];
            }
            stack[place] = (pending_box){box.level - 1, child, distance};
        }
    }
}

wf_street_point wf_nearest_street(const wf_street_index *index, const wf_edge_shapes *shapes,
                                  wf_position position) {
    static const double turns[] = {0, -360, 360};
    search work = {index,
                   shapes,
                   position,
                   .stretch = shapes->lonlat ? wf_angle_of(position.y).cosine : 1,
                   .best = {.edge = SIZE_MAX},
                   .least = INFINITY,
                   .least_unusable = INFINITY};
    size_t images = shapes->lonlat ? sizeof turns / sizeof *turns : 1;
    for (size_t i = 0; index->levels > 0 && i < images; i++) {
        work.from.x = position.x + turns[i];
        search_tree(&work);
    }
    /* Where a stranded street meets a usable one, rounding must not make it the nearer. */
    work.best.passed_over = work.least_unusable < work.least * (1 - 1e-6);
    return work.best;
}
