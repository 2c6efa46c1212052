/* Making nodes of points on streets. A stop cuts all the twins of its edge, so that it can be left
 * in either direction, and points that fall together share one. */
#include "io/streets/streets.h"

#include "base/memory.h"

/* Shares are multiples of this, so that a twin that runs the other way has exactly the rest. */
static const double share_step = 0x1p-32;

/* A point within this share of an end is that end: a millimetre in a kilometre. */
static const double least_share = 0x1p-20;

typedef struct wanted_stop {
    size_t edge;
    double share;
    size_t point;
} wanted_stop;

typedef struct stopping {
    const wf_dataset *dataset;
    wf_position *positions;
    size_t count;
    wf_edge_cut *cuts;
    size_t cut_count;
    size_t cut_capacity;
} stopping;

static int by_place(const void *first, const void *second) {
    const wanted_stop *a = first;
    const wanted_stop *b = second;
    if (a->edge != b->edge) {
        return a->edge < b->edge ? -1 : 1;
    }
    return (a->share > b->share) - (a->share < b->share);
}

static double settled_share(double share) {
    bool is_end = share < least_share || share > 1 - least_share;
    return is_end ? round(share) : round(share / share_step) * share_step;
}

/* The node that is at a share of an edge already, or WF_NO_NODE. */
static wf_node node_at(const wf_map *graph, size_t edge, double share) {
    size_t index = 0;
    for (size_t count = wf_graph_piece_count(graph, edge); count > 1;) {
        size_t half = count / 2;
        index += wf_graph_piece(graph, edge, index + half).begin <= share ? half : 0;
        count -= half;
    }
    wf_piece piece = wf_graph_piece(graph, edge, index);
    if (piece.begin == share) {
        return piece.from;
    }
    return piece.end == share ? piece.to : WF_NO_NODE;
}

/* Stops are named by their positions, which keep nine decimals in degrees, and elsewhere nine
 * digits of the network's size. */
static wf_position tidy(const wf_streets *streets, wf_position at) {
    const double digits = 1e9;
    double size = streets->shapes.lonlat ? 1 : streets->span.diagonal;
    double scale = 1;
    while (size > 0 && size * scale < digits) {
        scale *= 10;
    }
    return (wf_position){round(at.x * scale) / scale + 0.0, round(at.y * scale) / scale + 0.0};
}

static bool add_stop(stopping *work, wanted_stop stop) {
    const wf_streets *streets = work->dataset->streets;
    size_t edge = stop.edge;
    do {
        const wf_twin *twin = &streets->shapes.twins[edge];
        if (!wf_reserve(work->cuts, work->cut_capacity, work->cut_count + 1)) {
            return false;
        }
        work->cuts[work->cut_count++] =
            (wf_edge_cut){edge, twin->reversed ? 1 - stop.share : stop.share, work->count};
        edge = twin->next;
    } while (edge != stop.edge);
    work->positions[work->count++] =
        tidy(streets, wf_point_at_share(&streets->shapes, stop.edge, stop.share));
    return true;
}

static bool list_stops(stopping *work, const wanted_stop *wanted, size_t count, wf_node *nodes) {
    const wf_map *graph = work->dataset->map;
    size_t old_count = wf_map_describe(graph).node_count;
    for (size_t i = 0; i < count; i++) {
        wanted_stop stop = wanted[i];
        wf_node *node = &nodes[stop.point];
        if (stop.edge == SIZE_MAX) {
            *node = WF_NO_NODE;
        } else if (i > 0 && by_place(&wanted[i - 1], &stop) == 0) {
            *node = nodes[wanted[i - 1].point];
        } else {
            *node = node_at(graph, stop.edge, stop.share);
            if (*node == WF_NO_NODE) {
                *node = (wf_node)(old_count + work->count);
                if (!add_stop(work, stop)) {
                    return false;
                }
            }
        }
    }
    return true;
}

wf_status wf_make_stops(wf_dataset *dataset, const wf_street_point *points, size_t count,
                        wf_node *nodes, wf_error *error) {
    stopping work = {dataset, .positions = wf_allocate(count, sizeof *work.positions)};
    wanted_stop *wanted = wf_allocate(count, sizeof *wanted);
    bool listed = wanted && work.positions;
    if (listed) {
        for (size_t i = 0; i < count; i++) {
            wanted[i] = (wanted_stop){points[i].edge, settled_share(points[i].share), i};
        }
        qsort(wanted, count, sizeof *wanted, by_place);
        listed = list_stops(&work, wanted, count, nodes);
    }
    wf_status status = listed ? WF_OK : wf_no_memory(error);
    wf_map *map = NULL;
    if (listed && work.count > 0) {
        status = wf_graph_cut(dataset->map, work.positions, work.count, work.cuts, work.cut_count,
                              &map, error);
    }
    if (map) {
        wf_replace_map(dataset, map);
    }
    wf_free(wanted);
    wf_free(work.positions);
    wf_free(work.cuts);
    return status;
}
