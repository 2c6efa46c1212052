/* Files of queries, and those that are tables. */
#include "io/read/places/queries.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"
#include "io/text/table.h"

#include <assert.h>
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
    WF_TRY(wf_table_text(table, role, &text));
    wf_status status = wf_point_parse(dataset, text, node, table->error);
    if (status) {
        wf_name_line(table->source, table->error);
    }
    return status;
}

/* Positions are located all at once, since a graph sorts its nodes for each call. */
static wf_status locate_ends(const wf_dataset *dataset, const wf_position *positions,
                             const wf_queries *queries, wf_node *nodes, wf_error *error) {
    wf_locate_options how = {WF_COORDS_AUTO, dataset->choices->snap};
    wf_status status = wf_locate_each(dataset, how, positions, queries->count, nodes, error);
    for (size_t i = 0; !status && i < queries->count; i++) {
        if (nodes[i] == WF_NO_NODE) {
            status = wf_refuse_position(dataset, how, positions[i], error);
            wf_name_place("line", queries->lines[i], error);
        }
    }
    return status;
}

/* Counts the present row as a query, and returns its index. */
static size_t add_query(const wf_text_table *table, wf_queries *queries) {
    assert(queries->count < table->source->filled_lines);
    queries->lines[queries->count] = table->source->line;
    return queries->count++;
}

static wf_status read_positions_into(const wf_dataset *dataset, wf_text_table *table,
                                     wf_queries *queries, wf_position *starts, wf_position *goals) {
    while (table->row.count) {
        size_t at = add_query(table, queries);
        WF_TRY(wf_table_finite(table, WF_ROLE_START_X, &starts[at].x));
        WF_TRY(wf_table_finite(table, WF_ROLE_START_Y, &starts[at].y));
        WF_TRY(wf_table_finite(table, WF_ROLE_GOAL_X, &goals[at].x));
        WF_TRY(wf_table_finite(table, WF_ROLE_GOAL_Y, &goals[at].y));
        WF_TRY(wf_table_next(table));
    }
    WF_TRY(locate_ends(dataset, starts, queries, queries->starts, table->error));
    return locate_ends(dataset, goals, queries, queries->goals, table->error);
}

static wf_status read_positions(const wf_dataset *dataset, wf_text_table *table,
                                wf_queries *queries) {
    size_t most = table->source->filled_lines;
    wf_position *ends = wf_allocate(2 * most, sizeof *ends);
    if (!ends) {
        return wf_no_memory(table->error);
    }
    wf_status status = read_positions_into(dataset, table, queries, ends, ends + most);
    wf_free(ends);
    return status;
}

static wf_status read_points(const wf_dataset *dataset, wf_text_table *table, wf_queries *queries) {
    while (table->row.count) {
        size_t at = add_query(table, queries);
        WF_TRY(read_point(dataset, table, WF_ROLE_FROM, &queries->starts[at]));
        WF_TRY(read_point(dataset, table, WF_ROLE_TO, &queries->goals[at]));
        WF_TRY(wf_table_next(table));
    }
    return WF_OK;
}

static wf_status read_rows(const wf_dataset *dataset, wf_text_table *table, wf_queries *queries) {
    static const wf_role positions[] = {WF_ROLE_START_X, WF_ROLE_START_Y, WF_ROLE_GOAL_X,
                                        WF_ROLE_GOAL_Y};
    static const wf_role points[] = {WF_ROLE_FROM, WF_ROLE_TO};
    WF_TRY(wf_table_start(table));
    if (!table->width) {
        WF_TRY(table->row.count == 2 ? wf_table_assume(table, points, 2, 2)
                                     : wf_table_assume(table, positions, 4, 4));
    }
    bool by_id = wf_table_has_all(table, BY_POINT) &&
                 (table->chosen & BY_POINT || !wf_has_positions(dataset));
    if (wf_table_has_all(table, BY_POSITION) && !by_id) {
        return read_positions(dataset, table, queries);
    }
    return read_points(dataset, table, queries);
}

static wf_status read_table(const wf_dataset *dataset, wf_source *source, wf_queries *queries,
                            wf_error *error) {
    wf_text_table table = {source, error, &schema,
                           .is_node = wf_has_cells(dataset) ? NULL : wf_is_node_id,
                           .context = dataset};
    return wf_table_finish(&table, read_rows(dataset, &table, queries));
}

static wf_status read_queries(wf_dataset *dataset, wf_source *source, wf_owned_queries *owned,
                              wf_error *error) {
    WF_TRY(wf_source_as_table(source, error));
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
    if (!queries->expected || !queries->tolerances) {
        return wf_no_memory(error);
    }
    return wf_read_scenario(dataset, source, owned, error);
}

wf_status wf_queries_read(wf_dataset *dataset, const char *path, wf_queries **queries,
                          wf_error *error) {
    wf_owned_queries *owned = wf_calloc(1, sizeof *owned);
    wf_source source = {0};
    wf_status status = owned ? wf_open_input(dataset, path, &source, error) : wf_no_memory(error);
    if (!status) {
        status = read_queries(dataset, &source, owned, error);
    }
    wf_source_close(&source);
    *queries = (wf_queries *)owned;
    if (status) {
        wf_queries_free(*queries);
        *queries = NULL;
    }
    return wf_name_file(status, path, error);
}
