/* Lifelong Planning A* and D* Lite. */
#include "search/repair/lpa.h"

#include "base/memory.h"

static const uint64_t infinity_bits = 0x7FF0000000000000;

WF_INLINE double unpack(uint64_t bits) {
    double value = 0;
    bits ^= infinity_bits;
    memcpy(&value, &bits, sizeof value);
    return value;
}

WF_INLINE uint64_t pack(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ infinity_bits;
}

double wf_lpa_g(const wf_lpa *search, wf_node node) {
    return search->ready ? unpack(search->nodes[node].g) : INFINITY;
}

double wf_lpa_rhs(const wf_lpa *search, wf_node node) {
    return search->ready ? unpack(search->nodes[node].rhs) : INFINITY;
}

void wf_lpa_release(wf_lpa *search) {
    wf_heap_release(&search->queue);
    wf_free(search->nodes);
    wf_free(search->known);
    wf_free(search->reached);
    wf_free(search->scratch[0]);
    wf_free(search->scratch[1]);
    *search = (wf_lpa){.from_goal = search->from_goal};
}

static bool reserve(wf_lpa *search, size_t more) {
    return wf_heap_reserve(&search->queue, more) &&
           wf_reserve(search->reached, search->reached_capacity, search->reached_count + more);
}

/* Second parts are below this for nodes whose g is too low, and from this on for the others.
 * Any g times `below_lowering` is less. */
static const float lowering = 1;
static const double below_lowering = 0x1p-64;

/* Keys are worked out afresh before km takes up the room that exact sums need. */
static const double most_km = WF_EXACT / 16;

WF_INLINE wf_heap_entry key_of(const wf_lpa *search, wf_node node) {
    double g = unpack(search->nodes[node].g);
    double rhs = unpack(search->nodes[node].rhs);
    double to_go = wf_estimate(search->map, &search->target, node) + search->km;
    return (wf_heap_entry){wf_min(g, rhs) + to_go, node,
                           (float)(g < rhs ? g * below_lowering : lowering + to_go)};
}

WF_INLINE void set_rhs(wf_lpa *search, wf_node node, double rhs) {
    search->reached[search->reached_count] = node;
    search->reached_count += !search->known[node];
    search->known[node] = true;
    search->nodes[node].rhs = pack(rhs);
}

/* Puts a node in the queue or out of it, to suit its g and rhs. */
WF_INLINE void requeue(wf_lpa *search, wf_node node) {
    if (search->nodes[node].g == search->nodes[node].rhs) {
        wf_heap_remove(&search->queue, node);
    } else {
        wf_heap_set(&search->queue, key_of(search, node));
    }
}

/* The least g of a predecessor plus its step, and the arc to that one: of equals, `preferred`. */
WF_INLINE double look_back(const wf_lpa *search, wf_node node, wf_node preferred,
                           const wf_arc **best) {
    wf_arcs in = wf_map_arcs(search->map, node, !search->from_goal, search->scratch[1]);
    double least = INFINITY;
    for (size_t i = 0; i < in.count; i++) {
        wf_node before = in.arcs[i].head;
        double through = unpack(search->nodes[before].g) + in.arcs[i].weight;
        bool better = (through < least) | ((through == least) & (before == preferred));
        *best = better ? &in.arcs[i] : *best;
        least = wf_min(through, least);
    }
    return least;
}

static bool recompute(void *context, wf_node node) {
    wf_lpa *search = context;
    const wf_arc *best = NULL;
    double rhs = node == search->root ? 0 : look_back(search, node, WF_NO_NODE, &best);
    if (rhs == unpack(search->nodes[node].rhs)) {
        return true;
    }
    if (!reserve(search, 1)) {
        return false;
    }
    set_rhs(search, node, rhs);
    requeue(search, node);
    return true;
}

/* The first node of the queue becomes consistent. The best of the successors that join the queue
 * takes its place there, and on open ground stays first. */
static void lower(wf_lpa *search, wf_node node, wf_arcs out) {
    wf_heap *queue = &search->queue;
    wf_lpa_node *nodes = search->nodes;
    nodes[node].g = nodes[node].rhs;
    queue->entries[0] = (wf_heap_entry){.item = node}; /* it stays first meanwhile */
    double g = unpack(nodes[node].g);
    wf_heap_entry heir = {.item = WF_NO_NODE};
    for (size_t i = 0; i < out.count; i++) {
        wf_node next = out.arcs[i].head;
        double rhs = g + out.arcs[i].weight;
        if (rhs >= unpack(nodes[next].rhs)) {
            continue;
        }
        bool joins = nodes[next].g == nodes[next].rhs;
        set_rhs(search, next, rhs);
        wf_heap_entry entry = key_of(search, next);
        if (next == heir.item || (joins && heir.item == WF_NO_NODE)) {
            heir = entry;
        } else if (joins && wf_heap_before(entry, heir)) {
            wf_heap_set(queue, heir);
            heir = entry;
        } else if (nodes[next].g != nodes[next].rhs) {
            wf_heap_set(queue, entry);
        } else {
            wf_heap_remove(queue, next);
        }
    }
    if (heir.item == WF_NO_NODE) {
        wf_heap_remove(queue, node);
    } else {
        wf_heap_replace_first(queue, heir);
    }
}

/* The first node of the queue loses its g, and so does the rhs of successors that leant on it. */
static bool raise_node(wf_lpa *search, wf_node node, wf_arcs out) {
    double g = unpack(search->nodes[node].g);
    search->nodes[node].g = pack(INFINITY);
    requeue(search, node);
    for (size_t i = 0; i < out.count; i++) {
        wf_node next = out.arcs[i].head;
        if (g + out.arcs[i].weight == unpack(search->nodes[next].rhs) && !recompute(search, next)) {
            return false;
        }
    }
    return true;
}

static bool expand(wf_lpa *search, wf_node node) {
    wf_arcs out = wf_map_arcs(search->map, node, search->from_goal, search->scratch[0]);
    if (!reserve(search, out.count + 1)) {
        return false;
    }
    if (unpack(search->nodes[node].g) < unpack(search->nodes[node].rhs)) {
        return raise_node(search, node, out);
    }
    lower(search, node, out);
    return true;
}

static bool allocate(wf_lpa *search, const wf_map *map) {
    wf_lpa_release(search);
    search->nodes = wf_allocate_sparse(map->node_count, sizeof *search->nodes);
    search->known = wf_calloc(map->node_count, sizeof *search->known);
    search->scratch[0] = wf_allocate(map->most_arcs, sizeof(wf_arc));
    search->scratch[1] = wf_allocate(map->most_arcs, sizeof(wf_arc));
    bool done = search->nodes && search->known && search->scratch[0] && search->scratch[1] &&
                wf_heap_init(&search->queue, map->node_count);
    search->map = done ? map : NULL;
    return done;
}

static bool restart(wf_lpa *search, const wf_map *map, wf_node root) {
    while (search->reached_count) {
        wf_node node = search->reached[--search->reached_count];
        search->nodes[node] = (wf_lpa_node){0};
        search->known[node] = false;
    }
    wf_heap_clear(&search->queue);
    search->root = root;
    search->km = 0;
    search->version = map->journal.version;
    return recompute(search, root);
}

static void rekey(wf_lpa *search) {
    search->km = 0;
    for (size_t i = 0; i < search->queue.count; i++) {
        wf_heap_entry *entry = &search->queue.entries[i];
        *entry = key_of(search, entry->item);
    }
    wf_heap_reorder(&search->queue);
}

static bool catch_up(wf_lpa *search, const wf_map *map, wf_node start, wf_node goal) {
    bool same_root = search->ready && search->root == (search->from_goal ? goal : start);
    if (search->ready && !same_root) {
        /* The end that has stayed becomes the root or, if both have moved, the goal. */
        bool same_tip = search->tip == (search->from_goal ? start : goal);
        search->from_goal = same_tip ? !search->from_goal : true;
    }
    wf_node tip = search->from_goal ? start : goal;
    search->target = wf_target_around(map, &tip, 1);
    if (!same_root || search->scale.epoch != map->scale.epoch ||
        wf_too_much_changed(map, search->version)) {
        if (!restart(search, map, search->from_goal ? goal : start)) {
            return false;
        }
    } else if (tip != search->tip) {
        search->km += wf_estimate(map, &search->target, search->tip) + map->kind->estimate_error;
    }
    search->tip = tip;
    if (search->scale.estimate_epoch != map->scale.estimate_epoch || search->km > most_km) {
        rekey(search);
    }
    search->scale = map->scale;
    for (; search->version < map->journal.version; search->version++) {
        const wf_change *change = wf_journal_at(&map->journal, search->version);
        if (!wf_for_changed_nodes(map, change, recompute, search)) {
            return false;
        }
    }
    return true;
}

/* Keys past this could round, and ties with them. Routes that heavy are left to a fresh search. */
static const double exact_limit = WF_EXACT / 2;

wf_status wf_lpa_plan(wf_lpa *search, const wf_map *map, wf_node start, wf_node goal, double bound,
                      wf_work *work) {
    search->ready = (search->map || allocate(search, map)) && catch_up(search, map, start, goal);
    double last_key = wf_min(bound, exact_limit) + search->km;
    while (search->ready) {
        const wf_lpa_node *tip = &search->nodes[search->tip];
        double weight = wf_min(unpack(tip->g), unpack(tip->rhs));
        wf_heap_entry first = wf_heap_first(&search->queue);
        wf_heap_entry settled = {weight + search->km, 0, lowering};
        if (first.key >= last_key || (tip->g == tip->rhs && !wf_heap_before(first, settled))) {
            return WF_OK;
        }
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        wf_node node = first.item;
        wf_heap_entry now = search->km > 0 ? key_of(search, node) : first;
        if (wf_heap_before(first, now)) {
            wf_heap_set(&search->queue, now);
        } else {
            search->ready = expand(search, node);
            work->expanded++;
        }
    }
    return WF_NO_MEMORY;
}

wf_status wf_lpa_trace(const wf_lpa *search, double bound, wf_path *path) {
    double weight = wf_lpa_g(search, search->tip);
    if (weight >= wf_min(bound, exact_limit)) {
        bool more = weight < INFINITY || search->queue.count;
        return more && bound > exact_limit ? WF_TOO_LARGE : WF_NO_PATH;
    }
    if (!wf_path_begin(path, search->tip)) {
        return WF_NO_MEMORY;
    }
    for (wf_node node = search->tip, straight_on = node; node != search->root;) {
        const wf_arc *arc = NULL;
        look_back(search, node, straight_on, &arc);
        assert(arc);
        if (!wf_path_add(path, wf_leg_to(arc->head, wf_arc_move(search->map, arc), 1))) {
            return WF_NO_MEMORY;
        }
        straight_on = arc->head + (arc->head - node);
        node = arc->head;
    }
    if (!search->from_goal) {
        wf_path_reverse(path);
    }
    return WF_OK;
}
