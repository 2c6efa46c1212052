/* Studies: sitings with the names of their farms and barns, and the files that they make. */
#include "binding.h"

#include <wayfield/isochrones.h>

static bool read_sitings(PyObject *answers, const handle *map, held_study *held) {
    size_t count = (size_t)PyTuple_Size(answers);
    held->sitings = PyMem_Calloc(count, sizeof *held->sitings);
    held->pointers = PyMem_Calloc(count, sizeof(wf_siting *));
    if (!held->sitings || !held->pointers) {
        PyErr_NoMemory();
        return false;
    }
    bool alike = count > 0;
    for (size_t i = 0; i < count; i++) {
        wf_siting *siting = &held->sitings[i];
        const wf_siting *first = held->sitings;
        if (!read_siting(PyTuple_GetItem(answers, (Py_ssize_t)i), map, siting)) {
            return false;
        }
        held->pointers[i] = siting;
        alike = alike && siting->farm_count == first->farm_count &&
                siting->site_count - siting->new_count == first->site_count - first->new_count;
    }
    if (!alike) {
        PyErr_SetString(PyExc_ValueError, "expected sitings of the same farms and existing barns");
    }
    held->study.sitings = held->pointers;
    held->study.count = count;
    return alike;
}

static bool read_farms(PyObject *tuple, held_study *held) {
    PyObject *nodes = NULL;
    PyObject *weights = NULL;
    PyObject *loads = NULL;
    PyObject *ids = NULL;
    int named = 0;
    int population = 0;
    if (!PyArg_ParseTuple(tuple, "SSOOpp", &nodes, &weights, &loads, &ids, &named, &population)) {
        return false;
    }
    wf_places *farms = &held->farms;
    size_t count = held->sitings->farm_count;
    *farms = (wf_places){.count = count, .named = named, .population = population};
    held->study.farms = farms;
    return read_items(nodes, count, sizeof(wf_node), &farms->nodes) &&
           read_items(weights, count, sizeof(double), &farms->weights) &&
           read_items(loads, count, sizeof(double), &farms->loads) &&
           read_ids(ids, count, &farms->ids);
}

static bool read_barns(PyObject *tuple, held_study *held) {
    PyObject *ids = NULL;
    int named = 0;
    if (!PyArg_ParseTuple(tuple, "Op", &ids, &named)) {
        return false;
    }
    const wf_siting *siting = held->sitings;
    wf_places *barns = &held->existing;
    barns->count = siting->site_count - siting->new_count;
    barns->nodes = siting->sites + siting->new_count;
    barns->named = named;
    held->study.existing = barns->count > 0 ? barns : NULL;
    return read_ids(ids, barns->count, &barns->ids);
}

static bool read_candidates(PyObject *tuple, held_study *held) {
    wf_candidates *candidates = &held->candidates;
    PyObject *ids = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(tuple, "y#O", &candidates->named_nodes, &size, &ids)) {
        return false;
    }
    candidates->named_count = (size_t)size / sizeof(wf_node);
    held->study.candidates = candidates;
    return read_ids(ids, candidates->named_count, &candidates->ids);
}

bool read_levels(const double *levels, Py_ssize_t size, size_t *count) {
    wf_error error;
    *count = (size_t)size / sizeof *levels;
    wf_status status = *count > 0 ? wf_levels_check(levels, *count, &error) : WF_OK;
    if (status != WF_OK) {
        raise_error(status, &error);
    }
    return status == WF_OK;
}

bool read_study(PyObject *tuple, const handle *map, held_study *held) {
    wf_study *study = &held->study;
    PyObject *answers = NULL;
    PyObject *farms = NULL;
    PyObject *barns = NULL;
    PyObject *candidates = NULL;
    Py_ssize_t first = 0;
    Py_ssize_t level_bytes = 0;
    if (!PyArg_ParseTuple(tuple, "O!ny#OOO", &PyTuple_Type, &answers, &first, &study->levels,
                          &level_bytes, &farms, &barns, &candidates)) {
        return false;
    }
    study->range = first >= 0;
    study->first_barns = first >= 0 ? (size_t)first : 0;
    return read_levels(study->levels, level_bytes, &study->level_count) &&
           read_sitings(answers, map, held) && read_farms(farms, held) && read_barns(barns, held) &&
           read_candidates(candidates, held);
}

void release_study(held_study *held) {
    PyMem_Free(held->sitings);
    PyMem_Free((void *)held->pointers);
    PyMem_Free((void *)held->farms.ids);
    PyMem_Free((void *)held->existing.ids);
    PyMem_Free((void *)held->candidates.ids);
}

/* ---- Files ---- */

typedef enum study_file { SITES, ASSIGNMENTS, ROUTES, CURVE } study_file;

static wf_status put_study(library_call *call, study_file file, const handle *map, const char *path,
                           const wf_study *study) {
    wf_error *error = &call->error;
    if (file == CURVE) {
        return wf_study_write_curve(map ? map->dataset : NULL, path, study, error);
    }
    if (!map) {
        return call_refuse(call, "this file needs a map");
    }
    switch (file) {
    case SITES:
        return wf_study_write_sites(map->dataset, path, study, error);
    case ASSIGNMENTS:
        return wf_study_write_assignments(map->dataset, path, study, error);
    default:
        return wf_write_siting_routes(map->dataset, path, map->map, study->farms->ids,
                                      study->sitings[0], error);
    }
}

static PyObject *write_study(MODULE, PyObject *args) {
    handle *map = NULL;
    study_file file = SITES;
    const char *path = NULL;
    PyObject *tuple = NULL;
    held_study held = {0};
    PyObject *result = NULL;
    if (PyArg_ParseTuple(args, "O&iyO", to_map_or_none, &map, &file, &path, &tuple) &&
        read_study(tuple, map, &held)) {
        library_call call;
        wf_status status = call_begin_io(&call, map);
        if (status == WF_OK) {
            status = put_study(&call, file, map, path, &held.study);
        }
        result = call_end_none(&call, status);
    }
    release_study(&held);
    return result;
}

PyMethodDef study_functions[] = {
    FUNCTION(write_study, METH_VARARGS),
    {0},
};
