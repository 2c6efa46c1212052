/* Corridors. The cheapest route through a node is the way there plus the way on, so a corridor is
 * the sum of two fields that run in opposite directions. */
#include "base/error.h"
#include "base/progress.h"
#include "base/team.h"
#include "plan/field.h"
#include "plan/patch.h"

#include <stdatomic.h>

typedef struct corridor corridor;

/* The field of the sources, or that of the targets. */
typedef struct half {
    corridor *whole;
    const wf_node *ends;
    size_t count;
    wf_field_options options;
    wf_field *field;
    int worker;
    atomic_size_t reached;
    wf_status status;
    wf_error error;
} half;

struct corridor {
    const wf_map *map;
    half halves[2];
    wf_pacer pacer;
    atomic_bool stopped;
    double *costs;
    double limit;
    atomic_bool has_route;
};

wf_corridor_options wf_corridor_defaults(void) {
    return (wf_corridor_options){.field = wf_field_defaults()};
}

/* Only the calling thread may report, and does so for both halves. */
static bool report_half(void *context, const wf_progress *progress) {
    half *self = context;
    corridor *whole = self->whole;
    self->reached = (size_t)progress->done;
    double done = (double)(whole->halves[0].reached + whole->halves[1].reached);
    if (self->worker == 0 &&
        !wf_report(&whole->pacer, (wf_progress){done, 2 * progress->total, NAN})) {
        whole->stopped = true;
    }
    return !whole->stopped;
}

static bool compute_half(void *context, size_t index, int worker) {
    corridor *whole = context;
    half *self = &whole->halves[index];
    self->whole = whole;
    self->worker = worker;
    self->options.monitor = (wf_monitor){report_half, self};
    self->status = wf_field_create(whole->map, &self->field, &self->error);
    if (self->status == WF_OK) {
        self->status =
            wf_field_compute(self->field, self->ends, self->count, &self->options, &self->error);
    }
    return true;
}

/* Threads take this many patches at a time, so that few of them share a line of the cache. */
enum { PATCHES_IN_SHARE = 256 };

static bool add_halves(void *context, size_t share, int worker) {
    (void)worker;
    corridor *whole = context;
    const double limit = whole->limit;
    size_t patches = wf_patch_count(whole->map);
    bool has_route = false;
    for (size_t patch = share * PATCHES_IN_SHARE;
         patch < patches && patch / PATCHES_IN_SHARE == share; patch++) {
        double sums[WF_PATCH];
        double onward[WF_PATCH];
        wf_field_read_patch(whole->halves[0].field, patch, sums);
        wf_field_read_patch(whole->halves[1].field, patch, onward);
        for (size_t i = 0; i < WF_PATCH; i++) {
            double sum = sums[i] + onward[i];
            sums[i] = sum <= limit ? sum : INFINITY;
            has_route |= sums[i] < INFINITY;
        }
        wf_store_patch(whole->map, patch, sums, whole->costs);
    }
    if (has_route) {
        whole->has_route = true;
    }
    return true;
}

static wf_status outcome(const corridor *whole, wf_error *error) {
    const half *halves = whole->halves;
    for (int i = 0; i < 2; i++) {
        if (wf_failed(halves[i].status)) {
            return wf_fail(error, halves[i].status, "%s%s", i ? "the targets: " : "",
                           halves[i].error.text);
        }
    }
    return whole->stopped ? WF_INTERRUPTED : WF_OK;
}

static wf_status verdict(const corridor *whole) {
    if (whole->halves[0].status == WF_START_BLOCKED) {
        return WF_START_BLOCKED;
    }
    if (whole->halves[1].status == WF_START_BLOCKED) {
        return WF_GOAL_BLOCKED;
    }
    return whole->has_route ? WF_OK : WF_NO_PATH;
}

wf_status wf_corridor(const wf_map *map, const wf_node *sources, size_t source_count,
                      const wf_node *targets, size_t target_count,
                      const wf_corridor_options *options, double *costs, wf_error *error) {
    wf_corridor_options given = options ? *options : wf_corridor_defaults();
    if (!source_count || !target_count || given.threads < 0) {
        return wf_fail(error, WF_INVALID,
                       "a corridor needs a source, a target and 0 or more threads");
    }
    wf_field_options back = given.field;
    back.direction = given.field.direction == WF_FROM ? WF_TO : WF_FROM;
    back.start_costs = given.target_costs;
    corridor whole = {.map = map,
                      .halves = {{.ends = sources, .count = source_count, .options = given.field},
                                 {.ends = targets, .count = target_count, .options = back}},
                      .pacer = {given.field.monitor, 0},
                      .limit = given.field.max_cost * (1 + WF_VALUE_SLACK)};
    whole.costs = costs;
    wf_team *team = wf_team_create(given.threads == 1 ? 1 : 2);
    if (!team) {
        return wf_no_memory(error);
    }
    wf_team_run(team, 2, compute_half, &whole);
    wf_status status = outcome(&whole, error);
    if (status == WF_OK) {
        size_t shares = (wf_patch_count(map) + PATCHES_IN_SHARE - 1) / PATCHES_IN_SHARE;
        wf_team_run(team, shares, add_halves, &whole);
        status = verdict(&whole);
        for (int i = 0; given.halves && i < 2; i++) {
            bool is_onward = whole.halves[i].options.direction == WF_TO;
            wf_field_distances(whole.halves[i].field, given.halves + is_onward * map->node_count);
        }
    }
    wf_team_free(team);
    wf_field_free(whole.halves[0].field);
    wf_field_free(whole.halves[1].field);
    return status;
}
