/* Making maps in memory. */
#include "binding.h"

_Static_assert(sizeof(wf_edge) == 24 && offsetof(wf_edge, one_way) == 16, "EDGE in _graph.py");

/* Ends a call that made a map in memory, and gives the map its dataset. */
static PyObject *end_with_map(library_call *call, wf_status status, handle made,
                              const wf_frame *frame, const char *const *ids) {
    if (status == WF_OK) {
        status = wf_dataset_wrap(made.map, frame, ids, &made.dataset, &call->error);
    }
    if (status != WF_OK) {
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

static PyObject *make_grid(const wf_array *array, bool walls, const wf_grid_options *options,
                           const wf_frame *frame) {
    library_call call;
    handle made = {.kind = MAP};
    call_begin(&call, NULL, READ);
    wf_status status = walls ? wf_grid_from_walls(array, options, &made.map, &call.error)
                             : wf_grid_from_costs(array, options, &made.map, &call.error);
    return end_with_map(&call, status, made, frame, NULL);
}

static PyObject *grid_from_array(MODULE, PyObject *args) {
    PyObject *object = NULL;
    PyObject *heights = Py_None;
    PyObject *widths = Py_None;
    PyObject *place = Py_None;
    int type = 0;
    int walls = 0;
    wf_grid_options options;
    if (!PyArg_ParseTuple(args, "OipO&|OOO", &object, &type, &walls, to_grid_options, &options,
                          &heights, &widths, &place)) {
        return NULL;
    }
    wf_frame frame;
    bool framed = place != Py_None;
    if (framed && !read_frame(place, &frame)) {
        return NULL;
    }
    wf_array array;
    Py_buffer view;
    if (!read_array(object, type, &view, &array)) {
        return NULL;
    }
    PyObject *capsule = NULL;
    if (read_items(heights, array.height, sizeof(double), &options.row_heights) &&
        read_items(widths, array.height, sizeof(double), &options.row_widths)) {
        capsule = make_grid(&array, walls, &options, framed ? &frame : NULL);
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
    return end_with_map(&call, status, made, frame, NULL);
}

static PyObject *inflation_defaults(MODULE, PyObject *Py_UNUSED(args)) {
    wf_inflation inflation = wf_inflation_defaults();
    return Py_BuildValue("dd", inflation.penalty, inflation.decay);
}

static PyObject *graph_create(MODULE, PyObject *args) {
    Py_ssize_t count = 0;
    PyObject *positions = NULL;
    PyObject *id_tuple = NULL;
    int lonlat = 0;
    const char *edges = NULL;
    Py_ssize_t edge_bytes = 0;
    wf_nodes nodes = {0};
    wf_frame frame = {0};
    if (!PyArg_ParseTuple(args, "nOpz#Os", &count, &positions, &lonlat, &edges, &edge_bytes,
                          &id_tuple, &frame.crs) ||
        !read_items(positions, count, sizeof(wf_position), &nodes.positions)) {
        return NULL;
    }
    nodes.count = count;
    nodes.lonlat = lonlat;
    const char **ids = NULL;
    if (!read_ids(id_tuple, count, &ids)) {
        return NULL;
    }
    library_call call;
    handle made = {.kind = MAP};
    call_begin(&call, NULL, READ);
    wf_status status = edges ? wf_graph_create(&nodes, (const wf_edge *)edges,
                                               edge_bytes / sizeof(wf_edge), &made.map, &call.error)
                             : wf_points_create(&nodes, &made.map, &call.error);
    PyObject *capsule = end_with_map(&call, status, made, *frame.crs ? &frame : NULL, ids);
    PyMem_Free(ids);
    return capsule;
}

PyMethodDef create_functions[] = {
    FUNCTION(grid_from_array, METH_VARARGS),
    FUNCTION(inflate, METH_VARARGS),
    FUNCTION(inflation_defaults, METH_NOARGS),
    FUNCTION(graph_create, METH_VARARGS),
    {0},
};
