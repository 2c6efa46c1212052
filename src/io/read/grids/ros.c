/* ROS maps: a YAML file that names an image, read by the rules of Nav2's map server. */
#include "io/read/grids/pixels.h"

#include "base/elementary.h"
#include "io/text/yaml.h"

#include <math.h>
#include <string.h>

enum { IMAGE, RESOLUTION, ORIGIN, OCCUPIED, FREE, NEGATE, MODE, KEYS };
enum { TRINARY, SCALE, RAW };

/* Occupancies, as Nav2 publishes them. */
static const double fully_occupied = 100;
static const double unknown = 255;

typedef struct document {
    wf_yaml_setting settings[KEYS];
    wf_error *error;
} document;

bool wf_is_ros(const wf_loading *loading) {
    enum { SEARCHED = 4096 }; /* far more than such a file holds, and little of a large grid */
    return wf_source_start_holds(&loading->source, SEARCHED, "image:") &&
           wf_source_start_holds(&loading->source, SEARCHED, "resolution:");
}

static wf_status refuse_setting(const document *yaml, int key, const char *wanted) {
    const wf_yaml_setting *setting = &yaml->settings[key];
    if (!setting->line) {
        return wf_fail(yaml->error, WF_INVALID, "the key '%s' is missing", setting->key);
    }
    return wf_fail(yaml->error, WF_INVALID, "line %zu: '%s' must be %s", setting->line,
                   setting->key, wanted);
}

/* A key's one value; `absent` without the key, and "" if it has none or several. */
static const char *text_of(const document *yaml, int key, const char *absent) {
    const wf_yaml_setting *found = &yaml->settings[key];
    if (!found->line) {
        return absent;
    }
    return found->count == 1 ? found->values[0] : "";
}

static wf_status read_fraction(const document *yaml, int key, double *value) {
    if (!wf_parse_finite(text_of(yaml, key, ""), value) || *value < 0 || *value > 1) {
        return refuse_setting(yaml, key, "a number from 0 to 1");
    }
    return WF_OK;
}

/* Occupancy from 0 to 100, as Nav2 publishes it; more is unknown. */
static double occupancy_of(int grey, int mode, bool negate, double vacant, double occupied) {
    double darkness = (negate ? grey : 255 - grey) / 255.0;
    if (mode == RAW) {
        return grey;
    }
    if (darkness >= occupied) {
        return fully_occupied;
    }
    if (darkness <= vacant) {
        return 0;
    }
    return mode == SCALE ? round((darkness - vacant) / (occupied - vacant) * fully_occupied)
                         : unknown;
}

static wf_status read_pixel_costs(wf_loading *loading, const document *yaml,
                                  wf_pixel_costs *pricing) {
    const char *mode_name = text_of(yaml, MODE, "trinary");
    int mode = wf_word_index(mode_name, "trinary scale raw");
    if (mode < 0) {
        return refuse_setting(yaml, MODE, "trinary, scale or raw");
    }
    bool negate = wf_is_one_of(text_of(yaml, NEGATE, "0"), "1 true yes on");
    if (!negate && !wf_is_one_of(text_of(yaml, NEGATE, "0"), "0 false no off")) {
        return refuse_setting(yaml, NEGATE, "0, 1, false or true");
    }
    double vacant = 0;
    double occupied = 0;
    WF_TRY(read_fraction(yaml, OCCUPIED, &occupied));
    WF_TRY(read_fraction(yaml, FREE, &vacant));
    if (vacant > occupied) {
        return refuse_setting(yaml, FREE, "at most occupied_thresh");
    }
    const wf_load_options *options = &loading->dataset->options;
    pricing->transparent = options->unknown_cost;
    pricing->least_alpha = WF_GREYS - 1;
    pricing->unseen = mode == TRINARY && !negate ? options->unknown_cost : NAN;
    for (int grey = 0; grey < WF_GREYS; grey++) {
        double occupancy = occupancy_of(grey, mode, negate, vacant, occupied);
        double closed = occupancy == fully_occupied ? INFINITY : options->unknown_cost;
        pricing->greys[grey] = occupancy < fully_occupied
                                   ? 1 + options->costmap_k * occupancy / fully_occupied
                                   : closed;
    }
    wf_note(loading->dataset, "mode", "%s%s, free up to %s, occupied from %s", mode_name,
            negate ? ", negated" : "", wf_number_text(vacant).text, wf_number_text(occupied).text);
    wf_note_unknown(loading);
    return WF_OK;
}

static wf_status read_frame(wf_loading *loading, const document *yaml) {
    double size = 0;
    if (!wf_parse_finite(text_of(yaml, RESOLUTION, ""), &size) || size <= 0) {
        return refuse_setting(yaml, RESOLUTION, "a positive number");
    }
    const wf_yaml_setting *given = &yaml->settings[ORIGIN];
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
    wf_pixel_costs pricing = {.least_alpha = 0};
    if (!strcmp(loading->dataset->format, "costmap")) {
        pricing = wf_costmap_pixel_costs(loading);
    } else {
        WF_TRY(read_pixel_costs(loading, yaml, &pricing));
    }
    char *path = NULL;
    wf_source image;
    wf_status status = wf_open_named_input(loading->dataset, &loading->source, name, &path, &image,
                                           loading->error);
    if (!status) {
        status = wf_read_pixels(loading, &image, &pricing);
    }
    status = wf_name_file(status, path, loading->error);
    wf_source_close(&image);
    wf_free(path);
    return status;
}

static wf_status read_map(wf_loading *loading, document *yaml) {
    WF_TRY(wf_read_yaml(&loading->source, "ROS maps", yaml->settings, KEYS, loading->error));
    WF_TRY(read_image(loading, yaml));
    return read_frame(loading, yaml);
}

wf_status wf_read_ros(wf_loading *loading) {
    document yaml = {.settings = {[IMAGE] = {.key = "image"},
                                  [RESOLUTION] = {.key = "resolution"},
                                  [ORIGIN] = {.key = "origin"},
                                  [OCCUPIED] = {.key = "occupied_thresh"},
                                  [FREE] = {.key = "free_thresh"},
                                  [NEGATE] = {.key = "negate"},
                                  [MODE] = {.key = "mode"}},
                     .error = loading->error};
    wf_status status = read_map(loading, &yaml);
    wf_yaml_settings_free(yaml.settings, KEYS);
    return status;
}
