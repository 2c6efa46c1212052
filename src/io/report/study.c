/* From a study's files to the options of its siting, and from its sites back to their ids. */
#include "io/dataset.h"

#include <math.h>

/* How a column of terms is filled in. */
typedef struct filling {
    size_t given;
    size_t blank;
} filling;

/* `counts` is NULL if every entry does. */
static void count_terms(const double *terms, const uint8_t *counts, size_t count, filling *found) {
    for (size_t i = 0; i < count; i++) {
        if (!counts || counts[i]) {
            bool given = terms && !isnan(terms[i]);
            found->given += given;
            found->blank += !given;
        }
    }
}

static filling fill_of_candidates(const wf_dataset *dataset, const wf_candidates *candidates,
                                  const double *terms) {
    filling found = {0};
    if (terms) {
        count_terms(terms, candidates->allowed, wf_map_describe(dataset->map).node_count, &found);
    }
    return found;
}

/* Returns whether any barn can have a capacity. */
static bool apply_capacities(wf_dataset *dataset, const wf_study *study, wf_site_options *options) {
    const wf_candidates *candidates = study->candidates;
    filling fresh =
        fill_of_candidates(dataset, candidates, candidates ? candidates->capacities : NULL);
    filling standing = {0};
    if (study->existing) {
        count_terms(study->existing->capacities, NULL, study->existing->count, &standing);
        options->existing_capacities = standing.given ? study->existing->capacities : NULL;
    }
    options->capacities = candidates && fresh.given ? candidates->capacities : NULL;
    if (!fresh.given && !standing.given) {
        return isfinite(options->capacity);
    }
    const char *whose = fresh.given ? "candidates'" : "existing barns'";
    wf_note_reading(dataset, "the %s capacities are in force (--column capacity=none drops them)",
                    fresh.given && standing.given ? "candidates' and existing barns'" : whose);
    if (isinf(options->capacity) && (fresh.blank || standing.blank || !fresh.given)) {
        bool only_new = !fresh.given && !standing.blank;
        wf_note_reading(dataset, "%s have no limit (see --capacity)",
                        only_new ? "new barns" : "barns without one");
    }
    return true;
}

static void apply_opening_costs(wf_dataset *dataset, const wf_candidates *candidates,
                                wf_site_options *options) {
    filling found = fill_of_candidates(dataset, candidates, candidates->opening_costs);
    if (!found.given) {
        return;
    }
    if (options->objective != WF_SUM && options->objective != WF_FEWEST) {
        wf_note_reading(dataset, "the candidates' opening costs play no part in this objective");
        return;
    }
    options->opening_costs = candidates->opening_costs;
    wf_note_reading(dataset,
                    "the candidates' opening costs count (--column opening_cost=none drops them)");
    if (found.blank && isnan(options->opening_cost)) {
        wf_note_reading(dataset, "a blank opening cost is %d (see --opening-cost)",
                        options->objective == WF_FEWEST);
    }
}

wf_status wf_study_apply(wf_dataset *dataset, const wf_study *study, wf_site_options *options,
                         wf_error *error) {
    if (study->existing) {
        options->existing = study->existing->nodes;
        options->existing_count = study->existing->count;
    }
    if (study->candidates) {
        options->allowed = study->candidates->allowed;
        apply_opening_costs(dataset, study->candidates, options);
    }
    const wf_places *farms = study->farms;
    if (apply_capacities(dataset, study, options)) {
        options->loads = farms->loads;
        if (farms->only_loads) {
            wf_note_reading(dataset, "the farms have loads, and each weighs 1");
        }
    } else if (farms->only_loads) {
        return wf_fail(error, WF_INVALID,
                       "the farms have loads but no weights, and no barn has a capacity; say "
                       "--capacity C, or --column weight=load to weigh them by that column, or "
                       "--column weight=none to count each as 1");
    } else if (farms->loads) {
        wf_note_reading(dataset, "the farms' loads play no part, as no barn has a capacity");
    }
    return WF_OK;
}

size_t wf_default_barns(const wf_site_options *options, size_t stated) {
    bool priced = options->opening_costs || !isnan(options->opening_cost);
    if (priced || options->objective == WF_FEWEST) {
        return WF_ANY_BARNS;
    }
    return stated > 0 ? stated : 1;
}

static int compare_nodes(const void *a, const void *b) {
    wf_node first = *(const wf_node *)a;
    wf_node second = *(const wf_node *)b;
    return (first > second) - (first < second);
}

const char *wf_study_site_id(const wf_study *study, const wf_siting *siting, size_t site) {
    if (site >= siting->site_count) {
        return NULL;
    }
    if (site >= siting->new_count) {
        const wf_places *existing = study->existing;
        size_t index = site - siting->new_count;
        return existing && existing->named && index < existing->count ? existing->ids[index] : NULL;
    }
    const wf_candidates *candidates = study->candidates;
    if (!candidates || !candidates->named_count) {
        return NULL;
    }
    const wf_node *found = bsearch(&siting->sites[site], candidates->named_nodes,
                                   candidates->named_count, sizeof *found, compare_nodes);
    return found ? candidates->ids[found - candidates->named_nodes] : NULL;
}
