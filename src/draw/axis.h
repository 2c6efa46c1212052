/* A chart's upright axis: its unit, its round ends and its ticks. */
#ifndef WF_DRAW_AXIS_H
#define WF_DRAW_AXIS_H

#include "draw/picture.h"

typedef struct wf_axis {
    double unit;             /* the value that a tick of 1 stands for */
    wf_short_text unit_name; /* to follow what is measured, such as ", in minutes"; may be empty */
    double step;             /* between ticks, in units */
    double first;            /* the lowest tick, in steps */
    int steps;
    int decimals;
} wf_axis;

/* An axis that holds values of 0 or more. The range may be empty. */
wf_axis wf_axis_for(wf_range values, bool times);

/* How far up a value lies, from 0 to 1. */
double wf_axis_share(const wf_axis *axis, double value);

/* Ticks count from 0 at the bottom to `steps` at the top. */
wf_short_text wf_axis_tick_text(const wf_axis *axis, int tick);

/* In the axis's unit, and a little finer than its ticks. */
wf_short_text wf_axis_value_text(const wf_axis *axis, double value);

#endif
