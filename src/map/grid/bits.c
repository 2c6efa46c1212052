/* Planes of bits. */
#include "map/grid/bits.h"

#include "base/memory.h"

#include <stdlib.h>

static size_t words_for(int bits) {
    return ((size_t)bits + 63) / 64;
}

bool wf_bits_init(wf_bits *bits, int row_length, int row_count) {
    /* An odd stride keeps the words of a column out of each other's cache sets. */
    size_t stride = (words_for(row_length) + 3) | 1;
    bits->memory =
        wf_calloc(stride * (64 * words_for(row_count) + 2 * WF_BITS_MARGIN), sizeof *bits->memory);
    bits->words = bits->memory ? bits->memory + WF_BITS_MARGIN * stride + 1 : NULL;
    bits->stride = (ptrdiff_t)stride;
    return bits->memory;
}

/* Swaps ever smaller off-diagonal blocks. */
static void transpose_block(uint64_t block[64]) {
    uint64_t low_halves = UINT32_MAX;
#pragma GCC unroll 6
    for (int size = 32; size > 0; size /= 2) {
        for (int first = 0; first < 64; first += 2 * size) {
            for (int i = first; i < first + size; i++) {
                uint64_t swapped = ((block[i] >> size) ^ block[i + size]) & low_halves;
                block[i] ^= swapped << size;
                block[i + size] ^= swapped;
            }
        }
        low_halves ^= low_halves << (size / 2);
    }
}

void wf_bits_transpose(const wf_bits *rows, int width, int height, wf_bits *columns) {
    for (int y = 0; y < height; y += 64) {
        for (int x = 0; x < width; x += 64) {
            uint64_t block[64];
            for (int i = 0; i < 64; i++) {
                block[i] = wf_bits_row(rows, y + i)[x / 64];
            }
            transpose_block(block);
            for (int i = 0; i < 64; i++) {
                wf_bits_row(columns, x + i)[y / 64] = block[i];
            }
        }
    }
}

/* Adds the blocks of 2x2 bits whose top left bits are those of `mask` in `upper`. */
static void add_blocks(wf_outline *outline, uint64_t upper, uint64_t lower, uint64_t mask,
                       int64_t sign) {
    uint64_t across = (upper ^ upper >> 1) & mask;
    uint64_t down = (upper ^ lower) & mask;
    uint64_t one_zero =
        (across & lower & lower >> 1) | ((lower ^ lower >> 1) & upper & upper >> 1 & mask);
    if (across | down | one_zero) {
        outline->edges += sign * (__builtin_popcountll(across) + __builtin_popcountll(down));
        outline->corners += sign * __builtin_popcountll(one_zero);
    }
}

wf_outline wf_bits_outline(const wf_bits *bits, int width, int height) {
    const int stride = WF_BITS_READ - 1;
    wf_outline outline = {0};
    for (int y = -1; y < height; y++) {
        for (int x = -1; x < width; x += stride) {
            add_blocks(&outline, wf_bits_from(bits, x, y), wf_bits_from(bits, x, y + 1),
                       ((uint64_t)1 << stride) - 1, 1);
        }
    }
    return outline;
}

void wf_bits_flip(wf_bits *bits, int x, int y, wf_outline *outline) {
    /* The four blocks around the bit, side by side in one word. */
    uint64_t level = wf_bits_from(bits, x - 1, y) & 7;
    uint64_t upper = (wf_bits_from(bits, x - 1, y - 1) & 7) | level << 3;
    uint64_t lower = level | (wf_bits_from(bits, x - 1, y + 1) & 7) << 3;
    add_blocks(outline, upper, lower, 033, -1);
    add_blocks(outline, upper ^ 020, lower ^ 002, 033, 1);
    wf_bits_put(bits, x, y, !(level & 2));
}
