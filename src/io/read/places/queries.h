/* Queries as they are being read. */
#ifndef WF_IO_READ_PLACES_QUERIES_H
#define WF_IO_READ_PLACES_QUERIES_H

#include "io/dataset.h"

/* The arrays of `queries` have room for one on each line of the source. */
typedef struct wf_owned_queries {
    wf_queries queries;
    size_t edit_capacity;
    float *patch_cells; /* behind the costs of all edits */
} wf_owned_queries;

bool wf_is_scenario(const wf_source *source);
wf_status wf_read_scenario(wf_dataset *dataset, wf_source *source, wf_owned_queries *owned,
                           wf_error *error);

#endif
