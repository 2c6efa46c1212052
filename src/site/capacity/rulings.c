/* A ruling says that a farm goes to an open column, or that it does not. */
#include "site/capacity/rulings.h"

#include <assert.h>

#include "site/capacity/assignment.h"

double wf_apply_rulings(const wf_master *master, const wf_subproblem *node, uint32_t column,
                        double *values) {
    double room = master->columns[column].room;
    for (const wf_ruling *rule = node->rulings; rule < node->rulings + node->ruling_count; rule++) {
        if (rule->column == column) {
            values[rule->farm] = 0;
            room -= rule->goes ? master->problem->farms[rule->farm].load : 0;
        }
    }
    return wf_max(room, 0);
}

void wf_lift_rulings(const wf_subproblem *node, const double *originals, double *values) {
    for (size_t k = 0; k < node->ruling_count; k++) {
        values[node->rulings[k].farm] = originals[node->rulings[k].farm];
    }
}

void wf_split_by_ruling(wf_subproblem *without, wf_subproblem *with, wf_ruling ruling) {
    ruling.goes = false;
    without->rulings[without->ruling_count++] = ruling;
    ruling.goes = true;
    with->rulings[with->ruling_count++] = ruling;
}

typedef struct choice {
    wf_master *master;
    const wf_subproblem *node;
    double *unsettled; /* for each farm, 1 unless a ruling has given it a barn; else 0 */
    double *ruled;
    uint32_t *barn_of;
} choice;

/* A ruling changes most where a large farm is in doubt. Of the rest, the likely ones come first. */
static double urgency(const wf_farm *farm, const wf_leaning *leaning, uint32_t column) {
    if (leaning->column != column) {
        return -1;
    }
    return farm->load * wf_min(leaning->share, 1 - leaning->share);
}

static bool find_open_pair(const choice *state, const wf_leaning *leanings, wf_ruling *ruling) {
    const wf_master *master = state->master;
    double most = -INFINITY;
    for (size_t k = 0; k < wf_open_count(master, state->node); k++) {
        uint32_t index = wf_open_column(master, state->node, k);
        const wf_column *column = &master->columns[index];
        double room = wf_apply_rulings(master, state->node, index, state->ruled);
        for (size_t place = 0; place < column->count; place++) {
            const wf_entry *entry = &column->entries[place];
            const wf_farm *farm = &master->problem->farms[entry->index];
            double value = urgency(farm, &leanings[entry->index], index);
            if (value > most && state->ruled[entry->index] > 0 && farm->load <= room) {
                most = value;
                *ruling = (wf_ruling){entry->loss, entry->index, index, true};
            }
        }
        wf_lift_rulings(state->node, state->unsettled, state->ruled);
    }
    return most > -INFINITY;
}

/* Widens the radius of each unsettled farm that may have a barn past it. False if none may. */
static bool widen_unsettled(const choice *state) {
    bool any = false;
    for (size_t i = 0; i < state->master->problem->farm_count; i++) {
        if (state->unsettled[i] > 0 && !state->master->radii[i].final) {
            wf_master_widen(state->master, i, 0);
            any = true;
        }
    }
    return any;
}

static bool try_rulings(const choice *state) {
    const wf_master *master = state->master;
    const wf_subproblem *node = state->node;
    double loss = 0;
    for (size_t i = 0; i < master->problem->farm_count; i++) {
        state->barn_of[i] = WF_NO_BARN;
        loss += state->unsettled[i] * master->caps[i];
    }
    for (const wf_ruling *rule = node->rulings; rule < node->rulings + node->ruling_count; rule++) {
        for (uint32_t k = 0; rule->goes && k < wf_open_count(master, node); k++) {
            if (wf_open_column(master, node, k) == rule->column) {
                state->barn_of[rule->farm] = k;
                loss += rule->loss;
            }
        }
    }
    return wf_offer_columns(master, node->opened, node->opened_count, state->barn_of, loss);
}

static bool choose(const choice *state, const wf_leaning *leanings, wf_ruling *ruling,
                   bool *found) {
    const wf_subproblem *node = state->node;
    for (size_t i = 0; i < state->master->problem->farm_count; i++) {
        state->unsettled[i] = state->ruled[i] = 1;
    }
    for (const wf_ruling *rule = node->rulings; rule < node->rulings + node->ruling_count; rule++) {
        if (rule->goes) {
            state->unsettled[rule->farm] = state->ruled[rule->farm] = 0;
        }
    }
    for (;;) {
        *found = find_open_pair(state, leanings, ruling);
        if (*found) {
            return true;
        }
        if (!widen_unsettled(state)) {
            return try_rulings(state);
        }
        if (!wf_master_fill(state->master)) {
            return false;
        }
    }
}

bool wf_next_ruling(wf_master *master, const wf_volume *volume, const wf_subproblem *node,
                    wf_ruling *ruling, bool *found) {
    assert(node->variable_count == 0);
    wf_context *context = master->problem->context;
    size_t count = master->problem->farm_count;
    choice state = {
        .master = master,
        .node = node,
        .unsettled = wf_context_allocate(context, count, sizeof *state.unsettled),
        .ruled = wf_context_allocate(context, count, sizeof *state.ruled),
        .barn_of = wf_context_allocate(context, count, sizeof *state.barn_of),
    };
    bool ok = state.unsettled && state.ruled && state.barn_of &&
              choose(&state, wf_volume_leanings(volume), ruling, found);
    wf_free(state.unsettled);
    wf_free(state.ruled);
    wf_free(state.barn_of);
    return ok;
}
