/* A field's insides. */
#ifndef WF_PLAN_FIELD_H
#define WF_PLAN_FIELD_H

#include "plan/answer.h"
#include "search/engine.h"
#include "search/hierarchy/spread.h"

#include <wayfield/field.h>

struct wf_field {
    const wf_map *map;
    const wf_tree_kind *kind;
    wf_tree *tree; /* not ready while the field reaches nothing */
    wf_field_options options;
    wf_node *sources;
    size_t source_count;
    size_t source_capacity;
    double *start_costs; /* the copy that the options point to, if they have any */
    size_t start_capacity;
    bool coarse_starts; /* see patch.h */
    uint64_t version;
    wf_scale scale; /* that its values are in */

    wf_node *suspects; /* during a repair */
    size_t suspect_count;
    size_t suspect_capacity;
    wf_path path;
    wf_answer answer;
    wf_spread spread;
};

#endif
