/* Single routes, and what the search for one explored. */
#include "slices.h"

static PyObject *finish_search(library_call *call, wf_status status, wf_searcher *searcher,
                               uint64_t left, wf_route *route) {
    while (slice_follows(call, status, left)) {
        status = wf_searcher_resume(searcher, next_slice(&left), route, &call->error);
    }
    return call_end_route(call, status, route);
}

static PyObject *find(MODULE, PyObject *const *args, Py_ssize_t count) {
    if (count != 4) {
        return PyErr_Format(PyExc_TypeError, "expected 4 arguments");
    }
    handle *subject = handle_of(args[0], SEARCHER);
    wf_node start = 0;
    node_list goals;
    wf_route_options options;
    if (!subject || !read_node(args[1], subject, &start) || !read_nodes(args[2], subject, &goals) ||
        !to_route_options(args[3], &options)) {
        return NULL;
    }
    uint64_t left = allow(options.budget);
    options.budget = next_slice(&left);
    library_call call;
    wf_route route;
    wf_status status = call_begin(&call, subject, WRITE);
    if (status == WF_OK) {
        status = wf_find_nearest(subject->searcher, start, goals.items, goals.count, &options,
                                 &route, &call.error);
    }
    return finish_search(&call, status, subject->searcher, left, &route);
}

static PyObject *resume(MODULE, PyObject *args) {
    PyObject *capsule = NULL;
    long long budget = 0;
    if (!PyArg_ParseTuple(args, "OL", &capsule, &budget)) {
        return NULL;
    }
    handle *subject = handle_of(capsule, SEARCHER);
    if (!subject) {
        return NULL;
    }
    uint64_t left = allow(budget);
    library_call call;
    wf_route route;
    wf_status status = call_begin(&call, subject, WRITE);
    if (status == WF_OK) {
        status = wf_searcher_resume(subject->searcher, next_slice(&left), &route, &call.error);
    }
    return finish_search(&call, status, subject->searcher, left, &route);
}

static PyObject *route_hint(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *answer = NULL;
    wf_route route;
    if (!PyArg_ParseTuple(args, "O&O", to_map, &map, &answer) || !read_route(answer, map, &route)) {
        return NULL;
    }
    const wf_map *source = inflated_from(map) ? map->parent->map : NULL;
    const char *hint = NULL;
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_route_hint(map->map, source, &route, &hint, &call.error);
    }
    return call_end(&call, status) ? copy_text(hint) : NULL;
}

static PyObject *explored_by(handle *subject) {
    uint8_t *explored = NULL;
    PyObject *array = subject ? new_layer(subject, "?", &explored) : NULL;
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, WRITE);
    memset(explored, 0, subject->info.node_count);
    if (status == WF_OK && subject->kind == SEARCHER) {
        wf_searcher_explored(subject->searcher, explored);
    } else if (status == WF_OK) {
        wf_replanner_explored(subject->replanner, explored);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *searcher_explored(MODULE, PyObject *capsule) {
    return explored_by(handle_of(capsule, SEARCHER));
}

static PyObject *replanner_explored(MODULE, PyObject *capsule) {
    return explored_by(handle_of(capsule, REPLANNER));
}

PyMethodDef search_functions[] = {
    FUNCTION(find, METH_FASTCALL),        FUNCTION(resume, METH_VARARGS),
    FUNCTION(route_hint, METH_VARARGS),   FUNCTION(searcher_explored, METH_O),
    FUNCTION(replanner_explored, METH_O), {0},
};
