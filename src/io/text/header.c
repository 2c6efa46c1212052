/* A table's header: which line it is, which separator it uses, and which column is which. */
#include "io/text/table.h"

#include <string.h>

enum { MOST_TITLE_LINES = 40, LONGEST_HEADER = 16384 };

static const char units[] =
    "m km ft mi metres meters miles deg dd kg t tons tonnes lb s sec seconds minutes h hours";

/* A name in lower case, without punctuation and without a unit in brackets. */
typedef struct column_name {
    wf_short_text whole;
    wf_short_text stem; /* without a last word that is a unit, as in "weight_kg" */
} column_name;

static column_name plain_name(const char *name, const char *end) {
    column_name plain = {{""}, {""}};
    size_t used = 0;
    size_t last_word = 0;
    bool gap = false;
    for (; name < end && *name != '(' && *name != '[' && used + 1 < sizeof plain.whole.text;
         name++) {
        bool kept = wf_is_letter(*name) || wf_is_digit(*name) || (unsigned char)*name >= 0x80;
        if (kept) {
            last_word = gap ? used : last_word;
            plain.whole.text[used++] = wf_lower(*name);
        }
        gap = !kept;
    }
    if (wf_is_one_of(plain.whole.text + last_word, units)) {
        memcpy(plain.stem.text, plain.whole.text, last_word);
    }
    return plain;
}

/* Lower for a better name of the column; negative if it is none of its names. Whole names come
 * first, so that "from_km" does not beat "from_node". */
static int rank_of(const column_name *name, const char *names) {
    int rank = wf_word_index(name->whole.text, names);
    int stem_rank = rank < 0 ? wf_word_index(name->stem.text, names) : -1;
    return stem_rank < 0 ? rank : (int)strlen(names) + stem_rank;
}

static bool meets_needs(const wf_schema *schema, unsigned found) {
    for (int i = 0; i < WF_MOST_NEEDS && schema->needs[i]; i++) {
        if ((found & schema->needs[i]) == schema->needs[i]) {
            return true;
        }
    }
    return false;
}

/* How well a line serves as the header: more for each known column, 0 if it lacks a needed one. */
static size_t score_line(const char *line, const char *end, char separator,
                         const wf_schema *schema) {
    unsigned found = 0;
    size_t fields = 0;
    bool numbers = false;
    for (const char *field = line; field < end; fields++) {
        const char *stop = memchr(field, separator, (size_t)(end - field));
        stop = stop ? stop : end;
        column_name name = plain_name(field, stop);
        numbers |= wf_is_digit(name.whole.text[0]);
        for (int column = 0; wf_is_letter(name.whole.text[0]) && schema->names[column]; column++) {
            found |= (unsigned)(rank_of(&name, schema->names[column]) >= 0) << column;
        }
        field = stop + 1;
    }
    bool is_data = numbers && fields <= 3; /* such as the edge "u,v,7" */
    return meets_needs(schema, found) && !is_data ? (size_t)__builtin_popcount(found) : 0;
}

typedef struct header_place {
    char *start;
    size_t lines_before;
    char separator;
    size_t score;
} header_place;

static header_place best_line(const wf_source *source, const wf_schema *schema,
                              const char *separators) {
    header_place best = {0};
    char *line = source->next;
    for (size_t before = 0, tried = 0; *line && tried < MOST_TITLE_LINES; before++) {
        char *end = strchrnul(line, '\n');
        tried += end > line;
        for (const char *each = separators; *each && end - line <= LONGEST_HEADER; each++) {
            bool splits = each == separators || memchr(line, *each, (size_t)(end - line));
            size_t score = splits ? score_line(line, end, *each, schema) : 0;
            if (score > best.score) {
                best = (header_place){line, before, *each, score};
            }
        }
        line = end + (*end != '\0');
    }
    return best;
}

/* Spaces come last, because a title may well hold the names of the columns among its words. */
static header_place find_header(const wf_source *source, const wf_schema *schema) {
    header_place place = best_line(source, schema, ",;\t|");
    return place.score ? place : best_line(source, schema, " ");
}

bool wf_has_header(const wf_source *source, const wf_schema *schema) {
    return find_header(source, schema).score > 0;
}

wf_status wf_refuse_header(const wf_table *table, const wf_schema *schema) {
    return wf_bad_line(table->source, table->error, "expected a header that names %s",
                       schema->expected);
}

wf_status wf_table_match(wf_table *table, const wf_schema *schema) {
    int ranks[WF_MOST_COLUMNS] = {0};
    memset(table->columns, -1, sizeof table->columns);
    for (size_t field = 0; field < table->count; field++) {
        const char *title = table->fields[field];
        column_name name = plain_name(title, title + strlen(title));
        for (int column = 0; schema->names[column]; column++) {
            int rank = rank_of(&name, schema->names[column]);
            if (wf_table_has(table, column) && rank == ranks[column]) {
                return wf_bad_line(table->source, table->error, "two columns are called %s",
                                   wf_quoted(title).text);
            }
            if (rank >= 0 && (!wf_table_has(table, column) || rank < ranks[column])) {
                ranks[column] = rank;
                table->columns[column] = (int)field;
                table->titles[column] = title;
            }
        }
    }
    return WF_OK;
}

static void skip_comments(wf_source *source) {
    for (;;) {
        char first = source->next[strspn(source->next, " \t\n")];
        if (first != '#') {
            return;
        }
        wf_next_line(source);
    }
}

static wf_status read_header(wf_table *table, const wf_schema *schema) {
    wf_source *source = table->source;
    memset(table->columns, -1, sizeof table->columns);
    header_place place = find_header(source, schema);
    if (!place.score) {
        skip_comments(source);
        char separator = wf_guess_separator(source->next + strspn(source->next, " \t\n"));
        table->separator = (char)(separator ? separator : ',');
        return WF_OK;
    }
    if (place.separator == ' ') {
        place.start += strspn(place.start, "# ");
    }
    source->next = place.start;
    source->line += place.lines_before;
    table->separator = place.separator;
    wf_status status = wf_table_next(table);
    status = status ? status : wf_table_match(table, schema);
    unsigned found = 0;
    for (int column = 0; schema->names[column]; column++) {
        found |= (unsigned)wf_table_has(table, column) << column;
    }
    table->width = table->count;
    return status || meets_needs(schema, found) ? status : wf_refuse_header(table, schema);
}

wf_status wf_table_start(wf_table *table, const wf_schema *schema) {
    wf_status status = read_header(table, schema);
    status = status ? status : wf_table_next(table);
    return status || table->count ? status : wf_fail(table->error, WF_INVALID, "holds no rows");
}

wf_status wf_table_assume(wf_table *table, const wf_schema *schema, const int *order, size_t least,
                          size_t most, bool numeric) {
    static const char *const titles[] = {"1", "2", "3", "4"};
    if (table->count < least || table->count > most) {
        return wf_refuse_header(table, schema);
    }
    for (size_t field = 0; field < table->count; field++) {
        double value = 0;
        if (numeric && field < least && !wf_table_number(table, table->fields[field], &value)) {
            return wf_refuse_header(table, schema);
        }
        table->columns[order[field]] = (int)field;
        table->titles[order[field]] = titles[field];
    }
    table->width = table->count;
    return WF_OK;
}
