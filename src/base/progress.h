/* Progress reports to a caller's monitor. */
#ifndef WF_BASE_PROGRESS_H
#define WF_BASE_PROGRESS_H

#include <wayfield/base.h>

/* Calls a monitor no more often than its contract allows. Start from {monitor}. */
typedef struct wf_pacer {
    wf_monitor monitor;
    double next_report;
} wf_pacer;

/* False once the monitor asks to stop. */
bool wf_report(wf_pacer *pacer, wf_progress progress);

#endif
