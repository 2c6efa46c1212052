/* Elementary functions that give the same bits on every system, to within a few units in the last
 * place of the true value. The C library's differ in their last bits from one system to the next,
 * which would be enough to tip a tie between two routes. These use only operations that IEEE 754
 * rounds correctly. */
#ifndef WF_BASE_ELEMENTARY_H
#define WF_BASE_ELEMENTARY_H

#include <math.h>

#define WF_DEGREE (3.14159265358979323846 / 180) /* in radians */

typedef struct wf_angle {
    double cosine;
    double sine;
} wf_angle;

/* Exact at every right angle. */
wf_angle wf_angle_of(double degrees);

/* In radians, of a sine from 0 to 1. */
double wf_arcsine(double sine);

/* e to the power of minus `x`, which is 0 or more. */
double wf_decay(double x);

static inline double wf_hypotenuse(double x, double y) {
    return sqrt(x * x + y * y);
}

#endif
