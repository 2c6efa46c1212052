/* Siting, on a map or from a cost matrix. */
#include "binding.h"

_Static_assert(sizeof(wf_assignment) == 32, "ASSIGNMENT in _siting.py");

/* The options, with the Python objects behind them. */
typedef struct site_request {
    wf_site_options options;
    PyObject *surface;
    PyObject *progress;
    node_list existing;
} site_request;

/* `places` stands for whatever the barns are chosen from: the map, or the matrix's columns. */
static bool read_request(PyObject *tuple, const handle *places, site_request *request) {
    wf_site_options *options = &request->options;
    *options = wf_site_defaults();
    Py_ssize_t barns = 0;
    PyObject *allowed = NULL;
    PyObject *existing = NULL;
    int surface = 0;
    if (!PyArg_ParseTuple(tuple, "indiOOddipO", &options->objective, &barns, &options->within,
                          &options->direction, &allowed, &existing, &options->gap,
                          &options->time_limit, &options->threads, &surface, &request->progress) ||
        !read_items(allowed, places->info.node_count, 1, &options->allowed) ||
        !read_nodes(existing, places, &request->existing)) {
        return false;
    }
    options->barns = barns;
    options->existing = request->existing.items;
    options->existing_count = request->existing.count;
    request->surface = surface ? new_layer(places, "f8", &options->surface) : Py_NewRef(Py_None);
    return request->surface != NULL;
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

/* A SitingAnswer of _core.pyi. */
static PyObject *copy_siting(const wf_siting *siting, PyObject *surface) {
    Py_ssize_t site_bytes = (Py_ssize_t)(siting->site_count * sizeof *siting->sites);
    Py_ssize_t farm_bytes = (Py_ssize_t)(siting->farm_count * sizeof *siting->farms);
    return Py_BuildValue("sdddiy#ny#O", wf_siting_status_name(siting), siting->total, siting->bound,
                         siting->gap, siting->stopped, (const char *)siting->sites, site_bytes,
                         (Py_ssize_t)siting->new_count, (const char *)siting->farms, farm_bytes,
                         surface);
}

/* An exception that stopped the search comes back beside the best answer so far. */
static PyObject *finish(library_call *call, wf_status status, wf_siting *siting,
                        const site_request *request) {
    PyObject *result = NULL;
    call_end(call, status);
    if (siting) {
        PyObject *exception = take_exception();
        result =
            Py_BuildValue("NNN", copy_siting(siting, request->surface),
                          copy_items(siting->forced, siting->site_count, sizeof(bool)), exception);
    }
    wf_siting_free(siting);
    Py_DECREF(request->surface);
    return result;
}

static PyObject *site(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *places = NULL;
    PyObject *weights = NULL;
    PyObject *tuple = NULL;
    if (!PyArg_ParseTuple(args, "O&OOO", to_map, &map, &places, &weights, &tuple)) {
        return NULL;
    }
    node_list nodes = {.count = map->info.node_count};
    wf_farms farms = {0};
    site_request request;
    if ((places != Py_None && !read_nodes(places, map, &nodes)) ||
        !read_items(weights, nodes.count, sizeof(double), &farms.weights) ||
        !read_request(tuple, map, &request)) {
        return NULL;
    }
    farms.nodes = nodes.items;
    farms.count = nodes.count;
    library_call call;
    wf_siting *siting = NULL;
    wf_status status = call_begin(&call, map, READ);
    request.options.monitor = call_monitor(&call, request.progress);
    if (status == WF_OK) {
        status = wf_site(map->map, &farms, &request.options, &siting, &call.error);
    }
    return finish(&call, status, siting, &request);
}

static PyObject *site_matrix(MODULE, PyObject *args) {
    PyObject *costs = NULL;
    unsigned int rows = 0;
    unsigned int columns = 0;
    PyObject *weights = NULL;
    PyObject *tuple = NULL;
    if (!PyArg_ParseTuple(args, "SIIOO", &costs, &rows, &columns, &weights, &tuple)) {
        return NULL;
    }
    wf_cost_matrix matrix = {.farm_count = rows, .site_count = columns};
    const handle candidates = {.info = {.kind = WF_POINTS, .node_count = columns}};
    site_request request;
    if (!read_items(costs, (size_t)rows * columns, sizeof(double), &matrix.costs) ||
        !read_items(weights, rows, sizeof(double), &matrix.weights) ||
        !read_request(tuple, &candidates, &request)) {
        return NULL;
    }
    library_call call;
    wf_siting *siting = NULL;
    call_begin(&call, NULL, READ);
    request.options.monitor = call_monitor(&call, request.progress);
    wf_status status = wf_site_matrix(&matrix, &request.options, &siting, &call.error);
    return finish(&call, status, siting, &request);
}

/* ---- A siting on its map ---- */

bool read_siting(PyObject *tuple, const handle *map, wf_siting *siting) {
    PyObject *site_bytes = NULL;
    Py_ssize_t new_count = 0;
    Py_ssize_t size = 0;
    node_list sites;
    *siting = (wf_siting){0};
    if (!PyArg_ParseTuple(tuple, "dSny#idi", &siting->total, &site_bytes, &new_count,
                          &siting->farms, &size, &siting->objective, &siting->within,
                          &siting->direction) ||
        !read_nodes(site_bytes, map, &sites)) {
        return false;
    }
    siting->sites = (wf_node *)sites.items;
    siting->site_count = sites.count;
    siting->new_count = new_count;
    siting->farm_count = (size_t)size / sizeof *siting->farms;
    return true;
}

static PyObject *catchments(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *tuple = NULL;
    wf_siting siting;
    if (!PyArg_ParseTuple(args, "O&O", to_map, &map, &tuple) || !read_siting(tuple, map, &siting)) {
        return NULL;
    }
    uint32_t *labels = NULL;
    PyObject *array = new_layer(map, "i4", &labels);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_siting_catchments(map->map, &siting, labels, &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *siting_routes(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *tuple = NULL;
    wf_shape shape = WF_CELLS;
    wf_siting siting;
    if (!PyArg_ParseTuple(args, "O&Oi", to_map, &map, &tuple, &shape) ||
        !read_siting(tuple, map, &siting)) {
        return NULL;
    }
    library_call call;
    wf_route *routes = NULL;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_siting_routes(map->map, &siting, shape, &routes, &call.error);
    }
    PyObject *list = call_end(&call, status) ? copy_routes(routes, siting.farm_count) : NULL;
    wf_routes_free(routes, siting.farm_count);
    return list;
}

PyMethodDef site_functions[] = {
    FUNCTION(catchments, METH_VARARGS),
    FUNCTION(siting_routes, METH_VARARGS),
    FUNCTION(site, METH_VARARGS),
    FUNCTION(site_matrix, METH_VARARGS),
    {0},
};
