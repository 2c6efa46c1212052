/* Making, changing, describing and freeing datasets. */
#include "io/dataset.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/gis.h"
#include "io/nodes/nodes.h"
#include "io/streets/streets.h"

#include <math.h>

wf_load_options wf_load_defaults(void) {
    return (wf_load_options){.grid = wf_grid_defaults(),
                             .unknown_cost = INFINITY,
                             .costmap_k = 2,
                             .max_grade = INFINITY,
                             .read = wf_read_defaults()};
}

/* Replaces a text, unless it is NULL, by a copy. */
static bool own_text(const char **text) {
    if (!*text) {
        return true;
    }
    *text = wf_copy_text(*text);
    return *text != NULL;
}

/* The same for a list of texts. After a failure it ends at the first that is missing. */
static bool own_texts(const char *const **texts) {
    const char *const *given = *texts;
    size_t count = 0;
    while (given && given[count]) {
        count++;
    }
    const char **own = count ? (const char **)wf_calloc(count + 1, sizeof *own) : NULL;
    bool copied = own || !count;
    for (size_t i = 0; copied && i < count; i++) {
        own[i] = given[i];
        copied = own_text(&own[i]);
    }
    *texts = own;
    return copied;
}

/* The options' texts come before their terrain. */
static void find_slope(wf_dataset *dataset) {
    const wf_load_options *options = &dataset->options;
    const wf_terrain *terrain = options->grid.terrain;
    dataset->slope = terrain ? terrain->slope : WF_SLOPE_NONE;
    if (options->slope) {
        int word = wf_word_index(options->slope, "none tobler langmuir");
        dataset->slope = word < 0 ? WF_SLOPE_TABLE : (wf_slope)word;
    }
    bool has_heights = options->elevation || (terrain && terrain->elevation.data);
    dataset->bare_heights = (options->slope || terrain) && !has_heights;
}

static wf_status copy_options(wf_dataset *dataset, const wf_load_options *options,
                              wf_error *error) {
    wf_load_options *own = &dataset->options;
    *own = options ? *options : wf_load_defaults();
    bool copied = own_text(&own->format);
    copied &= own_text(&own->legend);
    copied &= own_text(&own->nodes);
    copied &= own_text(&own->elevation);
    copied &= own_text(&own->slope);
    copied &= own_texts(&own->burns);
    find_slope(dataset);
    dataset->choices = &dataset->map_choices;
    wf_status status = wf_choices_parse(dataset->choices, &own->read, error);
    own->read = wf_read_defaults();
    return copied ? status : wf_no_memory(error);
}

static void free_options(wf_dataset *dataset) {
    wf_free((char *)dataset->options.format);
    wf_free((char *)dataset->options.legend);
    wf_free((char *)dataset->options.nodes);
    wf_free((char *)dataset->options.elevation);
    wf_free((char *)dataset->options.slope);
    for (const char *const *burn = dataset->options.burns; burn && *burn; burn++) {
        wf_free((char *)*burn);
    }
    wf_free((void *)dataset->options.burns);
    wf_free(dataset->burnt.runs);
    dataset->burnt = (wf_burnt){0};
    wf_choices_free(&dataset->map_choices);
}

wf_status wf_dataset_create(const wf_load_options *options, wf_dataset **dataset, wf_error *error) {
    wf_dataset *made = wf_calloc(1, sizeof *made);
    *dataset = NULL;
    if (!made) {
        return wf_no_memory(error);
    }
    made->format = "";
    made->inputs = wf_inputs_create();
    wf_status status = made->inputs ? copy_options(made, options, error) : wf_no_memory(error);
    if (status) {
        wf_dataset_free(made);
        return status;
    }
    *dataset = made;
    return WF_OK;
}

wf_status wf_dataset_create_beside(const wf_load_options *options, wf_choices *choices,
                                   wf_dataset **dataset, wf_error *error) {
    wf_status status = wf_dataset_create(options, dataset, error);
    if (!status) {
        (*dataset)->choices = choices;
    }
    return status;
}

wf_status wf_dataset_choose(wf_dataset *dataset, const wf_read_options *options, wf_error *error) {
    wf_read_options defaults = wf_read_defaults();
    wf_choices choices;
    wf_status status = wf_choices_parse(&choices, options ? options : &defaults, error);
    if (status) {
        wf_choices_free(&choices);
        return status;
    }
    wf_choices_free(&dataset->later_choices);
    dataset->later_choices = choices;
    dataset->choices = &dataset->later_choices;
    return WF_OK;
}

wf_status wf_dataset_check_choices(const wf_dataset *dataset, wf_error *error) {
    return wf_check_used(dataset->choices, error);
}

void wf_dataset_free(wf_dataset *dataset) {
    if (!dataset) {
        return;
    }
    if (dataset->owns_map) {
        wf_map_free(dataset->map);
    }
    free_options(dataset);
    wf_free((char *)dataset->frame.crs);
    wf_free((char *)dataset->frame.unit);
    wf_projections_free(dataset->projections);
    if (!dataset->borrows_streets) {
        wf_ids_free(&dataset->ids);
        wf_texts_free(&dataset->edge_ids);
        wf_streets_free(dataset->streets);
        wf_inputs_free(dataset->inputs);
    }
    wf_choices_free(&dataset->later_choices);
    wf_free(dataset->no_data);
    wf_free(dataset->weights);
    wf_free(dataset->loads);
    wf_free(dataset->weights_doubt);
    wf_free(dataset);
}

wf_status wf_dataset_set_crs(wf_dataset *dataset, const char *crs, wf_error *error) {
    dataset->frame.crs = wf_copy_text(crs ? crs : "");
    dataset->projections = wf_projections_create();
    return dataset->frame.crs && dataset->projections ? WF_OK : wf_no_memory(error);
}

wf_status wf_dataset_set_frame(wf_dataset *dataset, const wf_frame *frame, wf_error *error) {
    WF_TRY(wf_frame_check(frame, error));
    dataset->framed = true;
    dataset->frame = *frame;
    dataset->frame.unit = wf_copy_text(frame->unit ? frame->unit : "");
    WF_TRY(wf_dataset_set_crs(dataset, frame->crs, error));
    return dataset->frame.unit ? WF_OK : wf_no_memory(error);
}

wf_status wf_dataset_set_coords(wf_dataset *dataset, wf_coords coords, wf_error *error) {
    if (coords == WF_COORDS_AUTO && wf_has_cells(dataset)) {
        coords = dataset->framed ? WF_COORDS_WORLD : WF_COORDS_CELL;
    }
    if (coords != WF_COORDS_AUTO) {
        WF_TRY(wf_check_coords(dataset, coords, error));
    }
    dataset->coords = coords;
    return WF_OK;
}

wf_status wf_dataset_set_options(wf_dataset *dataset, const wf_load_options *options,
                                 wf_error *error) {
    free_options(dataset);
    wf_status status = copy_options(dataset, options, error);
    dataset->options.grid.terrain = NULL;
    return status ? status : wf_dataset_set_coords(dataset, dataset->options.coords, error);
}

wf_status wf_dataset_settle(wf_dataset *dataset, wf_error *error) {
    dataset->options.grid.terrain = NULL;
    dataset->file_nodes = wf_map_describe(dataset->map).node_count;
    wf_coords asked = dataset->options.coords;
    return wf_dataset_set_coords(dataset, asked ? asked : dataset->coords, error);
}

static wf_status wrap(wf_dataset *dataset, const wf_frame *frame, const char *const *ids,
                      wf_error *error) {
    wf_map_info map = wf_map_describe(dataset->map);
    if (wf_has_cells(dataset)) {
        if (ids) {
            return wf_fail(error, WF_INVALID, "only a graph has ids");
        }
        if (frame) {
            WF_TRY(wf_dataset_set_frame(dataset, frame, error));
        }
        return wf_dataset_settle(dataset, error);
    }
    dataset->directed = !map.symmetric && !wf_node_kind_of(dataset)->joins_all;
    if (frame) {
        WF_TRY(wf_dataset_set_crs(dataset, frame->crs, error));
    }
    for (size_t i = 0; ids && i < map.node_count; i++) {
        WF_TRY(wf_add_id(&dataset->ids, ids[i], error));
    }
    return wf_dataset_settle(dataset, error);
}

wf_status wf_dataset_wrap(wf_map *map, const wf_frame *frame, const char *const *ids,
                          wf_dataset **dataset, wf_error *error) {
    WF_TRY(wf_dataset_create(NULL, dataset, error));
    (*dataset)->map = map;
    wf_status status = wrap(*dataset, frame, ids, error);
    if (status) {
        wf_dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}

static wf_status take_after(wf_dataset *borrower, const wf_dataset *dataset, wf_error *error) {
    borrower->first_id = dataset->first_id;
    borrower->coords = dataset->coords;
    borrower->seconds = dataset->seconds;
    if (dataset->streets) {
        borrower->borrows_streets = true;
        borrower->ids = dataset->ids;
        borrower->edge_ids = dataset->edge_ids;
        borrower->streets = dataset->streets;
        borrower->file_nodes = dataset->file_nodes;
        wf_inputs_free(borrower->inputs);
        borrower->inputs = dataset->inputs;
        return WF_OK;
    }
    for (size_t i = 0; i < dataset->ids.texts.count; i++) {
        WF_TRY(wf_add_id(&borrower->ids, wf_texts_get(&dataset->ids.texts, i), error));
    }
    return wf_note_inputs_of(borrower, dataset, error);
}

wf_status wf_dataset_borrow(const wf_dataset *dataset, wf_dataset **borrower, wf_error *error) {
    *borrower = NULL;
    if (!dataset->streets && !wf_node_kind_of(dataset)->joins_all) {
        return wf_fail(error, WF_INVALID, "the map is neither streets nor a point set");
    }
    wf_frame system = {.crs = wf_dataset_describe(dataset).crs};
    WF_TRY(wf_dataset_wrap(dataset->map, &system, NULL, borrower, error));
    wf_status status = take_after(*borrower, dataset, error);
    if (status) {
        wf_dataset_free(*borrower);
        *borrower = NULL;
    }
    return status;
}

void wf_replace_map(wf_dataset *dataset, wf_map *map) {
    wf_map_free(dataset->owns_map ? dataset->map : NULL);
    dataset->map = map;
    dataset->owns_map = true;
}

wf_map *wf_dataset_map(const wf_dataset *dataset) {
    return dataset->map;
}

wf_dataset_info wf_dataset_describe(const wf_dataset *dataset) {
    return (wf_dataset_info){
        .format = dataset->format,
        .reading = *dataset->reading ? dataset->reading : NULL,
        .facts = dataset->facts,
        .fact_count = dataset->fact_count,
        .frame = dataset->framed ? &dataset->frame : NULL,
        .crs = dataset->frame.crs ? dataset->frame.crs : "",
        .coords = dataset->coords,
        .directed = dataset->directed,
        .barns = dataset->barns,
        .weights = dataset->weights,
        .weights_doubt = dataset->weights_doubt,
        .seconds = dataset->seconds,
        .loads = dataset->loads,
        .only_loads = dataset->only_loads,
        .streets = dataset->streets != NULL,
    };
}

void wf_dataset_set_seconds(wf_dataset *dataset, bool seconds) {
    dataset->seconds = seconds;
}

const char *wf_length_unit(const wf_dataset *dataset) {
    const wf_frame *frame = wf_dataset_describe(dataset).frame;
    if (!frame) {
        return NULL;
    }
    if (wf_is_one_of(frame->unit, "metre meter")) {
        return "m";
    }
    return *frame->unit ? frame->unit : "map units";
}
