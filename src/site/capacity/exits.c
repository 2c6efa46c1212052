/* A barn's heaps are built when a chain first comes to it. A farm that has left stays in them until
 * it reaches the top. */
#include "site/capacity/exits.h"

#include "site/tuning.h"

#define NOT_LISTED UINT32_MAX

static wf_context *context_of(const wf_exits *table) {
    return table->plan->master->problem->context;
}

bool wf_exits_open(wf_exits *table, const wf_allocation *plan) {
    size_t barns = plan->barn_count + 1;
    *table = (wf_exits){.plan = plan, .exit_count = 1, .transfer_count = 1};
    table->firsts = wf_context_allocate(context_of(table), 2 * barns, sizeof *table->firsts);
    if (!table->firsts) {
        return false;
    }
    table->toward = table->firsts + barns;
    for (size_t k = 0; k < barns; k++) {
        table->firsts[k] = NOT_LISTED;
    }
    return true;
}

void wf_exits_close(wf_exits *table) {
    wf_free(table->firsts);
    wf_free(table->exits);
    wf_free(table->transfers);
}

/* ---- Pairing heaps (Fredman, Sedgewick, Sleator and Tarjan 1986) ---- */

static inline uint32_t meld(wf_transfer *nodes, uint32_t one, uint32_t other) {
    if (one == 0 || other == 0) {
        return one | other;
    }
    uint32_t top = nodes[other].cost < nodes[one].cost ? other : one;
    uint32_t below = one ^ other ^ top;
    nodes[below].sibling = nodes[top].child;
    nodes[top].child = below;
    return top;
}

/* Melds a list of heaps in pairs, and then those from the last to the first. */
static uint32_t meld_all(wf_transfer *nodes, uint32_t first) {
    uint32_t pairs = 0;
    while (first != 0) {
        uint32_t second = nodes[first].sibling;
        uint32_t rest = second != 0 ? nodes[second].sibling : 0;
        uint32_t pair = meld(nodes, first, second);
        nodes[pair].sibling = pairs;
        pairs = pair;
        first = rest;
    }
    uint32_t heap = 0;
    while (pairs != 0) {
        uint32_t rest = nodes[pairs].sibling;
        heap = meld(nodes, heap, pairs);
        pairs = rest;
    }
    return heap;
}

const wf_transfer *wf_cheapest_transfer(wf_exits *table, wf_exit *way) {
    wf_transfer *nodes = table->transfers;
    while (way->heap != 0 && table->plan->options[nodes[way->heap].from].amount <= 0) {
        uint32_t gone = way->heap;
        way->heap = meld_all(nodes, nodes[gone].child);
        nodes[gone].sibling = table->unused;
        table->unused = gone;
        context_of(table)->work += WF_WORK_TRANSFER_REMOVED;
    }
    return way->heap != 0 ? &nodes[way->heap] : NULL;
}

/* ---- Adding farms ---- */

static void mark_exits(wf_exits *table, uint32_t barn, bool in_hand) {
    for (uint32_t k = table->firsts[barn]; k != 0; k = table->exits[k].next) {
        table->toward[table->exits[k].barn] = in_hand ? k : 0;
    }
}

/* There is room for it, and its barn is in hand. */
static void add_transfer(wf_exits *table, wf_transfer transfer) {
    const wf_option *options = table->plan->options;
    uint32_t *way = &table->toward[options[transfer.to].barn];
    if (*way == 0) {
        uint32_t *first = &table->firsts[options[transfer.from].barn];
        table->exits[table->exit_count] = (wf_exit){options[transfer.to].barn, .next = *first};
        *way = *first = (uint32_t)table->exit_count++;
    }
    uint32_t node = table->unused;
    if (node != 0) {
        table->unused = table->transfers[node].sibling;
    } else {
        node = (uint32_t)table->transfer_count++;
    }
    table->transfers[node] = transfer;
    table->exits[*way].heap = meld(table->transfers, table->exits[*way].heap, node);
}

static bool add_farm(wf_exits *table, uint32_t from) {
    const wf_allocation *plan = table->plan;
    const wf_option *option = &plan->options[from];
    wf_context *context = context_of(table);
    uint32_t first = plan->starts[option->farm];
    uint32_t count = plan->starts[option->farm + 1] - first;
    if (!wf_context_reserve(context, table->exits, table->exit_capacity,
                            table->exit_count + count) ||
        !wf_context_reserve(context, table->transfers, table->transfer_capacity,
                            table->transfer_count + count)) {
        return false;
    }
    double per_load = 1 / plan->master->problem->farms[option->farm].load;
    for (uint32_t to = first; to < first + count; to++) {
        if (to != from) {
            double cost = (plan->options[to].loss - option->loss) * per_load;
            add_transfer(table, (wf_transfer){cost, .from = from, .to = to});
        }
    }
    context->work += WF_WORK_OPTION * count;
    return true;
}

bool wf_list_exits(wf_exits *table, uint32_t barn) {
    if (table->firsts[barn] != NOT_LISTED) {
        return true;
    }
    const wf_allocation *plan = table->plan;
    table->firsts[barn] = 0;
    bool ok = true;
    for (size_t k = plan->barns[barn].first; ok && k < plan->barns[barn].end; k++) {
        ok = plan->options[plan->members[k]].amount <= 0 || add_farm(table, plan->members[k]);
    }
    mark_exits(table, barn, false);
    return ok;
}

bool wf_note_arrival(wf_exits *table, uint32_t option) {
    uint32_t barn = table->plan->options[option].barn;
    if (table->firsts[barn] == NOT_LISTED) {
        return true;
    }
    mark_exits(table, barn, true);
    bool ok = add_farm(table, option);
    mark_exits(table, barn, false);
    return ok;
}
