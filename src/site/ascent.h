/* Primal-dual steps on the linear relaxation of a few columns. */
#ifndef WF_SITE_ASCENT_H
#define WF_SITE_ASCENT_H

#include "site/relax.h"

typedef struct wf_active {
    double weight; /* how freely its share moves */
    double step;
    double previous; /* gain */
    double target;
    double share_sum;
    wf_choice *choice;
} wf_active;

typedef struct wf_ascent {
    const wf_table *table;
    size_t row_count; /* farms, then groups */
    double *caps;     /* for each row; the caller sets these */
    double *scales;

    size_t *starts; /* of each row, and one more */
    wf_entry *entries;
    size_t entry_capacity;
    double *steps; /* for each row */
    double *sums;
    double *anchors;
    double *overflows; /* out: the share of each row that no column serves */

    wf_active *actives; /* the caller lists these by their `choice` */
    size_t active_count;
    size_t active_capacity;
    double *shares; /* and, after them, the gains */
    size_t share_capacity;
    double price; /* of a barn, at the last step */
} wf_ascent;

/* Close it whatever happens. */
bool wf_ascent_open(wf_ascent *ascent, const wf_table *table);
void wf_ascent_close(wf_ascent *ascent);

/* Moves a branch's multipliers and the shares of the active choices toward their best, and sets its
 * estimate. There must be at least as many of them as barns left. */
bool wf_ascend(wf_ascent *ascent, wf_branch *branch, int steps);

#endif
