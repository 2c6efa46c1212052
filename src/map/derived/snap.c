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

static void consider_cell(snap *search, wf_cell beyond) {
    const wf_grid *grid = &search->map->grid;
    wf_cell at = wf_fold(grid, beyond);
    if (wf_grid_is_open(grid, at)) {
        consider(search, wf_node_of(grid, at));
    }
}

/* The cells that are `ring` away from the centre along either axis. False if there are none. */
static bool search_ring(snap *search, wf_cell centre, int ring) {
    wf_box box = wf_grid_around(&search->map->grid, wf_box_of(centre), ring, ring);
    bool has_side = false;
    for (int side = -ring; side <= ring; side += 2 * ring) {
        bool has_row = centre.y + side >= box.y0 && centre.y + side <= box.y1;
        for (int x = box.x0; has_row && x <= box.x1; x++) {
            consider_cell(search, (wf_cell){x, centre.y + side});
        }
        bool has_column = centre.x + side >= box.x0 && centre.x + side <= box.x1;
        for (int y = box.y0; has_column && y <= box.y1; y++) {
            consider_cell(search, (wf_cell){centre.x + side, y});
        }
        has_side |= has_row || has_column;
    }
    return has_side;
}

/* Looks at ever larger square rings until none can hold anything nearer. */
static void search_rings(snap *search) {
    const wf_grid *grid = &search->map->grid;
    wf_cell centre = wf_cell_of(grid, search->from);
    int ring = 1;
    while (ring * wf_grid_least_size(grid) <= search->length && search_ring(search, centre, ring)) {
        ring++;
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
    if (wf_map_grid(map)) {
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

static bool mark_large_regions(const wf_regions *regions, bool *marked) {
    const uint64_t pocket_ratio = 10;
    uint32_t *sizes = wf_allocate_zeroed(regions->pieces, sizeof *sizes);
    uint32_t largest = 0;
    for (size_t piece = 0; sizes && piece < regions->pieces; piece++) {
        uint32_t *size = &sizes[regions->labels[piece]];
        *size += regions->runs ? regions->runs[piece].last - regions->runs[piece].first + 1U : 1;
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
    bool done = settled && mark_large_regions(regions, large);
    bool any_settled = false;
    for (size_t i = 0; done && together && i < count; i++) {
        if (wf_map_is_open(map, nodes[i])) {
            settled[wf_region_of(regions, map, nodes[i])] = true;
            any_settled = true;
        }
    }
    if (done && together && !any_settled) {
        done = mark_meeting_place(map, regions, nodes, count, radius, settled);
    }
    for (size_t i = 0; done && i < count; i++) {
        wf_node node = WF_NO_NODE;
        if (together) {
            node = wf_snap_to_marked(map, regions, settled, nodes[i], radius);
        }
        if (node == WF_NO_NODE) {
            node = wf_snap_to_marked(map, regions, large, nodes[i], radius);
        }
        if (node == WF_NO_NODE) {
            node = wf_map_snap(map, nodes[i], radius);
        }
        if (node != WF_NO_NODE) {
            nodes[i] = node;
        }
    }
    wf_free(settled);
    return done;
}

wf_status wf_map_snap_all(const wf_map *map, wf_node *nodes, size_t count, double radius,
                          bool together, wf_error *error) {
    wf_status status = wf_check_snap(map, radius, error);
    if (status == WF_OK) {
        status = wf_check_current(map, error);
    }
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
