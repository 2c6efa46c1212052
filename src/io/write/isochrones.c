/* Isochrones, as shapes and as features. */
#include "io/write/feature_output.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/nodes/nodes.h"

#include <math.h>

typedef struct isochrones {
    wf_shapes shapes; /* first, so that its address is that of the whole */
    wf_shape_list geometry;
} isochrones;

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

/* Adds the area within a level to the geometry. */
static wf_status trace_level(const wf_dataset *dataset, wf_coords coords, const double *costs,
                             double level, wf_shape_list *geometry, wf_error *error) {
    wf_map_info map = wf_map_describe(dataset->map);
    size_t first = geometry->position_count;
    if (!wf_trace_outlines(costs, map.width, map.height, level, longest_side(dataset, coords),
                           geometry)) {
        return wf_no_memory(error);
    }
    size_t count = geometry->position_count - first;
    if (count == 0) {
        return WF_OK;
    }
    wf_position *added = geometry->positions + first;
    for (size_t i = 0; i < count; i++) {
        added[i] = wf_place_on_grid(dataset, coords, added[i]);
    }
    return wf_from_own_system(dataset, coords, added, count, error);
}

/* ---- As shapes ---- */

static wf_status trace_levels(const wf_dataset *dataset, const double *costs, const double *levels,
                              size_t level_count, wf_shape_list *geometry, wf_error *error) {
    wf_coords coords = dataset->framed ? WF_COORDS_WORLD : WF_COORDS_CELL;
    for (size_t i = 0; i < level_count; i++) {
        WF_TRY(trace_level(dataset, coords, costs, levels[i], geometry, error));
        geometry->feature_count++;
    }
    wf_wind_rings(geometry);
    return WF_OK;
}

wf_status wf_isochrones_trace(const wf_dataset *dataset, const double *costs, const double *levels,
                              size_t level_count, wf_shapes **areas, wf_error *error) {
    *areas = NULL;
    WF_TRY(wf_check_has_areas(dataset, error));
    WF_TRY(wf_levels_check(levels, level_count, error));
    isochrones *made = wf_calloc(1, sizeof *made);
    if (!made) {
        return wf_no_memory(error);
    }
    wf_status status = trace_levels(dataset, costs, levels, level_count, &made->geometry, error);
    if (status) {
        wf_isochrones_free(&made->shapes);
        return status;
    }
    made->shapes = wf_shapes_in(&made->geometry, NULL);
    *areas = &made->shapes;
    return WF_OK;
}

void wf_isochrones_free(wf_shapes *areas) {
    if (areas) {
        wf_shape_list_free(&((isochrones *)areas)->geometry);
        wf_free(areas);
    }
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

static wf_status make_area(wf_feature_output *out, const double *costs, double level) {
    const wf_feature_file *file = &out->file;
    WF_TRY(trace_level(file->dataset, file->coords, costs, level, &out->geometry, file->error));
    WF_TRY(wf_check_positions(out));
    if (wf_cuts_at_antimeridian(out)) {
        bool seam = lies_across_seam(file->dataset, costs, level);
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

wf_status wf_write_isochrones(const wf_dataset *dataset, const char *path, const double *costs,
                              const double *levels, size_t level_count, wf_error *error) {
    wf_feature_output out;
    WF_TRY(wf_levels_check(levels, level_count, error));
    WF_TRY(wf_open_features(&out, dataset, path, (wf_feature_class){"isochrones", WF_MULTI_POLYGON},
                            error));
    put_area(&out, 0);
    /* A GIS draws in the order of the file, so the largest comes first. */
    for (size_t i = level_count; !out.status && i-- > 0;) {
        out.status = make_area(&out, costs, levels[i]);
        put_area(&out, levels[i]);
    }
    return wf_close_features(&out);
}
