/* The reading of short decimal numbers, eight bytes at a time, for the loops over large matrices.
 * It has no branch on the number of digits, which a processor could not predict. */
#ifndef WF_IO_TEXT_DECIMAL_H
#define WF_IO_TEXT_DECIMAL_H

#include "base/cpu.h"
#include "io/text/words.h"

#include <string.h>

/* The number of leading bytes that are 0 to 9, at most 7. Adding 0x76 to any greater byte sets its
 * top bit, unless that is set already. */
WF_INLINE unsigned wf_leading_digits(uint64_t bytes) {
    uint64_t others = ((bytes + 0x7676767676767676U) | bytes) & 0x8080808080808080U;
    return (unsigned)__builtin_ctzll(others | (uint64_t)1 << 63) / 8;
}

/* As wf_scan_number, in a source's text, whose padding makes it safe to read ahead. `*decimals`
 * gets the digits after the mark, 0 without one, or -1 if the number was not a short one. */
WF_INLINE const char *wf_scan_padded(const char *text, char mark, double *value, int *decimals) {
    static const double tens[] = {1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7};
    uint64_t bytes = 0;
    memcpy(&bytes, text, sizeof bytes);
    bytes ^= 0x3030303030303030U; /* turns the characters '0' to '9' into their values */
    unsigned whole = wf_leading_digits(bytes);
    unsigned digits = whole;
    const char *end = text + whole;
    if (*end == '.' || *end == mark) {
        /* The bytes after the mark move down over it. */
        uint64_t before = ((uint64_t)1 << 8 * whole) - 1;
        bytes = (bytes & before) | (bytes >> 8 & ~before);
        digits = wf_leading_digits(bytes);
        end = text + digits + 1;
    }
    if (!digits || digits == 7 || wf_lower(*end) == 'e' ||
        __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) {
        *decimals = -1;
        return wf_scan_number(text, mark, value);
    }
    /* Joins neighbouring digits into pairs, those into fours, and those into the number. */
    bytes <<= 64 - 8 * digits;
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ffU;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffffU;
    *decimals = (int)(digits - whole);
    *value = (int32_t)(bytes * 10000 + (bytes >> 32)) / tens[*decimals];
    return end;
}

#endif
