/* Reading files, and what a map knows from its file: its place in the world and its nodes' ids. */
#include "binding.h"

static PyObject *load(MODULE, PyObject *args) {
    const char *path = NULL;
    PyObject *nodes = NULL;
    PyObject *costmap_k = NULL;
    wf_load_options options = wf_load_defaults();
    if (!PyArg_ParseTuple(args, "yzzO&dOOii", &path, &options.format, &options.legend,
                          to_grid_options, &options.grid, &options.unknown_cost, &costmap_k, &nodes,
                          &options.edges, &options.coords) ||
        (costmap_k != Py_None && !PyArg_Parse(costmap_k, "d", &options.costmap_k)) ||
        (nodes != Py_None && !PyArg_Parse(nodes, "y", &options.nodes))) {
        return NULL;
    }
    library_call call;
    handle made = {.kind = MAP, .loaded = true};
    call_begin(&call, NULL, READ);
    wf_status status = wf_dataset_load(path, &options, &made.dataset, &call.error);
    if (status == WF_OK) {
        made.map = wf_dataset_map(made.dataset);
    }
    return call_end_handle(&call, status, made);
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
        Py_RETURN_NONE;
    }
    const double *t = frame->transform;
    return Py_BuildValue("(dddddd)NNNN", t[0], t[1], t[2], t[3], t[4], t[5], copy_text(frame->crs),
                         copy_text(frame->unit), PyBool_FromLong(frame->degrees),
                         PyBool_FromLong(frame->from_bottom));
}

static PyObject *copy_origin(const handle *map) {
    wf_dataset_info info = wf_dataset_describe(map->dataset);
    return Py_BuildValue("sNNNn", info.format, copy_text(info.reading),
                         copy_list(info.fact_count, copy_fact, info.facts), copy_frame(info.frame),
                         (Py_ssize_t)info.barns);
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

/* ---- World coordinates ---- */

static PyObject *locate(MODULE, PyObject *args) {
    handle *map = NULL;
    int coords = 0;
    const char *positions = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "O&iy#", to_map, &map, &coords, &positions, &size)) {
        return NULL;
    }
    size_t count = (size_t)size / sizeof(wf_position);
    wf_node *nodes = NULL;
    PyObject *array = new_array(count, "u4", &nodes);
    if (!array) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_dataset_locate(map->dataset, coords, (const wf_position *)positions, count,
                                   nodes, &call.error);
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
    wf_status status = call_begin(&call, map, READ);
    if (status == WF_OK) {
        status = wf_dataset_positions(map->dataset, coords, nodes.items, nodes.count, found,
                                      &call.error);
    }
    return keep_if(call_end(&call, status), array);
}

/* ---- Files that go with a map. The dataset remembers each, so these lock it for writing. ---- */

static PyObject *copy_name(const void *names, size_t index) {
    return copy_text(((const char *const *)names)[index]);
}

static PyObject *read_farms(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    if (!PyArg_ParseTuple(args, "O&y", to_map, &map, &path)) {
        return NULL;
    }
    library_call call;
    wf_places *farms = NULL;
    wf_status status = call_begin(&call, map, WRITE);
    if (status == WF_OK) {
        status = wf_farms_read(map->dataset, path, &farms, &call.error);
    }
    PyObject *result = NULL;
    if (call_end(&call, status) && farms) {
        result = Py_BuildValue(
            "y#y#N", (const char *)farms->nodes, (Py_ssize_t)(farms->count * sizeof(wf_node)),
            (const char *)farms->weights, (Py_ssize_t)(farms->count * sizeof(double)),
            copy_list(farms->count, copy_name, farms->ids));
    }
    wf_places_free(farms);
    return result;
}

static PyObject *read_allowed(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    if (!PyArg_ParseTuple(args, "O&y", to_map, &map, &path)) {
        return NULL;
    }
    library_call call;
    uint8_t *mask = NULL;
    wf_status status = call_begin(&call, map, WRITE);
    if (status == WF_OK) {
        /* On a point set, reading would replace the map under the objects that work on it. */
        status = map->info.kind == WF_POINTS
                     ? call_refuse(&call, "a point set cannot gain nodes; give the farms and the "
                                          "candidates together to Graph.from_points")
                     : wf_allowed_read(map->dataset, path, &mask, &call.error);
    }
    PyObject *result = call_end(&call, status) ? copy_items(mask, map->info.node_count, 1) : NULL;
    free(mask);
    return result;
}

static PyObject *read_queries(MODULE, PyObject *args) {
    handle *map = NULL;
    const char *path = NULL;
    if (!PyArg_ParseTuple(args, "O&y", to_map, &map, &path)) {
        return NULL;
    }
    library_call call;
    wf_queries *queries = NULL;
    wf_status status = call_begin(&call, map, WRITE);
    if (status == WF_OK) {
        status = wf_queries_read(map->dataset, path, &queries, &call.error);
    }
    if (queries && queries->edit_count > 0) {
        status = call_refuse(&call, "this scenario edits the map between its queries; replay it "
                                    "with the command `wayfield batch`");
    }
    PyObject *result = NULL;
    if (call_end(&call, status) && queries) {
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
    FUNCTION(read_farms, METH_VARARGS),
    FUNCTION(read_allowed, METH_VARARGS),
    FUNCTION(read_queries, METH_VARARGS),
    {0},
};
