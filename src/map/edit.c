/* The edits that any map takes, and undo. Each kind of map makes its own changes. */
#include "map/edit.h"

#include "base/error.h"

void wf_map_open_batch(wf_map *map) {
    if (map->history.on) {
        wf_history_begin(&map->history, *map->kind->range(map));
    }
}

static wf_status begin_change(wf_map *map, wf_error *error) {
    if (map->source) {
        return wf_fail(error, WF_INVALID, "an inflated grid is edited through its source");
    }
    return wf_journal_begin(&map->journal) ? WF_OK : wf_no_memory(error);
}

wf_status wf_begin_edit(wf_map *map, wf_error *error) {
    wf_map_open_batch(map);
    return begin_change(map, error);
}

wf_status wf_end_edit(wf_map *map, wf_status status) {
    map->kind->end_edit(map, false);
    return status;
}

static wf_status check_edit(const wf_map *map, wf_node a, wf_node b, wf_edit edit,
                            wf_error *error) {
    if (!wf_cost_is_valid(edit.cost)) {
        return wf_refuse_cost(edit.cost, "the edit", error);
    }
    wf_node last = b != WF_NO_NODE && b > a ? b : a;
    return wf_check_node(map, last, "edited place", error);
}

static wf_status apply(wf_map *map, wf_node a, wf_node b, wf_edit edit, wf_error *error) {
    wf_status status = wf_begin_edit(map, error);
    if (status == WF_OK) {
        status = check_edit(map, a, b, edit, error);
    }
    if (status != WF_OK) {
        return status;
    }
    return wf_end_edit(map, map->kind->edit(map, a, b, edit, error));
}

wf_status wf_map_block(wf_map *map, wf_node a, wf_node b, wf_error *error) {
    return apply(map, a, b, (wf_edit){WF_BLOCK, 0}, error);
}

wf_status wf_map_unblock(wf_map *map, wf_node a, wf_node b, wf_error *error) {
    return apply(map, a, b, (wf_edit){WF_UNBLOCK, 0}, error);
}

wf_status wf_map_set_cost(wf_map *map, wf_node a, wf_node b, double cost, wf_error *error) {
    return apply(map, a, b, (wf_edit){WF_SET_COST, cost}, error);
}

wf_status wf_map_assign(wf_map *map, const wf_map *other, wf_error *error) {
    wf_status status = wf_begin_edit(map, error);
    if (status != WF_OK) {
        return status;
    }
    if (map->kind != other->kind) {
        return wf_fail(error, WF_INVALID, "the new map is of another kind");
    }
    return wf_end_edit(map, map->kind->assign(map, other, error));
}

void wf_map_checkpoint(wf_map *map) {
    if (!map->source) {
        wf_history_end_batch(&map->history);
    }
}

wf_status wf_map_undo(wf_map *map, wf_error *error) {
    wf_status status = begin_change(map, error);
    if (status != WF_OK) {
        return status;
    }
    size_t count = 0;
    if (!wf_history_pop(&map->history, &count)) {
        return wf_fail(error, WF_INVALID, "there is no batch of edits to undo");
    }
    while (count--) {
        map->kind->restore(map, map->history.records[map->history.count + count]);
    }
    *map->kind->range(map) = map->history.ranges[map->history.batches];
    map->kind->end_edit(map, true);
    return WF_OK;
}
