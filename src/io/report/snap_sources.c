/* Moving the sources and targets of a field off walls, feature by feature. */
#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <wayfield/report.h>

static size_t feature_of(const wf_sources *sources, size_t index) {
    return sources->features ? sources->features[index] : index;
}

/* A feature's nodes follow each other. */
static size_t end_of_feature(const wf_sources *sources, size_t first) {
    size_t end = first + 1;
    while (end < sources->count && feature_of(sources, end) == feature_of(sources, first)) {
        end++;
    }
    return end;
}

static size_t count_free(const wf_map *map, const wf_node *nodes, size_t count) {
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        open += isfinite(wf_map_cost(map, nodes[i]));
    }
    return open;
}

/* Takes over the `moved` nodes of each feature that has no free one, and says how all stand. */
static void settle(const wf_map *map, wf_sources *sources, const wf_node *moved,
                   wf_standing *standings) {
    for (size_t i = 0; standings && i < sources->feature_count; i++) {
        standings[i] = (wf_standing){WF_OFF_THE_MAP, WF_NO_NODE, WF_NO_NODE};
    }
    for (size_t first = 0, end = 0; first < sources->count; first = end) {
        end = end_of_feature(sources, first);
        wf_node *nodes = sources->nodes + first;
        size_t open = count_free(map, nodes, end - first);
        wf_standing standing = {open ? WF_PARTLY_FREE : WF_BLOCKED, *nodes, *nodes};
        standing.footing = open == end - first ? WF_FREE : standing.footing;
        for (size_t i = 0; !open && i < end - first; i++) {
            if (nodes[i] != moved[first + i]) {
                standing = (wf_standing){WF_MOVED, nodes[i], moved[first + i]};
                nodes[i] = moved[first + i];
            }
        }
        if (standings) {
            standings[feature_of(sources, first)] = standing;
        }
    }
}

wf_status wf_sources_snap(const wf_map *map, wf_sources *sources, wf_sources *targets,
                          double radius, wf_standing *standings, wf_error *error) {
    size_t count = sources->count + (targets ? targets->count : 0);
    wf_node *nodes = wf_allocate(count, sizeof *nodes);
    if (!nodes) {
        return wf_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        nodes[i] = i < sources->count ? sources->nodes[i] : targets->nodes[i - sources->count];
    }
    wf_status status = wf_map_snap_all(map, nodes, count, radius, targets != NULL, error);
    if (status == WF_OK) {
        settle(map, sources, nodes, standings);
    }
    if (status == WF_OK && targets) {
        settle(map, targets, nodes + sources->count,
               standings ? standings + sources->feature_count : NULL);
    }
    wf_free(nodes);
    return status;
}
