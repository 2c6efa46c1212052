/* Isochrones, as shapes and as features. */
#include "io/write/feature_output.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/nodes/nodes.h"
#include "io/streets/sections.h"
#include "io/streets/streets.h"

#include <math.h>

wf_status wf_levels_check(const double *levels, size_t level_count, wf_error *error) {
    if (level_count == 0 || level_count > WF_MAX_LEVELS) {
        return wf_fail(error, WF_INVALID, "--levels takes 1 to %d costs, not %zu", WF_MAX_LEVELS,
                       level_count);
    }
    for (size_t i = 0; i < level_count; i++) {
        if (!(levels[i] >= 0 && isfinite(levels[i]))) {
            return wf_fail(error, WF_INVALID, "--levels must be finite and 0 or more, not %s",
                           wf_number_text(levels[i]).text);
        }
        if (i > 0 && levels[i] <= levels[i - 1]) {
            return wf_fail(error, WF_INVALID, "--levels must rise, but %s follows %s",
                           wf_number_text(levels[i]).text, wf_number_text(levels[i - 1]).text);
        }
    }
    return WF_OK;
}

/* The most cells between two positions of a ring. A projection bends a straight side, which must
 * still keep clear of the next one: by these limits, UTM and its like bend it by under a twentieth
 * of a cell up to 84 degrees north. In degrees nothing bends, but half a turn would be a jump. */
static int longest_side(const wf_dataset *dataset, wf_coords coords) {
    const double most_cells = 32;
    const double most_length = 5000;
    const double most_degrees = 90;
    if (coords != WF_COORDS_LONLAT) {
        return WF_MAX_SIDE;
    }
    const wf_frame *frame = &dataset->frame;
    double cell = fmax(wf_frame_cell_width(frame), wf_frame_cell_height(frame));
    double cells = frame->degrees ? fmin(most_degrees / cell, WF_MAX_SIDE)
                                  : fmin(most_length / cell, most_cells);
    return (int)fmax(cells, 1);
}

/* What the levels of one map are traced from. */
typedef struct tracer {
    const wf_dataset *dataset;
    wf_error *error;
    wf_reach reach;

    const double *costs; /* of a grid */
    double *sums;
    const wf_edge_shapes *edges; /* of a graph */
    wf_edge_shapes own_edges;
} tracer;

/* Release it whatever happens. */
static wf_status begin_tracing(tracer *work, const double *levels, size_t level_count) {
    wf_reach reach = work->reach;
    WF_TRY(wf_check_has_areas(work->dataset, work->error));
    WF_TRY(wf_levels_check(levels, level_count, work->error));
    if (!reach.from && !reach.to) {
        return wf_fail(work->error, WF_INVALID, "isochrones need costs");
    }
    if (!wf_has_cells(work->dataset)) {
        return wf_shapes_of_edges(work->dataset, &work->own_edges, &work->edges, work->error);
    }
    work->costs = reach.from ? reach.from : reach.to;
    if (reach.from && reach.to) {
        size_t count = wf_map_describe(work->dataset->map).node_count;
        work->costs = work->sums = wf_allocate(count, sizeof *work->sums);
        for (size_t i = 0; work->sums && i < count; i++) {
            work->sums[i] = reach.from[i] + reach.to[i];
        }
    }
    return work->costs ? WF_OK : wf_no_memory(work->error);
}

static void end_tracing(tracer *work) {
    wf_free(work->sums);
    wf_edge_shapes_release(&work->own_edges);
}

static bool trace_cells(const tracer *work, wf_coords coords, double level,
                        wf_shape_list *geometry) {
    wf_map_info map = wf_map_describe(work->dataset->map);
    size_t first = geometry->position_count;
    bool traced = wf_trace_outlines(work->costs, map.width, map.height, level,
                                    longest_side(work->dataset, coords), geometry);
    for (size_t i = first; traced && i < geometry->position_count; i++) {
        geometry->positions[i] = wf_place_on_grid(work->dataset, coords, geometry->positions[i]);
    }
    return traced;
}

static bool trace_edges(const tracer *work, double level, wf_shape_list *geometry) {
    const wf_map *graph = work->dataset->map;
    bool traced = true;
    for (wf_section section = {0}; traced && wf_next_section(work->edges, graph, &section);) {
        wf_extents extents = wf_section_within(graph, &section, work->reach, level);
        traced = wf_trace_extents(work->edges, &section, extents, geometry);
    }
    return traced;
}

/* Adds what is within a level to the geometry. */
static wf_status trace_level(const tracer *work, wf_coords coords, double level,
                             wf_shape_list *geometry) {
    size_t first = geometry->position_count;
    if (work->edges ? !trace_edges(work, level, geometry)
                    : !trace_cells(work, coords, level, geometry)) {
        return wf_no_memory(work->error);
    }
    size_t count = geometry->position_count - first;
    if (count == 0) {
        return WF_OK;
    }
    return wf_from_own_system(work->dataset, coords, geometry->positions + first, count,
                              work->error);
}

/* ---- As shapes ---- */

wf_status wf_isochrones_trace(const wf_dataset *dataset, wf_reach reach, const double *levels,
                              size_t level_count, wf_shapes **shapes, wf_error *error) {
    tracer work = {dataset, error, reach, .costs = NULL};
    wf_shape_list geometry = {0};
    wf_status status = begin_tracing(&work, levels, level_count);
    wf_coords coords = dataset->framed || work.edges ? WF_COORDS_WORLD : WF_COORDS_CELL;
    for (size_t i = 0; !status && i < level_count; i++) {
        status = trace_level(&work, coords, levels[i], &geometry);
        geometry.feature_count++;
    }
    if (!status && !work.edges) {
        wf_wind_rings(&geometry);
    }
    end_tracing(&work);
    return wf_hand_over_shapes(&geometry, status, shapes, error);
}

/* ---- As features ---- */

/* Whether an area lies on both sides of the meridian at which the ends of a grid meet, and that is
 * not the antimeridian. */
static bool lies_across_seam(const wf_dataset *dataset, const double *costs, double level) {
    const wf_frame *frame = &dataset->frame;
    wf_map_info map = wf_map_describe(dataset->map);
    if (!dataset->spans_globe || (frame->degrees && fabs(frame->transform[0]) == 180)) {
        return false;
    }
    for (size_t first = 0; first < map.node_count; first += (size_t)map.width) {
        if (costs[first] <= level && costs[first + (size_t)map.width - 1] <= level) {
            return true;
        }
    }
    return false;
}

static wf_status make_area(wf_feature_output *out, const tracer *work, double level) {
    const wf_feature_file *file = &out->file;
    WF_TRY(trace_level(work, file->coords, level, &out->geometry));
    if (work->edges) {
        return wf_settle_lines(out);
    }
    WF_TRY(wf_check_positions(out));
    if (wf_cuts_at_antimeridian(out)) {
        bool seam = lies_across_seam(file->dataset, work->costs, level);
        WF_TRY(wf_cut_polygons(&out->geometry, seam, file->error));
    }
    wf_wind_rings(&out->geometry);
    return WF_OK;
}

static void put_area(wf_feature_output *out, double level) {
    wf_add_real(out, "level", level);
    if (out->file.dataset->seconds) {
        wf_add_real(out, "minutes", level / 60);
    }
    wf_put_feature(out);
}

static wf_status write_levels(const tracer *work, const char *path, const double *levels,
                              size_t level_count) {
    wf_feature_output out;
    wf_feature_class features = {"isochrones",
                                 work->edges ? WF_MULTI_LINE_STRING : WF_MULTI_POLYGON};
    const wf_output_format *format = NULL;
    WF_TRY(wf_find_output_format(work->dataset, path, WF_OUTPUT_AREAS, &format, work->error));
    WF_TRY(wf_open_features(&out, work->dataset, path, features, work->error));
    put_area(&out, 0);
    /* A GIS draws in the order of the file, so the largest comes first. */
    for (size_t i = level_count; !out.status && i-- > 0;) {
        out.status = make_area(&out, work, levels[i]);
        put_area(&out, levels[i]);
    }
    return wf_close_features(&out);
}

wf_status wf_write_isochrones(const wf_dataset *dataset, const char *path, wf_reach reach,
                              const double *levels, size_t level_count, wf_error *error) {
    tracer work = {dataset, error, reach, .costs = NULL};
    wf_status status = begin_tracing(&work, levels, level_count);
    if (!status) {
        status = write_levels(&work, path, levels, level_count);
    }
    end_tracing(&work);
    return status;
}
