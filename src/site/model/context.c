/* The state of one call. */
#include "site/model/context.h"

#include <math.h>

#include "base/error.h"
#include "base/platform/clock.h"

bool wf_context_open(wf_context *context, const wf_site_options *options, wf_error *error) {
    *context = (wf_context){
        .team = wf_team_create(options->threads),
        .pacer = {.monitor = options->monitor},
        .gap = NAN,
        .last_deadline = wf_now() + options->time_limit,
        .error = error,
    };
    return wf_context_allocated(context, context->team != NULL);
}

void wf_context_close(wf_context *context) {
    wf_team_free(context->team);
}

void wf_context_fail(wf_context *context, wf_status status, const wf_error *error) {
    wf_status none = WF_OK;
    bool is_first = atomic_compare_exchange_strong(&context->status, &none, status);
    if (is_first) {
        wf_explain(context->error, "%s", error->text);
    }
}

void wf_context_no_memory(wf_context *context) {
    wf_error error;
    wf_context_fail(context, wf_no_memory(&error), &error);
}

void *wf_context_allocate(wf_context *context, size_t count, size_t size) {
    void *memory = wf_allocate_zeroed(count, size);
    if (!memory) {
        wf_context_no_memory(context);
    }
    return memory;
}

void wf_context_share_time(wf_context *context, double share) {
    double now = wf_now();
    context->deadline = now + (context->last_deadline - now) * share;
    context->stopped = context->interrupted;
    context->gap = NAN;
}

/* The time limit is heeded only once there is an answer. */
static bool is_overdue(const wf_context *context) {
    return context->deadline < INFINITY && !isnan(context->gap) && wf_now() >= context->deadline;
}

bool wf_keep_going(wf_context *context) {
    if (context->status != WF_OK || context->stopped) {
        return false;
    }
    if (is_overdue(context)) {
        context->stopped = true;
        return false;
    }
    context->interrupted = !wf_report(&context->pacer, (wf_progress){.gap = context->gap});
    context->stopped = context->interrupted;
    return !context->stopped;
}

double wf_work_done(const wf_context *context) {
    return context->work + (double)context->probe_work;
}
