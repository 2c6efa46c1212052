/* Small sums that the C library makes slow or does not have. */
#ifndef WF_BASE_ARITHMETIC_H
#define WF_BASE_ARITHMETIC_H

#include <math.h>

/* Whole numbers below this add exactly in a double. */
#define WF_EXACT 0x1p53

/* Rounds a double, or a vector of them, that is not negative. It gives the same on every processor
 * and needs no rounding instruction. */
#define WF_ROUND(value) (((value) + 0x1p52) - 0x1p52)

/* A caller's limit, eased so that three steps of 0.1 are within 0.3 whatever the doubles say. */
static inline double wf_generous(double limit) {
    return limit * (1 + 1e-9);
}

static inline double wf_min(double a, double b) {
    return a < b ? a : b;
}

static inline double wf_max(double a, double b) {
    return a > b ? a : b;
}

static inline int wf_min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int wf_max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int wf_sign(int value) {
    return (value > 0) - (value < 0);
}

#endif
