/* What every command starts from: the loaded map, and the checks that precede any work on it. */
#ifndef CLI_WORKSPACE_H
#define CLI_WORKSPACE_H

#include "options/options.h"
#include "output/console.h"

/* How the program treats one kind of map. */
typedef struct map_kind {
    const char *name;
    const char *family; /* "grid" or "graph" */
    const char *places; /* "cells" or "nodes" */
    map_scope scope;    /* of the options that it takes, beside those for any map */
    bool has_cells;     /* and so a place for every node, and too many nodes to list */
    bool has_edges;
    bool known_by_position; /* its nodes' ids, if it has any, may be made up */
} map_kind;

typedef struct workspace {
    const settings *given;
    wf_dataset *dataset;
    wf_dataset_info about;
    const map_kind *kind;
    wf_cost_table *costs; /* in place of a map, or NULL; it owns the dataset */

    /* Set by workspace_prepare. */
    wf_map *source; /* as the file has it: edits go here */
    wf_map *map;    /* searches go here: `source`, or that inflated for the agent's size */
    wf_map_info info;
    wf_places *shown_farms; /* or NULL */
    wf_places *shown_barns;
    double seconds; /* spent on inflating */
} workspace;

/* Loads the map. Read the command's other files next, then prepare. */
workspace workspace_load(const settings *given);

/* Makes the map to search, and dies now if an output could not be written later. */
void workspace_prepare(workspace *work);

/* Takes the dataset's map again, once streets have gained stops. */
void workspace_take_map(workspace *work);

void workspace_free(workspace *work);

/* Dies unless every output can be written and names neither an input nor another output. */
void check_outputs(const workspace *work);

/* In the coordinates in force, or else the map's own. */
wf_position position_of(const workspace *work, wf_node node);

/* The node that a value of --from or --to names, as wf_point_put gives it. */
wf_node parse_point(const workspace *work, const char *option, const char *point, double *moved);

#endif
