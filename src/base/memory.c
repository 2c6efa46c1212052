/* Allocation. */
#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

/* Faulting in small pages one by one costs more than a search spends on their contents. */
static void *prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page = 4096;
    const size_t huge_page = (size_t)2 << 20;
    if (memory && bytes >= 2 * huge_page) {
        /* Whole pages, so that a mapping stays in one piece and realloc can still move it. */
        size_t lead = (uintptr_t)memory % page;
        (void)madvise((char *)memory - lead, bytes + lead, MADV_HUGEPAGE);
    }
#else
    (void)bytes;
#endif
    return memory;
}

void *wf_allocate(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        return NULL;
    }
    return prefer_huge_pages(malloc(bytes ? bytes : 1), bytes);
}

void *wf_allocate_zeroed(size_t count, size_t size) {
    return prefer_huge_pages(calloc(count ? count : 1, size), count * size);
}

bool wf_grow(void *array, size_t *capacity, size_t needed, size_t size) {
    size_t count = *capacity < 8 ? 16 : 2 * *capacity;
    count = count < needed ? needed : count;
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        return false;
    }
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    items = prefer_huge_pages(realloc(items, bytes), bytes);
    if (!items) {
        return false;
    }
    memcpy(array, &items, sizeof items);
    *capacity = count;
    return true;
}
