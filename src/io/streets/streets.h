/* What a dataset of streets has beside its graph. Nothing in it changes once it is made. */
#ifndef WF_IO_STREETS_STREETS_H
#define WF_IO_STREETS_STREETS_H

#include "io/streets/shapes.h"

typedef struct wf_streets {
    wf_edge_shapes shapes;
} wf_streets;

/* Makes streets of the dataset's graph, which has positions. The bends are as in wf_edge_details.
 */
wf_status wf_make_streets(wf_dataset *dataset, const size_t *first_bend, const wf_position *bends,
                          wf_error *error);
void wf_streets_free(wf_streets *streets);

#endif
