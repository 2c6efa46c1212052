/* From the values in a file to the costs of cells: what the readers of grids share.
 *
 * A reader leaves the file's values in the loading's `cells`, and ends with one of the
 * wf_cells_from functions, which applies the legend and the rules that all formats have in common.
 */
#ifndef WF_IO_READ_GRIDS_CELLS_H
#define WF_IO_READ_GRIDS_CELLS_H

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

#endif
