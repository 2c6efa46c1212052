/* The indexed heap, with four children to a parent. */
#include "base/queues/heap.h"

#include "base/memory.h"

#include <assert.h>

enum { ARITY = 4 };

bool wf_heap_init(wf_heap *heap, size_t item_count) {
    *heap = (wf_heap){.places = wf_calloc(item_count, sizeof *heap->places)};
    return heap->places;
}

void wf_heap_release(wf_heap *heap) {
    wf_free(heap->entries);
    wf_free(heap->places);
    *heap = (wf_heap){0};
}

void wf_heap_clear(wf_heap *heap) {
    while (heap->count) {
        heap->places[heap->entries[--heap->count].item] = 0;
    }
}

bool wf_heap_reserve(wf_heap *heap, size_t more) {
    return wf_reserve(heap->entries, heap->capacity, heap->count + more);
}

static inline void put(wf_heap *heap, size_t index, wf_heap_entry entry) {
    heap->entries[index] = entry;
    heap->places[entry.item] = (uint32_t)index + 1;
}

static inline void sift_up(wf_heap *heap, size_t index, wf_heap_entry entry) {
    while (index > 0 && wf_heap_before(entry, heap->entries[(index - 1) / ARITY])) {
        put(heap, index, heap->entries[(index - 1) / ARITY]);
        index = (index - 1) / ARITY;
    }
    put(heap, index, entry);
}

/* Chooses by a mask, since a branch here could not be predicted. */
static inline size_t lesser(const wf_heap_entry *entries, size_t a, size_t b) {
    return a + ((b - a) & -(size_t)wf_heap_before(entries[b], entries[a]));
}

static inline void sift_down(wf_heap *heap, size_t index, wf_heap_entry entry) {
    const wf_heap_entry *entries = heap->entries;
    const size_t count = heap->count;
    for (size_t first = ARITY * index + 1; first < count; first = ARITY * index + 1) {
        size_t least = first;
        if (first + ARITY <= count) {
            least = lesser(entries, lesser(entries, first, first + 1),
                           lesser(entries, first + 2, first + 3));
        } else {
            for (size_t child = first + 1; child < count; child++) {
                least = lesser(entries, least, child);
            }
        }
        if (!wf_heap_before(entries[least], entry)) {
            break;
        }
        put(heap, index, entries[least]);
        index = least;
    }
    put(heap, index, entry);
}

static void overwrite(wf_heap *heap, size_t index, wf_heap_entry entry) {
    if (wf_heap_before(heap->entries[index], entry) || index == 0) {
        sift_down(heap, index, entry);
    } else {
        sift_up(heap, index, entry);
    }
}

void wf_heap_set(wf_heap *heap, wf_heap_entry entry) {
    size_t place = heap->places[entry.item];
    if (place) {
        overwrite(heap, place - 1, entry);
    } else {
        assert(heap->count < heap->capacity);
        sift_up(heap, heap->count++, entry);
    }
}

void wf_heap_remove(wf_heap *heap, uint32_t item) {
    size_t place = heap->places[item];
    if (place) {
        heap->places[item] = 0;
        heap->count--;
        if (place - 1 < heap->count) {
            overwrite(heap, place - 1, heap->entries[heap->count]);
        }
    }
}

void wf_heap_replace_first(wf_heap *heap, wf_heap_entry entry) {
    assert(heap->count > 0);
    heap->places[heap->entries[0].item] = 0;
    sift_down(heap, 0, entry);
}

void wf_heap_reorder(wf_heap *heap) {
    for (size_t i = 1; i < heap->count; i++) {
        sift_up(heap, i, heap->entries[i]);
    }
}
