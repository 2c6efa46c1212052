/* The indexed binary heap. */
#include "base/heap.h"

#include "base/memory.h"

bool wf_heap_init(wf_heap *heap, size_t item_count) {
    *heap = (wf_heap){.places = calloc(item_count, sizeof *heap->places)};
    return heap->places;
}

void wf_heap_release(wf_heap *heap) {
    free(heap->entries);
    free(heap->places);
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
    while (index > 0 && wf_key_less(entry.key, heap->entries[(index - 1) / 2].key)) {
        put(heap, index, heap->entries[(index - 1) / 2]);
        index = (index - 1) / 2;
    }
    put(heap, index, entry);
}

/* The hole sinks to a leaf without a look at the entry, which usually belongs down there. The entry
 * then rises to its place, also to one above the hole. */
static inline void settle(wf_heap *heap, size_t hole, wf_heap_entry entry) {
    for (size_t child = 2 * hole + 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count &&
                 wf_key_less(heap->entries[child + 1].key, heap->entries[child].key);
        put(heap, hole, heap->entries[child]);
        hole = child;
    }
    sift_up(heap, hole, entry);
}

void wf_heap_set(wf_heap *heap, uint32_t item, wf_key key) {
    wf_heap_entry entry = {key, item};
    size_t place = heap->places[item];
    if (!place) {
        sift_up(heap, heap->count++, entry);
    } else if (wf_key_less(heap->entries[place - 1].key, key)) {
        settle(heap, place - 1, entry);
    } else {
        sift_up(heap, place - 1, entry);
    }
}

void wf_heap_remove(wf_heap *heap, uint32_t item) {
    size_t place = heap->places[item];
    if (place) {
        heap->places[item] = 0;
        if (place - 1 < --heap->count) {
            settle(heap, place - 1, heap->entries[heap->count]);
        }
    }
}

void wf_heap_reorder(wf_heap *heap) {
    for (size_t i = 1; i < heap->count; i++) {
        sift_up(heap, i, heap->entries[i]);
    }
}
