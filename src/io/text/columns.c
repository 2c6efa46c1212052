/* The one place that gives columns their roles. */
#include "io/text/table.h"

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
    wf_choice *choice = wf_source_choice(source, WF_CHOICE_COLUMN, after);
    while (choice && !(wf_role_in(table->schema->roles, choice->role))) {
        choice = wf_source_choice(source, WF_CHOICE_COLUMN, choice);
    }
    return choice;
}

static bool is_none(const wf_choice *choice) {
    return wf_is_one_of(choice->value, "none");
}

/* Finds the title that a choice names, and a twin of it. */
static void match_title(const wf_row *titles, const wf_choice *choice, bool exact,
                        matching *match) {
    for (size_t i = 0; i < titles->count; i++) {
        const char *title = titles->fields[i];
        if ((exact ? strcmp(title, choice->value) : wf_strcasecmp(title, choice->value)) != 0) {
            continue;
        }
        if (match->columns[choice->role] < 0) {
            match->columns[choice->role] = (int)i;
        } else {
            match->twins[choice->role] = (int)i;
        }
    }
}

/* Letter case counts only where two titles differ in nothing else. */
static void match_choice(const wf_row *titles, wf_choice *choice, matching *match) {
    if (!is_none(choice)) {
        match_title(titles, choice, true, match);
        if (match->columns[choice->role] < 0) {
            match_title(titles, choice, false, match);
        }
    }
    if (match->columns[choice->role] >= 0 || is_none(choice)) {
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

bool wf_table_is_used(const wf_text_table *table, int column) {
    return has_role(table->columns, column);
}

/* Applies the user's choices, and returns the roles that they leave open. */
static unsigned match_choices(const wf_text_table *table, const wf_row *titles, matching *match) {
    unsigned open = table->schema->roles;
    for (wf_choice *choice = next_choice(table, NULL); choice;
         choice = next_choice(table, choice)) {
        if (!match->choices[choice->role]) {
            match_choice(titles, choice, match);
        }
        if (match->choices[choice->role]) {
            /* One choice about the direction settles all the roles that tell it. */
            bool direction = wf_role_in(WF_DIRECTION_ROLES, choice->role);
            open &= ~(direction ? WF_DIRECTION_ROLES : 1U << choice->role);
        }
    }
    return open;
}

static int rank_in(const wf_schema *schema, wf_role role, const wf_column_name *name) {
    const char *own = schema->names ? schema->names[role] : NULL;
    return own ? wf_name_rank(own, name) : wf_role_rank(role, name);
}

/* Gives each open role the column that has the best of its names. */
static void match_names(const wf_schema *schema, const wf_row *titles, unsigned open,
                        matching *match) {
    int ranks[WF_ROLES] = {0};
    for (int column = 0; (size_t)column < titles->count; column++) {
        wf_column_name name = wf_plain_name(titles->fields[column]);
        if (!wf_is_letter(*name.whole.text) || has_role(match->columns, column)) {
            continue;
        }
        for (wf_role role = 0; role < WF_ROLES; role++) {
            int rank = wf_role_in(open, role) ? rank_in(schema, role, &name) : -1;
            if (rank >= 0 && (match->columns[role] < 0 || rank < ranks[role])) {
                ranks[role] = rank;
                match->columns[role] = column;
                match->twins[role] = -1;
            } else if (rank >= 0 && rank == ranks[role]) {
                match->twins[role] = column;
            }
        }
    }
}

static matching match_titles(const wf_text_table *table, const wf_row *titles) {
    matching match = {.choices = {NULL}};
    memset(match.columns, -1, sizeof match.columns);
    memset(match.twins, -1, sizeof match.twins);
    unsigned open = match_choices(table, titles, &match);
    match_names(table->schema, titles, open, &match);
    return match;
}

unsigned wf_roles_among(const wf_text_table *table, const wf_row *titles, unsigned *chosen) {
    matching match = match_titles(table, titles);
    unsigned roles = 0;
    for (wf_role role = 0; role < WF_ROLES; role++) {
        if (match.columns[role] >= 0) {
            roles |= 1U << role;
            *chosen |= match.choices[role] ? 1U << role : 0;
        }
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
        if (wf_role_in(roles, role) && !wf_table_has(table, role)) {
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
        if (wf_role_in(WF_NUMBER_ROLES, order[i]) && !wf_is_number(row->fields[i])) {
            return wf_refuse_header(table);
        }
        table->columns[order[i]] = (int)i;
    }
    for (wf_choice *choice = next_choice(table, NULL); choice;
         choice = next_choice(table, choice)) {
        if (is_none(choice) && table->columns[choice->role] >= (int)least) {
            table->columns[choice->role] = -1;
            table->chosen |= 1U << choice->role;
            choice->used = true;
        }
    }
    table->width = row->count;
    return WF_OK;
}

void wf_explain_missed_title(const wf_text_table *table, const wf_row *titles, unsigned roles,
                             wf_error *error) {
    for (size_t i = 0; i < titles->count; i++) {
        if (!wf_is_utf8(titles->fields[i])) {
            wf_explain_more(error, " (the text is not UTF-8: see --encoding)");
            return;
        }
    }
    matching match = match_titles(table, titles);
    for (wf_choice *choice = next_choice(table, NULL); choice;
         choice = next_choice(table, choice)) {
        if (wf_role_in(roles, choice->role) && !choice->used && !match.choices[choice->role]) {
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
    wf_explain_missed_title(table, &table->row, table->schema->roles, table->error);
    if (table->source->encoding) {
        wf_explain_more(table->error, " (the file was read as %s)",
                        wf_quoted(table->source->encoding).text);
    }
    return WF_INVALID;
}

wf_status wf_table_either(wf_text_table *table, wf_role first, wf_role second, wf_role *role) {
    bool both = wf_table_has(table, first) && wf_table_has(table, second);
    if (both && wf_table_chose(table, first) == wf_table_chose(table, second)) {
        return wf_fail(table->error, WF_INVALID, "has both %s and %s; say %s or %s",
                       wf_role_name(first), wf_role_name(second),
                       wf_column_option(first, "none").text, wf_column_option(second, "none").text);
    }
    *role = (both ? wf_table_chose(table, first) : wf_table_has(table, first)) ? first : second;
    table->columns[*role == first ? second : first] = -1;
    if (!wf_table_has(table, *role)) {
        return wf_fail(table->error, WF_INVALID, "has no column of %s or of %s; say %s or %s",
                       wf_role_name(first), wf_role_name(second),
                       wf_column_option(first, "NAME").text, wf_column_option(second, "NAME").text);
    }
    return WF_OK;
}

wf_status wf_table_check_unit(const wf_text_table *table, wf_role role, const char *units,
                              const char *advice) {
    const char *title = wf_row_field(&table->header, table->columns[role]);
    for (size_t length = 0; *units; units += length + (units[length] != '\0')) {
        wf_short_text unit = {""};
        length = strcspn(units, " ");
        memcpy(unit.text, units, length);
        if (wf_strcasestr(title, unit.text)) {
            return wf_fail(table->error, WF_INVALID, "column %s is in another unit: %s",
                           wf_quoted(title).text, advice);
        }
    }
    return WF_OK;
}

wf_status wf_check_speed_unit(const wf_text_table *table) {
    return wf_table_check_unit(table, WF_ROLE_SPEED,
                               "mph mile mi/ /s mps (ms _ms /min /d knot (kn (kt",
                               "speeds must be in km/h");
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
        if (!has_role(table->columns, column) && rank_in(table->schema, role, &name) >= 0) {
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
