/* Edits. Each has the map to itself, and waits for the queries that are under way. */
#include "binding.h"

/* An inflated grid refuses edits by itself. */
static wf_status begin_edit(library_call *call, handle *map) {
    wf_status status = call_begin(call, map, WRITE);
    if (status == WF_OK && map->parent && !inflated_from(map)) {
        return call_refuse(call, "a graph with stops follows the edits of the graph that it was "
                                 "made from; edit that one, which is its `source`");
    }
    return status;
}

static PyObject *edit(MODULE, PyObject *args) {
    handle *map = NULL;
    wf_command command = {0};
    PyObject *first = NULL;
    PyObject *second = NULL;
    node_list a;
    node_list b = {0};
    if (!PyArg_ParseTuple(args, "O&iOOd", to_map, &map, &command.verb, &first, &second,
                          &command.cost) ||
        !read_nodes(first, map, &a)) {
        return NULL;
    }
    if (second != Py_None && !read_pairs(second, map, &a, &b)) {
        return NULL;
    }
    library_call call;
    wf_status status = begin_edit(&call, map);
    if (status == WF_OK) {
        wf_map_open_batch(map->map);
    }
    for (size_t i = 0; status == WF_OK && i < a.count; i++) {
        command.a = a.items[i];
        command.b = b.items ? b.items[i] : WF_NO_NODE;
        status = wf_command_edit(map->map, &command, &call.error);
    }
    return call_end_none(&call, status);
}

/* A cost for each node. */
static PyObject *set_costs(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *packed = NULL;
    PyObject *bytes = NULL;
    node_list nodes;
    const double *costs = NULL;
    if (!PyArg_ParseTuple(args, "O&SS", to_map, &map, &packed, &bytes) ||
        !read_nodes(packed, map, &nodes) ||
        !read_items(bytes, nodes.count, sizeof *costs, &costs)) {
        return NULL;
    }
    library_call call;
    wf_status status = begin_edit(&call, map);
    for (size_t i = 0; status == WF_OK && i < nodes.count; i++) {
        status = wf_map_set_cost(map->map, nodes.items[i], WF_NO_NODE, costs[i], &call.error);
    }
    return call_end_none(&call, status);
}

static PyObject *block_edges(MODULE, PyObject *args) {
    handle *graph = NULL;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "O&y#", to_map, &graph, &bytes, &size)) {
        return NULL;
    }
    const uint64_t *edges = (const uint64_t *)bytes;
    library_call call;
    wf_status status = begin_edit(&call, graph);
    for (size_t i = 0; status == WF_OK && i < (size_t)size / sizeof *edges; i++) {
        status = wf_graph_block_edge(graph->map, edges[i], &call.error);
    }
    return call_end_none(&call, status);
}

static PyObject *grid_write(MODULE, PyObject *args) {
    handle *grid = NULL;
    int row = 0;
    int column = 0;
    PyObject *object = NULL;
    int type = 0;
    wf_array array;
    Py_buffer view;
    if (!PyArg_ParseTuple(args, "O&iiOi", to_map, &grid, &row, &column, &object, &type) ||
        !read_array(object, type, &view, &array)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, grid, WRITE);
    if (status == WF_OK) {
        status = wf_grid_write(grid->map, column, row, &array, &call.error);
    }
    PyObject *result = call_end_none(&call, status);
    PyBuffer_Release(&view);
    return result;
}

static PyObject *assign(MODULE, PyObject *args) {
    handle *map = NULL;
    handle *other = NULL;
    if (!PyArg_ParseTuple(args, "O&O&", to_map, &map, to_map, &other)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_pair(&call, map, other);
    if (status == WF_OK && map != other) {
        status = wf_dataset_assign(map->dataset, other->dataset, &call.error);
    }
    return call_end_none(&call, status);
}

static PyObject *checkpoint(MODULE, PyObject *capsule) {
    handle *map = handle_of(capsule, MAP);
    if (!map) {
        return NULL;
    }
    library_call call;
    wf_status status = begin_edit(&call, map);
    if (status == WF_OK) {
        wf_map_checkpoint(map->map);
    }
    return call_end_none(&call, status);
}

static PyObject *undo(MODULE, PyObject *capsule) {
    handle *map = handle_of(capsule, MAP);
    if (!map) {
        return NULL;
    }
    library_call call;
    wf_status status = begin_edit(&call, map);
    if (status == WF_OK) {
        status = wf_map_undo(map->map, &call.error);
    }
    return call_end_none(&call, status);
}

PyMethodDef edit_functions[] = {
    FUNCTION(edit, METH_VARARGS),
    FUNCTION(grid_write, METH_VARARGS),
    FUNCTION(assign, METH_VARARGS),
    FUNCTION(checkpoint, METH_O),
    FUNCTION(undo, METH_O),
    FUNCTION(set_costs, METH_VARARGS),
    FUNCTION(block_edges, METH_VARARGS),
    {0},
};
