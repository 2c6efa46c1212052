/* Between nodes and positions, in any coordinates that the map has. */
#include "io/nodes/nodes.h"

#include "base/memory.h"
#include "io/frame.h"
#include "io/gis.h"

#include <math.h>
#include <wayfield/streets.h>

/* A projected position keeps six decimals, or nine in degrees: a tenth of a millimetre or less. */
static const double projected_scales[] = {[WF_COORDS_WORLD] = 1e6, [WF_COORDS_LONLAT] = 1e9};

wf_coords wf_resolve_coords(const wf_dataset *dataset, wf_coords coords) {
    if (coords != WF_COORDS_AUTO) {
        return coords;
    }
    return dataset->coords != WF_COORDS_AUTO ? dataset->coords : WF_COORDS_WORLD;
}

wf_status wf_check_coords(const wf_dataset *dataset, wf_coords coords, wf_error *error) {
    if ((unsigned)coords > WF_COORDS_LONLAT) {
        return wf_fail(error, WF_INVALID, "there is no such kind of coordinates");
    }
    const char *reason = wf_node_kind_of(dataset)->lacks(dataset, coords);
    return reason ? wf_fail(error, WF_INVALID, "%s", reason) : WF_OK;
}

/* Whether a map holds positions in another system than `coords`. */
static bool needs_projection(const wf_dataset *dataset, wf_coords coords) {
    return coords == (wf_map_describe(dataset->map).lonlat ? WF_COORDS_WORLD : WF_COORDS_LONLAT);
}

wf_status wf_to_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                           size_t count, wf_error *error) {
    coords = wf_resolve_coords(dataset, coords);
    WF_TRY(wf_check_coords(dataset, coords, error));
    if (!needs_projection(dataset, coords)) {
        return WF_OK;
    }
    wf_direction direction = coords == WF_COORDS_LONLAT ? WF_FROM : WF_TO;
    return wf_project_lonlat(dataset, direction, positions, count, error);
}

/* Free the copy whatever happens. */
static wf_status copy_to_own_system(const wf_dataset *dataset, wf_coords coords,
                                    const wf_position *positions, size_t count, wf_position **own,
                                    wf_error *error) {
    *own = wf_allocate(count, sizeof **own);
    if (!*own) {
        return wf_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        (*own)[i] = positions[i];
    }
    return wf_to_own_system(dataset, coords, *own, count, error);
}

wf_status wf_locate_each(const wf_dataset *dataset, wf_locate_options how,
                         const wf_position *positions, size_t count, wf_node *nodes,
                         wf_error *error) {
    wf_position *own = NULL;
    how.coords = wf_resolve_coords(dataset, how.coords);
    wf_status status = copy_to_own_system(dataset, how.coords, positions, count, &own, error);
    if (!status) {
        status = wf_node_kind_of(dataset)->locate(dataset, how, own, count, nodes, error);
    }
    wf_free(own);
    return status;
}

wf_status wf_put_each(wf_dataset *dataset, wf_locate_options how, const wf_position *positions,
                      size_t count, wf_node *nodes, double *moved, wf_error *error) {
    if (!dataset->streets) {
        for (size_t i = 0; moved && i < count; i++) {
            moved[i] = NAN;
        }
        return wf_locate_each(dataset, how, positions, count, nodes, error);
    }
    wf_position *own = NULL;
    wf_status status = copy_to_own_system(dataset, how.coords, positions, count, &own, error);
    if (!status) {
        status = wf_put_on_streets(dataset, how.snap, own, count, nodes, moved, error);
    }
    wf_free(own);
    return status;
}

wf_status wf_refuse_position(const wf_dataset *dataset, wf_locate_options how, wf_position position,
                             wf_error *error) {
    how.coords = wf_resolve_coords(dataset, how.coords);
    if (how.coords == WF_COORDS_LONLAT && !wf_may_be_degrees(position)) {
        return wf_fail(error, WF_INVALID, "%s is not a longitude and latitude (see --coords)",
                       wf_position_text(position).text);
    }
    return wf_node_kind_of(dataset)->refuse(dataset, how, position, error);
}

static wf_status require_nodes(const wf_dataset *dataset, wf_locate_options how,
                               const wf_position *positions, size_t count, const wf_node *nodes,
                               wf_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] == WF_NO_NODE) {
            return wf_refuse_position(dataset, how, positions[i], error);
        }
    }
    return WF_OK;
}

wf_status wf_dataset_locate_within(const wf_dataset *dataset, wf_coords coords, double snap,
                                   const wf_position *positions, size_t count, wf_node *nodes,
                                   wf_error *error) {
    wf_locate_options how = {coords, snap};
    WF_TRY(wf_locate_each(dataset, how, positions, count, nodes, error));
    return require_nodes(dataset, how, positions, count, nodes, error);
}

wf_status wf_dataset_put(wf_dataset *dataset, wf_coords coords, double snap,
                         const wf_position *positions, size_t count, wf_node *nodes, double *moved,
                         wf_error *error) {
    wf_locate_options how = {coords, snap};
    WF_TRY(wf_put_each(dataset, how, positions, count, nodes, moved, error));
    return require_nodes(dataset, how, positions, count, nodes, error);
}

wf_status wf_dataset_locate(const wf_dataset *dataset, wf_coords coords,
                            const wf_position *positions, size_t count, wf_node *nodes,
                            wf_error *error) {
    return wf_dataset_locate_within(dataset, coords, dataset->choices->snap, positions, count,
                                    nodes, error);
}

/* Drops digits that are only rounding noise, so that 0.025 does not print as 0.0250000000000004. */
static double round_to(double value, double scale) {
    if (!(fabs(value * scale) < 1e15)) {
        return value; /* it is shown with fewer digits anyway */
    }
    return round(value * scale) / scale + 0.0; /* the sum turns -0 into 0 */
}

static void round_positions(wf_position *positions, size_t count, double scale) {
    for (size_t i = 0; i < count; i++) {
        positions[i].x = round_to(positions[i].x, scale);
        positions[i].y = round_to(positions[i].y, scale);
    }
}

/* Keeps eight digits of a cell's size. */
static double scale_for_cells(const wf_frame *frame) {
    double cell = fmin(wf_frame_cell_width(frame), wf_frame_cell_height(frame));
    double scale = 1;
    while (cell * scale < 1e7) {
        scale *= 10;
    }
    return scale;
}

wf_status wf_from_own_system(const wf_dataset *dataset, wf_coords coords, wf_position *positions,
                             size_t count, wf_error *error) {
    if (needs_projection(dataset, coords) && wf_dataset_crs(dataset)) {
        wf_direction direction = coords == WF_COORDS_LONLAT ? WF_TO : WF_FROM;
        wf_status status = wf_project_lonlat(dataset, direction, positions, count, error);
        round_positions(positions, count, projected_scales[coords]);
        return status;
    }
    if (dataset->framed && coords != WF_COORDS_CELL) {
        round_positions(positions, count, scale_for_cells(&dataset->frame));
    }
    return WF_OK;
}

wf_status wf_dataset_positions(const wf_dataset *dataset, wf_coords coords, const wf_node *nodes,
                               size_t count, wf_position *positions, wf_error *error) {
    coords = wf_resolve_coords(dataset, coords);
    WF_TRY(wf_check_coords(dataset, coords, error));
    size_t node_count = wf_map_describe(dataset->map).node_count;
    const wf_node_kind *kind = wf_node_kind_of(dataset);
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] >= node_count) {
            return wf_fail(error, WF_INVALID, "node %u is not on the map", nodes[i]);
        }
        positions[i] = kind->position(dataset, coords, nodes[i]);
    }
    return wf_from_own_system(dataset, coords, positions, count, error);
}
