/* Cells that are codes, such as characters or greys, and are priced through a table. */
#include "io/read/grids/cells.h"

#include "base/cpu.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Most maps hold only a few different bytes. Comparing a block with each of them makes vector
 * code, which looking every byte up in a table does not. Each costs a pass, so beyond FEW the table
 * is used after all. */
enum { FEW = 8 };

typedef struct few_bytes {
    uint8_t values[WF_BYTE_VALUES];
    int count;
} few_bytes;

static few_bytes list_bytes(const bool *listed) {
    few_bytes list = {.count = 0};
    for (int byte = 0; byte < WF_BYTE_VALUES; byte++) {
        list.values[list.count] = (uint8_t)byte;
        list.count += listed[byte];
    }
    return list;
}

/* Sets each of a block's `found` to whether its byte is in the list. */
static void find_bytes(const few_bytes *list, const uint8_t *restrict bytes,
                       uint8_t *restrict found) {
    memset(found, 0, WF_BLOCK);
    for (int each = 0; each < list->count; each++) {
        for (size_t i = 0; i < WF_BLOCK; i++) {
            found[i] |= bytes[i] == list->values[each];
        }
    }
}

void wf_mark_used_codes(const wf_loading *loading, bool *used) {
    size_t count = wf_cell_count(loading);
    if (loading->cells.type == WF_UINT16) {
        for (size_t i = 0; i < count; i++) {
            used[((const uint16_t *)loading->cells.data)[i]] = true;
        }
        return;
    }
    const uint8_t *bytes = loading->cells.data;
    few_bytes known = {.count = 0};
    for (size_t first = 0; first < count; first += WF_BLOCK) {
        if (known.count <= FEW && first + WF_BLOCK <= count) {
            uint8_t found[WF_BLOCK];
            find_bytes(&known, bytes + first, found);
            if (!memchr(found, 0, WF_BLOCK)) {
                continue;
            }
        }
        for (size_t i = first; i < wf_block_end(first, count); i++) {
            used[bytes[i]] = true;
        }
        known = known.count <= FEW ? list_bytes(used) : known;
    }
}

WF_INLINE size_t code_at(const void *codes, size_t index, bool wide) {
    return wide ? ((const uint16_t *)codes)[index] : ((const uint8_t *)codes)[index];
}

/* Turns codes into bytes that are 1 for a wall, in place. */
WF_INLINE void to_walls(uint8_t *codes, bool wide, size_t count, const bool *walls) {
    few_bytes list = list_bytes(walls);
    size_t done = 0;
    for (; !wide && list.count <= FEW && done + WF_BLOCK <= count; done += WF_BLOCK) {
        uint8_t found[WF_BLOCK];
        find_bytes(&list, codes + done, found);
        memcpy(codes + done, found, WF_BLOCK);
    }
    for (; done < count; done++) {
        codes[done] = walls[code_at(codes, done, wide)];
    }
}

/* Fills `out` with cells of the type. For bytes it is `codes`. */
WF_INLINE void translate(const void *codes, bool wide, size_t count, const double *costs,
                         const bool *walls, void *out, wf_type type) {
    if (type == WF_UINT8) {
        to_walls(out, wide, count, walls);
    }
    for (size_t i = 0; type == WF_FLOAT32 && i < count; i++) {
        ((float *)out)[i] = (float)costs[code_at(codes, i, wide)];
    }
    for (size_t i = 0; type == WF_FLOAT64 && i < count; i++) {
        ((double *)out)[i] = costs[code_at(codes, i, wide)];
    }
}

/* Turns codes into the narrowest cells that hold the costs in use. */
wf_status wf_cells_from_codes(wf_loading *loading, const double *costs, const bool *used,
                              size_t code_count) {
    assert(code_count <= WF_MOST_CODES);
    bool walls[WF_MOST_CODES] = {0};
    bool uniform = !loading->heights;
    bool narrow = true;
    for (size_t code = 0; code < code_count; code++) {
        walls[code] = used[code] && isinf(costs[code]);
        if (used[code] && !walls[code]) {
            assert(!isnan(costs[code]));
            uniform &= costs[code] == 1;
            narrow &= wf_fits_float(costs[code]);
        }
    }
    wf_type type = narrow ? WF_FLOAT32 : WF_FLOAT64;
    type = uniform ? WF_UINT8 : type;
    const void *codes = loading->cells.data;
    void *out = uniform ? (void *)codes : wf_allocate_cells(loading, type);
    if (!out) {
        return wf_no_memory(loading->error);
    }
    if (loading->cells.type == WF_UINT16) {
        translate(codes, true, wf_cell_count(loading), costs, walls, out, type);
    } else {
        translate(codes, false, wf_cell_count(loading), costs, walls, out, type);
    }
    if (!uniform) {
        wf_replace_cells(loading, out, type);
    }
    loading->cells.type = type;
    loading->walls = uniform;
    return WF_OK;
}

wf_status wf_cells_from_bytes(wf_loading *loading, const double *costs, const bool *used,
                              bool characters) {
    bool refused = false;
    for (int byte = 0; byte < WF_BYTE_VALUES; byte++) {
        refused |= used[byte] && isnan(costs[byte]);
    }
    if (!refused) {
        return wf_cells_from_codes(loading, costs, used, WF_BYTE_VALUES);
    }
    const uint8_t *bytes = loading->cells.data;
    size_t at = 0;
    while (!isnan(costs[bytes[at]])) {
        at++;
    }
    wf_short_text value =
        characters ? (wf_short_text){{(char)bytes[at]}} : wf_number_text(bytes[at]);
    size_t width = (size_t)loading->cells.width;
    return wf_refuse_cell(loading, value.text, at % width, at / width);
}

wf_status wf_cells_from_characters(wf_loading *loading) {
    bool used[WF_BYTE_VALUES] = {0};
    wf_mark_used_codes(loading, used);
    double costs[WF_BYTE_VALUES];
    bool others = false;
    for (int byte = 0; byte < WF_BYTE_VALUES; byte++) {
        char symbol[2] = {(char)byte};
        costs[byte] = NAN;
        if (used[byte] && wf_is_ascii(*symbol)) {
            double digit = byte - '0';
            digit = loading->heights ? digit : wf_cost_of_number(loading, digit);
            costs[byte] = wf_is_digit(*symbol) ? digit : wf_cost_of_symbol(loading, symbol);
        }
        others |= used[byte] && byte != '0' && byte != '1';
    }
    if (wf_is_occupancy(loading, used['0'], others)) {
        costs['0'] = 1;
        costs['1'] = INFINITY;
    }
    return wf_cells_from_bytes(loading, costs, used, true);
}
