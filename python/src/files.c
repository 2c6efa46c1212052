/* The files that go with a map: places, sources, allowed land and queries. The dataset remembers
 * each, so these lock it for writing, or on streets borrow it. A table of costs comes in place of a
 * map. */
#include "binding.h"

typedef struct file_request {
    handle *map;
    const char *path;
    wf_read_options options;
    wf_cut_off cut_off; /* of farms */
    placing work;
} file_request;

static bool read_request(PyObject *args, file_request *request) {
    PyObject *tuple = NULL;
    request->cut_off = WF_SERVE_CUT_OFF;
    return PyArg_ParseTuple(args, "O&yO|i", to_map, &request->map, &request->path, &tuple,
                            &request->cut_off) &&
           read_read_options(tuple, &request->options);
}

static wf_status begin_reading(library_call *call, file_request *request) {
    wf_status status = begin_placing(call, request->map, &request->work);
    if (status != WF_OK) {
        return status;
    }
    return wf_dataset_choose(request->work.dataset, &request->options, &call->error);
}

static bool end_reading(library_call *call, wf_status status, file_request *request) {
    if (status == WF_OK) {
        status = wf_dataset_check_choices(request->work.dataset, &call->error);
    }
    bool done = call_end(call, status);
    free_read_options(&request->options);
    return done;
}

typedef enum place_kind { FARMS, BARNS, PLAIN_PLACES } place_kind;

static wf_status read_kind(place_kind kind, const file_request *request, wf_places **places,
                           wf_error *error) {
    wf_dataset *dataset = request->work.dataset;
    if (kind == FARMS) {
        return wf_farms_read_with(dataset, request->path, request->cut_off, places, error);
    }
    if (kind == BARNS && request->map->streets) {
        return wf_barns_read(dataset, request->path, places, error);
    }
    /* A point set must not gain nodes under the objects that work on it. */
    if (kind == BARNS) {
        return wf_barns_read_onto_nodes(dataset, request->path, places, error);
    }
    return wf_places_read(dataset, request->path, places, error);
}

static PyObject *read_any_places(place_kind kind, PyObject *args) {
    file_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_places *places = NULL;
    wf_status status = begin_reading(&call, &request);
    if (status == WF_OK) {
        status = read_kind(kind, &request, &places, &call.error);
    }
    PyObject *result = end_reading(&call, status, &request) && places ? copy_places(places) : NULL;
    wf_places_free(places);
    return end_placing(&request.work, result);
}

static PyObject *read_farms(MODULE, PyObject *args) {
    return read_any_places(FARMS, args);
}

static PyObject *read_barns(MODULE, PyObject *args) {
    return read_any_places(BARNS, args);
}

static PyObject *read_places(MODULE, PyObject *args) {
    return read_any_places(PLAIN_PLACES, args);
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
        status = wf_sources_read(request.work.dataset, request.path, &sources, &call.error);
    }
    bool done = end_reading(&call, status, &request);
    PyObject *result = done && sources ? copy_sources(sources) : NULL;
    wf_sources_free(sources);
    return end_placing(&request.work, result);
}

static PyObject *read_allowed(MODULE, PyObject *args) {
    file_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_candidates *candidates = NULL;
    wf_status status = begin_reading(&call, &request);
    if (status == WF_OK) {
        status = (request.map->streets ? wf_candidates_read : wf_candidates_read_onto_nodes)(
            request.work.dataset, request.path, &candidates, &call.error);
    }
    bool done = end_reading(&call, status, &request);
    PyObject *result =
        done && candidates ? copy_candidates(candidates, placed_node_count(&request.work)) : NULL;
    wf_candidates_free(candidates);
    return end_placing(&request.work, result);
}

/* `existing` may be NULL. */
static wf_status read_onto(wf_dataset *points, const char *existing, const char *allowed,
                           wf_places **barns, wf_candidates **candidates, wf_error *error) {
    wf_status status = existing ? wf_barns_read(points, existing, barns, error) : WF_OK;
    return status == WF_OK ? wf_candidates_read(points, allowed, candidates, error) : status;
}

/* Takes over the dataset, which has a map of its own. */
static PyObject *take_extended(wf_dataset *points, const wf_places *barns,
                               const wf_candidates *candidates) {
    handle made = {.kind = MAP, .loaded = true, .dataset = points};
    made.map = wf_dataset_map(points);
    made.info = wf_map_describe(made.map);
    return Py_BuildValue("NNN", handle_wrap(made), barns ? copy_places(barns) : Py_NewRef(Py_None),
                         copy_candidates(candidates, made.info.node_count));
}

/* A point set must not gain nodes under the objects that work on it, so this makes another. */
static PyObject *extend_point_set(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *barn_name = NULL;
    const char *existing = NULL;
    const char *allowed = NULL;
    if (!PyArg_ParseTuple(args, "O&Oy", to_map, &map, &barn_name, &allowed) ||
        (barn_name != Py_None && !PyArg_Parse(barn_name, "y", &existing))) {
        return NULL;
    }
    library_call call;
    wf_dataset *points = NULL;
    wf_places *barns = NULL;
    wf_candidates *candidates = NULL;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = wf_dataset_borrow(map->dataset, &points, &call.error);
    }
    if (status == WF_OK) {
        status = read_onto(points, existing, allowed, &barns, &candidates, &call.error);
    }
    bool done = call_end(&call, status) && candidates;
    PyObject *result = NULL;
    if (done && wf_dataset_map(points) != map->map) {
        result = take_extended(points, barns, candidates);
    } else {
        wf_dataset_free(points);
        result = done ? Py_NewRef(Py_None) : NULL;
    }
    wf_candidates_free(candidates);
    wf_places_free(barns);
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
        status = wf_queries_read(request.work.dataset, request.path, &queries, &call.error);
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
    return end_placing(&request.work, result);
}

/* The costs and the farms are copied, and the dataset of the sites is taken over. */
static PyObject *take_cost_table(wf_cost_table *table) {
    const wf_cost_matrix *matrix = &table->matrix;
    double *costs = NULL;
    PyObject *array = new_table(matrix->farm_count, matrix->site_count, "f8", &costs);
    if (!array) {
        return NULL;
    }
    memcpy(costs, matrix->costs, matrix->farm_count * matrix->site_count * sizeof *costs);
    handle sites = {.kind = MAP, .loaded = true, .dataset = table->dataset};
    sites.map = wf_dataset_map(sites.dataset);
    table->dataset = NULL;
    return Py_BuildValue("NNN", array, copy_places(table->farms), handle_wrap(sites));
}

static PyObject *read_matrix(MODULE, PyObject *args) {
    const char *path = NULL;
    const char *farms = NULL;
    PyObject *farm_name = NULL;
    PyObject *tuple = NULL;
    wf_read_options options;
    if (!PyArg_ParseTuple(args, "yOO", &path, &farm_name, &tuple) ||
        (farm_name != Py_None && !PyArg_Parse(farm_name, "y", &farms)) ||
        !read_read_options(tuple, &options)) {
        return NULL;
    }
    library_call call;
    wf_cost_table *table = NULL;
    wf_status status = call_begin_io(&call, NULL);
    if (status == WF_OK) {
        status = wf_cost_table_read(path, farms, &options, &table, &call.error);
    }
    if (status == WF_OK) {
        status = wf_dataset_check_choices(table->dataset, &call.error);
    }
    PyObject *result = call_end(&call, status) && table ? take_cost_table(table) : NULL;
    wf_cost_table_free(table);
    free_read_options(&options);
    return result;
}

PyMethodDef file_functions[] = {
    FUNCTION(read_farms, METH_VARARGS),
    FUNCTION(read_barns, METH_VARARGS),
    FUNCTION(read_matrix, METH_VARARGS),
    FUNCTION(read_places, METH_VARARGS),
    FUNCTION(read_sources, METH_VARARGS),
    FUNCTION(read_allowed, METH_VARARGS),
    FUNCTION(read_queries, METH_VARARGS),
    FUNCTION(extend_point_set, METH_VARARGS),
    {0},
};
