/* Each function reduces its argument to a small range, and sums a Taylor series there. */
#include "base/elementary.h"

#include <stdbool.h>

wf_angle wf_angle_of(double degrees) {
    /* The first power left out is below 1e-19 for an eighth of a turn. */
    enum { LAST_POWER = 18 };
    double turned = remainder(degrees, 360);
    double quarters = round(turned / 90);
    double x = (turned - 90 * quarters) * WF_DEGREE;
    double cosine = 1;
    double sine = 1;
    for (int power = LAST_POWER; power > 0; power -= 2) {
        cosine = 1 - cosine * (x * x / (power * (power - 1)));
        sine = 1 - sine * (x * x / (power * (power + 1)));
    }
    sine *= x;
    if (fabs(quarters) == 2) {
        return (wf_angle){-cosine, 0 - sine};
    }
    if (quarters != 0) {
        return (wf_angle){0 - quarters * sine, quarters * cosine};
    }
    return (wf_angle){cosine, sine};
}

/* For a sine of at most a half. */
static double small_arcsine(double x) {
    /* Term n, from 1, is C(2n, n) / (4^n (2n + 1)). */
    static const double terms[] = {0.16666666666666666,   0.075,
                                   0.044642857142857144,  0.030381944444444444,
                                   0.022372159090909092,  0.017352764423076924,
                                   0.01396484375,         0.011551800896139705,
                                   0.009761609529194078,  0.008390335809616815,
                                   0.0073125258735988454, 0.006447210311889649,
                                   0.005740037670841924,  0.005153309682319905,
                                   0.004660143486915096,  0.004240907093679363,
                                   0.003880964558837669,  0.0035692053938259347,
                                   0.003297059503473485,  0.0030578216492580306,
                                   0.002846178401108942,  0.00265787063820729,
                                   0.0024894486782468836, 0.002338091892111975};
    /* Below a sixteenth, which is 800 km on the Earth, six terms are as good as all. */
    int count = x < 0.0625 ? 6 : (int)(sizeof terms / sizeof *terms);
    double square = x * x;
    double odd = 0;
    double even = 0;
    for (int n = count; n > 0; n -= 2) {
        odd = odd * (square * square) + terms[n - 2];
        even = even * (square * square) + terms[n - 1];
    }
    return x + x * square * (odd + square * even);
}

double wf_arcsine(double sine) {
    if (sine <= 0.5) {
        return small_arcsine(sine);
    }
    return 90 * WF_DEGREE - 2 * small_arcsine(sqrt((1 - sine) / 2));
}

double wf_decay(double x) {
    enum { LAST_POWER = 14 };
    const double underflow = 746;
    /* The logarithm of 2 in two parts, of which the first times any count of halvings is exact. */
    const double log_two_high = 0x1.62e42feep-1;
    const double log_two_low = 0x1.a39ef35793c76p-33;
    if (!(x < underflow)) {
        return 0;
    }
    double halvings = round(x / log_two_high);
    double rest = (halvings * log_two_high - x) + halvings * log_two_low;
    double sum = 1;
    for (int power = LAST_POWER; power > 0; power--) {
        sum = 1 + sum * (rest / power);
    }
    return ldexp(sum, -(int)halvings);
}
