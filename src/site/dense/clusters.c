/* Clusters of farms, each measured by one field that starts from all its members.
 *
 * Give each member a delay, and let the cluster's cost to a site be the least of delay and cost
 * over them. No member's cost is then below the cluster's less its delay, whichever barn it goes
 * to. So a bound for the clusters, less the weighted delays, bounds the whole. The delays have all
 * members reach the incumbent's barns together, which makes that exact there, and nearly so
 * wherever they set out the same way. A step does not shift by a delay, so under covering there are
 * none.
 *
 * What a cluster loses elsewhere depends on the ground: nothing if its members all walk to one
 * road. So clusters are split where random sitings show them to lose most. */
#include "site/dense/dense.h"

#include "site/tuning.h"

bool wf_clusters_open(wf_clusters *clusters, const wf_problem *whole) {
    size_t farms = whole->farm_count;
    *clusters = (wf_clusters){
        .whole = whole,
        .cluster_of = wf_context_allocate(whole->context, farms, sizeof *clusters->cluster_of),
        .delays = wf_context_allocate(whole->context, farms, sizeof *clusters->delays),
        .starts = wf_context_allocate(whole->context, farms + 2, sizeof *clusters->starts),
        .member_slots = wf_context_allocate(whole->context, farms, sizeof *clusters->member_slots),
        .member_delays =
            wf_context_allocate(whole->context, farms, sizeof *clusters->member_delays),
    };
    return whole->context->status == WF_OK;
}

void wf_clusters_close(wf_clusters *clusters) {
    wf_free(clusters->cluster_of);
    wf_free(clusters->delays);
    wf_free(clusters->starts);
    wf_free(clusters->member_slots);
    wf_free(clusters->member_delays);
}

/* ---- Splitting ---- */

/* Of the members' delayed costs to some sites. */
typedef struct spread {
    double weight;
    double sum;
    double least;
    double cut;      /* the members past this leave */
    uint32_t parted; /* for this cluster */
} spread;

typedef struct refining {
    wf_clusters *clusters;
    const wf_problem *whole;
    size_t wanted;
    spread *spreads;
    double *errors;
    double *costs; /* of each farm */
    wf_slot *sites;
    uint64_t random;
} refining;

static bool measure(refining *state, const wf_slot *sites, size_t count) {
    const wf_problem *whole = state->whole;
    if (!wf_measure_with_standing(whole, sites, count, state->costs)) {
        return false;
    }
    for (size_t i = 0; whole->objective->shape == WF_LOSS_LINEAR && i < whole->farm_count; i++) {
        state->costs[i] = wf_min(state->costs[i], whole->farms[i].fallback);
    }
    whole->context->work += WF_WORK_CLUSTER_MEMBER * (double)whole->farm_count;
    return true;
}

/* For now a delay is minus the farm's cost. Only differences within a cluster matter. */
static bool set_delays(refining *state) {
    const wf_problem *whole = state->whole;
    if (whole->objective->shape != WF_LOSS_LINEAR) {
        return true;
    }
    bool ok = measure(state, whole->sites, whole->site_count);
    for (size_t i = 0; ok && i < whole->farm_count; i++) {
        state->clusters->delays[i] = -state->costs[i];
    }
    return ok;
}

/* A farm that reaches none of the sites counts as far past all that do. */
static void find_spreads(refining *state) {
    const wf_clusters *clusters = state->clusters;
    const wf_problem *whole = state->whole;
    double far = 0;
    for (size_t i = 0; i < whole->farm_count; i++) {
        far = state->costs[i] < INFINITY ? wf_max(2 * state->costs[i], far) : far;
    }
    for (size_t k = 0; k < clusters->count; k++) {
        state->spreads[k] = (spread){.least = INFINITY, .cut = INFINITY};
    }
    for (size_t i = 0; i < whole->farm_count; i++) {
        spread *cluster = &state->spreads[clusters->cluster_of[i]];
        double cost = state->costs[i] < INFINITY ? state->costs[i] + clusters->delays[i] : far;
        state->costs[i] = cost;
        cluster->weight += whole->farms[i].weight;
        cluster->sum += whole->farms[i].weight * cost;
        cluster->least = wf_min(cost, cluster->least);
    }
}

static double error_of(const spread *cluster) {
    double error = cluster->sum - cluster->weight * cluster->least;
    return error > WF_FIELD_ERROR * fabs(cluster->sum) ? error : 0;
}

/* Splits the clusters that lose most at the sites last measured, a little below their means.
 * Returns how many. */
static size_t split_worst(refining *state) {
    wf_clusters *clusters = state->clusters;
    size_t count = clusters->count;
    find_spreads(state);
    for (size_t k = 0; k < count; k++) {
        state->errors[k] = error_of(&state->spreads[k]);
    }
    size_t most = wf_min_size((size_t)(WF_SPLIT_SHARE * (double)count) + 1, state->wanted - count);
    double least_error = wf_nth_greatest(state->errors, count, wf_min_size(most, count) - 1);
    for (spread *cluster = state->spreads;
         cluster < state->spreads + count && clusters->count < count + most; cluster++) {
        double error = error_of(cluster);
        if (error >= least_error && error > 0) {
            cluster->cut = cluster->least + WF_SPLIT_POINT * error / cluster->weight;
            cluster->parted = (uint32_t)clusters->count++;
        }
    }
    for (size_t i = 0; i < state->whole->farm_count; i++) {
        const spread *cluster = &state->spreads[clusters->cluster_of[i]];
        clusters->cluster_of[i] =
            state->costs[i] > cluster->cut ? cluster->parted : clusters->cluster_of[i];
    }
    return clusters->count - count;
}

/* Draws one farm from each even stretch of the weight, as a site. Returns how many. */
static size_t draw_sites(refining *state) {
    const wf_problem *whole = state->whole;
    size_t barns = wf_likely_barns(whole);
    double stride = wf_weight_of_farms(whole) / (double)barns;
    double next = stride * wf_random(&state->random);
    double passed = 0;
    size_t count = 0;
    for (size_t i = 0; i < whole->farm_count && count < barns; i++) {
        passed += whole->farms[i].weight;
        if (passed > next) {
            state->sites[count++] = whole->farms[i].slot;
            next = stride * ((double)count + wf_random(&state->random));
        }
    }
    return count;
}

static bool refine(refining *state, const wf_problem *rival) {
    if (!set_delays(state)) {
        return false;
    }
    for (int idle = 0; state->clusters->count < state->wanted && idle < WF_IDLE_SPLITS;
         rival = NULL) {
        size_t count = rival ? rival->site_count : draw_sites(state);
        if (!wf_keep_going(state->whole->context) ||
            !measure(state, rival ? rival->sites : state->sites, count)) {
            return false;
        }
        size_t split = split_worst(state);
        idle += (double)split < WF_SPLIT_SHARE / 2 * (double)state->clusters->count;
    }
    return true;
}

bool wf_refine_clusters(wf_clusters *clusters, size_t wanted, const wf_problem *rival) {
    const wf_problem *whole = clusters->whole;
    size_t most = wf_max_size(wanted, clusters->count);
    refining state = {
        .clusters = clusters,
        .whole = whole,
        .wanted = wanted,
        .spreads = wf_context_allocate(whole->context, most, sizeof *state.spreads),
        .errors = wf_context_allocate(whole->context, most, sizeof *state.errors),
        .costs = clusters->member_delays,
        .sites = wf_context_allocate(whole->context, wf_likely_barns(whole), sizeof *state.sites),
        .random = clusters->count,
    };
    bool ok = state.spreads && state.errors && state.sites && refine(&state, rival);
    wf_free(state.spreads);
    wf_free(state.errors);
    wf_free(state.sites);
    return ok;
}

/* ---- As farms ---- */

/* Numbers the clusters by their first members, so that near ones follow each other, and leaves out
 * any that are empty. Gives each its weight and its first slot. */
static void list_clusters(wf_clusters *clusters, wf_problem *nested) {
    const wf_problem *whole = clusters->whole;
    uint32_t *numbers = clusters->starts;
    for (size_t k = 0; k < clusters->count; k++) {
        numbers[k] = UINT32_MAX;
    }
    for (size_t i = 0; i < whole->farm_count; i++) {
        uint32_t *number = &numbers[clusters->cluster_of[i]];
        if (*number == UINT32_MAX) {
            *number = (uint32_t)nested->farm_count++;
            nested->farms[*number] = (wf_farm){whole->farms[i].slot, .fallback = INFINITY,
                                               .within = whole->farms[i].within};
        }
        clusters->cluster_of[i] = *number;
        nested->farms[*number].weight += whole->farms[i].weight;
        nested->farms[*number].load += whole->farms[i].load;
    }
    clusters->count = nested->farm_count;
}

/* Starts each cluster's delays at 0, and returns their weighted sum. */
static double shift_delays(const wf_clusters *clusters, wf_problem *nested) {
    const wf_problem *whole = clusters->whole;
    double *least = nested->costs;
    for (size_t k = 0; k < clusters->count; k++) {
        least[k] = INFINITY;
    }
    for (size_t i = 0; i < whole->farm_count; i++) {
        least[clusters->cluster_of[i]] =
            wf_min(clusters->delays[i], least[clusters->cluster_of[i]]);
    }
    double offset = 0;
    for (size_t i = 0; i < whole->farm_count; i++) {
        wf_farm *cluster = &nested->farms[clusters->cluster_of[i]];
        clusters->delays[i] -= least[clusters->cluster_of[i]];
        cluster->fallback =
            wf_min(clusters->delays[i] + whole->farms[i].fallback, cluster->fallback);
        offset += whole->farms[i].weight * clusters->delays[i];
    }
    return offset;
}

/* A counting sort. Each cluster's cursor runs from its start to its end, which is the next one's
 * start. */
static void list_members(wf_clusters *clusters) {
    const wf_problem *whole = clusters->whole;
    uint32_t *cursors = clusters->starts + 1;
    for (size_t k = 0; k < clusters->count + 2; k++) {
        clusters->starts[k] = 0;
    }
    for (size_t i = 0; i < whole->farm_count; i++) {
        cursors[clusters->cluster_of[i] + 1]++;
    }
    for (size_t k = 1; k < clusters->count; k++) {
        cursors[k] += cursors[k - 1];
    }
    for (size_t i = 0; i < whole->farm_count; i++) {
        uint32_t place = cursors[clusters->cluster_of[i]]++;
        clusters->member_slots[place] = whole->farms[i].slot;
        clusters->member_delays[place] = clusters->delays[i];
    }
}

double wf_cluster_farms(wf_clusters *clusters, wf_problem *nested) {
    list_clusters(clusters, nested);
    double offset = shift_delays(clusters, nested);
    list_members(clusters);
    nested->clusters = clusters;
    return offset;
}
