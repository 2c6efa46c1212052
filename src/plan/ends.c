/* Snapping a query's ends. */
#include "plan/ends.h"

#include "base/memory.h"

#include <string.h>

bool wf_ends_ask(wf_ends *ends, wf_node start, const wf_node *goals, size_t goal_count,
                 double radius) {
    if (!wf_reserve(ends->asked_goals, ends->capacity, 3 * goal_count)) {
        return false;
    }
    ends->snapped = ends->asked_goals + goal_count;
    ends->goals = ends->snapped + goal_count;
    for (size_t i = 0; i < goal_count; i++) {
        ends->asked_goals[i] = ends->snapped[i] = goals[i];
    }
    ends->asked_count = goal_count;
    ends->asked_start = start;
    ends->radius = radius;
    return true;
}

void wf_ends_release(wf_ends *ends) {
    wf_free(ends->asked_goals);
    wf_regions_release(&ends->regions);
}

static bool label(wf_ends *ends, const wf_map *map) {
    if (!ends->labelled || ends->version != map->journal.version) {
        ends->labelled = wf_regions_label(&ends->regions, map);
        ends->version = map->journal.version;
    }
    return ends->labelled;
}

static wf_node snap_towards(const wf_ends *ends, const wf_map *map, wf_node goal, wf_node start) {
    uint32_t region = wf_region_of(&ends->regions, map, start);
    return wf_snap_to_region(map, &ends->regions, region, goal, ends->radius);
}

/* Moves a start that no goal can be snapped towards to where one can, if there is such a place. */
static bool join_start(const wf_ends *ends, const wf_map *map, wf_node *start) {
    for (size_t i = 0; i < ends->asked_count; i++) {
        if (*start == ends->asked_start ||
            snap_towards(ends, map, ends->asked_goals[i], *start) != WF_NO_NODE) {
            return true;
        }
    }
    bool *marked = wf_allocate_zeroed(ends->regions.pieces, sizeof *marked);
    if (!marked) {
        return false;
    }
    for (size_t i = 0; i < ends->asked_count; i++) {
        wf_mark_within(map, &ends->regions, marked, ends->asked_goals[i], ends->radius);
    }
    wf_node other = wf_snap_to_marked(map, &ends->regions, marked, ends->asked_start, ends->radius);
    *start = other == WF_NO_NODE ? *start : other;
    wf_free(marked);
    return true;
}

/* Of several goals, one in a pocket would be passed over without any search failing. */
static bool needs_regions(const wf_ends *ends, const wf_map *map, wf_node start) {
    if (!ends->moved || start == WF_NO_NODE || ends->asked_count == 0) {
        return false;
    }
    return ends->by_regions || ends->asked_count > 1 ||
           wf_is_walled_in(map, wf_map_snap(map, ends->asked_goals[0], ends->radius)) ||
           wf_is_walled_in(map, start);
}

bool wf_ends_settle(wf_ends *ends, const wf_map *map, bool *changed) {
    wf_node start = wf_map_snap(map, ends->asked_start, ends->radius);
    ends->moved = start != ends->asked_start;
    for (size_t i = 0; ends->radius > 0 && i < ends->asked_count; i++) {
        ends->moved |= !wf_map_is_open(map, ends->asked_goals[i]);
    }
    bool by_regions = needs_regions(ends, map, start);
    if (by_regions && !(label(ends, map) && join_start(ends, map, &start))) {
        return false;
    }
    *changed = start != ends->start;
    ends->start = start;
    ends->goal_count = 0;
    for (size_t i = 0; i < ends->asked_count; i++) {
        wf_node asked = ends->asked_goals[i];
        wf_node goal = by_regions ? snap_towards(ends, map, asked, start) : WF_NO_NODE;
        goal = goal == WF_NO_NODE ? wf_map_snap(map, asked, ends->radius) : goal;
        *changed |= goal != ends->snapped[i];
        ends->snapped[i] = ends->goals[ends->goal_count] = goal;
        ends->goal_count += goal != WF_NO_NODE;
    }
    return true;
}

bool wf_ends_reconsider(wf_ends *ends, const wf_map *map, bool *changed) {
    *changed = false;
    if (!ends->moved || ends->by_regions) {
        return true;
    }
    ends->by_regions = true;
    return wf_ends_settle(ends, map, changed);
}
