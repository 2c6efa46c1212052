/* A raster of people on its way onto a map. Each cell's weight ends either on nodes or outside, so
 * the total is kept. files.c reads the raster, overlap.c shares its cells among a grid's, and
 * population.c does the rest. */
#ifndef WF_IO_READ_POPULATION_POPULATION_H
#define WF_IO_READ_POPULATION_POPULATION_H

#include "io/read/places/places.h"

/* Positions are converted so many at a time. Each batch opens a projection, or sorts a graph. */
enum { WF_POSITION_BATCH = 1 << 19 };

typedef struct wf_population {
    wf_dataset *dataset;
    wf_loading *raster; /* its dataset has the frame, and its error takes the message */
    wf_array cells;     /* floats or doubles */
    double *weights;    /* for each node of the map */
    size_t outside_count;
    double outside_weight;

    /* Cells that are waiting to go whole to the nodes at their centres. */
    wf_position *centres;
    double *centre_weights;
    wf_node *centre_nodes;
    size_t centre_count;
} wf_population;

static inline double wf_number_at(const wf_array *cells, int x, int y) {
    size_t size = cells->type == WF_FLOAT32 ? sizeof(float) : sizeof(double);
    ptrdiff_t stride = cells->row_stride ? cells->row_stride : (ptrdiff_t)size * cells->width;
    const void *row = (const char *)cells->data + stride * y;
    return cells->type == WF_FLOAT32 ? ((const float *)row)[x] : ((const double *)row)[x];
}

static inline void wf_leave_outside(wf_population *people, double weight) {
    people->outside_count++;
    people->outside_weight += weight;
}

/* Sends a cell's people to the node at its centre, now or with a later batch. */
wf_status wf_send_to_centre(wf_population *people, int x, int y);

/* Shares out the cells in a window of the raster, which holds all that lie on the grid. */
wf_status wf_share_by_overlap(wf_population *people, wf_window window);

/* As wf_population_place, for a raster that has its frame. Free the farms even after a failure. */
wf_status wf_make_population(wf_dataset *dataset, wf_loading *raster, wf_array cells,
                             wf_cut_off cut_off, wf_places **farms);

#endif
