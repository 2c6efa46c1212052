/* Allocation. */
#include "base/memory.h"

#include "base/platform/pages.h"

#include <wayfield/base.h>

#include <string.h>

/* Faulting in small pages one by one costs more than a search spends on their contents, and a whole
 * huge page costs as much as a tenth of those that it stands for. Blocks of a middling size are
 * therefore rounded to whole huge pages. Large ones are left to calloc and realloc, which need not
 * touch them. A caller's allocator looks after its own pages. */
enum { MIDDLING = WF_HUGE_PAGE / 2, LARGE = 4 * WF_HUGE_PAGE };

/* An array that grows doubles, from at least this many items. */
enum { LEAST_CAPACITY = 16 };

static bool is_middling(size_t bytes) {
    return bytes >= MIDDLING && bytes < LARGE;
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
        return wf_prefer_huge_pages(realloc(memory, bytes), bytes);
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

void *wf_allocate_for_free(size_t count, size_t size) {
    size_t bytes = bytes_of(count, size);
    if (!bytes) {
        return NULL;
    }
    return is_middling(bytes) ? wf_allocate_huge_pages(bytes)
                              : wf_prefer_huge_pages(malloc(bytes), bytes);
}

void *wf_allocate(size_t count, size_t size) {
    return wf_get_allocator() ? wf_reallocate(NULL, count, size)
                              : wf_allocate_for_free(count, size);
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
    if (is_middling(bytes) || wf_get_allocator()) {
        return allocate_and_clear(count, size);
    }
    return wf_prefer_huge_pages(wf_calloc(count, size), bytes);
}

void *wf_allocate_sparse(size_t count, size_t size) {
    return count <= (size_t)2 * LARGE / size ? wf_allocate_zeroed(count, size)
                                             : wf_calloc(count, size);
}

void *wf_carve(wf_carving *carving, size_t count, size_t size) {
    const size_t alignment = _Alignof(max_align_t);
    size_t start = carving->used;
    size_t bytes = bytes_of(count, size);
    bool fits = bytes && start < SIZE_MAX / 2 && bytes < SIZE_MAX / 2 - start;
    carving->used = fits ? (start + bytes + alignment - 1) / alignment * alignment : SIZE_MAX;
    return carving->memory ? carving->memory + start : NULL;
}

bool wf_allocate_carving(wf_carving *carving) {
    carving->memory = carving->used < SIZE_MAX ? wf_allocate(carving->used, 1) : NULL;
    carving->used = 0;
    return carving->memory;
}

void wf_return_freed(size_t bytes) {
    if (bytes >= MIDDLING && !wf_get_allocator()) {
        wf_return_free_pages();
    }
}

bool wf_grow(void *array, size_t *capacity, size_t needed, size_t size) {
    size_t count = 2 * *capacity < LEAST_CAPACITY ? LEAST_CAPACITY : 2 * *capacity;
    count = count < needed ? needed : count;
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    bool moves = is_middling(bytes_of(count, size)) && !wf_get_allocator();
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

char *wf_join(const char *start, size_t length, const char *end) {
    size_t rest = strlen(end) + 1;
    char *joined = wf_allocate(length + rest, 1);
    if (joined) {
        memcpy(joined, start, length);
        memcpy(joined + length, end, rest);
    }
    return joined;
}

char *wf_copy_text(const char *text) {
    return wf_join("", 0, text);
}
