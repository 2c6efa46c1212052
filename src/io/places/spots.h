/* Spots: the rows of a table or layer of points, before they have been put on a map. Farms, barns,
 * a graph's nodes and point sets are all read this way. */
#ifndef WF_IO_PLACES_SPOTS_H
#define WF_IO_PLACES_SPOTS_H

#include "io/dataset.h"
#include "modules/gdal/module.h"

/* Start from {0}. */
typedef struct wf_spots {
    size_t count;
    wf_position *positions; /* NULL if the file has none */
    double *weights;
    size_t *lines; /* or the numbers of features */
    size_t capacities[3];
    wf_texts ids;       /* each of these two is empty, or has a text for each spot */
    wf_texts nodes;     /* ids of a graph's nodes */
    wf_coords coords;   /* what the columns' names or the layer's system say, else WF_COORDS_AUTO */
    char *crs;          /* of a layer that has one */
    bool features;      /* they come from a layer */
    wf_surface surface; /* of that system */
    bool from_osm;      /* there is a column called osmid */
    wf_error columns;   /* their roles, in words */
    wf_error remark;    /* a choice that was made about weights, or "" */
    wf_error doubt;     /* why the spots cannot be weighed, or "" */
} wf_spots;

typedef enum wf_spots_use {
    WF_SPOTS_NODES, /* of a map that is being read, so they need positions */
    WF_SPOTS_FARMS,
    WF_SPOTS_UNWEIGHED,
} wf_spots_use;

/* On a graph, rows may name nodes instead of positions. Free the spots even after a failure. */
wf_status wf_read_spots(wf_dataset *dataset, wf_source *source, wf_spots_use use, wf_spots *spots,
                        wf_error *error);
void wf_spots_free(wf_spots *spots);

/* Puts a spot's line or feature in front of an error's message, and passes `status` on. */
wf_status wf_name_spot(wf_status status, const wf_spots *spots, size_t index, wf_error *error);

/* Whether a text has a header that names coordinates. */
wf_status wf_is_point_table(const wf_source *source, bool *found, wf_error *error);

#endif
