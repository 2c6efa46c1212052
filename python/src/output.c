/* Writing files and drawing pictures. */
#include "binding.h"

#include <wayfield/draw.h>

_Static_assert(sizeof(wf_mark) == 16, "MARK in _picture.py");

static PyObject *write_layer(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    const char *name = NULL;
    PyObject *bytes = NULL;
    int labels = 0;
    const void *layer = NULL;
    if (!PyArg_ParseTuple(args, "O&ysSp", to_map, &map, &path, &name, &bytes, &labels) ||
        !read_items(bytes, map->info.node_count, labels ? sizeof(uint32_t) : sizeof(double),
                    &layer)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = labels ? wf_write_labels(map->dataset, path, name, layer, &call.error)
                        : wf_write_values(map->dataset, path, name, layer, &call.error);
    }
    return call_end_none(&call, status);
}

/* Routes from a tuple of (nodes as bytes, cost); release them with PyMem_Free. */
static wf_route *read_routes(PyObject *tuple, const handle *map) {
    Py_ssize_t count = PyTuple_Size(tuple);
    wf_route *routes = PyMem_Calloc(count, sizeof *routes);
    if (!routes) {
        PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; routes && i < count; i++) {
        PyObject *bytes = NULL;
        node_list nodes;
        if (!PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "Sd", &bytes, &routes[i].cost) ||
            !read_nodes(bytes, map, &nodes)) {
            PyMem_Free(routes);
            return NULL;
        }
        routes[i].nodes = nodes.items;
        routes[i].count = nodes.count;
    }
    return routes;
}

static PyObject *write_routes(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    PyObject *tuple = NULL;
    PyObject *id_tuple = NULL;
    if (!PyArg_ParseTuple(args, "O&yO!O", to_map, &map, &path, &PyTuple_Type, &tuple, &id_tuple)) {
        return NULL;
    }
    size_t count = PyTuple_Size(tuple);
    wf_route *routes = read_routes(tuple, map);
    const char **ids = routes ? read_texts(id_tuple, count) : NULL;
    PyObject *result = NULL;
    if (ids) {
        library_call call;
        wf_status status = call_begin(&call, map, READ);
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
    PyObject *site_bytes = NULL;
    PyObject *assignments = NULL;
    PyObject *farm_bytes = NULL;
    PyObject *weights = NULL;
    PyObject *ids = NULL;
    node_list sites;
    node_list nodes;
    if (!PyArg_ParseTuple(args, "O&ypSSSSO", to_map, &map, &path, &by_farm, &site_bytes,
                          &assignments, &farm_bytes, &weights, &ids) ||
        !read_nodes(site_bytes, map, &sites) || !read_nodes(farm_bytes, map, &nodes)) {
        return NULL;
    }
    wf_places farms = {.count = nodes.count, .nodes = (wf_node *)nodes.items};
    wf_siting siting = {
        .sites = (wf_node *)sites.items, .site_count = sites.count, .farm_count = farms.count};
    if (read_items(weights, farms.count, sizeof(double), &farms.weights) &&
        read_items(assignments, farms.count, sizeof(wf_assignment), &siting.farms)) {
        farms.ids = read_texts(ids, farms.count);
    }
    if (!farms.ids) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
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

/* ---- Pictures ---- */

static bool read_scene(PyObject *tuple, const handle *map, wf_scene *scene) {
    PyObject *heat = NULL;
    PyObject *catchments = NULL;
    PyObject *explored = NULL;
    const char *marks = NULL;
    Py_ssize_t mark_bytes = 0;
    size_t count = map->info.node_count;
    if (!PyArg_ParseTuple(tuple, "zOzOOy#i", &scene->title, &heat, &scene->heat_label, &catchments,
                          &explored, &marks, &mark_bytes, &scene->size) ||
        !read_items(heat, count, sizeof(double), &scene->heat) ||
        !read_items(catchments, count, sizeof(uint32_t), &scene->catchments) ||
        !read_items(explored, count, 1, &scene->explored)) {
        return false;
    }
    scene->map = map->map;
    scene->source = map->parent ? map->parent->map : NULL;
    scene->marks = (const wf_mark *)marks;
    scene->mark_count = (size_t)mark_bytes / sizeof(wf_mark);
    return true;
}

static PyObject *draw_scene(handle *map, wf_scene *scene) {
    library_call call;
    uint8_t *png = NULL;
    size_t size = 0;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        const wf_frame *frame = wf_dataset_describe(map->dataset).frame;
        scene->unit = frame && *frame->unit ? frame->unit : NULL;
        status = wf_draw_to_memory(scene, &png, &size, &call.error);
    }
    PyObject *result = call_end(&call, status) ? copy_items(png, size, 1) : NULL;
    free(png);
    return result;
}

static PyObject *draw(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *layers = NULL;
    PyObject *tuple = NULL;
    Py_ssize_t trip_count = 0;
    wf_scene scene = {0};
    if (!PyArg_ParseTuple(args, "O&OO!n", to_map, &map, &layers, &PyTuple_Type, &tuple,
                          &trip_count) ||
        !read_scene(layers, map, &scene)) {
        return NULL;
    }
    scene.line_count = PyTuple_Size(tuple);
    wf_route *routes = read_routes(tuple, map);
    if (!routes) {
        return NULL;
    }
    wf_line *lines = PyMem_Calloc(scene.line_count, sizeof *lines);
    for (size_t i = 0; lines && i < scene.line_count; i++) {
        lines[i] = (wf_line){routes[i].nodes, routes[i].count,
                             i < (size_t)trip_count ? WF_LINE_TRIP : WF_LINE_ROUTE};
    }
    scene.lines = lines;
    PyObject *png = lines ? draw_scene(map, &scene) : PyErr_NoMemory();
    PyMem_Free(lines);
    PyMem_Free(routes);
    return png;
}

PyMethodDef output_functions[] = {
    FUNCTION(write_layer, METH_VARARGS),  FUNCTION(write_routes, METH_VARARGS),
    FUNCTION(write_siting, METH_VARARGS), FUNCTION(write_bytes, METH_VARARGS),
    FUNCTION(draw, METH_VARARGS),         {0},
};
