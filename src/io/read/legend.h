/* Legends: the costs that a user gives to characters, words, numbers and colours. */
#ifndef WF_IO_READ_LEGEND_H
#define WF_IO_READ_LEGEND_H

#include "io/dataset.h"

#include <math.h>

enum { WF_MOST_LEGEND_ENTRIES = 4096 };

typedef struct wf_legend_entry {
    const char *key;
    double number;  /* the key as a number, or NaN */
    int32_t colour; /* the key as 0xrrggbb, or -1 */
    double cost;
    double speed; /* in km/h, if the cost comes from one; else 0 */
} wf_legend_entry;

typedef struct wf_legend {
    wf_legend_entry *entries; /* those with a number come first, in rising order */
    size_t count;
    size_t number_count;
    size_t word_count;   /* of the other keys, except such as "other" and "empty" */
    double other;        /* the cost of whatever is not listed, or NaN */
    bool keeps;          /* other=keep: a number that is not listed is its own cost */
    bool prices_classes; /* it does more than name walls, 0, negative or missing values */
    bool from_table;
    bool has_speeds;
    bool in_floats; /* its numbers have been rounded to floats, as a raster's were */
    bool given;
    size_t capacity;
    wf_texts keys;
} wf_legend;

/* Reads the legend of a dataset's options, if they have one: a list, or a table's file and perhaps
 * a list after it. Free the legend even after a failure. */
wf_status wf_legend_read(wf_legend *legend, wf_dataset *dataset, wf_error *error);
void wf_legend_free(wf_legend *legend);

/* For those two. The entry brings its number, its cost, and any speed. */
wf_status wf_read_legend_table(wf_legend *legend, wf_dataset *dataset, const char *path,
                               wf_error *error);
wf_status wf_legend_add(wf_legend *legend, const char *key, wf_legend_entry entry, wf_error *error);

/* The seconds that a unit of so many metres takes at a speed in km/h. Speed 0 gives a wall. */
static inline double wf_cost_of_speed(double speed, double metres) {
    return speed > 0 ? 3.6 * metres / speed : INFINITY;
}

/* Prices speeds by the dataset's unit, which is a metre until it is known. */
wf_status wf_legend_set_unit(wf_legend *legend, const wf_dataset *dataset, wf_error *error);

void wf_legend_round_to_floats(wf_legend *legend);

/* The cost listed for a number or a text, or NaN. */
double wf_legend_number(const wf_legend *legend, double number);
double wf_legend_text(const wf_legend *legend, const char *text);

/* Whether a number without an entry is a class that was forgotten, and not a cost. */
static inline bool wf_legend_is_closed(const wf_legend *legend) {
    return legend->prices_classes && !legend->keeps;
}

/* Whether `text` is a cost of 0 or more, `wall` or `free`. */
bool wf_parse_cost(const char *text, double *cost);

#endif
