/* Cells that are numbers, most of which are their own costs. */
#include "io/read/grids/cells.h"

#include "base/cpu.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Writers print a value at the end of a float's range with varying digits. */
wf_missing wf_missing_around(double no_data, bool single) {
    const double huge = 1e30;
    const double six_digits = 1e-5;
    double slack = isfinite(no_data) && fabs(no_data) > huge ? six_digits * fabs(no_data) : 0;
    no_data = single && slack == 0 ? (float)no_data : no_data;
    return (wf_missing){no_data - slack, no_data + slack};
}

/* A legend may give the no-data value a cost. */
static double cost_or_no_data(const wf_loading *loading, double number, wf_missing gap) {
    bool absent = number >= gap.low && number <= gap.high &&
                  isnan(wf_legend_number(&loading->legend, number));
    return absent ? INFINITY : wf_cost_of_number(loading, number);
}

/* Whether floats or doubles are all their own costs, as NaN is too. */
WF_INLINE bool are_costs(const void *cells, size_t first, size_t end, wf_missing gap, bool single) {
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
    size_t count = wf_cell_count(loading);
    wf_missing gap = wf_missing_around(no_data, single);
    bool plain = !loading->legend.given && !loading->mask;
    double previous = NAN;
    double cost = NAN;
    for (size_t i = 0; i < count; i++) {
        if (plain && i % WF_BLOCK == 0 &&
            are_costs(cells, i, wf_block_end(i, count), gap, single)) {
            i += WF_BLOCK - 1;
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
        if (wider) {
            wider[i] = cost;
        } else if (single) {
            ((float *)cells)[i] = (float)cost;
        } else {
            ((double *)cells)[i] = cost;
        }
    }
    return WF_OK;
}

/* A legend's keys are compared as floats, and its costs need doubles. */
static wf_status convert_floats_by_legend(wf_loading *loading, double no_data) {
    wf_legend_round_to_floats(&loading->legend);
    double *wider = wf_allocate_cells(loading, WF_FLOAT64);
    if (!wider) {
        return wf_no_memory(loading->error);
    }
    wf_status status = convert_reals(loading, no_data, true, wider);
    wf_replace_cells(loading, wider, WF_FLOAT64);
    return status;
}

WF_INLINE bool is_absent(const void *cells, size_t index, wf_type type, wf_missing gap) {
    if (type == WF_FLOAT64) {
        double number = ((const double *)cells)[index];
        return (number != number) | ((number >= gap.low) & (number <= gap.high));
    }
    float number =
        type == WF_UINT8 ? ((const uint8_t *)cells)[index] : ((const float *)cells)[index];
    return (number != number) | ((number >= (float)gap.low) & (number <= (float)gap.high));
}

/* Sets the dataset's bits, which only a raster with such cells gets. */
WF_INLINE wf_status mark_no_data(wf_loading *loading, double no_data, wf_type type) {
    wf_missing gap = wf_missing_around(no_data, type != WF_FLOAT64);
    const void *cells = loading->cells.data;
    size_t count = wf_cell_count(loading);
    uint8_t **bits = &loading->dataset->no_data;
    for (size_t first = 0; first < count; first += WF_BLOCK) {
        size_t length = wf_block_end(first, count) - first;
        uint8_t absent[WF_BLOCK] = {0};
        for (size_t i = 0; i < length; i++) {
            absent[i] = is_absent(cells, first + i, type, gap);
        }
        if (!memchr(absent, 1, length)) {
            continue;
        }
        *bits = *bits ? *bits : wf_calloc(count / 8 + 1, 1);
        if (!*bits) {
            return wf_no_memory(loading->error);
        }
        for (size_t i = 0; i < length; i += 8) {
            unsigned byte = 0;
            for (unsigned bit = 0; bit < 8; bit++) {
                byte |= (unsigned)absent[i + bit] << bit;
            }
            (*bits)[(first + i) / 8] = (uint8_t)byte;
        }
    }
    return WF_OK;
}

static wf_status note_missing_cells(wf_loading *loading, double no_data) {
    if (!loading->dataset->framed || loading->mask) {
        return WF_OK;
    }
    if (loading->cells.type == WF_UINT8) {
        return isnan(no_data) ? WF_OK : mark_no_data(loading, no_data, WF_UINT8);
    }
    return loading->cells.type == WF_FLOAT32 ? mark_no_data(loading, no_data, WF_FLOAT32)
                                             : mark_no_data(loading, no_data, WF_FLOAT64);
}

wf_status wf_cells_from_numbers(wf_loading *loading, double no_data) {
    if (loading->heights) {
        return wf_heights_from_numbers(loading, no_data);
    }
    WF_TRY(note_missing_cells(loading, no_data));
    if (loading->cells.type == WF_FLOAT64) {
        return convert_reals(loading, no_data, false, NULL);
    }
    if (loading->cells.type == WF_FLOAT32) {
        return loading->legend.given ? convert_floats_by_legend(loading, no_data)
                                     : convert_reals(loading, no_data, true, NULL);
    }
    assert(loading->cells.type == WF_UINT8);
    bool used[WF_BYTE_VALUES] = {0};
    wf_mark_used_codes(loading, used);
    double costs[WF_BYTE_VALUES];
    for (int byte = 0; byte < WF_BYTE_VALUES; byte++) {
        costs[byte] = cost_or_no_data(loading, byte, (wf_missing){no_data, no_data});
    }
    return wf_cells_from_bytes(loading, costs, used, false);
}
