/* Parsing and looking up legends. */
#include "io/read/legend.h"

#include "base/memory.h"
#include "base/platform/strings.h"
#include "io/text/source.h"

#include <math.h>
#include <string.h>

bool wf_parse_cost(const char *text, double *cost) {
    int word = wf_word_index(text, "wall free");
    *cost = word == 0 ? INFINITY : 1;
    return word >= 0 || (wf_parse_number(text, cost) && *cost >= 0);
}

static int32_t colour_of(const char *key) {
    bool is_colour =
        key[0] == '#' && strlen(key) == 7 && strspn(key + 1, "0123456789abcdefABCDEF") == 6;
    return is_colour ? (int32_t)strtol(key + 1, NULL, 16) : -1;
}

/* Such as "5-9" or ">100", which as a word would match nothing. */
static bool is_range(const char *key) {
    double number = 0;
    bool open_ended = *key == '<' || *key == '>';
    const char *rest = wf_scan_number(open_ended ? key + 1 : key, '.', &number);
    if (!rest || !isfinite(number)) {
        return false;
    }
    if (open_ended) {
        return !*rest;
    }
    size_t gap = strspn(rest, " -:.");
    return gap > 0 && wf_parse_finite(rest + gap, &number);
}

/* Cuts the next KEY=COST out of the text. A key may itself be a comma, a space or "=". */
static wf_status parse_entry(char **cursor, wf_legend_entry *entry, wf_error *error) {
    char *key = *cursor;
    char *equals = key + 1 + strcspn(key + 1, "=,");
    if (*equals != '=') {
        return wf_fail(error, WF_INVALID, "legend: expected KEY=COST or KEY=wall, found %s",
                       wf_quoted(key).text);
    }
    char *end = wf_strchrnul(equals, ',');
    *cursor = end + (*end != '\0');
    *equals = '\0';
    *end = '\0';
    entry->key = key[strspn(key, " \t")] ? wf_trim(key) : " ";
    if (is_range(entry->key)) {
        return wf_fail(error, WF_INVALID, "legend: %s is a range; name each value, or use other",
                       wf_quoted(entry->key).text);
    }
    entry->colour = colour_of(entry->key);
    if (!wf_parse_number(entry->key, &entry->number)) {
        entry->number = NAN;
    }
    if (wf_is_one_of(entry->key, "other") && wf_is_one_of(wf_trim(equals + 1), "keep")) {
        entry->cost = NAN;
    } else if (!wf_parse_cost(wf_trim(equals + 1), &entry->cost)) {
        return wf_fail(error, WF_INVALID, "legend: %s needs a cost of 0 or more, or wall, not %s",
                       wf_quoted(entry->key).text, wf_quoted(equals + 1).text);
    }
    return WF_OK;
}

static int compare_entries(const void *first, const void *second) {
    const wf_legend_entry *a = first;
    const wf_legend_entry *b = second;
    if (!isnan(a->number) && !isnan(b->number)) {
        return (a->number > b->number) - (a->number < b->number);
    }
    if (!isnan(a->number) || !isnan(b->number)) {
        return isnan(a->number) ? 1 : -1;
    }
    return a->colour >= 0 || b->colour >= 0 ? a->colour - b->colour : strcmp(a->key, b->key);
}

static void count_entry(wf_legend *legend, const wf_legend_entry *entry) {
    bool special = wf_is_one_of(entry->key, "other nan na inf empty transparent");
    if (!isnan(entry->number)) {
        legend->number_count++;
    } else if (!special) {
        legend->word_count++;
    }
    if (wf_is_one_of(entry->key, "other")) {
        legend->other = entry->cost;
        legend->keeps = isnan(entry->cost);
    }
    legend->prices_classes |= !special && isfinite(entry->cost) && !(entry->number <= 0);
}

wf_status wf_legend_parse(wf_legend *legend, const char *text, wf_error *error) {
    *legend = (wf_legend){.other = NAN};
    if (!text || !*text) {
        return WF_OK;
    }
    legend->given = true;
    legend->text = wf_copy_text(text);
    /* An entry takes two characters at least. */
    legend->entries = wf_allocate(strlen(text) / 2 + 1, sizeof *legend->entries);
    if (!legend->text || !legend->entries) {
        return wf_no_memory(error);
    }
    for (char *cursor = legend->text; *cursor;) {
        if (legend->count == WF_MOST_LEGEND_ENTRIES) {
            return wf_fail(error, WF_TOO_LARGE, "legend: more than the limit of %d entries",
                           WF_MOST_LEGEND_ENTRIES);
        }
        wf_legend_entry *entry = &legend->entries[legend->count++];
        WF_TRY(parse_entry(&cursor, entry, error));
        count_entry(legend, entry);
    }
    qsort(legend->entries, legend->count, sizeof *legend->entries, compare_entries);
    for (size_t i = 1; i < legend->count; i++) {
        if (!compare_entries(&legend->entries[i - 1], &legend->entries[i])) {
            return wf_fail(error, WF_INVALID, "legend: %s is given twice",
                           wf_quoted(legend->entries[i].key).text);
        }
    }
    return WF_OK;
}

void wf_legend_free(wf_legend *legend) {
    wf_free(legend->entries);
    wf_free(legend->text);
}

double wf_legend_number(const wf_legend *legend, double number) {
    if (!legend->number_count) {
        return NAN;
    }
    /* A binary search without a branch on the comparison, since it may run for every cell. */
    const wf_legend_entry *entry = legend->entries;
    for (size_t left = legend->number_count; left > 1; left -= left / 2) {
        entry += entry[left / 2].number <= number ? left / 2 : 0;
    }
    return entry->number == number ? entry->cost : NAN;
}

double wf_legend_text(const wf_legend *legend, const char *text) {
    for (size_t i = legend->number_count; i < legend->count; i++) {
        if (!strcmp(legend->entries[i].key, text)) {
            return legend->entries[i].cost;
        }
    }
    return NAN;
}
