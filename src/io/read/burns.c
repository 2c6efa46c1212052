/* A later burn is laid over an earlier one. Within one layer the least cost counts, so that the
 * order of its features does not matter. */
#include "io/read/burns.h"

#include "base/platform/strings.h"
#include "io/read/grids/cells.h"
#include "io/read/shapes/cover.h"
#include "io/read/shapes/layer.h"

#include <math.h>
#include <string.h>

typedef struct wf_burnt_run {
    wf_run cells;
    double cost;
} wf_burnt_run;

typedef enum price_kind { BY_COST, BY_SPEED, BY_FIELD, BY_FIELD_OF_SPEEDS } price_kind;

/* What stands after the last "=" of a burn. */
typedef struct price {
    const char *text;
    price_kind kind;
    double number;
} price;

static const char speeds_mark[] = ":km/h";

static bool has_field(const price *given) {
    return given->kind == BY_FIELD || given->kind == BY_FIELD_OF_SPEEDS;
}

static price price_of(const char *burn) {
    const char *equals = strrchr(burn, '=');
    price found = {.text = equals ? equals + 1 : "", .kind = BY_FIELD};
    const char *rest = wf_scan_number(found.text, '.', &found.number);
    if (rest && wf_is_one_of(wf_skip_blanks(rest), "km/h")) {
        found.kind = BY_SPEED;
    } else if ((rest && !*rest) || wf_parse_cost(found.text, &found.number)) {
        found.kind = BY_COST;
    } else if (strrchr(found.text, ':') && wf_is_one_of(strrchr(found.text, ':'), speeds_mark)) {
        found.kind = BY_FIELD_OF_SPEEDS;
    }
    return found;
}

bool wf_burns_use_legend(const wf_load_options *options) {
    bool uses = false;
    for (const char *const *burn = options->burns; burn && *burn; burn++) {
        uses |= price_of(*burn).kind == BY_FIELD;
    }
    return uses;
}

/* ---- Reading a layer ---- */

typedef struct burning {
    wf_layer layer; /* first, since the visitor has one context */
    wf_loading *loading;
    wf_dataset *owner;
    price price;
    double cost;     /* of every feature, unless that is by field */
    size_t formless; /* features without a geometry */

    size_t field;     /* its place among the layer's */
    double shift;     /* added to its numbers, as in "class+1000" */
    wf_texts values;  /* of each feature */
    bool unshiftable; /* one that was looked up has no entry at the usual shift */
} burning;

/* Studies often number their roads from 1, and list them in the legend from 1001. */
static const double usual_shift = 1000;

/* The first `length` bytes of `wanted` are the name; `count` if there is none. Letter case counts
 * only where two names differ in nothing else. */
static size_t find_field(char **names, size_t count, const char *wanted, size_t length) {
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        bool alike = strlen(names[i]) == length && !wf_strncasecmp(names[i], wanted, length);
        if (alike && (found == count || !strncmp(names[i], wanted, length))) {
            found = i;
        }
    }
    return found;
}

static wf_status on_names(void *context, char **names, size_t count) {
    burning *burn = context;
    const char *wanted = burn->price.text;
    const char *plus = strrchr(wanted, '+');
    bool of_speeds = burn->price.kind == BY_FIELD_OF_SPEEDS;
    size_t length = strlen(wanted) - (of_speeds ? strlen(speeds_mark) : 0);
    burn->field = find_field(names, count, wanted, length);
    if (burn->field == count && plus && wf_parse_finite(plus + 1, &burn->shift)) {
        burn->field = find_field(names, count, wanted, (size_t)(plus - wanted));
    }
    if (!has_field(&burn->price) || burn->field < count) {
        return WF_OK;
    }
    wf_error *error = burn->layer.error;
    wf_explain(error, "--burn takes a cost, wall or a field, and %s is none of them; %s",
               wf_quoted(wanted).text, count ? "the fields are" : "the layer has no fields");
    for (size_t i = 0; i < count; i++) {
        wf_explain_more(error, "%s %s", i ? "," : "", wf_quoted(names[i]).text);
    }
    return WF_INVALID;
}

static wf_status on_feature(void *context, const wf_layer_feature *feature) {
    burning *burn = context;
    burn->layer.shapes.feature_count++;
    burn->formless += !feature->shape;
    if (has_field(&burn->price) &&
        !wf_texts_add(&burn->values, wf_trim(feature->fields[burn->field]))) {
        return wf_no_memory(burn->layer.error);
    }
    return WF_OK;
}

/* Unlike a cell, a field has no characters that mean something by themselves. */
static double cost_of_word(const wf_legend *legend, const char *word) {
    double listed = wf_legend_text(legend, *word ? word : "empty");
    if (!isnan(listed) || !*word) {
        return listed;
    }
    return wf_is_one_of(word, "wall") ? INFINITY : legend->other;
}

static double metres_in_unit(const burning *burn) {
    double metres = burn->loading->dataset->metres;
    return metres > 0 ? metres : 1;
}

static wf_status read_speed(burning *burn, uint32_t feature, double *cost) {
    const char *value = wf_texts_get(&burn->values, feature);
    double speed = NAN;
    if (!wf_parse_finite(value, &speed) || speed < 0) {
        return wf_fail(burn->layer.error, WF_INVALID,
                       "feature %u: the field %s is %s, which is no speed", feature + 1,
                       wf_quoted(burn->price.text).text, *value ? wf_quoted(value).text : "empty");
    }
    *cost = wf_cost_of_speed(speed, metres_in_unit(burn));
    return WF_OK;
}

/* Whether a number of the field would be its own cost, though the field's name says otherwise. */
static bool seems_a_speed(const burning *burn, double number) {
    const char *name = burn->price.text;
    bool listed = !isnan(wf_legend_number(&burn->loading->legend, number));
    return !listed && (wf_strcasestr(name, "speed") || wf_strcasestr(name, "kmh") ||
                       wf_strcasestr(name, "kph") || wf_strcasestr(name, "mph"));
}

/* A number goes by the rules for a cell's. */
static wf_status look_up(burning *burn, uint32_t feature, double *cost) {
    const wf_legend *legend = &burn->loading->legend;
    const char *value = wf_texts_get(&burn->values, feature);
    double number = NAN;
    bool is_number = wf_parse_number(value, &number);
    number = legend->in_floats ? (float)(number + burn->shift) : number + burn->shift;
    if (is_number && isnan(burn->loading->legend.other) && seems_a_speed(burn, number)) {
        return wf_fail(
            burn->layer.error, WF_INVALID,
            "feature %u: the field %s seems to hold speeds, not classes or costs; if they "
            "are in km/h, say =%s%s",
            feature + 1, wf_quoted(burn->price.text).text, burn->price.text, speeds_mark);
    }
    *cost = is_number ? wf_cost_of_number(burn->loading, number) : cost_of_word(legend, value);
    burn->unshiftable |= !is_number || isnan(wf_legend_number(legend, number + usual_shift));
    if (!isnan(*cost)) {
        return WF_OK;
    }
    wf_short_text key = wf_quoted(is_number ? wf_number_text(number).text : value);
    return wf_fail(
        burn->layer.error, WF_INVALID,
        "feature %u: the field %s is %s, which has no cost; give --legend an entry for %s",
        feature + 1, wf_quoted(burn->price.text).text, *value ? key.text : "empty",
        *value ? "it" : "'empty'");
}

static wf_status add_runs(void *context, uint32_t feature, const wf_run *runs, size_t count) {
    burning *burn = context;
    wf_burnt *burnt = &burn->owner->burnt;
    double cost = burn->cost;
    if (burn->price.kind == BY_FIELD) {
        WF_TRY(look_up(burn, feature, &cost));
    } else if (burn->price.kind == BY_FIELD_OF_SPEEDS) {
        WF_TRY(read_speed(burn, feature, &cost));
    }
    if (!wf_reserve(burnt->runs, burnt->capacity, burnt->count + count)) {
        return wf_no_memory(burn->layer.error);
    }
    for (size_t i = 0; i < count; i++) {
        burnt->runs[burnt->count++] = (wf_burnt_run){runs[i], cost};
    }
    return WF_OK;
}

static int dearest_first(const void *first, const void *second) {
    double a = ((const wf_burnt_run *)first)->cost;
    double b = ((const wf_burnt_run *)second)->cost;
    return (a < b) - (a > b);
}

/* Where costs are seconds, a bare number is one too, though it is easily meant as a speed. */
static wf_status settle_cost(burning *burn, const char *name) {
    const wf_dataset *dataset = burn->loading->dataset;
    const price *given = &burn->price;
    double metres = metres_in_unit(burn);
    bool is_speed = given->kind == BY_SPEED || given->kind == BY_FIELD_OF_SPEEDS;
    bool adds_time = dataset->slope == WF_SLOPE_LANGMUIR;
    if (!has_field(given) && !(given->number >= 0)) {
        return wf_fail(burn->layer.error, WF_INVALID, "--burn needs a cost of 0 or more, not %s",
                       wf_quoted(given->text).text);
    }
    if (is_speed && adds_time) {
        return wf_fail(burn->layer.error, WF_INVALID,
                       "--burn takes no speed under --slope langmuir, where a cell's cost is added "
                       "to the time of walking; --slope tobler takes speeds");
    }
    if (is_speed && (!dataset->seconds || (given->kind == BY_SPEED && isinf(given->number)))) {
        return wf_fail(burn->layer.error, WF_INVALID,
                       "--burn takes a finite speed only where costs are seconds, as with a "
                       "--legend of speeds");
    }
    burn->cost = given->kind == BY_SPEED ? wf_cost_of_speed(given->number, metres) : given->number;
    if (given->kind == BY_COST && dataset->seconds && !adds_time && isfinite(burn->cost) &&
        burn->cost > 0) {
        wf_note_reading(
            burn->owner, "%s costs %s seconds a %s, which is %s km/h (for a speed say %skm/h)",
            name, wf_number_text(burn->cost).text, metres == 1 ? "metre" : "map unit",
            wf_number_text(round(1e4 * wf_cost_of_speed(burn->cost, metres)) / 1e4).text,
            wf_number_text(burn->cost).text);
    }
    return WF_OK;
}

static void note_burn(const burning *burn, const wf_cover *cover, const char *name) {
    wf_dataset *owner = burn->owner;
    size_t count = burn->layer.shapes.feature_count;
    wf_note_more(owner, "burns", "%s as %s%s, %zu of %zu features on the map", name,
                 has_field(&burn->price) ? "the field " : "", burn->price.text,
                 count - cover->missed, count);
    if (burn->formless) {
        wf_note_reading(owner, "features of %s that have no geometry are left out: %zu of %zu",
                        name, burn->formless, count);
    }
    if (burn->price.kind == BY_FIELD && burn->shift == 0 && !burn->unshiftable) {
        wf_note_reading(owner,
                        "the classes of %s are looked up as they stand, though the legend has them "
                        "plus %g too (for those say %s=%s+%g)",
                        name, usual_shift, name, burn->price.text, usual_shift);
    }
    wf_note_specks(owner, cover, name);
}

static wf_status read_layer(burning *burn, wf_source *source, const char *path) {
    wf_dataset *owner = burn->owner;
    wf_error *error = burn->layer.error;
    WF_TRY(settle_cost(burn, wf_base_name(path)));
    WF_TRY(wf_open_input(owner, path, source, error));
    source->choices = &owner->map_choices;
    wf_gis_kind kind = wf_gis_kind_of(source);
    if (kind == WF_NOT_GIS || kind == WF_GIS_RASTER) {
        return wf_fail(
            error, WF_UNSUPPORTED,
            "is no layer of features; --burn takes GeoJSON, a GeoPackage or a shapefile");
    }
    WF_TRY(wf_read_layer(owner, source, &burn->layer, on_names, on_feature));
    size_t first = owner->burnt.count;
    wf_cover cover = wf_cover_of(owner, add_runs, burn, error);
    cover.lonlat = owner->options.coords == WF_COORDS_LONLAT;
    wf_shapes shapes = wf_shapes_in(&burn->layer.shapes, burn->layer.crs);
    WF_TRY(wf_cover_shapes(&cover, &shapes));
    if (has_field(&burn->price)) {
        qsort(owner->burnt.runs + first, owner->burnt.count - first, sizeof(wf_burnt_run),
              dearest_first);
    }
    note_burn(burn, &cover, wf_base_name(path));
    return WF_OK;
}

static wf_status read_burn(wf_loading *loading, wf_dataset *owner, const char *text) {
    burning burn = {{.error = loading->error}, loading, owner, .price = price_of(text)};
    if (!*burn.price.text || burn.price.text == text + 1) {
        loading->in_layer = true;
        return wf_fail(loading->error, WF_INVALID,
                       "--burn takes FILE=COST, FILE=wall or FILE=FIELD, not %s",
                       wf_quoted(text).text);
    }
    char *path = wf_join(text, (size_t)(burn.price.text - text) - 1, "");
    if (!path) {
        return wf_no_memory(loading->error);
    }
    wf_source source = {0};
    wf_status status = wf_name_layer(loading, read_layer(&burn, &source, path), path);
    wf_source_close(&source);
    wf_layer_free(&burn.layer);
    wf_texts_free(&burn.values);
    wf_free(path);
    return status;
}

/* ---- Laying ---- */

/* Floats take half the memory, and will do if they hold every cost. */
static wf_type type_for(const wf_loading *loading, const wf_burnt *burnt) {
    bool narrow = loading->cells.type != WF_FLOAT64;
    for (size_t i = 0; narrow && i < burnt->count; i++) {
        narrow = isinf(burnt->runs[i].cost) || wf_fits_float(burnt->runs[i].cost);
    }
    return narrow ? WF_FLOAT32 : WF_FLOAT64;
}

wf_status wf_lay_burns(wf_loading *loading, wf_dataset *owner) {
    wf_burnt *burnt = &owner->burnt;
    const char *const *unread = burnt->count ? NULL : owner->options.burns;
    for (; unread && *unread; unread++) {
        wf_status status = read_burn(loading, owner, *unread);
        if (status) {
            burnt->count = 0;
            return status;
        }
    }
    wf_type type = type_for(loading, burnt);
    WF_TRY(wf_widen_cells(loading, type));
    for (const wf_burnt_run *run = burnt->runs; run < burnt->runs + burnt->count; run++) {
        for (wf_node cell = run->cells.first; cell < run->cells.end; cell++) {
            wf_set_cell_value((void *)loading->cells.data, cell, type, run->cost);
        }
    }
    return WF_OK;
}
