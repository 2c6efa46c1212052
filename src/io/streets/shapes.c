/* Measuring edges along their shapes, finding their twins, and tracing parts of them. */
#include "io/streets/shapes.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "io/frame.h"

#include <string.h>

void wf_edge_shapes_release(wf_edge_shapes *shapes) {
    wf_free(shapes->first);
    wf_free(shapes->points);
    wf_free(shapes->shares);
    wf_free(shapes->twins);
    *shapes = (wf_edge_shapes){0};
}

/* ---- Shares ---- */

/* An edge without a length has all its points but the last at the share 0. */
static void measure(wf_edge_shapes *shapes, size_t edge) {
    size_t first = shapes->first[edge];
    size_t last = shapes->first[edge + 1] - 1;
    double *shares = shapes->shares;
    shares[first] = 0;
    if (last > first + 1) {
        for (size_t i = first + 1; i <= last; i++) {
            shares[i] = shares[i - 1] + wf_straight_length(shapes->points[i - 1], shapes->points[i],
                                                           shapes->lonlat);
        }
        for (size_t i = first + 1; i < last && shares[last] > 0; i++) {
            shares[i] /= shares[last];
        }
    }
    shares[last] = 1;
}

static wf_status copy_points(wf_edge_shapes *shapes, const wf_map *graph, const size_t *first_bend,
                             const wf_position *bends, wf_error *error) {
    const wf_position *positions = wf_graph_positions(graph);
    size_t count = 0;
    for (size_t edge = 0; edge < shapes->count; edge++) {
        wf_edge ends = wf_graph_edge(graph, edge);
        shapes->points[count++] = positions[ends.from];
        for (size_t i = first_bend ? first_bend[edge] : 0; first_bend && i < first_bend[edge + 1];
             i++) {
            wf_position at = bends[i];
            if (shapes->lonlat ? !wf_may_be_degrees(at)
                               : !(fabs(at.x) <= WF_MAX_COST && fabs(at.y) <= WF_MAX_COST)) {
                return wf_fail(error, WF_INVALID,
                               "the shape of edge %zu has a position that is not %s", edge + 1,
                               shapes->lonlat ? "a longitude and latitude"
                                              : "a pair of finite numbers");
            }
            shapes->points[count++] = at;
        }
        shapes->points[count++] = positions[ends.to];
        shapes->first[edge + 1] = count;
        measure(shapes, edge);
    }
    return WF_OK;
}

/* ---- Twins ---- */

static uint64_t mix(uint64_t word) {
    word = (word ^ word >> 32) * 0x9e3779b97f4a7c15;
    return word ^ word >> 29;
}

/* The same for an edge and its reverse. */
static uint64_t hash_of(const wf_edge_shapes *shapes, size_t edge, wf_edge ends) {
    uint64_t hash = mix(ends.from + 1) + mix(ends.to + 1);
    for (size_t i = shapes->first[edge] + 1; i + 1 < shapes->first[edge + 1]; i++) {
        uint64_t words[2];
        wf_position at = {shapes->points[i].x + 0.0, shapes->points[i].y + 0.0}; /* -0 is 0 */
        memcpy(words, &at, sizeof words);
        hash += mix(mix(words[0]) + words[1]);
    }
    return mix(hash);
}

static bool runs_along(const wf_edge_shapes *shapes, const wf_map *graph, size_t edge, size_t lead,
                       bool reversed) {
    wf_edge ours = wf_graph_edge(graph, edge);
    wf_edge theirs = wf_graph_edge(graph, lead);
    size_t count = shapes->first[edge + 1] - shapes->first[edge];
    bool same = count == shapes->first[lead + 1] - shapes->first[lead] &&
                ours.from == (reversed ? theirs.to : theirs.from) &&
                ours.to == (reversed ? theirs.from : theirs.to);
    for (size_t i = 1; same && i + 1 < count; i++) {
        wf_position a = shapes->points[shapes->first[edge] + i];
        wf_position b = shapes->points[shapes->first[lead] + (reversed ? count - 1 - i : i)];
        same = a.x == b.x && a.y == b.y;
    }
    return same;
}

static bool join_twin(wf_edge_shapes *shapes, const wf_map *graph, uint32_t edge, uint32_t lead) {
    bool forward = runs_along(shapes, graph, edge, lead, false);
    if (!forward && !runs_along(shapes, graph, edge, lead, true)) {
        return false;
    }
    shapes->twins[edge] = (wf_twin){lead, shapes->twins[lead].next, !forward};
    shapes->twins[lead].next = edge;
    return true;
}

static bool find_twins(wf_edge_shapes *shapes, const wf_map *graph) {
    size_t slot_count = 2 * shapes->count + 1;
    uint32_t *slots = wf_allocate_zeroed(slot_count, sizeof *slots); /* a lead plus 1, or 0 */
    for (uint32_t edge = 0; slots && edge < shapes->count; edge++) {
        size_t slot = hash_of(shapes, edge, wf_graph_edge(graph, edge)) % slot_count;
        while (slots[slot] && !join_twin(shapes, graph, edge, slots[slot] - 1)) {
            slot = (slot + 1) % slot_count;
        }
        if (!slots[slot]) {
            slots[slot] = edge + 1;
            shapes->twins[edge] = (wf_twin){edge, edge, false};
        }
    }
    bool found = slots != NULL;
    wf_free(slots);
    return found;
}

wf_status wf_edge_shapes_build(wf_edge_shapes *shapes, const wf_map *graph,
                               const size_t *first_bend, const wf_position *bends,
                               wf_error *error) {
    wf_map_info info = wf_map_describe(graph);
    size_t count = info.edge_count;
    size_t points = 2 * count + (first_bend ? first_bend[count] - first_bend[0] : 0);
    *shapes = (wf_edge_shapes){.count = count,
                               .lonlat = info.lonlat,
                               .first = wf_allocate_zeroed(count + 1, sizeof *shapes->first),
                               .points = wf_allocate(points, sizeof *shapes->points),
                               .shares = wf_allocate(points, sizeof *shapes->shares),
                               .twins = wf_allocate(count, sizeof *shapes->twins)};
    if (!shapes->first || !shapes->points || !shapes->shares || !shapes->twins) {
        return wf_no_memory(error);
    }
    WF_TRY(copy_points(shapes, graph, first_bend, bends, error));
    return find_twins(shapes, graph) ? WF_OK : wf_no_memory(error);
}

/* ---- Tracing ---- */

/* The last of an edge's points, but for its end, that is not past a share. */
static size_t point_before(const wf_edge_shapes *shapes, size_t edge, double share) {
    size_t point = shapes->first[edge];
    for (size_t count = shapes->first[edge + 1] - 1 - point; count > 1;) {
        size_t half = count / 2;
        point += shapes->shares[point + half] <= share ? half : 0;
        count -= half;
    }
    return point;
}

wf_position wf_point_at_share(const wf_edge_shapes *shapes, size_t edge, double share) {
    if (share >= 1) {
        return shapes->points[shapes->first[edge + 1] - 1];
    }
    size_t point = point_before(shapes, edge, share);
    wf_position a = shapes->points[point];
    wf_position b = shapes->points[point + 1];
    double part =
        (share - shapes->shares[point]) / (shapes->shares[point + 1] - shapes->shares[point]);
    double x = a.x + part * wf_way_across(a.x, b.x, shapes->lonlat);
    bool crossed = shapes->lonlat && fabs(b.x - a.x) > 180;
    return (wf_position){crossed ? remainder(x, 360) : x, a.y + part * (b.y - a.y)};
}

bool wf_trace_edge(const wf_edge_shapes *shapes, size_t edge, double begin, double end,
                   wf_shape_list *line) {
    bool added = line->parts[line->part_count - 1].count > 0 ||
                 wf_add_position(line, wf_point_at_share(shapes, edge, begin));
    size_t first = point_before(shapes, edge, fmin(begin, end)) + 1;
    size_t last = point_before(shapes, edge, fmax(begin, end));
    for (size_t i = first; added && i <= last; i++) {
        size_t point = begin < end ? i : first + last - i;
        added = shapes->shares[point] == fmax(begin, end) ||
                wf_add_position(line, shapes->points[point]);
    }
    return added && wf_add_position(line, wf_point_at_share(shapes, edge, end));
}
