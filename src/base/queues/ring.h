/* A ring of buckets (Dial, 1969): the priority queue for whole keys that never fall, and that rise
 * by less than one turn of the ring. Each bucket is a list, last in first out, whose links the
 * items hold themselves. Buckets come in words of 64. */
#ifndef WF_BASE_QUEUES_RING_H
#define WF_BASE_QUEUES_RING_H

#include "base/cpu.h"

enum { WF_RING_WORDS = 64 };

/* Zeroed, it is empty. */
typedef struct wf_ring {
    uint64_t word;                  /* no key is in an earlier one; set it before the first push */
    uint64_t filled[WF_RING_WORDS]; /* a bit for each bucket that is not empty */
    uint32_t heads[WF_RING_WORDS][64];
} wf_ring;

static inline void wf_ring_clear(wf_ring *ring) {
    for (int word = 0; word < WF_RING_WORDS; word++) {
        ring->filled[word] = 0;
    }
}

/* Puts an item above 0 first in its bucket, and gives the one after it, or 0. */
WF_INLINE uint32_t wf_ring_push(wf_ring *ring, uint64_t key, uint32_t item) {
    size_t word = key / 64 % WF_RING_WORDS;
    uint64_t filled = ring->filled[word];
    uint32_t next = ring->heads[word][key % 64] & -(uint32_t)(filled >> key % 64 & 1);
    ring->heads[word][key % 64] = item;
    ring->filled[word] = filled | (uint64_t)1 << key % 64;
    return next;
}

/* Moves on to the first word that holds items, and gives its buckets up to the key `last`. */
WF_INLINE uint64_t wf_ring_due(wf_ring *ring, uint64_t last) {
    for (int tried = 0; tried < WF_RING_WORDS && ring->word <= last / 64; tried++, ring->word++) {
        uint64_t filled = ring->filled[ring->word % WF_RING_WORDS];
        if (filled) {
            return ring->word < last / 64 ? filled : filled & UINT64_MAX >> (63 - last % 64);
        }
    }
    return 0;
}

#endif
