/* Nodes, options, arrays and routes, from the forms that Python gives them in. */
#include "binding.h"

static bool check_node(size_t node, const handle *subject) {
    if (node >= subject->info.node_count) {
        PyErr_Format(PyExc_ValueError, "node %zu is not on this map of %zu nodes", node,
                     subject->info.node_count);
        return false;
    }
    return true;
}

bool read_node(PyObject *number, const handle *subject, wf_node *node) {
    size_t value = PyLong_AsSize_t(number);
    if (value == (size_t)-1 && PyErr_Occurred()) {
        return false;
    }
    *node = (wf_node)value;
    return check_node(value, subject);
}

bool read_subject_and_node(PyObject *args, handle_kind kind, handle **subject, wf_node *node) {
    PyObject *capsule = NULL;
    PyObject *number = NULL;
    if (!PyArg_ParseTuple(args, "OO", &capsule, &number)) {
        return false;
    }
    *subject = handle_of(capsule, kind);
    return *subject && read_node(number, *subject, node);
}

bool read_nodes(PyObject *object, const handle *subject, node_list *nodes) {
    if (!PyBytes_Check(object)) {
        *nodes = (node_list){.items = &nodes->single, .count = 1};
        return read_node(object, subject, &nodes->single);
    }
    nodes->items = (const wf_node *)PyBytes_AsString(object);
    nodes->count = (size_t)PyBytes_Size(object) / sizeof(wf_node);
    for (size_t i = 0; i < nodes->count; i++) {
        if (!check_node(nodes->items[i], subject)) {
            return false;
        }
    }
    return true;
}

bool read_pairs(PyObject *object, const handle *subject, const node_list *first, node_list *nodes) {
    if (!read_nodes(object, subject, nodes)) {
        return false;
    }
    if (nodes->count != first->count) {
        PyErr_Format(PyExc_ValueError, "%zu points cannot be paired with %zu", first->count,
                     nodes->count);
        return false;
    }
    return true;
}

bool read_items(PyObject *bytes, size_t count, size_t size, void *items) {
    char *data = NULL;
    Py_ssize_t length = 0;
    if (bytes != Py_None && PyBytes_AsStringAndSize(bytes, &data, &length) != 0) {
        return false;
    }
    if (data && (size_t)length != count * size) {
        PyErr_Format(PyExc_ValueError, "expected %zu values, not %zu", count,
                     (size_t)length / size);
        return false;
    }
    memcpy(items, &data, sizeof data);
    return true;
}

bool read_array(PyObject *object, int type, Py_buffer *view, wf_array *array) {
    static const Py_ssize_t sizes[] = {[WF_FLOAT64] = 8, [WF_FLOAT32] = 4, [WF_INT64] = 8,
                                       [WF_INT32] = 4,   [WF_UINT16] = 2,  [WF_UINT8] = 1};
    if (PyObject_GetBuffer(object, view, PyBUF_C_CONTIGUOUS) != 0) {
        return false;
    }
    if (view->ndim != 2 || (size_t)type >= COUNT(sizes) || view->itemsize != sizes[type] ||
        view->shape[0] > INT_MAX || view->shape[1] > INT_MAX) {
        PyBuffer_Release(view);
        PyErr_Format(PyExc_ValueError, "a grid has rows and columns, at most %d of each",
                     WF_MAX_SIDE);
        return false;
    }
    *array = (wf_array){view->buf, (wf_type)type, (int)view->shape[1], (int)view->shape[0], 0};
    return true;
}

const char **read_texts(PyObject *tuple, size_t count) {
    if (PyTuple_Size(tuple) != (Py_ssize_t)count) {
        PyErr_Format(PyExc_ValueError, "expected %zu ids", count);
        return NULL;
    }
    const char **texts = PyMem_Calloc(count + 1, sizeof *texts);
    if (!texts) {
        PyErr_NoMemory();
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (!PyArg_Parse(PyTuple_GetItem(tuple, (Py_ssize_t)i), "s", &texts[i])) {
            PyMem_Free(texts);
            return NULL;
        }
    }
    return texts;
}

bool read_ids(PyObject *tuple, size_t count, const char ***ids) {
    *ids = NULL;
    if (tuple == Py_None) {
        return true;
    }
    *ids = read_texts(tuple, count);
    return *ids != NULL;
}

bool read_route(PyObject *answer, const handle *map, wf_route *route) {
    PyObject *bytes = NULL;
    PyObject *expanded = NULL;
    PyObject *edges = NULL;
    Py_ssize_t goal_index = 0;
    node_list nodes;
    *route = (wf_route){0};
    if (!PyArg_ParseTuple(answer, "idSIInOO", &route->status, &route->cost, &bytes, &route->start,
                          &route->goal, &goal_index, &expanded, &edges) ||
        !read_nodes(bytes, map, &nodes)) {
        return false;
    }
    route->nodes = nodes.items;
    route->count = nodes.count;
    route->goal_index = goal_index;
    return true;
}

wf_route *read_routes(PyObject *tuple, const handle *map, size_t *count) {
    *count = PyTuple_Size(tuple);
    wf_route *routes = PyMem_Calloc(*count, sizeof *routes);
    if (!routes) {
        PyErr_NoMemory();
        return NULL;
    }
    for (size_t i = 0; i < *count; i++) {
        if (!read_route(PyTuple_GetItem(tuple, (Py_ssize_t)i), map, &routes[i])) {
            PyMem_Free(routes);
            return NULL;
        }
    }
    return routes;
}

int to_route_options(PyObject *tuple, wf_route_options *options) {
    *options = wf_route_defaults();
    int partial = 0;
    long long budget = 0;
    int parsed = PyArg_ParseTuple(tuple, "iipddL", &options->algorithm, &options->shape, &partial,
                                  &options->snap, &options->max_cost, &budget);
    options->partial = partial;
    options->budget = (uint64_t)budget;
    return parsed;
}
