/* Many routes on many threads. */
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/team.h"
#include "plan/searcher.h"

#include <stdatomic.h>

/* A long query goes in slices of this much work, between which the batch can be stopped. */
enum { SLICE = 1 << 20 };

/* Threads take a few queries at a time. Larger shares contend less, and end less evenly. */
enum { SHARES_PER_THREAD = 256, LARGEST_SHARE = 32 };

/* So many queries show what a batch would take without the hierarchy. A shorter one cannot pay. */
enum { SAMPLED_QUERIES = 6, FEWEST_PAYING_QUERIES = 16 };

typedef struct worker {
    wf_searcher *searcher;
    size_t failed; /* the query that gave `status` and `error`, or SIZE_MAX */
    wf_status status;
    wf_error error;
} worker;

struct wf_batch {
    const wf_map *map;
    wf_team *team;
    worker *workers;

    const wf_batch_job *job;
    wf_route_options options;
    size_t share; /* queries that a thread takes at once */
    bool sliced;  /* the budget in the options is the batch's own */
    atomic_size_t done;
    atomic_bool stopped;
    wf_pacer pacer;
};

wf_status wf_batch_create(const wf_map *map, int threads, wf_batch **batch, wf_error *error) {
    *batch = NULL;
    if (threads < 0) {
        return wf_fail(error, WF_INVALID, "the number of threads must be 0 or more");
    }
    wf_batch *made = wf_calloc(1, sizeof *made);
    if (!made) {
        return wf_no_memory(error);
    }
    made->map = map;
    made->team = wf_team_create(threads);
    made->workers = made->team ? wf_calloc((size_t)wf_team_size(made->team), sizeof(worker)) : NULL;
    wf_status status = made->workers ? WF_OK : wf_no_memory(error);
    for (int i = 0; status == WF_OK && i < wf_team_size(made->team); i++) {
        status = wf_searcher_create(map, &made->workers[i].searcher, error);
    }
    if (status != WF_OK) {
        wf_batch_free(made);
        return status;
    }
    *batch = made;
    return WF_OK;
}

void wf_batch_free(wf_batch *batch) {
    if (batch) {
        for (int i = 0; batch->workers && i < wf_team_size(batch->team); i++) {
            wf_searcher_free(batch->workers[i].searcher);
        }
        wf_free(batch->workers);
        wf_team_free(batch->team);
        wf_free(batch);
    }
}

static bool may_go_on(wf_batch *batch, int thread) {
    wf_progress progress = {(double)batch->done, (double)batch->job->count, NAN};
    if (thread == 0 && !wf_report(&batch->pacer, progress)) {
        batch->stopped = true;
    }
    return !batch->stopped;
}

static bool answer(wf_batch *batch, size_t index, int thread) {
    worker *self = &batch->workers[thread];
    const wf_batch_job *job = batch->job;
    wf_route route;
    wf_status status = wf_find_route(self->searcher, job->starts[index], job->goals[index],
                                     &batch->options, &route, &self->error);
    while (status == WF_OUT_OF_BUDGET && batch->sliced) {
        if (!may_go_on(batch, thread)) {
            return false;
        }
        status = wf_searcher_resume(self->searcher, SLICE, &route, &self->error);
    }
    if (wf_failed(status)) {
        self->failed = index;
        self->status = status;
        return false;
    }
    if (job->costs) {
        job->costs[index] = route.cost;
    }
    if (job->statuses) {
        job->statuses[index] = status;
    }
    return !job->on_route || job->on_route(job->context, index, &route);
}

static bool answer_share(void *context, size_t share, int thread) {
    wf_batch *batch = context;
    size_t first = share * batch->share;
    size_t count = batch->job->count;
    size_t end = first + batch->share < count ? first + batch->share : count;
    for (size_t index = first; index < end; index++) {
        if (!answer(batch, index, thread) || !may_go_on(batch, thread)) {
            return false;
        }
    }
    batch->done += end - first;
    return true;
}

/* Bad queries are left for their turn. False when memory runs out. */
static bool choose_algorithm(wf_batch *batch, const wf_batch_job *job) {
    enum { LONG_QUERIES_PER_MAP = 4 };
    double price = (double)wf_hierarchy_price(batch->map);
    if (batch->options.algorithm != WF_AUTO || batch->options.budget > 0 ||
        job->count < FEWEST_PAYING_QUERIES ||
        (double)job->count * (double)batch->map->node_count < price) {
        return true;
    }
    wf_searcher *searcher = batch->workers[0].searcher;
    wf_route_options brief = batch->options;
    brief.budget = wf_ample_effort(batch->map, job->count);
    uint64_t far = batch->map->node_count / LONG_QUERIES_PER_MAP;
    uint64_t effort = 0;
    size_t done = 0;
    while (done < SAMPLED_QUERIES && effort < SAMPLED_QUERIES * brief.budget) {
        size_t index = (2 * done++ + 1) * job->count / (2 * (size_t)SAMPLED_QUERIES);
        wf_route route;
        wf_reachability_release(&searcher->reachability);
        wf_status status =
            wf_find_route(searcher, job->starts[index], job->goals[index], &brief, &route, NULL);
        if (status == WF_NO_MEMORY) {
            return false;
        }
        effort += status == WF_OUT_OF_BUDGET && route.expanded < far ? far : route.expanded;
    }
    bool chosen = false;
    double saving = wf_hierarchy_saving(batch->map, (double)effort / (double)done);
    bool ok = wf_choose_hierarchy(batch->map, saving * (double)job->count, &chosen);
    batch->options.algorithm = chosen ? WF_HIERARCHY : WF_AUTO;
    return ok;
}

wf_status wf_batch_run(wf_batch *batch, const wf_batch_job *job, const wf_route_options *options,
                       wf_error *error) {
    batch->options = options ? *options : wf_route_defaults();
    wf_status status = wf_check_route_options(batch->map, &batch->options, error);
    if (status != WF_OK) {
        return status;
    }
    if (!choose_algorithm(batch, job)) {
        return wf_no_memory(error);
    }
    int threads = wf_team_size(batch->team);
    for (int i = 0; i < threads; i++) {
        batch->workers[i].failed = SIZE_MAX;
    }
    batch->job = job;
    batch->share = job->count / (SHARES_PER_THREAD * (size_t)threads) + 1;
    batch->share = batch->share < LARGEST_SHARE ? batch->share : LARGEST_SHARE;
    batch->sliced = batch->options.budget == 0;
    batch->options.budget = batch->sliced ? SLICE : batch->options.budget;
    batch->done = 0;
    batch->stopped = false;
    batch->pacer = (wf_pacer){job->monitor, 0};
    size_t shares = (job->count + batch->share - 1) / batch->share;
    /* The other threads might leave this one, which alone reports, nothing to do. */
    bool finished = may_go_on(batch, 0) && wf_team_run(batch->team, shares, answer_share, batch);

    const worker *first = &batch->workers[0];
    for (int i = 1; i < threads; i++) {
        first = batch->workers[i].failed < first->failed ? &batch->workers[i] : first;
    }
    if (first->failed != SIZE_MAX) {
        return wf_fail(error, first->status, "the query at index %zu: %s", first->failed,
                       first->error.text);
    }
    return finished ? WF_OK : WF_INTERRUPTED;
}
