/* A plane of bits, one for each cell, with a margin of zeros so that readers need no edge cases. */
#ifndef WF_MAP_GRID_BITS_H
#define WF_MAP_GRID_BITS_H

#include "base/cpu.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bits are read across byte borders");

/* How many of the bits that wf_bits_from gives are valid, at least. */
enum { WF_BITS_READ = 57 };

/* This many rows can be read before the first, and after the height rounded up to 64. Each can be
 * read from x = -64 to 64 past the width. */
enum { WF_BITS_MARGIN = 2 };

typedef struct wf_bits {
    uint64_t *memory;
    uint64_t *words; /* the word of cell 0,0 */
    ptrdiff_t stride;
} wf_bits;

/* All zeros. False when memory runs out. */
bool wf_bits_init(wf_bits *bits, int row_length, int row_count);

/* Fills `columns`, a plane of height by width, from `rows`, one of width by height. */
void wf_bits_transpose(const wf_bits *rows, int width, int height, wf_bits *columns);

/* The border between zeros and ones: its length, and the corners at which zeros jut out. */
typedef struct wf_outline {
    int64_t edges;
    int64_t corners;
} wf_outline;

wf_outline wf_bits_outline(const wf_bits *bits, int width, int height);

/* Flips a bit, and keeps the outline true. */
void wf_bits_flip(wf_bits *bits, int x, int y, wf_outline *outline);

WF_INLINE uint64_t *wf_bits_row(const wf_bits *bits, int y) {
    return bits->words + y * bits->stride;
}

WF_INLINE bool wf_bits_get(const wf_bits *bits, int x, int y) {
    return (wf_bits_row(bits, y)[x >> 6] >> (x & 63)) & 1;
}

WF_INLINE void wf_bits_put(wf_bits *bits, int x, int y, bool value) {
    uint64_t *word = &wf_bits_row(bits, y)[x >> 6];
    *word = (*word & ~((uint64_t)1 << (x & 63))) | (uint64_t)value << (x & 63);
}

/* The bits of x, x + 1, ... from the lowest up. */
WF_INLINE uint64_t wf_bits_from(const wf_bits *bits, int x, int y) {
    uint64_t word = 0;
    memcpy(&word, (const char *)wf_bits_row(bits, y) + (x >> 3), sizeof word);
    return word >> (x & 7);
}

/* Whether the bits from `first` to `last` of a row are all set. */
WF_INLINE bool wf_bits_all(const wf_bits *bits, int first, int last, int y) {
    for (; last - first >= WF_BITS_READ; first += WF_BITS_READ) {
        if (~wf_bits_from(bits, first, y) << (64 - WF_BITS_READ)) {
            return false;
        }
    }
    return ~wf_bits_from(bits, first, y) << (63 - (last - first)) == 0;
}

#endif
