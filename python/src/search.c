/* Single routes and replanning. A search runs in slices, so that Ctrl-C is seen between them. */
#include "binding.h"

/* Tens of milliseconds for the slowest engine. */
#define SLICE ((uint64_t)1 << 19)

/* The work that a budget allows, where 0 is no limit. */
static uint64_t allow(uint64_t budget) {
    return budget ? budget : UINT64_MAX;
}

static uint64_t next_slice(uint64_t *left) {
    uint64_t slice = *left < SLICE ? *left : SLICE;
    *left -= slice;
    return slice;
}

static bool slice_follows(library_call *call, wf_status status, uint64_t left) {
    return status == WF_OUT_OF_BUDGET && left > 0 && call_goes_on(call);
}

/* ---- Searchers ---- */

static PyObject *finish_search(library_call *call, wf_status status, wf_searcher *searcher,
                               uint64_t left, wf_route *route) {
    while (slice_follows(call, status, left)) {
        status = wf_searcher_resume(searcher, next_slice(&left), route, &call->error);
    }
    return call_unlock(call, call_rejoin(call, status) ? copy_route(route) : NULL);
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
    handle *subject =
        PyArg_ParseTuple(args, "OL", &capsule, &budget) ? handle_of(capsule, SEARCHER) : NULL;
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

/* ---- Replanners ---- */

static PyObject *replanner_create(MODULE, PyObject *args) {
    handle made = {.kind = REPLANNER};
    wf_node start = 0;
    wf_node goal = 0;
    int from_goal = 0;
    wf_replan_options options = wf_replan_defaults();
    if (!PyArg_ParseTuple(args, "O&IIiO&dp", to_map, &made.parent, &start, &goal,
                          &options.algorithm, to_route_options, &options.route, &options.margin,
                          &from_goal)) {
        return NULL;
    }
    options.from_goal = from_goal;
    library_call call;
    wf_status status = call_begin(&call, made.parent, READ);
    if (status == WF_OK) {
        status = wf_replanner_create(made.parent->map, start, goal, &options, &made.replanner,
                                     &call.error);
    }
    return call_end_handle(&call, status, made);
}

static PyObject *set_end(PyObject *args, wf_status (*set)(wf_replanner *, wf_node, wf_error *)) {
    handle *subject = NULL;
    wf_node node = 0;
    if (!read_subject_and_node(args, REPLANNER, &subject, &node)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, subject, WRITE);
    return call_end_none(&call,
                         status == WF_OK ? set(subject->replanner, node, &call.error) : status);
}

static PyObject *set_start(MODULE, PyObject *args) {
    return set_end(args, wf_replanner_set_start);
}

static PyObject *set_goal(MODULE, PyObject *args) {
    return set_end(args, wf_replanner_set_goal);
}

static PyObject *plan(MODULE, PyObject *args) {
    handle *subject = NULL;
    long long budget = 0;
    if (!PyArg_ParseTuple(args, "O&L", to_replanner, &subject, &budget)) {
        return NULL;
    }
    uint64_t left = allow(budget);
    library_call call;
    wf_route route = {0};
    bool changed = false;
    wf_status status = call_begin(&call, subject, WRITE);
    for (bool more = status == WF_OK; more; more = slice_follows(&call, status, left)) {
        uint64_t earlier = route.expanded;
        wf_replanner_set_budget(subject->replanner, next_slice(&left));
        status = wf_replan(subject->replanner, &route, &changed, &call.error);
        route.expanded += earlier;
    }
    return call_unlock(&call, call_rejoin(&call, status) ? Py_BuildValue("NN", copy_route(&route),
                                                                         PyBool_FromLong(changed))
                                                         : NULL);
}

static PyObject *estimates(MODULE, PyObject *args) {
    handle *subject = NULL;
    wf_node node = 0;
    if (!read_subject_and_node(args, REPLANNER, &subject, &node)) {
        return NULL;
    }
    library_call call;
    wf_estimates found = {0};
    wf_status status = call_begin(&call, subject, READ);
    if (status == WF_OK) {
        status = wf_replanner_estimates(subject->replanner, node, &found, &call.error);
    }
    return call_end(&call, status)
               ? Py_BuildValue("ddN", found.g, found.rhs, PyBool_FromLong(found.from_goal))
               : NULL;
}

static PyObject *replanner_explored(MODULE, PyObject *capsule) {
    return explored_by(handle_of(capsule, REPLANNER));
}

PyMethodDef search_functions[] = {
    FUNCTION(find, METH_FASTCALL),        FUNCTION(resume, METH_VARARGS),
    FUNCTION(searcher_explored, METH_O),  FUNCTION(replanner_create, METH_VARARGS),
    FUNCTION(set_start, METH_VARARGS),    FUNCTION(set_goal, METH_VARARGS),
    FUNCTION(plan, METH_VARARGS),         FUNCTION(estimates, METH_VARARGS),
    FUNCTION(replanner_explored, METH_O), {0},
};
