/* The slots that may still be the best place for one barn, and what the landmarks say of them.
 *
 * While a grid has many survivors they are square blocks of cells, for which a landmark keeps only
 * its least and greatest value. Blocks split as they grow few, and pass their ranges on. */
#ifndef WF_SITE_SURVIVORS_H
#define WF_SITE_SURVIVORS_H

#include "site/problem.h"

enum { WF_LANDMARKS = 400 };

/* A field that bounds costs by the triangle inequality. */
typedef struct wf_landmark {
    bool inward;        /* d(f, v) >= value(f) - value(v) */
    bool outward;       /* d(f, v) >= value(v) - value(f) */
    double *farm_costs; /* its value at each farm */
    double *low;        /* and at each survivor */
    double *high;       /* the same array where there is no use for two */
    size_t last_use;
} wf_landmark;

typedef struct wf_survivors {
    wf_problem *problem;
    uint8_t *viable; /* for each slot: allowed, and reached by the first farm */
    size_t side;     /* of a block */
    wf_slot *slots;  /* the top left of each; those of a patch are together */
    double *bounds;
    wf_run *runs; /* for each WF_PATCH of them in a row */
    size_t count;
    size_t alive; /* those whose bound is below the cutoff; the others wait to be swept out */
    size_t best;  /* has the least bound */

    wf_landmark landmarks[WF_LANDMARKS];
    size_t landmark_count;
    size_t clock;
} wf_survivors;

/* Starts with the allowed slots that a probe reaches. Close it whatever happens. */
bool wf_survivors_open(wf_survivors *survivors, wf_problem *problem, const wf_probe *probe);
void wf_survivors_close(wf_survivors *survivors);

static inline double wf_survivors_cutoff(const wf_survivors *survivors) {
    return survivors->problem->loss * (1 - 1e-12);
}

/* A viable slot of a survivor. */
wf_slot wf_survivor_slot(const wf_survivors *survivors, size_t index);

/* Raises bounds to a cut where that is worth while, and finds the least. An empty cut only counts
 * afresh, as is needed after a change to the bounds or the cutoff. */
void wf_survivors_cut(wf_survivors *survivors, const wf_cut *cut);

/* Sweeps out the dead if they are many. Splits the blocks if they are few, or if `force` is set. */
bool wf_survivors_tidy(wf_survivors *survivors, bool force);

/* Makes room for `count` landmarks of one kind, and returns the first. Stale ones may go. */
wf_landmark *wf_add_landmarks(wf_survivors *survivors, size_t count, wf_side side);

/* Fills a landmark from a probe. Values past its limit count as the limit, if there is one. */
void wf_read_landmark(const wf_survivors *survivors, const wf_probe *probe, double limit,
                      wf_landmark *mark);

#endif
