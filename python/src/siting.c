/* Sitings on their way to Python and back, and what is worked out from one. */
#include "binding.h"

_Static_assert(sizeof(wf_assignment) == 32, "ASSIGNMENT in _site_answer.py");

PyObject *copy_siting(const wf_siting *siting) {
    size_t sites = siting->site_count;
    return Py_BuildValue(
        "sdddiy#ny#NididNNndNd", wf_siting_status_name(siting), siting->total, siting->bound,
        siting->gap, siting->stopped, sites ? (const char *)siting->sites : "",
        (Py_ssize_t)(sites * sizeof *siting->sites), (Py_ssize_t)siting->new_count,
        (const char *)siting->farms, (Py_ssize_t)(siting->farm_count * sizeof *siting->farms),
        copy_items(siting->forced, sites, sizeof(bool)), siting->objective, siting->within,
        siting->direction, siting->opening_total, copy_items(siting->loads, sites, sizeof(double)),
        copy_items(siting->capacities, sites, sizeof(double)), (Py_ssize_t)siting->skipped_farms,
        siting->skipped_weight, copy_text(siting->reason.text), siting->shortfall);
}

bool read_siting(PyObject *tuple, const handle *map, wf_siting *siting) {
    const char *status = NULL;
    const char *reason = NULL;
    int stopped = 0;
    PyObject *site_bytes = NULL;
    PyObject *forced = NULL;
    PyObject *loads = NULL;
    PyObject *capacities = NULL;
    Py_ssize_t new_count = 0;
    Py_ssize_t farm_bytes = 0;
    Py_ssize_t skipped = 0;
    *siting = (wf_siting){0};
    if (!PyArg_ParseTuple(tuple, "sdddpSny#OididOOndsd", &status, &siting->total, &siting->bound,
                          &siting->gap, &stopped, &site_bytes, &new_count, &siting->farms,
                          &farm_bytes, &forced, &siting->objective, &siting->within,
                          &siting->direction, &siting->opening_total, &loads, &capacities, &skipped,
                          &siting->skipped_weight, &reason, &siting->shortfall)) {
        return false;
    }
    node_list on_map;
    if (map && !read_nodes(site_bytes, map, &on_map)) {
        return false;
    }
    size_t sites = (size_t)PyBytes_Size(site_bytes) / sizeof(wf_node);
    siting->sites = (wf_node *)PyBytes_AsString(site_bytes);
    siting->site_count = sites;
    siting->new_count = new_count;
    siting->farm_count = (size_t)farm_bytes / sizeof *siting->farms;
    siting->skipped_farms = skipped;
    siting->stopped = stopped;
    siting->optimal = strcmp(status, "optimal") == 0;
    snprintf(siting->reason.text, sizeof siting->reason.text, "%s", reason);
    return read_items(forced, sites, sizeof(bool), &siting->forced) &&
           read_items(loads, sites, sizeof(double), &siting->loads) &&
           read_items(capacities, sites, sizeof(double), &siting->capacities);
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
    PyObject *list = call_end_routes(&call, status, routes, siting.farm_count);
    wf_routes_free(routes, siting.farm_count);
    return list;
}

static PyObject *siting_access(MODULE, PyObject *args) {
    PyObject *tuple = NULL;
    PyObject *weight_bytes = NULL;
    int before = 0;
    const double *weights = NULL;
    const double *levels = NULL;
    size_t count = 0;
    Py_ssize_t level_bytes = 0;
    wf_siting siting;
    if (!PyArg_ParseTuple(args, "OOpy#", &tuple, &weight_bytes, &before, &levels, &level_bytes) ||
        !read_levels(levels, level_bytes, &count) || !read_siting(tuple, NULL, &siting) ||
        !read_items(weight_bytes, siting.farm_count, sizeof(double), &weights)) {
        return NULL;
    }
    double *shares = NULL;
    PyObject *array = new_array(count, "f8", &shares);
    if (!array) {
        return NULL;
    }
    wf_access access =
        wf_siting_access(&siting, weights, before ? WF_BEFORE : WF_AFTER, levels, count, shares);
    return Py_BuildValue("dddN", access.unserved, access.mean, access.worst, array);
}

PyMethodDef siting_functions[] = {
    FUNCTION(catchments, METH_VARARGS),
    FUNCTION(siting_routes, METH_VARARGS),
    FUNCTION(siting_access, METH_VARARGS),
    {0},
};
