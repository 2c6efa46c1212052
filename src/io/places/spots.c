/* Reading spots from a table, or through GDAL from a layer. */
#include "io/places/spots.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/gis.h"
#include "io/text/table.h"

#include <math.h>
#include <string.h>

enum { X, Y, LON, LAT, COLUMN, ROW, NODE, ID, WEIGHT };

static const wf_schema placed = {
    .names = {[X] = "x xcoord xcoordinate pointx easting",
              [Y] = "y ycoord ycoordinate pointy northing",
              [LON] = "lon longitude lng long",
              [LAT] = "lat latitude",
              [COLUMN] = "column col",
              [ROW] = "row",
              [NODE] = "node nodeid osmid vertex",
              [ID] = "id farmid farm name farmname label",
              [WEIGHT] = "weight weights demand w population pop"},
    .needs = {1 << X | 1 << Y, 1 << LON | 1 << LAT, 1 << COLUMN | 1 << ROW},
    .expected = "x and y, or lon and lat",
};

typedef struct reading {
    wf_spots *spots;
    wf_table table;
    int x;               /* the column of x, which that of y follows; -1 without positions */
    bool counts_from[2]; /* the features' numbers so far only count them, from 0 or from 1 */
} reading;

bool wf_is_point_table(const wf_source *source) {
    return wf_has_header(source, &placed);
}

void wf_spots_free(wf_spots *spots) {
    free(spots->positions);
    free(spots->weights);
    free(spots->lines);
    free(spots->crs);
    wf_texts_free(&spots->ids);
    wf_texts_free(&spots->nodes);
}

wf_status wf_name_spot(wf_status status, const wf_spots *spots, size_t index, wf_error *error) {
    if (status && status != WF_NO_MEMORY) {
        wf_name_place(spots->features ? "feature" : "line", spots->lines[index], error);
    }
    return status;
}

/* An id that is left empty becomes the row's number. */
static wf_status add_text(reading *from, int column, wf_texts *texts) {
    if (!wf_table_has(&from->table, column)) {
        return WF_OK;
    }
    wf_short_text number = wf_number_text((double)from->spots->count + 1);
    const char *text = number.text;
    bool unnamed = column == ID && !*wf_table_field(&from->table, ID);
    wf_status status = unnamed ? WF_OK : wf_table_id(&from->table, column, &text);
    return status || wf_texts_add(texts, text) ? status : wf_no_memory(from->table.error);
}

static void remark_on_weights(const wf_table *table, wf_short_text *remark) {
    int spare = wf_table_spare_number(table);
    if (wf_table_has(table, WEIGHT) && !wf_is_one_of(table->titles[WEIGHT], "weight")) {
        (void)snprintf(remark->text, sizeof remark->text, "weights are from column %.30s",
                       wf_quoted(table->titles[WEIGHT]).text);
    } else if (!wf_table_has(table, WEIGHT) && spare >= 0) {
        *remark = (wf_short_text){"no column is called weight, so each farm counts 1"};
    }
}

static wf_status add_spot(reading *from, const wf_position *position) {
    wf_spots *spots = from->spots;
    wf_table *table = &from->table;
    size_t at = spots->count;
    if ((position && !wf_reserve(spots->positions, spots->capacities[0], at + 1)) ||
        !wf_reserve(spots->weights, spots->capacities[1], at + 1) ||
        !wf_reserve(spots->lines, spots->capacities[2], at + 1)) {
        return wf_no_memory(table->error);
    }
    if (position) {
        spots->positions[at] = *position;
    }
    if (!at) {
        remark_on_weights(table, &spots->remark);
    }
    spots->lines[at] = table->source->line;
    spots->weights[at] = 1;
    wf_status status = wf_table_has(table, WEIGHT)
                           ? wf_table_amount(table, WEIGHT, false, &spots->weights[at])
                           : WF_OK;
    status = status ? status : add_text(from, ID, &spots->ids);
    status = status ? status : add_text(from, NODE, &spots->nodes);
    spots->count += !status;
    return status;
}

/* ---- Tables ---- */

static wf_status assume_columns(wf_table *table, const wf_schema *schema, const wf_dataset *graph) {
    static const int by_position[] = {X, Y, WEIGHT, ID};
    static const int by_node[] = {NODE, WEIGHT};
    if (!graph || graph->coords) {
        return wf_table_assume(table, schema, by_position, 2, 4, true);
    }
    /* Two numbers could be a position as well as a node and its weight. */
    return wf_table_assume(table, schema, by_node, 1, wf_graph_positions(graph->map) ? 1 : 2,
                           false);
}

static void choose_position(reading *from) {
    static const wf_coords meanings[] = {WF_COORDS_AUTO, WF_COORDS_LONLAT, WF_COORDS_CELL};
    from->x = -1;
    for (int x = COLUMN; x >= X; x -= 2) {
        if (wf_table_has(&from->table, x) && wf_table_has(&from->table, x + 1)) {
            from->x = x;
            from->spots->coords = meanings[x / 2];
        }
    }
}

static wf_status read_row(reading *from) {
    if (from->x < 0) {
        return add_spot(from, NULL);
    }
    wf_position at;
    wf_status status = wf_table_finite(&from->table, from->x, &at.x);
    status = status ? status : wf_table_finite(&from->table, from->x + 1, &at.y);
    if (!status && from->x == LON && !wf_may_be_degrees(at)) {
        return wf_bad_line(from->table.source, from->table.error,
                           "%s is not a longitude and latitude", wf_position_text(at).text);
    }
    return status ? status : add_spot(from, &at);
}

static wf_status check_last_row(const wf_spots *spots, wf_error *error) {
    const char *id = spots->ids.count > 1 ? wf_texts_get(&spots->ids, spots->count - 1) : "";
    if (!wf_is_one_of(id, "total totals sum") && !wf_ends_with(id, "grand total")) {
        return WF_OK;
    }
    wf_explain(error, "%s looks like a row of totals; remove it, or give it another id",
               wf_quoted(id).text);
    return wf_name_spot(WF_INVALID, spots, spots->count - 1, error);
}

/* Without a header, id,x,y would pass for x,y,weight. */
static wf_status check_first_column(const reading *from) {
    const wf_spots *spots = from->spots;
    bool counts = spots->positions && spots->count > 2 && from->table.width > 2;
    for (size_t i = 0; counts && i < spots->count; i++) {
        counts = spots->positions[i].x == (double)i + (spots->positions[0].x == 1);
    }
    return counts ? wf_fail(from->table.error, WF_INVALID,
                            "the first column counts the rows, so it may be an id or x; add a "
                            "header, such as id,x,y or x,y,weight")
                  : WF_OK;
}

static wf_status read_table(reading *from, const wf_dataset *graph) {
    wf_table *table = &from->table;
    wf_schema schema = placed;
    if (graph) {
        schema.needs[3] = 1 << NODE;
        schema.needs[4] = 1 << ID;
        schema.expected = "node, or x and y";
    }
    wf_status status = wf_source_as_text(table->source, table->error);
    status = status ? status : wf_table_start(table, &schema);
    bool bare = !table->width;
    if (!status && bare) {
        status = assume_columns(table, &schema, graph);
    }
    choose_position(from);
    while (!status && table->count) {
        status = read_row(from);
        status = status ? status : wf_table_next(table);
    }
    status = status || !bare ? status : check_first_column(from);
    return wf_table_finish(table, status ? status : check_last_row(from->spots, table->error));
}

/* ---- Layers, whose fields are taken as a table's ---- */

static wf_status on_crs(void *context, const wf_crs *crs) {
    reading *from = context;
    from->spots->coords = crs->degrees ? WF_COORDS_LONLAT : WF_COORDS_AUTO;
    from->spots->crs = *crs->wkt ? wf_join("", 0, crs->wkt) : NULL;
    return from->spots->crs || !*crs->wkt ? WF_OK : wf_no_memory(from->table.error);
}

static wf_status on_names(void *context, char **names, size_t count) {
    reading *from = context;
    from->table.fields = names;
    from->table.count = count;
    return wf_table_match(&from->table, &placed);
}

static wf_status on_point(void *context, int64_t id, wf_position position, char **fields,
                          size_t count) {
    reading *from = context;
    from->table.fields = fields;
    from->table.count = count;
    from->table.source->line++;
    /* GDAL takes a whole-number id of GeoJSON, or a GeoPackage's key, out of the fields. */
    if (!wf_table_has(&from->table, ID)) {
        char number[32];
        (void)snprintf(number, sizeof number, "%lld", (long long)id);
        from->counts_from[0] &= (size_t)id == from->spots->count;
        from->counts_from[1] &= (size_t)id == from->spots->count + 1;
        if (!wf_texts_add(&from->spots->ids, number)) {
            return wf_no_memory(from->table.error);
        }
    }
    /* GeoJSON claims degrees unless it says otherwise, and is often written without saying. */
    if (from->spots->coords == WF_COORDS_LONLAT && !wf_may_be_degrees(position)) {
        from->spots->coords = WF_COORDS_AUTO;
        free(from->spots->crs);
        from->spots->crs = NULL;
    }
    return isfinite(position.x) && isfinite(position.y)
               ? add_spot(from, &position)
               : wf_bad_line(from->table.source, from->table.error, "the position is not finite");
}

wf_status wf_read_spots(wf_source *source, const wf_dataset *graph, wf_spots *spots,
                        wf_error *error) {
    reading from = {spots, {.source = source, .error = error}, -1, {true, true}};
    wf_gis_visitor visitor = {&from, on_crs, NULL, on_names, on_point};
    spots->features = source->features = !source->next && wf_is_gis_layer(source);
    wf_status status =
        spots->features ? wf_visit_gis(source, &visitor, error) : read_table(&from, graph);
    if (spots->features && !wf_table_has(&from.table, ID) &&
        (from.counts_from[0] || from.counts_from[1])) {
        wf_texts_free(&spots->ids);
    }
    return status || spots->count ? status : wf_fail(error, WF_INVALID, "holds no points");
}
