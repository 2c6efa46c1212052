/* Whole farms into barns, by threshold accepting (Dueck and Scheuer 1990).
 *
 * An assignment's loss is above the transportation problem's bound by at least the regrets of its
 * options: what their priced losses exceed each farm's least by. So only options of small regret
 * can be in a good one, and the search moves among those. A move sends a farm to another barn,
 * which may pass on one of its own. Barns may be overfilled on the way, at a penalty that grows
 * while they are (Yagiura, Ibaraki and Glover 2004). */
#include "site/capacity/allocation.h"

#include "site/tuning.h"

/* An option that is in play. */
typedef struct move {
    double loss;
    double load;
    uint32_t barn;
    uint32_t rover; /* its farm, among those in play */
    uint32_t option;
} move;

/* A farm that is in play. */
typedef struct rover {
    uint32_t first; /* of its moves */
    uint32_t count;
    uint32_t at;   /* the one that it has made */
    uint32_t best; /* and had, in the best assignment that fits */
} rover;

typedef struct bin {
    double excess; /* of its load over its room; negative if it has some left */
    double penalty;
    uint32_t first; /* of the `arrivals` */
    uint32_t count;
} bin;

typedef struct annealer {
    wf_allocation *plan;
    uint64_t *random;
    move *moves;
    size_t move_count;
    uint32_t *arrivals; /* the moves again, barn by barn */
    rover *rovers;
    size_t rover_count;
    bin *bins;
    size_t overfilled;
    double loss;
    double best_loss;
    double unit_price; /* a usual price of room, above 0 */
} annealer;

/* ---- What is in play ---- */

/* Fills in each option's regret, and returns the greatest that is in play. `spare` has as much
 * room. */
static double find_regrets(const wf_allocation *plan, double gap, double *regrets, double *spare) {
    size_t count = 0;
    for (size_t i = 0; i < plan->master->problem->farm_count; i++) {
        double least = wf_priced_loss(plan, &plan->options[wf_best_option(plan, i, WF_NO_BARN)]);
        for (uint32_t k = plan->starts[i]; k < plan->starts[i + 1]; k++) {
            regrets[k] = wf_priced_loss(plan, &plan->options[k]) - least;
            spare[count] = -regrets[k];
            count += k != plan->choices[i] && regrets[k] <= gap;
        }
    }
    size_t most = WF_OPTIONS_IN_PLAY * (plan->barn_count + 1);
    return count > most ? -wf_nth_greatest(spare, count, most) : gap;
}

/* A farm starts where it leans, if that is in play. */
static void add_rover(annealer *state, size_t farm, const double *regrets, double most_regret,
                      const wf_leaning *leanings) {
    const wf_allocation *plan = state->plan;
    double load = plan->master->problem->farms[farm].load;
    rover added = {.first = (uint32_t)state->move_count};
    bool leans = false;
    for (uint32_t k = plan->starts[farm]; k < plan->starts[farm + 1]; k++) {
        const wf_option *option = &plan->options[k];
        if (regrets[k] > most_regret && k != plan->choices[farm]) {
            continue;
        }
        bool is_leaning = leanings && leanings[farm].column == plan->barns[option->barn].column;
        if (is_leaning || (k == plan->choices[farm] && !leans)) {
            added.at = added.first + added.count;
            leans = is_leaning;
        }
        state->moves[added.first + added.count++] =
            (move){option->loss, load, option->barn, (uint32_t)state->rover_count, k};
    }
    state->loss += state->moves[added.at].loss;
    state->bins[state->moves[added.at].barn].excess += load;
    if (added.count > 1) {
        state->rovers[state->rover_count++] = added;
        state->move_count += added.count;
    }
}

static void list_arrivals(annealer *state) {
    for (size_t k = 0; k < state->move_count; k++) {
        state->bins[state->moves[k].barn].count++;
    }
    uint32_t first = 0;
    for (bin *barn = state->bins; barn <= state->bins + state->plan->barn_count; barn++) {
        barn->first = first;
        first += barn->count;
        barn->count = 0;
    }
    for (uint32_t k = 0; k < state->move_count; k++) {
        bin *barn = &state->bins[state->moves[k].barn];
        state->arrivals[barn->first + barn->count++] = k;
    }
}

/* The mean of the barns' prices, or if none has one, what a little of the gap buys. */
static double usual_price(const annealer *state, double gap) {
    const wf_allocation *plan = state->plan;
    double sum = 0;
    double priced = 0;
    double load = 0;
    for (const wf_barn *barn = plan->barns; barn < plan->barns + plan->barn_count; barn++) {
        sum += barn->price;
        priced += barn->price > 0;
        load += barn->load;
    }
    return priced > 0 ? sum / priced : gap / wf_max(load, WF_MIN_COST);
}

static void start(annealer *state, const wf_leaning *leanings, double gap, double *regrets) {
    const wf_allocation *plan = state->plan;
    size_t farms = plan->master->problem->farm_count;
    double most_regret = find_regrets(plan, gap, regrets, regrets + plan->starts[farms]);
    for (size_t i = 0; i < farms; i++) {
        add_rover(state, i, regrets, most_regret, leanings);
    }
    list_arrivals(state);
    state->unit_price = usual_price(state, gap);
    for (size_t k = 0; k <= plan->barn_count; k++) {
        state->bins[k].excess -= plan->barns[k].room;
        state->bins[k].penalty = plan->barns[k].price + WF_FIRST_PENALTY * state->unit_price;
        state->overfilled += state->bins[k].excess > 0;
    }
}

/* ---- Moves ---- */

static inline double penalty_change(const bin *barn, double added) {
    return barn->penalty * (wf_max(barn->excess + added, 0) - wf_max(barn->excess, 0));
}

static inline void add_load(annealer *state, uint32_t barn, double added) {
    state->overfilled -= state->bins[barn].excess > 0;
    state->bins[barn].excess += added;
    state->overfilled += state->bins[barn].excess > 0;
}

static const move *present(const annealer *state, const move *other) {
    return &state->moves[state->rovers[other->rover].at];
}

static void make_move(annealer *state, const move *next) {
    const move *last = present(state, next);
    add_load(state, last->barn, -next->load);
    add_load(state, next->barn, next->load);
    state->loss += next->loss - last->loss;
    state->rovers[next->rover].at = (uint32_t)(next - state->moves);
}

static void keep_if_best(annealer *state) {
    if (state->overfilled == 0 && state->loss < state->best_loss) {
        state->best_loss = state->loss;
        for (rover *farm = state->rovers; farm < state->rovers + state->rover_count; farm++) {
            farm->best = farm->at;
        }
    }
}

/* What two moves would add together, where the second leaves the barn that the first comes to. */
static double pair_change(const annealer *state, const move *first, const move *second) {
    const move *left = present(state, first);
    const bin *bins = state->bins;
    double change = first->loss - left->loss + second->loss - present(state, second)->loss +
                    penalty_change(&bins[first->barn], first->load - second->load);
    if (second->barn == left->barn) {
        return change + penalty_change(&bins[left->barn], second->load - first->load);
    }
    return change + penalty_change(&bins[left->barn], -first->load) +
           penalty_change(&bins[second->barn], second->load);
}

/* The best move out of a barn, of a few farms from a random place on, to follow one into it. It
 * must add less than `*change`, which it lowers. */
static const move *best_follower(const annealer *state, const move *first, double *change) {
    const bin *barn = &state->bins[first->barn];
    const move *best = NULL;
    size_t place = wf_random_below(state->random, barn->count);
    for (size_t left = wf_min_size(barn->count, WF_FOLLOWERS); left > 0; left--) {
        uint32_t arrival = state->arrivals[barn->first + place];
        place = place + 1 < barn->count ? place + 1 : 0;
        const rover *farm = &state->rovers[state->moves[arrival].rover];
        if (farm->at != arrival) {
            continue;
        }
        for (uint32_t k = farm->first; k < farm->first + farm->count; k++) {
            double together = k == arrival ? INFINITY : pair_change(state, first, &state->moves[k]);
            if (together < *change) {
                *change = together;
                best = &state->moves[k];
            }
        }
    }
    return best;
}

static void try_move(annealer *state, const move *first, double threshold) {
    const move *left = present(state, first);
    if (left == first) {
        return;
    }
    const bin *to = &state->bins[first->barn];
    double leaving =
        first->loss - left->loss + penalty_change(&state->bins[left->barn], -first->load);
    double change = leaving + penalty_change(to, first->load);
    const move *second = NULL;
    if (to->excess + first->load > 0) {
        second = best_follower(state, first, &change);
    }
    double draw = wf_random(state->random);
    if (change <= threshold * draw * draw) {
        make_move(state, first);
        if (second) {
            make_move(state, second);
        }
        keep_if_best(state);
    }
}

static void adapt_penalties(annealer *state) {
    for (size_t k = 0; k < state->plan->barn_count; k++) {
        bin *barn = &state->bins[k];
        if (barn->excess > 0) {
            barn->penalty *= WF_PENALTY_GROWTH;
        } else if (state->overfilled == 0) {
            double price = state->plan->barns[k].price;
            barn->penalty = price + (barn->penalty - price) * WF_PENALTY_DECAY;
        }
    }
}

/* The threshold falls to 0 over the sweeps. While nothing has fitted, some more follow. */
static void cool(annealer *state, size_t sweeps) {
    double load = 0;
    for (size_t k = 0; k < state->move_count; k++) {
        load += state->moves[k].load / (double)state->move_count;
    }
    double draw = wf_random(state->random);
    double first_threshold = WF_FIRST_THRESHOLD * draw * draw * state->unit_price * load;
    size_t sweep = 0;
    for (; sweep < sweeps || (state->best_loss == INFINITY && sweep < sweeps + WF_FITTING_SWEEPS);
         sweep++) {
        double threshold = first_threshold * wf_max(1 - (double)(sweep + 1) / (double)sweeps, 0);
        for (size_t k = 0; k < state->move_count; k++) {
            try_move(state, &state->moves[k], threshold);
        }
        adapt_penalties(state);
    }
    state->plan->master->problem->context->work +=
        WF_WORK_MOVE * (double)(sweep * state->move_count);
}

static double store_best(const annealer *state) {
    wf_allocation *plan = state->plan;
    for (const rover *farm = state->rovers; farm < state->rovers + state->rover_count; farm++) {
        uint32_t option = state->moves[farm->best].option;
        plan->choices[plan->options[option].farm] = option;
    }
    double loss = 0;
    for (size_t i = 0; i < plan->master->problem->farm_count; i++) {
        loss += plan->options[plan->choices[i]].loss;
    }
    return loss;
}

bool wf_anneal(wf_allocation *plan, const wf_leaning *leanings, double bound, double limit,
               size_t sweeps, uint64_t *random, double *loss) {
    wf_context *context = plan->master->problem->context;
    size_t farms = plan->master->problem->farm_count;
    size_t options = plan->starts[farms];
    double *regrets = wf_context_allocate(context, 2 * options + 1, sizeof *regrets);
    annealer state = {
        .plan = plan,
        .moves = wf_context_allocate(context, options, sizeof *state.moves),
        .arrivals = wf_context_allocate(context, options, sizeof *state.arrivals),
        .rovers = wf_context_allocate(context, farms, sizeof *state.rovers),
        .bins = wf_context_allocate(context, plan->barn_count + 1, sizeof *state.bins),
        .best_loss = INFINITY,
    };
    state.random = random;
    bool ok = regrets && state.moves && state.arrivals && state.rovers && state.bins;
    if (ok) {
        start(&state, leanings, limit - bound, regrets);
        keep_if_best(&state);
        cool(&state, state.best_loss > bound + WF_LOSS_ROUNDING * fabs(bound) ? sweeps : 0);
        *loss = state.best_loss < INFINITY ? store_best(&state) : INFINITY;
        context->work += WF_WORK_OPTION * (double)options;
    }
    wf_free(regrets);
    wf_free(state.moves);
    wf_free(state.arrivals);
    wf_free(state.rovers);
    wf_free(state.bins);
    return ok;
}
