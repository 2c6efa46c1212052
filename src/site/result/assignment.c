/* Each farm's nearest barn, and the cost of its route in the map's own numbers.
 *
 * A route is followed only to its first stop, a barn or another farm, so that all of them together
 * take about as many steps as the map has nodes, at worst. Pointer jumping then joins the
 * pieces. */
#include "site/result/result.h"

#include <assert.h>

static void assign_directly(const wf_probe *probe, wf_siting *siting) {
    for (size_t i = 0; i < siting->farm_count; i++) {
        wf_assignment *farm = &siting->farms[i];
        if (!wf_oracle_is_wall(probe->oracle, farm->node)) {
            farm->site = wf_probe_nearest(probe, farm->node);
            farm->cost = wf_probe_cost(probe, farm->node);
        }
    }
}

/* Stops are numbered as the siting's sites, then its farms. */
typedef struct walk {
    const wf_oracle *oracle;
    wf_siting *siting;
    uint32_t *stops; /* for each node, 1 more than its stop, or 0 */
} walk;

/* Of several stops on a node, the first counts. */
static void mark_stops(const wf_siting *siting, uint32_t *stops) {
    for (size_t i = siting->farm_count; i-- > 0;) {
        stops[siting->farms[i].node] = (uint32_t)(siting->site_count + i + 1);
    }
    for (size_t k = siting->site_count; k-- > 0;) {
        stops[siting->sites[k]] = (uint32_t)(k + 1);
    }
}

/* Leaves the stop in the farm's `site`. */
static bool walk_to_stop(void *data, size_t index, int worker) {
    (void)worker;
    const walk *job = data;
    const wf_probe *barns = job->oracle->probes;
    wf_assignment *farm = &job->siting->farms[index];
    wf_node node = farm->node;
    if (wf_probe_cost(barns, wf_oracle_slot(job->oracle, node)) == INFINITY) {
        return true;
    }
    double cost = 0;
    do {
        wf_node next = wf_probe_next(barns, node);
        assert(next != WF_NO_NODE);
        if (next != node) {
            cost += wf_oracle_step_cost(job->oracle, node, next);
        }
        node = next;
    } while (!job->stops[node]);
    /* Each step is legal, and is priced as the field priced it. */
    assert(cost <= wf_probe_cost(barns, wf_oracle_slot(job->oracle, farm->node)) *
                       (1 + 2 * WF_FIELD_ERROR));
    farm->site = job->stops[node] - 1;
    farm->cost = cost;
    return true;
}

/* Each pass at least halves the stops between a farm and its barn. */
static void jump_to_barns(wf_siting *siting) {
    for (bool jumped = true; jumped;) {
        jumped = false;
        for (size_t i = 0; i < siting->farm_count; i++) {
            wf_assignment *farm = &siting->farms[i];
            if (farm->site != WF_NO_SITE && farm->site >= siting->site_count) {
                const wf_assignment *stop = &siting->farms[farm->site - siting->site_count];
                farm->cost += stop->cost;
                farm->site = stop->site;
                jumped = true;
            }
        }
    }
}

bool wf_assign_nearest(const wf_oracle *oracle, wf_siting *siting) {
    if (!wf_probe_measure_barns(oracle->probes, siting->sites, siting->site_count, INFINITY)) {
        return false;
    }
    if (oracle->direct) {
        assign_directly(oracle->probes, siting);
        return true;
    }
    uint32_t *stops = wf_context_allocate(oracle->context, oracle->node_count, sizeof *stops);
    if (!stops) {
        return false;
    }
    mark_stops(siting, stops);
    wf_team_run(oracle->context->team, siting->farm_count, walk_to_stop,
                &(walk){oracle, siting, stops});
    jump_to_barns(siting);
    wf_free(stops);
    return true;
}

bool wf_measure_before(wf_request *request) {
    const wf_site_options *options = request->options;
    if (options->existing_count == 0) {
        return true;
    }
    wf_siting existing = {
        .sites = (wf_node *)options->existing,
        .site_count = options->existing_count,
        .farms = request->farms,
        .farm_count = request->farm_count,
    };
    bool ok = wf_assign_nearest(request->oracle, &existing);
    for (wf_assignment *farm = request->farms; farm < request->farms + request->farm_count;
         farm++) {
        farm->before = farm->cost;
        farm->cost = INFINITY;
        farm->site = WF_NO_SITE;
    }
    return ok;
}
