/* Streets from lines and arrays in memory. */
#include "io/read/streets/lines/network.h"

#include <math.h>

static const char *text_at(const char *const *texts, size_t index) {
    return texts && texts[index] ? texts[index] : "";
}

static wf_status take_amount(double given, const char *what, bool each_way, double *amount,
                             wf_error *error) {
    *amount = each_way && given < 0 ? NAN : given;
    if (isnan(given) || *amount < 0 || (*amount > WF_MAX_COST && isfinite(given))) {
        return wf_fail(error, WF_INVALID, "the %s %s is negative, too large or no number", what,
                       wf_number_text(given).text);
    }
    return WF_OK;
}

static wf_status take_way(const wf_lines *lines, const char *text, bool lettered,
                          wf_edge_terms *terms, wf_error *error) {
    const char *fault = wf_parse_way(text, lettered, false, terms);
    if (fault) {
        return wf_fail(error, WF_INVALID, "the direction %s %s", wf_quoted(text).text, fault);
    }
    if (wf_lacks_way(terms, lines->edges)) {
        return wf_fail(error, WF_INVALID,
                       "has no direction; say --directed or --undirected for such features");
    }
    return WF_OK;
}

static wf_status take_feature(const wf_lines *lines, size_t index, bool lettered,
                              wf_line_features *features, wf_error *error) {
    wf_edge_terms *terms = &features->terms[index];
    *terms = (wf_edge_terms){.cost = 1, .each_way = lines->reverse_costs != NULL};
    if (lines->costs) {
        WF_TRY(take_amount(lines->costs[index], "cost", terms->each_way, &terms->cost, error));
    }
    if (lines->reverse_costs) {
        WF_TRY(take_amount(lines->reverse_costs[index], "reverse cost", true, &terms->reverse_cost,
                           error));
    }
    if (lines->directions) {
        WF_TRY(take_way(lines, text_at(lines->directions, index), lettered, terms, error));
    }
    if (lines->speeds) {
        double speed = 0;
        WF_TRY(take_amount(lines->speeds[index], "speed", false, &speed, error));
        if (isinf(speed)) {
            return wf_fail(error, WF_INVALID, "the speed is infinite");
        }
        wf_set_line_speed(features, index, speed);
    }
    const char *id = text_at(lines->ids, index);
    if (!wf_is_utf8(id)) {
        return wf_fail(error, WF_INVALID, "the id is not UTF-8");
    }
    return !lines->ids || wf_texts_add(&features->ids, id) ? WF_OK : wf_no_memory(error);
}

/* Features that have no line are left out, so nothing about them can be wrong. */
static wf_status take_features(const wf_lines *lines, wf_line_features *features, wf_error *error) {
    const wf_shapes *shapes = &lines->shapes;
    bool lettered = false;
    for (size_t i = 0; lines->directions && i < shapes->feature_count; i++) {
        lettered |= wf_is_way_letter(text_at(lines->directions, i));
        features->true_or_false |= wf_is_one_of(text_at(lines->directions, i), "t f");
    }
    features->true_or_false &= !lettered;
    features->terms = wf_allocate(shapes->feature_count, sizeof *features->terms);
    if (!features->terms) {
        return wf_no_memory(error);
    }
    const wf_lines bare = {.ids = lines->ids};
    size_t part = 0;
    for (size_t i = 0; i < shapes->feature_count; i++) {
        const wf_lines *given = wf_has_line(shapes, i, &part) ? lines : &bare;
        wf_status status = take_feature(given, i, lettered, features, error);
        if (status == WF_INVALID) {
            wf_name_place("feature", i + 1, error);
        }
        WF_TRY(status);
    }
    return WF_OK;
}

static wf_status take_lines(const wf_lines *lines, wf_line_features *features, wf_error *error) {
    if (lines->costs ? lines->speeds != NULL : lines->reverse_costs != NULL) {
        return wf_fail(error, WF_INVALID,
                       "lines take costs or speeds but not both, and reverse costs need costs");
    }
    if ((unsigned)lines->edges > WF_EDGES_UNDIRECTED) {
        return wf_fail(error, WF_INVALID, "there is no such rule for edges");
    }
    WF_TRY(wf_check_shapes(&lines->shapes, error));
    features->shapes = lines->shapes;
    features->costs = lines->speeds ? WF_COSTS_BY_SPEED : WF_COSTS_BY_LENGTH;
    features->costs = lines->costs ? WF_COSTS_BY_FEATURE : features->costs;
    if (lines->shapes.crs && *lines->shapes.crs) {
        WF_TRY(wf_read_record_system(lines->shapes.crs, &features->system, error));
    } else if (lines->lonlat) {
        features->system.coords = WF_COORDS_LONLAT;
        features->system.surface = wf_degrees_on_earth();
    }
    return take_features(lines, features, error);
}

static wf_status make_map(wf_loading *loading, const wf_lines *lines) {
    wf_line_features features = {0};
    wf_graph_builder builder = {0};
    wf_status status = take_lines(lines, &features, loading->error);
    if (!status) {
        status = wf_join_lines(loading, &features, &builder);
    }
    wf_line_features_free(&features);
    loading->dataset->owns_map = true;
    WF_TRY(wf_finish_graph(loading, &builder, status));
    return wf_dataset_settle(loading->dataset, loading->error);
}

wf_status wf_dataset_from_lines(const wf_lines *lines, wf_dataset **dataset, wf_error *error) {
    wf_load_options options = wf_load_defaults();
    options.edges = lines->edges;
    options.planar = lines->planar;
    WF_TRY(wf_dataset_create(&options, dataset, error));
    wf_status status = make_map(&(wf_loading){*dataset, .error = error}, lines);
    if (status) {
        wf_dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}
