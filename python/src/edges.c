/* The ids and shapes of a graph's edges, and the edges that a route takes. */
#include "binding.h"

/* ---- Ids and shapes ---- */

bool read_edge_details(PyObject *tuple, size_t count, wf_edge_details *details) {
    PyObject *ids = NULL;
    PyObject *first_bend = NULL;
    PyObject *bends = NULL;
    PyObject *underground = Py_None;
    int streets = 0;
    if (!PyArg_ParseTuple(tuple, "OpOS|O", &ids, &streets, &first_bend, &bends, &underground) ||
        !read_items(underground, count, sizeof(bool), &details->underground) ||
        !read_items(first_bend, count + 1, sizeof(size_t), &details->first_bend)) {
        return false;
    }
    details->streets = streets;
    /* The library checks that the offsets rise, so only the last can be out of bounds. */
    size_t bend_count = details->first_bend ? details->first_bend[count] : 0;
    if (bend_count > (size_t)PyBytes_Size(bends) / sizeof(wf_position)) {
        PyErr_SetString(PyExc_ValueError, "an edge's bends lie outside their list");
        return false;
    }
    details->bends = details->first_bend ? (const wf_position *)PyBytes_AsString(bends) : NULL;
    return read_ids(ids, count, (const char ***)&details->ids);
}

static PyObject *edge_ids(MODULE, PyObject *args) {
    handle *graph = NULL;
    const uint32_t *edges = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "O&y#", to_map, &graph, &edges, &size)) {
        return NULL;
    }
    Py_ssize_t count = size / (Py_ssize_t)sizeof *edges;
    library_call call;
    wf_status status = call_begin(&call, graph, READ);
    PyObject *list = call_rejoin(&call, status) ? PyList_New(count) : NULL;
    for (Py_ssize_t i = 0; list && i < count; i++) {
        wf_point_buffer buffer;
        PyObject *id = copy_text(wf_edge_id(graph->dataset, edges[i], &buffer));
        list = keep_if(id && PyList_SetItem(list, i, id) == 0, list);
    }
    return call_unlock(&call, list);
}

static PyObject *copy_bends(const handle *graph) {
    size_t count = graph->info.edge_count;
    const wf_position *bends = NULL;
    int64_t *first = NULL;
    PyObject *offsets = new_array(count + 1, "i8", &first);
    if (!offsets) {
        return NULL;
    }
    first[0] = 0;
    for (size_t edge = 0; edge < count; edge++) {
        first[edge + 1] = first[edge] + (int64_t)wf_edge_bends(graph->dataset, edge, &bends);
    }
    wf_position *all = NULL;
    PyObject *positions = new_table((size_t)first[count], 2, "f8", &all);
    for (size_t edge = 0; positions && edge < count; edge++) {
        size_t bend_count = wf_edge_bends(graph->dataset, edge, &bends);
        if (bend_count > 0) {
            memcpy(all + first[edge], bends, bend_count * sizeof *bends);
        }
    }
    uint8_t *flags = NULL;
    PyObject *underground = positions ? new_array(count, "u1", &flags) : NULL;
    for (size_t edge = 0; underground && edge < count; edge++) {
        flags[edge] = wf_edge_is_underground(graph->dataset, edge);
    }
    return Py_BuildValue("NNN", offsets, positions, underground);
}

static PyObject *graph_bends(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_bends);
}

static PyObject *list_edges(MODULE, PyObject *capsule) {
    handle *graph = handle_of(capsule, MAP);
    if (!graph) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, graph, WRITE);
    if (status == WF_OK) {
        wf_dataset_list_edges(graph->dataset);
    }
    return call_end_none(&call, status);
}

/* ---- Routes ---- */

PyObject *copy_route_edges(const wf_route *route, const handle *map) {
    if (map->info.kind != WF_GRAPH) {
        return Py_NewRef(Py_None);
    }
    uint32_t *edges = PyMem_Calloc(route->count + 1, sizeof *edges);
    if (!edges) {
        return PyErr_NoMemory();
    }
    size_t count = 0;
    for (size_t i = 1; i < route->count; i++) {
        wf_piece step = wf_graph_step(map->map, route->nodes[i - 1], route->nodes[i]);
        bool passes_stop =
            count > 0 && edges[count - 1] == step.edge && step.begin > 0 && step.begin < 1;
        if (!passes_stop) {
            edges[count++] = (uint32_t)step.edge;
        }
    }
    PyObject *bytes = copy_items(edges, count, sizeof *edges);
    PyMem_Free(edges);
    return bytes;
}

static PyObject *present_edges(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *answer = NULL;
    wf_route route;
    if (!PyArg_ParseTuple(args, "O&O", to_map, &map, &answer) || !read_route(answer, map, &route)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    return call_unlock(&call, call_rejoin(&call, status) ? copy_route_edges(&route, map) : NULL);
}

static PyObject *trace_route(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *answer = NULL;
    wf_route route;
    if (!PyArg_ParseTuple(args, "O&O", to_map, &map, &answer) || !read_route(answer, map, &route)) {
        return NULL;
    }
    library_call call;
    wf_shapes *line = NULL;
    wf_coords coords = WF_COORDS_WORLD;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK && map->info.kind == WF_GRID && !wf_dataset_describe(map->dataset).frame) {
        coords = WF_COORDS_CELL;
    }
    if (status == WF_OK) {
        status = wf_route_trace(map->dataset, coords, route.nodes, route.count, &line, &call.error);
    }
    return end_with_shapes(&call, status, line);
}

PyMethodDef edge_functions[] = {
    FUNCTION(edge_ids, METH_VARARGS),    FUNCTION(graph_bends, METH_O),
    FUNCTION(list_edges, METH_O),        FUNCTION(present_edges, METH_VARARGS),
    FUNCTION(trace_route, METH_VARARGS), {0},
};
