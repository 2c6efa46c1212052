/* Reading records from a table, or through GDAL from a layer. */
#include "io/read/places/records.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/gis.h"
#include "io/text/table.h"

#include <math.h>
#include <string.h>

#define XY (WF_ROLE(X) | WF_ROLE(Y))
#define LON_LAT (WF_ROLE(LON) | WF_ROLE(LAT))
#define COLUMN_ROW (WF_ROLE(COLUMN) | WF_ROLE(ROW))
#define POSITION_ROLES (XY | LON_LAT | COLUMN_ROW | WF_ROLE(GEOMETRY))
#define OTHER_ROLES (WF_ROLE(NODE) | WF_ROLE(ID) | WF_ROLE(WEIGHT))

static const wf_schema placed = {
    .roles = POSITION_ROLES | OTHER_ROLES,
    .needs = {XY, LON_LAT, COLUMN_ROW, WF_ROLE(GEOMETRY)},
    .expected = "x and y, or lon and lat",
};

static const wf_schema on_graph = {
    .roles = POSITION_ROLES | OTHER_ROLES,
    .needs = {WF_ROLE(NODE), XY, LON_LAT, COLUMN_ROW, WF_ROLE(GEOMETRY), WF_ROLE(ID)},
    .expected = "node, or x and y",
};

static const wf_schema of_layer = {.roles = OTHER_ROLES};

typedef struct reading {
    const wf_dataset *dataset;
    wf_records_use use;
    wf_point_records *records;
    wf_schema schema;
    wf_text_table table;
    wf_role position;    /* the role of the geometry or of x, which y follows; else WF_ROLES */
    bool counts_from[2]; /* the features' numbers so far only count them, from 0 or from 1 */
} reading;

wf_status wf_is_point_table(const wf_source *source, bool *found, wf_error *error) {
    return wf_has_header(source, &placed, found, error);
}

void wf_point_records_free(wf_point_records *records) {
    wf_free(records->positions);
    wf_free(records->weights);
    wf_free(records->lines);
    wf_free(records->crs);
    wf_texts_free(&records->ids);
    wf_texts_free(&records->nodes);
}

wf_status wf_name_record(wf_status status, const wf_point_records *records, size_t index,
                         wf_error *error) {
    if (status && status != WF_NO_MEMORY) {
        wf_name_place(records->features ? "feature" : "line", records->lines[index], error);
    }
    return status;
}

static bool is_on_graph(const reading *from) {
    return from->use != WF_RECORDS_NODES && wf_map_describe(from->dataset->map).kind != WF_GRID;
}

/* A farm's id is only shown, so it is kept as it is. One left empty becomes the row's number. */
static wf_status add_text(reading *from, wf_role role, wf_texts *texts) {
    const wf_text_table *table = &from->table;
    if (!wf_table_has(table, role)) {
        return WF_OK;
    }
    wf_short_text buffer;
    const char *text = buffer.text;
    wf_status status = WF_OK;
    if (role == WF_ROLE_NODE || (from->use == WF_RECORDS_NODES && *wf_table_field(table, role))) {
        status = wf_table_id(table, role, &buffer, &text);
    } else if (*wf_table_field(table, role)) {
        status = wf_table_text(table, role, &text);
    } else {
        buffer = wf_number_text((double)from->records->count + 1);
    }
    return status || wf_texts_add(texts, text) ? status : wf_no_memory(table->error);
}

/* Once the columns have their roles. */
static wf_status prepare_columns(reading *from) {
    wf_text_table *table = &from->table;
    wf_point_records *records = from->records;
    records->from_osm = wf_table_find(table, "osmid") >= 0;
    wf_table_describe(table, &records->columns);
    int weight = table->columns[WF_ROLE_WEIGHT];
    const char *title = wf_row_field(&table->header, weight);
    if (*title && !wf_is_one_of(title, "weight")) {
        wf_explain(&records->remark, "weights are from column %s",
                   wf_table_title(table, weight).text);
    }
    return weight < 0 || from->position == WF_ROLES ? wf_table_watch(table) : WF_OK;
}

static wf_status add_record(reading *from, const wf_position *position) {
    wf_point_records *records = from->records;
    wf_text_table *table = &from->table;
    size_t at = records->count;
    if ((position && !wf_reserve(records->positions, records->capacities[0], at + 1)) ||
        !wf_reserve(records->weights, records->capacities[1], at + 1) ||
        !wf_reserve(records->lines, records->capacities[2], at + 1)) {
        return wf_no_memory(table->error);
    }
    if (position) {
        records->positions[at] = *position;
    }
    wf_table_tally(table);
    records->lines[at] = table->source->line;
    records->weights[at] = 1;
    wf_status status = wf_table_has(table, WF_ROLE_WEIGHT)
                           ? wf_table_amount(table, WF_ROLE_WEIGHT, false, &records->weights[at])
                           : WF_OK;
    status = status ? status : add_text(from, WF_ROLE_ID, &records->ids);
    status = status ? status : add_text(from, WF_ROLE_NODE, &records->nodes);
    records->count += !status;
    return status;
}

/* ---- Tables ---- */

static wf_status assume_columns(reading *from) {
    static const wf_role by_position[] = {WF_ROLE_X, WF_ROLE_Y, WF_ROLE_WEIGHT, WF_ROLE_ID};
    static const wf_role by_node[] = {WF_ROLE_NODE, WF_ROLE_WEIGHT};
    if (!is_on_graph(from) || from->dataset->coords) {
        return wf_table_assume(&from->table, by_position, 2, 4);
    }
    /* Two numbers could be a position as well as a node and its weight. */
    return wf_table_assume(&from->table, by_node, 1,
                           wf_graph_positions(from->dataset->map) ? 1 : 2);
}

/* Of several kinds of position, the one that the user chose, then the one in force, counts. */
static void choose_position(reading *from) {
    static const struct {
        wf_role first;
        unsigned roles;
        wf_coords coords;
    } kinds[] = {{WF_ROLE_X, XY, WF_COORDS_AUTO},
                 {WF_ROLE_LON, LON_LAT, WF_COORDS_LONLAT},
                 {WF_ROLE_COLUMN, COLUMN_ROW, WF_COORDS_CELL},
                 {WF_ROLE_GEOMETRY, WF_ROLE(GEOMETRY), WF_COORDS_AUTO}};
    wf_text_table *table = &from->table;
    wf_coords asked = from->dataset->options.coords;
    unsigned kept = 0;
    int best = -1;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        int merit =
            2 * ((table->chosen & kinds[i].roles) != 0) + (asked && kinds[i].coords == asked);
        if (wf_table_has_all(table, kinds[i].roles) && merit > best) {
            best = merit;
            kept = kinds[i].roles;
            from->position = kinds[i].first;
            from->records->coords = kinds[i].coords;
        }
    }
    bool by_choice = table->chosen & kept && !wf_table_chose(table, WF_ROLE_NODE);
    unsigned dropped =
        (kept ? POSITION_ROLES & ~kept : 0) | (by_choice && is_on_graph(from) ? WF_ROLE(NODE) : 0);
    for (wf_role role = 0; role < WF_ROLES; role++) {
        table->columns[role] = dropped >> role & 1 ? -1 : table->columns[role];
    }
}

/* As GeoPandas and PostGIS write it: POINT (3 4), or POINT Z (3 4 5). */
static wf_status read_geometry(const wf_text_table *table, wf_position *at) {
    const char *field = wf_table_field(table, WF_ROLE_GEOMETRY);
    const char *text = wf_starts_with(field, "point") ? strchr(field, '(') : NULL;
    text = text ? wf_scan_number(wf_skip_blanks(text + 1), '.', &at->x) : NULL;
    text = text && wf_is_blank(*text) ? wf_scan_number(wf_skip_blanks(text), '.', &at->y) : NULL;
    return text && (*text == ')' || *text == ' ') && isfinite(at->x + at->y)
               ? WF_OK
               : wf_refuse_field(table, WF_ROLE_GEOMETRY, "is not a point, such as POINT (3 4)");
}

static wf_status read_row(reading *from) {
    wf_text_table *table = &from->table;
    if (from->position == WF_ROLES) {
        return add_record(from, NULL);
    }
    wf_position at = {0};
    wf_status status = WF_OK;
    if (from->position == WF_ROLE_GEOMETRY) {
        status = read_geometry(table, &at);
    } else {
        status = wf_table_finite(table, from->position, &at.x);
        status = status ? status : wf_table_finite(table, from->position + 1, &at.y);
    }
    if (!status && from->position == WF_ROLE_LON && !wf_may_be_degrees(at)) {
        return wf_bad_line(table->source, table->error, "%s is not a longitude and latitude",
                           wf_position_text(at).text);
    }
    return status ? status : add_record(from, &at);
}

static bool says_total(const char *text) {
    return wf_is_one_of(text, "total totals sum total: totals: sum:") ||
           wf_ends_with(text, "grand total");
}

/* Looks at a row that has just been added. In another column than the id's the word may be a name,
 * unless the weight bears it out. */
static bool is_row_of_totals(const reading *from) {
    const wf_text_table *table = &from->table;
    const wf_point_records *records = from->records;
    bool said = false;
    for (size_t i = 0; i < table->row.count; i++) {
        said |= says_total(table->row.fields[i]);
    }
    double sum = 0;
    for (size_t i = 0; said && i + 1 < records->count; i++) {
        sum += records->weights[i];
    }
    bool adds_up = fabs(records->weights[records->count - 1] - sum) <= 1e-3 * sum;
    return said && records->count > 1 && (adds_up || says_total(wf_table_field(table, WF_ROLE_ID)));
}

/* Without a header, id,x,y would pass for x,y,weight. */
static wf_status check_first_column(const reading *from) {
    const wf_point_records *records = from->records;
    bool counts = records->positions && records->count > 2 && from->table.width > 2;
    for (size_t i = 0; counts && i < records->count; i++) {
        counts = records->positions[i].x == (double)i + (records->positions[0].x == 1);
    }
    return counts ? wf_fail(from->table.error, WF_INVALID,
                            "the first column counts the rows, so it may be an id or x; add a "
                            "header, such as id,x,y or x,y,weight")
                  : WF_OK;
}

/* Ids are taken for those of nodes only for want of a node or a position, which may go by other
 * names. */
static wf_status check_ids_are_nodes(const reading *from) {
    const wf_text_table *table = &from->table;
    if (from->position != WF_ROLES || wf_table_has(table, WF_ROLE_NODE) ||
        wf_table_chose(table, WF_ROLE_ID)) {
        return WF_OK;
    }
    const char *title = table->header.fields[table->columns[WF_ROLE_ID]];
    int other = wf_table_find_unused(table, (const char *[]){"node", "vertex", "junction", NULL});
    if (other >= 0) {
        return wf_fail(table->error, WF_INVALID, "two columns may name the nodes; say %s or %s",
                       wf_column_option(WF_ROLE_NODE, table->header.fields[other]).text,
                       wf_column_option(WF_ROLE_NODE, title).text);
    }
    bool two_spare = wf_table_spare(table, wf_table_spare(table, -1)) >= 0;
    bool half = false;
    for (wf_role role = WF_ROLE_X; role <= WF_ROLE_LAT; role++) {
        half |= wf_table_has(table, role);
    }
    if ((!two_spare && !half) || !wf_graph_positions(from->dataset->map)) {
        return WF_OK;
    }
    return wf_fail(table->error, WF_INVALID,
                   "the rows may name nodes or give positions; say %s, or --column x=NAME and "
                   "--column y=NAME",
                   wf_column_option(WF_ROLE_NODE, title).text);
}

static wf_status read_table(reading *from) {
    wf_text_table *table = &from->table;
    wf_status status = wf_source_as_table(table->source, table->error);
    status = status ? status : wf_table_start(table);
    bool bare = !table->width;
    if (!status && bare) {
        status = assume_columns(from);
    }
    if (!status) {
        choose_position(from);
        status = prepare_columns(from);
    }
    while (!status && table->row.count) {
        status = read_row(from);
        if (!status && wf_table_rest_is_empty(table) && is_row_of_totals(from)) {
            return wf_bad_line(
                table->source, table->error,
                "this looks like a row of totals; remove it, or give it another name");
        }
        status = status ? status : wf_table_next(table);
    }
    if (!status) {
        status = bare ? check_first_column(from) : check_ids_are_nodes(from);
    }
    return status;
}

/* ---- Layers, whose fields are taken as a table's ---- */

static wf_status on_crs(void *context, const wf_crs *crs) {
    reading *from = context;
    from->records->surface = crs->surface;
    from->records->coords = wf_is_in_degrees(&crs->surface) ? WF_COORDS_LONLAT : WF_COORDS_AUTO;
    from->records->crs = *crs->wkt ? wf_copy_text(crs->wkt) : NULL;
    return from->records->crs || !*crs->wkt ? WF_OK : wf_no_memory(from->table.error);
}

static wf_status on_names(void *context, char **names, size_t count) {
    reading *from = context;
    wf_text_table *table = &from->table;
    if (!wf_row_copy(&table->header, names, count)) {
        return wf_no_memory(table->error);
    }
    table->width = table->header.count;
    from->position = WF_ROLE_GEOMETRY;
    wf_status status = wf_table_match(table);
    return status ? status : prepare_columns(from);
}

static wf_status on_point(void *context, int64_t id, wf_position position, char **fields,
                          size_t count) {
    reading *from = context;
    if (!wf_row_copy(&from->table.row, fields, count)) {
        return wf_no_memory(from->table.error);
    }
    from->table.source->line++;
    /* GDAL takes a whole-number id of GeoJSON, or a GeoPackage's key, out of the fields. */
    if (!wf_table_has(&from->table, WF_ROLE_ID)) {
        char number[32];
        (void)snprintf(number, sizeof number, "%lld", (long long)id);
        from->counts_from[0] &= (size_t)id == from->records->count;
        from->counts_from[1] &= (size_t)id == from->records->count + 1;
        if (!wf_texts_add(&from->records->ids, number)) {
            return wf_no_memory(from->table.error);
        }
    }
    /* GeoJSON claims degrees unless it says otherwise, and is often written without saying. */
    if (from->records->coords == WF_COORDS_LONLAT && !wf_may_be_degrees(position)) {
        from->records->coords = WF_COORDS_AUTO;
        wf_free(from->records->crs);
        from->records->crs = NULL;
        from->records->surface = (wf_surface){0};
    }
    return isfinite(position.x) && isfinite(position.y)
               ? add_record(from, &position)
               : wf_bad_line(from->table.source, from->table.error, "the position is not finite");
}

static wf_status read_layer(wf_dataset *dataset, reading *from) {
    wf_gis_visitor visitor = {from, on_crs, NULL, on_names, on_point};
    from->table.source->counted = "feature";
    wf_status status = wf_visit_gis(dataset, from->table.source, &visitor, from->table.error);
    if (!wf_table_has(&from->table, WF_ROLE_ID) && (from->counts_from[0] || from->counts_from[1])) {
        wf_texts_free(&from->records->ids);
    }
    return status;
}

wf_status wf_read_point_records(wf_dataset *dataset, wf_source *source, wf_records_use use,
                                wf_point_records *records, wf_error *error) {
    reading from = {
        dataset,  use,         records, placed, {source, error, &from.schema, .context = dataset},
        WF_ROLES, {true, true}};
    wf_gis_kind kind = source->next ? WF_NOT_GIS : wf_gis_kind_of(source);
    if (kind == WF_GIS_RASTER) {
        return wf_fail(error, WF_UNSUPPORTED, "is a raster, not a table or a layer of points");
    }
    records->features = kind != WF_NOT_GIS;
    if (records->features) {
        from.schema = of_layer;
    } else if (is_on_graph(&from)) {
        from.schema = on_graph;
        from.table.is_node = wf_is_node_id;
    }
    if (use == WF_RECORDS_UNWEIGHED) {
        from.schema.roles &= ~WF_ROLE(WEIGHT);
    }
    if (use != WF_RECORDS_NODES && !is_on_graph(&from)) {
        from.schema.roles &= ~WF_ROLE(NODE);
    }
    wf_status status = records->features ? read_layer(dataset, &from) : read_table(&from);
    if (!status) {
        (void)wf_table_check_spare(&from.table, WF_ROLE_WEIGHT, &records->doubt);
    }
    status = wf_table_finish(&from.table, status);
    return status || records->count ? status : wf_fail(error, WF_INVALID, "holds no points");
}
