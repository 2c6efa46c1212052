/* Writing files. */
#include "binding.h"

typedef enum layer_kind { VALUES, LABELS, DIRECTIONS } layer_kind;

static wf_status put_layer(const wf_dataset *dataset, const char *path, const char *name,
                           const void *layer, layer_kind kind, wf_error *error) {
    switch (kind) {
    case VALUES:
        return wf_write_values(dataset, path, name, layer, error);
    case LABELS:
        return wf_write_labels(dataset, path, name, layer, error);
    default:
        return wf_write_directions(dataset, path, layer, error);
    }
}

static PyObject *write_layer(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    const char *name = NULL;
    PyObject *bytes = NULL;
    layer_kind kind = VALUES;
    const void *layer = NULL;
    if (!PyArg_ParseTuple(args, "O&ysSi", to_map, &map, &path, &name, &bytes, &kind) ||
        !read_items(bytes, map->info.node_count, kind == VALUES ? sizeof(double) : sizeof(uint32_t),
                    &layer)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = put_layer(map->dataset, path, name, layer, kind, &call.error);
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
    const char **ids = routes && id_tuple != Py_None ? read_texts(id_tuple, count) : NULL;
    PyObject *result = NULL;
    if (routes && (ids || id_tuple == Py_None)) {
        library_call call;
        wf_status status = call_begin_io(&call, map);
        if (status == WF_OK) {
            status = wf_write_routes(map->dataset, path, routes, ids, count, &call.error);
        }
        result = call_end_none(&call, status);
    }
    PyMem_Free(ids);
    PyMem_Free(routes);
    return result;
}

static PyObject *write_siting(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    int by_farm = 0;
    PyObject *tuple = NULL;
    PyObject *farm_bytes = NULL;
    PyObject *weights = NULL;
    PyObject *ids = NULL;
    wf_siting siting;
    wf_places farms = {0};
    if (!PyArg_ParseTuple(args, "O&ypOSSO", to_map, &map, &path, &by_farm, &tuple, &farm_bytes,
                          &weights, &ids) ||
        !read_siting(tuple, map, &siting)) {
        return NULL;
    }
    farms.count = siting.farm_count;
    if (!read_items(farm_bytes, farms.count, sizeof(wf_node), &farms.nodes) ||
        !read_items(weights, farms.count, sizeof(double), &farms.weights) ||
        !(farms.ids = read_texts(ids, farms.count))) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = (by_farm ? wf_write_assignments : wf_write_sites)(map->dataset, path, &farms,
                                                                   &siting, &call.error);
    }
    PyObject *result = call_end_none(&call, status);
    PyMem_Free(farms.ids);
    return result;
}

static PyObject *write_bytes(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "O&yy#", to_map, &map, &path, &bytes, &size)) {
        return NULL;
    }
    library_call call;
    wf_output *output = NULL;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_output_open(map->dataset, path, &output, &call.error);
    }
    if (status == WF_OK) {
        fwrite(bytes, 1, size, wf_output_stream(output));
        status = wf_output_commit(output, &call.error);
    }
    return call_end_none(&call, status);
}

PyMethodDef output_functions[] = {
    FUNCTION(write_layer, METH_VARARGS),
    FUNCTION(write_routes, METH_VARARGS),
    FUNCTION(write_siting, METH_VARARGS),
    FUNCTION(write_bytes, METH_VARARGS),
    {0},
};
