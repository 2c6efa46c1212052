/* Moving AI scenarios (version 1), and the competition's dynamic ones with their patches (2). */
#include "io/read/places/queries.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"
#include "io/read/grids/text.h"

#include <math.h>
#include <string.h>

/* Leaves room on a line for a map's name with spaces, or for many kinds of cost. */
enum { MOST_WORDS = 40 };

/* The words of "P bucket patch x y", and of "Q bucket sx sy gx gy" before its costs. */
enum { PATCH_WORDS = 5, QUERY_WORDS = 6 };

/* The words of a row of version 1, and how many of them follow the map's name. */
enum { ROW_WORDS = 9, AFTER_NAME = 7 };

typedef struct header {
    int version;
    size_t width; /* the rest is for version 2 */
    size_t height;
    size_t cost_count;
    size_t octile; /* which of a query's costs counts */
    const char *patch_file;
} header;

typedef struct scenario {
    wf_dataset *dataset;
    wf_source *source;
    wf_owned_queries *owned;
    wf_error *error;
    header head;
    wf_array *patches;
    size_t patch_count;
} scenario;

bool wf_is_scenario(const wf_source *source) {
    return wf_first_word_is(source, "version");
}

bool wf_is_open_grid(const wf_loading *loading) {
    return wf_is_scenario(&loading->source);
}

static bool parse_costs(char *names, header *head) {
    char *count = wf_next_word(&names);
    if (!count || !wf_parse_count(count, MOST_WORDS - QUERY_WORDS, &head->cost_count)) {
        return false;
    }
    for (char *name; (name = wf_next_word(&names)); head->octile++) {
        if (wf_is_one_of(name, "octile")) {
            return head->octile < head->cost_count;
        }
    }
    return false;
}

/* The rest of the next line, if that starts with `key`; otherwise NULL. */
static char *after_key(wf_source *source, const char *key) {
    char *line = wf_next_line(source);
    return line && wf_is_one_of(wf_next_word(&line), key) ? wf_trim(line) : NULL;
}

static wf_status read_header(wf_source *source, header *head, wf_error *error) {
    const char *version = after_key(source, "version");
    if (version && wf_is_one_of(version, "1 1.0")) {
        head->version = 1;
        return WF_OK;
    }
    if (!version || !wf_is_one_of(version, "2 2.0")) {
        return wf_bad_line(source, error, "expected 'version 1' or 'version 2'");
    }
    head->version = 2;
    WF_TRY(wf_read_count_line(source, "height", &head->height, error));
    WF_TRY(wf_read_count_line(source, "width", &head->width, error));
    WF_TRY(wf_check_size(head->width, head->height, error));
    char *costs = after_key(source, "cost");
    if (!costs || !parse_costs(costs, head)) {
        return wf_bad_line(source, error, "expected 'cost', a count and names, one of them octile");
    }
    head->patch_file = after_key(source, "patch");
    if (!head->patch_file || !*head->patch_file || !after_key(source, "commands")) {
        return wf_bad_line(source, error, "expected 'patch FILE' and then 'commands'");
    }
    return WF_OK;
}

wf_status wf_read_open_grid(wf_loading *loading) {
    header head = {0};
    WF_TRY(read_header(&loading->source, &head, loading->error));
    if (head.version == 1) {
        return wf_fail(loading->error, WF_INVALID,
                       "a scenario of version 1 holds only queries; give its map as well");
    }
    loading->cells = (wf_array){.width = (int)head.width, .height = (int)head.height};
    return WF_OK;
}

/* ---- Patches ---- */

static wf_status read_patch(wf_source *source, size_t index, float *cells, wf_array *patch,
                            wf_error *error) {
    size_t number = 0;
    WF_TRY(wf_read_count_line(source, "patch", &number, error));
    if (number != index) {
        return wf_bad_line(source, error, "expected patch %zu", index);
    }
    WF_TRY(wf_read_movingai_block(source, patch, error));
    const char *characters = patch->data;
    for (size_t i = 0; i < (size_t)patch->width * (size_t)patch->height; i++) {
        cells[i] = (float)wf_terrain_cost(characters[i]);
        if (isnan(cells[i])) {
            return wf_fail(error, WF_INVALID,
                           "patch %zu holds %s, which is neither free nor a wall", index,
                           wf_quoted((char[]){characters[i], 0}).text);
        }
    }
    patch->data = cells;
    patch->type = WF_FLOAT32;
    return WF_OK;
}

static wf_status read_patches(scenario *run, wf_source *source) {
    WF_TRY(wf_source_as_text(source, run->error));
    const char *type = after_key(source, "type");
    if (!type || !wf_is_one_of(type, "patch")) {
        return wf_bad_line(source, run->error, "expected 'type patch'");
    }
    size_t count = 0;
    WF_TRY(wf_read_count_line(source, "patches", &count, run->error));
    if (count > source->filled_lines) {
        return wf_bad_line(source, run->error, "more patches than lines");
    }
    run->patches = wf_allocate_zeroed(count, sizeof *run->patches);
    float *cells = run->owned->patch_cells = wf_allocate(source->size, sizeof *cells);
    if (!run->patches || !cells) {
        return wf_no_memory(run->error);
    }
    for (; run->patch_count < count; run->patch_count++) {
        wf_array *patch = &run->patches[run->patch_count];
        WF_TRY(read_patch(source, run->patch_count, cells, patch, run->error));
        cells += (size_t)patch->width * (size_t)patch->height;
    }
    return WF_OK;
}

static wf_status open_patches(scenario *run) {
    char *path = NULL;
    wf_source source;
    wf_status status = wf_open_named_input(run->dataset, run->source, run->head.patch_file, &path,
                                           &source, run->error);
    if (!status) {
        status = read_patches(run, &source);
    }
    status = wf_name_file(status, path, run->error);
    wf_source_close(&source);
    wf_free(path);
    return status;
}

/* ---- Lines ---- */

static wf_status parse_counts(const scenario *run, char **words, size_t count, size_t *values) {
    for (size_t i = 0; i < count; i++) {
        if (!wf_parse_count(words[i], INT32_MAX, &values[i])) {
            return wf_bad_line(run->source, run->error, "expected a whole number, found %s",
                               wf_quoted(words[i]).text);
        }
    }
    return WF_OK;
}

static wf_status check_size(const scenario *run, size_t width, size_t height) {
    wf_map_info map = wf_map_describe(run->dataset->map);
    if (!wf_has_cells(run->dataset)) {
        return wf_fail(run->error, WF_INVALID, "a scenario needs a grid, but the map is a graph");
    }
    if (width != (size_t)map.width || height != (size_t)map.height) {
        return wf_bad_line(run->source, run->error,
                           "the scenario is for %zu x %zu cells, but the map has %d x %d", width,
                           height, map.width, map.height);
    }
    return WF_OK;
}

/* Half a unit of the last digit. A whole length has lost its zeros: it stands for two decimals or
 * for six digits. The published last digits are inexact, so a millionth is added. */
static double tolerance_of(const char *text, double length) {
    const char *point = strchr(text, '.');
    double digit = point && !strpbrk(text, "eE") ? pow(10, -(double)strlen(point + 1))
                                                 : fmax(0.01, 1e-5 * length);
    return digit / 2 + 1e-6 * length;
}

static wf_status add_query(scenario *run, char **ends, const char *length_text) {
    wf_queries *queries = &run->owned->queries;
    size_t at[4];
    WF_TRY(parse_counts(run, ends, 4, at));
    wf_position positions[] = {{(double)at[0], (double)at[1]}, {(double)at[2], (double)at[3]}};
    wf_node nodes[2];
    wf_status status =
        wf_dataset_locate(run->dataset, WF_COORDS_CELL, positions, 2, nodes, run->error);
    if (status) {
        wf_name_line(run->source, run->error);
        return status;
    }
    double length = 0;
    if (!wf_parse_finite(length_text, &length)) {
        return wf_bad_line(run->source, run->error, "expected a length, found %s",
                           wf_quoted(length_text).text);
    }
    size_t index = queries->count++;
    queries->starts[index] = nodes[0];
    queries->goals[index] = nodes[1];
    queries->lines[index] = run->source->line;
    bool unreachable = length < 0 || (length == 0 && nodes[0] != nodes[1]);
    queries->expected[index] = unreachable ? INFINITY : length;
    queries->tolerances[index] = tolerance_of(length_text, fabs(length));
    return WF_OK;
}

static wf_status add_edit(scenario *run, char **words) {
    wf_queries *queries = &run->owned->queries;
    size_t values[3];
    WF_TRY(parse_counts(run, words, 3, values));
    if (values[0] >= run->patch_count) {
        return wf_bad_line(run->source, run->error, "there is no patch %zu", values[0]);
    }
    wf_array patch = run->patches[values[0]];
    if (values[1] + (size_t)patch.width > run->head.width ||
        values[2] + (size_t)patch.height > run->head.height) {
        return wf_bad_line(run->source, run->error, "patch %zu reaches off the map", values[0]);
    }
    if (!wf_reserve(queries->edits, run->owned->edit_capacity, queries->edit_count + 1)) {
        return wf_no_memory(run->error);
    }
    queries->edits[queries->edit_count++] =
        (wf_scenario_edit){queries->count, (int)values[1], (int)values[2], patch};
    return WF_OK;
}

static wf_status read_command(scenario *run, char **words, size_t count) {
    if (count == PATCH_WORDS && wf_is_one_of(words[0], "p")) {
        return add_edit(run, words + 2);
    }
    if (count == QUERY_WORDS + run->head.cost_count && wf_is_one_of(words[0], "q")) {
        return add_query(run, words + 2, words[QUERY_WORDS + run->head.octile]);
    }
    return wf_bad_line(run->source, run->error,
                       "expected 'P bucket patch x y' or 'Q bucket sx sy gx gy' and the costs");
}

/* The map's name may hold spaces, so the numbers are counted from the end. */
static wf_status read_row(scenario *run, char **words, size_t count) {
    if (count < ROW_WORDS || count > MOST_WORDS) {
        return wf_bad_line(run->source, run->error,
                           "expected 'bucket map width height sx sy gx gy length'");
    }
    words += count - AFTER_NAME;
    size_t size[2];
    WF_TRY(parse_counts(run, words, 2, size));
    WF_TRY(check_size(run, size[0], size[1]));
    return add_query(run, words + 2, words[AFTER_NAME - 1]);
}

static wf_status read_lines(scenario *run) {
    WF_TRY(read_header(run->source, &run->head, run->error));
    bool dynamic = run->head.version == 2;
    if (dynamic) {
        WF_TRY(check_size(run, run->head.width, run->head.height));
        WF_TRY(open_patches(run));
    }
    for (char *line; (line = wf_next_line(run->source));) {
        char *words[MOST_WORDS];
        size_t count = wf_split_words(line, words, MOST_WORDS);
        WF_TRY(dynamic ? read_command(run, words, count) : read_row(run, words, count));
    }
    return WF_OK;
}

wf_status wf_read_scenario(wf_dataset *dataset, wf_source *source, wf_owned_queries *owned,
                           wf_error *error) {
    scenario run = {.dataset = dataset, .source = source, .owned = owned, .error = error};
    wf_status status = read_lines(&run);
    wf_free(run.patches);
    return status;
}
