/* A line of progress on standard error, if that is a terminal and the work is not over in a moment.
 */
#ifndef CLI_OUTPUT_PROGRESS_H
#define CLI_OUTPUT_PROGRESS_H

#include <wayfield/base.h>

typedef struct progress {
    const char *label;
    double started;
    double next_shown;
} progress;

/* The monitor also stops the work once was_interrupted. */
wf_monitor progress_begin(progress *bar, const char *label);
void progress_end(void);

#endif
