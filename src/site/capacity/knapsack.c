/* The best split packing takes the items by falling ratio up to a break item. A whole packing
 * differs from it only near there, so the search works outward from the break (Pisinger 1995). */
#include "site/capacity/knapsack.h"

#include "site/tuning.h"

/* ---- Split items ---- */

/* Returns the sum of the loads. */
static double set_ratios(wf_item *items, size_t count) {
    double load = 0;
    for (size_t k = 0; k < count; k++) {
        items[k].ratio = items[k].load > 0 ? items[k].profit / items[k].load : INFINITY;
        load += items[k].load;
    }
    return load;
}

static double sum_profits(const wf_item *items, size_t count) {
    double profit = 0;
    for (size_t k = 0; k < count; k++) {
        profit += items[k].profit;
    }
    return profit;
}

/* Moves to the front the items whose ratio is above `pivot`, or is that too, with no branch.
 * Returns their number and adds up their load. */
static size_t partition(wf_item *items, size_t count, double pivot, bool or_equal, double *load) {
    size_t front = 0;
    double sum = 0;
    for (size_t k = 0; k < count; k++) {
        wf_item item = items[k];
        bool moves = or_equal ? item.ratio >= pivot : item.ratio > pivot;
        items[k] = items[front];
        items[front] = item;
        front += moves;
        sum += item.load * moves;
    }
    *load = sum;
    return front;
}

/* Takes items in the order that they have, from `first` on, while they fit. */
static wf_packing take_in_order(const wf_item *items, size_t first, size_t count, double room) {
    wf_packing packing = {.taken = first};
    while (packing.taken < count && items[packing.taken].load <= room) {
        room -= items[packing.taken++].load;
    }
    packing.gain = sum_profits(items, packing.taken);
    if (packing.taken < count) {
        const wf_item *split = &items[packing.taken];
        packing.part = room / split->load;
        packing.price = split->ratio;
        packing.gain += packing.part * split->profit;
    }
    return packing;
}

/* Narrows down the break item as quickselect does. All before `low` are taken, and none from `high`
 * on. */
static wf_packing select_break(wf_item *items, size_t count, double room) {
    size_t low = 0;
    size_t high = count;
    while (high - low > 1) {
        double pivot = items[low + (high - low) / 2].ratio;
        double load = 0;
        size_t above = partition(items + low, high - low, pivot, false, &load);
        if (load > room) {
            high = low + above;
            continue;
        }
        room -= load;
        low += above;
        size_t equal = partition(items + low, high - low, pivot, true, &load);
        if (load > room || low + equal == high) {
            high = low + equal;
            break;
        }
        room -= load;
        low += equal;
    }
    return take_in_order(items, low, high, room);
}

wf_packing wf_pack_split(wf_item *items, size_t count, double room) {
    if (set_ratios(items, count) <= room) {
        return (wf_packing){.gain = sum_profits(items, count), .taken = count};
    }
    return select_break(items, count, room);
}

wf_packing wf_spare_farms(const wf_problem *problem, const double *multipliers, wf_item *items) {
    size_t count = 0;
    for (uint32_t i = 0; i < problem->farm_count; i++) {
        items[count] = (wf_item){multipliers[i], wf_sparable_weight(problem, i), .index = i};
        count += items[count].profit > 0 && items[count].load > 0;
    }
    return wf_pack_split(items, count, problem->spare_weight);
}

/* ---- Whole items ---- */

/* A set of items is a word, with a bit for each. */
enum { MOST_WHOLE_ITEMS = 64 };

typedef struct search {
    const wf_item *items; /* by falling ratio */
    int count;
    int steps_left;
    double best;
    uint64_t best_set;
} search;

/* The items up to `left` are in and those from `right` on are out, unless this changes them: the
 * first kind while there is too little room, and the second while there is some. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than there are items
static void expand(search *state, int left, int right, double profit, double room, uint64_t set) {
    const wf_item *items = state->items;
    if (--state->steps_left < 0) {
        return;
    }
    if (room < 0) {
        for (; left >= 0 && profit + room * items[left].ratio > state->best; left--) {
            expand(state, left - 1, right, profit - items[left].profit, room + items[left].load,
                   set ^ 1ULL << left);
        }
        return;
    }
    if (profit > state->best) {
        state->best = profit;
        state->best_set = set;
    }
    for (; right < state->count && profit + room * items[right].ratio > state->best; right++) {
        expand(state, left, right + 1, profit + items[right].profit, room - items[right].load,
               set ^ 1ULL << right);
    }
}

/* Counting each item's rank mispredicts no branch. */
static void sort_by_ratio(wf_item *items, size_t count) {
    wf_item copies[MOST_WHOLE_ITEMS];
    double ratios[MOST_WHOLE_ITEMS];
    for (size_t k = 0; k < count; k++) {
        copies[k] = items[k];
        ratios[k] = items[k].ratio;
    }
    for (size_t k = 0; k < count; k++) {
        size_t rank = 0;
        for (size_t other = 0; other < k; other++) {
            rank += ratios[other] >= ratios[k];
        }
        for (size_t other = k + 1; other < count; other++) {
            rank += ratios[other] > ratios[k];
        }
        items[rank] = copies[k];
    }
}

static size_t move_to_front(wf_item *items, uint64_t set) {
    size_t front = 0;
    for (; set; set &= set - 1) {
        wf_item *taken = &items[__builtin_ctzll(set)];
        wf_item item = *taken;
        *taken = items[front];
        items[front++] = item;
    }
    return front;
}

wf_packing wf_pack_whole(wf_item *items, size_t count, double room) {
    if (count > MOST_WHOLE_ITEMS) {
        return wf_pack_split(items, count, room);
    }
    if (set_ratios(items, count) <= room) {
        return (wf_packing){.gain = sum_profits(items, count), .taken = count};
    }
    sort_by_ratio(items, count);
    wf_packing split = take_in_order(items, 0, count, room);
    if (split.part == 0) {
        return split;
    }
    search state = {items, (int)count, .steps_left = WF_KNAPSACK_STEPS, .best = -1};
    expand(&state, (int)split.taken - 1, (int)split.taken, sum_profits(items, split.taken),
           split.part * items[split.taken].load, (1ULL << split.taken) - 1);
    if (state.steps_left < 0) {
        return split;
    }
    return (wf_packing){state.best, move_to_front(items, state.best_set), .price = split.price};
}
