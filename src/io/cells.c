/* From the values in a file to the costs of cells: the rules that all grid formats share. */
#include "io/loading.h"

#include "base/cpu.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { BYTE_VALUES = 256, MOST_CODES = BYTE_VALUES + 2 + WF_MOST_LEGEND_ENTRIES };

enum { BLOCK = 2048, FEW = 8 };

static size_t block_end(size_t first, size_t count) {
    return first + BLOCK < count ? first + BLOCK : count;
}

static size_t cell_count(const wf_loading *loading) {
    return (size_t)loading->cells.width * (size_t)loading->cells.height;
}

wf_status wf_check_size(size_t width, size_t height, wf_error *error) {
    if (!width || !height) {
        return wf_fail(error, WF_INVALID, "the grid has no cells");
    }
    if (width > WF_MAX_SIDE || height > WF_MAX_SIDE || width * height > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE,
                       "%zu x %zu cells is past the limit of %d along a side and %d in all", width,
                       height, WF_MAX_SIDE, WF_MAX_NODES);
    }
    return WF_OK;
}

wf_status wf_check_holds(size_t held, size_t promised, wf_error *error) {
    return held >= promised ? WF_OK
                            : wf_fail(error, WF_INVALID,
                                      "the file is cut short: its header promises at least %zu "
                                      "bytes of cells, and it holds %zu",
                                      promised, held);
}

static void *allocate_cells(size_t count, wf_type type) {
    static const size_t sizes[] = {
        [WF_FLOAT64] = 8, [WF_FLOAT32] = 4, [WF_UINT16] = 2, [WF_UINT8] = 1};
    return wf_allocate(count, sizes[type]);
}

static void replace_cells(wf_loading *loading, void *memory, wf_type type) {
    free(loading->memory);
    loading->memory = memory;
    loading->cells.data = memory;
    loading->cells.type = type;
}

void *wf_new_cells(wf_loading *loading, size_t width, size_t height, wf_type type,
                   wf_status *status) {
    *status = wf_check_size(width, height, loading->error);
    void *memory = *status ? NULL : allocate_cells(width * height, type);
    if (memory) {
        loading->cells = (wf_array){.width = (int)width, .height = (int)height};
        replace_cells(loading, memory, type);
    } else if (!*status) {
        *status = wf_no_memory(loading->error);
    }
    return memory;
}

double wf_cost_of_number(const wf_loading *loading, double number) {
    if (loading->legend.given) {
        double listed = isnan(number) ? wf_legend_text(&loading->legend, "nan")
                                      : wf_legend_number(&loading->legend, number);
        listed = isnan(listed) && isfinite(number) ? loading->legend.other : listed;
        if (!isnan(listed)) {
            return listed;
        }
    }
    if (number > 0 && number < INFINITY) {
        return loading->mask ? 1 : number;
    }
    return number < 0 || (number == 0 && !loading->mask) ? NAN : INFINITY;
}

double wf_terrain_cost(char character) {
    if (character && strchr(".GS", character)) {
        return 1;
    }
    return character && strchr("#@OTW", character) ? INFINITY : NAN;
}

double wf_cost_of_symbol(const wf_loading *loading, const char *symbol) {
    double cost = wf_legend_text(&loading->legend, symbol);
    if (isnan(cost) && *symbol) {
        cost = symbol[1] ? NAN : wf_terrain_cost(*symbol);
        cost = wf_is_one_of(symbol, "wall na") ? INFINITY : cost;
        cost = isnan(cost) ? loading->legend.other : cost;
    }
    return cost;
}

wf_status wf_refuse_cell(const wf_loading *loading, const char *value, size_t x, size_t y) {
    wf_short_text quoted = wf_quoted(value);
    const char *key = quoted.text + 1;
    int length = (int)strlen(key) - 1;
    double number = 0;
    if (!*value || loading->mask) {
        return wf_fail(loading->error, WF_INVALID, "cell %zu,%zu is %s%s", x, y,
                       *value ? quoted.text : "empty",
                       loading->mask ? "; a mask holds 1 where allowed and 0 elsewhere" : "");
    }
    return wf_fail(loading->error, WF_INVALID,
                   "cell %zu,%zu is %s, which %s; say --legend '%.*s=wall' or give it a cost, as "
                   "in --legend '%.*s=1'%s",
                   x, y, quoted.text,
                   wf_parse_number(value, &number) ? "means different things in different tools"
                                                   : "has no meaning of its own",
                   length, key, length, key,
                   wf_is_letter(*value) && !x ? "; if this is no grid, see --format" : "");
}

bool wf_is_occupancy(wf_loading *loading, bool zero, bool others) {
    /* A later map of an occupancy grid is one too, even if it is all walls. */
    wf_dataset *dataset = loading->dataset;
    dataset->occupancy =
        (zero || dataset->occupancy) && !others && !loading->legend.given && !loading->mask;
    if (dataset->occupancy) {
        wf_note_reading(dataset, "0 is free and 1 is a wall");
    }
    return dataset->occupancy;
}

/* Most maps hold only a few different bytes. Comparing a block with each of them makes vector
 * code, which looking every byte up in a table does not. */
typedef struct few_bytes {
    uint8_t values[BYTE_VALUES];
    int count;
} few_bytes;

static few_bytes list_bytes(const bool *listed) {
    few_bytes list = {.count = 0};
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        list.values[list.count] = (uint8_t)byte;
        list.count += listed[byte];
    }
    return list;
}

/* Sets each of a block's `found` to whether its byte is in the list. */
static void find_bytes(const few_bytes *list, const uint8_t *restrict bytes,
                       uint8_t *restrict found) {
    memset(found, 0, BLOCK);
    for (int each = 0; each < list->count; each++) {
        for (size_t i = 0; i < BLOCK; i++) {
            found[i] |= bytes[i] == list->values[each];
        }
    }
}

static void mark_used(const wf_loading *loading, bool *used) {
    size_t count = cell_count(loading);
    if (loading->cells.type == WF_UINT16) {
        for (size_t i = 0; i < count; i++) {
            used[((const uint16_t *)loading->cells.data)[i]] = true;
        }
        return;
    }
    const uint8_t *bytes = loading->cells.data;
    few_bytes known = {.count = 0};
    for (size_t first = 0; first < count; first += BLOCK) {
        if (known.count <= FEW && first + BLOCK <= count) {
            uint8_t found[BLOCK];
            find_bytes(&known, bytes + first, found);
            if (!memchr(found, 0, BLOCK)) {
                continue;
            }
        }
        for (size_t i = first; i < block_end(first, count); i++) {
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
    for (; !wide && list.count <= FEW && done + BLOCK <= count; done += BLOCK) {
        uint8_t found[BLOCK];
        find_bytes(&list, codes + done, found);
        memcpy(codes + done, found, BLOCK);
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
static wf_status apply_costs(wf_loading *loading, const double *costs, const bool *used,
                             size_t code_count) {
    bool walls[MOST_CODES] = {0};
    bool uniform = true;
    bool narrow = true;
    for (size_t code = 0; code < code_count; code++) {
        walls[code] = used[code] && isinf(costs[code]);
        if (used[code] && !walls[code]) {
            uniform &= costs[code] == 1;
            narrow &= costs[code] < 1e30 && (float)costs[code] == costs[code];
        }
    }
    wf_type type = narrow ? WF_FLOAT32 : WF_FLOAT64;
    type = uniform ? WF_UINT8 : type;
    const void *codes = loading->cells.data;
    void *out = uniform ? (void *)codes : allocate_cells(cell_count(loading), type);
    if (!out) {
        return wf_no_memory(loading->error);
    }
    if (loading->cells.type == WF_UINT16) {
        translate(codes, true, cell_count(loading), costs, walls, out, type);
    } else {
        translate(codes, false, cell_count(loading), costs, walls, out, type);
    }
    if (!uniform) {
        replace_cells(loading, out, type);
    }
    loading->cells.type = type;
    loading->walls = uniform;
    return WF_OK;
}

wf_status wf_cells_from_codes(wf_loading *loading, const double *costs, size_t count) {
    bool used[MOST_CODES] = {0};
    mark_used(loading, used);
    return apply_costs(loading, costs, used, count);
}

/* As apply_costs, but refuses the first byte whose cost is NaN. */
static wf_status apply_byte_costs(wf_loading *loading, const double *costs, const bool *used,
                                  bool characters) {
    bool refused = false;
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        refused |= used[byte] && isnan(costs[byte]);
    }
    if (!refused) {
        return apply_costs(loading, costs, used, BYTE_VALUES);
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

wf_status wf_cells_from_characters(wf_loading *loading, bool digits_may_be_walls) {
    bool used[BYTE_VALUES] = {0};
    mark_used(loading, used);
    double costs[BYTE_VALUES];
    bool others = false;
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        char symbol[2] = {(char)byte};
        costs[byte] = NAN;
        if (used[byte] && byte < 0x80) {
            costs[byte] = wf_is_digit(*symbol) ? wf_cost_of_number(loading, byte - '0')
                                               : wf_cost_of_symbol(loading, symbol);
        }
        others |= used[byte] && byte != '0' && byte != '1';
    }
    if (digits_may_be_walls && wf_is_occupancy(loading, used['0'], others)) {
        costs['0'] = 1;
        costs['1'] = INFINITY;
    }
    return apply_byte_costs(loading, costs, used, true);
}

static double cost_or_no_data(const wf_loading *loading, double number, double no_data) {
    bool missing = number == no_data && isnan(wf_legend_number(&loading->legend, number));
    return missing ? INFINITY : wf_cost_of_number(loading, number);
}

/* Whether floats or doubles are all their own costs, as NaN is too. */
WF_INLINE bool are_costs(const void *cells, size_t first, size_t end, double no_data, bool single) {
    int32_t odd_floats = 0;
    double odd_doubles = 0;
    for (size_t i = first; i < end; i++) {
        if (single) {
            float number = ((const float *)cells)[i];
            odd_floats |= (number <= 0) | (number == (float)no_data);
        } else {
            double number = ((const double *)cells)[i];
            odd_doubles = ((number <= 0) | (number == no_data)) ? 1 : odd_doubles;
        }
    }
    return !odd_floats && odd_doubles == 0;
}

/* Converts floats or doubles in place, or floats into the doubles of `wider`. */
WF_INLINE wf_status convert_reals(wf_loading *loading, double no_data, bool single, double *wider) {
    void *cells = (void *)loading->cells.data;
    size_t count = cell_count(loading);
    bool plain = !loading->legend.given && !loading->mask;
    double previous = NAN;
    double cost = NAN;
    for (size_t i = 0; i < count; i++) {
        if (plain && i % BLOCK == 0 && are_costs(cells, i, block_end(i, count), no_data, single)) {
            i += BLOCK - 1;
            continue;
        }
        double number = single ? ((float *)cells)[i] : ((double *)cells)[i];
        if (plain && number > 0 && number != no_data) {
            continue;
        }
        if (number != previous) {
            previous = number;
            cost = cost_or_no_data(loading, number, no_data);
        }
        if (isnan(cost)) {
            size_t width = (size_t)loading->cells.width;
            return wf_refuse_cell(loading, wf_number_text(number).text, i % width, i / width);
        }
        if (single && !wider) {
            ((float *)cells)[i] = (float)cost;
        } else {
            (wider ? wider : (double *)cells)[i] = cost;
        }
    }
    return WF_OK;
}

/* A legend's keys are compared as floats, and its costs need doubles. */
static wf_status convert_floats_by_legend(wf_loading *loading, double no_data) {
    for (size_t i = 0; i < loading->legend.number_count; i++) {
        loading->legend.entries[i].number = (float)loading->legend.entries[i].number;
    }
    double *wider = allocate_cells(cell_count(loading), WF_FLOAT64);
    if (!wider) {
        return wf_no_memory(loading->error);
    }
    wf_status status = convert_reals(loading, no_data, true, wider);
    replace_cells(loading, wider, WF_FLOAT64);
    return status;
}

wf_status wf_cells_from_numbers(wf_loading *loading, double no_data) {
    if (loading->cells.type == WF_FLOAT64) {
        return convert_reals(loading, no_data, false, NULL);
    }
    if (loading->cells.type == WF_FLOAT32) {
        return loading->legend.given ? convert_floats_by_legend(loading, (float)no_data)
                                     : convert_reals(loading, (float)no_data, true, NULL);
    }
    bool used[BYTE_VALUES] = {0};
    mark_used(loading, used);
    double costs[BYTE_VALUES];
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        costs[byte] = cost_or_no_data(loading, byte, no_data);
    }
    return apply_byte_costs(loading, costs, used, false);
}
