/* Why a request is infeasible, in the caller's terms. */
#include "site/result/result.h"

#include "base/error.h"

static size_t count_farms(const wf_request *request, const wf_siting *siting, wf_service service) {
    size_t count = 0;
    for (size_t i = 0; i < siting->farm_count; i++) {
        count += siting->farms[i].service == service && wf_farm_matters(request, i);
    }
    return count;
}

static void explain_cut_off(const wf_request *request, wf_siting *siting) {
    size_t on_walls = count_farms(request, siting, WF_ON_WALL);
    if (on_walls > 0) {
        wf_explain(&siting->reason,
                   "%zu of the farms %s; --snap R moves them, and --cut-off skip leaves them out",
                   on_walls, on_walls == 1 ? "is on a wall" : "are on walls");
    } else {
        wf_explain(&siting->reason, "no choice of %zu new barn%s has a route for every farm",
                   siting->new_count, siting->new_count == 1 ? "" : "s");
    }
}

/* The siting covers all that any could, unless its barns are full. */
static void explain_quota(const wf_request *request, wf_siting *siting) {
    double share = isnan(request->options->share) ? 1 : request->options->share;
    double whole = 0;
    double in_reach = 0;
    for (size_t i = 0; i < siting->farm_count; i++) {
        wf_service service = siting->farms[i].service;
        whole += service == WF_SKIPPED ? 0 : request->weights[i];
        in_reach += service == WF_SERVED || service == WF_NO_ROOM ? request->weights[i] : 0;
    }
    siting->shortfall = wf_max(share * whole - in_reach, 0);
    wf_explain(&siting->reason,
               "only %.6g%% of the weight is within %g of a place where a barn stands or may; that "
               "is short of %.6g%% by a weight of %.6g",
               100 * in_reach / whole, siting->within, 100 * share, siting->shortfall);
}

void wf_explain_infeasible(const wf_request *request, const wf_problem *problem,
                           wf_siting *siting) {
    wf_error *reason = &siting->reason;
    siting->shortfall = problem->shortfall;
    switch (problem->obstacle) {
    case WF_FARMS_CUT_OFF:
        if (problem->objective->has_quota) {
            explain_quota(request, siting);
        } else {
            explain_cut_off(request, siting);
        }
        break;
    case WF_TOO_LITTLE_ROOM:
        wf_explain(reason, "the capacity of the barns falls short of the farms' load by %.10g",
                   problem->shortfall);
        break;
    case WF_FARM_TOO_LARGE:
        wf_explain(reason,
                   "a farm goes whole to one barn, and the largest has a load of %.10g more than "
                   "any barn takes",
                   problem->shortfall);
        break;
    case WF_FARMS_DO_NOT_FIT:
        wf_explain(reason, "%s cannot be fitted, each whole, into barns that they reach",
                   problem->spare_weight > 0 ? "enough farms" : "the farms");
        break;
    }
}
