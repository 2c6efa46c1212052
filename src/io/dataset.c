/* Datasets: their making, their facts, their ids and the files behind them. */
#include "io/dataset.h"

#include "base/memory.h"
#include "base/platform/strings.h"
#include "io/frame.h"
#include "io/gis.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

wf_load_options wf_load_defaults(void) {
    return (wf_load_options){.grid = wf_grid_defaults(),
                             .unknown_cost = INFINITY,
                             .costmap_k = 2,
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

static wf_status copy_options(wf_dataset *dataset, const wf_load_options *options,
                              wf_error *error) {
    wf_load_options *own = &dataset->options;
    *own = options ? *options : wf_load_defaults();
    bool copied = own_text(&own->format);
    copied &= own_text(&own->legend);
    copied &= own_text(&own->nodes);
    dataset->choices = &dataset->map_choices;
    wf_status status = wf_choices_parse(dataset->choices, &own->read, error);
    own->read = wf_read_defaults();
    return copied ? status : wf_no_memory(error);
}

static void free_options(wf_dataset *dataset) {
    wf_free((char *)dataset->options.format);
    wf_free((char *)dataset->options.legend);
    wf_free((char *)dataset->options.nodes);
    wf_choices_free(&dataset->map_choices);
}

wf_status wf_dataset_create(const wf_load_options *options, wf_dataset **dataset, wf_error *error) {
    wf_dataset *made = wf_calloc(1, sizeof *made);
    *dataset = NULL;
    if (!made) {
        return wf_no_memory(error);
    }
    made->format = "";
    wf_status status = copy_options(made, options, error);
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
    wf_choices_free(status ? &choices : &dataset->later_choices);
    if (!status) {
        dataset->later_choices = choices;
        dataset->choices = &dataset->later_choices;
    }
    return status;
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
    wf_ids_free(&dataset->ids);
    wf_choices_free(&dataset->later_choices);
    wf_free(dataset->weights);
    wf_free(dataset->weights_doubt);
    wf_free(dataset->inputs);
    wf_free(dataset);
}

wf_status wf_dataset_set_crs(wf_dataset *dataset, const char *crs, wf_error *error) {
    dataset->frame.crs = wf_copy_text(crs ? crs : "");
    dataset->projections = wf_projections_create();
    return dataset->frame.crs && dataset->projections ? WF_OK : wf_no_memory(error);
}

wf_status wf_dataset_set_frame(wf_dataset *dataset, const wf_frame *frame, wf_error *error) {
    wf_status status = wf_frame_check(frame, error);
    if (status) {
        return status;
    }
    dataset->framed = true;
    dataset->frame = *frame;
    dataset->frame.unit = wf_copy_text(frame->unit ? frame->unit : "");
    status = wf_dataset_set_crs(dataset, frame->crs, error);
    return status || dataset->frame.unit ? status : wf_no_memory(error);
}

wf_status wf_dataset_set_coords(wf_dataset *dataset, wf_coords coords, wf_error *error) {
    if (coords == WF_COORDS_AUTO && wf_map_describe(dataset->map).kind == WF_GRID) {
        coords = dataset->framed ? WF_COORDS_WORLD : WF_COORDS_CELL;
    }
    wf_status status = coords ? wf_check_coords(dataset, coords, error) : WF_OK;
    if (!status) {
        dataset->coords = coords;
    }
    return status;
}

wf_status wf_dataset_set_options(wf_dataset *dataset, const wf_load_options *options,
                                 wf_error *error) {
    free_options(dataset);
    wf_status status = copy_options(dataset, options, error);
    return status ? status : wf_dataset_set_coords(dataset, dataset->options.coords, error);
}

wf_status wf_dataset_settle(wf_dataset *dataset, wf_error *error) {
    dataset->file_nodes = wf_map_describe(dataset->map).node_count;
    wf_coords asked = dataset->options.coords;
    return wf_dataset_set_coords(dataset, asked ? asked : dataset->coords, error);
}

wf_status wf_dataset_wrap(wf_map *map, const wf_frame *frame, const char *const *ids,
                          wf_dataset **dataset, wf_error *error) {
    *dataset = NULL;
    wf_map_info info = wf_map_describe(map);
    if (info.kind == WF_GRID && ids) {
        return wf_fail(error, WF_INVALID, "only a graph has ids");
    }
    wf_dataset *made = NULL;
    wf_status status = wf_dataset_create(NULL, &made, error);
    if (status) {
        return status;
    }
    made->map = map;
    made->directed = info.kind == WF_GRAPH && !info.symmetric;
    if (frame) {
        status = info.kind == WF_GRID ? wf_dataset_set_frame(made, frame, error)
                                      : wf_dataset_set_crs(made, frame->crs, error);
    }
    for (size_t i = 0; ids && !status && i < info.node_count; i++) {
        status = wf_add_id(&made->ids, ids[i], error);
    }
    status = status ? status : wf_dataset_settle(made, error);
    if (status) {
        wf_dataset_free(made);
        return status;
    }
    *dataset = made;
    return WF_OK;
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
    };
}

const char *wf_length_unit(const wf_dataset *dataset) {
    const wf_frame *frame = wf_dataset_describe(dataset).frame;
    if (!frame) {
        return NULL;
    }
    if (wf_strcasecmp(frame->unit, "metre") == 0 || wf_strcasecmp(frame->unit, "meter") == 0) {
        return "m";
    }
    return *frame->unit ? frame->unit : "map units";
}

/* Text from a file may be cut in mid-character or be no UTF-8 at all, which JSON cannot carry. */
static void keep_printable(char *text) {
    bool utf8 = wf_is_utf8(text);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || (!utf8 && (unsigned char)*text >= 0x80)) {
            *text = '?';
        }
    }
}

void wf_note(wf_dataset *dataset, const char *name, const char *format, ...) {
    size_t index = 0;
    while (index < dataset->fact_count && strcmp(dataset->facts[index].name, name) != 0) {
        index++;
    }
    if (index < WF_MOST_FACTS) {
        char *value = dataset->fact_values[index];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(value, WF_FACT_SIZE, format, arguments);
        va_end(arguments);
        keep_printable(value);
        dataset->facts[index] = (wf_fact){name, value};
        dataset->fact_count += index == dataset->fact_count;
    }
}

void wf_note_reading(wf_dataset *dataset, const char *format, ...) {
    char choice[WF_FACT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(choice, sizeof choice, format, arguments);
    va_end(arguments);
    if (!strstr(dataset->reading, choice)) {
        size_t used = strlen(dataset->reading);
        (void)snprintf(dataset->reading + used, WF_READING_SIZE - used, "%s%s", used ? "; " : "",
                       choice);
        keep_printable(dataset->reading);
    }
}

static wf_node find_exactly(const wf_dataset *dataset, const char *id) {
    if (dataset->ids.texts.count || !dataset->map) {
        return wf_ids_find(&dataset->ids, id);
    }
    size_t number = 0;
    bool found = wf_parse_count(id, SIZE_MAX, &number) && number >= dataset->first_id &&
                 number - dataset->first_id < wf_map_describe(dataset->map).node_count;
    return found ? (wf_node)(number - dataset->first_id) : WF_NO_NODE;
}

wf_node wf_find_id(const wf_dataset *dataset, const char *id) {
    wf_node node = find_exactly(dataset, id);
    wf_short_text buffer;
    const char *whole = node == WF_NO_NODE ? wf_whole_id(id, &buffer) : NULL;
    return whole ? find_exactly(dataset, whole) : node;
}

bool wf_is_node_id(const void *dataset, const char *id) {
    return wf_find_id(dataset, id) != WF_NO_NODE;
}

const char *wf_node_id(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer) {
    wf_map_info map = wf_map_describe(dataset->map);
    if (node >= map.node_count) {
        return "";
    }
    if (node < dataset->ids.texts.count) {
        return wf_texts_get(&dataset->ids.texts, node);
    }
    if (map.kind == WF_GRID) {
        wf_cell cell = wf_grid_cell(dataset->map, node);
        (void)snprintf(buffer->text, sizeof buffer->text, "%d,%d", cell.x, cell.y);
    } else {
        (void)snprintf(buffer->text, sizeof buffer->text, "%zu", dataset->first_id + node);
    }
    return buffer->text;
}
