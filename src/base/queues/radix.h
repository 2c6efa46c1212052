/* A radix queue (Ahuja, Mehlhorn, Orlin and Tarjan, 1990) with 64 buckets a level: the priority
 * queue for searches whose keys never fall.
 *
 * An entry waits at the level of the highest six-bit digit in which its key differs from `floor`,
 * in the bucket of that digit. So a bucket of level 0 holds one key, last in first out, and the
 * first bucket of the lowest level holds the least key. */
#ifndef WF_BASE_QUEUES_RADIX_H
#define WF_BASE_QUEUES_RADIX_H

#include "base/cpu.h"
#include "base/memory.h"

#include <assert.h>

enum { WF_RADIX_BITS = 6, WF_RADIX_BUCKETS = 64, WF_RADIX_LEVELS = 11 };

typedef struct wf_radix_entry {
    uint64_t key;
    uint32_t item;
    uint32_t next; /* in its bucket or among the spare entries; 0 ends a list */
} wf_radix_entry;

/* Start from a zeroed queue and wf_radix_clear. */
typedef struct wf_radix {
    wf_radix_entry *entries;
    size_t used;
    size_t capacity;
    uint32_t spare;
    uint64_t floor;
    uint64_t filled[WF_RADIX_LEVELS]; /* a bit for each bucket that is not empty */
    uint32_t heads[WF_RADIX_LEVELS][WF_RADIX_BUCKETS];
} wf_radix;

void wf_radix_clear(wf_radix *queue);

/* Spreads the first bucket of the lowest level over those below. False if the queue is empty. */
bool wf_radix_refill(wf_radix *queue);

/* Makes room for `more` pushes. */
WF_INLINE bool wf_radix_reserve(wf_radix *queue, size_t more) {
    return wf_reserve(queue->entries, queue->capacity, queue->used + more);
}

WF_INLINE void wf_radix_file(wf_radix *queue, uint32_t index, uint64_t key) {
    unsigned level = (63U - (unsigned)__builtin_clzll((key ^ queue->floor) | 1)) / WF_RADIX_BITS;
    unsigned bucket = (key >> (level * WF_RADIX_BITS)) % WF_RADIX_BUCKETS;
    queue->entries[index].next = queue->heads[level][bucket];
    queue->heads[level][bucket] = index;
    queue->filled[level] |= (uint64_t)1 << bucket;
}

/* A key that rounding has put below the floor counts as the floor. */
WF_INLINE void wf_radix_push(wf_radix *queue, uint64_t key, uint32_t item) {
    key = key < queue->floor ? queue->floor : key;
    uint32_t index = queue->spare;
    if (index) {
        queue->spare = queue->entries[index].next;
    } else {
        assert(queue->used < queue->capacity);
        index = (uint32_t)queue->used++;
    }
    queue->entries[index].key = key;
    queue->entries[index].item = item;
    wf_radix_file(queue, index, key);
}

/* The least key; UINT64_MAX if the queue is empty. */
WF_INLINE uint64_t wf_radix_least(wf_radix *queue) {
    if (!queue->filled[0] && !wf_radix_refill(queue)) {
        return UINT64_MAX;
    }
    return queue->floor + (uint64_t)__builtin_ctzll(queue->filled[0]);
}

/* Takes an entry with the key that wf_radix_least gave. Its `next` is 0 if it was the last. */
WF_INLINE wf_radix_entry wf_radix_pop(wf_radix *queue) {
    uint64_t filled = queue->filled[0];
    assert(filled != 0);
    uint32_t *head = &queue->heads[0][__builtin_ctzll(filled)];
    uint32_t index = *head;
    wf_radix_entry taken = queue->entries[index];
    *head = taken.next;
    queue->filled[0] = filled & (filled - (taken.next == 0));
    queue->entries[index].next = queue->spare;
    queue->spare = index;
    return taken;
}

#endif
