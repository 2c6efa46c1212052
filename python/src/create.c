/* Making maps in memory. */
#include "binding.h"

#include <wayfield/lines.h>

_Static_assert(sizeof(wf_edge) == 24 && offsetof(wf_edge, one_way) == 16, "EDGE in _graph.py");

PyObject *end_with_map(library_call *call, wf_status status, handle made, const wf_frame *frame,
                       const char *const *ids, const wf_edge_details *details) {
    if (status == WF_OK) {
        status = wf_dataset_wrap(made.map, frame, ids, &made.dataset, &call->error);
    }
    if (status == WF_OK && details && (details->ids || details->streets)) {
        status = wf_dataset_set_edges(made.dataset, details, &call->error);
    }
    if (status != WF_OK) {
        wf_dataset_free(made.dataset);
        wf_map_free(made.map);
    }
    return call_end_handle(call, status, made);
}

static bool read_frame(PyObject *tuple, wf_frame *frame) {
    double *t = frame->transform;
    int degrees = 0;
    int from_bottom = 0;
    bool parsed = PyArg_ParseTuple(tuple, "(dddddd)sspp", t, t + 1, t + 2, t + 3, t + 4, t + 5,
                                   &frame->crs, &frame->unit, &degrees, &from_bottom);
    frame->from_bottom = from_bottom;
    frame->degrees = degrees;
    return parsed;
}

typedef enum cell_content { COSTS, WALLS, HEIGHTS } cell_content;

typedef struct grid_request {
    wf_array cells;
    cell_content content;
    wf_grid_options options;
    PyObject *heights; /* of the rows, and their widths */
    PyObject *widths;
    PyObject *frame;   /* to take as it is */
    PyObject *placing; /* to measure first */
} grid_request;

static wf_status make_map(const grid_request *request, const wf_grid_options *options, wf_map **map,
                          wf_error *error) {
    switch (request->content) {
    case WALLS:
        return wf_grid_from_walls(&request->cells, options, map, error);
    case HEIGHTS:
        return wf_grid_from_terrain(options, map, error);
    default:
        return wf_grid_from_costs(&request->cells, options, map, error);
    }
}

static PyObject *make_placed_grid(const grid_request *request) {
    wf_placement_options options;
    if (!read_placement(request->placing, &request->options, &options)) {
        return NULL;
    }
    library_call call;
    handle made = {.kind = MAP};
    wf_placement *placement = NULL;
    call_begin_io(&call, NULL);
    wf_status status = wf_placement_create(request->cells.width, request->cells.height, &options,
                                           &placement, &call.error);
    if (status == WF_OK) {
        wf_grid_options measured = wf_placement_grid(placement);
        status = make_map(request, &measured, &made.map, &call.error);
    }
    if (status == WF_OK) {
        status = wf_dataset_place(made.map, placement, &made.dataset, &call.error);
    }
    if (status != WF_OK) {
        wf_map_free(made.map);
    }
    wf_placement_free(placement);
    return call_end_handle(&call, status, made);
}

static PyObject *make_grid(grid_request *request) {
    if (request->placing != Py_None) {
        return make_placed_grid(request);
    }
    wf_grid_options *options = &request->options;
    wf_frame frame;
    bool framed = request->frame != Py_None;
    size_t rows = request->cells.height;
    if ((framed && !read_frame(request->frame, &frame)) ||
        !read_items(request->heights, rows, sizeof(double), &options->row_heights) ||
        !read_items(request->widths, rows, sizeof(double), &options->row_widths)) {
        return NULL;
    }
    library_call call;
    handle made = {.kind = MAP};
    call_begin(&call, NULL, READ);
    wf_status status = make_map(request, options, &made.map, &call.error);
    return end_with_map(&call, status, made, framed ? &frame : NULL, NULL, NULL);
}

static PyObject *grid_from_array(MODULE, PyObject *args) {
    grid_request request = {
        .heights = Py_None, .widths = Py_None, .frame = Py_None, .placing = Py_None};
    PyObject *object = NULL;
    PyObject *terrain = Py_None;
    int type = 0;
    Py_buffer view;
    if (!PyArg_ParseTuple(args, "OiiO&|OOOOO", &object, &type, &request.content, to_grid_options,
                          &request.options, &terrain, &request.placing, &request.heights,
                          &request.widths, &request.frame) ||
        !read_array(object, type, &view, &request.cells)) {
        return NULL;
    }
    held_terrain held;
    PyObject *capsule = NULL;
    if (read_terrain(terrain, &held, &request.options)) {
        capsule = make_grid(&request);
        release_terrain(&held);
    }
    PyBuffer_Release(&view);
    return capsule;
}

static PyObject *inflate(MODULE, PyObject *args) {
    handle *source = NULL;
    wf_inflation inflation;
    if (!PyArg_ParseTuple(args, "O&dddd", to_map, &source, &inflation.radius, &inflation.reach,
                          &inflation.penalty, &inflation.decay)) {
        return NULL;
    }
    library_call call;
    handle made = {.kind = MAP, .parent = source};
    wf_status status = call_begin(&call, source, READ);
    if (status == WF_OK && source->parent) {
        status = call_refuse(&call, "this grid is inflated already; inflate its source");
    }
    if (status == WF_OK) {
        catch_up(&made);
        status = wf_grid_inflate(source->map, &inflation, &made.map, &call.error);
    }
    const wf_frame *frame = status == WF_OK ? wf_dataset_describe(source->dataset).frame : NULL;
    return end_with_map(&call, status, made, frame, NULL, NULL);
}

static PyObject *inflation_defaults(MODULE, PyObject *Py_UNUSED(args)) {
    wf_inflation inflation = wf_inflation_defaults();
    return Py_BuildValue("dd", inflation.penalty, inflation.decay);
}

static PyObject *graph_create(MODULE, PyObject *args) {
    Py_ssize_t count = 0;
    PyObject *positions = NULL;
    PyObject *id_tuple = NULL;
    PyObject *detail_tuple = NULL;
    int lonlat = 0;
    const char *edges = NULL;
    Py_ssize_t edge_bytes = 0;
    wf_nodes nodes = {0};
    wf_frame frame = {0};
    if (!PyArg_ParseTuple(args, "nOpz#OsO", &count, &positions, &lonlat, &edges, &edge_bytes,
                          &id_tuple, &frame.crs, &detail_tuple) ||
        !read_items(positions, count, sizeof(wf_position), &nodes.positions)) {
        return NULL;
    }
    nodes.count = count;
    nodes.lonlat = lonlat;
    const char **ids = NULL;
    size_t edge_count = (size_t)edge_bytes / sizeof(wf_edge);
    wf_edge_details details = {0};
    if (!read_ids(id_tuple, count, &ids) ||
        !read_edge_details(detail_tuple, edge_count, &details)) {
        PyMem_Free(ids);
        return NULL;
    }
    library_call call;
    handle made = {.kind = MAP};
    call_begin(&call, NULL, READ);
    wf_status status =
        edges ? wf_graph_create(&nodes, (const wf_edge *)edges, edge_count, &made.map, &call.error)
              : wf_points_create(&nodes, &made.map, &call.error);
    PyObject *capsule =
        end_with_map(&call, status, made, *frame.crs ? &frame : NULL, ids, &details);
    PyMem_Free(ids);
    PyMem_Free((void *)details.ids);
    return capsule;
}

static PyObject *join_lines(const wf_lines *lines) {
    library_call call;
    handle made = {.kind = MAP, .loaded = true};
    call_begin_io(&call, NULL);
    wf_status status = wf_dataset_from_lines(lines, &made.dataset, &call.error);
    if (status == WF_OK) {
        made.map = wf_dataset_map(made.dataset);
    }
    return call_end_handle(&call, status, made);
}

static PyObject *graph_from_lines(MODULE, PyObject *args) {
    wf_lines lines = {0};
    PyObject *costs = NULL;
    PyObject *reverse_costs = NULL;
    PyObject *speeds = NULL;
    PyObject *directions = NULL;
    PyObject *ids = NULL;
    int lonlat = 0;
    int planar = 0;
    if (!PyArg_ParseTuple(args, "O&OOOOiOpp", to_shapes, &lines.shapes, &costs, &reverse_costs,
                          &speeds, &directions, &lines.edges, &ids, &lonlat, &planar)) {
        return NULL;
    }
    lines.lonlat = lonlat;
    lines.planar = planar;
    size_t count = lines.shapes.feature_count;
    bool read = read_items(costs, count, sizeof(double), &lines.costs) &&
                read_items(reverse_costs, count, sizeof(double), &lines.reverse_costs) &&
                read_items(speeds, count, sizeof(double), &lines.speeds) &&
                read_ids(directions, count, (const char ***)&lines.directions) &&
                read_ids(ids, count, (const char ***)&lines.ids);
    PyObject *capsule = read ? join_lines(&lines) : NULL;
    PyMem_Free((void *)lines.directions);
    PyMem_Free((void *)lines.ids);
    return capsule;
}

PyMethodDef create_functions[] = {
    FUNCTION(grid_from_array, METH_VARARGS),   FUNCTION(inflate, METH_VARARGS),
    FUNCTION(inflation_defaults, METH_NOARGS), FUNCTION(graph_create, METH_VARARGS),
    FUNCTION(graph_from_lines, METH_VARARGS),  {0},
};
