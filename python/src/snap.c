/* Moving points off walls. */
#include "binding.h"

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

/* A new array of the nodes in a tuple, or an empty one for NULL, which `sources` then stands for.
 */
static PyObject *new_sources(PyObject *tuple, const handle *map, wf_sources *sources) {
    node_list asked = {.items = &asked.single};
    *sources = (wf_sources){0};
    if (tuple && !read_sources_tuple(tuple, map, &asked, sources)) {
        return NULL;
    }
    PyMem_Free((void *)sources->ids);
    sources->ids = NULL;
    return new_nodes(&asked, &sources->nodes);
}

/* For each feature with stranded nodes, its index and whether it still has a node to start from. */
static PyObject *list_stranded(const wf_standing *standings, size_t count) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        if (standings[i].stranded == 0) {
            continue;
        }
        bool partly = standings[i].free + standings[i].moved > 0;
        PyObject *entry = Py_BuildValue("nN", (Py_ssize_t)i, PyBool_FromLong(partly));
        if (!entry || PyList_Append(list, entry) < 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(entry);
    }
    return list;
}

static PyObject *snap_sources(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *asked_sources = NULL;
    PyObject *asked_targets = NULL;
    double radius = 0;
    if (!PyArg_ParseTuple(args, "O&dO|O", to_map, &map, &radius, &asked_sources, &asked_targets)) {
        return NULL;
    }
    wf_sources sources;
    wf_sources targets;
    PyObject *source_array = new_sources(asked_sources, map, &sources);
    if (!source_array) {
        return NULL;
    }
    PyObject *target_array = new_sources(asked_targets, map, &targets);
    size_t count = sources.feature_count + targets.feature_count;
    wf_standing *standings = target_array ? PyMem_Calloc(count, sizeof *standings) : NULL;
    if (!standings) {
        Py_DECREF(source_array);
        Py_XDECREF(target_array);
        return PyErr_Occurred() ? NULL : PyErr_NoMemory();
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_sources_snap(map->map, &sources, asked_targets ? &targets : NULL, radius,
                                 standings, &call.error);
    }
    PyObject *stranded = call_end(&call, status) ? list_stranded(standings, count) : NULL;
    PyMem_Free(standings);
    return Py_BuildValue("NNN", source_array, target_array, stranded);
}

/* A new array of the nodes in `object`, which `places` then stands for. */
static PyObject *new_places(PyObject *object, const handle *map, wf_places *places) {
    node_list asked;
    if (!read_nodes(object, map, &asked)) {
        return NULL;
    }
    *places = (wf_places){.count = asked.count};
    return new_nodes(&asked, &places->nodes);
}

static PyObject *snap_places(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *asked_farms = NULL;
    PyObject *asked_barns = NULL;
    double radius = 0;
    if (!PyArg_ParseTuple(args, "O&OOd", to_map, &map, &asked_farms, &asked_barns, &radius)) {
        return NULL;
    }
    wf_places farms;
    wf_places barns;
    PyObject *farm_array = new_places(asked_farms, map, &farms);
    if (!farm_array) {
        return NULL;
    }
    PyObject *both = Py_BuildValue("NN", farm_array, new_places(asked_barns, map, &barns));
    if (!both) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_places_snap(map->map, &farms, &barns, radius, &call.error);
    }
    return keep_if(call_end(&call, status), both);
}

PyMethodDef snap_functions[] = {
    FUNCTION(snap, METH_VARARGS),
    FUNCTION(snap_sources, METH_VARARGS),
    FUNCTION(snap_places, METH_VARARGS),
    {0},
};
