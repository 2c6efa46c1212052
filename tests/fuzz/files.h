/* What the fuzzers of the parsers share: an input becomes a few small files.
 *
 * Lines of "%%" cut an input into parts. The first part holds the options, a letter each and then
 * perhaps a space and a legend. The second is the file to read, and the third is the file "b"
 * beside it, which the letters L, T and E make a legend, a table of slopes and the heights. The
 * build has no GDAL, whose parsers are not ours. */
#ifndef TESTS_FUZZ_FILES_H
#define TESTS_FUZZ_FILES_H

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wayfield/io.h>

typedef struct fuzz_case {
    char letters[256];
    wf_load_options options;
    char main[64];
    char other[64];
} fuzz_case;

static const char *const grid_formats[10] = {"movingai", "grid", "npy", "image",
                                             "costmap",  "ros",  "gis", "json"};
static const char *const graph_formats[10] = {"edges", "points", "dimacs",
                                              "orlib", "tsplib", "graphml"};

static char fuzz_folder[] = "/tmp/wayfield-fuzz-XXXXXX";

static inline void require(bool holds) {
    if (!holds) {
        abort();
    }
}

static inline void remove_files(void) {
    char path[64];
    for (const char *name = "ab"; *name; name++) {
        (void)snprintf(path, sizeof path, "%s/%c", fuzz_folder, *name);
        unlink(path);
    }
    rmdir(fuzz_folder);
}

/* Takes the next part off the input, and returns its size. */
static inline size_t next_part(const uint8_t **data, size_t *size) {
    const uint8_t *cut = memmem(*data, *size, "\n%%\n", 4);
    size_t part = cut ? (size_t)(cut - *data) : *size;
    *data += cut ? part + 4 : part;
    *size -= cut ? part + 4 : part;
    return part;
}

static inline void write_part(const uint8_t **data, size_t *size, char name, char path[64]) {
    (void)snprintf(path, 64, "%s/%c", fuzz_folder, name);
    unlink(path);
    FILE *file = fopen(path, "w");
    const uint8_t *start = *data;
    size_t part = next_part(data, size);
    require(file && fwrite(start, 1, part, file) == part && !fclose(file));
}

static inline bool has_letter(const fuzz_case *test, char letter) {
    return strchr(test->letters, letter) != NULL;
}

/* A digit among the letters picks one of `formats`. False for an input that might name a file
 * outside the folder. */
static inline bool open_case(fuzz_case *test, const uint8_t *data, size_t size,
                             const char *const formats[10]) {
    bool png = memmem(data, size, "\n%%\n\x89PNG", 8) == memmem(data, size, "\n%%\n", 4);
    bool xml = formats == graph_formats && size > 1 && *data == '5'; /* GraphML names no file */
    const uint8_t *rest = data;
    size_t rest_size = size;
    if (!png && memchr(data, '/', xml ? next_part(&rest, &rest_size) : size)) {
        return false;
    }
    if (!strcmp(strrchr(fuzz_folder, '-'), "-XXXXXX")) {
        require(mkdtemp(fuzz_folder) && !atexit(remove_files));
    }
    *test = (fuzz_case){.options = wf_load_defaults()};
    const uint8_t *start = data;
    size_t length = next_part(&data, &size);
    memcpy(test->letters, start, length < sizeof test->letters ? length : 0);
    char *space = strchr(test->letters, ' ');
    if (space) {
        *space = '\0';
        test->options.legend = space + 1;
    }
    write_part(&data, &size, 'a', test->main);
    write_part(&data, &size, 'b', test->other);
    const char *digit = strpbrk(test->letters, "0123456789");
    test->options.format = digit ? formats[*digit - '0'] : NULL;
    test->options.nodes = has_letter(test, 'n') ? test->other : NULL;
    test->options.edges = has_letter(test, 'd') ? WF_EDGES_DIRECTED : WF_EDGES_AUTO;
    test->options.coords = has_letter(test, 'l') ? WF_COORDS_LONLAT : WF_COORDS_AUTO;
    test->options.planar = has_letter(test, 'f');
    test->options.legend = has_letter(test, 'L') ? test->other : test->options.legend;
    test->options.slope = has_letter(test, 'T') ? test->other : NULL;
    test->options.slope = has_letter(test, 'W') ? "langmuir" : test->options.slope;
    test->options.elevation = has_letter(test, 'E') && test->options.slope ? test->other : NULL;
    static const char *const columns[] = {"weight=w", "cost=c", "b=x=e", "id=none", NULL};
    static const char *const encodings[] = {"windows-1252", NULL};
    test->options.read.columns = has_letter(test, 'c') ? columns : NULL;
    test->options.read.encodings = has_letter(test, 'e') ? encodings : NULL;
    return true;
}

/* A refusal names the file. */
static inline bool succeeded(wf_status status, const wf_error *error) {
    require(!status || (wf_failed(status) && strlen(error->text) > 3 &&
                        (!strncmp(error->text, fuzz_folder, 10) || *error->text == '.')));
    return !status;
}

/* Loads the file, and then again as its own update, which must change nothing. */
static inline void load_twice(const fuzz_case *test) {
    wf_error error = {""};
    wf_dataset *dataset = NULL;
    if (!succeeded(wf_dataset_load(test->main, &test->options, &dataset, &error), &error)) {
        require(!dataset);
        return;
    }
    wf_map *map = wf_dataset_map(dataset);
    wf_map_info before = wf_map_describe(map);
    wf_point_buffer buffer;
    wf_node node = 0;
    (void)wf_point_parse(dataset, wf_point_text(dataset, 0, &buffer), &node, &error);
    require(wf_map_cost(map, (wf_node)before.node_count - 1) >= 0);
    wf_map *update = NULL;
    if (before.node_count < 10000 &&
        succeeded(wf_dataset_read_update(dataset, test->main, &update, &error), &error)) {
        require(wf_map_assign(map, update, &error) ||
                wf_map_describe(map).version == before.version);
    }
    wf_map_free(update);
    wf_dataset_free(dataset);
}

#endif
