/* Edits as users give them: a script's command, and another dataset's costs. */
#include "base/error.h"
#include "io/frame.h"

#include <string.h>

static wf_status edit_between(wf_map *map, const wf_command *command, wf_node a, wf_node b,
                              wf_error *error) {
    switch (command->verb) {
    case WF_DO_BLOCK:
        return wf_map_block(map, a, b, error);
    case WF_DO_FREE:
        return wf_map_unblock(map, a, b, error);
    case WF_DO_COST:
        return wf_map_set_cost(map, a, b, command->cost, error);
    case WF_DO_UNDO:
        return wf_map_undo(map, error);
    default:
        return wf_fail(error, WF_INVALID, "only block, free, cost and undo need just the map");
    }
}

wf_status wf_command_edit(wf_map *map, const wf_command *command, wf_error *error) {
    if (!command->around) {
        return edit_between(map, command, command->a, command->b, error);
    }
    wf_node right_edge =
        wf_grid_node(map, wf_map_describe(map).width - 1, wf_grid_cell(map, command->b).y);
    wf_node left_edge = wf_grid_node(map, 0, wf_grid_cell(map, command->a).y);
    WF_TRY(edit_between(map, command, command->a, right_edge, error));
    return edit_between(map, command, left_edge, command->b, error);
}

static bool has_default_ids(const wf_dataset *dataset) {
    return dataset->ids.texts.count == 0 && dataset->first_id == 0;
}

/* Whether each node's id is its index, which says nothing about which node it is. */
static bool is_numbered(const wf_dataset *dataset, size_t node_count) {
    for (wf_node node = 0; node < node_count; node++) {
        wf_point_buffer id;
        wf_point_buffer index;
        (void)snprintf(index.text, sizeof index.text, "%u", node);
        if (strcmp(wf_node_id(dataset, node, &id), index.text) != 0) {
            return false;
        }
    }
    return true;
}

static bool have_same_ids(const wf_dataset *one, const wf_dataset *other, size_t node_count) {
    if (one->ids.texts.count == 0 && other->ids.texts.count == 0) {
        return one->first_id == other->first_id;
    }
    for (wf_node node = 0; node < node_count; node++) {
        wf_point_buffer buffers[2];
        if (strcmp(wf_node_id(one, node, &buffers[0]), wf_node_id(other, node, &buffers[1])) != 0) {
            return false;
        }
    }
    return true;
}

static wf_status check_ids(const wf_dataset *one, const wf_dataset *other, size_t node_count,
                           wf_error *error) {
    if (has_default_ids(one) || has_default_ids(other) || have_same_ids(one, other, node_count) ||
        is_numbered(one, node_count) || is_numbered(other, node_count)) {
        return WF_OK;
    }
    return wf_fail(error, WF_INVALID,
                   "the other graph's nodes have other ids, or are in another order");
}

/* Maps of different kinds or sizes are left for wf_map_assign to refuse. */
static wf_status check_places(const wf_dataset *dataset, const wf_dataset *other, wf_error *error) {
    wf_map_info ours = wf_map_describe(dataset->map);
    wf_map_info theirs = wf_map_describe(other->map);
    if (ours.node_count != theirs.node_count || ours.width != theirs.width) {
        return WF_OK;
    }
    if (ours.kind != WF_GRID) {
        return check_ids(dataset, other, ours.node_count, error);
    }
    wf_status status = wf_check_lines_up(dataset, other, theirs.width, theirs.height, error);
    if (status == WF_INVALID) {
        wf_explain(error, "the other grid is in another place, or has cells of another size");
    }
    return status;
}

wf_status wf_dataset_assign(wf_dataset *dataset, const wf_dataset *other, wf_error *error) {
    wf_status status = check_places(dataset, other, error);
    if (status != WF_OK) {
        wf_map_open_batch(dataset->map);
        return status;
    }
    return wf_map_assign(dataset->map, other->map, error);
}
