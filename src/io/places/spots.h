/* Spots: the rows of a table or layer of points, before they have been put on a map. Farms, barns,
 * a graph's nodes and point sets are all read this way. */
#ifndef WF_IO_PLACES_SPOTS_H
#define WF_IO_PLACES_SPOTS_H

#include "io/dataset.h"

/* Start from {0}. */
typedef struct wf_spots {
    size_t count;
    wf_position *positions; /* NULL if the file has none */
    double *weights;
    size_t *lines; /* or the numbers of features */
    size_t capacities[3];
    wf_texts ids;     /* each of these two is empty, or has a text for each spot */
    wf_texts nodes;   /* ids of a graph's nodes */
    wf_coords coords; /* what the columns' names or the layer's system say, else WF_COORDS_AUTO */
    char *crs;        /* of a layer that has one */
    bool features;    /* they come from a layer */
    wf_short_text remark; /* a choice that was made about weights, or "" */
} wf_spots;

/* `graph` is the dataset of the graph whose nodes the rows may name instead of positions, or NULL.
 * Free the spots even after a failure. */
wf_status wf_read_spots(wf_source *source, const wf_dataset *graph, wf_spots *spots,
                        wf_error *error);
void wf_spots_free(wf_spots *spots);

/* Puts a spot's line or feature in front of an error's message, and passes `status` on. */
wf_status wf_name_spot(wf_status status, const wf_spots *spots, size_t index, wf_error *error);

/* Whether a text has a header that names coordinates. */
bool wf_is_point_table(const wf_source *source);

#endif
