/* The ways to name a node: by id, by world coordinates, and by row and column. */
#include "binding.h"

/* ---- Ids ---- */

static PyObject *copy_id(const void *dataset, size_t node) {
    wf_point_buffer buffer;
    return copy_text(wf_node_id(dataset, (wf_node)node, &buffer));
}

static PyObject *copy_stop_id(const void *context, size_t stop) {
    const handle *map = context;
    return copy_id(map->dataset, map->parent->info.node_count + stop);
}

/* Of streets with stops, only those that their source lacks. */
static PyObject *copy_ids(const handle *map) {
    if (map->parent) {
        return copy_list(map->info.node_count - map->parent->info.node_count, copy_stop_id, map);
    }
    return copy_list(map->info.node_count, copy_id, map->dataset);
}

static PyObject *node_ids(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_ids);
}

/* A dataset's ids never change, so this takes no lock. */
static PyObject *find_id(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *id = NULL;
    if (!PyArg_ParseTuple(args, "O&s", to_map, &map, &id)) {
        return NULL;
    }
    return PyLong_FromUnsignedLong(wf_find_id(map->dataset, id));
}

/* ---- World coordinates ---- */

static PyObject *locate(MODULE, PyObject *args) {
    handle *map = NULL;
    int coords = 0;
    const char *positions = NULL;
    Py_ssize_t size = 0;
    double snap = 0;
    if (!PyArg_ParseTuple(args, "O&idy#", to_map, &map, &coords, &snap, &positions, &size)) {
        return NULL;
    }
    size_t count = (size_t)size / sizeof(wf_position);
    wf_node *nodes = NULL;
    PyObject *array = new_array(count, "u4", &nodes);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = wf_dataset_locate_within(
            map->dataset, coords, snap, (const wf_position *)positions, count, nodes, &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *positions(MODULE, PyObject *args) {
    handle *map = NULL;
    int coords = 0;
    PyObject *object = NULL;
    node_list nodes;
    wf_position *found = NULL;
    if (!PyArg_ParseTuple(args, "O&iO", to_map, &map, &coords, &object) ||
        !read_nodes(object, map, &nodes)) {
        return NULL;
    }
    PyObject *array = new_table(nodes.count, 2, "f8", &found);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = wf_dataset_positions(map->dataset, coords, nodes.items, nodes.count, found,
                                      &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

/* ---- Rows and columns ---- */

static PyObject *copy_indices(const wf_node *nodes, size_t count) {
    int64_t *indices = NULL;
    PyObject *array = new_array(count, "i8", &indices);
    for (size_t i = 0; array && i < count; i++) {
        indices[i] = nodes[i];
    }
    return array;
}

static PyObject *copy_cells(const wf_node *nodes, size_t count, unsigned int width) {
    int64_t(*rows)[2] = NULL;
    PyObject *array = new_table(count, 2, "i8", &rows);
    for (size_t i = 0; array && i < count; i++) {
        rows[i][0] = nodes[i] / width;
        rows[i][1] = nodes[i] % width;
    }
    return array;
}

/* NumPy's divmod and stack would take longer than a short search does. A graph has the width 0. */
static PyObject *cells(MODULE, PyObject *args) {
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    unsigned int width = 0;
    if (!PyArg_ParseTuple(args, "y#I", &bytes, &size, &width)) {
        return NULL;
    }
    const wf_node *nodes = (const wf_node *)bytes;
    size_t count = (size_t)size / sizeof *nodes;
    return width ? copy_cells(nodes, count, width) : copy_indices(nodes, count);
}

PyMethodDef point_functions[] = {
    FUNCTION(node_ids, METH_O),     FUNCTION(find_id, METH_VARARGS),
    FUNCTION(locate, METH_VARARGS), FUNCTION(positions, METH_VARARGS),
    FUNCTION(cells, METH_VARARGS),  {0},
};
