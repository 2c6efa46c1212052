/* The new barns that stand where they do only because their farms can reach no other. */
#include "site/request.h"

#include <stdlib.h>

enum { NO_BARN, UNKNOWN, JOINED };

/* Counts the barns in reach of the probe, and gives them a new mark unless that is NO_BARN. */
static size_t visit_barns(const wf_probe *probe, uint8_t *marks, uint8_t mark) {
    size_t count = 0;
    for (size_t k = 0; k < probe->patch_count; k++) {
        wf_slot first = probe->patches[k] * WF_PATCH;
        for (wf_slot slot = first; slot < first + WF_PATCH; slot++) {
            if (marks[slot] != NO_BARN && wf_probe_cost(probe, slot) < INFINITY) {
                marks[slot] = mark == NO_BARN ? marks[slot] : mark;
                count++;
            }
        }
    }
    return count;
}

static bool find_lone_barns(wf_space *space, wf_siting *siting, const double *loads,
                            uint8_t *marks) {
    size_t heaviest = 0;
    for (size_t k = 0; k < siting->site_count; k++) {
        marks[wf_space_slot(space, siting->sites[k])] = UNKNOWN;
        heaviest = loads[k] > loads[heaviest] ? k : heaviest;
    }
    for (size_t k = 0; k < siting->new_count; k++) {
        wf_slot slot = wf_space_slot(space, siting->sites[k]);
        if (k == heaviest || loads[k] == 0 || marks[slot] == JOINED) {
            continue;
        }
        if (!wf_probe_measure(space->probes, WF_AT_FARMS, &slot, 1, INFINITY)) {
            return false;
        }
        siting->forced[k] = visit_barns(space->probes, marks, NO_BARN) == 1;
        if (!siting->forced[k]) {
            visit_barns(space->probes, marks, JOINED);
        }
    }
    return true;
}

bool wf_find_forced(const wf_request *request) {
    wf_space *space = request->space;
    wf_siting *siting = request->siting;
    siting->forced = wf_take(space, siting->site_count, sizeof *siting->forced);
    if (!siting->forced || space->direct || siting->site_count < 2 ||
        siting->objective == WF_COVER || siting->total == INFINITY) {
        return siting->forced != NULL;
    }
    double *loads = wf_take(space, siting->site_count, sizeof *loads);
    uint8_t *marks = wf_take(space, space->patch_count, WF_PATCH);
    for (size_t i = 0; loads && i < siting->farm_count; i++) {
        if (siting->farms[i].site != WF_NO_SITE) {
            loads[siting->farms[i].site] += request->weights[i];
        }
    }
    bool ok = loads && marks && find_lone_barns(space, siting, loads, marks);
    free(loads);
    free(marks);
    return ok;
}
