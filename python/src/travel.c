/* Corridors and matrices. */
#include "binding.h"

static PyObject *corridor(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *ends[2] = {NULL, NULL};
    PyObject *start_costs[2] = {NULL, NULL};
    PyObject *progress = NULL;
    node_list sources;
    node_list targets;
    wf_corridor_options options = wf_corridor_defaults();
    if (!PyArg_ParseTuple(args, "O&OOOOidiiO", to_map, &map, &ends[0], &start_costs[0], &ends[1],
                          &start_costs[1], &options.field.direction, &options.field.max_cost,
                          &options.field.algorithm, &options.threads, &progress) ||
        !read_nodes(ends[0], map, &sources) || !read_nodes(ends[1], map, &targets) ||
        !read_items(start_costs[0], sources.count, sizeof(double), &options.field.start_costs) ||
        !read_items(start_costs[1], targets.count, sizeof(double), &options.target_costs)) {
        return NULL;
    }
    double *costs = NULL;
    PyObject *array = new_layer(map, "f8", &costs);
    PyObject *halves = array && map->info.kind == WF_GRAPH
                           ? new_table(2, map->info.node_count, "f8", &options.halves)
                           : Py_NewRef(Py_None);
    if (!array || !halves) {
        Py_XDECREF(array);
        Py_XDECREF(halves);
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    options.field.monitor = call_monitor(&call, progress);
    if (status == WF_OK) {
        status = wf_corridor(map->map, sources.items, sources.count, targets.items, targets.count,
                             &options, costs, &call.error);
    }
    return Py_BuildValue("iNN", status, keep_if(call_end(&call, status), array), halves);
}

static PyObject *matrix(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *ends[2] = {NULL, NULL};
    PyObject *progress = NULL;
    node_list sources;
    node_list targets;
    wf_matrix_options options = wf_matrix_defaults();
    if (!PyArg_ParseTuple(args, "O&OOdiiO", to_map, &map, &ends[0], &ends[1], &options.max_cost,
                          &options.algorithm, &options.threads, &progress) ||
        !read_nodes(ends[0], map, &sources) || !read_nodes(ends[1], map, &targets)) {
        return NULL;
    }
    double *costs = NULL;
    PyObject *array = new_table(sources.count, targets.count, "f8", &costs);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    options.monitor = call_monitor(&call, progress);
    if (status == WF_OK) {
        status = wf_matrix(map->map, sources.items, sources.count, targets.items, targets.count,
                           &options, costs, &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

/* Release their `ids` with PyMem_Free. */
static bool read_ends(PyObject *tuple, const handle *map, wf_places *places) {
    PyObject *bytes = NULL;
    PyObject *ids = NULL;
    node_list nodes;
    if (!PyArg_ParseTuple(tuple, "SO", &bytes, &ids) || !read_nodes(bytes, map, &nodes)) {
        return false;
    }
    *places = (wf_places){.count = nodes.count, .nodes = (wf_node *)nodes.items};
    return read_ids(ids, nodes.count, &places->ids);
}

static PyObject *write_matrix(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    PyObject *ends[2] = {NULL, NULL};
    PyObject *bytes = NULL;
    wf_places from = {0};
    wf_places to = {0};
    const double *costs = NULL;
    PyObject *result = NULL;
    if (PyArg_ParseTuple(args, "O&yOOS", to_map, &map, &path, &ends[0], &ends[1], &bytes) &&
        read_ends(ends[0], map, &from) && read_ends(ends[1], map, &to) &&
        read_items(bytes, from.count * to.count, sizeof(double), &costs)) {
        library_call call;
        wf_status status = call_begin_io(&call, map);
        if (status == WF_OK) {
            status = wf_write_matrix(map->dataset, path, &from, &to, costs, &call.error);
        }
        result = call_end_none(&call, status);
    }
    PyMem_Free((void *)from.ids);
    PyMem_Free((void *)to.ids);
    return result;
}

PyMethodDef travel_functions[] = {
    FUNCTION(corridor, METH_VARARGS),
    FUNCTION(matrix, METH_VARARGS),
    FUNCTION(write_matrix, METH_VARARGS),
    {0},
};
