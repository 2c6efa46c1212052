/* A siting's outcome in a word, and what each of its barns serves. */
#include <math.h>
#include <wayfield/report.h>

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
