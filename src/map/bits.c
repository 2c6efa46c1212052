/* Planes of bits. */
#include "map/bits.h"

#include <stdlib.h>

static size_t words_for(int bits) {
    return ((size_t)bits + 63) / 64;
}

bool wf_bits_init(wf_bits *bits, int width, int height) {
    /* An odd stride keeps the words of a column out of each other's cache sets. */
    size_t stride = (words_for(width) + 3) | 1;
    bits->memory = calloc(stride * (64 * words_for(height) + 2), sizeof *bits->memory);
    bits->words = bits->memory ? bits->memory + stride + 1 : NULL;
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
