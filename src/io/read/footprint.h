/* A grid's footprint: where it lies in the coordinate system of a layer. */
#ifndef WF_IO_READ_FOOTPRINT_H
#define WF_IO_READ_FOOTPRINT_H

#include "io/frame.h"

#include <math.h>

typedef struct wf_footprint {
    bool found;       /* some of the grid has a place in that system */
    wf_bounds box;    /* round the grid, with a margin */
    int turns;        /* 1 if x is in degrees, so that the box recurs to either side; else 0 */
    double cell_area; /* of a cell in the middle, or NaN */
} wf_footprint;

/* Whether a layer's system, which may be NULL or "" for none, is known to differ from a grid's. */
wf_status wf_is_foreign(const wf_dataset *dataset, const char *crs, bool *foreign, wf_error *error);

/* For a grid that has a frame. `crs` is NULL for longitude and latitude, and "" for its own. */
wf_status wf_find_footprint(const wf_dataset *dataset, const char *crs, wf_footprint *footprint,
                            wf_error *error);

/* False for a position that could not be projected, too. */
static inline bool wf_is_in_range(wf_position at) {
    return fabs(at.x) <= WF_MAX_COST && fabs(at.y) <= WF_MAX_COST;
}

/* The same meridian, within half a turn of another. */
static inline double wf_longitude_near(double longitude, double other) {
    return longitude - 360 * round((longitude - other) / 360);
}

#endif
