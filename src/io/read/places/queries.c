/* Files of queries, and those that are tables. */
#include "io/read/places/queries.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/read/loading.h"
#include "io/text/table.h"

#include <math.h>

#define BY_POSITION (WF_ROLE(START_X) | WF_ROLE(START_Y) | WF_ROLE(GOAL_X) | WF_ROLE(GOAL_Y))
#define BY_POINT (WF_ROLE(FROM) | WF_ROLE(TO))

static const wf_schema schema = {
    .roles = BY_POSITION | BY_POINT,
    .needs = {BY_POSITION, BY_POINT},
    .expected = "sx, sy, gx and gy, or from and to",
};

void wf_queries_free(wf_queries *queries) {
    if (queries) {
        wf_free(((wf_owned_queries *)queries)->patch_cells);
        wf_free(queries->starts);
        wf_free(queries->goals);
        wf_free(queries->lines);
        wf_free(queries->expected);
        wf_free(queries->tolerances);
        wf_free(queries->edits);
        wf_free(queries);
    }
}

bool wf_queries_wrong(const wf_queries *queries, size_t index, double cost) {
    return queries->expected && cost != queries->expected[index] &&
           !(fabs(cost - queries->expected[index]) <= queries->tolerances[index]);
}

static wf_status read_point(const wf_dataset *dataset, const wf_text_table *table, wf_role role,
                            wf_node *node) {
    const char *text = NULL;
    wf_status status = wf_table_text(table, role, &text);
    if (!status && (status = wf_point_parse(dataset, text, node, table->error))) {
        wf_name_line(table->source, table->error);
    }
    return status;
}

/* Positions are located all at once, since a graph sorts its nodes for each call. */
static wf_status locate_ends(const wf_dataset *dataset, const wf_position *positions,
                             const wf_queries *queries, wf_node *nodes, wf_error *error) {
    wf_placing how = {WF_COORDS_AUTO, dataset->choices->snap};
    wf_status status = wf_locate_each(dataset, how, positions, queries->count, nodes, error);
    for (size_t i = 0; !status && i < queries->count; i++) {
        if (nodes[i] == WF_NO_NODE) {
            status = wf_refuse_position(dataset, how, positions[i], error);
            wf_name_place("line", queries->lines[i], error);
        }
    }
    return status;
}

static wf_status read_positions(const wf_dataset *dataset, wf_text_table *table,
                                wf_queries *queries) {
    size_t most = table->source->filled_lines;
    wf_position *starts = wf_allocate(2 * most, sizeof *starts);
    if (!starts) {
        return wf_no_memory(table->error);
    }
    wf_position *goals = starts + most;
    wf_status status = WF_OK;
    for (size_t at = 0; !status && table->row.count; queries->count = ++at) {
        queries->lines[at] = table->source->line;
        status = wf_table_finite(table, WF_ROLE_START_X, &starts[at].x);
        status = status ? status : wf_table_finite(table, WF_ROLE_START_Y, &starts[at].y);
        status = status ? status : wf_table_finite(table, WF_ROLE_GOAL_X, &goals[at].x);
        status = status ? status : wf_table_finite(table, WF_ROLE_GOAL_Y, &goals[at].y);
        status = status ? status : wf_table_next(table);
    }
    status = status ? status : locate_ends(dataset, starts, queries, queries->starts, table->error);
    status = status ? status : locate_ends(dataset, goals, queries, queries->goals, table->error);
    wf_free(starts);
    return status;
}

static wf_status read_points(const wf_dataset *dataset, wf_text_table *table, wf_queries *queries) {
    wf_status status = WF_OK;
    for (size_t at = 0; !status && table->row.count; queries->count = ++at) {
        queries->lines[at] = table->source->line;
        status = read_point(dataset, table, WF_ROLE_FROM, &queries->starts[at]);
        status = status ? status : read_point(dataset, table, WF_ROLE_TO, &queries->goals[at]);
        status = status ? status : wf_table_next(table);
    }
    return status;
}

static wf_status read_table(const wf_dataset *dataset, wf_source *source, wf_queries *queries,
                            wf_error *error) {
    static const wf_role positions[] = {WF_ROLE_START_X, WF_ROLE_START_Y, WF_ROLE_GOAL_X,
                                        WF_ROLE_GOAL_Y};
    static const wf_role points[] = {WF_ROLE_FROM, WF_ROLE_TO};
    bool grid = wf_map_describe(dataset->map).kind == WF_GRID;
    wf_text_table table = {source, error, &schema, .is_node = grid ? NULL : wf_is_node_id,
                           .context = dataset};
    wf_status status = wf_table_start(&table);
    if (!status && !table.width) {
        status = table.row.count == 2 ? wf_table_assume(&table, points, 2, 2)
                                      : wf_table_assume(&table, positions, 4, 4);
    }
    bool by_id = wf_table_has_all(&table, BY_POINT) &&
                 (table.chosen & BY_POINT || (!grid && !wf_graph_positions(dataset->map)));
    if (!status) {
        status = wf_table_has_all(&table, BY_POSITION) && !by_id
                     ? read_positions(dataset, &table, queries)
                     : read_points(dataset, &table, queries);
    }
    return wf_table_finish(&table, status);
}

static wf_status read_queries(wf_dataset *dataset, wf_source *source, wf_owned_queries *owned,
                              wf_error *error) {
    wf_queries *queries = &owned->queries;
    size_t most = source->filled_lines;
    queries->starts = wf_allocate(most, sizeof *queries->starts);
    queries->goals = wf_allocate(most, sizeof *queries->goals);
    queries->lines = wf_allocate(most, sizeof *queries->lines);
    if (!queries->starts || !queries->goals || !queries->lines) {
        return wf_no_memory(error);
    }
    if (!wf_is_scenario(source)) {
        return read_table(dataset, source, queries, error);
    }
    queries->expected = wf_allocate(most, sizeof *queries->expected);
    queries->tolerances = wf_allocate(most, sizeof *queries->tolerances);
    return queries->expected && queries->tolerances
               ? wf_read_scenario(dataset, source, owned, error)
               : wf_no_memory(error);
}

wf_status wf_queries_read(wf_dataset *dataset, const char *path, wf_queries **queries,
                          wf_error *error) {
    wf_owned_queries *owned = wf_calloc(1, sizeof *owned);
    wf_source source = {0};
    wf_status status = owned ? wf_open_input(dataset, path, &source, error) : wf_no_memory(error);
    status = status ? status : wf_source_as_table(&source, error);
    status = status ? status : read_queries(dataset, &source, owned, error);
    wf_source_close(&source);
    *queries = (wf_queries *)owned;
    if (status) {
        wf_queries_free(*queries);
        *queries = NULL;
    }
    return wf_name_file(status, path, error);
}
