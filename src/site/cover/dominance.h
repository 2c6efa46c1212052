/* Under covering a site is dominated, and needless, if another covers all the farms that it
 * does. */
#ifndef WF_SITE_COVER_DOMINANCE_H
#define WF_SITE_COVER_DOMINANCE_H

#include "site/median/master.h"

/* Clears the marks of most dominated slots, with one field for each farm. */
bool wf_drop_dominated_slots(const wf_problem *problem, uint8_t *marks);

/* Clears the marks of the columns that a marked one dominates, as far as a limit on work allows. */
bool wf_drop_dominated_columns(const wf_master *master, bool *marks);

#endif
