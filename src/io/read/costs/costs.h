/* A table of costs that is being read. long_table.c and wide_table.c read the two layouts of text,
 * site_columns.c checks the second, farms.c weighs its farms, and costs.c does the rest. */
#ifndef WF_IO_READ_COSTS_COSTS_H
#define WF_IO_READ_COSTS_COSTS_H

#include "io/read/places/places.h"
#include "io/text/table.h"

typedef struct wf_cost_reading {
    wf_dataset *dataset; /* its ids are the sites' */
    wf_error *error;
    wf_source source;
    wf_ids farms;
    bool numbered; /* the ids only count rows and columns */
    double *costs; /* a row for each farm */

    /* From the table's own columns, for each farm. */
    wf_record_numbers weights;
    wf_record_numbers loads; /* NaN where blank */
    bool weighed;            /* as in wf_point_records */
    wf_short_text weight_title;
    wf_error doubt;
} wf_cost_reading;

static inline size_t wf_farm_count(const wf_cost_reading *reading) {
    return reading->farms.texts.count;
}

static inline size_t wf_site_count(const wf_cost_reading *reading) {
    return reading->dataset->ids.texts.count;
}

/* Refuses a matrix that is empty or past the limits. */
wf_status wf_check_pairs(size_t sites, size_t farms, wf_error *error);

/* The field of WF_ROLE_COST, which is infinity if it is blank. */
wf_status wf_read_pair_cost(wf_text_table *table, double *cost);

/* Call the first once the columns have their roles. The second takes the weight and load in the
 * present row, which for a farm that is not `fresh` must be those that it has. */
void wf_note_weight_column(wf_cost_reading *reading, const wf_text_table *table);
wf_status wf_read_farm_amounts(wf_cost_reading *reading, wf_text_table *table, wf_node farm,
                               bool fresh);

wf_status wf_is_long_table(const wf_source *source, bool *found, wf_error *error);
wf_status wf_read_long_table(wf_cost_reading *reading);
wf_status wf_read_wide_table(wf_cost_reading *reading);

/* Makes the farms of the table at `path`, with the weights of `farms_path` unless that is NULL. It
 * may add rows. Free the farms even after a failure. */
wf_status wf_make_matrix_farms(wf_cost_reading *reading, const char *path, const char *farms_path,
                               wf_places **farms);

#endif
