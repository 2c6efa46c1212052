/* Pacing progress reports by the clock. */
#include "base/progress.h"

#include "base/platform/clock.h"

/* In seconds. wf_monitor promises at most a few hundred reports a second. */
static const double interval = 0.005;

bool wf_report(wf_pacer *pacer, wf_progress progress) {
    if (!pacer->monitor.report) {
        return true;
    }
    double now = wf_now();
    if (now < pacer->next_report) {
        return true;
    }
    bool go_on = pacer->monitor.report(pacer->monitor.context, &progress);
    if (go_on) {
        pacer->next_report = now + interval;
    }
    return go_on;
}
