/* Covering every farm by row generation: with p barns, or with the fewest.
 *
 * Few farms decide it, so the search covers a critical subset and adds to it whichever farms its
 * answer serves too badly (Chen and Chen 2009). What is impossible for the subset is impossible for
 * all. */
#include "site/cover/cover.h"

#include "site/median/median.h"
#include "site/tuning.h"

/* ---- Critical farms ---- */

/* Sets the costs of the farms near a critical one to 0, so that they are passed over. */
static bool pass_over_neighbours(wf_problem *problem, size_t farm, double within,
                                 wf_ranked *reached) {
    wf_probe *probe = problem->oracle->probes;
    if (!wf_probe_farm(problem, probe, farm, WF_CRITICAL_SPACING * within)) {
        return false;
    }
    size_t count = wf_list_reached(problem, probe, reached);
    for (size_t k = 0; k < count; k++) {
        problem->costs[reached[k].index] = 0;
    }
    return true;
}

/* Lists the farms that the sites last tried do not cover, the worst first. */
static size_t list_uncovered(const wf_problem *problem, double within, wf_ranked *farms) {
    size_t count = 0;
    for (uint32_t i = 0; i < problem->farm_count; i++) {
        farms[count] = (wf_ranked){wf_served_cost(problem, i), i};
        count += !wf_is_within(farms[count].value, within);
    }
    wf_sort_ranked(farms, count);
    return count;
}

/* Marks the farms that are served worst, one from each neighbourhood. Spoils the problem's
 * costs. */
static bool add_critical(wf_problem *problem, double within, bool *critical) {
    wf_ranked *farms =
        wf_context_allocate(problem->context, 2 * problem->farm_count, sizeof *farms);
    bool ok = farms != NULL;
    size_t count = ok ? list_uncovered(problem, within, farms) : 0;
    size_t wanted = WF_CRITICAL_PER_BARN * wf_likely_barns(problem);
    for (size_t k = 0; ok && k < count && wanted > 0; k++) {
        uint32_t farm = farms[k].index;
        if (!wf_is_within(problem->costs[farm], within)) {
            critical[farm] = true;
            wanted--;
            ok = !problem->oracle->metric ||
                 pass_over_neighbours(problem, farm, within, farms + count);
        }
    }
    wf_free(farms);
    return ok;
}

static void select_critical(const wf_problem *problem, double within, const bool *critical,
                            wf_problem *subset) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        if (critical[i] && !wf_is_within(farm->fallback, within)) {
            subset->farms[subset->farm_count++] =
                (wf_farm){farm->slot, .weight = 1, .fallback = INFINITY, .within = within};
        }
    }
    subset->total_weight = (double)subset->farm_count;
}

/* ---- With p barns ---- */

/* Passes on to the problem what its subset shows. Sets `*too_few` if sites that cover the subset
 * leave out other farms. */
static bool solve_subset(wf_problem *problem, wf_problem *subset, double within, bool *too_few) {
    if (!wf_try_sites(subset, problem->sites, problem->site_count)) {
        return false;
    }
    if (subset->loss > 0 && !wf_solve_by_columns(subset)) {
        return false;
    }
    if (subset->loss > 0) {
        if (subset->bound >= wf_cutoff(subset)) {
            wf_raise_bound(problem, within);
        }
        return true;
    }
    if (!wf_try_sites(problem, subset->sites, subset->site_count)) {
        return false;
    }
    *too_few = !wf_is_within(wf_served_cost(problem, wf_worst_farm(problem)), within);
    return true;
}

bool wf_cover_all(wf_problem *problem, double within, bool *critical) {
    do {
        wf_problem subset;
        bool too_few = false;
        bool ok = wf_problem_open_set_cover(&subset, problem, 0);
        if (ok) {
            select_critical(problem, within, critical, &subset);
            ok = solve_subset(problem, &subset, within, &too_few);
        }
        wf_problem_close(&subset);
        if (!ok || !wf_keep_going(problem->context)) {
            return false;
        }
        if (!too_few) {
            return true;
        }
        if (!add_critical(problem, within, critical)) {
            return false;
        }
    } while (!wf_out_of_work(problem));
    return true;
}

/* ---- With the fewest ---- */

/* Leaves the problem's costs at the subset's answer. */
static bool cover_subset(wf_problem *problem, wf_problem *subset, double work_at_start) {
    subset->may_give_up = true;
    subset->enough = wf_cutoff(problem);
    subset->work_limit = wf_step_work_limit(problem, work_at_start);
    bool ended =
        wf_try_sites(subset, problem->sites, problem->site_count) && wf_solve_by_columns(subset);
    wf_raise_bound(problem, subset->bound);
    return ended && wf_serve_greedily(problem, subset->sites, subset->site_count) &&
           wf_try_sites(problem, subset->sites, subset->site_count);
}

bool wf_solve_by_critical_farms(wf_problem *problem) {
    double work_at_start = wf_work_done(problem->context);
    double within = problem->farms->within;
    bool *critical = wf_context_allocate(problem->context, problem->farm_count, sizeof *critical);
    /* The first are those furthest from one barn. */
    bool ok = critical && wf_try_sites(problem, problem->sites, 1);
    while (ok && !wf_finished(problem)) {
        wf_problem subset;
        ok = wf_problem_open_nested(&subset, problem) && add_critical(problem, within, critical);
        if (ok) {
            select_critical(problem, within, critical, &subset);
            ok = subset.farm_count == 0 || cover_subset(problem, &subset, work_at_start);
        }
        wf_problem_close(&subset);
    }
    wf_free(critical);
    return ok;
}
