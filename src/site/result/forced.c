/* The new barns that stand where they do only because their farms can reach no other. */
#include "site/result/result.h"

/* What is known of a slot. A barn is joined if a route leads from it to another. */
enum { NO_BARN, UNKNOWN, JOINED };

/* Whether a probe from one barn reaches another. Those from which it can be reached in turn are
 * marked as joined, and need no probe of their own. */
static bool mark_reached_barns(const wf_probe *probe, wf_slot barn, uint8_t *marks) {
    bool leads_back = probe->side == WF_AT_SITES || probe->oracle->symmetric;
    bool any = false;
    for (size_t k = 0; k < probe->patch_count; k++) {
        wf_slot first = probe->patches[k] * WF_PATCH;
        for (wf_slot other = first; other < first + WF_PATCH; other++) {
            if (marks[other] == NO_BARN || other == barn ||
                wf_probe_cost(probe, other) == INFINITY) {
                continue;
            }
            any = true;
            if (leads_back) {
                marks[other] = JOINED;
            }
        }
    }
    return any;
}

static bool examine_barn(const wf_oracle *oracle, wf_slot barn, uint8_t *marks, bool *forced) {
    wf_probe *probe = oracle->probes;
    if (!wf_probe_measure(probe, WF_AT_FARMS, &barn, 1, INFINITY)) {
        return false;
    }
    *forced = !mark_reached_barns(probe, barn, marks);
    if (oracle->symmetric) {
        return true;
    }
    if (!wf_probe_measure(probe, WF_AT_SITES, &barn, 1, INFINITY)) {
        return false;
    }
    mark_reached_barns(probe, barn, marks);
    return true;
}

static bool examine_barns(const wf_request *request, wf_siting *siting, double *loads,
                          uint8_t *marks) {
    const wf_oracle *oracle = request->oracle;
    for (size_t i = 0; i < siting->farm_count; i++) {
        if (siting->farms[i].site != WF_NO_SITE) {
            loads[siting->farms[i].site] += wf_counted_weight(request, i);
        }
    }
    size_t heaviest = 0;
    for (size_t k = 0; k < siting->site_count; k++) {
        marks[wf_oracle_slot(oracle, siting->sites[k])] = UNKNOWN;
        heaviest = loads[k] > loads[heaviest] ? k : heaviest;
    }
    for (size_t k = 0; k < siting->new_count; k++) {
        wf_slot slot = wf_oracle_slot(oracle, siting->sites[k]);
        if (k == heaviest || loads[k] == 0 || marks[slot] == JOINED) {
            continue;
        }
        if (!examine_barn(oracle, slot, marks, &siting->forced[k])) {
            return false;
        }
    }
    return true;
}

bool wf_find_forced(const wf_request *request, wf_siting *siting) {
    const wf_oracle *oracle = request->oracle;
    siting->forced = wf_context_allocate(oracle->context, siting->site_count, sizeof(bool));
    if (!siting->forced) {
        return false;
    }
    if (!request->objective->serves_all || oracle->direct || siting->site_count < 2 ||
        siting->total == INFINITY) {
        return true;
    }
    double *loads = wf_context_allocate(oracle->context, siting->site_count, sizeof *loads);
    uint8_t *marks = wf_context_allocate(oracle->context, wf_slot_count(oracle), sizeof *marks);
    bool ok = loads && marks && examine_barns(request, siting, loads, marks);
    wf_free(loads);
    wf_free(marks);
    return ok;
}
