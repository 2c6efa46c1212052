/* The reading of one map: what every format's reader is given, and what it leaves.
 *
 * A grid's reader leaves `cells`, and a frame in the dataset if the file has one. A graph's reader
 * leaves the dataset's map. */
#ifndef WF_IO_READ_LOADING_H
#define WF_IO_READ_LOADING_H

#include "io/dataset.h"
#include "io/read/legend.h"
#include "modules/gdal/module.h"

typedef struct wf_loading {
    wf_dataset *dataset;
    wf_source source;
    wf_legend legend;
    wf_error *error;
    bool mask; /* numbers tell allowed from forbidden, which become free cells and walls */

    wf_array cells; /* without gaps between rows; in `memory` or in the source */
    bool walls;     /* the cells are bytes, 1 for a wall; otherwise they are floats or doubles */
    void *memory;
    wf_surface surface; /* what the coordinate system of a raster says of lengths */
} wf_loading;

typedef wf_status wf_reader(wf_loading *loading);

wf_reader wf_read_movingai, wf_read_text_grid, wf_read_json_grid, wf_read_npy, wf_read_image,
    wf_read_costmap, wf_read_ros, wf_read_gis, wf_read_open_grid, wf_read_edges, wf_read_points,
    wf_read_dimacs, wf_read_orlib, wf_read_tsplib;

/* Whether a text looks like a format, or a source's first bytes are those of one. */
bool wf_is_npy(const wf_source *source);
bool wf_is_image(const wf_source *source);
bool wf_is_ros(const wf_source *source);
bool wf_is_ascii_raster(const wf_source *source);
bool wf_is_json_grid(const wf_source *source);
bool wf_is_scenario(const wf_source *source);
bool wf_is_movingai(const wf_source *source);
bool wf_is_dimacs(const wf_source *source);
bool wf_is_orlib(const wf_source *source);
bool wf_is_tsplib(const wf_source *source);
bool wf_is_character_grid(const wf_loading *loading);
wf_status wf_is_edge_list(const wf_source *source, bool *found, wf_error *error);

/* Starts from {dataset, source, error} and perhaps `mask`, and sets the dataset's format. */
wf_status wf_find_format(wf_loading *loading);

/* Runs the reader of that format. */
wf_status wf_read_format(wf_loading *loading);

/* Reads the rest of the source as rows of cells, with this separator or else a character each.
 * Only if `bare` are there certainly no headings or labels among them. */
wf_status wf_read_matrix(wf_loading *loading, char separator, bool bare);
wf_status wf_read_characters(wf_loading *loading, size_t last_width);

/* Refuses a row of another width than the first. */
wf_status wf_refuse_width(const wf_loading *loading, size_t count, size_t width);

/* Says which lines were passed over, if any. */
void wf_note_title(wf_loading *loading, size_t last_line);

/* Frees all but the dataset. */
void wf_loading_free(wf_loading *loading);

/* The text of a source from its first character that is not white space. */
const char *wf_first_text(const wf_source *source);

/* ---- From a file's values to cells ---- */

/* Refuses a size that no grid can have. */
wf_status wf_check_size(size_t width, size_t height, wf_error *error);

/* Refuses a file that holds fewer bytes of cells than its header promises. */
wf_status wf_check_holds(size_t held, size_t promised, wf_error *error);

/* Checks the size and sets `cells` to new memory, which is returned; on failure NULL. */
void *wf_new_cells(wf_loading *loading, size_t width, size_t height, wf_type type,
                   wf_status *status);

/* The cost of a number, or of a text that is none. NaN where only a legend could tell. */
double wf_cost_of_number(const wf_loading *loading, double number);
double wf_cost_of_symbol(const wf_loading *loading, const char *symbol);

/* Says which legend would settle a value that has no cost. */
wf_status wf_refuse_cell(const wf_loading *loading, const char *value, size_t x, size_t y);

/* Whether a text grid that holds these, and perhaps others, is an occupancy grid. Notes it if so.
 */
bool wf_is_occupancy(wf_loading *loading, bool zero, bool others);

/* Turns `cells` of bytes, floats or doubles into costs. `no_data` is NaN if there is none. */
wf_status wf_cells_from_numbers(wf_loading *loading, double no_data);

/* The same for bytes that are characters. `digits_may_be_walls` allows an occupancy grid. */
wf_status wf_cells_from_characters(wf_loading *loading, bool digits_may_be_walls);

/* The same for `cells` of bytes or uint16 that index `costs`, of which none in use is NaN. */
enum { WF_MOST_CODES = 256 + 2 + WF_MOST_LEGEND_ENTRIES };
void wf_mark_used_codes(const wf_loading *loading, bool *used);
wf_status wf_cells_from_codes(wf_loading *loading, const double *costs, const bool *used,
                              size_t code_count);

/* Reads "height H", "width W" and "map", then the rows, which it packs into `*rows` in place. */
wf_status wf_read_movingai_block(wf_source *source, wf_array *rows, wf_error *error);

/* The cost of a character without a legend: 1, infinity, or NaN if it has no meaning. */
double wf_terrain_cost(char character);

/* Reads the next line, which must be a `key` and a whole number. */
wf_status wf_read_count_line(wf_source *source, const char *key, size_t *value, wf_error *error);

/* Whether the next line of a source starts with this word. */
bool wf_first_word_is(const wf_source *source, const char *word);

#endif
