/* The shapes that a picture's edges and lines follow. */
#include "draw/network.h"

#include "base/memory.h"
#include "io/streets/streets.h"

#include <assert.h>

static size_t most_points(const wf_edge_shapes *shapes) {
    size_t most = 0;
    for (size_t edge = 0; edge < shapes->count; edge++) {
        size_t count = shapes->first[edge + 1] - shapes->first[edge];
        most = count > most ? count : most;
    }
    return most;
}

static wf_status find_shapes(const wf_scene *scene, wf_network *network, wf_error *error) {
    if (scene->dataset) {
        return wf_shapes_of_edges(scene->dataset, &network->own_shapes, &network->shapes, error);
    }
    network->shapes = &network->own_shapes;
    return wf_edge_shapes_build(&network->own_shapes, scene->map, NULL, NULL, error);
}

wf_status wf_open_network(wf_picture *picture, wf_error *error) {
    wf_network *network = picture->network = wf_allocate_zeroed(1, sizeof *network);
    if (!network) {
        return wf_no_memory(error);
    }
    WF_TRY(find_shapes(picture->scene, network, error));
    wf_shape_list *trace = &network->trace;
    bool room =
        wf_add_part(trace, WF_PART_LINE) &&
        wf_reserve(trace->positions, trace->position_capacity, most_points(network->shapes) + 1);
    return room ? WF_OK : wf_no_memory(error);
}

void wf_network_free(wf_network *network) {
    if (network) {
        wf_edge_shapes_release(&network->own_shapes);
        wf_shape_list_free(&network->trace);
        wf_free(network->strands);
        wf_free(network);
    }
}

size_t wf_positions_along(const wf_picture *picture, size_t edge, double begin, double end,
                          const wf_position **positions) {
    const wf_edge_shapes *shapes = picture->network->shapes;
    if (begin == 0 && end == 1) {
        *positions = shapes->points + shapes->first[edge];
        return shapes->first[edge + 1] - shapes->first[edge];
    }
    wf_shape_list *trace = &picture->network->trace;
    trace->position_count = trace->parts->count = 0;
    bool traced = wf_trace_edge(shapes, edge, begin, end, trace);
    assert(traced);
    (void)traced;
    *positions = trace->positions;
    return trace->position_count;
}

size_t wf_positions_of_step(const wf_picture *picture, wf_node from, wf_node to,
                            const wf_position **positions) {
    wf_piece step = wf_graph_step(picture->scene->map, from, to);
    if (step.edge == SIZE_MAX) {
        *positions = wf_graph_positions(picture->scene->map) + to;
        return 1;
    }
    size_t count = wf_positions_along(picture, step.edge, step.begin, step.end, positions);
    ++*positions;
    return count - 1;
}
