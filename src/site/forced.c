/* The new barns that stand where they do only because their farms can reach no other. */
#include "base/memory.h"
#include "site/request.h"

#include <stdlib.h>

enum { NO_BARN, UNKNOWN, JOINED };

/* Sets `*any` if a probe from one barn reaches another. Those from which it can be reached in turn
 * are marked as joined, and need no probe of their own. */
static bool look_around(wf_probe *probe, wf_side side, wf_slot slot, uint8_t *marks, bool *any) {
    if (!wf_probe_measure(probe, side, &slot, 1, INFINITY)) {
        return false;
    }
    bool can_come = side == WF_AT_SITES || probe->space->info.symmetric;
    for (size_t k = 0; k < probe->patch_count; k++) {
        wf_slot first = probe->patches[k] * WF_PATCH;
        for (wf_slot other = first; other < first + WF_PATCH; other++) {
            if (marks[other] && other != slot && wf_probe_cost(probe, other) < INFINITY) {
                marks[other] = can_come ? JOINED : marks[other];
                *any = true;
            }
        }
    }
    return true;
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
        bool joined = false;
        if (!look_around(space->probes, WF_AT_FARMS, slot, marks, &joined) ||
            (!space->info.symmetric &&
             !look_around(space->probes, WF_AT_SITES, slot, marks, &(bool){false}))) {
            return false;
        }
        siting->forced[k] = !joined;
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
    wf_free(loads);
    wf_free(marks);
    return ok;
}
