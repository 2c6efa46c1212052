/* A field's values by the patches of map/patches.h, as siting reads them. */
#ifndef WF_PLAN_PATCH_H
#define WF_PLAN_PATCH_H

#include "map/patches.h"

#include <wayfield/field.h>

/* The patches that the field has touched, in a repeatable order. All others are unreached. */
const uint32_t *wf_field_patches(const wf_field *field, size_t *count);

/* The costs of any patch, infinity where unreached. */
void wf_field_read_patch(const wf_field *field, size_t patch, double costs[WF_PATCH]);

/* From now on source i starts at the cost delays[i], until this is called with NULL. The array is
 * read by each compute. Such a field has distances, but neither routes nor repairs. */
void wf_field_set_delays(wf_field *field, const double *delays);

#endif
