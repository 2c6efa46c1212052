/* Results as JSON. */
#include "output/json.h"

#include "output/print.h"

#include <math.h>

/* As many as a double always keeps, so that 0.1 + 0.2 prints as 0.3. */
enum { DIGITS = 15 };

static _Noreturn void die_of_json(void) {
    die("cannot make the JSON: an id is not UTF-8, or memory ran out");
}

void put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        die("cannot put '%s' in JSON: it is not UTF-8, or memory ran out", key);
    }
}

void append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        die_of_json();
    }
}

json_t *number_json(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *numbers_json(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        append(array, number_json(numbers[i]));
    }
    return array;
}

json_t *count_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

/* Points that are known by their coordinates have only made-up ids, or none. */
static bool json_has_pairs(const workspace *work) {
    return (work->kind->known_by_position || work->about.streets) &&
           work->about.coords != WF_COORDS_AUTO;
}

json_t *point_json(const workspace *work, wf_node node) {
    wf_point_buffer buffer;
    if (!json_has_pairs(work)) {
        return json_string(wf_node_id(work->dataset, node, &buffer));
    }
    short_text pair;
    snprintf(pair.text, sizeof pair.text, "[%s]", wf_point_text(work->dataset, node, &buffer));
    return json_loads(pair.text, 0, NULL);
}

static void dump(json_t *value, size_t flags) {
    int failed = json_dumpf(value, stdout, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
    json_decref(value);
    if (failed) {
        flush_results();
        die_of_json();
    }
}

void put_times(json_t *object, const workspace *work, double setup_seconds, double seconds) {
    put(object, "setup_seconds", number_json(setup_seconds));
    if (wf_map_describe(work->map).kind != WF_GRID) {
        put(object, "prepare_seconds", number_json(wf_graph_prepare_seconds(work->map)));
    }
    put(object, "seconds", number_json(seconds));
}

void print_json_value(json_t *value) {
    dump(value, 0);
}

void print_json_point(const workspace *work, wf_node node) {
    wf_point_buffer buffer;
    if (json_has_pairs(work)) {
        putchar('[');
        fputs(wf_point_text(work->dataset, node, &buffer), stdout);
        putchar(']');
    } else {
        print_json_value(point_json(work, node));
    }
}

/* A value for each of a million cells would take far longer to build than the route did. */
static void print_path(const workspace *work, const wf_route *route) {
    fputs(", \"path\": [", stdout);
    for (size_t i = 0; i < route->count; i++) {
        fputs(i > 0 ? ", " : "", stdout);
        print_json_point(work, route->nodes[i]);
    }
    putchar(']');
}

static void print_edges(const workspace *work, const wf_route *route) {
    fputs(", \"edges\": [", stdout);
    for (size_t i = 1; i < route->count; i++) {
        wf_point_buffer buffer;
        size_t edge = wf_graph_step(work->map, route->nodes[i - 1], route->nodes[i]).edge;
        fputs(i > 1 ? ", " : "", stdout);
        print_json_value(json_string(wf_edge_id(work->dataset, edge, &buffer)));
    }
    putchar(']');
}

static void print_shape(const wf_shapes *line) {
    fputs(", \"line\": [", stdout);
    for (size_t i = 0; line->part_count > 0 && i < line->parts->count; i++) {
        printf("%s[%.*g, %.*g]", i > 0 ? ", " : "", DIGITS, line->positions[i].x, DIGITS,
               line->positions[i].y);
    }
    putchar(']');
}

void begin_json(const workspace *work, json_t *object) {
    if (work->about.seconds) {
        put(object, "cost_unit", json_string("s"));
    }
    if (work->about.reading) {
        put(object, "reading", json_string(work->about.reading));
    }
    putchar('{');
    dump(object, JSON_EMBED);
}

void end_json(void) {
    puts("}");
    flush_results();
}

void print_json(const workspace *work, json_t *object, const wf_route *route) {
    wf_shapes *line = NULL;
    if (route && work->about.streets) {
        check(wf_route_trace(work->dataset, WF_COORDS_AUTO, route->nodes, route->count, &line,
                             &last_error));
    }
    begin_json(work, object);
    if (route) {
        print_path(work, route);
    }
    if (route && work->kind->has_edges) {
        print_edges(work, route);
    }
    if (line) {
        print_shape(line);
    }
    wf_shapes_free(line);
    end_json();
}
