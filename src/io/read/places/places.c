/* Farms, barns and other places, with their weights and ids. */
#include "io/read/places/places.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"

typedef struct owned_places {
    wf_places places;
    wf_texts ids;
} owned_places;

void wf_places_free(wf_places *places) {
    if (places) {
        wf_texts_free(&((owned_places *)places)->ids);
        wf_free(places->nodes);
        wf_free(places->weights);
        wf_free((void *)places->ids);
        wf_free(places);
    }
}

static wf_places *new_places(size_t count) {
    owned_places *owned = wf_calloc(1, sizeof *owned);
    if (!owned) {
        return NULL;
    }
    wf_places *places = &owned->places;
    *places = (wf_places){count, wf_allocate(count, sizeof *places->nodes),
                          wf_allocate(count, sizeof *places->weights),
                          wf_allocate(count, sizeof *places->ids)};
    if (!places->nodes || !places->weights || !places->ids) {
        wf_places_free(places);
        return NULL;
    }
    return places;
}

wf_status wf_name_places(const wf_dataset *dataset, wf_places *places, wf_texts *ids,
                         bool after_nodes, wf_error *error) {
    for (size_t i = ids->count; i < places->count; i++) {
        wf_point_buffer buffer;
        wf_short_text row = wf_number_text((double)i + 1);
        if (!wf_texts_add(ids, after_nodes ? wf_node_id(dataset, places->nodes[i], &buffer)
                                           : row.text)) {
            return wf_no_memory(error);
        }
    }
    for (size_t i = 0; i < places->count; i++) {
        places->ids[i] = wf_texts_get(ids, i);
    }
    return WF_OK;
}

typedef enum place_kind { FARMS, PLACES, BARNS } place_kind;

static wf_status make_places(wf_dataset *dataset, wf_point_records *records, place_kind what,
                             wf_places **places, wf_error *error) {
    if (what == FARMS && *records->doubt.text) {
        return wf_fail(error, WF_INVALID, "%s", records->doubt.text);
    }
    wf_places *made = new_places(records->count);
    if (!made) {
        return wf_no_memory(error);
    }
    *places = made;
    bool by_id = false;
    wf_stray stray = what == BARNS ? WF_STRAY_IS_ADDED : WF_STRAY_MOVES;
    WF_TRY(wf_locate_records(dataset, records, stray, made->nodes, &by_id, error));
    wf_texts *ids = &((owned_places *)made)->ids;
    *ids = records->ids;
    records->ids = (wf_texts){0};
    WF_TRY(wf_name_places(dataset, made, ids, by_id, error));
    for (size_t i = 0; i < records->count; i++) {
        made->weights[i] = what == FARMS ? records->weights[i] : 1;
    }
    if (what == FARMS) {
        wf_note(dataset, "farms' columns", "%s", records->columns.text);
        wf_note_reading(dataset, "%s", records->remark.text);
    }
    return WF_OK;
}

static wf_status read_places(wf_dataset *dataset, wf_source *source, place_kind what,
                             wf_places **places, wf_error *error) {
    wf_point_records records = {0};
    wf_records_use use = what == FARMS ? WF_RECORDS_FARMS : WF_RECORDS_UNWEIGHED;
    wf_status status = wf_read_point_records(dataset, source, use, &records, error);
    if (!status) {
        status = make_places(dataset, &records, what, places, error);
    }
    wf_point_records_free(&records);
    return status;
}

wf_status wf_make_barns(wf_dataset *dataset, wf_point_records *records, wf_places **barns,
                        wf_error *error) {
    return make_places(dataset, records, BARNS, barns, error);
}

static wf_status every_node(wf_dataset *dataset, wf_places **farms, wf_error *error) {
    if (wf_has_cells(dataset)) {
        return wf_fail(error, WF_INVALID, "a grid needs a file of farms");
    }
    if (dataset->weights_doubt) {
        return wf_fail(error, WF_INVALID, "%s", dataset->weights_doubt);
    }
    *farms = new_places(dataset->file_nodes);
    if (!*farms) {
        return wf_no_memory(error);
    }
    bool weighed = false;
    for (wf_node node = 0; node < dataset->file_nodes; node++) {
        (*farms)->nodes[node] = node;
        (*farms)->weights[node] = dataset->weights ? dataset->weights[node] : 1;
        weighed |= (*farms)->weights[node] != 1;
    }
    if (weighed && !wf_node_kind_of(dataset)->joins_all) {
        wf_note_reading(dataset, "weights are from the file of nodes");
    }
    return wf_name_places(dataset, *farms, &((owned_places *)*farms)->ids, true, error);
}

static wf_status open_places(wf_dataset *dataset, const char *path, place_kind what,
                             wf_places **places, wf_error *error) {
    *places = NULL;
    wf_source source = {0};
    wf_status status =
        path ? wf_open_input(dataset, path, &source, error) : every_node(dataset, places, error);
    if (!status && path) {
        status = read_places(dataset, &source, what, places, error);
    }
    wf_source_close(&source);
    if (status) {
        wf_places_free(*places);
        *places = NULL;
    }
    return wf_name_file(status, path, error);
}

wf_status wf_farms_read(wf_dataset *dataset, const char *path, wf_places **farms, wf_error *error) {
    return open_places(dataset, path, FARMS, farms, error);
}

wf_status wf_places_read(wf_dataset *dataset, const char *path, wf_places **places,
                         wf_error *error) {
    return open_places(dataset, path, PLACES, places, error);
}

wf_status wf_barns_read(wf_dataset *dataset, const char *path, wf_places **barns, wf_error *error) {
    return open_places(dataset, path, BARNS, barns, error);
}
