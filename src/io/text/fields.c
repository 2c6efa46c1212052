/* The numbers and ids in a table's fields. */
#include "io/text/table.h"

#include "io/text/decimal.h"

#include <math.h>
#include <string.h>

/* The digits between thousands marks. */
enum { GROUP = 3 };

/* Notes whether the number could be a whole one with a thousands mark, as 1,234 could. */
static void note_mark(wf_text_table *table, const char *field, const char *end) {
    const char *digits = field + (*field == '-' || *field == '+');
    const char *mark = digits;
    while (wf_is_digit(*mark)) {
        mark++;
    }
    if (mark == end || (*mark != '.' && *mark != ',')) {
        return;
    }
    wf_mark_use *use = *mark == '.' ? &table->point : &table->comma;
    bool group_before = mark > digits && mark - digits <= GROUP && *digits != '0';
    if (!group_before || end - mark != 1 + GROUP || !wf_is_digit(mark[1]) ||
        !wf_is_digit(mark[2])) {
        use->certain = true;
    } else if (!use->doubtful_line) {
        use->doubtful_line = table->source->line;
        wf_short_text number = {""};
        memcpy(number.text, field, (size_t)(end - field));
        use->doubtful = wf_quoted(number.text);
    }
}

bool wf_is_number(const char *field) {
    double value = 0;
    const char *end = wf_scan_number(field, ',', &value);
    return end && !*end;
}

bool wf_table_number(wf_text_table *table, const char *field, double *value) {
    const char *end = wf_scan_number(field, ',', value);
    if (!end || *end) {
        return false;
    }
    note_mark(table, field, end);
    return true;
}

/* Skips the separator after a number, and any spaces after that. NULL if there is none. */
WF_INLINE const char *skip_separator(const char *text, char separator) {
    if (*text != separator) {
        return NULL;
    }
    text++;
    while (*text == ' ') {
        text++;
    }
    return text;
}

bool wf_table_next_numbers(wf_text_table *table, double *values, size_t count) {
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
        /* The two in one number; 0 without a mark, and -1 for a long number. */
        int form = decimals > 0 ? decimals << 8 | end[-decimals - 1] : decimals;
        if (end && form && form != noted) {
            note_mark(table, text, end);
            noted = decimals < 0 || decimals == GROUP ? noted : form;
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

static wf_status check_mark(const wf_text_table *table, const wf_mark_use *use,
                            const wf_mark_use *other, bool usual) {
    bool is_decimal = !other->certain && (usual || use->certain);
    if (!use->doubtful_line || is_decimal) {
        return WF_OK;
    }
    wf_source place = *table->source;
    place.line = use->doubtful_line;
    return wf_bad_line(&place, table->error,
                       "%s may have a decimal mark or a thousands mark; save numbers without "
                       "thousands marks, or give one of them a fourth decimal",
                       use->doubtful.text);
}

wf_status wf_table_check_marks(const wf_text_table *table) {
    bool semicolons = table->separator == ';';
    WF_TRY(check_mark(table, &table->point, &table->comma, !semicolons));
    return check_mark(table, &table->comma, &table->point, semicolons);
}

wf_status wf_refuse_field(const wf_text_table *table, wf_role role, const char *fault) {
    const char *field = wf_table_field(table, role);
    wf_short_text title = wf_table_title(table, table->columns[role]);
    if (!*field) {
        return wf_bad_line(table->source, table->error, "column %s is empty", title.text);
    }
    return wf_bad_line(table->source, table->error, "%s in column %s %s", wf_quoted(field).text,
                       title.text, fault);
}

wf_status wf_table_finite(wf_text_table *table, wf_role role, double *value) {
    if (!wf_table_number(table, wf_table_field(table, role), value) || !isfinite(*value)) {
        return wf_refuse_field(table, role, "is not a plain finite number");
    }
    return WF_OK;
}

wf_status wf_table_amount(wf_text_table *table, wf_role role, bool may_be_infinite, double *value) {
    if (!wf_table_number(table, wf_table_field(table, role), value) || isnan(*value)) {
        return wf_refuse_field(table, role, "is not a plain number");
    }
    if (*value < 0) {
        return wf_refuse_field(table, role, "is negative");
    }
    if (*value > WF_MAX_COST && !(may_be_infinite && isinf(*value))) {
        return wf_refuse_field(table, role, "is too large");
    }
    return WF_OK;
}

wf_status wf_table_text(const wf_text_table *table, wf_role role, const char **text) {
    const char *field = wf_table_field(table, role);
    /* Takes off the apostrophe that our own tables put before what looks like a formula. */
    *text = field + (*field == '\'' && wf_is_formula(field));
    if (!*field || !wf_is_utf8(field)) {
        return wf_refuse_field(table, role,
                               "is not UTF-8; name the file's encoding, as in --encoding "
                               "windows-1252");
    }
    return WF_OK;
}

wf_status wf_table_id(const wf_text_table *table, wf_role role, wf_short_text *buffer,
                      const char **id) {
    /* Most ids are plain numbers, which need no other look. */
    *id = wf_table_field(table, role);
    const char *end = *id;
    while (wf_is_digit(*end)) {
        end++;
    }
    if (end > *id && !*end) {
        return WF_OK;
    }
    WF_TRY(wf_table_text(table, role, id));
    *id = wf_whole_id(*id, buffer);
    if (!*id) {
        return wf_refuse_field(table, role, "is an id that has been rounded; save ids as text");
    }
    return WF_OK;
}
