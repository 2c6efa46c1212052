/* Allocation. */
#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

/* Faulting in small pages one by one costs more than a search spends on their contents, and a whole
 * huge page costs as much as a tenth of those that it stands for. Blocks of a middling size are
 * therefore rounded to whole huge pages. Large ones are left to calloc and realloc, which need not
 * touch them. */
enum { PAGE = 4096, HUGE_PAGE = 2 << 20, MIDDLING = HUGE_PAGE / 2, LARGE = 4 * HUGE_PAGE };

static bool is_middling(size_t bytes) {
    return bytes >= MIDDLING && bytes < LARGE;
}

static size_t rounded(size_t bytes) {
    return is_middling(bytes) ? (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE : bytes;
}

static void *prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (memory && bytes >= HUGE_PAGE) {
        /* Whole pages, so that a mapping stays in one piece and realloc can still move it. */
        size_t lead = (uintptr_t)memory % PAGE;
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
    void *memory =
        is_middling(bytes) ? aligned_alloc(HUGE_PAGE, rounded(bytes)) : malloc(bytes ? bytes : 1);
    return prefer_huge_pages(memory, rounded(bytes));
}

void *wf_allocate_zeroed(size_t count, size_t size) {
    if (!is_middling(count * size)) {
        return prefer_huge_pages(calloc(count ? count : 1, size), count * size);
    }
    void *memory = wf_allocate(count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *wf_allocate_sparse(size_t count, size_t size) {
    return count <= (size_t)2 * LARGE / size ? wf_allocate_zeroed(count, size)
                                             : calloc(count, size);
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
    void *grown = is_middling(bytes) ? wf_allocate(count, size)
                                     : prefer_huge_pages(realloc(items, bytes), bytes);
    if (!grown) {
        return false;
    }
    if (is_middling(bytes) && items) {
        memcpy(grown, items, *capacity * size);
        free(items);
    }
    memcpy(array, &grown, sizeof grown);
    *capacity = count;
    return true;
}
