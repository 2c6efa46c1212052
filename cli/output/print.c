/* Labelled lines. */
#include "output/print.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <wayfield/report.h>

enum { MOST_DECIMALS = 6, MOST_DIGITS = 9, LONGEST_LINE = 1024 };

/* Outside these, fixed decimals would show too few digits, or more than a double has. */
static const double least_fixed = 0.01;
static const double most_fixed = 1e15;

static const double half_of_last_decimal = 5e-7;

static int label_width = 9;

static int decimals_of(double number) {
    if (fabs(number - round(number)) < half_of_last_decimal) {
        return 0;
    }
    double whole_digits = floor(log10(fabs(number) + 1)) + 1;
    return (int)fmax(0, fmin(MOST_DECIMALS, (double)MOST_DIGITS - whole_digits));
}

short_text number_text(double number) {
    short_text result;
    double size = fabs(number);
    if (size >= most_fixed || (size < least_fixed && size > 0)) {
        snprintf(result.text, sizeof result.text, "%.7g", number);
    } else {
        snprintf(result.text, sizeof result.text, "%.*f", decimals_of(number), number);
    }
    return result;
}

short_text cost_text(const workspace *work, double cost) {
    const double minute = 60;
    if (isinf(cost)) {
        return (short_text){"no route"};
    }
    if (!work->about.seconds) {
        return number_text(cost);
    }
    short_text result;
    wf_time_buffer buffer;
    if (cost < minute || cost >= most_fixed) {
        snprintf(result.text, sizeof result.text, "%.4g s", cost);
    } else {
        snprintf(result.text, sizeof result.text, "%.*f s (%s)", decimals_of(cost) > 0, cost,
                 wf_time_text(cost, &buffer));
    }
    return result;
}

short_text length_text(const workspace *work, double length) {
    if (!wf_map_describe(wf_dataset_map(work->dataset)).lonlat) {
        return number_text(length);
    }
    short_text result;
    snprintf(result.text, sizeof result.text, "%.1f m", length);
    return result;
}

short_text point_text(const workspace *work, wf_node node) {
    short_text result;
    wf_point_buffer buffer;
    snprintf(result.text, sizeof result.text, "%s", wf_point_text(work->dataset, node, &buffer));
    return result;
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

void make_room_for_label(const char *label) {
    label_width = (int)fmax(label_width, (double)strlen(label) + 1);
}

int print_label(const char *label) {
    return printf("%-*s ", label_width, label);
}

void print_line(const char *label, const char *format, ...) {
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_label(label);
    print_safely(stdout, text);
    putchar('\n');
}

void print_reading(const workspace *work) {
    if (work->about.reading) {
        print_line("map", "%s", work->about.reading);
    }
}
