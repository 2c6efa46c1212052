/* Reading what a map holds. */
#include "binding.h"

static PyObject *outline(MODULE, PyObject *capsule) {
    const handle *map = handle_of(capsule, MAP);
    if (!map) {
        return NULL;
    }
    const wf_map_info *info = &map->info;
    return Py_BuildValue("iniiN", info->kind, (Py_ssize_t)info->node_count, info->height,
                         info->width, PyBool_FromLong(map->streets));
}

static PyObject *copy_info(const handle *map) {
    wf_map_info info = wf_map_describe(map->map);
    const wf_grid_options *grid = &info.grid;
    return Py_BuildValue("{sK sn si si sN sN sN}", "version", (unsigned long long)info.version,
                         "edge_count", (Py_ssize_t)info.edge_count, "symmetric", info.symmetric,
                         "lonlat", info.lonlat, "rules", copy_rules(grid), "row_heights",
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
    if (!call_end(&call, status)) {
        return NULL;
    }
    return Py_BuildValue("nndd", (Py_ssize_t)found.walls, (Py_ssize_t)found.regions, found.cheapest,
                         found.dearest);
}

/* `own` costs are those that lifting every block would give. */
static wf_status read_costs(const handle *map, bool own, double *costs, wf_error *error) {
    const wf_map_info *info = &map->info;
    if (info->kind == WF_GRID && !own) {
        return wf_grid_read(map->map, 0, 0, info->width, info->height, costs, error);
    }
    for (wf_node node = 0; node < info->node_count; node++) {
        costs[node] = own ? wf_map_own_cost(map->map, node) : wf_map_cost(map->map, node);
    }
    return WF_OK;
}

static PyObject *map_costs(MODULE, PyObject *args) {
    handle *map = NULL;
    int own = 0;
    if (!PyArg_ParseTuple(args, "O&p", to_map, &map, &own)) {
        return NULL;
    }
    double *costs = NULL;
    PyObject *array = new_layer(map, "f8", &costs);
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
    PyObject *result = call_rejoin(&call, status) ? copy_edges(graph, own) : NULL;
    return call_unlock(&call, result);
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
    PyObject *result = call_rejoin(&call, status) ? PyObject_CallNoArgs(function) : NULL;
    return call_unlock(&call, result);
}

static PyObject *copy_positions(const handle *graph) {
    return copy_items(wf_graph_positions(graph->map), graph->info.node_count, sizeof(wf_position));
}

static PyObject *graph_positions(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_positions);
}

PyMethodDef map_functions[] = {
    FUNCTION(outline, METH_O),
    FUNCTION(describe, METH_O),
    FUNCTION(survey, METH_O),
    FUNCTION(map_costs, METH_VARARGS),
    FUNCTION(map_cost, METH_VARARGS),
    FUNCTION(graph_edges, METH_VARARGS),
    FUNCTION(without_edits, METH_VARARGS),
    FUNCTION(graph_positions, METH_O),
    {0},
};
