/* A sketch, and the parts that are added to it. Each is false when memory runs out. */
#ifndef WF_DRAW_SKETCH_H
#define WF_DRAW_SKETCH_H

#include "draw/picture.h"

#include <wayfield/field.h>

enum { WF_MOST_LABELLED = 30 }; /* marks of one kind, other than barns; more would hide the map */

struct wf_sketch {
    wf_scene scene;
    const wf_dataset *dataset;
    wf_mark *marks;
    size_t mark_capacity;
    char **labels; /* copies, for each mark */
    size_t label_capacity;
    wf_mark *population;
    size_t population_capacity;
    wf_region *regions;
    size_t region_capacity;
    wf_line *lines;
    size_t line_capacity;
    const wf_places *shown_barns;
    char title[256];

    /* What the caller has said of the siting. */
    const char *const *farm_ids;
    const char *const *barn_ids;
    const char *const *new_ids;
    const double *levels;
    size_t level_count;

    /* What has been made to show it. */
    bool has_siting;
    uint32_t *catchments;
    double *costs; /* from each node to the nearest barn */
    double cover_levels[3];
    wf_gauge *gauges;
    wf_point_buffer *gauge_names; /* for barns that the user has not named */
    wf_route *trips;
    size_t trip_count;
};

/* `label` may be NULL. */
bool wf_sketch_mark(wf_sketch *sketch, wf_mark mark, const char *label);

/* Farm number `index` of `count`, whose `ids` may be NULL. */
bool wf_sketch_farm(wf_sketch *sketch, wf_mark farm, const char *const *ids, size_t index,
                    size_t count);

/* A farm of the population. */
bool wf_sketch_inhabitant(wf_sketch *sketch, wf_mark farm);

__attribute__((format(printf, 2, 3))) void wf_sketch_title(wf_sketch *sketch, const char *format,
                                                           ...);

/* The caller frees the field, whatever the status. */
wf_status wf_sketch_compute(const wf_sketch *sketch, const wf_sources *sources,
                            wf_direction direction, wf_field **field, wf_error *error);

/* Fills in the costs of that field, for each node. */
wf_status wf_sketch_costs(const wf_sketch *sketch, const wf_sources *sources,
                          wf_direction direction, double *costs, wf_error *error);

/* The readers number the rows of a file that has no ids. */
bool wf_are_own_ids(const char *const *ids, size_t count);

/* A barn without an id goes by its node's or, on grids and streets, by a word and a number. */
const char *wf_barn_name(const wf_sketch *sketch, wf_node node, const char *word, size_t number,
                         wf_point_buffer *buffer);

#endif
