/* One source of costs for the whole of siting: the fields of a map, or a plain matrix.
 *
 * Farms and sites are both named by slots (see plan/patch.h). In a matrix a farm's slot is its row
 * and a site's slot is its column. A space also holds what lasts for one call: the threads, the
 * clock, the count of work and the first failure. A function of siting that returns false has been
 * stopped or has failed, and the space says which. */
#ifndef WF_SITE_SPACE_H
#define WF_SITE_SPACE_H

#include <wayfield/site.h>

#include <stdatomic.h>

#include "base/platform/clock.h"
#include "base/platform/threads.h"
#include "base/progress.h"
#include "base/team.h"
#include "site/kernels.h"
#include "site/numbers.h"

/* How far a field's value may lie from the true cost, relative to it. */
#define WF_FIELD_ERROR 3e-7

typedef uint32_t wf_slot;

/* Where a probe starts. Its costs are those of the opposite side. */
typedef enum wf_side { WF_AT_FARMS, WF_AT_SITES } wf_side;

typedef struct wf_space wf_space;

/* The costs around one or more slots. Each worker has one. */
typedef struct wf_probe {
    _Alignas(64) wf_space *space;
    wf_field *field;
    wf_node *sources;
    size_t source_count;
    size_t source_capacity;
    const double *delays; /* NULL, or the cost at which each source of a map starts */
    wf_side side;
    double limit;            /* finite, so that it also tells what is reached at all */
    const uint32_t *patches; /* all others are out of reach */
    size_t patch_count;
    uint64_t work;
    wf_status status;
    wf_error error;
} wf_probe;

struct wf_space {
    const wf_map *map; /* exactly one of these two */
    const wf_cost_matrix *matrix;
    wf_map_info info; /* of a map */
    wf_direction direction;
    bool direct;             /* a matrix or a plain point set, which need no fields */
    size_t patch_count;      /* of sites */
    size_t farm_patch_count; /* the same on a map */
    uint32_t *all_patches;   /* if direct: 0, 1, 2 and so on */
    uint8_t *allowed;        /* for each slot */
    size_t allowed_count;
    double slot_work; /* of a field, for each slot that it reaches */

    const wf_site_kernels *kernels;
    wf_team *team;
    wf_probe *probes; /* one for each worker */
    void *probe_memory;

    wf_pacer pacer;
    double gap; /* what the monitor is told; NaN until there is an answer */
    double deadline;
    bool stopped;
    double work; /* done outside probes */
    wf_status status;
    wf_error *error;
};

/* Start from a zeroed space with its map or matrix and its error. Close it whatever happens. */
bool wf_space_open(wf_space *space, const wf_site_options *options);
void wf_space_close(wf_space *space);

wf_slot wf_space_slot(const wf_space *space, wf_node node);
wf_node wf_space_node(const wf_space *space, wf_slot slot);

/* A zeroed array, or NULL and a failure. Only for the calling thread. */
void *wf_take(wf_space *space, size_t count, size_t size);

/* Passes on whether an allocation succeeded, and records a failure if not. */
bool wf_got(wf_space *space, bool allocated);

/* The first failure of the space or of any probe, between loops. */
wf_status wf_space_status(wf_space *space);

/* Asks the monitor and the clock, and takes note of a failed probe. Only for the calling thread. */
bool wf_go_on(wf_space *space);

/* Work so far, in rough nanoseconds that depend on neither the clock nor the threads. */
double wf_work_done(const wf_space *space);

static inline size_t wf_patches_for(size_t slots) {
    return (slots + WF_PATCH - 1) / WF_PATCH;
}

/* The work of one field over the whole space. */
static inline double wf_field_work(const wf_space *space) {
    return (double)(space->patch_count * WF_PATCH) * space->slot_work;
}

/* Runs a task for each index below `count`, with the probe of its thread. */
typedef bool wf_probe_task(void *context, size_t index, wf_probe *probe);
bool wf_each(wf_space *space, size_t count, wf_probe_task *task, void *context);

/* Measures from the nearest of some slots, up to a limit. */
bool wf_probe_measure(wf_probe *probe, wf_side side, const wf_slot *slots, size_t count,
                      double limit);

/* A cost past the limit comes as it is, or as infinity. */
double wf_probe_cost(const wf_probe *probe, wf_slot slot);
void wf_probe_read(const wf_probe *probe, size_t patch, double costs[WF_PATCH]);

/* In a direct space, the index of the source nearest a slot; WF_NO_SITE if none reaches it. */
uint32_t wf_probe_nearest(const wf_probe *probe, wf_slot slot);

/* As wf_got, for any thread. */
bool wf_probe_got(wf_probe *probe, bool allocated);

/* Guards a patch for the moment that it takes to add to it. */
static inline void wf_lock(atomic_bool *busy) {
    while (atomic_exchange_explicit(busy, true, memory_order_acquire)) {
        wf_thread_yield();
    }
}

static inline void wf_unlock(atomic_bool *busy) {
    atomic_store_explicit(busy, false, memory_order_release);
}

#endif
