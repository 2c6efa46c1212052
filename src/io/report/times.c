/* Times for a person to read. */
#include "io/text/words.h"

#include <math.h>
#include <stdio.h>
#include <wayfield/report.h>

static const double minute = 60;
static const double hour = 3600;

/* A count of large units and one of small ones, which is left out if it is 0. */
static void write_pair(wf_time_buffer *buffer, double small_units, const char *large,
                       const char *small) {
    wf_short_text whole = wf_number_text(floor(small_units / minute));
    int rest = (int)fmod(small_units, minute);
    if (rest == 0) {
        (void)snprintf(buffer->text, sizeof buffer->text, "%.24s %s", whole.text, large);
    } else {
        (void)snprintf(buffer->text, sizeof buffer->text, "%.24s %s %d %s", whole.text, large, rest,
                       small);
    }
}

const char *wf_time_text(double seconds, wf_time_buffer *buffer) {
    double tenths = round(10 * seconds) / 10;
    if (tenths < minute || !isfinite(seconds)) {
        (void)snprintf(buffer->text, sizeof buffer->text, "%.24s s", wf_number_text(tenths).text);
    } else if (round(seconds) < hour) {
        write_pair(buffer, round(seconds), "min", "s");
    } else {
        write_pair(buffer, round(seconds / minute), "h", "min");
    }
    return buffer->text;
}
