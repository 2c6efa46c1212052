/* A heap of numbered items with two-part keys, which can move and remove any item. */
#ifndef WF_BASE_QUEUES_HEAP_H
#define WF_BASE_QUEUES_HEAP_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Entries order by key, then by tie, then by item. Neither number is negative. */
typedef struct wf_heap_entry {
    double key;
    uint32_t item;
    float tie;
} wf_heap_entry;

typedef struct wf_heap {
    wf_heap_entry *entries;
    size_t count;
    size_t capacity;
    uint32_t *places; /* for each item, its index in entries plus 1; 0 when absent */
} wf_heap;

/* An empty heap for items below `item_count`. False when memory runs out. */
bool wf_heap_init(wf_heap *heap, size_t item_count);
void wf_heap_release(wf_heap *heap);
void wf_heap_clear(wf_heap *heap);

/* Makes room for `more` items, so that wf_heap_set cannot fail. */
bool wf_heap_reserve(wf_heap *heap, size_t more);

/* Adds an item, or gives it a new key. */
void wf_heap_set(wf_heap *heap, wf_heap_entry entry);

/* Does nothing to an absent item. */
void wf_heap_remove(wf_heap *heap, uint32_t item);

/* Removes the first item and adds an absent one, for less than the two cost apart. */
void wf_heap_replace_first(wf_heap *heap, wf_heap_entry entry);

/* Restores the order after keys were changed in place. */
void wf_heap_reorder(wf_heap *heap);

/* Numbers that are not negative order as their bits do, so an entry is one long whole number. */
static inline bool wf_heap_before(wf_heap_entry a, wf_heap_entry b) {
    uint64_t bits[2][2];
    memcpy(bits[0], &a, sizeof a);
    memcpy(bits[1], &b, sizeof b);
    return bits[0][0] < bits[1][0] + (bits[0][1] < bits[1][1]);
}

/* The first entry; its key is infinite when there is none. */
static inline wf_heap_entry wf_heap_first(const wf_heap *heap) {
    return heap->count ? heap->entries[0] : (wf_heap_entry){.key = INFINITY};
}

/* An item's key; infinite when absent. */
static inline double wf_heap_key(const wf_heap *heap, uint32_t item) {
    uint32_t place = heap->places[item];
    return place ? heap->entries[place - 1].key : INFINITY;
}

#endif
