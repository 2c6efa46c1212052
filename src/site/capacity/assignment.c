/* The searches add and take away loads as they go, so what they find is checked afresh here. */
#include "site/capacity/assignment.h"

#include <string.h>

static double capacity_of(const wf_problem *problem, const wf_slot *sites, size_t barn) {
    if (barn < problem->standing_count) {
        return problem->standing[barn].capacity;
    }
    return wf_term(&problem->capacities, sites[barn - problem->standing_count]);
}

/* `loads` starts as a zero for each barn. */
static bool fits(const wf_problem *problem, const wf_slot *sites, const uint32_t *barn_of,
                 double *loads) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        uint32_t barn = barn_of[i];
        if (barn == WF_NO_BARN) {
            continue;
        }
        loads[barn] += problem->farms[i].load;
        if (loads[barn] > wf_room(capacity_of(problem, sites, barn))) {
            return false;
        }
    }
    return true;
}

static bool serves_enough(const wf_problem *problem, const uint32_t *barn_of) {
    for (size_t i = 0; problem->objective->serves_all && i < problem->farm_count; i++) {
        if (barn_of[i] == WF_NO_BARN) {
            return false;
        }
    }
    return true;
}

bool wf_offer_assignment(wf_problem *problem, const wf_slot *sites, size_t count,
                         const uint32_t *barn_of, double farms_loss) {
    double loss = INFINITY;
    if (!barn_of || serves_enough(problem, barn_of)) {
        loss = wf_siting_loss(problem, sites, count, farms_loss);
    }
    if (loss >= problem->loss && problem->loss < INFINITY) {
        return true;
    }
    if (!barn_of) {
        wf_set_incumbent(problem, sites, count, fmax(loss, problem->bound));
        return true;
    }
    double *loads =
        wf_context_allocate(problem->context, problem->standing_count + count, sizeof *loads);
    if (!loads) {
        return false;
    }
    if (fits(problem, sites, barn_of, loads)) {
        memmove(problem->barn_of, barn_of, problem->farm_count * sizeof *barn_of);
        wf_set_incumbent(problem, sites, count, loss);
    }
    wf_free(loads);
    return true;
}

bool wf_offer_columns(const wf_master *master, const uint32_t *columns, size_t count,
                      const uint32_t *barn_of, double farms_loss) {
    wf_slot *sites = wf_master_slots(master, columns, count);
    bool ok = sites && wf_offer_assignment(master->problem, sites, count, barn_of, farms_loss);
    wf_free(sites);
    return ok;
}

typedef struct measuring {
    const wf_problem *problem;
    const wf_problem *other;
    double limit;
} measuring;

static bool measure_barn(void *data, size_t barn, wf_probe *probe) {
    const measuring *job = data;
    const wf_problem *problem = job->problem;
    size_t standing = problem->standing_count;
    wf_slot slot =
        barn < standing ? problem->standing[barn].slot : job->other->sites[barn - standing];
    if (!wf_probe_measure(probe, WF_AT_SITES, &slot, 1, job->limit)) {
        return false;
    }
    for (size_t i = 0; i < problem->farm_count; i++) {
        if (job->other->barn_of[i] == barn) {
            problem->costs[i] = wf_probe_cost(probe, problem->farms[i].slot);
        }
    }
    return true;
}

bool wf_try_assignment(wf_problem *problem, const wf_problem *other, double limit) {
    for (size_t i = 0; i < problem->farm_count; i++) {
        problem->costs[i] = INFINITY;
    }
    measuring job = {problem, other, limit * (1 + 2 * problem->oracle->cost_error)};
    return wf_oracle_each(problem->oracle, problem->standing_count + other->site_count,
                          measure_barn, &job) &&
           wf_offer_assignment(problem, other->sites, other->site_count, other->barn_of,
                               wf_farms_loss(problem, problem->costs));
}
