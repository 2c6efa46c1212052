/* The files that go with a map: places, sources, allowed land and queries. The dataset remembers
 * each, so these lock it for writing. */
#include "binding.h"

typedef struct file_request {
    handle *map;
    const char *path;
    wf_read_options options;
    int weighed; /* of places: they are farms */
} file_request;

static bool read_request(PyObject *args, file_request *request) {
    PyObject *tuple = NULL;
    request->weighed = 0;
    return PyArg_ParseTuple(args, "O&yO|p", to_map, &request->map, &request->path, &tuple,
                            &request->weighed) &&
           read_read_options(tuple, &request->options);
}

static wf_status begin_reading(library_call *call, const file_request *request) {
    wf_status status = call_begin(call, request->map, WRITE);
    if (status != WF_OK) {
        return status;
    }
    return wf_dataset_choose(request->map->dataset, &request->options, &call->error);
}

static bool end_reading(library_call *call, wf_status status, file_request *request) {
    if (status == WF_OK) {
        status = wf_dataset_check_choices(request->map->dataset, &call->error);
    }
    bool done = call_end(call, status);
    free_read_options(&request->options);
    return done;
}

static PyObject *read_places(MODULE, PyObject *args) {
    file_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_places *places = NULL;
    wf_status status = begin_reading(&call, &request);
    if (status == WF_OK && request.weighed) {
        status = wf_farms_read(request.map->dataset, request.path, &places, &call.error);
    } else if (status == WF_OK) {
        status = wf_places_read(request.map->dataset, request.path, &places, &call.error);
    }
    PyObject *result = NULL;
    if (end_reading(&call, status, &request) && places) {
        result = Py_BuildValue("NNN", copy_items(places->nodes, places->count, sizeof(wf_node)),
                               copy_items(places->weights, places->count, sizeof(double)),
                               copy_texts(places->ids, places->count));
    }
    wf_places_free(places);
    return result;
}

static PyObject *read_sources(MODULE, PyObject *args) {
    file_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_sources *sources = NULL;
    wf_status status = begin_reading(&call, &request);
    if (status == WF_OK) {
        status = wf_sources_read(request.map->dataset, request.path, &sources, &call.error);
    }
    bool done = end_reading(&call, status, &request);
    PyObject *result = done && sources ? copy_sources(sources) : NULL;
    wf_sources_free(sources);
    return result;
}

static PyObject *read_allowed(MODULE, PyObject *args) {
    file_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    const handle *map = request.map;
    library_call call;
    uint8_t *mask = NULL;
    wf_status status = begin_reading(&call, &request);
    /* On a point set, reading would replace the map under the objects that work on it. */
    if (status == WF_OK && map->info.kind == WF_POINTS) {
        status = call_refuse(&call, "a point set cannot gain nodes; give the farms and the "
                                    "candidates together to Graph.from_points");
    }
    if (status == WF_OK) {
        status = wf_allowed_read(map->dataset, request.path, &mask, &call.error);
    }
    PyObject *result =
        end_reading(&call, status, &request) ? copy_items(mask, map->info.node_count, 1) : NULL;
    free(mask);
    return result;
}

static PyObject *read_queries(MODULE, PyObject *args) {
    file_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_queries *queries = NULL;
    wf_status status = begin_reading(&call, &request);
    if (status == WF_OK) {
        status = wf_queries_read(request.map->dataset, request.path, &queries, &call.error);
    }
    if (queries && queries->edit_count > 0) {
        status = call_refuse(&call, "this scenario edits the map between its queries; replay it "
                                    "with the command `wayfield batch`");
    }
    PyObject *result = NULL;
    if (end_reading(&call, status, &request) && queries) {
        result = Py_BuildValue("NNN", copy_items(queries->starts, queries->count, sizeof(wf_node)),
                               copy_items(queries->goals, queries->count, sizeof(wf_node)),
                               copy_items(queries->expected, queries->count, sizeof(double)));
    }
    wf_queries_free(queries);
    return result;
}

PyMethodDef file_functions[] = {
    FUNCTION(read_places, METH_VARARGS),
    FUNCTION(read_sources, METH_VARARGS),
    FUNCTION(read_allowed, METH_VARARGS),
    FUNCTION(read_queries, METH_VARARGS),
    {0},
};
