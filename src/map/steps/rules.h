/* A grid's own steps: which of the moves it has, their lengths, and how they are weighed. */
#ifndef WF_MAP_STEPS_RULES_H
#define WF_MAP_STEPS_RULES_H

#include "map/steps/moves.h"
#include "map/steps/slope_law.h"

/* One linear bound of the heuristic: no step weighs less than this for each column and row. */
typedef struct wf_facet {
    double per_column;
    double per_row;
} wf_facet;

enum { WF_FACETS = WF_SPANS - 1 };

typedef struct wf_steps {
    int count;  /* of moves */
    int spans;  /* that the tables below hold */
    int radius; /* how far a stencil reaches */
    wf_corners corners;
    wf_step pricing;
    wf_cell period; /* the length of each axis whose ends are joined, else 0 */
    bool wraps;     /* either is */
    bool even;      /* all rows have one cell size */
    bool square;    /* and it is as wide as high */

    const wf_slope_law *slope; /* NULL unless heights change some steps */
    double per_cost;           /* that of the map's scale */

    /* These have an entry for the upper row of each step, and for the grid's margins. */
    double *memory;
    double *lengths[WF_SPANS];
    double *factors[WF_SPANS]; /* a step weighs this times the sum of the values that it pays for */

    double shortest[WF_SPANS];
    double longest;         /* of any span */
    double plain[WF_SPANS]; /* the weights, where all steps of a span have the same */
    wf_facet facets[WF_FACETS];

    struct wf_link *links; /* or NULL; see links.h */
    uint32_t *link_starts; /* for each tile, and one more */
    uint64_t link_version; /* of the map, and the epoch of its scale, that they are weighed for */
    uint64_t link_epoch;

    uint32_t straight; /* whole numbers in the ratio of the two lengths, or 0 */
    uint32_t diagonal;
    bool whole; /* the factors are those two numbers, so weights fit 32 bits unrounded */
} wf_steps;

/* Checks the options, and works out the steps of a grid that has its size. */
wf_status wf_grid_set_rules(wf_map *map, const wf_grid_options *options, wf_error *error);

/* Sets the weights and the heuristic from the store and the range of costs. */
void wf_grid_rescale(wf_map *map, bool store_changed);

#endif
