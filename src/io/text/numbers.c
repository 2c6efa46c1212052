/* Decimal numbers to and from text. The C library follows the locale and is slow, so it gets only
 * the rare hard cases, in a form that has no decimal mark. */
#include "io/text/words.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_POWERS = 22, /* a double holds the powers of ten up to this one exactly */
    WHOLE_DIGITS = 19, /* so many always fit in 64 bits */
    MOST_DIGITS = 800, /* a number halfway between two doubles has fewer significant digits */
    SHOWN_DIGITS = 15, /* so many survive the way into a double and back */
    HUGE_EXPONENT = 100000000, /* far past any double's, and far from overflowing a long */
};

static const double powers[EXACT_POWERS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

/* One operation on two exact values is rounded correctly (Clinger, 1990). In a wider type it is
 * rounded twice, which differs only if the first rounding lands halfway between two doubles. */
static bool scale_exactly(uint64_t digits, long exponent, double *value) {
    if (labs(exponent) > EXACT_POWERS) {
        return false;
    }
    double power = powers[labs(exponent)];
    if (digits <= (uint64_t)1 << DBL_MANT_DIG) {
        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
        return true;
    }
    long double wide = exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return LDBL_MANT_DIG >= 64 && (wide == *value || (double)mirrored != mirrored);
}

static double scale_slowly(const char *start, const char *end, long exponent) {
    char plain[MOST_DIGITS + 32] = "0";
    size_t used = 1;
    for (; start < end; start++) {
        if (!wf_is_digit(*start) || (used == 1 && *start == '0')) {
            continue;
        }
        if (used < MOST_DIGITS) {
            plain[used++] = *start;
        } else {
            exponent++;
        }
    }
    (void)snprintf(plain + used, sizeof plain - used, "e%ld", exponent);
    return strtod(plain, NULL);
}

static inline const char *scan_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; wf_is_digit(*text); text++) {
        sum = sum * 10 + (uint64_t)(*text - '0');
    }
    *digits = sum;
    return text;
}

static const char *scan_exponent(const char *text, long *exponent) {
    const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!wf_is_digit(*digit)) {
        return text;
    }
    long size = 0;
    for (; wf_is_digit(*digit); digit++) {
        size = size < HUGE_EXPONENT ? size * 10 + (*digit - '0') : size;
    }
    *exponent += text[1] == '-' ? -size : size;
    return digit;
}

static const char *scan_name(const char *text, double sign, double *value) {
    if (wf_starts_with(text, "inf")) {
        *value = sign * INFINITY;
        return text + strlen(wf_starts_with(text, "infinity") ? "infinity" : "inf");
    }
    *value = NAN;
    return wf_starts_with(text, "nan") ? text + strlen("nan") : NULL;
}

const char *wf_scan_number(const char *text, char mark, double *value) {
    double sign = *text == '-' ? -1 : 1;
    const char *start = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *end = scan_digits(start, &digits);
    long count = end - start;
    long exponent = 0;
    if (*end == '.' || *end == mark) {
        const char *fraction = end + 1;
        end = scan_digits(fraction, &digits);
        exponent = fraction - end;
        count -= exponent;
    }
    if (!count) {
        return scan_name(start, sign, value);
    }
    const char *after = *end == 'e' || *end == 'E' ? scan_exponent(end, &exponent) : end;
    if (count > WHOLE_DIGITS || !scale_exactly(digits, exponent, value)) {
        *value = scale_slowly(start, end, exponent);
    }
    *value *= sign;
    return after;
}

bool wf_parse_number(const char *text, double *value) {
    const char *end = wf_scan_number(text, '.', value);
    return end && !*end;
}

bool wf_parse_finite(const char *text, double *value) {
    return wf_parse_number(text, value) && isfinite(*value);
}

bool wf_parse_count(const char *text, size_t most, size_t *value) {
    uint64_t digits = 0;
    const char *end = scan_digits(text, &digits);
    *value = (size_t)digits;
    return end > text && end - text <= WHOLE_DIGITS && !*end && digits <= most;
}

static wf_short_text scientific_text(double value) {
    wf_short_text local;
    (void)snprintf(local.text, sizeof local.text, "%.15g", value);
    wf_short_text result = {""};
    char *out = result.text;
    for (const char *in = local.text; *in; in++) {
        if (wf_is_digit(*in) || wf_is_letter(*in) || *in == '-' || *in == '+') {
            *out++ = *in;
        } else if (!strchr(result.text, '.')) {
            *out++ = '.';
        }
    }
    return result;
}

wf_short_text wf_number_text(double value) {
    double size = fabs(value);
    if (value == INFINITY) {
        return (wf_short_text){"inf"};
    }
    if (!(size < 1e15) || (size < 1e-4 && size > 0)) {
        return scientific_text(value);
    }
    /* The least such number, 1e-4, has three zeros before its digits. */
    int decimals = size == (double)(uint64_t)size ? 0 : SHOWN_DIGITS + 3;
    while (decimals && size * powers[decimals] >= powers[SHOWN_DIGITS]) {
        decimals--;
    }
    uint64_t digits = (uint64_t)((long double)size * powers[decimals] + 0.5L);
    for (; decimals && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char backwards[32];
    int used = 0;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (decimals && place == decimals) {
            backwards[used++] = '.';
        }
        backwards[used++] = (char)('0' + digits % 10);
    }
    wf_short_text result = {"-"};
    char *out = result.text + (value < 0);
    while (used) {
        *out++ = backwards[--used];
    }
    return result;
}

const char *wf_whole_id(const char *id, wf_short_text *buffer) {
    const char *digits = id + (*id == '-');
    const char *point = digits;
    while (wf_is_digit(*point)) {
        point++;
    }
    if (!*point || point == digits || (*digits == '0' && point > digits + 1)) {
        return id;
    }
    const char *end = *point == '.' ? point + 1 + strspn(point + 1, "0123456789") : point;
    size_t exponent = 0;
    if (*end) {
        if (wf_lower(*end) != 'e' || end[1] != '+' || !wf_parse_count(end + 2, 99, &exponent)) {
            return id;
        }
        /* R leaves out only zeros, up to 15 digits. A spreadsheet, which writes E, rounds. */
        bool spelt_out = end > point && (size_t)(end - point) > exponent;
        if (exponent > SHOWN_DIGITS || (*end == 'E' && !spelt_out)) {
            return NULL;
        }
    } else if (end == point + 1 || strspn(point + 1, "0") < strlen(point + 1)) {
        return id;
    }
    double value = 0;
    if (!wf_parse_finite(id, &value) || value != floor(value) || fabs(value) > 0x1p53) {
        return id;
    }
    (void)snprintf(buffer->text, sizeof buffer->text, "%lld", (long long)value);
    return buffer->text;
}
