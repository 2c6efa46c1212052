/* What lasts for one call of siting: its threads, its clock, its count of work and its first
 * failure. A function of siting that returns false has been stopped or has failed, and the context
 * says which. */
#ifndef WF_SITE_MODEL_CONTEXT_H
#define WF_SITE_MODEL_CONTEXT_H

#include <wayfield/site.h>

#include <stdatomic.h>

#include "base/memory.h"
#include "base/platform/threads.h"
#include "base/progress.h"
#include "base/team.h"

/* What threads write often is kept this far from everything else. */
enum { WF_CACHE_LINE = 64 };

typedef struct wf_context {
    wf_team *team;

    wf_pacer pacer;
    double gap;           /* what the monitor is told; NaN until there is an answer */
    double last_deadline; /* of the whole call */
    double deadline;
    bool stopped;
    bool interrupted; /* by the monitor */

    _Atomic wf_status status;
    wf_error *error;

    /* Probes count in whole numbers, whose sum does not depend on the order of the threads. All
     * other work is counted by the calling thread. */
    _Alignas(WF_CACHE_LINE) atomic_uint_least64_t probe_work;
    double work;
} wf_context;

/* Close it whatever happens. */
bool wf_context_open(wf_context *context, const wf_site_options *options, wf_error *error);
void wf_context_close(wf_context *context);

/* ---- For any thread ---- */

/* Records a failure, unless there has been one. */
void wf_context_fail(wf_context *context, wf_status status, const wf_error *error);
void wf_context_no_memory(wf_context *context);

/* Passes on whether an allocation succeeded, and records a failure if not. */
static inline bool wf_context_allocated(wf_context *context, bool succeeded) {
    if (!succeeded) {
        wf_context_no_memory(context);
    }
    return succeeded;
}

/* A zeroed array, or NULL and a failure. */
void *wf_context_allocate(wf_context *context, size_t count, size_t size);

/* As wf_reserve, and records a failure. With one to spare, even an empty array is not NULL. */
#define wf_context_reserve(context, array, capacity, needed)                                       \
    wf_context_allocated(context, wf_reserve(array, capacity, (needed) + 1))

/* Guards a patch for the moment that it takes to add to it. */
static inline void wf_spin_lock(atomic_bool *busy) {
    while (atomic_exchange_explicit(busy, true, memory_order_acquire)) {
        wf_thread_yield();
    }
}

static inline void wf_spin_unlock(atomic_bool *busy) {
    atomic_store_explicit(busy, false, memory_order_release);
}

/* ---- For the calling thread ---- */

/* Starts a search with a share of the time that is left. */
void wf_context_share_time(wf_context *context, double share);

/* Asks the monitor and the clock. False once they stop the search, or anything has failed. */
bool wf_keep_going(wf_context *context);

/* Work so far, in rough nanoseconds that depend on neither the clock nor the threads. */
double wf_work_done(const wf_context *context);

#endif
