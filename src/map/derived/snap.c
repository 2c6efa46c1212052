/* The nearest passable node. */
#include "map/derived/snap.h"

#include "base/error.h"
#include "base/memory.h"

/* Says whether a passable node will do. */
typedef bool snap_filter(void *context, wf_node node);

typedef struct snap {
    const wf_map *map;
    wf_node from;
    wf_node best;
    double length;       /* to best, or the radius while there is none */
    snap_filter *filter; /* or NULL */
    void *context;
} snap;

static void consider(snap *search, wf_node node) {
    double length = wf_map_length(search->map, search->from, node);
    bool nearer = length < search->length || (length == search->length && node < search->best);
    if (nearer && (!search->filter || search->filter(search->context, node))) {
        search->best = node;
        search->length = length;
    }
}

/* Looks at ever larger square rings until none can hold anything nearer. */
static void search_rings(snap *search) {
    const wf_grid *grid = &search->map->grid;
    wf_cell centre = wf_cell_of(grid, search->from);
    double step = wf_min(grid->shortest[WF_ACROSS], grid->shortest[WF_DOWN]);
    int last_ring = wf_max_int(grid->width, grid->height);
    for (int ring = 1; ring < last_ring && ring * step <= search->length; ring++) {
        wf_box box = wf_grid_around(grid, wf_box_of(centre.x, centre.y), ring, ring);
        bool has_sides = centre.x - ring >= 0 || centre.x + ring < grid->width;
        for (int y = box.y0; y <= box.y1; y += has_sides ? 1 : wf_max_int(box.y1 - y, 1)) {
            bool whole_row = y == centre.y - ring || y == centre.y + ring;
            int stride = whole_row ? 1 : 2 * ring;
            for (int x = whole_row ? box.x0 : centre.x - ring; x <= box.x1; x += stride) {
                if (x >= 0 && wf_grid_is_open(grid, x, y)) {
                    consider(search, wf_node_of(grid, x, y));
                }
            }
        }
    }
}

/* The nearest among the nodes that pass a filter. One that passes none is shown them all. */
static wf_node snap_where(const wf_map *map, wf_node node, double radius, snap_filter *filter,
                          void *context) {
    if (node >= map->node_count) {
        return WF_NO_NODE;
    }
    if (wf_map_is_open(map, node)) {
        return !filter || filter(context, node) ? node : WF_NO_NODE;
    }
    snap search = {map, node, WF_NO_NODE, wf_generous(radius), filter, context};
    if (map->kind == WF_GRID) {
        search_rings(&search);
    } else if (map->graph.points && radius > 0) {
        for (wf_node other = 0; other < map->node_count; other++) {
            if (wf_map_is_open(map, other)) {
                consider(&search, other);
            }
        }
    }
    return search.best;
}

wf_node wf_map_snap(const wf_map *map, wf_node node, double radius) {
    return snap_where(map, node, radius, NULL, NULL);
}

/* ---- By region ---- */

typedef struct region_filter {
    const wf_map *map;
    const wf_regions *regions;
    uint32_t label;
    bool *marked;
} region_filter;

static bool is_in_region(void *context, wf_node node) {
    const region_filter *filter = context;
    return wf_region_of(filter->regions, filter->map, node) == filter->label;
}

static bool is_marked(void *context, wf_node node) {
    const region_filter *filter = context;
    return filter->marked[wf_region_of(filter->regions, filter->map, node)];
}

static bool mark(void *context, wf_node node) {
    const region_filter *filter = context;
    filter->marked[wf_region_of(filter->regions, filter->map, node)] = true;
    return false;
}

wf_node wf_snap_to_region(const wf_map *map, const wf_regions *regions, uint32_t label,
                          wf_node node, double radius) {
    return snap_where(map, node, radius, is_in_region, &(region_filter){map, regions, label, NULL});
}

wf_node wf_snap_to_marked(const wf_map *map, const wf_regions *regions, const bool *marked,
                          wf_node node, double radius) {
    return snap_where(map, node, radius, is_marked,
                      &(region_filter){map, regions, 0, (bool *)marked});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the filter writes to it
void wf_mark_within(const wf_map *map, const wf_regions *regions, bool *marked, wf_node node,
                    double radius) {
    snap_where(map, node, radius, mark, &(region_filter){map, regions, 0, marked});
}

static bool mark_large_regions(const wf_map *map, const wf_regions *regions, bool *marked) {
    const uint64_t pocket_ratio = 10;
    uint32_t *sizes = wf_allocate_zeroed(regions->pieces, sizeof *sizes);
    uint32_t largest = 0;
    for (size_t piece = 0; sizes && piece < regions->pieces; piece++) {
        uint32_t *size = &sizes[regions->labels[piece]];
        *size +=
            map->kind == WF_GRID ? regions->runs[piece].last - regions->runs[piece].first + 1U : 1;
        largest = *size > largest ? *size : largest;
    }
    for (size_t label = 0; sizes && label < regions->pieces; label++) {
        marked[label] = pocket_ratio * sizes[label] >= largest;
    }
    wf_free(sizes);
    return sizes != NULL;
}

typedef struct vote {
    const wf_map *map;
    const wf_regions *regions;
    uint32_t *counts; /* for each label, the nodes that have it within reach */
    uint32_t *voters; /* and the latest of them, counted from 1 */
    uint32_t voter;
    uint32_t most;
} vote;

static bool cast_vote(void *context, wf_node node) {
    vote *poll = context;
    uint32_t label = wf_region_of(poll->regions, poll->map, node);
    poll->counts[label] += poll->voters[label] != poll->voter;
    poll->voters[label] = poll->voter;
    poll->most = poll->counts[label] > poll->most ? poll->counts[label] : poll->most;
    return false;
}

static bool has_most_votes(void *context, wf_node node) {
    const vote *poll = context;
    return poll->counts[wf_region_of(poll->regions, poll->map, node)] == poll->most;
}

/* Where all of several nodes are blocked, marks the region that the most of them can go to. */
static bool mark_meeting_place(const wf_map *map, const wf_regions *regions, const wf_node *nodes,
                               size_t count, double radius, bool *marked) {
    uint32_t *counts = wf_allocate_zeroed(2 * regions->pieces, sizeof *counts);
    if (!counts) {
        return false;
    }
    vote poll = {map, regions, counts, counts + regions->pieces, 0, 0};
    while (poll.voter < count) {
        wf_node node = nodes[poll.voter++];
        snap_where(map, node, radius, cast_vote, &poll);
    }
    wf_node place = WF_NO_NODE;
    for (size_t i = 0; place == WF_NO_NODE && poll.most > 1 && i < count; i++) {
        place = snap_where(map, nodes[i], radius, has_most_votes, &poll);
    }
    if (place != WF_NO_NODE) {
        marked[wf_region_of(regions, map, place)] = true;
    }
    wf_free(counts);
    return true;
}

static bool snap_by_regions(const wf_map *map, const wf_regions *regions, wf_node *nodes,
                            size_t count, double radius, bool together) {
    bool *settled = wf_allocate_zeroed(2 * regions->pieces, sizeof *settled);
    bool *large = settled ? settled + regions->pieces : NULL;
    bool done = settled && mark_large_regions(map, regions, large);
    bool any_settled = false;
    for (size_t i = 0; done && together && i < count; i++) {
        if (wf_map_is_open(map, nodes[i])) {
            any_settled = settled[wf_region_of(regions, map, nodes[i])] = true;
        }
    }
    if (done && together && !any_settled) {
        done = mark_meeting_place(map, regions, nodes, count, radius, settled);
    }
    for (size_t i = 0; done && i < count; i++) {
        wf_node node =
            together ? wf_snap_to_marked(map, regions, settled, nodes[i], radius) : WF_NO_NODE;
        node = node == WF_NO_NODE ? wf_snap_to_marked(map, regions, large, nodes[i], radius) : node;
        node = node == WF_NO_NODE ? wf_map_snap(map, nodes[i], radius) : node;
        nodes[i] = node == WF_NO_NODE ? nodes[i] : node;
    }
    wf_free(settled);
    return done;
}

wf_status wf_map_snap_all(const wf_map *map, wf_node *nodes, size_t count, double radius,
                          bool together, wf_error *error) {
    wf_status status = wf_check_snap(map, radius, error);
    status = status == WF_OK ? wf_check_current(map, error) : status;
    bool blocked = false;
    for (size_t i = 0; status == WF_OK && i < count; i++) {
        status = wf_check_node(map, nodes[i], "place", error);
        blocked |= status == WF_OK && !wf_map_is_open(map, nodes[i]);
    }
    if (status != WF_OK || !blocked || radius == 0) {
        return status;
    }
    wf_regions regions = {0};
    bool done = wf_regions_label(&regions, map) &&
                snap_by_regions(map, &regions, nodes, count, radius, together);
    wf_regions_release(&regions);
    return done ? WF_OK : wf_no_memory(error);
}

wf_status wf_check_snap(const wf_map *map, double radius, wf_error *error) {
    if (!(radius >= 0)) {
        return wf_fail(error, WF_INVALID, "the snap radius must be 0 or more");
    }
    return radius == 0 || wf_map_has_positions(map)
               ? WF_OK
               : wf_fail(error, WF_UNSUPPORTED,
                         "--snap needs the coordinates of the graph's nodes");
}
