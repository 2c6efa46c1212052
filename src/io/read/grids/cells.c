/* From the values in a file to the costs of cells: the rules that all grid formats share. */
#include "io/read/loading.h"

#include "base/cpu.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { BYTE_VALUES = 256 };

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
    wf_free(loading->memory);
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
        if (wf_legend_is_closed(&loading->legend)) {
            return NAN;
        }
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
    double cost = wf_legend_text(&loading->legend, *symbol ? symbol : "empty");
    if (isnan(cost) && *symbol) {
        cost = symbol[1] ? NAN : wf_terrain_cost(*symbol);
        cost = wf_is_one_of(symbol, "wall na <na> #n/a") ? INFINITY : cost;
        cost = isnan(cost) ? loading->legend.other : cost;
    }
    return cost;
}

wf_status wf_refuse_cell(const wf_loading *loading, const char *value, size_t x, size_t y) {
    wf_error *error = loading->error;
    wf_short_text quoted = wf_quoted(value);
    wf_explain(error, "cell %zu,%zu is %s", x, y, *value ? quoted.text : "empty");
    const char *key = *value ? quoted.text + 1 : "empty'";
    int length = (int)strlen(key) - 1;
    double number = 0;
    bool is_number = wf_parse_number(value, &number);
    if (loading->mask) {
        wf_explain_more(error, "; a mask holds 1 where allowed and 0 elsewhere");
    } else if (is_number && number > 0) {
        wf_explain_more(error, ", which the legend lacks; add it, or other=COST for all such "
                               "values, or other=keep if they are costs as they stand");
    } else {
        wf_explain_more(error,
                        ", which %s; say --legend '%.*s=wall' or give it a cost, as in --legend "
                        "'%.*s=1'%s",
                        is_number || !*value ? "means different things in different tools"
                                             : "has no meaning of its own",
                        length, key, length, key,
                        wf_is_letter(*value) && !x ? "; if this is no grid, see --format" : "");
    }
    return WF_INVALID;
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

void wf_mark_used_codes(const wf_loading *loading, bool *used) {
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
wf_status wf_cells_from_codes(wf_loading *loading, const double *costs, const bool *used,
                              size_t code_count) {
    bool walls[WF_MOST_CODES] = {0};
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

/* As wf_cells_from_codes, but refuses the first byte whose cost is NaN. */
static wf_status apply_byte_costs(wf_loading *loading, const double *costs, const bool *used,
                                  bool characters) {
    bool refused = false;
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        refused |= used[byte] && isnan(costs[byte]);
    }
    if (!refused) {
        return wf_cells_from_codes(loading, costs, used, BYTE_VALUES);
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
    wf_mark_used_codes(loading, used);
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

/* The values that stand for no data, from `low` to `high`; both are NaN if there are none. */
typedef struct missing {
    double low;
    double high;
} missing;

/* Writers print a value at the end of a float's range with varying digits. */
static missing missing_around(double no_data, bool single) {
    const double huge = 1e30;
    const double six_digits = 1e-5;
    double slack = isfinite(no_data) && fabs(no_data) > huge ? six_digits * fabs(no_data) : 0;
    no_data = single && slack == 0 ? (float)no_data : no_data;
    return (missing){no_data - slack, no_data + slack};
}

/* A legend may give the no-data value a cost. */
static double cost_or_no_data(const wf_loading *loading, double number, missing gap) {
    bool absent = number >= gap.low && number <= gap.high &&
                  isnan(wf_legend_number(&loading->legend, number));
    return absent ? INFINITY : wf_cost_of_number(loading, number);
}

/* Whether floats or doubles are all their own costs, as NaN is too. */
WF_INLINE bool are_costs(const void *cells, size_t first, size_t end, missing gap, bool single) {
    int32_t odd_floats = 0;
    double odd_doubles = 0;
    for (size_t i = first; i < end; i++) {
        if (single) {
            float number = ((const float *)cells)[i];
            odd_floats |=
                (number <= 0) | ((number >= (float)gap.low) & (number <= (float)gap.high));
        } else {
            double number = ((const double *)cells)[i];
            bool odd = (number <= 0) | ((number >= gap.low) & (number <= gap.high));
            odd_doubles = odd ? 1 : odd_doubles;
        }
    }
    return !odd_floats && odd_doubles == 0;
}

/* Converts floats or doubles in place, or floats into the doubles of `wider`. */
WF_INLINE wf_status convert_reals(wf_loading *loading, double no_data, bool single, double *wider) {
    void *cells = (void *)loading->cells.data;
    size_t count = cell_count(loading);
    missing gap = missing_around(no_data, single);
    bool plain = !loading->legend.given && !loading->mask;
    double previous = NAN;
    double cost = NAN;
    for (size_t i = 0; i < count; i++) {
        if (plain && i % BLOCK == 0 && are_costs(cells, i, block_end(i, count), gap, single)) {
            i += BLOCK - 1;
            continue;
        }
        double number = single ? ((float *)cells)[i] : ((double *)cells)[i];
        if (plain && number > 0 && !(number >= gap.low && number <= gap.high)) {
            continue;
        }
        if (number != previous) {
            previous = number;
            cost = cost_or_no_data(loading, number, gap);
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
        return loading->legend.given ? convert_floats_by_legend(loading, no_data)
                                     : convert_reals(loading, no_data, true, NULL);
    }
    bool used[BYTE_VALUES] = {0};
    wf_mark_used_codes(loading, used);
    double costs[BYTE_VALUES];
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        costs[byte] = cost_or_no_data(loading, byte, (missing){no_data, no_data});
    }
    return apply_byte_costs(loading, costs, used, false);
}
