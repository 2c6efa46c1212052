/* ROS maps: a YAML file that names an image, read by the rules of Nav2's map server. */
#include "io/read/grids/image.h"

#include "base/elementary.h"
#include "base/platform/strings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool wf_is_ros(const wf_source *source) {
    if (wf_source_is_named(source, ".yaml") || wf_source_is_named(source, ".yml")) {
        return true;
    }
    size_t length = source->size < 4096 ? source->size : 4096;
    return wf_memmem(source->bytes, length, "image:", 6) &&
           wf_memmem(source->bytes, length, "resolution:", 11);
}

#if WF_HAVE_YAML
#include <yaml.h>

enum { MOST_YAML_BYTES = 1 << 20, MOST_DEPTH = 32, MOST_VALUES = 3 };
enum { IMAGE, RESOLUTION, ORIGIN, OCCUPIED, FREE, NEGATE, MODE, KEYS };
enum { TRINARY, SCALE, RAW };

static const char *const keys[KEYS] = {"image",       "resolution", "origin", "occupied_thresh",
                                       "free_thresh", "negate",     "mode"};

typedef struct setting {
    char *values[MOST_VALUES];
    size_t count;
    size_t line; /* 0 if the key is missing */
} setting;

typedef struct document {
    setting settings[KEYS];
    setting *present; /* whose value is being read; NULL for a key of no interest */
    int depth;
    bool in_value;
    wf_error *error;
} document;

static wf_status take_key(document *yaml, const char *text, size_t line) {
    yaml->present = NULL;
    for (int key = 0; key < KEYS; key++) {
        yaml->present = wf_is_one_of(text, keys[key]) ? &yaml->settings[key] : yaml->present;
    }
    if (yaml->present && yaml->present->line) {
        return wf_fail(yaml->error, WF_INVALID, "line %zu: '%s' is given twice", line, text);
    }
    if (yaml->present) {
        yaml->present->line = line;
    }
    return WF_OK;
}

static wf_status take_value(document *yaml, const char *text) {
    setting *present = yaml->present;
    if (!present || present->count++ >= MOST_VALUES) {
        return WF_OK;
    }
    present->values[present->count - 1] = wf_copy_text(text);
    return present->values[present->count - 1] ? WF_OK : wf_no_memory(yaml->error);
}

/* Aliases are not followed, so no document can grow beyond its text. */
static wf_status take_event(document *yaml, const yaml_event_t *event) {
    size_t line = event->start_mark.line + 1;
    wf_status status = WF_OK;
    switch (event->type) {
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return ++yaml->depth <= MOST_DEPTH
                   ? WF_OK
                   : wf_fail(yaml->error, WF_TOO_LARGE, "line %zu: nested too deeply", line);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        yaml->depth--;
        break;
    case YAML_SCALAR_EVENT: {
        const char *text = (const char *)event->data.scalar.value;
        status = yaml->in_value ? take_value(yaml, text) : take_key(yaml, text, line);
        break;
    }
    case YAML_ALIAS_EVENT:
        break;
    default:
        return WF_OK;
    }
    yaml->in_value ^= yaml->depth == 1;
    return status;
}

static wf_status parse_document(const wf_source *source, document *yaml) {
    if (source->size > MOST_YAML_BYTES) {
        return wf_fail(yaml->error, WF_TOO_LARGE, "larger than 1 MiB, the limit for a YAML file");
    }
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return wf_no_memory(yaml->error);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)source->next,
                                 strlen(source->next));
    wf_status status = WF_OK;
    for (bool more = true; more && !status;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status = parser.problem ? wf_fail(yaml->error, WF_INVALID, "line %zu: bad YAML: %s",
                                              parser.problem_mark.line + 1, parser.problem)
                                    : wf_no_memory(yaml->error);
            break;
        }
        more = event.type != YAML_DOCUMENT_END_EVENT && event.type != YAML_STREAM_END_EVENT;
        status = take_event(yaml, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

static wf_status refuse_setting(const document *yaml, int key, const char *wanted) {
    size_t line = yaml->settings[key].line;
    return line ? wf_fail(yaml->error, WF_INVALID, "line %zu: '%s' must be %s", line, keys[key],
                          wanted)
                : wf_fail(yaml->error, WF_INVALID, "the key '%s' is missing", keys[key]);
}

/* A key's one value; `absent` without the key, and "" if it has none or several. */
static const char *text_of(const document *yaml, int key, const char *absent) {
    const setting *found = &yaml->settings[key];
    if (!found->line) {
        return absent;
    }
    return found->count == 1 ? found->values[0] : "";
}

static wf_status read_fraction(const document *yaml, int key, double *value) {
    return wf_parse_finite(text_of(yaml, key, ""), value) && *value >= 0 && *value <= 1
               ? WF_OK
               : refuse_setting(yaml, key, "a number from 0 to 1");
}

/* Occupancy from 0 to 100, as Nav2 publishes it; more is unknown. */
static double occupancy_of(int grey, int mode, bool negate, double vacant, double occupied) {
    double darkness = (negate ? grey : 255 - grey) / 255.0;
    if (mode == RAW) {
        return grey;
    }
    if (darkness >= occupied || darkness <= vacant) {
        return darkness >= occupied ? 100 : 0;
    }
    return mode == SCALE ? round((darkness - vacant) / (occupied - vacant) * 100) : 255;
}

static wf_status read_shades(wf_loading *loading, const document *yaml, wf_shades *shades) {
    const char *mode_name = text_of(yaml, MODE, "trinary");
    int mode = wf_word_index(mode_name, "trinary scale raw");
    int negate = wf_word_index(text_of(yaml, NEGATE, "0"), "0 1 false true no yes off on");
    if (mode < 0 || negate < 0) {
        return mode < 0 ? refuse_setting(yaml, MODE, "trinary, scale or raw")
                        : refuse_setting(yaml, NEGATE, "0, 1, false or true");
    }
    double vacant = 0;
    double occupied = 0;
    wf_status status = read_fraction(yaml, OCCUPIED, &occupied);
    status = status ? status : read_fraction(yaml, FREE, &vacant);
    if (status || vacant > occupied) {
        return status ? status : refuse_setting(yaml, FREE, "at most occupied_thresh");
    }
    const wf_load_options *options = &loading->dataset->options;
    shades->transparent = options->unknown_cost;
    shades->least_alpha = WF_GREYS - 1;
    shades->unseen = mode == TRINARY && negate % 2 == 0 ? options->unknown_cost : NAN;
    for (int grey = 0; grey < WF_GREYS; grey++) {
        double occupancy = occupancy_of(grey, mode, negate % 2, vacant, occupied);
        double closed = occupancy == 100 ? INFINITY : options->unknown_cost;
        shades->greys[grey] = occupancy < 100 ? 1 + options->costmap_k * occupancy / 100 : closed;
    }
    wf_note(loading->dataset, "mode", "%s%s, free up to %s, occupied from %s", mode_name,
            negate % 2 ? ", negated" : "", wf_number_text(vacant).text,
            wf_number_text(occupied).text);
    wf_note_unknown(loading);
    return WF_OK;
}

static wf_status read_frame(wf_loading *loading, const document *yaml) {
    double size = 0;
    if (!wf_parse_finite(text_of(yaml, RESOLUTION, ""), &size) || size <= 0) {
        return refuse_setting(yaml, RESOLUTION, "a positive number");
    }
    const setting *given = &yaml->settings[ORIGIN];
    double origin[3];
    for (int i = 0; i < 3; i++) {
        if (given->count != 3 || !wf_parse_finite(given->values[i], &origin[i])) {
            return refuse_setting(yaml, ORIGIN, "three numbers, [x, y, yaw]");
        }
    }
    wf_note(loading->dataset, "origin", "%s,%s, yaw %s", wf_number_text(origin[0]).text,
            wf_number_text(origin[1]).text, wf_number_text(origin[2]).text);
    /* The origin is the lower left corner, and a frame starts from the upper left. */
    wf_angle yaw = wf_angle_of(origin[2] / WF_DEGREE);
    double along = size * yaw.cosine;
    double across = size * yaw.sine;
    int height = loading->cells.height;
    wf_frame frame = {
        {origin[0] - height * across, along, across, origin[1] + height * along, across, -along},
        .unit = "metre",
        .from_bottom = true};
    return wf_dataset_set_frame(loading->dataset, &frame, loading->error);
}

static wf_status read_image(wf_loading *loading, const document *yaml) {
    const char *name = text_of(yaml, IMAGE, "");
    if (!*name) {
        return refuse_setting(yaml, IMAGE, "the name of a file");
    }
    wf_note(loading->dataset, "image", "%s", name);
    bool costmap = !strcmp(loading->dataset->format, "costmap");
    wf_shades shades = costmap ? wf_costmap_shades(loading) : (wf_shades){.least_alpha = 0};
    wf_status status = costmap ? WF_OK : read_shades(loading, yaml, &shades);
    if (status) {
        return status;
    }
    char *path = NULL;
    wf_source image;
    status = wf_open_named_input(loading->dataset, &loading->source, name, &path, &image,
                                 loading->error);
    status = status ? status : wf_read_pixels(loading, &image, &shades);
    status = wf_name_file(status, path, loading->error);
    wf_source_close(&image);
    wf_free(path);
    return status;
}

wf_status wf_read_ros(wf_loading *loading) {
    document yaml = {.error = loading->error};
    wf_status status = parse_document(&loading->source, &yaml);
    status = status ? status : read_image(loading, &yaml);
    status = status ? status : read_frame(loading, &yaml);
    for (int i = 0; i < KEYS * MOST_VALUES; i++) {
        wf_free(yaml.settings[i / MOST_VALUES].values[i % MOST_VALUES]);
    }
    return status;
}
#else
wf_status wf_read_ros(wf_loading *loading) {
    return wf_missing_library("ROS maps", "libyaml-dev", loading->error);
}
#endif
