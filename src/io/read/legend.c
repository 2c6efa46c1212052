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

wf_status wf_legend_add(wf_legend *legend, const char *key, wf_legend_entry entry,
                        wf_error *error) {
    if (is_range(key)) {
        return wf_fail(error, WF_INVALID, "%s is a range; name each value, or use other",
                       wf_quoted(key).text);
    }
    if (legend->count == WF_MOST_LEGEND_ENTRIES) {
        return wf_fail(error, WF_TOO_LARGE, "more than the limit of %d entries",
                       WF_MOST_LEGEND_ENTRIES);
    }
    if (!wf_reserve(legend->entries, legend->capacity, legend->count + 1) ||
        !wf_texts_add(&legend->keys, wf_is_one_of(key, "other") ? "other" : key)) {
        return wf_no_memory(error);
    }
    entry.colour = colour_of(key);
    legend->entries[legend->count++] = entry;
    return WF_OK;
}

/* Cuts the next KEY=COST out of the text. A key may itself be a comma, a space or "=". */
static wf_status parse_entry(wf_legend *legend, char **cursor, wf_error *error) {
    char *start = *cursor;
    char *equals = start + 1 + strcspn(start + 1, "=,");
    if (*equals != '=') {
        return wf_fail(error, WF_INVALID, "expected KEY=COST or KEY=wall%s, found %s",
                       legend->count ? "" : ", or a file that exists", wf_quoted(start).text);
    }
    char *end = wf_strchrnul(equals, ',');
    *cursor = end + (*end != '\0');
    *equals = '\0';
    *end = '\0';
    const char *key = start[strspn(start, " \t")] ? wf_trim(start) : " ";
    wf_legend_entry entry = {.cost = NAN};
    if (!wf_parse_number(key, &entry.number)) {
        entry.number = NAN;
    }
    bool keeps = wf_is_one_of(key, "other") && wf_is_one_of(wf_trim(equals + 1), "keep");
    if (!keeps && !wf_parse_cost(wf_trim(equals + 1), &entry.cost)) {
        return wf_fail(error, WF_INVALID, "%s needs a cost of 0 or more, or wall, not %s",
                       wf_quoted(key).text, wf_quoted(equals + 1).text);
    }
    if (legend->has_speeds && isfinite(entry.cost)) {
        return wf_fail(error, WF_INVALID,
                       "%s could be given a cost or a speed; put its speed in the table",
                       wf_quoted(key).text);
    }
    return wf_legend_add(legend, key, entry, error);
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

static wf_status put_in_order(wf_legend *legend, wf_error *error) {
    for (size_t i = 0; i < legend->count; i++) {
        legend->entries[i].key = wf_texts_get(&legend->keys, i);
        count_entry(legend, &legend->entries[i]);
    }
    legend->prices_classes |= legend->has_speeds;
    qsort(legend->entries, legend->count, sizeof *legend->entries, compare_entries);
    for (size_t i = 1; i < legend->count; i++) {
        if (!compare_entries(&legend->entries[i - 1], &legend->entries[i])) {
            return wf_fail(error, WF_INVALID, "%s is given twice",
                           wf_quoted(legend->entries[i].key).text);
        }
    }
    return WF_OK;
}

/* Cuts off the start of the text, up to a comma or the end, if that names a file. Returns the rest.
 */
static char *cut_file(char *text) {
    for (char *end = text; *end;) {
        end = wf_strchrnul(end + 1, ',');
        char ending = *end;
        *end = '\0';
        wf_file_kind kind = wf_path_info(text).kind;
        if (kind == WF_FILE_REGULAR || kind == WF_FILE_SPECIAL || !strcmp(text, "-")) {
            return end + (ending != '\0');
        }
        *end = ending;
    }
    return text;
}

static wf_status read_entries(wf_legend *legend, wf_dataset *dataset, char *text, wf_error *error) {
    char *cursor = cut_file(text);
    legend->from_table = cursor > text;
    if (legend->from_table) {
        WF_TRY(wf_read_legend_table(legend, dataset, text, error));
    }
    for (size_t i = 0; i < legend->count; i++) {
        legend->has_speeds |= legend->entries[i].speed > 0;
    }
    while (*cursor) {
        WF_TRY(parse_entry(legend, &cursor, error));
    }
    return put_in_order(legend, error);
}

wf_status wf_legend_read(wf_legend *legend, wf_dataset *dataset, wf_error *error) {
    const char *given = dataset->options.legend;
    *legend = (wf_legend){.other = NAN, .given = given && *given};
    if (!legend->given) {
        return WF_OK;
    }
    wf_note(dataset, "legend", "%s", given);
    char *text = wf_copy_text(given);
    wf_status status = text ? read_entries(legend, dataset, text, error) : wf_no_memory(error);
    wf_free(text);
    WF_TRY(wf_name_file(status, "legend", error));
    return wf_legend_set_unit(legend, dataset, error);
}

void wf_legend_free(wf_legend *legend) {
    wf_free(legend->entries);
    wf_texts_free(&legend->keys);
}

wf_status wf_legend_set_unit(wf_legend *legend, const wf_dataset *dataset, wf_error *error) {
    if (legend->has_speeds && isnan(dataset->metres)) {
        return wf_fail(error, WF_INVALID,
                       "--planar measures this map in degrees, which take no speeds; leave it out "
                       "with this --legend");
    }
    for (size_t i = 0; dataset->metres > 0 && i < legend->count; i++) {
        wf_legend_entry *entry = &legend->entries[i];
        if (entry->speed > 0) {
            entry->cost = wf_cost_of_speed(entry->speed, dataset->metres);
            legend->other = strcmp(entry->key, "other") ? legend->other : entry->cost;
        }
    }
    return WF_OK;
}

void wf_legend_round_to_floats(wf_legend *legend) {
    for (size_t i = 0; i < legend->number_count; i++) {
        legend->entries[i].number = (float)legend->entries[i].number;
    }
    legend->in_floats = true;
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
