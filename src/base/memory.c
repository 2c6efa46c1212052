/* Allocation. */
#include "base/memory.h"

#include <wayfield/base.h>

#include <string.h>
#include <sys/mman.h>

/* Faulting in small pages one by one costs more than a search spends on their contents, and a whole
 * huge page costs as much as a tenth of those that it stands for. Blocks of a middling size are
 * therefore rounded to whole huge pages. Large ones are left to calloc and realloc, which need not
 * touch them. A caller's allocator looks after its own pages. */
enum { PAGE = 4096, HUGE_PAGE = 2 << 20, MIDDLING = HUGE_PAGE / 2, LARGE = 4 * HUGE_PAGE };

static bool is_middling(size_t bytes) {
    return bytes >= MIDDLING && bytes < LARGE && !wf_get_allocator();
}

static void *prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (memory && bytes >= HUGE_PAGE && !wf_get_allocator()) {
        /* Whole pages, so that a mapping stays in one piece and realloc can still move it. */
        size_t lead = (uintptr_t)memory % PAGE;
        (void)madvise((char *)memory - lead, bytes + lead, MADV_HUGEPAGE);
    }
#else
    (void)bytes;
#endif
    return memory;
}

/* At least 1, or 0 if the product overflows. */
static size_t bytes_of(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        return 0;
    }
    return bytes ? bytes : 1;
}

void *wf_reallocate(void *memory, size_t count, size_t size) {
    const wf_allocator *own = wf_get_allocator();
    size_t bytes = bytes_of(count, size);
    if (!bytes) {
        return NULL;
    }
    if (!own) {
        return prefer_huge_pages(realloc(memory, bytes), bytes);
    }
    return memory ? own->reallocate(own->context, memory, bytes)
                  : own->allocate(own->context, bytes);
}

void wf_free(void *memory) {
    const wf_allocator *own = wf_get_allocator();
    if (!own) {
        free(memory);
    } else if (memory) {
        own->release(own->context, memory);
    }
}

void *wf_allocate(size_t count, size_t size) {
    size_t bytes = bytes_of(count, size);
    if (!is_middling(bytes)) {
        return wf_reallocate(NULL, count, size);
    }
    size_t rounded = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    return prefer_huge_pages(aligned_alloc(HUGE_PAGE, rounded), rounded);
}

static void *allocate_and_clear(size_t count, size_t size) {
    void *memory = wf_allocate(count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *wf_calloc(size_t count, size_t size) {
    return wf_get_allocator() ? allocate_and_clear(count, size) : calloc(count ? count : 1, size);
}

void *wf_allocate_zeroed(size_t count, size_t size) {
    size_t bytes = bytes_of(count, size);
    return is_middling(bytes) ? allocate_and_clear(count, size)
                              : prefer_huge_pages(wf_calloc(count, size), bytes);
}

void *wf_allocate_sparse(size_t count, size_t size) {
    return count <= (size_t)2 * LARGE / size ? wf_allocate_zeroed(count, size)
                                             : wf_calloc(count, size);
}

bool wf_grow(void *array, size_t *capacity, size_t needed, size_t size) {
    size_t count = *capacity < 8 ? 16 : 2 * *capacity;
    count = count < needed ? needed : count;
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    bool moves = is_middling(bytes_of(count, size));
    void *grown = moves ? wf_allocate(count, size) : wf_reallocate(items, count, size);
    if (!grown) {
        return false;
    }
    if (moves && items) {
        memcpy(grown, items, *capacity * size);
        wf_free(items);
    }
    memcpy(array, &grown, sizeof grown);
    *capacity = count;
    return true;
}
