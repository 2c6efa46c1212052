/* Whether p barns can put every farm within a cost, by row generation.
 *
 * Few farms decide it, so the search covers a critical subset and adds to it whichever farms its
 * answer serves too badly (Chen and Chen 2009). What is impossible for the subset is impossible for
 * all. */
#include "site/cover/cover.h"

#include "site/median/median.h"
#include "site/tuning.h"

/* Sets the costs of the unserved farms near a critical one to 0, so that they are passed over. */
static bool pass_over_neighbours(wf_problem *problem, size_t farm, double within) {
    wf_probe *probe = problem->oracle->probes;
    double spacing = WF_CRITICAL_SPACING * within;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &problem->farms[farm].slot, 1, spacing)) {
        return false;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (problem->costs[i] > within &&
            wf_probe_cost(probe, problem->farms[i].slot) <= probe->limit) {
            problem->costs[i] = 0;
        }
    }
    return true;
}

/* Marks the farms that are served worst, one from each neighbourhood. Spoils the problem's
 * costs. */
static bool add_critical(wf_problem *problem, double within, bool *critical) {
    for (size_t added = 0; added < WF_CRITICAL_PER_BARN * problem->barns; added++) {
        size_t worst = wf_worst_farm(problem);
        if (wf_is_within(wf_served_cost(problem, worst), within)) {
            break;
        }
        critical[worst] = true;
        problem->costs[worst] = 0;
        if (problem->oracle->metric && !pass_over_neighbours(problem, worst, within)) {
            return false;
        }
    }
    return true;
}

/* Close `subset` whatever happens. */
static bool formulate_subset(const wf_problem *problem, double within, const bool *critical,
                             wf_problem *subset) {
    if (!wf_problem_open_set_cover(subset, problem, 0)) {
        return false;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        if (critical[i] && !wf_is_within(farm->fallback, within)) {
            subset->farms[subset->farm_count++] =
                (wf_farm){farm->slot, .weight = 1, .fallback = INFINITY, .within = within};
        }
    }
    subset->total_weight = (double)subset->farm_count;
    return true;
}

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
        bool ok = formulate_subset(problem, within, critical, &subset) &&
                  solve_subset(problem, &subset, within, &too_few);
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
