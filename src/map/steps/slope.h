/* The slope's part of the step model: what a step's grade does to its price.
 *
 * One evaluation prices a step and the opposite one, and many of them in the lanes of a vector. A
 * single step takes a lane of the same code, and nothing comes from the C library, so every engine
 * has the same bits on every processor. */
#ifndef WF_MAP_STEPS_SLOPE_H
#define WF_MAP_STEPS_SLOPE_H

#include "base/arithmetic.h"
#include "base/vector.h"
#include "map/steps/slope_law.h"

/* Steps along a move, and against it. */
typedef struct wf_both_ways {
    wf_f64s along;
    wf_f64s against;
} wf_both_ways;

/* Steps as they would be on level ground, and the ground as it is. */
typedef struct wf_inclines {
    wf_f64s level;   /* their prices; infinity where walls bar them */
    wf_f64s rise;    /* along the move, in metres */
    wf_f64s run;     /* their lengths, in metres */
    double per_cost; /* the price of a cost of 1 */
} wf_inclines;

/* A polynomial of x, from its highest power down. */
WF_INLINE wf_f64s wf_polynomial(wf_f64s x, const double *terms, int count) {
    wf_f64s sum = wf_f64_all(terms[0]);
#pragma GCC unroll 16
    for (int i = 1; i < count; i++) {
        sum = sum * x + terms[i];
    }
    return sum;
}

/* ---- Tobler's hiking function (1993) ---- */

/* With s the steepness, the factor is exp(3.5 s) uphill. Downhill it is exp(-3.5 s) until the best
 * grade, and then the uphill one over exp(0.35). The series' even and odd terms give both
 * exponentials, to within 3e-13. */
WF_INLINE wf_both_ways wf_tobler_factors(wf_f64s steepness) {
    /* The powers of ln 2, over their factorials. */
    static const double even_terms[] = {7.054911620801123e-09, 1.321548679014431e-06,
                                        0.0001540353039338161, 0.009618129107628477,
                                        0.24022650695910072,   1};
    static const double odd_terms[] = {1.01780860092397e-07, 1.5252733804059841e-05,
                                       0.0013333558146428443, 0.05550410866482158,
                                       0.6931471805599453};
    const double doublings_per_grade = 3.5 * M_LOG2E;
    const double best_descent = 0.05;
    const double descent_discount = 0.7046880897187134;

    /* Adding this rounds to a whole number, and leaves that as an exponent in the low bits. */
    const double exponent_maker = 0x1p52 + 1023;
    wf_f64s doublings = steepness * doublings_per_grade;
    wf_f64s whole = doublings + exponent_maker;
    wf_f64s rest = doublings - (whole - exponent_maker);
    wf_f64s even = wf_polynomial(rest * rest, even_terms, 6);
    wf_f64s odd = wf_polynomial(rest * rest, odd_terms, 5) * rest;
    wf_f64s up = (even + odd) * (wf_f64s)((wf_u64s)whole << 52);
    return (wf_both_ways){
        up, wf_f64_if_less(steepness, wf_f64_all(best_descent), even - odd, up * descent_discount)};
}

/* ---- Langmuir's rule (1984), with the numbers of GRASS's r.walk ---- */

/* The seconds that the ground adds, uphill and downhill. */
WF_INLINE wf_both_ways wf_langmuir_times(wf_f64s steepness, wf_f64s height, wf_f64s run) {
    wf_f64s flat = run * WF_LANGMUIR_PACE;
    wf_f64s descent = height * WF_LANGMUIR_DESCENT;
    wf_f64s steep = wf_f64_all(WF_LANGMUIR_STEEP * WF_GRADE_SLACK);
    return (wf_both_ways){flat + height * WF_LANGMUIR_CLIMB,
                          flat + wf_f64_if_less(steep, steepness, descent, -descent)};
}

/* ---- Tables ---- */

/* The angle of a steepness, in degrees, to within 1e-11. */
WF_INLINE wf_f64s wf_degrees_of(wf_f64s steepness) {
    static const double terms[] = {-1.0 / 27, 1.0 / 25,  -1.0 / 23, 1.0 / 21,  -1.0 / 19,
                                   1.0 / 17,  -1.0 / 15, 1.0 / 13,  -1.0 / 11, 1.0 / 9,
                                   -1.0 / 7,  1.0 / 5,   -1.0 / 3,  1};
    /* The series is summed from the nearest of 0, 45 and 90 degrees. */
    const wf_f64s low = wf_f64_all(M_SQRT2 - 1);
    const wf_f64s high = wf_f64_all(M_SQRT2 + 1);
    wf_f64s sine = wf_f64_if_less(steepness, low, wf_f64_all(0), wf_f64_all(1));
    wf_f64s cosine = wf_f64_if_less(steepness, high, wf_f64_all(1), wf_f64_all(0));
    wf_f64s rest = (steepness * cosine - sine) / (cosine + steepness * sine);
    return 45 * (sine + 1 - cosine) + wf_polynomial(rest * rest, terms, 14) * rest * (180 / M_PI);
}

WF_INLINE double wf_table_factor(const wf_slope_law *law, double at, double bucket) {
    const wf_slope_piece *piece = &law->pieces[law->buckets[(int)bucket]];
    while (piece->to < at) {
        piece++;
    }
    return (piece->to - at) * piece->from_share + (at - piece->from) * piece->to_share;
}

#define WF_FACTOR_IN_LANE(i, unused) wf_table_factor(law, inside[i], buckets[i])

/* The factors at grades or angles; infinity outside the table. */
WF_INLINE wf_f64s wf_table_factors(const wf_slope_law *law, wf_f64s at) {
    wf_f64s inside = wf_f64_min(wf_f64_max(at, wf_f64_all(law->first)), wf_f64_all(law->last));
    wf_f64s buckets = wf_slope_bucket(law, inside);
    wf_f64s factors = {WF_EACH_F64(WF_FACTOR_IN_LANE, )};
    wf_f64s slack = wf_f64_abs(inside) * (WF_GRADE_SLACK - 1);
    return wf_f64_if_less(slack, wf_f64_abs(at - inside), wf_f64_all(INFINITY), factors);
}

/* A price of 0 stays barred by an infinite factor. */
WF_INLINE wf_f64s wf_price_by_table(const wf_slope_law *law, wf_f64s level, wf_f64s at) {
    wf_f64s factors = wf_table_factors(law, at);
    return wf_f64_if_less(factors, wf_f64_all(INFINITY), level * factors, factors);
}

/* ---- Any law ---- */

/* The prices of the steps, unrounded, and infinite where they are barred. `kind` is the law's, and
 * may be a constant. */
WF_INLINE wf_both_ways wf_price_inclines(const wf_slope_law *law, wf_slope kind,
                                         wf_inclines steps) {
    const wf_f64s too_steep = wf_f64_all(law->too_steep);
    wf_f64s height =
        wf_f64_min(wf_f64_abs(steps.rise), wf_f64_all(WF_MAX_COST)); /* NaN gives way */
    wf_f64s steepness = wf_f64_min(height / steps.run, too_steep);
    wf_f64s level = wf_f64_if_less(steepness, too_steep, steps.level, wf_f64_all(INFINITY));
    wf_f64s up = level;
    wf_f64s down = level;
    if (kind == WF_SLOPE_TOBLER) {
        wf_both_ways factors = wf_tobler_factors(steepness);
        up *= factors.along;
        down *= factors.against;
    } else if (kind == WF_SLOPE_LANGMUIR) {
        wf_both_ways times = wf_langmuir_times(steepness, height, steps.run);
        up += times.along * steps.per_cost;
        down += times.against * steps.per_cost;
    } else if (kind == WF_SLOPE_TABLE) {
        wf_f64s at = law->degrees ? wf_degrees_of(steepness) : steepness;
        up = wf_price_by_table(law, level, at);
        down = wf_price_by_table(law, level, -at);
    }
    const wf_f64s zero = {0};
    return (wf_both_ways){wf_f64_if_less(steps.rise, zero, down, up),
                          wf_f64_if_less(zero, steps.rise, down, up)};
}

#endif
