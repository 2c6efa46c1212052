/* Local search for the p-center.
 *
 * The worst cost ignores every move but one that helps the worst farm. So the search lowers the
 * strain instead: the sum of the farms' costs to a high power, which is a p-median's loss. The
 * power rises in stages, so that the barns first spread evenly and then close in on the worst.
 *
 * Each move measures one new site and makes its best swap. A nudge takes a site near a barn. A jump
 * takes one near a strained farm, for which any barn may make way. */
#include "site/cover/cover.h"

#include <assert.h>

#include "site/median/swaps.h"
#include "site/tuning.h"

typedef struct proposal {
    uint32_t column; /* a spare one, which it fills */
    wf_side side;
    wf_slot from;
    double reach; /* the site is within this cost of there */
    uint64_t random;
    bool found;
} proposal;

typedef struct easing {
    wf_problem *problem;
    wf_master master; /* has a column for each barn and each proposal, with strains as losses */
    wf_swaps swaps;
    proposal proposals[WF_MOVES_AT_ONCE];
    wf_ranked *reached; /* for each thread, room for every farm */
    wf_slot *sites;
    uint64_t *random;

    /* For one stage. */
    int doublings; /* of the power */
    double unit;   /* the cost whose strain is 1 */
    double stride; /* of a nudge */
} easing;

static double strain_of(const easing *state, double cost) {
    double strain = wf_max(cost / state->unit, WF_LEAST_STRAINED);
    for (int k = 0; k < state->doublings; k++) {
        strain *= strain;
    }
    return strain;
}

static double cost_of(const easing *state, double strain) {
    for (int k = 0; k < state->doublings; k++) {
        strain = sqrt(strain);
    }
    return strain * state->unit;
}

/* ---- Columns ---- */

static bool fill_column(const easing *state, wf_column *column, wf_probe *probe) {
    const wf_problem *problem = state->problem;
    size_t worker = (size_t)(probe - problem->oracle->probes);
    wf_ranked *reached = state->reached + worker * problem->farm_count;
    if (!wf_probe_measure(probe, WF_AT_SITES, &column->slot, 1, WF_STRAIN_REACH * state->unit)) {
        return false;
    }
    size_t count = wf_list_reached(problem, probe, reached);
    if (!wf_context_reserve(problem->context, column->entries, column->capacity, count)) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        column->entries[k] = (wf_entry){strain_of(state, reached[k].value), reached[k].index};
    }
    column->count = count;
    return true;
}

static bool fill_open_column(void *data, size_t barn, wf_probe *probe) {
    const easing *state = data;
    return fill_column(state, &state->master.columns[state->swaps.open[barn]], probe);
}

/* Draws evenly from the allowed slots that the probe reaches, but for its source. */
static bool draw_slot(const wf_probe *probe, uint64_t *random, wf_slot *drawn) {
    size_t seen = 0;
    double next = 1; /* how many will have been seen when the next is taken (Vitter 1985) */
    for (size_t k = 0; k < probe->patch_count; k++) {
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (wf_slot i = 0; i < WF_PATCH; i++) {
            wf_slot slot = probe->patches[k] * WF_PATCH + i;
            seen += costs[i] <= probe->limit && probe->oracle->allowed[slot];
            if ((double)seen >= next) {
                *drawn = slot;
                next = floor((double)seen / (1 - wf_random(random))) + 1;
            }
        }
    }
    return seen > 0;
}

static bool is_taken(const easing *state, wf_slot slot) {
    for (size_t k = 0; k < state->swaps.count; k++) {
        if (state->master.columns[state->swaps.open[k]].slot == slot) {
            return true;
        }
    }
    return false;
}

static bool measure_proposal(void *data, size_t index, wf_probe *probe) {
    easing *state = data;
    proposal *move = &state->proposals[index];
    wf_slot slot = 0;
    if (!wf_probe_measure(probe, move->side, &move->from, 1, move->reach)) {
        return false;
    }
    move->found = draw_slot(probe, &move->random, &slot) && !is_taken(state, slot);
    state->master.columns[move->column].slot = slot;
    return !move->found || fill_column(state, &state->master.columns[move->column], probe);
}

/* ---- Moves ---- */

/* Draws farms at even steps of strain. Each moves its barn, or asks for one. */
static void propose(easing *state) {
    const wf_swaps *swaps = &state->swaps;
    const wf_problem *problem = state->problem;
    double step = swaps->loss / WF_MOVES_AT_ONCE;
    double wanted = step * wf_random(state->random);
    size_t farm = 0;
    uint32_t column = 0;
    for (proposal *move = state->proposals; move < state->proposals + WF_MOVES_AT_ONCE; move++) {
        for (; farm + 1 < problem->farm_count && wanted > swaps->services[farm].nearest; farm++) {
            wanted -= swaps->services[farm].nearest;
        }
        wanted += step;
        while (wf_is_among(column, swaps->open, swaps->count)) {
            column++;
        }
        wf_service_of_farm service = swaps->services[farm];
        *move = (proposal){column++,
                           WF_AT_FARMS,
                           problem->farms[farm].slot,
                           cost_of(state, service.nearest),
                           wf_random_bits(state->random),
                           false};
        if (problem->oracle->metric && service.barn < swaps->count &&
            wf_random(state->random) > WF_JUMP_SHARE) {
            move->side = WF_AT_SITES;
            move->from = state->master.columns[swaps->open[service.barn]].slot;
            move->reach = state->stride;
        }
    }
}

static double worst_strain(const easing *state) {
    double worst = 0;
    for (size_t i = 0; i < state->problem->farm_count; i++) {
        worst = wf_max(state->swaps.services[i].nearest, worst);
    }
    return worst;
}

/* Keeps the barns in hand if their worst strain is the least so far. */
static void note_best(easing *state, double *least_strain, size_t *count) {
    const wf_swaps *swaps = &state->swaps;
    double worst = worst_strain(state);
    if (worst < *least_strain) {
        *least_strain = worst;
        *count = swaps->count;
        for (size_t k = 0; k < swaps->count; k++) {
            state->sites[k] = state->master.columns[swaps->open[k]].slot;
        }
    }
}

/* Nudges lengthen while they succeed, or find no other site. */
static void take_moves(easing *state, double temperature) {
    wf_swaps *swaps = &state->swaps;
    for (const proposal *move = state->proposals; move < state->proposals + WF_MOVES_AT_ONCE;
         move++) {
        double allowance =
            temperature * wf_random(state->random) * swaps->loss / (double)swaps->most;
        bool taken = move->found && !is_taken(state, state->master.columns[move->column].slot) &&
                     wf_swaps_try(swaps, move->column, allowance);
        if (move->side == WF_AT_SITES) {
            state->stride *= taken || !move->found ? WF_NUDGE_GROWTH : WF_NUDGE_SHRINK;
            state->stride = fmin(state->stride, state->unit);
        }
    }
}

/* ---- Stages ---- */

static bool start_stage(easing *state, double worst_cost) {
    const wf_problem *problem = state->problem;
    state->unit = worst_cost;
    double prohibitive = WF_STRANDED_STRAIN * strain_of(state, WF_STRAIN_REACH * worst_cost);
    for (size_t i = 0; i < problem->farm_count; i++) {
        state->master.caps[i] = fmin(strain_of(state, problem->farms[i].fallback), prohibitive);
    }
    if (!wf_oracle_each(problem->oracle, state->swaps.count, fill_open_column, state)) {
        return false;
    }
    wf_swaps_evaluate(&state->swaps);
    return true;
}

/* The strains give the worst cost but for rounding, so a better one is measured afresh. */
static bool run_stage(easing *state, size_t moves, double temperature) {
    wf_problem *problem = state->problem;
    double least_strain = INFINITY;
    size_t count = 0;
    bool ok = true;
    for (size_t made = 0; ok && made < moves && !wf_out_of_work(problem);
         made += WF_MOVES_AT_ONCE) {
        propose(state);
        ok = wf_oracle_each(problem->oracle, WF_MOVES_AT_ONCE, measure_proposal, state);
        if (ok) {
            take_moves(state, temperature * (1 - (double)made / (double)moves));
            note_best(state, &least_strain, &count);
        }
    }
    bool improved = cost_of(state, least_strain) < problem->loss;
    return (!improved || wf_try_sites(problem, state->sites, count)) && ok;
}

static bool ease(easing *state, size_t moves) {
    const wf_problem *problem = state->problem;
    for (uint32_t k = 0; k < problem->barns + WF_MOVES_AT_ONCE; k++) {
        if (!wf_master_add(&state->master,
                           problem->sites[wf_min_size(k, problem->site_count - 1)])) {
            return false;
        }
    }
    for (uint32_t k = 0; k < problem->site_count; k++) {
        state->swaps.open[state->swaps.count++] = k;
    }
    double worst = problem->loss;
    state->stride = WF_FIRST_NUDGE * worst;
    double temperature = WF_STRAIN_TEMPERATURE;
    for (int stage = 0; stage < WF_STRAIN_STAGES && worst > 0 && !wf_finished(problem); stage++) {
        state->doublings = WF_FIRST_DOUBLINGS + stage / WF_STAGES_PER_DOUBLING;
        if (!start_stage(state, worst) || !run_stage(state, moves * problem->barns, temperature)) {
            return false;
        }
        worst = cost_of(state, worst_strain(state));
        temperature *= WF_COOLING;
    }
    return true;
}

bool wf_ease_worst_cost(wf_problem *problem, size_t moves, uint64_t *random) {
    assert(!problem->capacitated && problem->site_count > 0);
    wf_context *context = problem->context;
    easing state = {
        .problem = problem,
        .reached = wf_context_allocate(context, wf_team_size(context->team) * problem->farm_count,
                                       sizeof *state.reached),
        .sites = wf_context_allocate(context, problem->barns, sizeof *state.sites),
    };
    state.random = random;
    bool ok = wf_master_open(&state.master, problem) &&
              wf_swaps_open_empty(&state.swaps, &state.master, problem->barns) && state.reached &&
              state.sites && ease(&state, moves);
    wf_swaps_close(&state.swaps);
    wf_master_close(&state.master);
    wf_free(state.reached);
    wf_free(state.sites);
    return ok;
}
