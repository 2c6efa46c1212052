/* Allocation. Everything comes from the caller's allocator or else the C library's, and goes back
 * with wf_free. */
#ifndef WF_BASE_MEMORY_H
#define WF_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* An array that is going to be used throughout; a large one is put on huge pages. NULL when memory
 * runs out or the size overflows, never for a count of 0. */
void *wf_allocate(size_t count, size_t size);

/* The same, zeroed. */
void *wf_allocate_zeroed(size_t count, size_t size);

/* A zeroed table of which only a part may be touched, and which then takes little memory. */
void *wf_allocate_sparse(size_t count, size_t size);

/* A zeroed block that is small, or that the system may as well zero page by page as it is used. */
void *wf_calloc(size_t count, size_t size);

/* Changes the size of a block, which may be NULL. On failure it stays as it was. */
void *wf_reallocate(void *memory, size_t count, size_t size);

void wf_free(void *memory);

/* As wf_allocate, but always from the C library: for what the public headers document for free().
 */
void *wf_allocate_for_free(size_t count, size_t size);

/* Several arrays in one block, so that they share its huge pages and go back together. Carve them
 * from {0}, which gives NULL and adds up their sizes; allocate; and carve them again. */
typedef struct wf_carving {
    char *memory;
    size_t used;
} wf_carving;

void *wf_carve(wf_carving *carving, size_t count, size_t size);
bool wf_allocate_carving(wf_carving *carving);

/* Gives the system back the pages of what has been freed, if that is so many bytes as to matter. */
void wf_return_freed(size_t bytes);

/* New strings: a copy, and the first `length` bytes of `start` followed by `end`. NULL when memory
 * runs out. */
char *wf_copy_text(const char *text);
char *wf_join(const char *start, size_t length, const char *end);

/* Grows the array that `array` points to. On failure it stays as it was. */
bool wf_grow(void *array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` items in `array`, a pointer variable with a size_t `capacity`. */
#define wf_reserve(array, capacity, needed)                                                        \
    ((needed) <= (capacity) || wf_grow(&(array), &(capacity), needed, sizeof *(array)))

#endif
