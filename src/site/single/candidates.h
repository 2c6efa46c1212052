/* The slots that may still be the best place for one barn, and what the landmarks say of them.
 *
 * Invariant: every allowed slot that beats the cutoff is in a live candidate, whose bound is at
 * most its loss.
 *
 * While a blockwise oracle has many candidates they are square blocks of a patch, for which a
 * landmark keeps only its least and greatest value. Those are taken over the block's slots, so they
 * hold whichever slots are neighbours on the map. Blocks split as they grow few, and pass their
 * ranges on. */
#ifndef WF_SITE_SINGLE_CANDIDATES_H
#define WF_SITE_SINGLE_CANDIDATES_H

#include "site/model/problem.h"
#include "site/tuning.h"

/* A field that bounds the cost from a farm f to a slot v by the triangle inequality. */
typedef struct wf_landmark {
    bool inward;        /* d(f, v) >= value(f) - value(v) */
    bool outward;       /* d(f, v) >= value(v) - value(f) */
    double *farm_costs; /* its value at each farm */
    double *low;        /* and at each candidate */
    double *high;       /* the same array where there is no use for two */
    size_t last_use;
} wf_landmark;

typedef struct wf_candidates {
    wf_problem *problem;
    uint8_t *viable; /* for each slot: allowed, and reached by the first farm */
    size_t side;     /* of a block */
    wf_slot *slots;  /* the top left of each; those of a patch are together */
    double *bounds;
    wf_chunk_summary *chunks; /* for each WF_PATCH of them in a row */
    size_t count;
    size_t alive; /* those whose bound is below the cutoff; the others wait to be swept out */
    size_t best;  /* has the least bound */

    wf_landmark landmarks[WF_MOST_LANDMARKS];
    size_t landmark_count;
    size_t clock; /* ticks when landmarks are added */
} wf_candidates;

/* Starts with the allowed slots that a probe reaches. Close it whatever happens. */
bool wf_candidates_open(wf_candidates *candidates, wf_problem *problem, const wf_probe *probe);
void wf_candidates_close(wf_candidates *candidates);

static inline double wf_candidates_cutoff(const wf_candidates *candidates) {
    return candidates->problem->loss * (1 - WF_LOSS_ROUNDING);
}

/* A viable slot of a candidate. */
wf_slot wf_candidate_slot(const wf_candidates *candidates, size_t index);

/* Raises bounds to a cut where that is worth while, and finds the least. */
void wf_candidates_cut(wf_candidates *candidates, const wf_cut *cut);

/* Finds the living and the least bound afresh, after a change to the bounds or the cutoff. */
void wf_candidates_recount(wf_candidates *candidates);

/* Sweeps out the dead if they are many. Splits the blocks if they are few, or if told to. */
bool wf_candidates_refine(wf_candidates *candidates, bool must_split);

/* Makes room for `count` landmarks of one side, and returns the first. Stale ones may go. */
wf_landmark *wf_add_landmarks(wf_candidates *candidates, size_t count, wf_side side);

/* Fills a landmark from a probe. Values past its limit count as the limit, if there is one. */
void wf_read_landmark(const wf_candidates *candidates, const wf_probe *probe, double limit,
                      wf_landmark *landmark);

#endif
