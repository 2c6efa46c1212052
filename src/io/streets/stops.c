/* Making nodes of points on streets. A stop cuts all the twins of its edge, so that it can be left
 * in either direction, and points that fall together share one. */
#include "io/streets/streets.h"

#include "base/memory.h"

/* Shares are multiples of this, so that a twin that runs the other way has exactly the rest. */
static const double share_step = 0x1p-52;

/* A point within this share of a node is that node: a millimetre in a kilometre. */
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
    wanted_stop last; /* the latest that was added */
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
    return round(share / share_step) * share_step;
}

/* A point on an edge, with its position as it would be named. */
typedef struct spot {
    double share;
    wf_position at;
    double last_digit; /* its worth */
} spot;

/* Stops are named by their positions, which keep nine decimals in degrees, and elsewhere nine
 * digits of the network's size. A ring with one node has that only in its shape. */
static spot spot_of(const wf_dataset *dataset, wanted_stop stop) {
    const double digits = 1e9;
    const double greatest_scale = 1e100;
    const double projected_digit = 1e-4; /* the ninth decimal of a degree, in metres */
    const wf_streets *streets = dataset->streets;
    const wf_edge_shapes *shapes = &streets->shapes;
    wf_position at = wf_point_at_share(shapes, stop.edge, stop.share);
    double size = shapes->lonlat ? 1 : streets->span.diagonal;
    double scale = 1;
    while (size * scale < digits && scale < greatest_scale) {
        scale *= 10;
    }
    wf_position tidy = {round(at.x * scale) / scale + 0.0, round(at.y * scale) / scale + 0.0};
    bool is_projected = dataset->coords == WF_COORDS_LONLAT && !shapes->lonlat;
    return (spot){stop.share, tidy, fmax(1 / scale, is_projected ? projected_digit : 0)};
}

/* A stop's name lies a little beside its street, and must still come back to that stop. */
static bool falls_on(spot point, double share, wf_position at) {
    const double rounding = 2.5;
    return fabs(point.share - share) < least_share ||
           fmax(fabs(point.at.x - at.x), fabs(point.at.y - at.y)) < rounding * point.last_digit;
}

/* The node that is at a point of an edge already, or WF_NO_NODE. */
static wf_node node_at(const wf_map *graph, size_t edge, spot point) {
    size_t index = 0;
    for (size_t count = wf_graph_piece_count(graph, edge); count > 1;) {
        size_t half = count / 2;
        index += wf_graph_piece(graph, edge, index + half).begin <= point.share ? half : 0;
        count -= half;
    }
    wf_piece piece = wf_graph_piece(graph, edge, index);
    bool nearer_from = point.share - piece.begin <= piece.end - point.share;
    wf_node node = nearer_from ? piece.from : piece.to;
    double share = nearer_from ? piece.begin : piece.end;
    return falls_on(point, share, wf_graph_positions(graph)[node]) ? node : WF_NO_NODE;
}

static bool add_stop(stopping *work, wanted_stop stop, wf_position at) {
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
    work->positions[work->count++] = at;
    work->last = stop;
    return true;
}

/* Stops must come in order. False when memory runs out. */
static bool find_or_add_stop(stopping *work, wanted_stop stop, wf_node *node) {
    const wf_map *graph = work->dataset->map;
    spot point = spot_of(work->dataset, stop);
    *node = node_at(graph, stop.edge, point);
    if (*node != WF_NO_NODE) {
        return true;
    }
    bool is_listed = work->count > 0 && work->last.edge == stop.edge &&
                     falls_on(point, work->last.share, work->positions[work->count - 1]);
    if (!is_listed && !add_stop(work, stop, point.at)) {
        return false;
    }
    *node = (wf_node)(wf_map_describe(graph).node_count + work->count - 1);
    return true;
}

static bool list_stops(stopping *work, const wanted_stop *wanted, size_t count, wf_node *nodes) {
    bool listed = true;
    for (size_t i = 0; listed && i < count; i++) {
        wf_node *node = &nodes[wanted[i].point];
        *node = WF_NO_NODE;
        listed = wanted[i].edge == SIZE_MAX || find_or_add_stop(work, wanted[i], node);
    }
    return listed;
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
