/* The one place that gives columns their roles, and that notices those left without one. */
#include "io/text/table.h"

#include "base/memory.h"
#include "base/platform/strings.h"

#include <limits.h>
#include <string.h>

typedef struct matching {
    int columns[WF_ROLES];
    int twins[WF_ROLES];          /* a second column of the same name, or -1 */
    wf_choice *choices[WF_ROLES]; /* that settled the role */
} matching;

static wf_choice *next_choice(const wf_text_table *table, const wf_choice *after) {
    const wf_source *source = table->source;
    wf_choice *choice = wf_next_choice(source->choices, WF_CHOICE_COLUMN, source->path, after);
    while (choice && !(table->schema->roles >> choice->role & 1)) {
        choice = wf_next_choice(source->choices, WF_CHOICE_COLUMN, source->path, choice);
    }
    return choice;
}

static bool is_none(const wf_choice *choice) {
    return wf_is_one_of(choice->value, "none");
}

/* Letter case counts only where two titles differ in nothing else. */
static void match_choice(const wf_row *titles, wf_choice *choice, matching *match) {
    int *column = &match->columns[choice->role];
    for (int exact = 1; exact >= 0 && *column < 0 && !is_none(choice); exact--) {
        for (size_t i = 0; i < titles->count; i++) {
            if (!(exact ? strcmp : wf_strcasecmp)(titles->fields[i], choice->value)) {
                *(*column < 0 ? column : &match->twins[choice->role]) = (int)i;
            }
        }
    }
    if (*column >= 0 || is_none(choice)) {
        match->choices[choice->role] = choice;
    }
}

static bool has_role(const int *columns, int column) {
    for (wf_role role = 0; role < WF_ROLES; role++) {
        if (columns[role] == column) {
            return true;
        }
    }
    return false;
}

static matching match_titles(const wf_text_table *table, const wf_row *titles) {
    matching match = {.choices = {NULL}};
    memset(match.columns, -1, sizeof match.columns);
    memset(match.twins, -1, sizeof match.twins);
    unsigned open = table->schema->roles;
    for (wf_choice *choice = NULL; (choice = next_choice(table, choice));) {
        if (!match.choices[choice->role]) {
            match_choice(titles, choice, &match);
        }
        if (match.choices[choice->role]) {
            unsigned role = 1U << choice->role;
            open &= ~(role & WF_DIRECTION_ROLES ? WF_DIRECTION_ROLES : role);
        }
    }
    int ranks[WF_ROLES] = {0};
    for (int column = 0; (size_t)column < titles->count; column++) {
        wf_column_name name = wf_plain_name(titles->fields[column]);
        if (!wf_is_letter(*name.whole.text) || has_role(match.columns, column)) {
            continue;
        }
        for (wf_role role = 0; role < WF_ROLES; role++) {
            int rank = open >> role & 1 ? wf_role_rank(role, &name) : -1;
            if (rank >= 0 && (match.columns[role] < 0 || rank < ranks[role])) {
                ranks[role] = rank;
                match.columns[role] = column;
                match.twins[role] = -1;
            } else if (rank >= 0 && rank == ranks[role]) {
                match.twins[role] = column;
            }
        }
    }
    return match;
}

unsigned wf_roles_among(const wf_text_table *table, const wf_row *titles, unsigned *chosen) {
    matching match = match_titles(table, titles);
    unsigned roles = 0;
    for (wf_role role = 0; role < WF_ROLES; role++) {
        roles |= (unsigned)(match.columns[role] >= 0) << role;
        *chosen |= (unsigned)(match.columns[role] >= 0 && match.choices[role]) << role;
    }
    return roles;
}

bool wf_meets_needs(const wf_schema *schema, unsigned roles) {
    for (int i = 0; i < WF_MOST_NEEDS && schema->needs[i]; i++) {
        if ((roles & schema->needs[i]) == schema->needs[i]) {
            return true;
        }
    }
    return false;
}

bool wf_table_has_all(const wf_text_table *table, unsigned roles) {
    for (wf_role role = 0; role < WF_ROLES; role++) {
        if (roles >> role & 1 && !wf_table_has(table, role)) {
            return false;
        }
    }
    return true;
}

/* Beside "u" and "v", a "source" tells where the data came from. Two whole pairs are a doubt. */
static wf_status pair_ends(wf_text_table *table) {
    const unsigned ends = WF_ROLE(FROM) | WF_ROLE(TO);
    if (!wf_table_has_all(table, ends) || table->chosen & ends) {
        return WF_OK;
    }
    int pair[2] = {-1, -1};
    const char *from_names = NULL;
    const char *to_names = NULL;
    for (int style = 0; wf_names_of_ends(style, &from_names, &to_names); style++) {
        int from = wf_table_find(table, from_names);
        int to = wf_table_find(table, to_names);
        if (from >= 0 && to >= 0 && pair[0] >= 0) {
            return wf_bad_line(table->source, table->error,
                               "the ends may be in columns %s and %s, or in %s and %s; say %s and "
                               "%s, or the same of the others",
                               wf_table_title(table, pair[0]).text,
                               wf_table_title(table, pair[1]).text,
                               wf_table_title(table, from).text, wf_table_title(table, to).text,
                               wf_column_option(WF_ROLE_FROM, table->header.fields[pair[0]]).text,
                               wf_column_option(WF_ROLE_TO, table->header.fields[pair[1]]).text);
        }
        if (from >= 0 && to >= 0) {
            pair[0] = from;
            pair[1] = to;
        }
    }
    if (pair[0] >= 0) {
        table->columns[WF_ROLE_FROM] = pair[0];
        table->columns[WF_ROLE_TO] = pair[1];
    }
    return WF_OK;
}

wf_status wf_table_match(wf_text_table *table) {
    matching match = match_titles(table, &table->header);
    /* osm2pgrouting writes both one_way and oneway, beside costs that say it all. */
    if (match.twins[WF_ROLE_DIRECTED] >= 0 && match.columns[WF_ROLE_REVERSE_COST] >= 0) {
        match.columns[WF_ROLE_DIRECTED] = match.twins[WF_ROLE_DIRECTED] = -1;
    }
    memcpy(table->columns, match.columns, sizeof table->columns);
    for (wf_role role = 0; role < WF_ROLES; role++) {
        if (match.choices[role]) {
            match.choices[role]->used = true;
            table->chosen |= 1U << role;
        }
        if (match.twins[role] < 0) {
            continue;
        }
        const char *first = table->header.fields[match.columns[role]];
        const char *second = table->header.fields[match.twins[role]];
        if (!strcmp(first, second)) {
            return wf_bad_line(table->source, table->error, "two columns are called %s",
                               wf_quoted(first).text);
        }
        return wf_bad_line(
            table->source, table->error, "two columns are called %s or %s; choose one, as in %s",
            wf_quoted(first).text, wf_quoted(second).text, wf_column_option(role, first).text);
    }
    return pair_ends(table);
}

wf_status wf_table_assume(wf_text_table *table, const wf_role *order, size_t least, size_t most) {
    const wf_row *row = &table->row;
    if (row->count < least || row->count > most) {
        return wf_refuse_header(table);
    }
    for (size_t i = 0; i < row->count; i++) {
        if (WF_NUMBER_ROLES >> order[i] & 1 && !wf_is_number(row->fields[i])) {
            return wf_refuse_header(table);
        }
        table->columns[order[i]] = (int)i;
    }
    for (wf_choice *choice = NULL; (choice = next_choice(table, choice));) {
        if (is_none(choice) && table->columns[choice->role] >= (int)least) {
            table->columns[choice->role] = -1;
            table->chosen |= 1U << choice->role;
            choice->used = true;
        }
    }
    table->width = row->count;
    return WF_OK;
}

/* Adds to a refusal the likeliest reason why a title was not matched. */
static void explain_miss(const wf_text_table *table, const wf_row *titles, unsigned roles,
                         wf_error *error) {
    for (size_t i = 0; i < titles->count; i++) {
        if (!wf_is_utf8(titles->fields[i])) {
            wf_explain_more(error, " (the text is not UTF-8: see --encoding)");
            return;
        }
    }
    matching match = match_titles(table, titles);
    for (wf_choice *choice = NULL; (choice = next_choice(table, choice));) {
        if (roles >> choice->role & 1 && !choice->used && !match.choices[choice->role]) {
            wf_explain_more(error, " (no column is called %s)", wf_quoted(choice->value).text);
        }
    }
}

wf_status wf_refuse_header(const wf_text_table *table) {
    (void)wf_bad_line(table->source, table->error, "expected a header that names %s",
                      table->schema->expected);
    wf_role role = (wf_role)__builtin_ctz(table->schema->needs[0]);
    wf_explain_more(table->error, "; for other names say %s and so on",
                    wf_column_option(role, "NAME").text);
    explain_miss(table, &table->row, table->schema->roles, table->error);
    if (table->source->encoding) {
        wf_explain_more(table->error, " (the file was read as %s)",
                        wf_quoted(table->source->encoding).text);
    }
    return WF_INVALID;
}

int wf_table_find(const wf_text_table *table, const char *names) {
    int found = -1;
    int best = INT_MAX;
    for (int column = 0; (size_t)column < table->header.count; column++) {
        int rank = wf_word_index(wf_plain_name(table->header.fields[column]).whole.text, names);
        if (rank >= 0 && rank < best) {
            found = column;
            best = rank;
        }
    }
    return found;
}

int wf_table_find_unused(const wf_text_table *table, const char *const *parts) {
    for (int column = 0; (size_t)column < table->header.count; column++) {
        wf_column_name name = wf_plain_name(table->header.fields[column]);
        for (const char *const *part = parts; *part; part++) {
            if (strstr(name.whole.text, *part) && !has_role(table->columns, column)) {
                return column;
            }
        }
    }
    return -1;
}

int wf_table_rival(const wf_text_table *table, wf_role role) {
    for (int column = 0; (size_t)column < table->header.count; column++) {
        wf_column_name name = wf_plain_name(table->header.fields[column]);
        if (!has_role(table->columns, column) && wf_role_rank(role, &name) >= 0) {
            return column;
        }
    }
    return -1;
}

wf_short_text wf_table_title(const wf_text_table *table, int column) {
    const char *title = wf_row_field(&table->header, column);
    return *title ? wf_quoted(title) : wf_number_text(column + 1);
}

void wf_table_describe(const wf_text_table *table, wf_error *words) {
    *words = (wf_error){""};
    for (wf_role role = 0; role < WF_ROLES; role++) {
        if (wf_table_has(table, role)) {
            wf_explain_more(words, "%s%s is %s", *words->text ? ", " : "", wf_role_name(role),
                            wf_table_title(table, table->columns[role]).text);
        }
    }
    const char *before = *words->text ? "; not used: " : "not used: ";
    for (int column = 0; (size_t)column < table->width; column++) {
        if (!has_role(table->columns, column)) {
            wf_explain_more(words, "%s%s", before, wf_table_title(table, column).text);
            before = ", ";
        }
    }
}

/* ---- Columns of numbers without a role ---- */

enum { NOT_WATCHED = INT32_MIN };

/* A first column without a title is the index of a data frame. */
static bool might_hold_amount(const wf_text_table *table, int column) {
    wf_column_name name = wf_plain_name(table->header.fields[column]);
    for (wf_role role = 0; role < WF_ROLE_WEIGHT; role++) {
        if (wf_role_rank(role, &name) >= 0) {
            return false;
        }
    }
    return !has_role(table->columns, column) && !wf_names_no_amount(&name) &&
           (column || *name.whole.text);
}

wf_status wf_table_watch(wf_text_table *table) {
    table->tallies = wf_allocate(table->header.count, sizeof *table->tallies);
    for (int column = 0; table->tallies && (size_t)column < table->header.count; column++) {
        table->tallies[column] = might_hold_amount(table, column) ? 0 : NOT_WATCHED;
    }
    return table->tallies ? WF_OK : wf_no_memory(table->error);
}

static const char *skip_sign(const char *text) {
    static const char *const signs[] = {"$", "\xe2\x82\xac", "\xc2\xa3", "<", ">", "~"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        text += strncmp(text, signs[i], strlen(signs[i])) ? 0 : strlen(signs[i]);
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

/* A tally is above 0 where more than a third of the values so far are numbers. */
void wf_table_tally(wf_text_table *table) {
    for (size_t column = 0; table->tallies && column < table->header.count; column++) {
        const char *field = wf_row_field(&table->row, (int)column);
        if (table->tallies[column] != NOT_WATCHED && field[*field == '-'] &&
            !wf_is_missing(field)) {
            table->tallies[column] += looks_like_amount(field) ? 2 : -1;
        }
    }
}

int wf_table_spare(const wf_text_table *table, int after) {
    for (int column = after + 1; table->tallies && (size_t)column < table->header.count; column++) {
        if (table->tallies[column] > 0) {
            return column;
        }
    }
    return -1;
}

wf_status wf_table_check_spare(const wf_text_table *table, wf_role role, wf_error *error) {
    enum { MOST_NAMED = 4 };
    int first = wf_table_spare(table, -1);
    if (first < 0 || wf_table_has(table, role) || wf_table_chose(table, role)) {
        return WF_OK;
    }
    wf_explain(error, "no column is known to hold the %ss, but there are numbers in",
               wf_role_name(role));
    int named = 0;
    for (int column = first; column >= 0 && named < MOST_NAMED; named++) {
        wf_explain_more(error, "%s %s", named ? "," : "", wf_table_title(table, column).text);
        column = wf_table_spare(table, column);
    }
    wf_explain_more(error, "; say %s, or %s to count each as 1",
                    wf_column_option(role, table->header.fields[first]).text,
                    wf_column_option(role, "none").text);
    explain_miss(table, &table->header, 1U << role, error);
    return WF_INVALID;
}
