/* GraphML's nodes: their names, positions and weights, which are read as a file of nodes is. */
#include "io/read/streets/graphml/document.h"

#include "io/read/places/record_reader.h"

#include <string.h>

static const char *const names[WF_ROLES] = {[WF_ROLE_NODE] = "name id label"};
static const wf_schema schema = {.roles = WF_ROLE(X) | WF_ROLE(Y) | WF_ROLE(LON) | WF_ROLE(LAT) |
                                          WF_ROLE(NODE) | WF_ROLE(WEIGHT) | WF_ROLE(LOAD),
                                 .names = names};

typedef struct node_reader {
    wf_loading *loading;
    const wf_graphml *document;
    wf_record_reader from;
    wf_graphml_rows rows;
    size_t count;
} node_reader;

/* ---- Names ---- */

/* igraph and yEd call the nodes n0, n1 and so on, and keep their users' names as attributes. */
static bool ids_only_count(const wf_texts *ids) {
    for (size_t i = 0; i < ids->count; i++) {
        const char *id = wf_texts_get(ids, i);
        size_t number = 0;
        if (*id != 'n' || !wf_parse_count(id + 1, ids->count, &number) || number != i) {
            return false;
        }
    }
    return true;
}

static wf_status add_names(node_reader *reader) {
    const wf_text_table *table = &reader->from.table;
    for (size_t i = 0; i < reader->count; i++) {
        wf_short_text buffer;
        const char *name = NULL;
        WF_TRY(wf_recall_graphml_row(&reader->rows, i));
        WF_TRY(wf_table_id(table, WF_ROLE_NODE, &buffer, &name));
        WF_TRY(wf_add_id(&reader->loading->dataset->ids, name, table->error));
    }
    return WF_OK;
}

static wf_status read_names(node_reader *reader) {
    wf_text_table *table = &reader->from.table;
    wf_dataset *dataset = reader->loading->dataset;
    bool chosen = wf_table_chose(table, WF_ROLE_NODE);
    if (!wf_table_has(table, WF_ROLE_NODE) ||
        !(chosen || ids_only_count(&reader->document->nodes.ids.texts))) {
        table->columns[WF_ROLE_NODE] = -1;
        return WF_OK;
    }
    wf_short_text title = wf_table_title(table, table->columns[WF_ROLE_NODE]);
    wf_status status = add_names(reader);
    if (chosen || status == WF_NO_MEMORY) {
        return status;
    }
    if (status) {
        wf_ids_free(&dataset->ids);
        table->columns[WF_ROLE_NODE] = -1;
        wf_note_reading(dataset, "nodes go by n0, n1 and so on, as %s does not tell them apart",
                        title.text);
    } else {
        wf_note_reading(dataset, "nodes go by their %s (for n0, n1 and so on, say %s)", title.text,
                        wf_column_option(WF_ROLE_NODE, "none").text);
    }
    return WF_OK;
}

/* ---- Positions and weights ---- */

static bool has_pair(const wf_text_table *table, wf_role x) {
    return wf_table_has(table, x) && wf_table_has(table, x + 1);
}

static bool chose_pair(const wf_text_table *table, wf_role x) {
    return wf_table_chose(table, x) || wf_table_chose(table, x + 1);
}

/* The graph's system is that of x and y. Without one they may be a mere drawing, as Gephi's are. */
static wf_role choose_pair(const node_reader *reader) {
    const wf_text_table *table = &reader->from.table;
    if (!has_pair(table, WF_ROLE_LON)) {
        return has_pair(table, WF_ROLE_X) ? WF_ROLE_X : WF_ROLES;
    }
    if (!has_pair(table, WF_ROLE_X) || chose_pair(table, WF_ROLE_LON)) {
        return WF_ROLE_LON;
    }
    return reader->document->crs || chose_pair(table, WF_ROLE_X) ? WF_ROLE_X : WF_ROLE_LON;
}

/* Finds the columns that some nodes lack. A graph needs neither positions nor weights. */
static wf_status survey(node_reader *reader) {
    wf_record_reader *from = &reader->from;
    wf_text_table *table = &from->table;
    size_t unplaced = 0;
    from->position = choose_pair(reader);
    for (size_t i = 0; i < reader->count; i++) {
        double weight = 0;
        WF_TRY(wf_recall_graphml_row(&reader->rows, i));
        unplaced += from->position != WF_ROLES &&
                    (wf_is_blank_field(wf_table_field(table, from->position)) ||
                     wf_is_blank_field(wf_table_field(table, from->position + 1)));
        table->error = &from->records->doubt;
        if (wf_table_has(table, WF_ROLE_WEIGHT) &&
            wf_table_amount(table, WF_ROLE_WEIGHT, false, &weight)) {
            table->columns[WF_ROLE_WEIGHT] = -1;
        }
        table->error = reader->loading->error;
    }
    if (unplaced && unplaced < reader->count) {
        wf_note_reading(reader->loading->dataset,
                        "%zu of %zu nodes have no position, so none is used", unplaced,
                        reader->count);
    }
    from->position = unplaced ? WF_ROLES : from->position;
    for (wf_role x = WF_ROLE_X; x <= WF_ROLE_LON; x += 2) {
        if (x != from->position) {
            table->columns[x] = table->columns[x + 1] = -1;
        }
    }
    return WF_OK;
}

static wf_status read_records(node_reader *reader) {
    wf_record_reader *from = &reader->from;
    wf_text_table *table = &from->table;
    WF_TRY(wf_prepare_record_columns(from));
    table->columns[WF_ROLE_NODE] = -1; /* the names have been read */
    for (size_t i = 0; i < reader->count; i++) {
        wf_position at = {0};
        WF_TRY(wf_recall_graphml_row(&reader->rows, i));
        if (from->position != WF_ROLES) {
            WF_TRY(wf_table_finite(table, from->position, &at.x));
            WF_TRY(wf_table_finite(table, from->position + 1, &at.y));
        }
        WF_TRY(wf_add_record(from, from->position == WF_ROLES ? NULL : &at));
    }
    reader->rows.place.line = 0;
    if (!*from->records->doubt.text) {
        (void)wf_table_check_unassigned(table, WF_ROLE_WEIGHT, &from->records->doubt);
    }
    return WF_OK;
}

/* osmnx's usual system is known without GDAL, and with --planar no other need be. */
static wf_status read_system(const node_reader *reader) {
    wf_point_records *records = reader->from.records;
    const char *crs = reader->document->crs;
    wf_error *error = reader->loading->error;
    records->from_osm |= wf_is_from_osmnx(reader->document);
    if (reader->from.position == WF_ROLE_LON ||
        (crs && (wf_is_one_of(crs, "epsg:4326 +init=epsg:4326 ogc:crs84") ||
                 !strcmp(crs, "{'init': 'epsg:4326'}")))) {
        records->coords = WF_COORDS_LONLAT;
        return WF_OK;
    }
    wf_status status = crs ? wf_read_record_system(crs, records, error) : WF_OK;
    if (!status || status == WF_NO_MEMORY) {
        return status;
    }
    if (reader->loading->dataset->options.planar) {
        wf_note_reading(reader->loading->dataset, "the graph's crs could not be read");
        return WF_OK;
    }
    wf_explain_more(error, "; --planar does without the graph's crs");
    return status;
}

static wf_status read_nodes(node_reader *reader, wf_graph_builder *builder) {
    wf_loading *loading = reader->loading;
    WF_TRY(wf_open_graphml_rows(&reader->rows));
    WF_TRY(read_names(reader));
    WF_TRY(survey(reader));
    WF_TRY(read_records(reader));
    if (reader->from.position != WF_ROLES) {
        WF_TRY(read_system(reader));
    } else if (loading->dataset->options.planar) {
        return wf_fail(loading->error, WF_INVALID, "--planar needs nodes that have positions");
    }
    return wf_take_node_records(loading, &reader->rows.place, reader->from.records, builder);
}

wf_status wf_read_graphml_nodes(wf_loading *loading, const wf_graphml *document,
                                wf_graph_builder *builder) {
    wf_point_records records = {0};
    node_reader reader = {loading, document,
                          .from = {.dataset = loading->dataset,
                                   .use = WF_RECORDS_NODES,
                                   .records = &records,
                                   .table.schema = &schema},
                          .rows = {loading, &document->nodes, .table = &reader.from.table},
                          .count = document->nodes.rows.count};
    wf_status status = wf_close_graphml_rows(&reader.rows, read_nodes(&reader, builder));
    wf_point_records_free(&records);
    return status;
}
