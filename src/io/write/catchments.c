/* Catchments: the label of each node, or a graph's edges divided among the labels. */
#include "io/write/feature_output.h"

#include "base/memory.h"
#include "io/nodes/nodes.h"
#include "io/streets/sections.h"
#include "io/streets/streets.h"

#include <string.h>
#include <wayfield/field.h>

static bool trace_for(uint32_t label, const wf_edge_shapes *edges, const wf_section *section,
                      wf_extents extents, wf_shape_list *lines) {
    lines->feature_count = label;
    return label == UINT32_MAX || wf_trace_extents(edges, section, extents, lines);
}

static bool trace_sections(const wf_map *graph, const wf_edge_shapes *edges,
                           const wf_catchments *catchments, wf_shape_list *lines) {
    bool traced = true;
    for (wf_section section = {0}; traced && wf_next_section(edges, graph, &section);) {
        wf_extents both = wf_section_divided(graph, &section, catchments->reach, catchments->limit);
        uint32_t first = catchments->labels[section.ends[0]];
        uint32_t second = catchments->labels[section.ends[1]];
        if (first == second) {
            traced = trace_for(first, edges, &section, both, lines);
        } else {
            traced = trace_for(first, edges, &section, (wf_extents){{both.from[0], 0}}, lines) &&
                     trace_for(second, edges, &section, (wf_extents){{0, both.from[1]}}, lines);
        }
    }
    lines->feature_count = catchments->count;
    return traced;
}

static int by_feature(const void *first, const void *second) {
    const wf_part *a = first;
    const wf_part *b = second;
    if (a->feature != b->feature) {
        return a->feature < b->feature ? -1 : 1;
    }
    return (a->first > b->first) - (a->first < b->first);
}

static wf_status check_catchments(const wf_dataset *dataset, const wf_catchments *catchments,
                                  wf_error *error) {
    if (!wf_has_edge_lines(dataset)) {
        return wf_fail(error, WF_UNSUPPORTED, "catchments as lines need edges and coordinates");
    }
    if (!catchments->reach.from == !catchments->reach.to) {
        return wf_fail(error, WF_INVALID, "catchments as lines need the costs of one field");
    }
    for (size_t node = 0; node < wf_map_describe(dataset->map).node_count; node++) {
        uint32_t label = catchments->labels[node];
        if (label != UINT32_MAX && label >= catchments->count) {
            return wf_fail(error, WF_INVALID, "the label of node %zu is past their count", node);
        }
    }
    return WF_OK;
}

static wf_status trace_all(const wf_dataset *dataset, wf_coords coords,
                           const wf_catchments *catchments, wf_shape_list *lines, wf_error *error) {
    WF_TRY(check_catchments(dataset, catchments, error));
    wf_edge_shapes own = {0};
    const wf_edge_shapes *edges = NULL;
    wf_status status = wf_shapes_of_edges(dataset, &own, &edges, error);
    if (!status && !trace_sections(dataset->map, edges, catchments, lines)) {
        status = wf_no_memory(error);
    }
    wf_edge_shapes_release(&own);
    if (status || lines->part_count == 0) {
        return status;
    }
    qsort(lines->parts, lines->part_count, sizeof *lines->parts, by_feature);
    return wf_from_own_system(dataset, coords, lines->positions, lines->position_count, error);
}

wf_status wf_catchments_trace(const wf_dataset *dataset, const wf_catchments *catchments,
                              wf_shapes **lines, wf_error *error) {
    wf_shape_list traced = {0};
    wf_status status = trace_all(dataset, WF_COORDS_WORLD, catchments, &traced, error);
    return wf_hand_over_shapes(&traced, status, lines, error);
}

/* ---- Files ---- */

/* Makes the feature's geometry of the parts from `*next` on that have this label. */
static wf_status take_parts(wf_feature_output *out, const wf_shape_list *lines, size_t label,
                            size_t *next) {
    for (; *next < lines->part_count && lines->parts[*next].feature == label; ++*next) {
        const wf_part *part = &lines->parts[*next];
        wf_position *copy = wf_add_part(&out->geometry, WF_PART_LINE)
                                ? wf_extend_part(&out->geometry, part->count)
                                : NULL;
        if (!copy) {
            return wf_no_memory(out->file.error);
        }
        memcpy(copy, lines->positions + part->first, part->count * sizeof *copy);
    }
    return wf_settle_lines(out);
}

static wf_status write_lines(const wf_dataset *dataset, const char *path,
                             const wf_catchments *catchments, wf_error *error) {
    wf_feature_output out;
    WF_TRY(wf_open_features(&out, dataset, path,
                            (wf_feature_class){"catchments", WF_MULTI_LINE_STRING}, error));
    wf_add_whole(&out, catchments->name, 0);
    wf_put_feature(&out);
    wf_shape_list lines = {0};
    if (!out.status) {
        out.status = trace_all(dataset, out.file.coords, catchments, &lines, error);
    }
    for (size_t label = 0, next = 0; !out.status && label < catchments->count; label++) {
        out.status = take_parts(&out, &lines, label, &next);
        wf_add_whole(&out, catchments->name, (double)label);
        wf_put_feature(&out);
    }
    wf_shape_list_free(&lines);
    return wf_close_features(&out);
}

wf_status wf_write_catchments(const wf_dataset *dataset, const char *path,
                              const wf_catchments *catchments, wf_error *error) {
    const wf_output_format *format = NULL;
    WF_TRY(wf_find_output_format(dataset, path, WF_OUTPUT_CATCHMENTS, &format, error));
    if (format->raster) {
        return wf_write_labels(dataset, path, catchments->name, catchments->labels, error);
    }
    return write_lines(dataset, path, catchments, error);
}

static wf_status measure_from_barns(const wf_map *map, const wf_siting *siting, double *costs,
                                    wf_error *error) {
    wf_field_options options = wf_field_defaults();
    options.direction = siting->direction;
    wf_field *field = NULL;
    wf_status status = wf_field_create(map, &field, error);
    if (!status && siting->site_count > 0) {
        status = wf_field_compute(field, siting->sites, siting->site_count, &options, error);
    }
    if (!wf_failed(status)) {
        wf_field_distances(field, costs);
    }
    wf_field_free(field);
    return wf_failed(status) ? status : WF_OK;
}

wf_status wf_write_siting_catchments(const wf_dataset *dataset, const char *path, const wf_map *map,
                                     const wf_siting *siting, wf_error *error) {
    const wf_output_format *format = NULL;
    WF_TRY(wf_find_output_format(dataset, path, WF_OUTPUT_CATCHMENTS, &format, error));
    size_t count = wf_map_describe(map).node_count;
    uint32_t *labels = wf_allocate(count, sizeof *labels);
    double *costs = wf_allocate(format->raster ? 0 : count, sizeof *costs);
    wf_status status =
        labels && costs ? wf_siting_catchments(map, siting, labels, error) : wf_no_memory(error);
    if (!status && !format->raster) {
        status = measure_from_barns(map, siting, costs, error);
    }
    if (!status) {
        bool covers = wf_objective_covers(siting->objective);
        wf_catchments catchments = {"site", labels, siting->site_count,
                                    wf_reach_of(costs, siting->direction),
                                    covers ? siting->within : INFINITY};
        status = wf_write_catchments(dataset, path, &catchments, error);
    }
    wf_free(labels);
    wf_free(costs);
    return status;
}
