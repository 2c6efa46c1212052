/* A table's header: which line it is, and that nothing above the rows was a row itself. */
#include "io/text/table.h"

#include "base/memory.h"

#include <string.h>

/* The search for a header splits each line several times. These limits keep it cheap on a file that
 * has none, and a header beyond them is not found. */
enum { MOST_TITLE_LINES = 40, LONGEST_HEADER = 16384 };

typedef struct header_place {
    char *start;
    size_t lines_before;
    char separator;
    int score; /* the number of roles; 0 if there is no header */
} header_place;

/* A header may be commented out, as NumPy writes it. */
static char *without_comment_mark(char *line) {
    return line + strspn(line, "#% ");
}

static bool has_letter(const char *line, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (wf_is_letter(line[i]) || !wf_is_ascii(line[i])) {
            return true;
        }
    }
    return false;
}

static int score_row(const wf_text_table *trial) {
    unsigned chosen = 0;
    unsigned roles = wf_roles_among(trial, &trial->row, &chosen);
    bool numbers = false;
    for (size_t i = 0; i < trial->row.count; i++) {
        numbers |= wf_is_number(trial->row.fields[i]) || *trial->row.fields[i] == '{';
    }
    /* Such as the edge "u,v,7". */
    bool is_data = numbers && trial->row.count <= 3 && !(roles & WF_NUMBER_ROLES) && !chosen;
    return wf_meets_needs(trial->schema, roles) && !is_data ? __builtin_popcount(roles) : 0;
}

/* Splits the line that `lines` has just passed with each separator, and keeps whichever names the
 * most roles. A line that cannot be split is no header. False when memory runs out. */
static bool try_line(wf_text_table *trial, const wf_source *lines, char *line,
                     const char *separators, header_place *best) {
    char *start = without_comment_mark(line);
    for (const char *each = separators; *each; each++) {
        if (each > separators && !memchr(line, *each, lines->length)) {
            continue;
        }
        *trial->source = *lines;
        trial->source->next = start;
        trial->separator = *each;
        wf_status status = wf_table_split(trial);
        if (status == WF_NO_MEMORY) {
            return false;
        }
        int score = status == WF_OK ? score_row(trial) : 0;
        if (score > best->score) {
            *best = (header_place){start, lines->line - 1, *each, score};
        }
    }
    return true;
}

static wf_status find_best_line(const wf_text_table *table, const char *separators,
                                header_place *best) {
    wf_source lines = *table->source;
    wf_source rest;
    wf_text_table trial = {.source = &rest, .schema = table->schema};
    bool had_memory = true;
    for (size_t tried = 0; had_memory && *lines.next && tried < MOST_TITLE_LINES;) {
        char *line = lines.next;
        wf_skip_line(&lines);
        tried += lines.length > 0;
        if (lines.length <= LONGEST_HEADER && has_letter(line, lines.length)) {
            had_memory = try_line(&trial, &lines, line, separators, best);
        }
    }
    wf_row_free(&trial.row);
    return had_memory ? WF_OK : wf_no_memory(table->error);
}

/* Spaces come last, because a title may well hold the names of the columns among its words. */
static wf_status find_header(const wf_text_table *table, header_place *place) {
    *place = (header_place){0};
    WF_TRY(find_best_line(table, ",;\t|", place));
    return place->score ? WF_OK : find_best_line(table, " ", place);
}

wf_status wf_has_header(const wf_source *source, const wf_schema *schema, bool *found,
                        wf_error *error) {
    wf_source lines = *source;
    header_place place;
    wf_status status =
        find_header(&(wf_text_table){.source = &lines, .error = error, .schema = schema}, &place);
    *found = place.score > 0;
    return status;
}

bool wf_has_label_of_r(const wf_text_table *table, const char *text) {
    const wf_row *row = &table->row;
    size_t length = strcspn(text, "\n");
    return *text == '"' && text[length - 1] != table->separator && table->header.span > 1 &&
           row->span == table->header.span + 1 && wf_is_number(wf_row_field(row, 0));
}

/* Gives such labels an empty name. Among commas, a field too many is more likely a decimal comma.
 */
static wf_status name_labels(wf_text_table *table) {
    if (table->separator == ',' || *table->source->next != '"') {
        return WF_OK;
    }
    wf_source rest = *table->source;
    wf_text_table first = {&rest, table->error, .separator = table->separator,
                           .header = table->header};
    wf_status status = wf_table_split(&first);
    bool labelled = !status && wf_has_label_of_r(&first, table->source->next);
    wf_row_free(&first.row);
    if (!labelled) {
        return status;
    }
    wf_row *header = &table->header;
    if (!wf_reserve(header->fields, header->capacity, header->span + 1)) {
        return wf_no_memory(table->error);
    }
    memmove((void *)(header->fields + 1), (void *)header->fields, header->span * sizeof(char *));
    header->fields[0] = strchr(header->fields[0], '\0');
    header->span++;
    header->count++;
    return WF_OK;
}

static wf_status read_header(wf_text_table *table, const header_place *place) {
    table->source->next = place->start;
    table->source->line = place->lines_before;
    table->separator = place->separator;
    table->attributes = false;
    WF_TRY(wf_table_split(table));
    table->header = table->row;
    table->row = (wf_row){0};
    WF_TRY(name_labels(table));
    table->width = table->header.count;
    table->body = table->source->next;
    return wf_table_match(table);
}

static bool is_blank_or_comment(const char *line) {
    char first = *wf_skip_blanks(line);
    return first == '#' || first == '%' || first == '\n';
}

static wf_status start_without_header(wf_text_table *table) {
    wf_source *source = table->source;
    while (is_blank_or_comment(source->next)) {
        wf_skip_line(source);
    }
    table->body = source->next;
    char separator = wf_guess_separator(source->next);
    table->separator = (char)(separator ? separator : ',');
    table->attributes &= source->next[strcspn(source->next, "{\n")] == '{';
    return table->attributes ? wf_table_gather_keys(table) : WF_OK;
}

wf_status wf_table_start(wf_text_table *table) {
    memset(table->columns, -1, sizeof table->columns);
    table->heading = table->source->next;
    header_place place;
    WF_TRY(find_header(table, &place));
    WF_TRY(place.score ? read_header(table, &place) : start_without_header(table));
    WF_TRY(wf_table_next(table));
    return table->row.count ? WF_OK : wf_fail(table->error, WF_INVALID, "holds no rows");
}

wf_status wf_table_start_with_header(wf_text_table *table) {
    WF_TRY(wf_source_as_table(table->source, table->error));
    WF_TRY(wf_table_start(table));
    return table->width ? WF_OK : wf_refuse_header(table);
}

/* ---- Rows that were taken for a title or a header ---- */

/* Whether the present row has numbers where the table needs them, and ids of the graph's nodes.
 * Both ends of an edge must be nodes if they are words, which a header's could be by chance. */
static bool could_be_row(const wf_text_table *table, bool is_header) {
    const unsigned amounts = WF_ROLE(WEIGHT) | WF_TERM_ROLES | WF_ROLE(START_COST) | WF_ROLE(COST) |
                             WF_ROLE(REVERSE_COST);
    size_t ids = 0;
    size_t nodes = 0;
    bool placed = false;
    bool words = false;
    for (wf_role role = 0; role < WF_ROLES; role++) {
        const char *field = wf_table_field(table, role);
        if (wf_table_has(table, role) && wf_role_in(WF_NUMBER_ROLES, role)) {
            bool may_be_blank = wf_role_in(WF_TERM_ROLES, role);
            if (!wf_is_number(field) && !(may_be_blank && wf_is_blank_field(field))) {
                return false;
            }
            placed |= !wf_role_in(amounts, role);
        } else if (wf_table_has(table, role) && wf_role_in(WF_ID_ROLES, role)) {
            ids++;
            nodes += table->is_node && table->is_node(table->context, field);
            words |= strlen(field) > 1;
        }
    }
    if (table->row.count > table->width) {
        return false;
    }
    return placed || (nodes && (nodes == ids || !(is_header && words)));
}

static wf_status refuse_heading(const wf_text_table *table, bool is_header) {
    if (!table->header.count) {
        return wf_bad_line(
            table->source, table->error,
            "this may be a comment or a row; put a header above the rows, or a space "
            "after the comment's mark");
    }
    (void)wf_bad_line(table->source, table->error,
                      is_header
                          ? "this may be the header or a row"
                          : "this may be a title or a row, as a later line looks like a header");
    wf_role role = (wf_role)__builtin_ctz(wf_roles_among(table, &table->header, &(unsigned){0}));
    wf_explain_more(table->error, "; put a header above the rows or, if there is one, say %s",
                    wf_column_option(role, table->header.fields[table->columns[role]]).text);
    return WF_INVALID;
}

/* A user who names a column has vouched for the header. */
static wf_status check_heading(wf_text_table *table) {
    unsigned named = 0;
    wf_roles_among(table, &table->header, &named);
    wf_source *source = table->source;
    wf_source lines = *source;
    lines.next = table->heading;
    lines.line = 0;
    table->source = &lines;
    wf_status status = WF_OK;
    while (!status && !named && lines.next < table->body) {
        const char *text = wf_skip_blanks(lines.next);
        bool comment = (*text == '#' || *text == '%') && wf_is_blank(text[1]);
        char *line = lines.next;
        size_t number = lines.line;
        status = wf_table_split(table);
        bool is_header = table->header.count && !table->attributes && lines.next == table->body;
        if (status == WF_INVALID || lines.next > table->body) { /* a title may hold any quotes */
            lines.next = line;
            lines.line = number;
            wf_skip_line(&lines);
            status = WF_OK;
        } else if (!status && !comment && could_be_row(table, is_header)) {
            status = refuse_heading(table, is_header);
        }
    }
    table->source = source;
    return status;
}

wf_status wf_table_finish(wf_text_table *table, wf_status status) {
    if (!status) {
        status = wf_table_check_marks(table);
    }
    if (!status && table->heading) {
        status = check_heading(table);
    }
    wf_row_free(&table->row);
    wf_row_free(&table->header);
    wf_free(table->tallies);
    table->tallies = NULL;
    return status;
}
