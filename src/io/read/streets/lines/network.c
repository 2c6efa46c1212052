/* Cutting lines into edges at their junctions, and pricing those. */
#include "io/read/streets/lines/network.h"

#include "io/frame.h"

#include <math.h>

typedef struct network {
    wf_loading *loading;
    const wf_line_features *features;
    wf_graph_builder *builder;
    wf_shape_list lines; /* of two positions or more, of which no two in a row are equal */
    wf_node *nodes;      /* of each position */
    double unit;         /* turns a length into what the terms' costs are for */
} network;

void wf_line_features_free(wf_line_features *features) {
    wf_point_records_free(&features->system);
    wf_free(features->terms);
    wf_texts_free(&features->ids);
}

bool wf_has_line(const wf_shapes *shapes, size_t feature, size_t *part) {
    bool found = false;
    for (; *part < shapes->part_count && shapes->parts[*part].feature == feature; ++*part) {
        found |= shapes->parts[*part].kind == WF_PART_LINE;
    }
    return found;
}

void wf_set_line_speed(wf_line_features *features, size_t feature, double speed) {
    features->terms[feature].cost *= wf_cost_of_speed(speed, 1);
    features->standstills += speed == 0;
}

/* ---- The lines ---- */

/* A vertex that is merely repeated is no junction, and a line that stays in one place is none. */
static bool copy_line(wf_shape_list *lines, const wf_shapes *shapes, const wf_part *part) {
    lines->feature_count = part->feature;
    bool copied = wf_add_part(lines, WF_PART_LINE);
    const wf_position *at = shapes->positions + part->first;
    for (size_t i = 0; copied && i < part->count; i++) {
        if (!i || at[i].x != at[i - 1].x || at[i].y != at[i - 1].y) {
            copied = wf_add_position(lines, at[i]);
        }
    }
    if (copied && lines->parts[lines->part_count - 1].count == 1) {
        lines->part_count--;
        lines->position_count--;
    }
    return copied;
}

typedef struct omission {
    size_t count;
    size_t first; /* feature, from 1 */
} omission;

static void omit(omission *left, size_t feature) {
    left->first = left->count++ ? left->first : feature + 1;
}

static void note_omission(wf_dataset *dataset, omission left, const char *what) {
    if (left.count) {
        wf_note_reading(dataset, "left out: %zu %s (%sfeature %zu)", left.count, what,
                        left.count > 1 ? "first in " : "", left.first);
    }
}

static wf_status gather_lines(network *net) {
    const wf_shapes *shapes = &net->features->shapes;
    wf_error *error = net->loading->error;
    omission empty = {0};
    omission other = {0};
    omission dots = {0};
    size_t next = 0;
    for (size_t feature = 0; feature < shapes->feature_count; feature++) {
        if (next == shapes->part_count || shapes->parts[next].feature != feature) {
            omit(&empty, feature);
        }
        for (; next < shapes->part_count && shapes->parts[next].feature == feature; next++) {
            const wf_part *part = &shapes->parts[next];
            size_t before = net->lines.part_count;
            if (part->kind == WF_PART_LINE && !copy_line(&net->lines, shapes, part)) {
                return wf_no_memory(error);
            }
            if (net->lines.part_count == before && part->kind != WF_PART_HOLE) {
                omit(part->kind == WF_PART_LINE ? &dots : &other, feature);
            }
        }
    }
    note_omission(net->loading->dataset, empty, "without a geometry");
    note_omission(net->loading->dataset, other,
                  other.count > 1 ? "points or polygons" : "point or polygon");
    note_omission(net->loading->dataset, dots, "without a length");
    if (net->lines.position_count > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE, "more than the limit of %d vertices", WF_MAX_NODES);
    }
    return net->lines.part_count ? WF_OK : wf_fail(error, WF_INVALID, "holds no lines");
}

/* ---- Lengths ---- */

static wf_status settle_system(network *net) {
    const wf_shape_list *lines = &net->lines;
    wf_graph_builder vertices = {.node_count = lines->position_count,
                                 .positions = lines->positions};
    WF_TRY(wf_settle_system(net->loading, &net->features->system, true, &vertices));
    net->builder->lonlat = vertices.lonlat;
    net->builder->may_be_lonlat = vertices.may_be_lonlat;
    for (size_t i = 0; vertices.lonlat && i < lines->part_count; i++) {
        const wf_part *line = &lines->parts[i];
        for (size_t at = line->first; at < line->first + line->count; at++) {
            if (!wf_may_be_degrees(lines->positions[at])) {
                return wf_fail(net->loading->error, WF_INVALID,
                               "feature %zu: a position has no longitude and latitude",
                               (size_t)line->feature + 1);
            }
        }
    }
    return WF_OK;
}

static wf_status settle_speeds(network *net) {
    const wf_line_features *features = net->features;
    const wf_surface *surface = &features->system.surface;
    wf_dataset *dataset = net->loading->dataset;
    wf_error *error = net->loading->error;
    bool lonlat = net->builder->lonlat;
    if (net->builder->may_be_lonlat) {
        return wf_fail(error, WF_INVALID,
                       "speeds need the unit of lengths; say --coords lonlat if the lines are in "
                       "degrees, or --planar if in metres");
    }
    if (!lonlat && surface->kind == WF_GEOGRAPHIC) {
        return wf_fail(error, WF_INVALID, "the lines are in degrees, so --planar rules speeds out");
    }
    if (!lonlat && surface->length > 0) {
        net->unit = surface->length;
    } else if (!lonlat) {
        wf_note_reading(dataset, "the lines' unit is taken to be a metre");
    }
    if (features->standstills) {
        wf_note_reading(dataset, "%zu of %zu features have the speed 0, and are closed",
                        features->standstills, features->shapes.feature_count);
    }
    dataset->seconds = true;
    return WF_OK;
}

static void note_lengths(const network *net) {
    const wf_surface *surface = &net->features->system.surface;
    const char *unit = "the lines' own unit";
    if (net->builder->lonlat || (surface->kind != WF_GEOGRAPHIC && surface->length == 1)) {
        unit = "metres";
    } else if (net->builder->may_be_lonlat) {
        unit = "the lines' own unit (if that is degrees, say --coords lonlat)";
    }
    wf_note_reading(net->loading->dataset, "costs are lengths in %s", unit);
}

static double length_between(const network *net, size_t first, size_t last) {
    const wf_position *at = net->lines.positions;
    double length = 0;
    for (size_t i = first; i < last; i++) {
        length += wf_straight_length(at[i], at[i + 1], net->builder->lonlat);
    }
    return length;
}

/* ---- Edges ---- */

static double scaled(double cost, double factor) {
    return isinf(cost) ? cost : cost * factor;
}

/* `whole` is the length that the feature's costs are for. */
static wf_status add_stretch(network *net, size_t feature, size_t first, size_t last,
                             double whole) {
    const wf_line_features *features = net->features;
    const char *id = features->ids.count ? wf_texts_get(&features->ids, feature) : "";
    wf_link link = {.from = net->nodes[first],
                    .to = net->nodes[last],
                    .id = *id ? id : NULL,
                    .row = feature + 1,
                    .street = true,
                    .bends = net->lines.positions + first + 1,
                    .bend_count = last - first - 1};
    wf_edge_terms terms = features->terms[feature];
    double factor = whole > 0 ? length_between(net, first, last) / whole : 1;
    terms.cost = scaled(terms.cost, factor);
    terms.reverse_cost = scaled(terms.reverse_cost, factor);
    if (net->builder->may_be_lonlat && features->costs == WF_COSTS_BY_FEATURE) {
        wf_compare_length(net->builder, (wf_edge){.from = link.from, .to = link.to}, terms.cost);
    }
    return wf_add_link(net->builder, &link, &terms, net->loading->dataset->options.edges,
                       net->loading->error);
}

static wf_status add_feature(network *net, const wf_part *begin, const wf_part *end) {
    bool spread = net->features->costs == WF_COSTS_BY_FEATURE;
    double whole = spread ? 0 : 1 / net->unit;
    for (const wf_part *line = begin; spread && line < end; line++) {
        whole += length_between(net, line->first, line->first + line->count - 1);
    }
    for (const wf_part *line = begin; line < end; line++) {
        size_t first = line->first;
        for (size_t at = first + 1; at < line->first + line->count; at++) {
            if (net->nodes[at] != WF_NO_NODE) {
                WF_TRY(add_stretch(net, line->feature, first, at, whole));
                first = at;
            }
        }
    }
    return WF_OK;
}

static wf_status add_edges(network *net) {
    const wf_part *end = net->lines.parts + net->lines.part_count;
    for (const wf_part *begin = net->lines.parts, *next = begin; begin < end; begin = next) {
        while (next < end && next->feature == begin->feature) {
            next++;
        }
        WF_TRY(add_feature(net, begin, next));
    }
    return net->builder->edge_count ? WF_OK
                                    : wf_fail(net->loading->error, WF_INVALID, "holds no edges");
}

static bool add_nodes(network *net) {
    wf_graph_builder *builder = net->builder;
    net->nodes = wf_allocate(net->lines.position_count, sizeof *net->nodes);
    if (!net->nodes || !wf_find_junctions(&net->lines, net->nodes, &builder->node_count)) {
        return false;
    }
    builder->positions = wf_allocate(builder->node_count, sizeof *builder->positions);
    for (size_t i = 0; builder->positions && i < net->lines.position_count; i++) {
        if (net->nodes[i] != WF_NO_NODE) {
            builder->positions[net->nodes[i]] = net->lines.positions[i];
        }
    }
    return builder->positions != NULL;
}

static wf_status note_parts(const network *net) {
    size_t parts = 0;
    size_t largest = 0;
    if (!wf_count_parts(net->builder, &parts, &largest)) {
        return wf_no_memory(net->loading->error);
    }
    if (parts > 1) {
        wf_note_reading(
            net->loading->dataset,
            "the network falls into %zu parts, the largest with %zu of %zu nodes (lines "
            "are joined only where they share a vertex exactly)",
            parts, largest, net->builder->node_count);
    }
    return WF_OK;
}

static wf_status join(network *net) {
    WF_TRY(wf_check_shapes(&net->features->shapes, net->loading->error));
    WF_TRY(gather_lines(net));
    WF_TRY(settle_system(net));
    if (net->features->costs == WF_COSTS_BY_SPEED) {
        WF_TRY(settle_speeds(net));
    }
    if (!add_nodes(net)) {
        return wf_no_memory(net->loading->error);
    }
    WF_TRY(add_edges(net));
    WF_TRY(note_parts(net));
    if (net->features->costs == WF_COSTS_BY_LENGTH) {
        note_lengths(net);
    }
    if (net->features->true_or_false) {
        wf_note_reading(net->loading->dataset, "the direction T is one-way and F two-way");
    }
    return WF_OK;
}

wf_status wf_join_lines(wf_loading *loading, const wf_line_features *features,
                        wf_graph_builder *builder) {
    network net = {loading, features, builder, .unit = 1};
    wf_status status = join(&net);
    wf_shape_list_free(&net.lines);
    wf_free(net.nodes);
    /* The nodes' ids are made up, so places are known by where they are. */
    loading->dataset->first_id = 1;
    loading->dataset->coords = WF_COORDS_WORLD;
    return status;
}
