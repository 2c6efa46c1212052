/* Point records that are being read. record_table.c takes them from a table and record_layer.c from
 * a GIS layer, whose fields are taken as a table's; records.c has what the two share. */
#ifndef WF_IO_READ_PLACES_RECORD_READER_H
#define WF_IO_READ_PLACES_RECORD_READER_H

#include "io/read/places/records.h"
#include "io/read/shapes/layer.h"
#include "io/text/table.h"

/* The roles of a record beside its position. */
#define WF_RECORD_ROLES                                                                            \
    (WF_ROLE(NODE) | WF_ROLE(ID) | WF_ROLE(WEIGHT) | WF_ROLE(START_COST) | WF_TERM_ROLES)

typedef struct wf_record_reader {
    wf_layer layer; /* first, as wf_read_layer needs; the records take over what it holds */
    wf_dataset *dataset;
    wf_records_use use;
    wf_point_records *records;
    bool on_graph; /* rows may name the nodes of the dataset's map */
    wf_schema schema;
    wf_text_table table;
    wf_role position;    /* the role of the geometry or of x, which y follows; else WF_ROLES */
    bool counts_from[2]; /* the features' numbers so far only count them, from 0 or from 1 */
} wf_record_reader;

/* The role of the number that goes into the records' `weights`. */
static inline wf_role wf_amount_role(const wf_record_reader *from) {
    return from->use == WF_RECORDS_SOURCES ? WF_ROLE_START_COST : WF_ROLE_WEIGHT;
}

wf_status wf_read_record_table(wf_record_reader *from);
wf_status wf_read_record_layer(wf_record_reader *from);

/* Sets the table's schema, without the roles that these records have no use for. */
void wf_set_record_schema(wf_record_reader *from, const wf_schema *schema);

/* Call it once the columns have their roles. */
wf_status wf_prepare_record_columns(wf_record_reader *from);

/* Notes the columns of capacities and opening costs that play no part in this file. */
void wf_note_idle_terms(wf_dataset *dataset, const wf_text_table *table);

/* Adds the table's present row. `position` is NULL for every row or for none. */
wf_status wf_add_record(wf_record_reader *from, const wf_position *position);

#endif
