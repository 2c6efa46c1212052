/* Weighted k-means (Lloyd 1982), each mean first placed at the farm that fits the others worst. */
#include "site/single/kmeans.h"

#include <assert.h>

typedef struct clustering {
    const wf_problem *problem;
    const wf_features *features;
    uint8_t *clusters;
    double *distances;     /* for each farm, the squared distance to its cluster's mean */
    double *new_distances; /* and to the mean in hand */
    double scales[WF_CLUSTER_FEATURES]; /* so that near places count as much as far ones */
    double means[WF_MOST_CLUSTERS][WF_CLUSTER_FEATURES];
} clustering;

static double feature_of(const wf_features *features, size_t feature, size_t farm) {
    return features->costs[feature][farm] - features->origin_costs[farm];
}

static void set_scales(clustering *state) {
    for (size_t feature = 0; feature < state->features->count; feature++) {
        double most = 0;
        for (size_t i = 0; i < state->problem->farm_count; i++) {
            most = wf_max(most, fabs(feature_of(state->features, feature, i)));
        }
        state->scales[feature] = most > 0 ? 1 / most : 0;
    }
}

/* Moves to a cluster the farms that are nearer its mean than any before it. */
static void attract(clustering *state, size_t cluster) {
    size_t count = state->problem->farm_count;
    double *restrict new_distances = state->new_distances;
    for (size_t i = 0; i < count; i++) {
        new_distances[i] = 0;
    }
    for (size_t feature = 0; feature < state->features->count; feature++) {
        for (size_t i = 0; i < count; i++) {
            double offset =
                feature_of(state->features, feature, i) - state->means[cluster][feature];
            offset *= state->scales[feature];
            new_distances[i] += offset * offset;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (cluster == 0 || new_distances[i] < state->distances[i]) {
            state->distances[i] = new_distances[i];
            state->clusters[i] = (uint8_t)cluster;
        }
    }
}

static void place_at_worst(clustering *state, size_t cluster) {
    size_t worst = 0;
    double most = 0;
    for (size_t i = 0; i < state->problem->farm_count; i++) {
        double distance = state->features->weights[i] * state->distances[i];
        worst = distance > most ? i : worst;
        most = wf_max(distance, most);
    }
    for (size_t feature = 0; feature < state->features->count; feature++) {
        state->means[cluster][feature] = feature_of(state->features, feature, worst);
    }
}

static void move_means(clustering *state) {
    double weights[WF_MOST_CLUSTERS] = {0};
    for (size_t i = 0; i < state->problem->farm_count; i++) {
        double weight = state->features->weights[i];
        if (weight == 0) {
            continue;
        }
        double *mean = state->means[state->clusters[i]];
        weights[state->clusters[i]] += weight;
        double pull = weight / weights[state->clusters[i]];
        for (size_t feature = 0; feature < state->features->count; feature++) {
            mean[feature] += pull * (feature_of(state->features, feature, i) - mean[feature]);
        }
    }
}

bool wf_kmeans(const wf_problem *problem, const wf_features *features, size_t count,
               uint8_t *clusters) {
    assert(count <= WF_MOST_CLUSTERS);
    clustering state = {.problem = problem, .features = features, .clusters = clusters};
    state.distances =
        wf_context_allocate(problem->context, 2 * problem->farm_count, sizeof *state.distances);
    if (!state.distances) {
        return false;
    }
    state.new_distances = state.distances + problem->farm_count;
    set_scales(&state);
    for (int pass = 0; pass < WF_KMEANS_PASSES; pass++) {
        for (size_t cluster = 0; cluster < count; cluster++) {
            if (pass == 0) {
                place_at_worst(&state, cluster);
            }
            attract(&state, cluster);
        }
        move_means(&state);
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        clusters[i] = features->weights[i] > 0 ? clusters[i] : WF_NO_CLUSTER;
    }
    wf_free(state.distances);
    return true;
}
