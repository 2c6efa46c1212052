/* The radix queue's rarer steps. */
#include "base/queues/radix.h"

void wf_radix_clear(wf_radix *queue) {
    for (int level = 0; level < WF_RADIX_LEVELS; level++) {
        for (uint64_t filled = queue->filled[level]; filled; filled &= filled - 1) {
            queue->heads[level][__builtin_ctzll(filled)] = 0;
        }
        queue->filled[level] = 0;
    }
    queue->used = 1;
    queue->spare = 0;
    queue->floor = 0;
}

bool wf_radix_refill(wf_radix *queue) {
    int level = 1;
    while (!queue->filled[level]) {
        level++;
        if (level == WF_RADIX_LEVELS) {
            return false;
        }
    }
    int bucket = __builtin_ctzll(queue->filled[level]);
    uint32_t first = queue->heads[level][bucket];
    queue->heads[level][bucket] = 0;
    queue->filled[level] &= queue->filled[level] - 1;

    /* From level 1 every entry lands on level 0, whichever of them sets the floor. */
    const wf_radix_entry *entries = queue->entries;
    uint64_t least = entries[first].key;
    for (uint32_t i = level > 1 ? entries[first].next : 0; i; i = entries[i].next) {
        least = entries[i].key < least ? entries[i].key : least;
    }
    queue->floor = least - least % WF_RADIX_BUCKETS;
    for (uint32_t i = first, next = 0; i; i = next) {
        next = entries[i].next;
        wf_radix_file(queue, i, entries[i].key);
    }
    return true;
}
