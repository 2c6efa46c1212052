/* Loading the map, and the checks that precede any work on it. */
#include "workspace.h"

#include "output/drawing.h"
#include "system.h"

static const map_kind kinds[] = {
    [WF_GRID] = {"grid", "grid", "cells", GRIDS_ONLY, .has_cells = true, .known_by_position = true},
    [WF_GRAPH] = {"graph", "graph", "nodes", GRAPHS_ONLY, .has_edges = true},
    [WF_POINTS] = {"points", "graph", "nodes", GRAPHS_ONLY, .known_by_position = true},
};

static const map_kind matrix_kind = {"matrix", "table of costs", "sites", .scope = ANY_MAP};

static bool takes(const map_kind *kind, map_scope scope) {
    return scope == ANY_MAP || scope == kind->scope ||
           (scope == GRIDS_AND_GRAPHS && kind->scope != ANY_MAP);
}

static void check_scopes(const workspace *work) {
    static const char *const scope_names[] = {
        [GRIDS_ONLY] = "grids", [GRAPHS_ONLY] = "graphs", [GRIDS_AND_GRAPHS] = "maps"};
    const settings *given = work->given;
    for (size_t row = 0; row < option_count; row++) {
        const option_row *option = &option_table[row];
        if (given->used[row] && !takes(work->kind, option->scope)) {
            misuse(given, "--%s is for %s, and %s is a %s", option->name,
                   scope_names[option->scope], given->files.items[0], work->kind->family);
        }
    }
}

static workspace load_matrix(const settings *given) {
    workspace work = {.given = given, .kind = &matrix_kind};
    check_scopes(&work);
    const char *farms = given->files.count > 1 ? given->files.items[1] : NULL;
    check(wf_cost_table_read(given->files.items[0], farms, &given->load.read, &work.costs,
                             &last_error));
    work.dataset = work.costs->dataset;
    work.about = wf_dataset_describe(work.dataset);
    return work;
}

workspace workspace_load(const settings *given) {
    if (reads_matrix(given)) {
        return load_matrix(given);
    }
    workspace work = {.given = given};
    check(wf_dataset_load(given->files.items[0], &given->load, &work.dataset, &last_error));
    wf_dataset_set_threads(work.dataset, given->threads);
    work.about = wf_dataset_describe(work.dataset);
    work.kind = &kinds[wf_map_describe(wf_dataset_map(work.dataset)).kind];
    check_scopes(&work);
    if (given->edges && !work.kind->has_edges) {
        misuse(given, "--edges needs edges, and %s is a point set", given->files.items[0]);
    }
    if (given->edges) {
        wf_dataset_list_edges(work.dataset);
    }
    return work;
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
    wf_picture_format format;
    check(wf_picture_check(work->given->picture, &format, &last_error));
    if (!work->kind->has_cells && !wf_graph_positions(work->source)) {
        misuse(work->given, "--picture needs the graph's coordinates: give them with --nodes");
    }
}

void workspace_take_map(workspace *work) {
    work->about = wf_dataset_describe(work->dataset);
    work->map = work->source = wf_dataset_map(work->dataset);
    work->info = wf_map_describe(work->source);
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
    workspace_take_map(work);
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
    if (work->costs) {
        wf_cost_table_free(work->costs);
    } else {
        wf_dataset_free(work->dataset);
    }
}

wf_position position_of(const workspace *work, wf_node node) {
    wf_position at;
    check(wf_dataset_positions(work->dataset, WF_COORDS_AUTO, &node, 1, &at, &last_error));
    return at;
}

wf_node parse_point(const workspace *work, const char *option, const char *point, double *moved) {
    wf_node node = WF_NO_NODE;
    if (wf_point_put(work->dataset, point, &node, moved, &last_error) != WF_OK) {
        die("%s: --%s: %s", work->given->files.items[0], option, last_error.text);
    }
    return node;
}
