/* Shapes: the nodes that they cover, and those of isochrones and catchments. */
#include "binding.h"

#include <wayfield/isochrones.h>

_Static_assert(sizeof(wf_part) == 8 + 2 * sizeof(size_t), "PART in _shapes.py");

/* ---- Sources ---- */

PyObject *copy_sources(const wf_sources *sources) {
    PyObject *ids = copy_texts(sources->ids, sources->feature_count);
    if (ids && ids != Py_None) {
        PyObject *list = ids;
        ids = PyList_AsTuple(list);
        Py_DECREF(list);
    }
    return Py_BuildValue("y#NNnN", sources->count ? (const char *)sources->nodes : "",
                         (Py_ssize_t)(sources->count * sizeof(wf_node)),
                         copy_items(sources->start_costs, sources->count, sizeof(double)),
                         copy_items(sources->features, sources->count, sizeof(uint32_t)),
                         (Py_ssize_t)sources->feature_count, ids);
}

static bool check_features(const wf_sources *sources) {
    for (size_t i = 0; sources->features && i < sources->count; i++) {
        uint32_t feature = sources->features[i];
        if (feature >= sources->feature_count || (i > 0 && feature < sources->features[i - 1])) {
            PyErr_SetString(PyExc_ValueError, "the sources' features must be in order, and exist");
            return false;
        }
    }
    return true;
}

bool read_sources_tuple(PyObject *tuple, const handle *map, node_list *nodes, wf_sources *sources) {
    PyObject *packed = NULL;
    PyObject *start_costs = NULL;
    PyObject *features = NULL;
    PyObject *ids = NULL;
    Py_ssize_t feature_count = 0;
    if (!PyArg_ParseTuple(tuple, "OOOnO", &packed, &start_costs, &features, &feature_count, &ids) ||
        !read_nodes(packed, map, nodes)) {
        return false;
    }
    sources->count = nodes->count;
    sources->nodes = (wf_node *)nodes->items;
    sources->feature_count = features == Py_None ? nodes->count : (size_t)feature_count;
    return read_items(start_costs, nodes->count, sizeof(double), &sources->start_costs) &&
           read_items(features, nodes->count, sizeof(uint32_t), &sources->features) &&
           check_features(sources) && read_ids(ids, sources->feature_count, &sources->ids);
}

/* ---- Covering ---- */

static bool check_parts(const wf_shapes *shapes, size_t position_count) {
    for (size_t i = 0; i < shapes->part_count; i++) {
        const wf_part *part = &shapes->parts[i];
        if (part->first > position_count || part->count > position_count - part->first ||
            part->feature >= shapes->feature_count) {
            PyErr_SetString(PyExc_ValueError, "a part lies outside its shapes");
            return false;
        }
    }
    return true;
}

int to_shapes(PyObject *tuple, wf_shapes *shapes) {
    Py_ssize_t position_bytes = 0;
    Py_ssize_t part_bytes = 0;
    Py_ssize_t feature_count = 0;
    if (!PyArg_ParseTuple(tuple, "y#y#ns", &shapes->positions, &position_bytes, &shapes->parts,
                          &part_bytes, &feature_count, &shapes->crs)) {
        return false;
    }
    shapes->part_count = (size_t)part_bytes / sizeof(wf_part);
    shapes->feature_count = (size_t)feature_count;
    return check_parts(shapes, (size_t)position_bytes / sizeof(wf_position));
}

static PyObject *cover(MODULE, PyObject *args) {
    handle *map = NULL;
    wf_shapes shapes = {0};
    wf_read_options options = wf_read_defaults();
    if (!PyArg_ParseTuple(args, "O&O&|d", to_map, &map, to_shapes, &shapes, &options.snap)) {
        return NULL;
    }
    library_call call;
    wf_sources *covered = NULL;
    /* A graph keeps how far a point may be from its node, and an earlier call may have set that. */
    bool is_graph = map->info.kind != WF_GRID;
    wf_status status = is_graph ? call_begin(&call, map, WRITE) : call_begin_io(&call, map);
    if (status == WF_OK && is_graph) {
        status = wf_dataset_choose(map->dataset, &options, &call.error);
    }
    if (status == WF_OK) {
        status = wf_shapes_cover(map->dataset, &shapes, &covered, &call.error);
    }
    PyObject *result = call_end(&call, status) && covered ? copy_sources(covered) : NULL;
    wf_sources_free(covered);
    return result;
}

/* ---- Isochrones ---- */

typedef struct isochrone_request {
    handle *map;
    wf_reach reach;
    const double *levels;
    size_t level_count;
    const char *path;
} isochrone_request;

bool read_reach(PyObject *tuple, const handle *map, wf_reach *reach) {
    PyObject *from = NULL;
    PyObject *to = NULL;
    return PyArg_ParseTuple(tuple, "OO", &from, &to) &&
           read_items(from, map->info.node_count, sizeof(double), &reach->from) &&
           read_items(to, map->info.node_count, sizeof(double), &reach->to);
}

/* From the arguments (map, reach, levels) and optionally a path. */
static bool read_request(PyObject *args, isochrone_request *request) {
    PyObject *reach = NULL;
    Py_ssize_t size = 0;
    *request = (isochrone_request){.path = ""};
    bool parsed = PyArg_ParseTuple(args, "O&Oy#|y", to_map, &request->map, &reach, &request->levels,
                                   &size, &request->path);
    request->level_count = (size_t)size / sizeof(double);
    return parsed && read_reach(reach, request->map, &request->reach);
}

static PyObject *copy_shapes(const wf_shapes *shapes) {
    size_t positions = 0;
    for (size_t i = 0; i < shapes->part_count; i++) {
        size_t end = shapes->parts[i].first + shapes->parts[i].count;
        positions = end > positions ? end : positions;
    }
    return Py_BuildValue("NN", copy_items(shapes->positions, positions, sizeof(wf_position)),
                         copy_items(shapes->parts, shapes->part_count, sizeof(wf_part)));
}

PyObject *end_with_shapes(library_call *call, wf_status status, wf_shapes *shapes) {
    PyObject *result = call_end(call, status) && shapes ? copy_shapes(shapes) : NULL;
    wf_shapes_free(shapes);
    return result;
}

static PyObject *trace_isochrones(MODULE, PyObject *args) {
    isochrone_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_shapes *areas = NULL;
    wf_status status = call_begin_io(&call, request.map);
    if (status == WF_OK) {
        status = wf_isochrones_trace(request.map->dataset, request.reach, request.levels,
                                     request.level_count, &areas, &call.error);
    }
    return end_with_shapes(&call, status, areas);
}

static PyObject *write_isochrones(MODULE, PyObject *args) {
    isochrone_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, request.map);
    if (status == WF_OK) {
        status = wf_write_isochrones(request.map->dataset, request.path, request.reach,
                                     request.levels, request.level_count, &call.error);
    }
    return call_end_none(&call, status);
}

/* ---- Catchments ---- */

typedef struct catchment_request {
    handle *map;
    wf_catchments catchments;
    const char *path;
} catchment_request;

/* From the arguments (map, Catchments of _core.pyi) and optionally a path. */
static bool read_catchments(PyObject *args, catchment_request *request) {
    wf_catchments *catchments = &request->catchments;
    PyObject *labels = NULL;
    PyObject *reach = NULL;
    Py_ssize_t count = 0;
    *request = (catchment_request){.path = ""};
    bool parsed = PyArg_ParseTuple(args, "O&(sSnOd)|y", to_map, &request->map, &catchments->name,
                                   &labels, &count, &reach, &catchments->limit, &request->path);
    catchments->count = (size_t)count;
    return parsed && read_reach(reach, request->map, &catchments->reach) &&
           read_items(labels, request->map->info.node_count, sizeof(uint32_t), &catchments->labels);
}

static PyObject *trace_catchments(MODULE, PyObject *args) {
    catchment_request request;
    if (!read_catchments(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_shapes *lines = NULL;
    wf_status status = call_begin_io(&call, request.map);
    if (status == WF_OK) {
        status =
            wf_catchments_trace(request.map->dataset, &request.catchments, &lines, &call.error);
    }
    return end_with_shapes(&call, status, lines);
}

static PyObject *write_catchments(MODULE, PyObject *args) {
    catchment_request request;
    if (!read_catchments(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, request.map);
    if (status == WF_OK) {
        status = wf_write_catchments(request.map->dataset, request.path, &request.catchments,
                                     &call.error);
    }
    return call_end_none(&call, status);
}

PyMethodDef shape_functions[] = {
    FUNCTION(trace_catchments, METH_VARARGS),
    FUNCTION(write_catchments, METH_VARARGS),
    FUNCTION(cover, METH_VARARGS),
    FUNCTION(trace_isochrones, METH_VARARGS),
    FUNCTION(write_isochrones, METH_VARARGS),
    {0},
};
