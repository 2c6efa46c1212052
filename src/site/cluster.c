/* Weighted k-means (Lloyd 1982), each mean first placed at the farm that is served worst. */
#include "site/cluster.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct clustering {
    const wf_problem *problem;
    const wf_views *views;
    uint8_t *herds;
    double *misfits;         /* for each farm, the squared distance to its herd's mean */
    double *trial;           /* and to the mean in hand */
    double scales[WF_VIEWS]; /* so that near places count as much as far ones */
    double means[WF_HERDS][WF_VIEWS];
} clustering;

static double difference(const wf_views *views, size_t view, size_t farm) {
    return views->others[view][farm] - views->centre[farm];
}

static void set_scales(clustering *state) {
    for (size_t view = 0; view < state->views->count; view++) {
        double most = 0;
        for (size_t i = 0; i < state->problem->farm_count; i++) {
            most = wf_max(most, fabs(difference(state->views, view, i)));
        }
        state->scales[view] = most > 0 ? 1 / most : 0;
    }
}

/* Moves to a herd the farms that are nearer its mean than any before it. */
static void attract(clustering *state, size_t herd) {
    size_t count = state->problem->farm_count;
    double *restrict trial = state->trial;
    for (size_t i = 0; i < count; i++) {
        trial[i] = 0;
    }
    for (size_t view = 0; view < state->views->count; view++) {
        for (size_t i = 0; i < count; i++) {
            double offset = difference(state->views, view, i) - state->means[herd][view];
            offset *= state->scales[view];
            trial[i] += offset * offset;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (herd == 0 || trial[i] < state->misfits[i]) {
            state->misfits[i] = trial[i];
            state->herds[i] = (uint8_t)herd;
        }
    }
}

static void place_at_worst(clustering *state, size_t herd) {
    size_t worst = 0;
    double most = 0;
    for (size_t i = 0; i < state->problem->farm_count; i++) {
        double misfit = state->views->weights[i] * state->misfits[i];
        worst = misfit > most ? i : worst;
        most = wf_max(misfit, most);
    }
    for (size_t view = 0; view < state->views->count; view++) {
        state->means[herd][view] = difference(state->views, view, worst);
    }
}

static void move_means(clustering *state) {
    double weights[WF_HERDS] = {0};
    for (size_t i = 0; i < state->problem->farm_count; i++) {
        double weight = state->views->weights[i];
        if (weight == 0) {
            continue;
        }
        double *mean = state->means[state->herds[i]];
        double pull = weight / (weights[state->herds[i]] += weight);
        for (size_t view = 0; view < state->views->count; view++) {
            mean[view] += pull * (difference(state->views, view, i) - mean[view]);
        }
    }
}

bool wf_cluster(const wf_problem *problem, const wf_views *views, size_t count, uint8_t *herds) {
    const int passes = 5;
    clustering state = {.problem = problem, .views = views, .herds = herds};
    state.misfits = wf_take(problem->space, 2 * problem->farm_count, sizeof *state.misfits);
    if (!state.misfits) {
        return false;
    }
    state.trial = state.misfits + problem->farm_count;
    set_scales(&state);
    for (int pass = 0; pass < passes; pass++) {
        for (size_t herd = 0; herd < count; herd++) {
            if (pass == 0) {
                place_at_worst(&state, herd);
            }
            attract(&state, herd);
        }
        move_means(&state);
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        herds[i] = views->weights[i] > 0 ? herds[i] : WF_HERDS;
    }
    wf_free(state.misfits);
    return true;
}
