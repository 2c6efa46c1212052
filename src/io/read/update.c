/* Reading a later version of a map, which must have the same nodes. */
#include "io/frame.h"
#include "io/nodes/nodes.h"
#include "io/read/grids/cells.h"

#include <string.h>

static wf_status check_same_nodes(const wf_dataset *dataset, const wf_dataset *other,
                                  wf_error *error) {
    size_t count = wf_named_node_count(dataset);
    if (wf_map_describe(other->map).node_count != count) {
        return wf_fail(error, WF_INVALID, "has %zu nodes, but the map has %zu",
                       wf_map_describe(other->map).node_count, count);
    }
    for (wf_node node = 0; node < count; node++) {
        wf_point_buffer buffers[2];
        const char *ours = wf_node_id(dataset, node, &buffers[0]);
        const char *theirs = wf_node_id(other, node, &buffers[1]);
        if (strcmp(ours, theirs) != 0) {
            return wf_fail(error, WF_INVALID,
                           "has node %s where the map has %s; the rows must keep their order",
                           wf_quoted(theirs).text, wf_quoted(ours).text);
        }
    }
    return WF_OK;
}

static wf_status read_successor(wf_dataset *dataset, wf_loading *loading, const char *path) {
    wf_dataset *other = loading->dataset;
    const wf_terrain *terrain = wf_map_describe(dataset->map).grid.terrain;
    other->occupancy = dataset->occupancy;
    other->slope = terrain ? terrain->slope : WF_SLOPE_NONE;
    other->metres = dataset->metres;
    if (dataset->framed && other->metres == 0) { /* a wrapped map has only the unit's name */
        other->metres = fmax(wf_metres_in(dataset->frame.unit), 0);
    }
    loading->heights = terrain && dataset->bare_heights;
    WF_TRY(wf_read_map_file(loading, path));
    bool read_cells = other->map == NULL;
    if (read_cells != wf_has_cells(dataset)) {
        return wf_fail(loading->error, WF_INVALID, "a grid and a graph cannot replace each other");
    }
    if (!read_cells) {
        other->file_nodes = wf_map_describe(other->map).node_count; /* none of them is a stop */
        return check_same_nodes(dataset, other, loading->error);
    }
    /* As a plain image, a ROS map would be read by other thresholds. */
    if (dataset->frame.from_bottom && !strcmp(other->format, "image")) {
        return wf_fail(loading->error, WF_INVALID,
                       "is a bare image, but the map is a ROS map; give its YAML file");
    }
    WF_TRY(wf_check_lines_up(dataset, other, loading->cells.width, loading->cells.height,
                             loading->error));
    if (!strstr(dataset->reading, other->reading)) {
        wf_note_reading(dataset, "in a later map, %s", other->reading);
    }
    return wf_make_grid(loading, dataset, wf_map_describe(dataset->map).grid);
}

static wf_status read_update(wf_dataset *dataset, wf_loading *loading, const char *path) {
    WF_TRY(wf_dataset_create_beside(&dataset->options, &dataset->map_choices, &loading->dataset,
                                    loading->error));
    WF_TRY(read_successor(dataset, loading, path));
    return wf_note_inputs_of(dataset, loading->dataset, loading->error);
}

wf_status wf_dataset_read_update(wf_dataset *dataset, const char *path, wf_map **update,
                                 wf_error *error) {
    *update = NULL;
    wf_loading loading = {.error = error};
    wf_status status = read_update(dataset, &loading, path);
    if (!status) {
        *update = loading.dataset->map;
        loading.dataset->map = NULL;
    }
    wf_loading_free(&loading);
    wf_dataset_free(loading.dataset);
    return wf_name_file(status, loading.in_layer ? NULL : path, error);
}
