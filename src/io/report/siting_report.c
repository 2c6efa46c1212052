/* A siting's outcome in a word, what each of its barns serves, and how its farms fare. */
#include <math.h>
#include <wayfield/report.h>

/* A route's steps may add up to this share more than a level that it is exactly at. */
#define LEVEL_ROUNDING 1e-12

const char *wf_siting_status_name(const wf_siting *siting) {
    if (isinf(siting->total)) {
        return "infeasible";
    }
    return siting->optimal ? "optimal" : "feasible";
}

void wf_siting_tally(const wf_siting *siting, const double *weights, wf_tally *tallies) {
    for (size_t site = 0; site < siting->site_count; site++) {
        tallies[site] = (wf_tally){0};
    }
    for (size_t i = 0; i < siting->farm_count; i++) {
        const wf_assignment *farm = &siting->farms[i];
        if (farm->service != WF_SERVED || farm->site >= siting->site_count) {
            continue;
        }
        wf_tally *tally = &tallies[farm->site];
        if (tally->farms == 0) {
            tally->first = i;
        }
        tally->farms++;
        tally->furthest = fmax(tally->furthest, farm->cost);
        double weight = weights ? weights[i] : 1;
        if (weight > 0) {
            tally->weight += weight;
            tally->total += weight * farm->cost;
        }
    }
}

static void add_shares(double cost, double weight, const double *levels, size_t level_count,
                       double *shares) {
    for (size_t k = 0; k < level_count; k++) {
        shares[k] += cost <= levels[k] * (1 + LEVEL_ROUNDING) ? weight : 0;
    }
}

wf_access wf_siting_access(const wf_siting *siting, const double *weights, wf_moment moment,
                           const double *levels, size_t level_count, double *shares) {
    wf_access access = {.worst = NAN};
    double served = 0;
    double total = 0;
    for (size_t k = 0; k < level_count; k++) {
        shares[k] = 0;
    }
    for (size_t i = 0; i < siting->farm_count; i++) {
        const wf_assignment *farm = &siting->farms[i];
        double weight = weights ? weights[i] : 1;
        double cost = moment == WF_BEFORE ? farm->before : farm->cost;
        if (farm->service == WF_SKIPPED || weight == 0) {
            continue;
        }
        access.weight += weight;
        if (isinf(cost)) {
            access.unserved += weight;
            continue;
        }
        served += weight;
        total += weight * cost;
        access.worst = fmax(access.worst, cost);
        add_shares(cost, weight, levels, level_count, shares);
    }
    for (size_t k = 0; access.weight > 0 && k < level_count; k++) {
        shares[k] /= access.weight;
    }
    access.mean = served > 0 ? total / served : NAN;
    return access;
}
