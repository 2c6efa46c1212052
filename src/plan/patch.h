/* A field's values by the patches of map/patches.h, as siting reads them. */
#ifndef WF_PLAN_PATCH_H
#define WF_PLAN_PATCH_H

#include "map/patches.h"

#include <wayfield/field.h>

/* The patches that the field has touched, in a repeatable order. All others are unreached. */
const uint32_t *wf_field_patches(const wf_field *field, size_t *count);

/* The costs of any patch, infinity where unreached. */
void wf_field_read_patch(const wf_field *field, size_t patch, double costs[WF_PATCH]);

/* From now on start costs are not checked, and are rounded to whole weights. That is off by up to
 * half a quantum, and lets the tile search stay in 32-bit lanes. */
void wf_field_coarsen_starts(wf_field *field);

#endif
