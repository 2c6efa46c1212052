/* Rows of the caller's arrays, read with vector code. */
#ifndef WF_MAP_GRID_ROWS_H
#define WF_MAP_GRID_ROWS_H

#include "base/cpu.h"
#include "map/scale.h"

#include <wayfield/map.h>

typedef struct wf_row_kernel {
    /* Copies row y into `scratch` as doubles, and gives that. */
    const double *(*doubles)(const wf_array *array, int y, double *scratch);

    /* Sets a bit for each entry of row y that is 0. */
    void (*zeros)(const wf_array *array, int y, double *scratch, uint64_t *bits);

    /* Gives the range of the costs other than infinity and NaN, in which a negative one is the
     * cheapest. Sets a bit for each of those costs if `open` is not NULL. */
    wf_cost_range (*survey)(const double *costs, int count, uint64_t *open);

    /* Stores costs times the divisor, and 0 for walls. False unless that is exact. */
    bool (*levels)(const double *costs, int count, double divisor, uint16_t *levels);

    /* Whether all are numbers, and no further from 0 than `most`. */
    bool (*are_within)(const double *values, int count, double most);

    /* Clears the bit of each that is NaN. */
    void (*keep_numbers)(const double *values, int count, uint64_t *bits);
} wf_row_kernel;

WF_DECLARE_KERNEL(wf_row_kernel, wf_rows);

wf_status wf_check_array(const wf_array *array, wf_error *error);

/* Refuses the first bad cost in a row that starts at x,y and whose survey gave `range`. */
wf_status wf_check_row(const double *costs, int x, int y, wf_cost_range range, bool allow_zero,
                       wf_error *error);

#endif
