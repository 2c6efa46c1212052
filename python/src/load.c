/* Maps from files, and what a map knows from its file. */
#include "binding.h"

/* ---- Options ---- */

void free_read_options(wf_read_options *options) {
    PyMem_Free((void *)options->columns);
    PyMem_Free((void *)options->layers);
    PyMem_Free((void *)options->bands);
    PyMem_Free((void *)options->encodings);
}

static int to_texts(PyObject *tuple, const char *const **texts) {
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0) {
        return false;
    }
    *texts = read_texts(tuple, count);
    return *texts != NULL;
}

bool read_read_options(PyObject *tuple, wf_read_options *options) {
    *options = wf_read_defaults();
    bool parsed = PyArg_ParseTuple(tuple, "O&O&O&O&d", to_texts, &options->columns, to_texts,
                                   &options->layers, to_texts, &options->bands, to_texts,
                                   &options->encodings, &options->snap);
    if (!parsed) {
        free_read_options(options);
    }
    return parsed;
}

/* A converter for the "O&" format, from bytes or None. */
static int to_path(PyObject *bytes, const char **path) {
    return bytes == Py_None || PyArg_Parse(bytes, "y", path);
}

static void free_load_options(wf_load_options *options) {
    PyMem_Free((void *)options->burns);
    free_read_options(&options->read);
}

/* Free them if this succeeds. All that follows the read options may be left out. */
static bool read_load_options(PyObject *tuple, wf_load_options *options) {
    PyObject *costmap_k = NULL;
    PyObject *read = NULL;
    PyObject *burns = NULL;
    int planar = 0;
    *options = wf_load_defaults();
    if (!PyArg_ParseTuple(tuple, "zzdOO&iipO|OO&O&di", &options->format, &options->legend,
                          &options->unknown_cost, &costmap_k, to_path, &options->nodes,
                          &options->edges, &options->coords, &planar, &read, &burns, to_path,
                          &options->elevation, to_path, &options->slope, &options->max_grade,
                          &options->travel)) {
        return false;
    }
    if (costmap_k != Py_None && !PyArg_Parse(costmap_k, "d", &options->costmap_k)) {
        return false;
    }
    options->planar = planar;
    if (!read_read_options(read, &options->read)) {
        return false;
    }
    if (burns && !to_texts(burns, &options->burns)) {
        free_load_options(options);
        return false;
    }
    return true;
}

/* ---- Maps ---- */

static PyObject *load_file(const char *path, const wf_load_options *options) {
    library_call call;
    handle made = {.kind = MAP, .loaded = true};
    call_begin_io(&call, NULL);
    wf_status status = wf_dataset_load(path, options, &made.dataset, &call.error);
    if (status == WF_OK) {
        status = wf_dataset_check_choices(made.dataset, &call.error);
    }
    if (status == WF_OK) {
        made.map = wf_dataset_map(made.dataset);
    } else {
        wf_dataset_free(made.dataset);
    }
    return call_end_handle(&call, status, made);
}

static PyObject *load(MODULE, PyObject *args) {
    const char *path = NULL;
    PyObject *tuple = NULL;
    PyObject *terrain = NULL;
    wf_grid_options rules;
    wf_load_options options;
    if (!PyArg_ParseTuple(args, "yOO&O", &path, &tuple, to_grid_options, &rules, &terrain) ||
        !read_load_options(tuple, &options)) {
        return NULL;
    }
    options.grid = rules;
    held_terrain held;
    PyObject *capsule = NULL;
    if (read_terrain(terrain, &held, &options.grid)) {
        capsule = load_file(path, &options);
        release_terrain(&held);
    }
    free_load_options(&options);
    return capsule;
}

/* Gives a copy of a map the options that the original was loaded with, and its coordinates. */
static PyObject *set_options(MODULE, PyObject *args) {
    handle *map = NULL;
    PyObject *tuple = NULL;
    int coords = 0;
    wf_load_options options = wf_load_defaults();
    if (!PyArg_ParseTuple(args, "O&Oi", to_map, &map, &tuple, &coords) ||
        (tuple != Py_None && !read_load_options(tuple, &options))) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, WRITE);
    if (status == WF_OK) {
        status = wf_dataset_set_options(map->dataset, &options, &call.error);
    }
    if (status == WF_OK) {
        status = wf_dataset_set_coords(map->dataset, coords, &call.error);
    }
    PyObject *result = call_end_none(&call, status);
    free_load_options(&options);
    return result;
}

static PyObject *reload(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    if (!PyArg_ParseTuple(args, "O&y", to_map, &map, &path)) {
        return NULL;
    }
    library_call call;
    wf_map *update = NULL;
    wf_status status = call_begin(&call, map, WRITE);
    if (status == WF_OK) {
        status = wf_dataset_read_update(map->dataset, path, &update, &call.error);
    }
    if (status == WF_OK) {
        status = wf_map_assign(map->map, update, &call.error);
    }
    wf_map_free(update);
    return call_end_none(&call, status);
}

/* ---- What was understood ---- */

static PyObject *copy_fact(const void *facts, size_t index) {
    const wf_fact *fact = (const wf_fact *)facts + index;
    return Py_BuildValue("NN", copy_text(fact->name), copy_text(fact->value));
}

static PyObject *copy_origin(const handle *map) {
    wf_dataset_info info = wf_dataset_describe(map->dataset);
    return Py_BuildValue("sNNNnNiNNNNN", info.format, copy_text(info.reading),
                         copy_list(info.fact_count, copy_fact, info.facts), copy_frame(info.frame),
                         (Py_ssize_t)info.barns, copy_text(info.crs), info.coords,
                         copy_items(info.weights, map->info.node_count, sizeof(double)),
                         copy_text(info.weights_doubt), PyBool_FromLong(info.seconds),
                         copy_items(info.loads, map->info.node_count, sizeof(double)),
                         PyBool_FromLong(info.only_loads));
}

static PyObject *origin(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_origin);
}

PyMethodDef load_functions[] = {
    FUNCTION(load, METH_VARARGS),
    FUNCTION(set_options, METH_VARARGS),
    FUNCTION(reload, METH_VARARGS),
    FUNCTION(origin, METH_O),
    {0},
};
