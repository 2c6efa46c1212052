/* A table's rows, cut into fields in place, and the numbers in them. */
#include "io/text/table.h"

#include "base/memory.h"
#include "io/text/decimal.h"

#include <math.h>
#include <string.h>

#if WF_HAVE_CSV
#include <csv.h>
#endif

static bool add_field(wf_table *table, char *field) {
    if (!wf_reserve(table->fields, table->capacity, table->count + 1)) {
        return false;
    }
    table->fields[table->count++] = field;
    return true;
}

static wf_status split_plain(wf_table *table, char *line) {
    char separator = table->separator;
    char other = (char)(separator == ' ' ? '\t' : separator);
    for (bool more = true; more; line++) {
        while (*line == ' ' || (*line == '\t' && separator != '\t')) {
            line++;
        }
        char *field = line;
        while (*line && *line != separator && *line != other) {
            line++;
        }
        more = *line != '\0';
        char *end = line;
        while (end > field && wf_is_blank(end[-1])) {
            end--;
        }
        *end = '\0';
        if (!add_field(table, field)) {
            return wf_no_memory(table->error);
        }
    }
    return WF_OK;
}

#if WF_HAVE_CSV
/* A field without its quotes is never longer, so it is written over text that has been parsed. */
typedef struct quoted_row {
    wf_table *table;
    char *out;
    bool ended;
    bool out_of_memory;
} quoted_row;

static void on_field(void *bytes, size_t length, void *context) {
    quoted_row *row = context;
    if (length) {
        memcpy(row->out, bytes, length);
    }
    row->out[length] = '\0';
    if (length || row->table->separator != ' ') {
        row->out_of_memory |= !add_field(row->table, wf_trim(row->out));
    }
    row->out += length + 1;
}

static void on_row_end(int end, void *context) {
    (void)end;
    ((quoted_row *)context)->ended = true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the fields are written over the line. */
static wf_status split_quoted(wf_table *table, char *line) {
    wf_source *source = table->source;
    size_t first_line = source->line;
    quoted_row row = {.table = table, .out = line};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_blk_size(&parser, source->length + 4096);
    for (const char *part = line; part && part - line < WF_MAX_LINE;
         part = wf_next_raw_line(source)) {
        if (csv_parse(&parser, part, source->length, on_field, on_row_end, &row) < source->length ||
            !csv_parse(&parser, "\n", 1, on_field, on_row_end, &row) || row.ended) {
            break;
        }
    }
    row.out_of_memory |= csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
    if (row.out_of_memory) {
        return wf_no_memory(table->error);
    }
    return row.ended ? WF_OK
                     : wf_fail(table->error, WF_INVALID,
                               "line %zu: a quote is out of place or never closed", first_line);
}
#else
static wf_status split_quoted(const wf_table *table, const char *line) {
    (void)line;
    return wf_missing_library("tables with quotes", "libcsv-dev", table->error);
}
#endif

static bool has_quoted_field(const char *line, char separator) {
    for (const char *quote = strchr(line, '"'); quote; quote = strchr(quote + 1, '"')) {
        const char *before = quote;
        while (before > line && before[-1] == ' ' && separator != ' ') {
            before--;
        }
        if (before == line || before[-1] == separator) {
            return true;
        }
    }
    return false;
}

wf_status wf_table_next(wf_table *table) {
    table->count = 0;
    while (!table->count) {
        char *line = wf_next_line(table->source);
        if (!line) {
            return WF_OK;
        }
        wf_status status = has_quoted_field(line, table->separator) ? split_quoted(table, line)
                                                                    : split_plain(table, line);
        if (status) {
            return status;
        }
        while (table->count && !*table->fields[table->count - 1]) {
            table->count--;
        }
        /* A comment is a row of one field: in a longer row, "#12" may well be an id. */
        if (table->width > 1 && table->count == 1 && *table->fields[0] == '#') {
            table->count = 0;
        }
    }
    if (table->width && table->count > table->width) {
        return wf_bad_line(
            table->source, table->error, "%zu values in a table of %zu columns%s", table->count,
            table->width,
            table->separator == ',' ? "; a decimal comma or a comma in a name needs quotes" : "");
    }
    return WF_OK;
}

char wf_guess_separator(const char *line) {
    line += strspn(line, " ");
    size_t length = strcspn(line, "\n");
    while (length && wf_is_blank(line[length - 1])) {
        length--;
    }
    for (const char *separator = ";\t|, "; *separator; separator++) {
        if (memchr(line, *separator, length)) {
            return *separator;
        }
    }
    return 0;
}

/* Notes whether the number could be a whole one with a thousands mark, as 1,234 could. */
static void note_mark(wf_table *table, const char *field, const char *end) {
    const char *digits = field + (*field == '-' || *field == '+');
    const char *mark = digits;
    while (wf_is_digit(*mark)) {
        mark++;
    }
    if (mark == end || (*mark != '.' && *mark != ',')) {
        return;
    }
    wf_mark_use *use = *mark == '.' ? &table->point : &table->comma;
    bool groups = mark > digits && mark - digits <= 3 && *digits != '0' && end - mark == 4 &&
                  wf_is_digit(mark[1]) && wf_is_digit(mark[2]);
    if (!groups) {
        use->certain = true;
    } else if (!use->doubtful_line) {
        use->doubtful_line = table->source->line;
        wf_short_text number = {""};
        memcpy(number.text, field, (size_t)(end - field));
        use->doubtful = wf_quoted(number.text);
    }
}

bool wf_table_number(wf_table *table, const char *field, double *value) {
    const char *end = wf_scan_number(field, ',', value);
    if (!end || *end) {
        return false;
    }
    note_mark(table, field, end);
    return true;
}

/* Skips the separator after a number, and any spaces after that. NULL if there is none. */
WF_INLINE const char *skip_separator(const char *text, char separator) {
    if (*text++ != separator) {
        return NULL;
    }
    while (*text == ' ') {
        text++;
    }
    return text;
}

bool wf_table_next_numbers(wf_table *table, double *values, size_t count) {
    wf_source *source = table->source;
    char separator = table->separator;
    char mark = separator == ',' ? '.' : ',';
    const char *text = source->next + strspn(source->next, " ");
    const char *end = NULL;
    int noted = 0; /* a mark and a count of decimals that would tell nothing new */
    source->line++;
    for (size_t i = 0; i < count && text; i++) {
        int decimals = 0;
        end = wf_scan_padded(text, mark, &values[i], &decimals);
        int form = decimals > 0 ? decimals << 8 | end[-decimals - 1] : decimals;
        if (end && form && form != noted) {
            note_mark(table, text, end);
            noted = decimals < 0 || decimals == 3 ? noted : form;
        }
        text = end && i + 1 < count ? skip_separator(end, separator) : end;
    }
    text = text ? wf_skip_blanks(text + (*text == separator)) : "";
    if (*text != '\n') {
        source->line--;
        return false;
    }
    source->next += text + 1 - source->next;
    return true;
}

static wf_status check_mark(const wf_table *table, const wf_mark_use *use, const wf_mark_use *other,
                            bool usual) {
    if (use->doubtful_line && (other->certain || !(usual || use->certain))) {
        return wf_fail(table->error, WF_INVALID,
                       "line %zu: %s may have a decimal mark or a thousands mark; save numbers "
                       "without thousands marks, or give one of them a fourth decimal",
                       use->doubtful_line, use->doubtful.text);
    }
    return WF_OK;
}

wf_status wf_table_finish(wf_table *table, wf_status status) {
    free(table->fields);
    table->fields = NULL;
    bool semicolons = table->separator == ';';
    status = status ? status : check_mark(table, &table->point, &table->comma, !semicolons);
    return status ? status : check_mark(table, &table->comma, &table->point, semicolons);
}

static wf_status bad_field(const wf_table *table, int column, const char *fault) {
    const char *field = wf_table_field(table, column);
    wf_short_text title = wf_quoted(table->titles[column]);
    return *field ? wf_bad_line(table->source, table->error, "%s in column %s %s",
                                wf_quoted(field).text, title.text, fault)
                  : wf_bad_line(table->source, table->error, "column %s is empty", title.text);
}

wf_status wf_table_finite(wf_table *table, int column, double *value) {
    return wf_table_number(table, wf_table_field(table, column), value) && isfinite(*value)
               ? WF_OK
               : bad_field(table, column, "is not a plain finite number");
}

wf_status wf_table_amount(wf_table *table, int column, bool may_be_infinite, double *value) {
    if (!wf_table_number(table, wf_table_field(table, column), value) || isnan(*value)) {
        return bad_field(table, column, "is not a plain number");
    }
    if (*value < 0) {
        return bad_field(table, column, "is negative");
    }
    return *value <= WF_MAX_COST || (may_be_infinite && isinf(*value))
               ? WF_OK
               : bad_field(table, column, "is too large");
}

int wf_table_spare_number(const wf_table *table) {
    for (int field = 0; (size_t)field < table->count; field++) {
        bool known = false;
        for (int column = 0; column < WF_MOST_COLUMNS; column++) {
            known |= table->columns[column] == field;
        }
        double value = 0;
        const char *end = known ? NULL : wf_scan_number(table->fields[field], ',', &value);
        if (end && !*end) {
            return field;
        }
    }
    return -1;
}

wf_status wf_table_id(const wf_table *table, int column, const char **id) {
    const char *field = wf_table_field(table, column);
    /* Takes off the apostrophe that our own tables put before what looks like a formula. */
    *id = field + (*field == '\'' && wf_is_formula(field));
    return *field && wf_is_utf8(field)
               ? WF_OK
               : bad_field(table, column, "is not UTF-8; save the table as CSV in UTF-8");
}
