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
        wf_free(queries->starts_moved); /* which holds the goals' too */
        wf_free(queries);
    }
}

bool wf_queries_wrong(const wf_queries *queries, size_t index, double cost) {
    return queries->expected && cost != queries->expected[index] &&
           !(fabs(cost - queries->expected[index]) <= queries->tolerances[index]);
}

/* The ends of the queries, two for each: a node, or else WF_NO_NODE and a position. */
typedef struct query_ends {
    wf_dataset *dataset;
    wf_text_table *table;
    wf_queries *queries;
    wf_node *named;
    wf_position *positions;
    bool has_positions;
} query_ends;

static wf_status read_point(query_ends *ends, wf_role role, size_t end) {
    const wf_text_table *table = ends->table;
    const char *text = NULL;
    WF_TRY(wf_table_text(table, role, &text));
    wf_status status =
        wf_point_read(ends->dataset, text, &ends->named[end], &ends->positions[end], table->error);
    if (status) {
        wf_name_line(table->source, table->error);
    }
    if (ends->named[end] == WF_NO_NODE) {
        ends->has_positions = true;
    } else {
        ends->positions[end] = (wf_position){NAN, NAN};
    }
    return status;
}

static wf_status read_position(query_ends *ends, wf_role x, wf_role y, size_t end) {
    ends->named[end] = WF_NO_NODE;
    ends->has_positions = true;
    WF_TRY(wf_table_finite(ends->table, x, &ends->positions[end].x));
    return wf_table_finite(ends->table, y, &ends->positions[end].y);
}

static wf_status read_ends(query_ends *ends, bool by_position) {
    wf_text_table *table = ends->table;
    wf_queries *queries = ends->queries;
    while (table->row.count) {
        assert(queries->count < table->source->filled_lines);
        size_t start = 2 * queries->count;
        queries->lines[queries->count++] = table->source->line;
        if (by_position) {
            WF_TRY(read_position(ends, WF_ROLE_START_X, WF_ROLE_START_Y, start));
            WF_TRY(read_position(ends, WF_ROLE_GOAL_X, WF_ROLE_GOAL_Y, start + 1));
        } else {
            WF_TRY(read_point(ends, WF_ROLE_FROM, start));
            WF_TRY(read_point(ends, WF_ROLE_TO, start + 1));
        }
        WF_TRY(wf_table_next(table));
    }
    return WF_OK;
}

/* Positions are put on the map all at once, since a graph does much of the work only once. */
static wf_status put_positions(query_ends *ends, wf_node *nodes, double *moved) {
    wf_dataset *dataset = ends->dataset;
    wf_error *error = ends->table->error;
    size_t count = 2 * ends->queries->count;
    wf_locate_options how = {WF_COORDS_AUTO, dataset->choices->snap};
    WF_TRY(wf_put_each(dataset, how, ends->positions, count, nodes, moved, error));
    for (size_t end = 0; end < count; end++) {
        if (ends->named[end] == WF_NO_NODE && nodes[end] == WF_NO_NODE) {
            wf_status status = wf_refuse_position(dataset, how, ends->positions[end], error);
            wf_name_place("line", ends->queries->lines[end / 2], error);
            return status;
        }
        ends->named[end] = ends->named[end] == WF_NO_NODE ? nodes[end] : ends->named[end];
    }
    return WF_OK;
}

static wf_status keep_moves(query_ends *ends, const double *moved) {
    wf_queries *queries = ends->queries;
    queries->starts_moved = wf_allocate(2 * queries->count, sizeof *moved);
    if (!queries->starts_moved) {
        return wf_no_memory(ends->table->error);
    }
    queries->goals_moved = queries->starts_moved + queries->count;
    for (size_t i = 0; i < queries->count; i++) {
        queries->starts_moved[i] = moved[2 * i];
        queries->goals_moved[i] = moved[2 * i + 1];
    }
    wf_note_moves(ends->dataset, ends->table->source->path, moved, 2 * queries->count);
    return WF_OK;
}

static wf_status locate_ends(query_ends *ends) {
    size_t count = 2 * ends->queries->count;
    wf_node *nodes = wf_allocate(count, sizeof *nodes);
    double *moved = wf_allocate(count, sizeof *moved);
    wf_status status =
        nodes && moved ? put_positions(ends, nodes, moved) : wf_no_memory(ends->table->error);
    if (!status && ends->dataset->streets) {
        status = keep_moves(ends, moved);
    }
    wf_free(nodes);
    wf_free(moved);
    return status;
}

static wf_status read_body(wf_dataset *dataset, wf_text_table *table, wf_queries *queries,
                           bool by_position) {
    size_t most = 2 * table->source->filled_lines;
    query_ends ends = {dataset, table, queries, .named = wf_allocate(most, sizeof *ends.named),
                       .positions = wf_allocate(most, sizeof *ends.positions)};
    wf_status status =
        ends.named && ends.positions ? read_ends(&ends, by_position) : wf_no_memory(table->error);
    if (!status && ends.has_positions) {
        status = locate_ends(&ends);
    }
    for (size_t i = 0; !status && i < queries->count; i++) {
        queries->starts[i] = ends.named[2 * i];
        queries->goals[i] = ends.named[2 * i + 1];
    }
    wf_free(ends.named);
    wf_free(ends.positions);
    return status;
}

static wf_status read_rows(wf_dataset *dataset, wf_text_table *table, wf_queries *queries) {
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
    return read_body(dataset, table, queries, wf_table_has_all(table, BY_POSITION) && !by_id);
}

static wf_status read_table(wf_dataset *dataset, wf_source *source, wf_queries *queries,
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
