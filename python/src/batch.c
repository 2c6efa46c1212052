/* Many routes at once, on the library's threads. */
#include "binding.h"

typedef struct batch_request {
    handle *subject;
    node_list starts;
    node_list goals;
    wf_route_options options;
    PyObject *progress;
} batch_request;

static bool read_request(PyObject *args, batch_request *request) {
    PyObject *capsule = NULL;
    PyObject *starts = NULL;
    PyObject *goals = NULL;
    if (!PyArg_ParseTuple(args, "OOOO&O", &capsule, &starts, &goals, to_route_options,
                          &request->options, &request->progress)) {
        return false;
    }
    request->subject = handle_of(capsule, BATCH);
    return request->subject && read_nodes(starts, request->subject, &request->starts) &&
           read_pairs(goals, request->subject, &request->starts, &request->goals);
}

static wf_status run(library_call *call, const batch_request *request, wf_batch_job job) {
    wf_status status = call_begin(call, request->subject, WRITE);
    if (status != WF_OK) {
        return status;
    }
    job.starts = request->starts.items;
    job.goals = request->goals.items;
    job.count = request->starts.count;
    job.monitor = call_monitor(call, request->progress);
    status = wf_batch_run(request->subject->batch, &job, &request->options, &call->error);
    /* Only Python, or a route that cannot be kept, stops a batch. */
    if (status == WF_INTERRUPTED && !call->raised) {
        return WF_NO_MEMORY;
    }
    return status;
}

static PyObject *batch_costs(MODULE, PyObject *args) {
    batch_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    wf_batch_job job = {0};
    PyObject *array = new_array(request.starts.count, "f8", &job.costs);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = run(&call, &request, job);
    return keep_if(call_end(&call, status), array);
}

static PyObject *batch_routes(MODULE, PyObject *args) {
    batch_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    size_t count = request.starts.count;
    wf_route *routes = NULL;
    if (wf_routes_create(count, &routes, NULL) != WF_OK) {
        return PyErr_NoMemory();
    }
    library_call call;
    wf_status status =
        run(&call, &request, (wf_batch_job){.on_route = wf_routes_keep, .context = routes});
    PyObject *list = call_end_routes(&call, status, routes, count);
    wf_routes_free(routes, count);
    return list;
}

PyMethodDef batch_functions[] = {
    FUNCTION(batch_costs, METH_VARARGS),
    FUNCTION(batch_routes, METH_VARARGS),
    {0},
};
