/* Point records: the rows of a table or layer of points, before they have been put on a map. Farms,
 * barns, a graph's nodes and point sets are all read this way. */
#ifndef WF_IO_READ_PLACES_RECORDS_H
#define WF_IO_READ_PLACES_RECORDS_H

#include "io/read/shapes/list.h"
#include "modules/gdal/module.h"

/* A number for each record, or NULL if the file has no such column. */
typedef struct wf_record_numbers {
    double *values;
    size_t capacity;
} wf_record_numbers;

/* Makes the numbers the caller's. */
static inline double *wf_take_numbers(wf_record_numbers *numbers) {
    double *values = numbers->values;
    *numbers = (wf_record_numbers){0};
    return values;
}

/* Start from {0}. */
typedef struct wf_point_records {
    size_t count;
    wf_position *positions; /* NULL if the file has none */
    wf_shape_list shapes;   /* of a layer */
    bool only_points;       /* each record is one point; if not, `positions` are of no use */
    double *weights;        /* or the start costs of sources */
    size_t *lines;          /* or the numbers of features */
    size_t position_capacity;
    size_t weight_capacity;
    size_t line_capacity;
    wf_texts ids;       /* each of these two is empty, or has a text for each record */
    wf_texts nodes;     /* ids of a graph's nodes */
    wf_coords coords;   /* what the columns' names or the layer's system say, else WF_COORDS_AUTO */
    char *crs;          /* of a layer that has one */
    bool features;      /* they come from a layer */
    wf_surface surface; /* of that system */
    bool from_osm;      /* there is a column called osmid */
    wf_error columns;   /* their roles, in words */
    wf_error remark;    /* a choice that was made about weights, or "" */
    wf_error doubt;     /* why the records cannot be weighed, or "" */
    bool weighed;       /* a column gives the weights, or the user has said that none does */

    /* The terms of a siting, NaN where they are blank. */
    wf_record_numbers loads;
    wf_record_numbers capacities;
    wf_record_numbers opening_costs;
    bool only_loads;
} wf_point_records;

typedef enum wf_records_use {
    WF_RECORDS_NODES, /* of a map that is being read, so they need positions */
    WF_RECORDS_FARMS,
    WF_RECORDS_UNWEIGHED,
    WF_RECORDS_BARNS,      /* which may have capacities */
    WF_RECORDS_SOURCES,    /* which may have any shape, and start costs */
    WF_RECORDS_AREAS,      /* which may have any shape */
    WF_RECORDS_CANDIDATES, /* areas that may have capacities and opening costs */
} wf_records_use;

/* On a graph, rows may name nodes instead of positions. Free the records even after a failure. */
wf_status wf_read_point_records(wf_dataset *dataset, wf_source *source, wf_records_use use,
                                wf_point_records *records, wf_error *error);
void wf_point_records_free(wf_point_records *records);

/* Puts a record's line or feature in front of an error's message, and passes `status` on. */
wf_status wf_name_record(wf_status status, const wf_point_records *records, size_t index,
                         wf_error *error);

/* The ids by which the records name nodes: those of a column of nodes, or else their own. */
static inline const wf_texts *wf_record_node_ids(const wf_point_records *records) {
    return records->nodes.count ? &records->nodes : &records->ids;
}

#endif
