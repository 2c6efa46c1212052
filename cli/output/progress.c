/* The line of progress. */
#include "output/progress.h"

#include "output/console.h"
#include "system.h"

#include <math.h>

enum { BAR_WIDTH = 30 };

/* Shorter waits would tell more, and flicker more. */
static const double seconds_before_first_line = 0.25;
static const double seconds_between_lines = 0.1;

static void write_bar(char *text, size_t size, double share) {
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < share * (double)BAR_WIDTH ? '#' : '.';
    }
    snprintf(text, size, " [%s] %3.0f%%", bar, 100 * share);
}

static void show(const char *label, const wf_progress *state, double seconds) {
    char bar[LINE_WIDTH] = "";
    if (state->total > 0) {
        write_bar(bar, sizeof bar, fmin(1, state->done / state->total));
    }
    char gap[LINE_WIDTH] = "";
    if (!isnan(state->gap)) {
        snprintf(gap, sizeof gap, "  gap %.3g%%", 100 * state->gap);
    }
    char line[sizeof bar + sizeof gap + LINE_WIDTH];
    snprintf(line, sizeof line, "%s%s%s  %.0f s", label, bar, gap, seconds);
    show_passing_line(line);
}

static bool report(void *context, const wf_progress *state) {
    progress *bar = context;
    double time = now();
    if (time >= bar->next_shown) {
        show(bar->label, state, time - bar->started);
        bar->next_shown = time + seconds_between_lines;
    }
    return !was_interrupted();
}

wf_monitor progress_begin(progress *bar, const char *label) {
    *bar = (progress){.label = label, .started = now(), .next_shown = INFINITY};
    if (is_terminal(stderr)) {
        bar->next_shown = bar->started + seconds_before_first_line;
    }
    return (wf_monitor){report, bar};
}

void progress_end(void) {
    erase_passing_line();
}
