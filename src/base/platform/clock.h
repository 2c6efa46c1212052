/* The clock for time limits and progress reports. No answer depends on it otherwise. */
#ifndef WF_BASE_PLATFORM_CLOCK_H
#define WF_BASE_PLATFORM_CLOCK_H

/* Seconds on a clock that never goes back. */
double wf_now(void);

#endif
