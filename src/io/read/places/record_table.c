/* Point records from a table: which columns give the position, and rows that are no records. */
#include "io/read/places/record_reader.h"

#include "io/read/shapes/wkt.h"

#include "io/frame.h"
#include "io/nodes/nodes.h"
#include "io/read/formats.h"

#include <math.h>
#include <string.h>

#define XY (WF_ROLE(X) | WF_ROLE(Y))
#define LON_LAT (WF_ROLE(LON) | WF_ROLE(LAT))
#define COLUMN_ROW (WF_ROLE(COLUMN) | WF_ROLE(ROW))
#define POSITION_ROLES (XY | LON_LAT | COLUMN_ROW | WF_ROLE(GEOMETRY))

static const wf_schema placed = {
    .roles = POSITION_ROLES | WF_RECORD_ROLES,
    .needs = {XY, LON_LAT, COLUMN_ROW, WF_ROLE(GEOMETRY)},
    .expected = "x and y, or lon and lat",
};

static const wf_schema on_graph = {
    .roles = POSITION_ROLES | WF_RECORD_ROLES,
    .needs = {WF_ROLE(NODE), XY, LON_LAT, COLUMN_ROW, WF_ROLE(GEOMETRY), WF_ROLE(ID)},
    .expected = "node, or x and y",
};

/* Beside a table of costs. The farms of one without labels may go by their order. */
static const wf_schema by_id = {
    .roles = WF_RECORD_ROLES,
    .needs = {WF_ROLE(ID), WF_ROLE(NODE), WF_ROLE(WEIGHT), WF_ROLE(LOAD)},
    .expected = "id",
};

wf_status wf_is_point_table(const wf_source *source, bool *found, wf_error *error) {
    return wf_has_header(source, &placed, found, error);
}

static wf_status assume_columns(wf_record_reader *from) {
    const wf_role by_position[] = {WF_ROLE_X, WF_ROLE_Y, wf_amount_role(from), WF_ROLE_ID};
    const wf_role by_node[] = {WF_ROLE_NODE, wf_amount_role(from)};
    if (!from->on_graph || from->dataset->coords) {
        return wf_table_assume(&from->table, by_position, 2, 4);
    }
    /* Two numbers could be a position as well as a node and its weight. */
    return wf_table_assume(&from->table, by_node, 1,
                           wf_graph_positions(from->dataset->map) ? 1 : 2);
}

/* Of several kinds of position, the one that the user chose, then the one in force, counts. */
static void choose_position(wf_record_reader *from) {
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
        bool chosen = (table->chosen & kinds[i].roles) != 0;
        bool in_force = asked && kinds[i].coords == asked;
        int merit = 2 * chosen + in_force;
        if (wf_table_has_all(table, kinds[i].roles) && merit > best) {
            best = merit;
            kept = kinds[i].roles;
            from->position = kinds[i].first;
            from->records->coords = kinds[i].coords;
        }
    }
    unsigned dropped = kept ? POSITION_ROLES & ~kept : 0;
    /* A position that the user chose overrules a column of nodes that they did not. */
    if (from->on_graph && table->chosen & kept && !wf_table_chose(table, WF_ROLE_NODE)) {
        dropped |= WF_ROLE(NODE);
    }
    for (wf_role role = 0; role < WF_ROLES; role++) {
        if (wf_role_in(dropped, role)) {
            table->columns[role] = -1;
        }
    }
}

static wf_status read_row(wf_record_reader *from) {
    wf_text_table *table = &from->table;
    if (from->position == WF_ROLES) {
        return wf_add_record(from, NULL);
    }
    wf_position at = {0};
    if (from->position != WF_ROLE_GEOMETRY) {
        WF_TRY(wf_table_finite(table, from->position, &at.x));
        WF_TRY(wf_table_finite(table, from->position + 1, &at.y));
    } else if (!wf_parse_point(wf_table_field(table, WF_ROLE_GEOMETRY), &at)) {
        return wf_refuse_field(table, WF_ROLE_GEOMETRY, "is not a point, such as POINT (3 4)");
    }
    if (from->position == WF_ROLE_LON && !wf_may_be_degrees(at)) {
        return wf_bad_line(table->source, table->error, "%s is not a longitude and latitude",
                           wf_position_text(at).text);
    }
    return wf_add_record(from, &at);
}

/* Looks at a row that has just been added. In another column than the id's the word may be a name,
 * unless the weight bears it out. */
static bool is_row_of_totals(const wf_record_reader *from) {
    const wf_text_table *table = &from->table;
    const wf_point_records *records = from->records;
    bool said = false;
    for (size_t i = 0; i < table->row.count; i++) {
        said |= wf_says_total(table->row.fields[i]);
    }
    double sum = 0;
    for (size_t i = 0; said && i + 1 < records->count; i++) {
        sum += records->weights[i];
    }
    const double rounding = 1e-3; /* a spreadsheet sums what it holds, and saves what it shows */
    bool adds_up = fabs(records->weights[records->count - 1] - sum) <= rounding * sum;
    return said && records->count > 1 &&
           (adds_up || wf_says_total(wf_table_field(table, WF_ROLE_ID)));
}

/* Without a header, id,x,y would pass for x,y,weight. */
static wf_status check_first_column(const wf_record_reader *from) {
    const wf_point_records *records = from->records;
    bool counts = records->positions && records->count > 2 && from->table.width > 2;
    for (size_t i = 0; counts && i < records->count; i++) {
        counts = records->positions[i].x == (double)i + (records->positions[0].x == 1);
    }
    if (counts) {
        return wf_fail(from->table.error, WF_INVALID,
                       "the first column counts the rows, so it may be an id or x; add a "
                       "header, such as id,x,y or x,y,weight");
    }
    return WF_OK;
}

/* Ids are taken for those of nodes only for want of a node or a position, which may go by other
 * names. */
static wf_status check_ids_are_nodes(const wf_record_reader *from) {
    const wf_text_table *table = &from->table;
    if (from->position != WF_ROLES || wf_table_has(table, WF_ROLE_NODE) ||
        wf_table_chose(table, WF_ROLE_ID) || from->dataset->only_sites) {
        return WF_OK;
    }
    const char *title = table->header.fields[table->columns[WF_ROLE_ID]];
    int other = wf_table_find_unused(table, (const char *[]){"node", "vertex", "junction", NULL});
    if (other >= 0) {
        return wf_fail(table->error, WF_INVALID, "two columns may name the nodes; say %s or %s",
                       wf_column_option(WF_ROLE_NODE, table->header.fields[other]).text,
                       wf_column_option(WF_ROLE_NODE, title).text);
    }
    bool two_unassigned = wf_table_unassigned(table, wf_table_unassigned(table, -1)) >= 0;
    bool half = false;
    for (wf_role role = WF_ROLE_X; role <= WF_ROLE_LAT; role++) {
        half |= wf_table_has(table, role);
    }
    if ((!two_unassigned && !half) || !wf_graph_positions(from->dataset->map)) {
        return WF_OK;
    }
    return wf_fail(table->error, WF_INVALID,
                   "the rows may name nodes or give positions; say %s, or --column x=NAME and "
                   "--column y=NAME",
                   wf_column_option(WF_ROLE_NODE, title).text);
}

wf_status wf_read_record_table(wf_record_reader *from) {
    wf_text_table *table = &from->table;
    const wf_schema *schema = from->on_graph ? &on_graph : &placed;
    wf_set_record_schema(from, from->dataset->only_sites ? &by_id : schema);
    bool names_rows = from->dataset->only_sites && from->use == WF_RECORDS_FARMS;
    table->is_node = from->on_graph && !names_rows ? wf_is_node_id : NULL;
    WF_TRY(wf_source_as_table(table->source, table->error));
    WF_TRY(wf_table_start(table));
    bool bare = !table->width;
    if (bare) {
        WF_TRY(assume_columns(from));
    }
    choose_position(from);
    WF_TRY(wf_prepare_record_columns(from));
    while (table->row.count) {
        WF_TRY(read_row(from));
        if (wf_table_rest_is_empty(table) && is_row_of_totals(from)) {
            return wf_bad_line(
                table->source, table->error,
                "this looks like a row of totals; remove it, or give it another name");
        }
        WF_TRY(wf_table_next(table));
    }
    return bare ? check_first_column(from) : check_ids_are_nodes(from);
}
