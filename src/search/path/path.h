/* A route as engines hand it over: legs, each some steps of one move or else a single link. On a
 * graph every leg is a link. */
#ifndef WF_SEARCH_PATH_PATH_H
#define WF_SEARCH_PATH_PATH_H

#include "base/memory.h"
#include "map/arcs.h"
#include "map/steps/legs.h"

typedef struct wf_leg {
    wf_node to;
    uint16_t move;
    uint16_t count;
} wf_leg;

/* The first leg only leads to the start: it has no move and no steps. No other is empty, and no two
 * in a row have the same move, unless they are links. Start from zeros. */
typedef struct wf_path {
    wf_leg *legs;
    size_t count;
    size_t capacity;
} wf_path;

WF_INLINE wf_leg wf_leg_to(wf_node to, int move, int count) {
    return (wf_leg){to, (uint16_t)move, (uint16_t)count};
}

WF_INLINE wf_stretch wf_stretch_of(wf_leg leg) {
    return (wf_stretch){leg.move, leg.count};
}

static inline wf_node wf_path_start(const wf_path *path) {
    return path->legs[0].to;
}

static inline wf_node wf_path_end(const wf_path *path) {
    return path->legs[path->count - 1].to;
}

/* ---- Building. The functions that give a bool give false when memory runs out. ---- */

/* Makes it the path that stays at a node. */
bool wf_path_begin(wf_path *path, wf_node start);

/* Adds a leg to the first `count`, after which there is room, and gives their new count. */
WF_INLINE size_t wf_extend_legs(wf_leg *legs, size_t count, wf_leg leg) {
    if (leg.count == 0) {
        return count;
    }
    if (legs[count - 1].move == leg.move && leg.move != WF_LINK) {
        leg.count = (uint16_t)(leg.count + legs[--count].count);
    }
    legs[count] = leg;
    return count + 1;
}

WF_INLINE bool wf_path_add(wf_path *path, wf_leg leg) {
    assert(path->count > 0 && leg.move <= WF_LINK && (leg.move != WF_LINK || leg.count <= 1));
    if (!wf_reserve(path->legs, path->capacity, path->count + 1)) {
        return false;
    }
    path->count = wf_extend_legs(path->legs, path->count, leg);
    return true;
}

/* Adds the step to a node that an arc joins to its end. */
static inline bool wf_path_step_to(const wf_map *map, wf_path *path, wf_node node) {
    return wf_path_add(path, wf_leg_to(node, wf_map_move(map, wf_path_end(path), node), 1));
}

/* Adds the legs of another path from index `first` on, which begin at its end. */
bool wf_path_append(wf_path *path, const wf_path *other, size_t first);
void wf_path_reverse(wf_path *path);

static inline void wf_path_swap(wf_path *a, wf_path *b) {
    wf_path first = *a;
    *a = *b;
    *b = first;
}

/* Cuts off what comes before a node. False, with no change, if the path does not pass it. */
bool wf_path_start_at(const wf_map *map, wf_path *path, wf_node node);

/* Takes needless turns out of its first `count` legs, at no cost. */
void wf_path_straighten(const wf_map *map, wf_path *path, size_t count);

/* ---- Reading ---- */

bool wf_same_path(const wf_path *a, const wf_path *b);

/* The cost of a path that is known to be open. */
double wf_path_cost(const wf_map *map, const wf_path *path);

/* The cost of a path that edits may have cut; infinity if they have. */
double wf_path_cost_now(const wf_map *map, const wf_path *path);

/* Whether a change may have altered any of its steps or nodes. */
bool wf_path_is_touched(const wf_map *map, const wf_path *path, const wf_change *change);

#endif
