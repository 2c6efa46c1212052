/* What is read against a map: farms, populations, barns, allowed land, sources, shapes, queries,
 * scenarios and scripts. The letters g, p and w pick a graph, a point set or a grid with a frame
 * instead of a plain grid. */
#include "files.h"

static wf_dataset *make_dataset(const fuzz_case *test, wf_map **map) {
    static const wf_position positions[] = {{0, 0}, {3, 0}, {3, 4}};
    static const wf_edge edges[] = {{0, 1, 3, false}, {1, 2, 4, true}};
    static const char *const ids[] = {"1", "b", "c d"};
    static const wf_frame frame = {.transform = {-1, 0.5, 0, 1, 0, -0.5}};
    wf_nodes nodes = {3, positions, has_letter(test, 'l')};
    bool graph = has_letter(test, 'g') || has_letter(test, 'p');
    if (!graph) {
        require(!wf_grid_create(4, 3, NULL, map, NULL));
    } else if (has_letter(test, 'g')) {
        require(!wf_graph_create(&nodes, edges, 2, map, NULL));
    } else {
        require(!wf_points_create(&nodes, map, NULL));
    }
    wf_dataset *dataset = NULL;
    require(!wf_dataset_wrap(*map, !graph && has_letter(test, 'w') ? &frame : NULL,
                             graph ? ids : NULL, &dataset, NULL));
    require(!wf_dataset_choose(dataset, &test->options.read, NULL));
    return dataset;
}

static bool on_map(const wf_dataset *dataset, wf_node node) {
    return node < wf_map_describe(wf_dataset_map(dataset)).node_count;
}

static void read_places(wf_dataset *dataset, const char *path, bool barns) {
    wf_error error = {""};
    wf_places *places = NULL;
    succeeded(barns ? wf_barns_read(dataset, path, &places, &error)
                    : wf_farms_read_with(dataset, path, WF_SKIP_CUT_OFF, &places, &error),
              &error);
    for (size_t i = 0; places && i < places->count; i++) {
        require(on_map(dataset, places->nodes[i]) && (places->population || *places->ids[i]));
        require(places->weights[i] >= 0 && isfinite(places->weights[i]));
        require(!places->loads || (places->loads[i] >= 0 && isfinite(places->loads[i])));
        require(!places->capacities || !(places->capacities[i] < 0));
    }
    wf_places_free(places);
}

static void check_sources(const wf_dataset *dataset, wf_sources *sources) {
    for (size_t i = 0; sources && i < sources->count; i++) {
        require(on_map(dataset, sources->nodes[i]) &&
                sources->features[i] < sources->feature_count);
        require(!sources->start_costs || sources->start_costs[i] >= 0);
    }
    wf_sources_free(sources);
}

/* Each line of the file is a part: its kind, its feature, and its positions. */
static void cover_shapes(const wf_dataset *dataset, const char *path) {
    enum { MOST = 64 };
    wf_position positions[MOST];
    wf_part parts[MOST];
    wf_shapes shapes = {positions, parts, .feature_count = 4};
    FILE *file = fopen(path, "r");
    require(file);
    char line[256];
    size_t used = 0;
    while (shapes.part_count < MOST && fgets(line, sizeof line, file)) {
        char *rest = line;
        wf_part *part = &parts[shapes.part_count++];
        *part = (wf_part){.kind = (wf_part_kind)(strtoul(rest, &rest, 10) % 4), .first = used};
        part->feature = (uint32_t)strtoul(rest, &rest, 10);
        for (; used < MOST && *rest == ' '; part->count++) {
            positions[used].x = strtod(rest + 1, &rest);
            positions[used++].y = strtod(rest, &rest);
        }
    }
    require(!fclose(file));
    wf_sources *sources = NULL;
    wf_status status = wf_shapes_cover(dataset, &shapes, &sources, NULL);
    require(!status == (sources != NULL));
    check_sources(dataset, sources);
}

static void read_queries(wf_dataset *dataset, const char *path) {
    wf_error error = {""};
    wf_queries *queries = NULL;
    succeeded(wf_queries_read(dataset, path, &queries, &error), &error);
    for (size_t i = 0; queries && i < queries->count; i++) {
        require(on_map(dataset, queries->starts[i]) && on_map(dataset, queries->goals[i]));
    }
    for (size_t i = 0; queries && i < queries->edit_count; i++) {
        const wf_scenario_edit *edit = &queries->edits[i];
        require(!wf_grid_write(wf_dataset_map(dataset), edit->x, edit->y, &edit->costs, NULL));
    }
    wf_queries_free(queries);
}

static void read_script(wf_dataset *dataset, const char *path) {
    wf_script *script = NULL;
    require(!wf_script_open(dataset, path, &script, NULL));
    wf_error error = {""};
    wf_command command;
    while (!succeeded(wf_script_next(script, &command, &error), &error) || command.verb) {
        require(!command.verb || command.a == WF_NO_NODE || on_map(dataset, command.a));
    }
    wf_script_free(script);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_case test;
    if (!open_case(&test, data, size, grid_formats)) {
        return 0;
    }
    wf_map *map = NULL;
    wf_dataset *dataset = make_dataset(&test, &map);
    if (has_letter(&test, 'q')) {
        read_queries(dataset, test.main);
    } else if (has_letter(&test, 's')) {
        read_script(dataset, test.main);
    } else if (has_letter(&test, 'h')) {
        cover_shapes(dataset, test.main);
    } else if (has_letter(&test, 'o')) {
        wf_error error = {""};
        wf_sources *sources = NULL;
        succeeded(wf_sources_read(dataset, test.main, &sources, &error), &error);
        check_sources(dataset, sources);
    } else if (has_letter(&test, 'a')) {
        wf_error error = {""};
        wf_candidates *candidates = NULL;
        succeeded(wf_candidates_read(dataset, test.main, &candidates, &error), &error);
        for (size_t i = 0; candidates && i < candidates->named_count; i++) {
            require(candidates->allowed[candidates->named_nodes[i]] && *candidates->ids[i]);
        }
        wf_candidates_free(candidates);
    } else {
        read_places(dataset, test.main, has_letter(&test, 'b'));
    }
    wf_dataset_free(dataset);
    wf_map_free(map);
    return 0;
}
