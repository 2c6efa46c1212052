/* Many routes at once, on the library's threads. */
#include "binding.h"

#include <stdatomic.h>

/* The threads that find routes may not touch Python, so they leave copies here. */
typedef struct collection {
    wf_route *routes;
    atomic_bool out_of_memory;
} collection;

static bool collect(void *context, size_t index, const wf_route *route) {
    collection *found = context;
    wf_node *nodes = NULL;
    if (route->count > 0) {
        nodes = malloc(route->count * sizeof *nodes);
        if (!nodes) {
            found->out_of_memory = true;
            return false;
        }
        memcpy(nodes, route->nodes, route->count * sizeof *nodes);
    }
    found->routes[index] = *route;
    found->routes[index].nodes = nodes;
    return true;
}

static PyObject *copy_collected(const void *routes, size_t index) {
    return copy_route((const wf_route *)routes + index);
}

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
    job.starts = request->starts.items;
    job.goals = request->goals.items;
    job.count = request->starts.count;
    job.monitor = call_monitor(call, request->progress);
    return status == WF_OK
               ? wf_batch_run(request->subject->batch, &job, &request->options, &call->error)
               : status;
}

static PyObject *batch_costs(MODULE, PyObject *args) {
    batch_request request;
    wf_batch_job job = {0};
    PyObject *array =
        read_request(args, &request) ? new_array(request.starts.count, "f8", &job.costs) : NULL;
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
    collection found = {.routes = PyMem_Calloc(count, sizeof(wf_route))};
    if (!found.routes) {
        return PyErr_NoMemory();
    }
    library_call call;
    wf_status status = run(&call, &request, (wf_batch_job){.on_route = collect, .context = &found});
    PyObject *list = call_end(&call, found.out_of_memory ? WF_NO_MEMORY : status)
                         ? copy_list(count, copy_collected, found.routes)
                         : NULL;
    for (size_t i = 0; i < count; i++) {
        free((void *)found.routes[i].nodes);
    }
    PyMem_Free(found.routes);
    return list;
}

PyMethodDef batch_functions[] = {
    FUNCTION(batch_costs, METH_VARARGS),
    FUNCTION(batch_routes, METH_VARARGS),
    {0},
};
