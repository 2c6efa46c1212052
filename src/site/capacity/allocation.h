/* The farms of a master, shared out among some open columns: a generalized assignment problem.
 *
 *     allocation   each farm's options
 *     transport    the best sharing if farms could be split, with a price for each barn's room
 *     exits        the cheapest moves between barns, for that
 *     annealing    whole farms, from there */
#ifndef WF_SITE_CAPACITY_ALLOCATION_H
#define WF_SITE_CAPACITY_ALLOCATION_H

#include "site/capacity/volume.h"

/* A farm may go to a barn. */
typedef struct wf_option {
    double loss;
    double amount; /* of its load that does, when it may be split */
    uint32_t farm;
    uint32_t barn;
} wf_option;

typedef struct wf_barn {
    uint32_t column;
    double room;
    double load;
    double price;
    size_t first; /* of its `members` */
    size_t end;
} wf_barn;

/* Zeros, with a master, are an empty one. */
typedef struct wf_allocation {
    wf_master *master;

    /* The standing ones first. One more, with no limit, is where a farm pays its cap. */
    wf_barn *barns;
    size_t barn_count;
    size_t barn_capacity;

    wf_option *options; /* farm by farm; the last of each is its cap */
    size_t option_capacity;
    uint32_t *starts;  /* of each farm's, and one more */
    uint32_t *members; /* the options again, barn by barn */
    size_t member_capacity;
    uint32_t *choices; /* each farm's option; of a split farm, that with the most */
    wf_item *items;    /* working room, for every farm */
} wf_allocation;

/* Close it whatever happens. */
bool wf_allocation_open(wf_allocation *plan, wf_master *master);
void wf_allocation_close(wf_allocation *plan);

/* Lists the options that the farms have with some columns beside the standing ones. */
bool wf_allocation_set(wf_allocation *plan, const uint32_t *columns, size_t count);

/* An option's loss with the price of the room that it takes. */
static inline double wf_priced_loss(const wf_allocation *plan, const wf_option *option) {
    return option->loss +
           plan->barns[option->barn].price * plan->master->problem->farms[option->farm].load;
}

/* A farm's option with the least of that, but for one barn's, which may be WF_NO_BARN. */
static inline uint32_t wf_best_option(const wf_allocation *plan, size_t farm, uint32_t barred) {
    uint32_t best = plan->starts[farm + 1] - 1;
    double least = plan->options[best].loss;
    for (uint32_t k = best; k-- > plan->starts[farm];) {
        double loss = wf_priced_loss(plan, &plan->options[k]);
        bool better = (loss <= least) & (plan->options[k].barn != barred);
        best = better ? k : best;
        least = better ? loss : least;
    }
    return best;
}

/* Sets the prices and the choices. No assignment has less loss than `*bound`. Unless that is below
 * `limit`, it takes no trouble over the choices. */
bool wf_transport(wf_allocation *plan, double limit, double *bound);

/* Looks for whole choices that fit, with a loss below `limit`, in so many sweeps over the options
 * that could be part of them. It starts from the leanings, if there are any. `*loss` is that of the
 * best that it found, and then the choices are those; or infinity. */
bool wf_anneal(wf_allocation *plan, const wf_leaning *leanings, double bound, double limit,
               size_t sweeps, uint64_t *random, double *loss);

#endif
