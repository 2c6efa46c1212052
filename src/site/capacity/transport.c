/* The transportation problem, by successive shortest paths over the barns.
 *
 * Invariant: each farm's load is where its priced loss is least, and a barn with a price is full at
 * least. Once none is more than full, that is the best sharing. Load leaves a barn that has too
 * much along the cheapest chain of moves that ends at one with room, and the prices rise to match.
 */
#include "site/capacity/allocation.h"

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
    label *labels;
    uint32_t *touched; /* the barns whose cost is finite */
    size_t touched_count;
    double least_excess; /* less is rounding */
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

/* ---- Many whole farms at a time ---- */

/* Raises a barn's price until all but one of the farms that do not fit would rather be elsewhere,
 * and sends them there. Returns their number. No farm may be split yet. */
static size_t shed_farms(wf_allocation *plan, uint32_t index) {
    wf_barn *barn = &plan->barns[index];
    size_t count = 0;
    for (size_t k = barn->first; k < barn->end; k++) {
        const wf_option *option = &plan->options[plan->members[k]];
        if (option->amount > 0) {
            const wf_option *other = &plan->options[wf_best_option(plan, option->farm, index)];
            double regret = wf_priced_loss(plan, other) - wf_priced_loss(plan, option);
            plan->items[count++] =
                (wf_item){wf_max(regret, 0), option->amount, .index = plan->members[k]};
        }
    }
    plan->master->problem->context->work += WF_WORK_OPTION * (double)(barn->end - barn->first);
    wf_packing staying = wf_pack_split(plan->items, count, barn->room);
    barn->price += staying.price;
    for (size_t k = staying.taken + 1; k < count; k++) {
        uint32_t from = plan->items[k].index;
        move_load(plan, from, wf_best_option(plan, plan->options[from].farm, index),
                  plan->items[k].load);
    }
    return count - wf_min_size(staying.taken + 1, count);
}

/* A chain moves one farm, so where barns have many it pays to get the prices roughly right first.
 */
static void shed_in_sweeps(wf_allocation *plan) {
    for (int sweep = 0; sweep < WF_SHEDDING_SWEEPS; sweep++) {
        size_t moved = 0;
        for (uint32_t index = 0; index < plan->barn_count; index++) {
            if (plan->barns[index].load > plan->barns[index].room) {
                moved += shed_farms(plan, index);
            }
        }
        if (moved <= plan->barn_count) {
            return;
        }
    }
}

/* ---- Chains ---- */

static void relax_moves(transport *state, uint32_t index) {
    const wf_allocation *plan = state->plan;
    const wf_barn *barn = &plan->barns[index];
    double base = state->labels[index].cost - barn->price;
    for (size_t k = barn->first; k < barn->end; k++) {
        uint32_t from = plan->members[k];
        const wf_option *option = &plan->options[from];
        if (option->amount <= 0) {
            continue;
        }
        double per_load = 1 / load_of(plan, option);
        for (uint32_t to = plan->starts[option->farm]; to < plan->starts[option->farm + 1]; to++) {
            const wf_option *other = &plan->options[to];
            label *next = &state->labels[other->barn];
            double cost =
                base + (other->loss - option->loss) * per_load + plan->barns[other->barn].price;
            if (cost < next->cost && !next->settled) {
                state->touched[state->touched_count] = other->barn;
                state->touched_count += next->cost == INFINITY;
                *next = (label){cost, from, to, false};
            }
        }
    }
    plan->master->problem->context->work +=
        WF_WORK_CHAIN_OPTION * (double)(barn->end - barn->first);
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

static void push_along(transport *state, uint32_t source, uint32_t sink) {
    wf_allocation *plan = state->plan;
    const label *labels = state->labels;
    double amount = wf_min(plan->barns[source].load - plan->barns[source].room,
                           plan->barns[sink].room - plan->barns[sink].load);
    for (uint32_t at = sink; at != source; at = plan->options[labels[at].from].barn) {
        amount = wf_min(plan->options[labels[at].from].amount, amount);
    }
    for (uint32_t at = sink; at != source; at = plan->options[labels[at].from].barn) {
        move_load(plan, labels[at].from, labels[at].to, amount);
    }
}

/* Dijkstra's search, which ends at the farms' caps if nowhere else. False if it is lost in
 * rounding. */
static bool relieve(transport *state, uint32_t source) {
    state->labels[source].cost = 0;
    state->touched[0] = source;
    state->touched_count = 1;
    uint32_t at = source;
    for (; at != WF_NO_BARN && !has_room(state, at); at = next_barn(state)) {
        state->labels[at].settled = true;
        relax_moves(state, at);
    }
    double length = 0;
    if (at != WF_NO_BARN) {
        push_along(state, source, at);
        length = state->labels[at].cost;
    }
    for (size_t k = 0; k < state->touched_count; k++) {
        label *mark = &state->labels[state->touched[k]];
        state->plan->barns[state->touched[k]].price +=
            mark->settled ? wf_max(length - mark->cost, 0) : 0;
        *mark = (label){.cost = INFINITY};
    }
    return at != WF_NO_BARN;
}

static void relieve_all(transport *state) {
    const wf_allocation *plan = state->plan;
    for (size_t k = 0; k <= plan->barn_count; k++) {
        state->labels[k].cost = INFINITY;
        state->least_excess += WF_LOSS_ROUNDING * plan->barns[k].load;
    }
    size_t chains = WF_CHAINS_PER_FARM * (plan->master->problem->farm_count + plan->barn_count);
    for (uint32_t index = 0; index < plan->barn_count; index++) {
        const wf_barn *barn = &plan->barns[index];
        while (chains > 0 && barn->load - barn->room > state->least_excess &&
               relieve(state, index)) {
            chains--;
        }
    }
}

/* ---- The outcome ---- */

/* Rounds the amounts to choices, and returns the bound, which holds for any prices. */
static double settle(wf_allocation *plan) {
    double bound = 0;
    for (size_t i = 0; i < plan->master->problem->farm_count; i++) {
        double least = INFINITY;
        for (uint32_t k = plan->starts[i]; k < plan->starts[i + 1]; k++) {
            least = wf_min(wf_priced_loss(plan, &plan->options[k]), least);
            if (plan->options[k].amount > plan->options[plan->choices[i]].amount) {
                plan->choices[i] = k;
            }
        }
        bound += least;
    }
    for (const wf_barn *barn = plan->barns; barn < plan->barns + plan->barn_count; barn++) {
        bound -= barn->price > 0 ? barn->price * barn->room : 0;
    }
    return bound;
}

bool wf_transport(wf_allocation *plan, double *bound) {
    wf_context *context = plan->master->problem->context;
    transport state = {
        .plan = plan,
        .labels = wf_context_allocate(context, plan->barn_count + 1, sizeof *state.labels),
        .touched = wf_context_allocate(context, plan->barn_count + 2, sizeof *state.touched),
    };
    bool ok = state.labels && state.touched;
    if (ok) {
        start_at_best(plan);
        shed_in_sweeps(plan);
        relieve_all(&state);
        *bound = settle(plan);
    }
    wf_free(state.labels);
    wf_free(state.touched);
    return ok;
}
