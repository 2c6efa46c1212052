/* Writing files. */
#include "binding.h"

/* ---- An item for each node ---- */

typedef struct layer_request {
    handle *map;
    const char *path;
    const char *name;
    const void *items;
} layer_request;

/* From the arguments (map, path, items) and optionally the name. */
static bool read_layer(PyObject *args, size_t item_size, layer_request *layer) {
    PyObject *bytes = NULL;
    layer->name = "";
    return PyArg_ParseTuple(args, "O&yS|s", to_map, &layer->map, &layer->path, &bytes,
                            &layer->name) &&
           read_items(bytes, layer->map->info.node_count, item_size, &layer->items);
}

static PyObject *write_values(MODULE, PyObject *args) {
    layer_request layer;
    if (!read_layer(args, sizeof(double), &layer)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, layer.map);
    if (status == WF_OK) {
        status =
            wf_write_values(layer.map->dataset, layer.path, layer.name, layer.items, &call.error);
    }
    return call_end_none(&call, status);
}

static PyObject *write_labels(MODULE, PyObject *args) {
    layer_request layer;
    if (!read_layer(args, sizeof(uint32_t), &layer)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, layer.map);
    if (status == WF_OK) {
        status =
            wf_write_labels(layer.map->dataset, layer.path, layer.name, layer.items, &call.error);
    }
    return call_end_none(&call, status);
}

static PyObject *write_directions(MODULE, PyObject *args) {
    layer_request layer;
    if (!read_layer(args, sizeof(wf_node), &layer)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, layer.map);
    if (status == WF_OK) {
        status = wf_write_directions(layer.map->dataset, layer.path, layer.items, &call.error);
    }
    return call_end_none(&call, status);
}

/* ---- Routes ---- */

static PyObject *write_route(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    PyObject *answer = NULL;
    wf_route route;
    if (!PyArg_ParseTuple(args, "O&yO", to_map, &map, &path, &answer) ||
        !read_route(answer, map, &route)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = wf_write_route(map->dataset, path, &route, &call.error);
    }
    return call_end_none(&call, status);
}

static PyObject *write_routes(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    PyObject *tuple = NULL;
    PyObject *id_tuple = NULL;
    if (!PyArg_ParseTuple(args, "O&yO!O", to_map, &map, &path, &PyTuple_Type, &tuple, &id_tuple)) {
        return NULL;
    }
    size_t count = 0;
    wf_route *routes = read_routes(tuple, map, &count);
    const char **ids = NULL;
    if (!routes || !read_ids(id_tuple, count, &ids)) {
        PyMem_Free(routes);
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = wf_write_routes(map->dataset, path, routes, ids, count, &call.error);
    }
    PyObject *result = call_end_none(&call, status);
    PyMem_Free(ids);
    PyMem_Free(routes);
    return result;
}

/* ---- Anything else ---- */

static PyObject *write_bytes(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "O&yy#", to_map_or_none, &map, &path, &bytes, &size)) {
        return NULL;
    }
    library_call call;
    wf_output *output = NULL;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_output_open(map ? map->dataset : NULL, path, &output, &call.error);
    }
    if (status == WF_OK) {
        fwrite(bytes, 1, size, wf_output_stream(output));
        status = wf_output_commit(output, &call.error);
    }
    return call_end_none(&call, status);
}

PyMethodDef output_functions[] = {
    FUNCTION(write_values, METH_VARARGS),
    FUNCTION(write_labels, METH_VARARGS),
    FUNCTION(write_directions, METH_VARARGS),
    FUNCTION(write_route, METH_VARARGS),
    FUNCTION(write_routes, METH_VARARGS),
    FUNCTION(write_bytes, METH_VARARGS),
    {0},
};
