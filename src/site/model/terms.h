/* What the land offers a new barn, slot by slot: its opening cost, or its capacity. */
#ifndef WF_SITE_MODEL_TERMS_H
#define WF_SITE_MODEL_TERMS_H

#include "site/model/oracle.h"

/* Zeros are terms of 0 everywhere. */
typedef struct wf_terms {
    double *by_slot; /* NULL if all allowed slots are alike */
    double least;    /* of the allowed slots' */
    double most;
    bool fractional; /* some is not a whole number */
} wf_terms;

/* From the usual value, and NULL or one for each node that overrides it unless it is NaN. Free
 * `by_slot` whatever happens. */
bool wf_terms_open(wf_terms *terms, const wf_oracle *oracle, double usual, const double *by_node);

static inline double wf_term(const wf_terms *terms, wf_slot slot) {
    return terms->by_slot ? terms->by_slot[slot] : terms->least;
}

/* Lists the `count` allowed slots with the least terms, or with the greatest, best first. */
bool wf_rank_slots(const wf_terms *terms, const wf_oracle *oracle, bool greatest, size_t count,
                   wf_slot *slots);

#endif
