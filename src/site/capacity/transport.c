/* The transportation problem, by successive shortest paths over the barns.
 *
 * Invariant: each farm's load is where its priced loss is least, and a barn with a price is full at
 * least. Once none is more than full, that is the best sharing. Load leaves a barn that has too
 * much along the cheapest chain of moves that ends at one with room, and the prices rise to match.
 */
#include "site/capacity/allocation.h"

#include <string.h>

#include "site/capacity/exits.h"
#include "site/tuning.h"

/* A barn in the search for a chain. */
typedef struct label {
    double cost;   /* for a unit of load */
    uint32_t from; /* the options between which load moves to get here */
    uint32_t to;
    bool settled;
} label;

typedef struct transport {
    wf_allocation *plan;
    wf_exits exits;
    label *labels;
    uint32_t *touched; /* the barns whose cost is finite */
    size_t touched_count;
    double least_excess; /* less is rounding */
    size_t chains_left;
} transport;

static double load_of(const wf_allocation *plan, const wf_option *option) {
    return plan->master->problem->farms[option->farm].load;
}

static void move_load(wf_allocation *plan, uint32_t from, uint32_t to, double amount) {
    plan->options[from].amount -= amount;
    plan->options[to].amount += amount;
    plan->barns[plan->options[from].barn].load -= amount;
    plan->barns[plan->options[to].barn].load += amount;
}

static void start_at_best(wf_allocation *plan) {
    for (size_t i = 0; i < plan->master->problem->farm_count; i++) {
        plan->choices[i] = wf_best_option(plan, i, WF_NO_BARN);
        wf_option *option = &plan->options[plan->choices[i]];
        option->amount = load_of(plan, option);
        plan->barns[option->barn].load += option->amount;
    }
}

/* ---- Chains ---- */

static bool relax_exits(transport *state, uint32_t index) {
    const wf_allocation *plan = state->plan;
    wf_exits *table = &state->exits;
    if (!wf_list_exits(table, index)) {
        return false;
    }
    double base = state->labels[index].cost - plan->barns[index].price;
    for (uint32_t k = table->firsts[index]; k != 0; k = table->exits[k].next) {
        uint32_t barn = table->exits[k].barn;
        label *next = &state->labels[barn];
        const wf_transfer *best =
            next->settled ? NULL : wf_cheapest_transfer(table, &table->exits[k]);
        double cost = best ? base + best->cost + plan->barns[barn].price : INFINITY;
        if (best && cost < next->cost) {
            state->touched[state->touched_count] = barn;
            state->touched_count += next->cost == INFINITY;
            *next = (label){cost, best->from, best->to, false};
        }
        plan->master->problem->context->work += WF_WORK_CHAIN_EXIT;
    }
    return true;
}

static bool has_room(const transport *state, uint32_t index) {
    const wf_barn *barn = &state->plan->barns[index];
    return barn->price == 0 && barn->room - barn->load > state->least_excess;
}

/* The cheapest barn that is not settled; of equals, one with room. */
static uint32_t next_barn(const transport *state) {
    uint32_t best = WF_NO_BARN;
    double least = INFINITY;
    for (size_t k = 0; k < state->touched_count; k++) {
        uint32_t index = state->touched[k];
        const label *mark = &state->labels[index];
        if (!mark->settled &&
            (mark->cost < least || (mark->cost == least && has_room(state, index)))) {
            best = index;
            least = mark->cost;
        }
    }
    return best;
}

static bool push_along(transport *state, uint32_t source, uint32_t sink) {
    wf_allocation *plan = state->plan;
    const label *labels = state->labels;
    double amount = wf_min(plan->barns[source].load - plan->barns[source].room,
                           plan->barns[sink].room - plan->barns[sink].load);
    for (uint32_t at = sink; at != source; at = plan->options[labels[at].from].barn) {
        amount = wf_min(plan->options[labels[at].from].amount, amount);
    }
    for (uint32_t at = sink; at != source; at = plan->options[labels[at].from].barn) {
        bool arrives = plan->options[labels[at].to].amount <= 0;
        move_load(plan, labels[at].from, labels[at].to, amount);
        if (arrives && !wf_note_arrival(&state->exits, labels[at].to)) {
            return false;
        }
    }
    return true;
}

/* Dijkstra's search, which ends at the farms' caps if nowhere else. False if it is lost in
 * rounding, or on a failure. */
static bool relieve(transport *state, uint32_t source) {
    state->labels[source].cost = 0;
    state->touched[0] = source;
    state->touched_count = 1;
    uint32_t at = source;
    while (at != WF_NO_BARN && !has_room(state, at)) {
        state->labels[at].settled = true;
        at = relax_exits(state, at) ? next_barn(state) : WF_NO_BARN;
    }
    bool moved = at != WF_NO_BARN && push_along(state, source, at);
    double length = moved ? state->labels[at].cost : 0;
    for (size_t k = 0; k < state->touched_count; k++) {
        label *mark = &state->labels[state->touched[k]];
        state->plan->barns[state->touched[k]].price +=
            mark->settled ? wf_max(length - mark->cost, 0) : 0;
        *mark = (label){.cost = INFINITY};
    }
    return moved;
}

static void relieve_all(transport *state) {
    const wf_allocation *plan = state->plan;
    for (uint32_t index = 0; index < plan->barn_count; index++) {
        const wf_barn *barn = &plan->barns[index];
        while (state->chains_left > 0 && barn->load - barn->room > state->least_excess &&
               relieve(state, index)) {
            state->chains_left--;
        }
    }
}

/* ---- The outcome ---- */

/* It holds for any prices. */
static double find_bound(const wf_allocation *plan) {
    double bound = 0;
    for (size_t i = 0; i < plan->master->problem->farm_count; i++) {
        bound += wf_priced_loss(plan, &plan->options[wf_best_option(plan, i, WF_NO_BARN)]);
    }
    for (const wf_barn *barn = plan->barns; barn < plan->barns + plan->barn_count; barn++) {
        bound -= barn->price > 0 ? barn->price * barn->room : 0;
    }
    return bound;
}

static void round_amounts(wf_allocation *plan) {
    for (uint32_t k = 0; k < plan->starts[plan->master->problem->farm_count]; k++) {
        uint32_t *choice = &plan->choices[plan->options[k].farm];
        *choice = plan->options[k].amount > plan->options[*choice].amount ? k : *choice;
    }
}

/* Takes room from each barn that the choices overfill, and says whether there is one. `real` has
 * the barns as they were. */
static bool hold_back_room(wf_allocation *plan, wf_barn *real) {
    for (size_t k = 0; k <= plan->barn_count; k++) {
        real[k].load = 0;
    }
    for (size_t i = 0; i < plan->master->problem->farm_count; i++) {
        const wf_option *option = &plan->options[plan->choices[i]];
        real[option->barn].load += load_of(plan, option);
    }
    bool any = false;
    for (size_t k = 0; k < plan->barn_count; k++) {
        if (real[k].load > real[k].room) {
            wf_barn *barn = &plan->barns[k];
            double held =
                (real[k].room - barn->room) * WF_MARGIN_GROWTH + real[k].load - real[k].room;
            barn->room = wf_positive_part(real[k].room - held);
            any = true;
        }
    }
    return any;
}

/* Among many farms, those of least regret are too small to make up for a large one that is rounded
 * the wrong way. So the chains go on with less room, until the choices fit. */
static bool fit_choices(transport *state) {
    wf_allocation *plan = state->plan;
    size_t count = plan->barn_count + 1;
    wf_barn *real = wf_context_allocate(plan->master->problem->context, count, sizeof *real);
    if (!real) {
        return false;
    }
    memcpy(real, plan->barns, count * sizeof *real);
    for (int round = 0; round < WF_MARGIN_ROUNDS && hold_back_room(plan, real); round++) {
        relieve_all(state);
        round_amounts(plan);
    }
    memcpy(plan->barns, real, count * sizeof *real);
    wf_free(real);
    return true;
}

static bool share_out(transport *state, double limit, double *bound) {
    wf_allocation *plan = state->plan;
    const wf_problem *problem = plan->master->problem;
    start_at_best(plan);
    for (size_t k = 0; k <= plan->barn_count; k++) {
        state->labels[k].cost = INFINITY;
        state->least_excess += WF_LOSS_ROUNDING * plan->barns[k].load;
    }
    relieve_all(state);
    *bound = find_bound(plan);
    round_amounts(plan);
    bool has_many = problem->farm_count > WF_OPTIONS_IN_PLAY * (plan->barn_count + 1);
    return *bound >= limit || problem->divisible || !has_many || fit_choices(state);
}

bool wf_transport(wf_allocation *plan, double limit, double *bound) {
    const wf_problem *problem = plan->master->problem;
    wf_context *context = problem->context;
    transport state = {
        .plan = plan,
        .labels = wf_context_allocate(context, plan->barn_count + 1, sizeof *state.labels),
        .touched = wf_context_allocate(context, plan->barn_count + 2, sizeof *state.touched),
        .chains_left = WF_CHAINS_PER_FARM * (problem->farm_count + plan->barn_count),
    };
    bool ok = wf_exits_open(&state.exits, plan) && state.labels && state.touched &&
              share_out(&state, limit, bound);
    wf_exits_close(&state.exits);
    wf_free(state.labels);
    wf_free(state.touched);
    return ok && context->status == WF_OK;
}
