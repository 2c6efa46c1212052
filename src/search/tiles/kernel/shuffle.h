/* Moving lanes about, for the `lanes` type of the file that includes this. */
#ifndef WF_SEARCH_TILES_KERNEL_SHUFFLE_H
#define WF_SEARCH_TILES_KERNEL_SHUFFLE_H

#define LANE_FROM(i, first) ((i) + (first))

/* The vector that starts one lane before `here`, and one lane into it. */
WF_INLINE lanes from_before(lanes before, lanes here) {
    return __builtin_shufflevector(before, here, EACH_LANE(LANE_FROM, LANES - 1));
}

WF_INLINE lanes from_after(lanes here, lanes after) {
    return __builtin_shufflevector(here, after, EACH_LANE(LANE_FROM, 1));
}

WF_INLINE lanes load(const lane *from) {
    lanes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

/* Processors shuffle fastest within groups of 16 bytes, or in whole groups. ZIP interleaves the low
 * or the high halves of each group of two vectors; SWAP exchanges their off-diagonal blocks. */
enum { GROUP = 16 / sizeof(lane) };
#define ZIP(i, high) ((i) % 2 * LANES + (i) / GROUP * GROUP + (high)*GROUP / 2 + (i) % GROUP / 2)
#define SWAP_LOW(i, size) ((i) & (size) ? LANES + (i) - (size) : (i))
#define SWAP_HIGH(i, size) ((i) & (size) ? LANES + (i) : ((i) + (size)) % LANES)

WF_INLINE void zip_groups(lanes rows[LANES]) {
    lanes zipped[LANES];
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i += 2) {
        lanes a = rows[i / GROUP * GROUP + i % GROUP / 2];
        lanes b = rows[i / GROUP * GROUP + i % GROUP / 2 + GROUP / 2];
        zipped[i] = __builtin_shufflevector(a, b, EACH_LANE(ZIP, 0));
        zipped[i + 1] = __builtin_shufflevector(a, b, EACH_LANE(ZIP, 1));
    }
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        rows[i] = zipped[i];
    }
}

WF_INLINE void swap_groups(lanes rows[LANES], bool pairs) {
    const int size = pairs ? 2 * GROUP : GROUP;
#pragma GCC unroll 16
    for (int i = 0; i + size < LANES; i++) {
        lanes a = rows[i];
        lanes b = rows[i + size];
        if (!(i & size)) {
            rows[i] = pairs ? __builtin_shufflevector(a, b, EACH_LANE(SWAP_LOW, 2 * GROUP))
                            : __builtin_shufflevector(a, b, EACH_LANE(SWAP_LOW, GROUP));
            rows[i + size] = pairs ? __builtin_shufflevector(a, b, EACH_LANE(SWAP_HIGH, 2 * GROUP))
                                   : __builtin_shufflevector(a, b, EACH_LANE(SWAP_HIGH, GROUP));
        }
    }
}

/* Transposes a tile whose rows are `stride` vectors apart. */
WF_INLINE void transpose(const lanes *restrict from, lanes *restrict to, int stride) {
    for (int row = 0; row < WF_TILE / LANES; row++) {
        for (int column = 0; column < WF_TILE / LANES; column++) {
            lanes block[LANES];
#pragma GCC unroll 16
            for (int i = 0; i < LANES; i++) {
                block[i] = from[(row * LANES + i) * stride + column];
            }
            zip_groups(block);
            if (GROUP == 4) {
                zip_groups(block);
            }
            swap_groups(block, false);
            swap_groups(block, true);
#pragma GCC unroll 16
            for (int i = 0; i < LANES; i++) {
                to[(column * LANES + i) * stride + row] = block[i];
            }
        }
    }
}

#endif
