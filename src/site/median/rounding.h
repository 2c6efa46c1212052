/* From a subproblem's shares to sitings: by interchange or, with capacities, by relocation. */
#ifndef WF_SITE_MEDIAN_ROUNDING_H
#define WF_SITE_MEDIAN_ROUNDING_H

#include "site/capacity/relocation.h"
#include "site/median/interchange.h"
#include "site/median/lagrangian.h"

typedef struct wf_rounding {
    wf_master *master;
    wf_lagrangian *lagrangian;
    wf_relocation *relocation; /* NULL without capacities */
    uint64_t random;
} wf_rounding;

/* Close it whatever happens. */
static inline bool wf_rounding_open(wf_rounding *rounding, wf_master *master,
                                    wf_lagrangian *lagrangian) {
    *rounding = (wf_rounding){.master = master, .lagrangian = lagrangian};
    if (master->problem->capacitated) {
        rounding->relocation = wf_relocation_create(master, wf_lagrangian_volume(lagrangian));
        return rounding->relocation != NULL;
    }
    return true;
}

static inline void wf_rounding_close(wf_rounding *rounding) {
    wf_relocation_free(rounding->relocation);
}

/* Searches from the subproblem that was solved last, until so many shakes in a row have failed. */
static inline bool wf_round(wf_rounding *rounding, const wf_subproblem *node, size_t shakes) {
    if (rounding->relocation) {
        return wf_relocate(rounding->relocation, node, shakes, &rounding->random);
    }
    return wf_interchange(rounding->master, node, shakes, &rounding->random);
}

#endif
