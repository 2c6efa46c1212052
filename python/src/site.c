/* Asking for sitings, on a map or from a cost matrix. */
#include "binding.h"

#include <math.h>

/* The options, with the Python objects behind them. */
typedef struct site_request {
    wf_site_options options;
    size_t count;    /* of sitings */
    bool range;      /* even if that is 1 */
    bool by_default; /* no number was given, and `options.barns` is that of the map's file, or 0 */
    PyObject *surface;
    PyObject *progress;
    node_list existing;

    wf_places farms;
    wf_places barns;
    wf_candidates candidates;

    /* These came as keywords, and so are refused where a column would only play no part. */
    int insists_on_loads;
    int insists_on_opening_costs;
} site_request;

/* From a BarnCounts of _core.pyi. */
static bool read_counts(PyObject *tuple, site_request *request) {
    Py_ssize_t barns = 0;
    Py_ssize_t range = 0;
    int by_default = 0;
    if (!PyArg_ParseTuple(tuple, "nnp", &barns, &range, &by_default)) {
        return false;
    }
    if (range < 0 || range > WF_MAX_BARNS + 1) {
        PyErr_Format(PyExc_ValueError, "a range of barns ends at %d or before", WF_MAX_BARNS);
        return false;
    }
    request->options.barns = barns < 0 ? WF_ANY_BARNS : (size_t)barns;
    request->range = range > 0;
    request->count = range > 0 ? (size_t)range : 1;
    request->by_default = by_default;
    return true;
}

/* From a Search of _core.pyi. */
static bool read_search(PyObject *tuple, site_request *request, int *surface) {
    wf_site_options *options = &request->options;
    return PyArg_ParseTuple(tuple, "iddiddipOi", &options->objective, &options->within,
                            &options->share, &options->direction, &options->gap,
                            &options->time_limit, &options->threads, surface, &request->progress,
                            &options->algorithm);
}

/* From a Demand of _core.pyi. */
static bool read_demand(PyObject *tuple, size_t count, site_request *request) {
    PyObject *weights = NULL;
    PyObject *loads = NULL;
    int only_loads = 0;
    wf_places *farms = &request->farms;
    if (!PyArg_ParseTuple(tuple, "OOppi", &weights, &loads, &request->insists_on_loads, &only_loads,
                          &request->options.cut_off)) {
        return false;
    }
    farms->count = count;
    farms->only_loads = only_loads;
    return read_items(weights, count, sizeof(double), &farms->weights) &&
           read_items(loads, count, sizeof(double), &farms->loads);
}

/* From a Supply of _core.pyi. */
static bool read_supply(PyObject *tuple, const handle *map, site_request *request) {
    wf_site_options *options = &request->options;
    wf_candidates *candidates = &request->candidates;
    size_t nodes = map->info.node_count;
    PyObject *allowed = NULL;
    PyObject *capacities = NULL;
    PyObject *opening_costs = NULL;
    PyObject *existing = NULL;
    PyObject *existing_capacities = NULL;
    if (!PyArg_ParseTuple(tuple, "OdOdOpSO", &allowed, &options->capacity, &capacities,
                          &options->opening_cost, &opening_costs,
                          &request->insists_on_opening_costs, &existing, &existing_capacities) ||
        !read_nodes(existing, map, &request->existing)) {
        return false;
    }
    wf_places *barns = &request->barns;
    barns->nodes = (wf_node *)request->existing.items;
    barns->count = request->existing.count;
    return read_items(allowed, nodes, 1, &candidates->allowed) &&
           read_items(capacities, nodes, sizeof(double), &candidates->capacities) &&
           read_items(opening_costs, nodes, sizeof(double), &candidates->opening_costs) &&
           read_items(existing_capacities, barns->count, sizeof(double), &barns->capacities);
}

/* From a SiteRequest of _core.pyi. For a matrix, `map` has a node for each column. */
static bool read_request(PyObject *tuple, const handle *map, size_t farms, site_request *request) {
    *request = (site_request){.options = wf_site_defaults()};
    PyObject *counts = NULL;
    PyObject *search = NULL;
    PyObject *demand = NULL;
    PyObject *supply = NULL;
    int surface = 0;
    if (!PyArg_ParseTuple(tuple, "OOOO", &counts, &search, &demand, &supply) ||
        !read_counts(counts, request) || !read_search(search, request, &surface) ||
        !read_demand(demand, farms, request) || !read_supply(supply, map, request)) {
        return false;
    }
    request->surface =
        surface ? new_layer(map, "f8", &request->options.surface) : Py_NewRef(Py_None);
    return request->surface != NULL;
}

/* The notes that this leaves go to a twin of the dataset, which other threads may be reading. */
static wf_status apply_columns(library_call *call, const handle *map, site_request *request) {
    wf_study study = {
        .farms = &request->farms, .existing = &request->barns, .candidates = &request->candidates};
    wf_dataset *twin = NULL;
    wf_status status = wf_dataset_wrap(map->map, NULL, NULL, &twin, &call->error);
    if (status == WF_OK) {
        status = wf_study_apply(twin, &study, &request->options, &call->error);
    }
    wf_dataset_free(twin);
    if (status == WF_INVALID && request->farms.only_loads) {
        return call_refuse(call, "the farms have loads but no weights, and no barn has a capacity; "
                                 "give capacities or weights, such as weights=1");
    }
    return status;
}

static wf_status settle_options(library_call *call, const handle *map, site_request *request) {
    wf_site_options *options = &request->options;
    wf_status status = apply_columns(call, map, request);
    if (request->insists_on_loads) {
        options->loads = request->farms.loads;
    }
    if (request->insists_on_opening_costs) {
        options->opening_costs = request->candidates.opening_costs;
    }
    if (request->by_default) {
        options->barns = wf_default_barns(options, options->barns);
    }
    return status;
}

/* Of `farms` on the map, or else of `matrix`. */
static wf_status solve(const handle *map, const wf_farms *farms, const wf_cost_matrix *matrix,
                       const site_request *request, wf_siting **sitings, wf_error *error) {
    const wf_site_options *options = &request->options;
    size_t most = options->barns + request->count - 1;
    if (farms) {
        return request->range ? wf_site_range(map->map, farms, options, most, sitings, error)
                              : wf_site(map->map, farms, options, sitings, error);
    }
    return request->range ? wf_site_matrix_range(matrix, options, most, sitings, error)
                          : wf_site_matrix(matrix, options, sitings, error);
}

/* The exception that is set, which it clears; None if there is none. */
static PyObject *take_exception(void) {
    PyObject *type = NULL;
    PyObject *value = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback) {
        PyException_SetTraceback(value, traceback);
    }
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return value ? value : Py_NewRef(Py_None);
}

/* Frees each siting once it is copied, so that a long range is not held twice. */
static PyObject *take_siting(const void *sitings, size_t index) {
    wf_siting **siting = (wf_siting **)sitings + index;
    PyObject *answer = copy_siting(*siting);
    wf_siting_free(*siting);
    *siting = NULL;
    return answer;
}

/* An exception that stopped the search comes back beside the best answers so far. */
static PyObject *answer(handle *map, const wf_farms *farms, const wf_cost_matrix *matrix,
                        site_request *request) {
    wf_siting **sitings = PyMem_Calloc(request->count, sizeof(wf_siting *));
    if (!sitings) {
        Py_DECREF(request->surface);
        return PyErr_NoMemory();
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    request->options.monitor = call_monitor(&call, request->progress);
    if (status == WF_OK) {
        status = settle_options(&call, map, request);
    }
    if (status == WF_OK) {
        status = solve(map, farms, matrix, request, sitings, &call.error);
    }
    call_end(&call, status);
    PyObject *result = NULL;
    if (sitings[0]) {
        PyObject *exception = take_exception();
        result = Py_BuildValue("NONNN", copy_list(request->count, take_siting, (void *)sitings),
                               request->surface, PyBool_FromLong(request->options.loads != NULL),
                               PyBool_FromLong(request->options.opening_costs != NULL), exception);
    }
    for (size_t i = 0; i < request->count; i++) {
        wf_siting_free(sitings[i]);
    }
    PyMem_Free((void *)sitings);
    Py_DECREF(request->surface);
    return result;
}

static PyObject *site(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *places = NULL;
    PyObject *tuple = NULL;
    if (!PyArg_ParseTuple(args, "O&OO", to_map, &map, &places, &tuple)) {
        return NULL;
    }
    node_list nodes = {.count = map->info.node_count};
    site_request request;
    if ((places != Py_None && !read_nodes(places, map, &nodes)) ||
        !read_request(tuple, map, nodes.count, &request)) {
        return NULL;
    }
    wf_farms farms = {nodes.count, nodes.items, request.farms.weights};
    return answer(map, &farms, NULL, &request);
}

static PyObject *site_matrix(MODULE, PyObject *args) {
    handle *columns = NULL;
    PyObject *costs = NULL;
    unsigned int rows = 0;
    PyObject *tuple = NULL;
    if (!PyArg_ParseTuple(args, "O&SIO", to_map, &columns, &costs, &rows, &tuple)) {
        return NULL;
    }
    wf_cost_matrix matrix = {.farm_count = rows, .site_count = columns->info.node_count};
    site_request request;
    if (!read_items(costs, rows * matrix.site_count, sizeof(double), &matrix.costs) ||
        !read_request(tuple, columns, rows, &request)) {
        return NULL;
    }
    matrix.weights = request.farms.weights;
    return answer(columns, NULL, &matrix, &request);
}

static PyObject *check_site_columns(MODULE, PyObject *args) {
    handle *columns = NULL;
    PyObject *costs = NULL;
    unsigned int rows = 0;
    if (!PyArg_ParseTuple(args, "O&SI", to_map, &columns, &costs, &rows)) {
        return NULL;
    }
    wf_cost_matrix matrix = {.farm_count = rows, .site_count = columns->info.node_count};
    if (!read_items(costs, rows * matrix.site_count, sizeof(double), &matrix.costs)) {
        return NULL;
    }
    library_call call;
    call_begin(&call, NULL, READ);
    return call_end_none(&call, wf_check_site_columns(columns->dataset, &matrix, &call.error));
}

PyMethodDef site_functions[] = {
    FUNCTION(check_site_columns, METH_VARARGS),
    FUNCTION(site, METH_VARARGS),
    FUNCTION(site_matrix, METH_VARARGS),
    {0},
};
