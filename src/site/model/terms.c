/* From the caller's numbers for nodes to terms for slots. */
#include "site/model/terms.h"

#include <assert.h>

bool wf_terms_open(wf_terms *terms, const wf_oracle *oracle, double usual, const double *by_node) {
    *terms = (wf_terms){.least = usual, .most = usual, .fractional = usual != floor(usual)};
    if (!by_node || oracle->allowed_count == 0) {
        return true;
    }
    double *by_slot = wf_context_allocate(oracle->context, wf_slot_count(oracle), sizeof *by_slot);
    if (!by_slot) {
        return false;
    }
    *terms = (wf_terms){.by_slot = by_slot, .least = INFINITY};
    for (size_t slot = 0; slot < wf_slot_count(oracle); slot++) {
        wf_node node = wf_oracle_node(oracle, (wf_slot)slot);
        double term = node == WF_NO_NODE || isnan(by_node[node]) ? usual : by_node[node];
        by_slot[slot] = term;
        if (oracle->allowed[slot]) {
            terms->least = wf_min(term, terms->least);
            terms->most = wf_max(term, terms->most);
            terms->fractional |= term != floor(term);
        }
    }
    return true;
}

bool wf_rank_slots(const wf_terms *terms, const wf_oracle *oracle, bool greatest, size_t count,
                   wf_slot *slots) {
    assert(count <= oracle->allowed_count);
    wf_ranked *all = wf_context_allocate(oracle->context, oracle->allowed_count, sizeof *all);
    if (!all) {
        return false;
    }
    size_t listed = 0;
    for (wf_slot slot = 0; listed < oracle->allowed_count; slot++) {
        double term = wf_term(terms, slot);
        all[listed] = (wf_ranked){greatest ? term : -term, slot};
        listed += oracle->allowed[slot];
    }
    wf_sort_ranked(all, listed);
    for (size_t k = 0; k < count; k++) {
        slots[k] = all[k].index;
    }
    wf_free(all);
    return true;
}
