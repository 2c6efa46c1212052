/* Round numbers, and numbers as a picture writes them. */
#include "draw/picture.h"

#include <stdio.h>
#include <wayfield/report.h>

double wf_round_number(double limit) {
    double power = pow(10, floor(log10(limit)));
    if (limit >= 5 * power) {
        return 5 * power;
    }
    return limit >= 2 * power ? 2 * power : power;
}

double wf_round_time(double limit) {
    static const double minutes[] = {1, 2, 5, 10, 15, 30, 60, 120, 240, 480, 720};
    if (limit >= WF_DAY) {
        return WF_DAY * wf_round_number(limit / WF_DAY);
    }
    double unit = limit < WF_MINUTE ? 1 : WF_MINUTE; /* the first few serve as seconds too */
    size_t i = sizeof minutes / sizeof *minutes - 1;
    while (i > 0 && minutes[i] * unit > limit) {
        i--;
    }
    return minutes[i] * unit;
}

/* Undoes the caller's locale in a number that printf wrote. */
static wf_short_text with_point(wf_short_text number) {
    for (char *c = number.text; *c; c++) {
        *c = (char)(*c == ',' ? '.' : *c);
    }
    return number;
}

wf_short_text wf_tick_text(double value, double span) {
    wf_short_text number;
    double size = fabs(value);
    int digits = 3 + (span > 0 && size > span ? (int)fmin(9, log10(size / span)) : 0);
    if (size >= 1e6 && size < 1e9) {
        (void)snprintf(number.text, sizeof number.text, "%.*g M", digits, value / 1e6);
    } else {
        int whole_digits = size >= 1 && size < 1e6 ? (int)log10(size + 0.5) + 1 : 0;
        (void)snprintf(number.text, sizeof number.text, "%.*g",
                       digits > whole_digits ? digits : whole_digits, value);
    }
    return with_point(number);
}

wf_short_text wf_cost_text(double cost, bool seconds) {
    wf_short_text result;
    if (seconds) {
        (void)snprintf(result.text, sizeof result.text, "%s",
                       wf_time_text(cost, &(wf_time_buffer){0}));
        return result;
    }
    (void)snprintf(result.text, sizeof result.text, cost >= 1e4 && cost < 1e15 ? "%.0f" : "%.5g",
                   cost);
    return with_point(result);
}

wf_short_text wf_fixed_text(double value, int decimals) {
    wf_short_text number;
    (void)snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
    return with_point(number);
}

wf_short_text wf_share_text(double share) {
    static const double rounding = 1e-12; /* two sums of the same weights may differ by this */
    double percent = 100 * share;
    wf_short_text number;
    if (percent < 1) {
        (void)snprintf(number.text, sizeof number.text, "%.2g%%", percent);
    } else if (share < 1 - rounding) {
        (void)snprintf(number.text, sizeof number.text, "%.1f%%", fmin(percent, 99.9));
    } else {
        (void)snprintf(number.text, sizeof number.text, "100%%");
    }
    return with_point(number);
}
