/* Numbers and words in text, the same in every locale. */
#ifndef WF_IO_TEXT_WORDS_H
#define WF_IO_TEXT_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool wf_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool wf_is_ascii(char c) {
    return (unsigned char)c < 0x80;
}

static inline bool wf_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline const char *wf_skip_blanks(const char *text) {
    while (wf_is_blank(*text)) {
        text++;
    }
    return text;
}

static inline char wf_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool wf_is_letter(char c) {
    return wf_lower(c) >= 'a' && wf_lower(c) <= 'z';
}

/* These ignore the letter case of `text`. Their other argument is in lower case. */
bool wf_starts_with(const char *text, const char *start);
bool wf_ends_with(const char *text, const char *end);

/* Whether the first `length` bytes of a name end in one of the space-separated `endings`. */
bool wf_has_ending(const char *name, size_t length, const char *endings);

/* The place of `text` among the space-separated words of `list`, or -1. */
int wf_word_index(const char *text, const char *list);

static inline bool wf_is_one_of(const char *text, const char *list) {
    return wf_word_index(text, list) >= 0;
}

/* Cuts the next blank-separated word out of the text at `*cursor`. NULL when there is none. */
char *wf_next_word(char **cursor);

/* Cuts up to `most` words out of a line. Returns their number, or most + 1 if more follow. */
size_t wf_split_words(char *line, char **words, size_t most);

/* Cuts the blanks off both ends. */
char *wf_trim(char *text);

/* Reads a decimal number, `inf` or `nan`, correctly rounded, and returns its end or NULL. `mark` is
 * accepted as a decimal mark beside the point. */
const char *wf_scan_number(const char *text, char mark, double *value);

/* Whether all of `text` is a number; a finite one; a whole one from 0 to `most`. */
bool wf_parse_number(const char *text, double *value);
bool wf_parse_finite(const char *text, double *value);
bool wf_parse_count(const char *text, size_t most, size_t *value);

/* Returned by value, so that it can stand among the arguments of a printf. */
typedef struct wf_short_text {
    char text[64];
} wf_short_text;

/* A number to 15 significant digits. */
wf_short_text wf_number_text(double value);

/* An id as it was before pandas, NumPy or R saved it as a float: "7" for "7.0" or "7.000e+00". Any
 * other id is itself, except that one whose last digits were lost, as in "1.23457E+11", is NULL. */
const char *wf_whole_id(const char *id, wf_short_text *buffer);

/* The start of a user's text in quotes, fit to be shown in a message. */
wf_short_text wf_quoted(const char *text);

bool wf_is_utf8(const char *text);

/* The bytes of the byte-order mark at the start of a text; 0 without one. */
size_t wf_byte_order_mark_length(const char *text);

/* Whether a text is what some tool writes for a missing value. */
static inline bool wf_is_missing(const char *text) {
    return wf_is_one_of(text, "na nan <na> n/a #n/a null <null> none \\n");
}

/* Whether a text is the label of a row or column of totals. */
static inline bool wf_says_total(const char *text) {
    return wf_is_one_of(text, "total totals sum total: totals: sum:") ||
           wf_ends_with(text, "grand total");
}

/* Whether a spreadsheet would take the text for a formula. */
bool wf_is_formula(const char *text);

#endif
