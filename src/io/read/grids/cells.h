/* From the values in a file to the costs of cells: what the readers of grids share.
 *
 * A reader leaves the file's values in the loading's `cells`, and ends with one of the
 * wf_cells_from functions, which applies the legend and the rules that all formats have in common.
 */
#ifndef WF_IO_READ_GRIDS_CELLS_H
#define WF_IO_READ_GRIDS_CELLS_H

#include "base/cpu.h"
#include "io/read/formats.h"

/* ---- Memory ---- */

/* A side that a header gives as a real number below this can safely become a size_t. */
#define WF_HUGE_COUNT 1e18

/* Refuses a size that no grid can have. */
wf_status wf_check_size(size_t width, size_t height, wf_error *error);

/* Refuses a file that holds fewer bytes of cells than its header promises. */
wf_status wf_check_holds(size_t held, size_t promised, wf_error *error);

/* Checks the size, and sets `cells` to new `memory`. */
wf_status wf_new_cells(wf_loading *loading, size_t width, size_t height, wf_type type);

/* Room for as many cells of another type, or NULL; and putting that in their place. */
void *wf_allocate_cells(const wf_loading *loading, wf_type type);
void wf_replace_cells(wf_loading *loading, void *memory, wf_type type);

/* Makes bytes or floats into cells of a wider type. Walls and free cells become their costs. */
wf_status wf_widen_cells(wf_loading *loading, wf_type type);

static inline size_t wf_type_size(wf_type type) {
    static const size_t sizes[] = {
        [WF_FLOAT64] = 8, [WF_FLOAT32] = 4, [WF_UINT16] = 2, [WF_UINT8] = 1};
    return sizes[type];
}

/* Of bytes, floats or doubles; only the last two can be set. */
WF_INLINE double wf_cell_value(const void *cells, size_t index, wf_type type) {
    if (type == WF_UINT8) {
        return ((const uint8_t *)cells)[index];
    }
    return type == WF_FLOAT32 ? ((const float *)cells)[index] : ((const double *)cells)[index];
}

WF_INLINE void wf_set_cell_value(void *cells, size_t index, wf_type type, double value) {
    if (type == WF_FLOAT32) {
        ((float *)cells)[index] = (float)value;
    } else {
        ((double *)cells)[index] = value;
    }
}

static inline bool wf_fits_float(double cost) {
    const double within_floats = 1e30; /* so that the conversion cannot overflow */
    return cost < within_floats && (float)cost == cost;
}

/* Once the cells have been priced. */
static inline bool wf_cell_is_free(const wf_loading *loading, size_t index) {
    double value = wf_cell_value(loading->cells.data, index, loading->cells.type);
    return loading->walls ? value == 0 : value < INFINITY;
}

static inline size_t wf_cell_count(const wf_loading *loading) {
    return (size_t)loading->cells.width * (size_t)loading->cells.height;
}

/* Cells are first looked at by blocks, in loops without branches that become vector code. A longer
 * block has less overhead, but is more often spoilt by one odd cell. */
enum { WF_BLOCK = 2048 };

static inline size_t wf_block_end(size_t first, size_t count) {
    return first + WF_BLOCK < count ? first + WF_BLOCK : count;
}

/* ---- One value ---- */

/* The cost of a number, or of a text that is none. NaN where only a legend could tell. */
double wf_cost_of_number(const wf_loading *loading, double number);
double wf_cost_of_symbol(const wf_loading *loading, const char *symbol);

/* The cost of a character without a legend: 1, infinity, or NaN if it has no meaning. */
double wf_terrain_cost(char character);

/* Says which legend would settle a value that has no cost. */
wf_status wf_refuse_cell(const wf_loading *loading, const char *value, size_t x, size_t y);

/* Whether a text grid that holds these, and perhaps others, is an occupancy grid. Notes it if so.
 */
bool wf_is_occupancy(wf_loading *loading, bool zero, bool others);

/* ---- All cells ---- */

/* The values that stand for no data, from `low` to `high`; both are NaN if there are none. */
typedef struct wf_missing {
    double low;
    double high;
} wf_missing;

wf_missing wf_missing_around(double no_data, bool single);

/* Turns `cells` of bytes, floats or doubles into costs. `no_data` is NaN if there is none. */
wf_status wf_cells_from_numbers(wf_loading *loading, double no_data);

/* The same for bytes that are characters. */
wf_status wf_cells_from_characters(wf_loading *loading);

/* The same for bytes that index `costs`. It refuses the first whose cost is NaN. */
enum { WF_BYTE_VALUES = 256 };
wf_status wf_cells_from_bytes(wf_loading *loading, const double *costs, const bool *used,
                              bool characters);

/* The same for codes: bytes or uint16 that index `costs`, of which none in use is NaN. An image has
 * the most: its greys, transparency, other colours and those of the legend. */
enum { WF_MOST_CODES = WF_BYTE_VALUES + 2 + WF_MOST_LEGEND_ENTRIES };
wf_status wf_cells_from_codes(wf_loading *loading, const double *costs, const bool *used,
                              size_t code_count);

/* Sets `used` for each byte or code that occurs. */
void wf_mark_used_codes(const wf_loading *loading, bool *used);

/* ---- Heights ---- */

/* The metres in a unit of length that is known by this name, or NaN. */
double wf_metres_in(const char *unit);

/* Takes note of the unit that a file states for its numbers, if they are heights. */
wf_status wf_set_height_unit(wf_loading *loading, const char *unit);

/* What wf_cells_from_numbers does with heights. */
wf_status wf_heights_from_numbers(wf_loading *loading, double no_data);

typedef struct wf_height_range {
    double lowest;
    double highest;
    size_t missing;
} wf_height_range;

/* Both leave NaN where a reader left a wall. The second also converts the heights to metres, and
 * refuses one that looks like no data. */
wf_height_range wf_measure_heights(wf_loading *loading);
wf_status wf_settle_heights(wf_loading *loading, wf_height_range *range);

#endif
