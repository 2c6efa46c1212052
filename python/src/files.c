/* Reading files, and what a map knows from its file: its place in the world and its nodes' ids. */
#include "binding.h"

/* ---- Options ---- */

static void free_read_options(wf_read_options *options) {
    PyMem_Free((void *)options->columns);
    PyMem_Free((void *)options->layers);
    PyMem_Free((void *)options->bands);
    PyMem_Free((void *)options->encodings);
}

static int to_texts(PyObject *tuple, const char *const **texts) {
    return PyTuple_Size(tuple) >= 0 && (*texts = read_texts(tuple, PyTuple_Size(tuple)));
}

/* Free the options if this succeeds. */
static bool read_read_options(PyObject *tuple, wf_read_options *options) {
    *options = wf_read_defaults();
    bool parsed = PyArg_ParseTuple(tuple, "O&O&O&O&d", to_texts, &options->columns, to_texts,
                                   &options->layers, to_texts, &options->bands, to_texts,
                                   &options->encodings, &options->snap);
    if (!parsed) {
        free_read_options(options);
    }
    return parsed;
}

/* Likewise free their `read`. */
static bool read_load_options(PyObject *tuple, wf_load_options *options) {
    PyObject *nodes = NULL;
    PyObject *costmap_k = NULL;
    PyObject *read = NULL;
    int planar = 0;
    *options = wf_load_defaults();
    bool parsed = PyArg_ParseTuple(tuple, "zzdOOiipO", &options->format, &options->legend,
                                   &options->unknown_cost, &costmap_k, &nodes, &options->edges,
                                   &options->coords, &planar, &read) &&
                  (costmap_k == Py_None || PyArg_Parse(costmap_k, "d", &options->costmap_k)) &&
                  (nodes == Py_None || PyArg_Parse(nodes, "y", &options->nodes));
    options->planar = planar;
    return parsed && read_read_options(read, &options->read);
}

/* ---- Maps ---- */

static PyObject *load(MODULE, PyObject *args) {
    const char *path = NULL;
    PyObject *tuple = NULL;
    wf_grid_options rules;
    wf_load_options options;
    if (!PyArg_ParseTuple(args, "yOO&", &path, &tuple, to_grid_options, &rules) ||
        !read_load_options(tuple, &options)) {
        return NULL;
    }
    options.grid = rules;
    library_call call;
    handle made = {.kind = MAP, .loaded = true};
    call_begin_io(&call, NULL);
    wf_status status = wf_dataset_load(path, &options, &made.dataset, &call.error);
    status = status == WF_OK ? wf_dataset_check_choices(made.dataset, &call.error) : status;
    if (status == WF_OK) {
        made.map = wf_dataset_map(made.dataset);
    } else {
        wf_dataset_free(made.dataset);
    }
    PyObject *capsule = call_end_handle(&call, status, made);
    free_read_options(&options.read);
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
    status = status == WF_OK ? wf_dataset_set_options(map->dataset, &options, &call.error) : status;
    status = status == WF_OK ? wf_dataset_set_coords(map->dataset, coords, &call.error) : status;
    PyObject *result = call_end_none(&call, status);
    free_read_options(&options.read);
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

static PyObject *copy_frame(const wf_frame *frame) {
    if (!frame) {
        return Py_NewRef(Py_None);
    }
    const double *t = frame->transform;
    return Py_BuildValue("(dddddd)NNNN", t[0], t[1], t[2], t[3], t[4], t[5], copy_text(frame->crs),
                         copy_text(frame->unit), PyBool_FromLong(frame->degrees),
                         PyBool_FromLong(frame->from_bottom));
}

static PyObject *copy_origin(const handle *map) {
    wf_dataset_info info = wf_dataset_describe(map->dataset);
    return Py_BuildValue("sNNNnNiNN", info.format, copy_text(info.reading),
                         copy_list(info.fact_count, copy_fact, info.facts), copy_frame(info.frame),
                         (Py_ssize_t)info.barns, copy_text(info.crs), info.coords,
                         copy_items(info.weights, map->info.node_count, sizeof(double)),
                         copy_text(info.weights_doubt));
}

static PyObject *origin(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_origin);
}

static PyObject *copy_id(const void *dataset, size_t node) {
    wf_point_buffer buffer;
    return copy_text(wf_node_id(dataset, (wf_node)node, &buffer));
}

static PyObject *copy_ids(const handle *map) {
    return copy_list(map->info.node_count, copy_id, map->dataset);
}

static PyObject *node_ids(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_ids);
}

/* A dataset's ids never change, so this takes no lock. */
static PyObject *find_id(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *id = NULL;
    return PyArg_ParseTuple(args, "O&s", to_map, &map, &id)
               ? PyLong_FromUnsignedLong(wf_find_id(map->dataset, id))
               : NULL;
}

/* ---- World coordinates ---- */

static PyObject *locate(MODULE, PyObject *args) {
    handle *map = NULL;
    int coords = 0;
    const char *positions = NULL;
    Py_ssize_t size = 0;
    double snap = 0;
    if (!PyArg_ParseTuple(args, "O&idy#", to_map, &map, &coords, &snap, &positions, &size)) {
        return NULL;
    }
    size_t count = (size_t)size / sizeof(wf_position);
    wf_node *nodes = NULL;
    PyObject *array = new_array(count, "u4", &nodes);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = wf_dataset_locate_within(
            map->dataset, coords, snap, (const wf_position *)positions, count, nodes, &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

static PyObject *positions(MODULE, PyObject *args) {
    handle *map = NULL;
    int coords = 0;
    PyObject *object = NULL;
    node_list nodes;
    wf_position *found = NULL;
    bool parsed = PyArg_ParseTuple(args, "O&iO", to_map, &map, &coords, &object) &&
                  read_nodes(object, map, &nodes);
    PyObject *array = parsed ? new_table(nodes.count, 2, "f8", &found) : NULL;
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin_io(&call, map);
    if (status == WF_OK) {
        status = wf_dataset_positions(map->dataset, coords, nodes.items, nodes.count, found,
                                      &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

/* ---- Files that go with a map. The dataset remembers each, so these lock it for writing. ---- */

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
    return status == WF_OK
               ? wf_dataset_choose(request->map->dataset, &request->options, &call->error)
               : status;
}

static bool end_reading(library_call *call, wf_status status, file_request *request) {
    if (status == WF_OK) {
        status = wf_dataset_check_choices(request->map->dataset, &call->error);
    }
    bool done = call_end(call, status);
    free_read_options(&request->options);
    return done;
}

static PyObject *copy_name(const void *names, size_t index) {
    return copy_text(((const char *const *)names)[index]);
}

static PyObject *read_places(MODULE, PyObject *args) {
    file_request request;
    if (!read_request(args, &request)) {
        return NULL;
    }
    library_call call;
    wf_places *places = NULL;
    wf_status status = begin_reading(&call, &request);
    if (status == WF_OK) {
        status = (request.weighed ? wf_farms_read : wf_places_read)(
            request.map->dataset, request.path, &places, &call.error);
    }
    PyObject *result = NULL;
    if (end_reading(&call, status, &request) && places) {
        result = Py_BuildValue("NNN", copy_items(places->nodes, places->count, sizeof(wf_node)),
                               copy_items(places->weights, places->count, sizeof(double)),
                               copy_list(places->count, copy_name, places->ids));
    }
    wf_places_free(places);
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
    if (status == WF_OK) {
        /* On a point set, reading would replace the map under the objects that work on it. */
        status = map->info.kind == WF_POINTS
                     ? call_refuse(&call, "a point set cannot gain nodes; give the farms and the "
                                          "candidates together to Graph.from_points")
                     : wf_allowed_read(map->dataset, request.path, &mask, &call.error);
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
    FUNCTION(load, METH_VARARGS),
    FUNCTION(reload, METH_VARARGS),
    FUNCTION(origin, METH_O),
    FUNCTION(node_ids, METH_O),
    FUNCTION(locate, METH_VARARGS),
    FUNCTION(positions, METH_VARARGS),
    FUNCTION(read_places, METH_VARARGS),
    FUNCTION(set_options, METH_VARARGS),
    FUNCTION(find_id, METH_VARARGS),
    FUNCTION(read_allowed, METH_VARARGS),
    FUNCTION(read_queries, METH_VARARGS),
    {0},
};
