/* Loading the map, and the checks that precede any work on it. */
#include "workspace.h"

#include "output/drawing.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

workspace workspace_load(const settings *given) {
    workspace work = {.given = given};
    const char *path = given->files.items[0];
    check(wf_dataset_load(path, &given->load, &work.dataset, &last_error));
    work.about = wf_dataset_describe(work.dataset);

    bool grid = wf_map_describe(wf_dataset_map(work.dataset)).kind == WF_GRID;
    for (size_t row = 0; row < option_count; row++) {
        if (given->used[row] && option_table[row].scope == (grid ? GRAPHS_ONLY : GRIDS_ONLY)) {
            misuse(given, "--%s is for %s, and %s is a %s", option_table[row].name,
                   grid ? "graphs" : "grids", path, grid ? "grid" : "graph");
        }
    }
    return work;
}

/* Whether two paths, of files that may not exist yet, are one name in one folder. */
static bool same_place(const char *one, const char *other) {
    char *copies[] = {strdup(one), strdup(other), strdup(one), strdup(other)};
    struct stat folders[2];
    if (!copies[0] || !copies[1] || !copies[2] || !copies[3]) {
        die("out of memory");
    }
    bool same = strcmp(basename(copies[0]), basename(copies[1])) == 0 &&
                stat(dirname(copies[2]), &folders[0]) == 0 &&
                stat(dirname(copies[3]), &folders[1]) == 0 &&
                folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino;
    for (size_t i = 0; i < COUNT(copies); i++) {
        free(copies[i]);
    }
    return same;
}

static const char *output_path(const settings *given, size_t row) {
    return option_table[row].kind == OUTPUT ? text_of(given, &option_table[row]) : NULL;
}

void check_outputs(const workspace *work) {
    const settings *given = work->given;
    for (size_t row = 0; row < option_count; row++) {
        const char *path = output_path(given, row);
        if (!path) {
            continue;
        }
        check(wf_output_check(work->dataset, path, option_table[row].detail, &last_error));
        for (size_t earlier = 0; earlier < row; earlier++) {
            if (output_path(given, earlier) && same_place(output_path(given, earlier), path)) {
                misuse(given, "--%s and --%s both name %s", option_table[earlier].name,
                       option_table[row].name, path);
            }
        }
    }
}

static void check_picture(const workspace *work) {
    const char *path = work->given->picture;
    const char *ending = strrchr(path, '.');
    if (!ending || strcasecmp(ending, ".png") != 0) {
        misuse(work->given, "--picture %s: pictures are PNG, so end the name in .png", path);
    }
    if (work->info.kind != WF_GRID && !wf_graph_positions(work->source)) {
        misuse(work->given, "--picture needs the graph's coordinates: give them with --nodes");
    }
}

void workspace_prepare(workspace *work) {
    const settings *given = work->given;
    if (given->show_farms) {
        check(wf_farms_read(work->dataset, given->show_farms, &work->shown_farms, &last_error));
    }
    if (given->show_barns) {
        check(wf_places_read(work->dataset, given->show_barns, &work->shown_barns, &last_error));
    }
    check(wf_dataset_check_choices(work->dataset, &last_error));
    work->about = wf_dataset_describe(work->dataset);
    work->map = work->source = wf_dataset_map(work->dataset);
    work->info = wf_map_describe(work->source);
    if (given->picture) {
        check_picture(work);
    }
    if ((given->show_farms || given->show_barns) && !draws(work)) {
        misuse(given, "--show-%s needs --picture", given->show_farms ? "farms" : "barns");
    }
    check_outputs(work);

    if (given->inflation.radius > 0 || given->inflation.reach > 0) {
        double started = now();
        check(wf_grid_inflate(work->source, &given->inflation, &work->map, &last_error));
        work->seconds = now() - started;
    }
}

void workspace_free(workspace *work) {
    if (work->map != work->source) {
        wf_map_free(work->map);
    }
    wf_places_free(work->shown_farms);
    wf_places_free(work->shown_barns);
    wf_dataset_free(work->dataset);
}

wf_node *parse_points(const workspace *work, const char *option, words points) {
    wf_node *nodes = allocate(points.count, sizeof *nodes);
    for (size_t i = 0; i < points.count; i++) {
        if (wf_point_parse(work->dataset, points.items[i], &nodes[i], &last_error) != WF_OK) {
            die("%s: --%s: %s", work->given->files.items[0], option, last_error.text);
        }
    }
    return nodes;
}
