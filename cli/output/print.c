/* Labelled lines and JSON. */
#include "output/print.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static int label_width = 9;

short_text number_text(double number) {
    short_text result;
    double size = fabs(number);
    if (size >= 1e15 || (size < 0.01 && size > 0)) {
        snprintf(result.text, sizeof result.text, "%.7g", number);
    } else {
        int decimals = (int)fmax(0, fmin(6, 8 - floor(log10(size + 1))));
        bool whole = fabs(number - round(number)) < 5e-7;
        snprintf(result.text, sizeof result.text, "%.*f", whole ? 0 : decimals, number);
    }
    return result;
}

short_text point_text(const workspace *work, wf_node node) {
    short_text result;
    wf_point_buffer buffer;
    snprintf(result.text, sizeof result.text, "%s", wf_point_text(work->dataset, node, &buffer));
    return result;
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

void make_room_for_label(const char *label) {
    label_width = (int)fmax(label_width, (double)strlen(label) + 1);
}

int print_label(const char *label) {
    return printf("%-*s ", label_width, label);
}

void print_line(const char *label, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_label(label);
    print_safely(stdout, text);
    putchar('\n');
}

void print_reading(const workspace *work) {
    if (work->about.reading) {
        print_line("map", "%s", work->about.reading);
    }
}

void put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        die("cannot put '%s' in JSON: it is not UTF-8, or memory ran out", key);
    }
}

void append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        die("cannot make the JSON: an id is not UTF-8, or memory ran out");
    }
}

json_t *number_json(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *count_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

/* Points that are known by their coordinates have only made-up ids. */
static bool json_has_pairs(const workspace *work) {
    return work->info.kind != WF_GRAPH && work->about.coords != WF_COORDS_AUTO;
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
    int failed = json_dumpf(value, stdout, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (failed) {
        flush_results();
        die("cannot make the JSON: an id is not UTF-8, or memory ran out");
    }
}

/* A value for each of a million cells would take far longer to build than the route did. */
static void print_path(const workspace *work, const wf_route *route) {
    fputs(", \"path\": [", stdout);
    for (size_t i = 0; i < route->count; i++) {
        wf_point_buffer buffer;
        fputs(i > 0 ? ", " : "", stdout);
        if (json_has_pairs(work)) {
            putchar('[');
            fputs(wf_point_text(work->dataset, route->nodes[i], &buffer), stdout);
            putchar(']');
        } else {
            dump(point_json(work, route->nodes[i]), 0);
        }
    }
    putchar(']');
}

void print_json(const workspace *work, json_t *object, const wf_route *route) {
    if (work->about.reading) {
        put(object, "reading", json_string(work->about.reading));
    }
    putchar('{');
    dump(object, JSON_EMBED);
    if (route) {
        print_path(work, route);
    }
    puts("}");
    flush_results();
}
