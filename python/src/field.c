/* Distance fields. */
#include "binding.h"

/* Ends a compute or an update, and returns its status. */
static PyObject *end_computing(library_call *call, wf_status status, handle *subject) {
    if (status == WF_OK || status == WF_START_BLOCKED) {
        catch_up(subject);
    }
    return call_end(call, status) ? PyLong_FromLong(status) : NULL;
}

static PyObject *field_compute(MODULE, PyObject *args) {
    handle *subject = NULL;
    PyObject *nodes = NULL;
    PyObject *start_costs = NULL;
    PyObject *progress = NULL;
    node_list sources;
    wf_field_options options = wf_field_defaults();
    if (!PyArg_ParseTuple(args, "O&OOidO|i", to_field, &subject, &nodes, &start_costs,
                          &options.direction, &options.max_cost, &progress, &options.algorithm) ||
        !read_nodes(nodes, subject, &sources) ||
        !read_items(start_costs, sources.count, sizeof(double), &options.start_costs)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, WRITE);
    options.monitor = call_monitor(&call, progress);
    if (status == WF_OK) {
        status =
            wf_field_compute(subject->field, sources.items, sources.count, &options, &call.error);
    }
    return end_computing(&call, status, subject);
}

static PyObject *field_update(MODULE, PyObject *capsule) {
    handle *subject = handle_of(capsule, FIELD);
    if (!subject) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, WRITE);
    if (status == WF_OK) {
        status = wf_field_update(subject->field, &call.error);
    }
    return end_computing(&call, status, subject);
}

static PyObject *field_summary(MODULE, PyObject *capsule) {
    handle *subject = handle_of(capsule, FIELD);
    if (!subject) {
        return NULL;
    }
    library_call call;
    wf_field_summary summary = {0};
    wf_status status = call_begin(&call, subject, READ);
    if (status == WF_OK) {
        summary = wf_field_summarize(subject->field);
    }
    if (!call_end(&call, status)) {
        return NULL;
    }
    return Py_BuildValue("nd", (Py_ssize_t)summary.reached, summary.max);
}

/* ---- An item for each node of the map ---- */

static PyObject *field_distances(MODULE, PyObject *capsule) {
    handle *subject = handle_of(capsule, FIELD);
    double *distances = NULL;
    PyObject *array = subject ? new_layer(subject, "f8", &distances) : NULL;
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, READ);
    if (status == WF_OK) {
        wf_field_distances(subject->field, distances);
    }
    return keep_if(call_end(&call, status), array);
}

/* Nodes and indices are below 2^31, and "none" reads as -1. */
static PyObject *indices(PyObject *capsule,
                         wf_status (*fill)(const wf_field *, uint32_t *, wf_error *)) {
    handle *subject = handle_of(capsule, FIELD);
    uint32_t *items = NULL;
    PyObject *array = subject ? new_layer(subject, "i4", &items) : NULL;
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, READ);
    if (status == WF_OK) {
        status = fill(subject->field, items, &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *field_directions(MODULE, PyObject *capsule) {
    return indices(capsule, wf_field_directions);
}

static PyObject *field_nearest(MODULE, PyObject *capsule) {
    return indices(capsule, wf_field_nearest);
}

/* ---- Chosen nodes ---- */

/* Reads the arguments (field, nodes), and makes an array with an item for each node. */
static PyObject *new_answers(PyObject *args, handle **subject, node_list *nodes, const char *dtype,
                             void *data) {
    PyObject *object = NULL;
    if (!PyArg_ParseTuple(args, "O&O", to_field, subject, &object) ||
        !read_nodes(object, *subject, nodes)) {
        return NULL;
    }
    return new_array(nodes->count, dtype, data);
}

static PyObject *field_distance(MODULE, PyObject *args) {
    handle *subject = NULL;
    node_list nodes;
    double *distances = NULL;
    PyObject *array = new_answers(args, &subject, &nodes, "f8", &distances);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, READ);
    for (size_t i = 0; status == WF_OK && i < nodes.count; i++) {
        distances[i] = wf_field_distance(subject->field, nodes.items[i]);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *field_next(MODULE, PyObject *args) {
    handle *subject = NULL;
    node_list nodes;
    wf_node *next = NULL;
    PyObject *array = new_answers(args, &subject, &nodes, "u4", &next);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, READ);
    /* The library's answer for a field that is behind would read as "unreached". */
    if (status == WF_OK && is_behind(subject)) {
        status = call_refuse(&call, "the map has been edited since; update the field first");
    }
    for (size_t i = 0; status == WF_OK && i < nodes.count; i++) {
        next[i] = wf_field_next(subject->field, nodes.items[i]);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *field_route(MODULE, PyObject *args) {
    handle *subject = NULL;
    wf_node node = 0;
    int shape = 0;
    if (!PyArg_ParseTuple(args, "O&Ii", to_field, &subject, &node, &shape)) {
        return NULL;
    }
    library_call call;
    wf_route route;
    wf_status status = call_begin(&call, subject, WRITE);
    if (status == WF_OK) {
        status = wf_field_route(subject->field, node, shape, &route, &call.error);
    }
    return call_end_route(&call, status, &route);
}

PyMethodDef field_functions[] = {
    FUNCTION(field_compute, METH_VARARGS),  FUNCTION(field_update, METH_O),
    FUNCTION(field_summary, METH_O),        FUNCTION(field_distances, METH_O),
    FUNCTION(field_directions, METH_O),     FUNCTION(field_nearest, METH_O),
    FUNCTION(field_distance, METH_VARARGS), FUNCTION(field_next, METH_VARARGS),
    FUNCTION(field_route, METH_VARARGS),    {0},
};
