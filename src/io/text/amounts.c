/* Noticing columns of numbers that have no role. One of them may hold the weights or the costs
 * under a name that is not known, and counting each as 1 would then be silently wrong. */
#include "io/text/table.h"

#include "base/memory.h"

#include <string.h>
#include <wayfield/dataset.h>

/* A column's tally gains for each number and loses for each other value, so that it is above 0
 * where more than a third of the values so far are numbers. */
enum { FOR_NUMBER = 2, FOR_OTHER = -1, NOT_WATCHED = INT32_MIN };

/* A first column without a title is the index of a data frame. */
static bool might_hold_amount(const wf_text_table *table, int column) {
    const char *title = table->header.fields[column];
    return wf_title_fits_amounts(title) && !wf_table_is_used(table, column) &&
           (column || *wf_plain_name(title).whole.text);
}

wf_status wf_table_watch(wf_text_table *table) {
    table->tallies = wf_allocate(table->header.count, sizeof *table->tallies);
    for (int column = 0; table->tallies && (size_t)column < table->header.count; column++) {
        table->tallies[column] = might_hold_amount(table, column) ? 0 : NOT_WATCHED;
    }
    return table->tallies ? WF_OK : wf_no_memory(table->error);
}

void wf_table_unwatch(wf_text_table *table, int column) {
    table->tallies[column] = NOT_WATCHED;
}

/* Dollars, euros, pounds, and marks of an estimate. */
static const char *skip_sign(const char *text) {
    static const char *const signs[] = {"$", "\xe2\x82\xac", "\xc2\xa3", "<", ">", "~"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        if (!strncmp(text, signs[i], strlen(signs[i]))) {
            text += strlen(signs[i]);
        }
    }
    return text;
}

/* A number or a duration as people type it: with a currency, any marks between its digits, and a
 * unit. */
static bool looks_like_amount(const char *field) {
    field = skip_sign(field);
    if (!wf_is_digit(*field)) {
        return wf_is_number(field);
    }
    const char *rest = field + strspn(field, "0123456789.,:' %");
    /* Two spaces that do not break may group the digits. */
    while (!strncmp(rest, "\xc2\xa0", 2) || !strncmp(rest, "\xe2\x80\xaf", 3)) {
        rest += *rest == '\xc2' ? 2 : 3;
        rest += strspn(rest, "0123456789.,");
    }
    return !*skip_sign(rest) || wf_is_unit(rest) || wf_starts_with(rest, "days ") ||
           wf_is_number(field);
}

void wf_table_tally(wf_text_table *table) {
    for (size_t column = 0; table->tallies && column < table->header.count; column++) {
        if (table->tallies[column] == NOT_WATCHED) {
            continue;
        }
        const char *field = wf_row_field(&table->row, (int)column);
        bool blank = !*field || !strcmp(field, "-");
        if (!blank && !wf_is_missing(field)) {
            table->tallies[column] += looks_like_amount(field) ? FOR_NUMBER : FOR_OTHER;
        }
    }
}

int wf_table_unassigned(const wf_text_table *table, int after) {
    for (int column = after + 1; table->tallies && (size_t)column < table->header.count; column++) {
        if (table->tallies[column] > 0) {
            return column;
        }
    }
    return -1;
}

wf_status wf_table_check_unassigned(const wf_text_table *table, wf_role role, wf_error *error) {
    enum { MOST_NAMED = 4 };
    int first = wf_table_unassigned(table, -1);
    if (first < 0 || wf_table_has(table, role) || wf_table_chose(table, role)) {
        return WF_OK;
    }
    wf_explain(error, "no column is known to hold the %ss, but there are numbers in",
               wf_role_name(role));
    int named = 0;
    for (int column = first; column >= 0 && named < MOST_NAMED; named++) {
        wf_explain_more(error, "%s %s", named ? "," : "", wf_table_title(table, column).text);
        column = wf_table_unassigned(table, column);
    }
    wf_explain_more(error, "; say %s, or %s to count each as 1",
                    wf_column_option(role, table->header.fields[first]).text,
                    wf_column_option(role, "none").text);
    wf_explain_missed_title(table, &table->header, 1U << role, error);
    return WF_INVALID;
}
