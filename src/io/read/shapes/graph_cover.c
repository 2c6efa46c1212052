/* The nodes of a graph under shapes: the nearest to a point, and those in a polygon. */
#include "io/read/shapes/cover.h"

#include "io/gis.h"
#include "io/nodes/nodes.h"

#include <math.h>

/* A node, where it lies in the shapes' system. */
typedef struct placed_node {
    wf_position at;
    wf_node node;
    bool inside; /* an odd number of the present polygon's sides lie to its right */
} placed_node;

typedef struct graph_cover {
    wf_cover *cover;
    const wf_shapes *shapes;
    wf_coords coords; /* of positions that are in the graph's own system, or the shapes' */
    bool foreign;     /* the shapes have another system than `own` */
    const char *own;  /* NULL for longitude and latitude */

    wf_position *points; /* those of all the shapes in their order, and the node of each */
    wf_node *nearest;
    size_t points_done;
    placed_node *nodes; /* by rising y; NULL until there is a polygon */
    size_t node_count;
} graph_cover;

static wf_status locate_points(graph_cover *work) {
    const wf_shapes *shapes = work->shapes;
    wf_error *error = work->cover->error;
    size_t count = 0;
    for (size_t i = 0; i < shapes->part_count; i++) {
        count += shapes->parts[i].kind == WF_PART_POINT ? shapes->parts[i].count : 0;
    }
    work->points = wf_allocate(count, sizeof *work->points);
    work->nearest = wf_allocate(count, sizeof *work->nearest);
    if (!work->points || !work->nearest) {
        return wf_no_memory(error);
    }
    wf_position *next = work->points;
    for (const wf_part *part = shapes->parts; part < shapes->parts + shapes->part_count; part++) {
        for (size_t i = 0; part->kind == WF_PART_POINT && i < part->count; i++) {
            *next++ = shapes->positions[part->first + i];
        }
    }
    if (work->foreign) {
        WF_TRY(wf_project(shapes->crs, work->own, work->points, count, error));
    }
    return wf_dataset_locate(work->cover->dataset, work->coords, work->points, count, work->nearest,
                             error);
}

static int compare_nodes(const void *first, const void *second) {
    double a = ((const placed_node *)first)->at.y;
    double b = ((const placed_node *)second)->at.y;
    return (a > b) - (a < b);
}

/* It is the nodes that are converted, since a polygon's sides would bend. */
static wf_status place_nodes(graph_cover *work, wf_position *positions) {
    const wf_dataset *dataset = work->cover->dataset;
    wf_error *error = work->cover->error;
    for (size_t i = 0; i < work->node_count; i++) {
        positions[i] = wf_graph_positions(dataset->map)[i];
    }
    WF_TRY(work->foreign
               ? wf_project(work->own, work->shapes->crs, positions, work->node_count, error)
               : wf_from_own_system(dataset, work->coords, positions, work->node_count, error));
    for (wf_node node = 0; node < work->node_count; node++) {
        work->nodes[node] = (placed_node){.at = positions[node], .node = node};
    }
    qsort(work->nodes, work->node_count, sizeof *work->nodes, compare_nodes);
    return WF_OK;
}

static wf_status sort_nodes(graph_cover *work) {
    work->node_count = wf_map_describe(work->cover->dataset->map).node_count;
    work->nodes = wf_allocate(work->node_count, sizeof *work->nodes);
    wf_position *positions = wf_allocate(work->node_count, sizeof *positions);
    wf_status status =
        work->nodes && positions ? place_nodes(work, positions) : wf_no_memory(work->cover->error);
    wf_free(positions);
    return status;
}

/* The first node that is not below a level. */
static placed_node *node_from(const graph_cover *work, double y) {
    size_t low = 0;
    for (size_t high = work->node_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (work->nodes[middle].at.y < y) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return work->nodes + low;
}

static void cross_side(const graph_cover *work, wf_position low, wf_position high) {
    const placed_node *end = node_from(work, high.y);
    for (placed_node *node = node_from(work, low.y); node < end; node++) {
        node->inside ^=
            node->at.x < low.x + (node->at.y - low.y) / (high.y - low.y) * (high.x - low.x);
    }
}

static wf_status cover_polygon(graph_cover *work, const wf_part *rings, size_t count) {
    if (!work->nodes) {
        WF_TRY(sort_nodes(work));
    }
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (const wf_part *ring = rings; ring < rings + count; ring++) {
        const wf_position *corners = work->shapes->positions + ring->first;
        for (size_t i = 0; i < ring->count; i++) {
            wf_position from = corners[i ? i - 1 : ring->count - 1];
            wf_position to = corners[i];
            cross_side(work, from.y < to.y ? from : to, from.y < to.y ? to : from);
            lowest = fmin(lowest, to.y);
            highest = fmax(highest, to.y);
        }
    }
    const placed_node *end = node_from(work, highest);
    for (placed_node *node = node_from(work, lowest); node < end; node++) {
        if (node->inside) {
            node->inside = false;
            WF_TRY(wf_add_run(work->cover, node->node, node->node + 1));
        }
    }
    return WF_OK;
}

static wf_status cover_figure(void *context, const wf_part *parts, size_t count) {
    graph_cover *work = context;
    if (parts->kind == WF_PART_LINE) {
        return wf_fail(work->cover->error, WF_UNSUPPORTED,
                       "feature %u is a line, which covers no node of a graph; give points, or "
                       "buffer it into a polygon",
                       parts->feature + 1);
    }
    if (parts->kind == WF_PART_SHELL) {
        return cover_polygon(work, parts, count);
    }
    for (size_t i = 0; i < parts->count; i++) {
        wf_node node = work->nearest[work->points_done++];
        WF_TRY(wf_add_run(work->cover, node, node + 1));
    }
    return WF_OK;
}

wf_status wf_cover_graph(wf_cover *cover, const wf_shapes *shapes) {
    const wf_dataset *dataset = cover->dataset;
    bool in_degrees = wf_map_describe(dataset->map).lonlat;
    graph_cover work = {.cover = cover,
                        .shapes = shapes,
                        .coords = cover->lonlat ? WF_COORDS_LONLAT : WF_COORDS_WORLD,
                        .own = in_degrees ? NULL : wf_dataset_crs(dataset)};
    if (shapes->crs && *shapes->crs && (in_degrees || work.own)) {
        work.foreign = true;
        work.coords = in_degrees ? WF_COORDS_LONLAT : WF_COORDS_WORLD;
    }
    WF_TRY(wf_check_coords(dataset, work.coords, cover->error));
    wf_status status = locate_points(&work);
    if (!status) {
        status = wf_cover_features(cover, shapes, cover_figure, &work);
    }
    wf_free(work.points);
    wf_free(work.nearest);
    wf_free(work.nodes);
    return status;
}
