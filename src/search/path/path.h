/* A route as engines hand it over: on a grid the cells where it turns, joined by straight or
 * diagonal legs; on a graph every node, in x. */
#ifndef WF_SEARCH_PATH_PATH_H
#define WF_SEARCH_PATH_PATH_H

#include "map/map.h"

#include <stdlib.h>

typedef struct wf_path {
    wf_cell *points;
    size_t count;
    size_t capacity;
} wf_path;

static inline wf_cell wf_point_of(const wf_map *map, wf_node node) {
    return map->kind == WF_GRID ? wf_cell_of(&map->grid, node) : (wf_cell){(int)node, 0};
}

static inline wf_node wf_node_of_point(const wf_map *map, wf_cell point) {
    return map->kind == WF_GRID ? wf_node_of(&map->grid, point.x, point.y) : (wf_node)point.x;
}

static inline bool wf_same_cell(wf_cell a, wf_cell b) {
    return a.x == b.x && a.y == b.y;
}

/* The step that a leg repeats, and how many times. */
static inline wf_cell wf_heading(wf_cell from, wf_cell to) {
    return (wf_cell){wf_sign(to.x - from.x), wf_sign(to.y - from.y)};
}

static inline int wf_leg_steps(wf_cell from, wf_cell to) {
    return wf_max_int(abs(to.x - from.x), abs(to.y - from.y));
}

/* Where the route that goes diagonally first and then straight makes its turn. */
static inline wf_cell wf_elbow(wf_cell from, wf_cell to) {
    wf_cell step = wf_heading(from, to);
    int steps = wf_min_int(abs(to.x - from.x), abs(to.y - from.y));
    return (wf_cell){from.x + steps * step.x, from.y + steps * step.y};
}

/* Whether every step of a leg that starts on a passable cell is legal. */
bool wf_leg_is_open(const wf_grid *grid, wf_cell from, wf_cell to);

/* The same for the way between two passable cells that goes diagonally and then straight. */
static inline bool wf_way_is_open(const wf_grid *grid, wf_cell from, wf_cell to) {
    wf_cell elbow = wf_elbow(from, to);
    return wf_leg_is_open(grid, elbow, to) && wf_leg_is_open(grid, from, elbow);
}

/* The cost of an open leg, from the map's own numbers. */
double wf_leg_cost(const wf_grid *grid, wf_cell from, wf_cell to);

/* Adds a point at the end, which lengthens the last leg if it goes the same way. The functions that
 * give a bool give false when memory runs out. */
bool wf_path_add(const wf_map *map, wf_path *path, wf_cell point);
void wf_path_reverse(wf_path *path);

static inline void wf_path_swap(wf_path *a, wf_path *b) {
    wf_path first = *a;
    *a = *b;
    *b = first;
}

/* Adds the points of another path from index `first` on. */
bool wf_path_append(const wf_map *map, wf_path *path, const wf_path *other, size_t first);

/* Cuts off what comes before a point. False, with no change, if the path does not pass it. */
bool wf_path_start_at(const wf_map *map, wf_path *path, wf_cell point);

/* The cost of a path that is known to be open. */
double wf_path_cost(const wf_map *map, const wf_path *path);

/* The cost of a path that edits may have cut; infinity if they have. */
double wf_path_cost_now(const wf_map *map, const wf_path *path);

/* Takes needless turns out of the first `count` points of a grid's path, at no cost. */
void wf_path_straighten(const wf_map *map, wf_path *path, size_t count);

#endif
