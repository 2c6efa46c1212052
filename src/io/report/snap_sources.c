/* Moving the sources and targets of a field off walls, feature by feature. */
#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <wayfield/report.h>

/* One feature's nodes, which rise. */
typedef struct feature {
    const wf_map *map;
    wf_node *nodes;
    size_t count;
    bool *joined;    /* for each: it is free, or joined to a free one by others of the feature */
    size_t *waiting; /* room for a stack of them all */
} feature;

static bool is_free(const wf_map *map, wf_node node) {
    return isfinite(wf_map_cost(map, node));
}

static int compare_nodes(const void *one, const void *other) {
    wf_node a = *(const wf_node *)one;
    wf_node b = *(const wf_node *)other;
    return (a > b) - (a < b);
}

enum { NEIGHBOURS = 9 }; /* with the cell itself */

/* The indices of the feature's cells that touch one of them. Gives their number. */
static size_t find_neighbours(const feature *whole, size_t index, size_t found[NEIGHBOURS]) {
    wf_cell cell = wf_grid_cell(whole->map, whole->nodes[index]);
    size_t count = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        wf_node node = wf_grid_node(whole->map, cell.x + i % 3 - 1, cell.y + i / 3 - 1);
        const wf_node *at = bsearch(&node, whole->nodes, whole->count, sizeof node, compare_nodes);
        if (at) {
            found[count++] = (size_t)(at - whole->nodes);
        }
    }
    return count;
}

/* Spreads `joined` from the free cells over the blocked ones, and looks around only the latter. */
static void join_blocked_cells(const feature *whole) {
    size_t found[NEIGHBOURS];
    size_t waiting = 0;
    for (size_t i = 0; i < whole->count; i++) {
        for (size_t k = whole->joined[i] ? 0 : find_neighbours(whole, i, found); k-- > 0;) {
            if (whole->joined[found[k]]) {
                whole->joined[i] = true;
                whole->waiting[waiting++] = i;
                break;
            }
        }
    }
    while (waiting > 0) {
        for (size_t k = find_neighbours(whole, whole->waiting[--waiting], found); k-- > 0;) {
            if (!whole->joined[found[k]]) {
                whole->joined[found[k]] = true;
                whole->waiting[waiting++] = found[k];
            }
        }
    }
}

/* Gives the nodes that are not joined their `snapped` places. */
static wf_standing settle_feature(const feature *whole, wf_node *snapped) {
    wf_standing standing = {0};
    for (size_t i = 0; i < whole->count; i++) {
        whole->joined[i] = is_free(whole->map, whole->nodes[i]);
        standing.free += whole->joined[i];
    }
    bool mixed = standing.free > 0 && standing.free < whole->count;
    bool has_cells = whole->count > 1 && wf_map_describe(whole->map).kind == WF_GRID;
    if (mixed && has_cells) {
        join_blocked_cells(whole);
    }
    for (size_t i = 0; has_cells && i < whole->count; i++) {
        size_t found[NEIGHBOURS];
        if (!whole->joined[i] && find_neighbours(whole, i, found) > 1) {
            snapped[i] = whole->nodes[i];
            standing.wide++;
        }
    }
    for (size_t i = whole->count; i-- > 0;) {
        if (whole->joined[i]) {
            standing.joined++;
        } else if (snapped[i] == whole->nodes[i]) {
            standing.stranded++;
            standing.stranded_at = whole->nodes[i];
        } else {
            standing.moved++;
            standing.moved_from = whole->nodes[i];
            standing.moved_to = whole->nodes[i] = snapped[i];
        }
    }
    standing.joined -= standing.free;
    return standing;
}

static size_t feature_of(const wf_sources *sources, size_t index) {
    return sources->features ? sources->features[index] : index;
}

/* `room` has the map and the working memory. */
static void settle(feature room, wf_sources *sources, wf_node *snapped, wf_standing *standings) {
    for (size_t i = 0; standings && i < sources->feature_count; i++) {
        standings[i] = (wf_standing){0};
    }
    for (size_t first = 0; first < sources->count; first += room.count) {
        size_t index = feature_of(sources, first);
        room.nodes = sources->nodes + first;
        room.count = 1;
        while (first + room.count < sources->count &&
               feature_of(sources, first + room.count) == index) {
            room.count++;
        }
        wf_standing standing = settle_feature(&room, snapped + first);
        if (standings) {
            standings[index] = standing;
        }
    }
}

wf_status wf_sources_snap(const wf_map *map, wf_sources *sources, wf_sources *targets,
                          double radius, wf_standing *standings, wf_error *error) {
    size_t count = sources->count + (targets ? targets->count : 0);
    wf_node *nodes = wf_allocate(count, sizeof *nodes);
    feature room = {map, .joined = wf_allocate(count, sizeof *room.joined),
                    .waiting = wf_allocate_sparse(count, sizeof *room.waiting)};
    wf_status status = nodes && room.joined && room.waiting ? WF_OK : wf_no_memory(error);
    for (size_t i = 0; status == WF_OK && i < count; i++) {
        nodes[i] = i < sources->count ? sources->nodes[i] : targets->nodes[i - sources->count];
    }
    if (status == WF_OK) {
        status = wf_map_snap_all(map, nodes, count, radius, targets != NULL, error);
    }
    if (status == WF_OK) {
        settle(room, sources, nodes, standings);
    }
    if (status == WF_OK && targets) {
        settle(room, targets, nodes + sources->count,
               standings ? standings + sources->feature_count : NULL);
    }
    wf_free(room.waiting);
    wf_free(room.joined);
    wf_free(nodes);
    return status;
}
