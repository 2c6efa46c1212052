/* Farms and candidates on their way to Python, and those that are made from its arrays. */
#include "binding.h"

PyObject *copy_places(const wf_places *places) {
    size_t count = places->count;
    return Py_BuildValue("y#y#NNNNNN(nd)N", count ? (const char *)places->nodes : "",
                         (Py_ssize_t)(count * sizeof(wf_node)),
                         count ? (const char *)places->weights : "",
                         (Py_ssize_t)(count * sizeof(double)), copy_texts(places->ids, count),
                         copy_items(places->loads, count, sizeof(double)),
                         copy_items(places->capacities, count, sizeof(double)),
                         PyBool_FromLong(places->named), PyBool_FromLong(places->only_loads),
                         PyBool_FromLong(places->population), (Py_ssize_t)places->outside_count,
                         places->outside_weight, copy_items(places->moved, count, sizeof(double)));
}

PyObject *copy_candidates(const wf_candidates *candidates, size_t nodes) {
    size_t named = candidates->named_count;
    return Py_BuildValue("NNNy#N", copy_items(candidates->allowed, nodes, 1),
                         copy_items(candidates->capacities, nodes, sizeof(double)),
                         copy_items(candidates->opening_costs, nodes, sizeof(double)),
                         named ? (const char *)candidates->named_nodes : "",
                         (Py_ssize_t)(named * sizeof(wf_node)),
                         named ? copy_texts(candidates->ids, named) : PyList_New(0));
}

/* Another dataset around the map, without ids, for work that leaves notes on one. The map then
 * needs locking only for reading. */
static wf_status make_twin(const handle *map, wf_dataset **twin, wf_error *error) {
    return wf_dataset_wrap(map->map, wf_dataset_describe(map->dataset).frame, NULL, twin, error);
}

static wf_status place_on_grid(const handle *grid, const wf_array *cells, const wf_frame *frame,
                               wf_cut_off cut_off, wf_places **farms, wf_error *error) {
    wf_dataset *twin = NULL;
    wf_status status = make_twin(grid, &twin, error);
    if (status == WF_OK) {
        status = wf_population_place(twin, cells, frame, cut_off, farms, error);
    }
    wf_dataset_free(twin);
    return status;
}

/* The dataset keeps how far a point may be from its node, and an earlier call may have set that. */
static wf_status place_on_graph(const handle *graph, const wf_array *cells, const wf_frame *frame,
                                wf_cut_off cut_off, wf_places **farms, wf_error *error) {
    wf_read_options options = wf_read_defaults();
    wf_status status = wf_dataset_choose(graph->dataset, &options, error);
    if (status != WF_OK) {
        return status;
    }
    return wf_population_place(graph->dataset, cells, frame, cut_off, farms, error);
}

static PyObject *place_population(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *array = NULL;
    PyObject *place = NULL;
    wf_cut_off cut_off = WF_REFUSE_CUT_OFF;
    wf_frame frame = {.unit = ""};
    double *t = frame.transform;
    Py_buffer view;
    wf_array cells;
    if (!PyArg_ParseTuple(args, "O&OOi", to_map, &map, &array, &place, &cut_off) ||
        (place != Py_None && !PyArg_ParseTuple(place, "(dddddd)s", &t[0], &t[1], &t[2], &t[3],
                                               &t[4], &t[5], &frame.crs)) ||
        !read_array(array, WF_FLOAT64, &view, &cells)) {
        return NULL;
    }
    library_call call;
    wf_places *farms = NULL;
    bool is_grid = map->info.kind == WF_GRID;
    wf_status status = is_grid ? call_begin_io(&call, map) : call_begin(&call, map, WRITE);
    if (status == WF_OK) {
        status = (is_grid ? place_on_grid : place_on_graph)(
            map, &cells, place == Py_None ? NULL : &frame, cut_off, &farms, &call.error);
    }
    PyObject *result = call_end(&call, status) && farms ? copy_places(farms) : NULL;
    wf_places_free(farms);
    PyBuffer_Release(&view);
    return result;
}

static PyObject *gather_candidates(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *tuple = NULL;
    PyObject *capacity_bytes = NULL;
    PyObject *opening_bytes = NULL;
    node_list nodes;
    wf_sources covered = {0};
    const double *capacities = NULL;
    const double *opening_costs = NULL;
    PyObject *result = NULL;
    if (PyArg_ParseTuple(args, "O&OOO", to_map, &map, &tuple, &capacity_bytes, &opening_bytes) &&
        read_sources_tuple(tuple, map, &nodes, &covered) &&
        read_items(capacity_bytes, covered.feature_count, sizeof(double), &capacities) &&
        read_items(opening_bytes, covered.feature_count, sizeof(double), &opening_costs)) {
        library_call call;
        wf_candidates *candidates = NULL;
        wf_dataset *twin = NULL;
        wf_status status = call_begin_io(&call, map);
        if (status == WF_OK) {
            status = make_twin(map, &twin, &call.error);
        }
        if (status == WF_OK) {
            status = wf_candidates_gather(twin, &covered, capacities, opening_costs, &candidates,
                                          &call.error);
        }
        wf_dataset_free(twin);
        result = call_end(&call, status) && candidates
                     ? copy_candidates(candidates, map->info.node_count)
                     : NULL;
        wf_candidates_free(candidates);
    }
    PyMem_Free((void *)covered.ids);
    return result;
}

static PyObject *sites_create(MODULE, PyObject *args) {
    Py_ssize_t count = 0;
    PyObject *tuple = NULL;
    const char **ids = NULL;
    if (!PyArg_ParseTuple(args, "nO", &count, &tuple) || !read_ids(tuple, count, &ids)) {
        return NULL;
    }
    library_call call;
    handle made = {.kind = MAP, .loaded = true};
    call_begin(&call, NULL, READ);
    wf_status status = wf_dataset_of_sites(count, ids, &made.dataset, &call.error);
    if (status == WF_OK) {
        made.map = wf_dataset_map(made.dataset);
    }
    PyObject *capsule = call_end_handle(&call, status, made);
    PyMem_Free((void *)ids);
    return capsule;
}

PyMethodDef place_functions[] = {
    FUNCTION(sites_create, METH_VARARGS),
    FUNCTION(place_population, METH_VARARGS),
    FUNCTION(gather_candidates, METH_VARARGS),
    {0},
};
