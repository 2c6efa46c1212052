/* Replanners. */
#include "slices.h"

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
    if (status == WF_OK) {
        status = set(subject->replanner, node, &call.error);
    }
    return call_end_none(&call, status);
}

static PyObject *set_start(MODULE, PyObject *args) {
    return set_end(args, wf_replanner_set_start);
}

static PyObject *set_goal(MODULE, PyObject *args) {
    return set_end(args, wf_replanner_set_goal);
}

/* The new handle takes the replanner over, since other threads read a handle's map unlocked. */
static PyObject *carry_over(MODULE, PyObject *args) {
    handle *subject = NULL;
    handle made = {.kind = REPLANNER};
    if (!PyArg_ParseTuple(args, "O&O&", to_replanner, &subject, to_map, &made.parent)) {
        return NULL;
    }
    const handle *source = subject->parent->parent ? subject->parent->parent : subject->parent;
    library_call call;
    wf_status status = call_begin(&call, subject, WRITE);
    if (status == WF_OK && made.parent->parent != source) {
        status = call_refuse(&call, "these stops are on another graph");
    }
    if (status == WF_OK) {
        status = wf_replanner_carry_over(subject->replanner, made.parent->map, &call.error);
    }
    if (status == WF_OK) {
        made.replanner = subject->replanner;
        subject->replanner = NULL;
    }
    return call_end_handle(&call, status, made);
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
    bool more = status == WF_OK;
    while (more) {
        uint64_t earlier = route.expanded;
        wf_replanner_set_budget(subject->replanner, next_slice(&left));
        status = wf_replan(subject->replanner, &route, &changed, &call.error);
        route.expanded += earlier;
        more = slice_follows(&call, status, left);
    }
    PyObject *answer = call_end_route(&call, status, &route);
    return answer ? Py_BuildValue("NN", answer, PyBool_FromLong(changed)) : NULL;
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
    if (!call_end(&call, status)) {
        return NULL;
    }
    return Py_BuildValue("ddN", found.g, found.rhs, PyBool_FromLong(found.from_goal));
}

PyMethodDef replan_functions[] = {
    FUNCTION(replanner_create, METH_VARARGS),
    FUNCTION(set_start, METH_VARARGS),
    FUNCTION(set_goal, METH_VARARGS),
    FUNCTION(plan, METH_VARARGS),
    FUNCTION(estimates, METH_VARARGS),
    FUNCTION(carry_over, METH_VARARGS),
    {0},
};
