/* Farms, barns and other places, with their weights and ids. */
#include "io/read/places/places.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"

#include <math.h>
#include <string.h>

typedef struct owned_places {
    wf_places places;
    wf_texts ids;
} owned_places;

void wf_places_free(wf_places *places) {
    if (places) {
        wf_texts_free(&((owned_places *)places)->ids);
        wf_free(places->nodes);
        wf_free(places->weights);
        wf_free(places->loads);
        wf_free(places->moved);
        wf_free(places->capacities);
        wf_free((void *)places->ids);
        wf_free(places);
    }
}

wf_places *wf_new_places(size_t count, bool with_ids) {
    owned_places *owned = wf_calloc(1, sizeof *owned);
    if (!owned) {
        return NULL;
    }
    wf_places *places = &owned->places;
    *places = (wf_places){.count = count,
                          .nodes = wf_allocate(count, sizeof *places->nodes),
                          .weights = wf_allocate(count, sizeof *places->weights),
                          .ids = with_ids ? wf_allocate(count, sizeof *places->ids) : NULL};
    if (!places->nodes || !places->weights || (with_ids && !places->ids)) {
        wf_places_free(places);
        return NULL;
    }
    return places;
}

void wf_fill_loads(wf_places *farms) {
    for (size_t i = 0; farms->loads && i < farms->count; i++) {
        farms->loads[i] = isnan(farms->loads[i]) ? farms->weights[i] : farms->loads[i];
    }
}

void wf_give_ids(wf_places *places, wf_texts *ids) {
    wf_texts *own = &((owned_places *)places)->ids;
    *own = *ids;
    *ids = (wf_texts){0};
    for (size_t i = 0; i < places->count; i++) {
        places->ids[i] = wf_texts_get(own, i);
    }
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

typedef enum place_kind { FARMS, PLACES, BARNS, BARNS_ON_NODES } place_kind;

static wf_status make_places(wf_dataset *dataset, wf_point_records *records, place_kind what,
                             wf_places **places, wf_error *error) {
    if (what == FARMS && *records->doubt.text) {
        return wf_fail(error, WF_INVALID, "%s", records->doubt.text);
    }
    wf_places *made = wf_new_places(records->count, true);
    if (!made) {
        return wf_no_memory(error);
    }
    *places = made;
    static const wf_stray strays[] = {[FARMS] = WF_STRAY_MOVES,
                                      [PLACES] = WF_STRAY_MOVES,
                                      [BARNS] = WF_STRAY_IS_ADDED,
                                      [BARNS_ON_NODES] = WF_STRAY_ADDS_NOTHING};
    wf_located found = {.nodes = made->nodes};
    wf_status status = wf_locate_records(dataset, records, strays[what], &found, error);
    made->moved = found.moved;
    WF_TRY(status);
    made->named = records->ids.count && (!found.by_id || records->nodes.count);
    made->loads = wf_take_numbers(&records->loads);
    made->only_loads = records->only_loads;
    wf_texts *ids = &((owned_places *)made)->ids;
    *ids = records->ids;
    records->ids = (wf_texts){0};
    WF_TRY(wf_name_places(dataset, made, ids, found.by_id, error));
    for (size_t i = 0; i < records->count; i++) {
        made->weights[i] = what == FARMS ? records->weights[i] : 1;
    }
    if (what == FARMS) {
        wf_fill_loads(made);
        wf_note(dataset, "farms' columns", "%s", records->columns.text);
        wf_note_reading(dataset, "%s", records->remark.text);
    }
    return WF_OK;
}

static wf_status read_places(wf_dataset *dataset, wf_source *source, place_kind what,
                             wf_places **places, wf_error *error) {
    wf_point_records records = {0};
    static const wf_records_use uses[] = {[FARMS] = WF_RECORDS_FARMS,
                                          [PLACES] = WF_RECORDS_UNWEIGHED,
                                          [BARNS] = WF_RECORDS_BARNS,
                                          [BARNS_ON_NODES] = WF_RECORDS_BARNS};
    wf_status status = wf_read_point_records(dataset, source, uses[what], &records, error);
    if (!status) {
        status = make_places(dataset, &records, what, places, error);
    }
    if (!status) {
        (*places)->capacities = wf_take_numbers(&records.capacities);
        wf_note_moves(dataset, source->path, (*places)->moved, (*places)->count);
    }
    wf_point_records_free(&records);
    return status;
}

wf_status wf_make_barns(wf_dataset *dataset, wf_point_records *records, bool onto_nodes,
                        wf_places **barns, wf_error *error) {
    return make_places(dataset, records, onto_nodes ? BARNS_ON_NODES : BARNS, barns, error);
}

static wf_status every_node(wf_dataset *dataset, wf_places **farms, wf_error *error) {
    if (wf_has_cells(dataset)) {
        return wf_fail(error, WF_INVALID, "a grid needs a file of farms");
    }
    if (dataset->weights_doubt) {
        return wf_fail(error, WF_INVALID, "%s", dataset->weights_doubt);
    }
    *farms = wf_new_places(dataset->file_nodes, true);
    if (!*farms) {
        return wf_no_memory(error);
    }
    if (dataset->loads) {
        (*farms)->loads = wf_allocate(dataset->file_nodes, sizeof *dataset->loads);
        if (!(*farms)->loads) {
            return wf_no_memory(error);
        }
        memcpy((*farms)->loads, dataset->loads, dataset->file_nodes * sizeof *dataset->loads);
        (*farms)->only_loads = dataset->only_loads;
    }
    bool weighed = false;
    for (wf_node node = 0; node < dataset->file_nodes; node++) {
        (*farms)->nodes[node] = node;
        (*farms)->weights[node] = dataset->weights ? dataset->weights[node] : 1;
        weighed |= (*farms)->weights[node] != 1;
    }
    wf_fill_loads(*farms);
    if (weighed && !wf_node_kind_of(dataset)->joins_all) {
        wf_note_reading(dataset, "weights are from the file of nodes");
    }
    return wf_name_places(dataset, *farms, &((owned_places *)*farms)->ids, true, error);
}

/* Names the file, and frees the places after a failure. */
static wf_status hand_over(wf_status status, const char *path, wf_places **places,
                           wf_error *error) {
    if (status) {
        wf_places_free(*places);
        *places = NULL;
    }
    return wf_name_file(status, path, error);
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
    return hand_over(status, path, places, error);
}

wf_status wf_farms_read_with(wf_dataset *dataset, const char *path, wf_cut_off cut_off,
                             wf_places **farms, wf_error *error) {
    if (!path) {
        return open_places(dataset, path, FARMS, farms, error);
    }
    *farms = NULL;
    wf_loading loading;
    bool is_raster = false;
    wf_status status = wf_open_farms(dataset, path, &loading, &is_raster, error);
    if (!status) {
        status = is_raster ? wf_read_population(dataset, &loading, cut_off, farms)
                           : read_places(dataset, &loading.source, FARMS, farms, error);
    }
    wf_loading_free(&loading);
    wf_dataset_free(loading.dataset);
    return hand_over(status, path, farms, error);
}

wf_status wf_farms_read(wf_dataset *dataset, const char *path, wf_places **farms, wf_error *error) {
    return wf_farms_read_with(dataset, path, WF_REFUSE_CUT_OFF, farms, error);
}

wf_status wf_places_read(wf_dataset *dataset, const char *path, wf_places **places,
                         wf_error *error) {
    return open_places(dataset, path, PLACES, places, error);
}

wf_status wf_barns_read(wf_dataset *dataset, const char *path, wf_places **barns, wf_error *error) {
    return open_places(dataset, path, BARNS, barns, error);
}

wf_status wf_barns_read_onto_nodes(wf_dataset *dataset, const char *path, wf_places **barns,
                                   wf_error *error) {
    return open_places(dataset, path, BARNS_ON_NODES, barns, error);
}
