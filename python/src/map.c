/* Making maps, and reading what they hold. */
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

static PyObject *grid_from_array(MODULE, PyObject *args) {
    PyObject *object = NULL;
    PyObject *heights = Py_None;
    PyObject *widths = Py_None;
    PyObject *place = Py_None;
    int type = 0;
    int walls = 0;
    wf_grid_options options;
    wf_frame frame;
    wf_array array;
    Py_buffer view;
    if (!PyArg_ParseTuple(args, "OipO&|OOO", &object, &type, &walls, to_grid_options, &options,
                          &heights, &widths, &place) ||
        (place != Py_None && !read_frame(place, &frame)) ||
        !read_array(object, type, &view, &array)) {
        return NULL;
    }
    PyObject *capsule = NULL;
    if (read_items(heights, array.height, sizeof(double), &options.row_heights) &&
        read_items(widths, array.height, sizeof(double), &options.row_widths)) {
        library_call call;
        handle made = {.kind = MAP};
        call_begin(&call, NULL, READ);
        wf_status status = (walls ? wf_grid_from_walls
                                  : wf_grid_from_costs)(&array, &options, &made.map, &call.error);
        capsule = end_with_map(&call, status, made, place == Py_None ? NULL : &frame, NULL);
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
    const char **ids = id_tuple == Py_None ? NULL : read_texts(id_tuple, count);
    if (!ids && id_tuple != Py_None) {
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

static PyObject *outline(MODULE, PyObject *capsule) {
    const handle *map = handle_of(capsule, MAP);
    if (!map) {
        return NULL;
    }
    const wf_map_info *info = &map->info;
    return Py_BuildValue("inii", info->kind, (Py_ssize_t)info->node_count, info->height,
                         info->width);
}

static PyObject *copy_info(const handle *map) {
    wf_map_info info = wf_map_describe(map->map);
    const wf_grid_options *grid = &info.grid;
    return Py_BuildValue(
        "{sK sn si si s(iididdii) sN sN}", "version", (unsigned long long)info.version,
        "edge_count", (Py_ssize_t)info.edge_count, "symmetric", info.symmetric, "lonlat",
        info.lonlat, "rules", grid->moves, grid->corners, grid->diagonal, grid->step,
        grid->cell_height, grid->cell_width, grid->allow_zero, grid->cpu, "row_heights",
        copy_items(grid->row_heights, info.height, sizeof(double)), "row_widths",
        copy_items(grid->row_widths, info.height, sizeof(double)));
}

static PyObject *describe(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_info);
}

static PyObject *survey(MODULE, PyObject *capsule) {
    handle *map = handle_of(capsule, MAP);
    if (!map) {
        return NULL;
    }
    library_call call;
    wf_map_survey found = {0};
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_map_take_survey(map->map, &found, &call.error);
    }
    return call_end(&call, status)
               ? Py_BuildValue("nndd", (Py_ssize_t)found.walls, (Py_ssize_t)found.regions,
                               found.cheapest, found.dearest)
               : NULL;
}

/* `own` costs are those that lifting every block would give. */
static wf_status read_costs(const handle *map, bool own, double *costs, wf_error *error) {
    const wf_map_info *info = &map->info;
    if (info->kind == WF_GRID && !own) {
        return wf_grid_read(map->map, 0, 0, info->width, info->height, costs, error);
    }
    for (wf_node node = 0; node < info->node_count; node++) {
        costs[node] = (own ? wf_map_own_cost : wf_map_cost)(map->map, node);
    }
    return WF_OK;
}

static PyObject *map_costs(MODULE, PyObject *args) {
    handle *map = NULL;
    int own = 0;
    double *costs = NULL;
    PyObject *array =
        PyArg_ParseTuple(args, "O&p", to_map, &map, &own) ? new_layer(map, "f8", &costs) : NULL;
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = read_costs(map, own, costs, &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *map_cost(MODULE, PyObject *args) {
    handle *map = NULL;
    wf_node node = 0;
    if (!read_subject_and_node(args, MAP, &map, &node)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    double cost = status == WF_OK ? wf_map_cost(map->map, node) : 0;
    return call_end(&call, status) ? PyFloat_FromDouble(cost) : NULL;
}

static PyObject *snap(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *number = NULL;
    double radius = 0;
    wf_node node = 0;
    if (!PyArg_ParseTuple(args, "O&Od", to_map, &map, &number, &radius) ||
        !read_node(number, map, &node)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        node = wf_map_snap(map->map, node, radius);
    }
    return call_end(&call, status) ? PyLong_FromUnsignedLong(node) : NULL;
}

static PyObject *snap_all(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *object = NULL;
    double radius = 0;
    int together = 0;
    node_list asked;
    wf_node *nodes = NULL;
    bool parsed = PyArg_ParseTuple(args, "O&Odp", to_map, &map, &object, &radius, &together) &&
                  read_nodes(object, map, &asked);
    PyObject *array = parsed ? new_array(asked.count, "u4", &nodes) : NULL;
    if (!array) {
        return NULL;
    }
    memcpy(nodes, asked.items, asked.count * sizeof *nodes);
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_map_snap_all(map->map, nodes, asked.count, radius, together, &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *copy_edges(const handle *graph, bool own) {
    size_t count = wf_map_describe(graph->map).edge_count;
    wf_edge *edges = NULL;
    PyObject *array = new_array(count * sizeof *edges, "u1", &edges);
    for (size_t i = 0; array && i < count; i++) {
        edges[i] = wf_graph_edge(graph->map, i);
        if (own) {
            edges[i].cost = wf_graph_own_cost(graph->map, i);
        }
    }
    return array;
}

static PyObject *graph_edges(MODULE, PyObject *args) {
    handle *graph = NULL;
    int own = 0;
    if (!PyArg_ParseTuple(args, "O&p", to_map, &graph, &own)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, graph, READ);
    return call_unlock(&call, call_rejoin(&call, status) ? copy_edges(graph, own) : NULL);
}

/* Calls a function that reads the map several times, and holds off edits meanwhile. */
static PyObject *without_edits(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *function = NULL;
    if (!PyArg_ParseTuple(args, "O&O", to_map, &map, &function)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    return call_unlock(&call, call_rejoin(&call, status) ? PyObject_CallNoArgs(function) : NULL);
}

static PyObject *copy_positions(const handle *graph) {
    return copy_items(wf_graph_positions(graph->map), graph->info.node_count, sizeof(wf_position));
}

static PyObject *graph_positions(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_positions);
}

/* NumPy's divmod and stack would take longer than a short search does. */
static PyObject *cells(MODULE, PyObject *args) {
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    unsigned int width = 0;
    if (!PyArg_ParseTuple(args, "y#I", &bytes, &size, &width)) {
        return NULL;
    }
    const wf_node *nodes = (const wf_node *)bytes;
    size_t count = (size_t)size / sizeof *nodes;
    int64_t *out = NULL;
    PyObject *array = width ? new_table(count, 2, "i8", &out) : new_array(count, "i8", &out);
    for (size_t i = 0; array && i < count; i++) {
        if (width) {
            *out++ = nodes[i] / width;
        }
        *out++ = width ? nodes[i] % width : nodes[i];
    }
    return array;
}

PyMethodDef map_functions[] = {
    FUNCTION(grid_from_array, METH_VARARGS),
    FUNCTION(inflate, METH_VARARGS),
    FUNCTION(inflation_defaults, METH_NOARGS),
    FUNCTION(graph_create, METH_VARARGS),
    FUNCTION(outline, METH_O),
    FUNCTION(describe, METH_O),
    FUNCTION(survey, METH_O),
    FUNCTION(map_costs, METH_VARARGS),
    FUNCTION(map_cost, METH_VARARGS),
    FUNCTION(snap, METH_VARARGS),
    FUNCTION(snap_all, METH_VARARGS),
    FUNCTION(graph_edges, METH_VARARGS),
    FUNCTION(without_edits, METH_VARARGS),
    FUNCTION(graph_positions, METH_O),
    FUNCTION(cells, METH_VARARGS),
    {0},
};
