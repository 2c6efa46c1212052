/* Moving AI scenarios (version 1), and the competition's dynamic ones with their patches (2). */
#include "io/read/places/queries.h"

#include "base/memory.h"
#include "io/read/loading.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 40 };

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

static bool parse_costs(char *names, header *head) {
    char *count = wf_next_word(&names);
    if (!count || !wf_parse_count(count, MOST_WORDS - 6, &head->cost_count)) {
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
    head->version = version ? (wf_word_index(version, "1 1.0 2 2.0") + 2) / 2 : 0;
    if (head->version != 2) {
        return head->version ? WF_OK
                             : wf_bad_line(source, error, "expected 'version 1' or 'version 2'");
    }
    wf_status status = wf_read_count_line(source, "height", &head->height, error);
    status = status ? status : wf_read_count_line(source, "width", &head->width, error);
    status = status ? status : wf_check_size(head->width, head->height, error);
    if (status) {
        return status;
    }
    char *costs = after_key(source, "cost");
    if (!costs || !parse_costs(costs, head)) {
        return wf_bad_line(source, error, "expected 'cost', a count and names, one of them octile");
    }
    head->patch_file = after_key(source, "patch");
    return head->patch_file && *head->patch_file && after_key(source, "commands")
               ? WF_OK
               : wf_bad_line(source, error, "expected 'patch FILE' and then 'commands'");
}

wf_status wf_read_open_grid(wf_loading *loading) {
    header head = {0};
    wf_status status = read_header(&loading->source, &head, loading->error);
    if (!status && head.version == 1) {
        return wf_fail(loading->error, WF_INVALID,
                       "a scenario of version 1 holds only queries; give its map as well");
    }
    loading->cells = (wf_array){.width = (int)head.width, .height = (int)head.height};
    return status;
}

/* ---- Patches ---- */

static wf_status read_patch(wf_source *source, size_t index, float *cells, wf_array *patch,
                            wf_error *error) {
    size_t number = 0;
    wf_status status = wf_read_count_line(source, "patch", &number, error);
    if (!status && number != index) {
        return wf_bad_line(source, error, "expected patch %zu", index);
    }
    status = status ? status : wf_read_movingai_block(source, patch, error);
    const char *characters = patch->data;
    for (size_t i = 0; !status && i < (size_t)patch->width * (size_t)patch->height; i++) {
        cells[i] = (float)wf_terrain_cost(characters[i]);
        if (isnan(cells[i])) {
            return wf_fail(error, WF_INVALID,
                           "patch %zu holds %s, which is neither free nor a wall", index,
                           wf_quoted((char[]){characters[i], 0}).text);
        }
    }
    patch->data = cells;
    patch->type = WF_FLOAT32;
    return status;
}

static wf_status read_patches(scenario *run, wf_source *source) {
    const char *type = after_key(source, "type");
    if (!type || !wf_is_one_of(type, "patch")) {
        return wf_bad_line(source, run->error, "expected 'type patch'");
    }
    size_t count = 0;
    wf_status status = wf_read_count_line(source, "patches", &count, run->error);
    if (status || count > source->filled_lines) {
        return status ? status : wf_bad_line(source, run->error, "more patches than lines");
    }
    run->patches = wf_allocate_zeroed(count, sizeof *run->patches);
    float *cells = run->owned->patch_cells = wf_allocate(source->size, sizeof *cells);
    if (!run->patches || !cells) {
        return wf_no_memory(run->error);
    }
    for (; !status && run->patch_count < count; run->patch_count++) {
        wf_array *patch = &run->patches[run->patch_count];
        status = read_patch(source, run->patch_count, cells, patch, run->error);
        cells += (size_t)patch->width * (size_t)patch->height;
    }
    return status;
}

static wf_status open_patches(scenario *run) {
    char *path = NULL;
    wf_source source;
    wf_status status = wf_open_named_input(run->dataset, run->source, run->head.patch_file, &path,
                                           &source, run->error);
    status = status ? status : wf_source_as_text(&source, run->error);
    status = wf_name_file(status ? status : read_patches(run, &source), path, run->error);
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
    if (map.kind != WF_GRID) {
        return wf_fail(run->error, WF_INVALID, "a scenario needs a grid, but the map is a graph");
    }
    return width == (size_t)map.width && height == (size_t)map.height
               ? WF_OK
               : wf_bad_line(run->source, run->error,
                             "the scenario is for %zu x %zu cells, but the map has %d x %d", width,
                             height, map.width, map.height);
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
    wf_status status = parse_counts(run, ends, 4, at);
    if (status) {
        return status;
    }
    wf_position positions[] = {{(double)at[0], (double)at[1]}, {(double)at[2], (double)at[3]}};
    wf_node nodes[2];
    status = wf_dataset_locate(run->dataset, WF_COORDS_CELL, positions, 2, nodes, run->error);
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
    wf_status status = parse_counts(run, words, 3, values);
    if (status) {
        return status;
    }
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
    if (count == 5 && wf_is_one_of(words[0], "p")) {
        return add_edit(run, words + 2);
    }
    if (count == 6 + run->head.cost_count && wf_is_one_of(words[0], "q")) {
        return add_query(run, words + 2, words[6 + run->head.octile]);
    }
    return wf_bad_line(run->source, run->error,
                       "expected 'P bucket patch x y' or 'Q bucket sx sy gx gy' and the costs");
}

/* The map's name may hold spaces, so the numbers are counted from the end. */
static wf_status read_row(scenario *run, char **words, size_t count) {
    if (count < 9 || count > MOST_WORDS) {
        return wf_bad_line(run->source, run->error,
                           "expected 'bucket map width height sx sy gx gy length'");
    }
    words += count - 7;
    size_t size[2];
    wf_status status = parse_counts(run, words, 2, size);
    status = status ? status : check_size(run, size[0], size[1]);
    return status ? status : add_query(run, words + 2, words[6]);
}

wf_status wf_read_scenario(wf_dataset *dataset, wf_source *source, wf_owned_queries *owned,
                           wf_error *error) {
    scenario run = {.dataset = dataset, .source = source, .owned = owned, .error = error};
    wf_status status = read_header(source, &run.head, error);
    bool dynamic = run.head.version == 2;
    if (!status && dynamic) {
        status = check_size(&run, run.head.width, run.head.height);
        status = status ? status : open_patches(&run);
    }
    for (char *line; !status && (line = wf_next_line(source));) {
        char *words[MOST_WORDS];
        size_t count = wf_split_words(line, words, MOST_WORDS);
        status = (dynamic ? read_command : read_row)(&run, words, count);
    }
    wf_free(run.patches);
    return status;
}
