/* A chart's upright axis: its unit, its round ends and its ticks. */
#include "draw/axis.h"

#include <stdio.h>

enum { FEWEST_STEPS = 4 }; /* a round step then gives at most a dozen */

/* An axis starts at 0 if that adds less than this share of its height, and if the values are alike
 * to within `flat`: spread over the whole height, their rounding would pass for a trend. */
static const double near_zero = 0.25;
static const double flat = 1e-7;

/* Above the greatest value, as a share of the range, for the figure that is written there. */
static const double headroom = 0.08;

static void set_unit(wf_axis *axis, double unit, const char *name) {
    axis->unit = unit;
    (void)snprintf(axis->unit_name.text, sizeof axis->unit_name.text, ", in %.40s", name);
}

/* A power of 1,000 for numbers that would be long without one. */
static void choose_power(wf_axis *axis, double greatest, const char *of) {
    static const char *const names[] = {"thousands", "millions", "billions", "trillions"};
    int power = (int)floor(log10(greatest) / 3);
    wf_short_text name;
    if (power >= 1 && power <= (int)(sizeof names / sizeof *names)) {
        (void)snprintf(name.text, sizeof name.text, "%s%s%s", names[power - 1], *of ? " of " : "",
                       of);
    } else {
        (void)snprintf(name.text, sizeof name.text, "units of 1e%d%s%s", 3 * power, *of ? " " : "",
                       of);
    }
    set_unit(axis, pow(1000, power), name.text);
}

static void choose_unit(wf_axis *axis, double greatest, bool times) {
    static const wf_range plain = {1e-2, 1e5};
    axis->unit = 1;
    if (times && greatest >= 2 * WF_MINUTE && greatest < plain.high * WF_HOUR) {
        bool hours = greatest > 5 * WF_HOUR;
        set_unit(axis, hours ? WF_HOUR : WF_MINUTE, hours ? "hours" : "minutes");
    } else if (greatest < plain.low || greatest >= plain.high) {
        choose_power(axis, greatest, times ? "seconds" : "");
    } else if (times) {
        set_unit(axis, 1, "seconds");
    }
}

wf_axis wf_axis_for(wf_range values, bool times) {
    if (!(values.high >= WF_MIN_COST * WF_MIN_COST)) {
        values = (wf_range){0, 1 / (1 + 2 * headroom)};
    }
    if (values.low < near_zero * values.high || values.high - values.low < flat * values.high) {
        values.low = 0;
    }
    wf_axis axis = {0};
    choose_unit(&axis, values.high, times);
    double low = values.low / axis.unit;
    double high = values.high / axis.unit;
    high += headroom * (high - low);
    axis.step = wf_round_number((high - low) / (double)FEWEST_STEPS);
    axis.first = fmax(0, floor((low - headroom * (high - low) / 2) / axis.step));
    axis.steps = (int)(ceil(high / axis.step) - axis.first);
    axis.decimals = (int)fmax(0, ceil(-log10(1.5 * axis.step))); /* 1.5 is clear of any rounding */
    return axis;
}

double wf_axis_share(const wf_axis *axis, double value) {
    return (value / axis->unit / axis->step - axis->first) / axis->steps;
}

wf_short_text wf_axis_tick_text(const wf_axis *axis, int tick) {
    return wf_fixed_text((axis->first + tick) * axis->step, axis->decimals);
}

wf_short_text wf_axis_value_text(const wf_axis *axis, double value) {
    int decimals = (int)fmax(0, ceil(-log10(axis->step / 40)));
    return wf_fixed_text(value / axis->unit, value == 0 ? 0 : decimals);
}
