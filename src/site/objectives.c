/* The table of objectives. See model/objective.h for what each entry means. */
#include "site/cover/cover.h"
#include "site/cover/dominance.h"
#include "site/median/initial.h"
#include "site/single/single.h"
#include "site/solve.h"

static const wf_objective_rules objectives[] = {
    /* The p-median. */
    [WF_SUM] =
        {
            .shape = WF_LOSS_LINEAR,
            .weighted = true,
            .serves_all = true,
            .pays_opening = true,
            .start = wf_find_feasible,
            .solve_one = wf_solve_one_median,
            .solve_several = wf_solve_p_median,
            .default_work = wf_p_median_work,
            .start_master = wf_start_median_master,
        },
    /* The p-center. */
    [WF_MAX] =
        {
            .shape = WF_LOSS_LINEAR,
            .minimax = true,
            .serves_all = true,
            .start = wf_find_feasible,
            .solve_one = wf_solve_one_center,
            .solve_several = wf_solve_p_center,
            .default_work = wf_p_center_work,
        },
    /* Maximal covering. */
    [WF_COVER] =
        {
            .shape = WF_LOSS_STEP,
            .weighted = true,
            .maximizes = true,
            .start = wf_cover_one_farm,
            .solve_one = wf_solve_one_cover,
            .solve_several = wf_solve_p_median,
            .default_work = wf_p_median_work,
            .start_master = wf_start_cover_master,
            .reduce_slots = wf_drop_dominated_slots,
            .reduce_columns = wf_drop_dominated_columns,
        },
    /* Set covering, whole or in part. */
    [WF_FEWEST] =
        {
            .shape = WF_LOSS_STEP,
            .weighted = true,
            .has_quota = true,
            .pays_opening = true,
            .start = wf_meet_quota,
            .solve_several = wf_solve_fewest,
            .default_work = wf_p_median_work,
            .start_master = wf_start_cover_master,
            .reduce_slots = wf_drop_dominated_slots,
            .reduce_columns = wf_drop_dominated_columns,
        },
};

const wf_objective_rules *wf_rules_of_objective(wf_objective objective) {
    bool known = (size_t)objective < sizeof objectives / sizeof *objectives;
    return known ? &objectives[objective] : NULL;
}
