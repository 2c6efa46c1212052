/* Streets with more stops. The library makes stops by replacing a dataset's map, which must not
 * happen under the objects that work on it, so they are made on a borrower. That becomes a map of
 * its own, whose parent is the graph without stops: it shares that one's lock, and follows its
 * edits. */
#include "binding.h"

/* ---- Borrowing ---- */

static handle follower_of(handle *streets) {
    handle made = {.kind = MAP, .parent = streets->parent ? streets->parent : streets};
    catch_up(&made);
    return made;
}

wf_status begin_placing(library_call *call, handle *map, placing *work) {
    *work = (placing){.map = map};
    if (!map->streets) {
        work->dataset = map->dataset;
        return call_begin(call, map, WRITE);
    }
    wf_status status = call_begin_io(call, map);
    if (status != WF_OK) {
        return status;
    }
    work->made = follower_of(map);
    work->made.loaded = true;
    work->made.lender = map->lender ? map->lender : map;
    status = wf_dataset_borrow(map->dataset, &work->made.dataset, &call->error);
    work->dataset = work->made.dataset;
    return status;
}

static bool has_gained(const placing *work) {
    return work->made.dataset && wf_dataset_map(work->made.dataset) != work->map->map;
}

size_t placed_node_count(const placing *work) {
    return has_gained(work) ? wf_map_describe(wf_dataset_map(work->dataset)).node_count
                            : work->map->info.node_count;
}

PyObject *end_placing(placing *work, PyObject *result) {
    if (result && has_gained(work)) {
        work->made.map = wf_dataset_map(work->dataset);
        return Py_BuildValue("NN", handle_wrap(work->made), result);
    }
    wf_dataset_free(work->made.dataset);
    return result ? Py_BuildValue("ON", Py_None, result) : NULL;
}

static PyObject *put(MODULE, PyObject *args) {
    handle *map = NULL;
    double snap = 0;
    const wf_position *positions = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "O&dy#", to_map, &map, &snap, &positions, &size)) {
        return NULL;
    }
    size_t count = (size_t)size / sizeof *positions;
    wf_node *nodes = NULL;
    double *moved = NULL;
    PyObject *node_array = new_array(count, "u4", &nodes);
    PyObject *moved_array = node_array ? new_array(count, "f8", &moved) : NULL;
    PyObject *result = Py_BuildValue("NN", node_array, moved_array);
    if (!result) {
        return NULL;
    }
    library_call call;
    placing work;
    wf_status status = begin_placing(&call, map, &work);
    if (status == WF_OK) {
        status = wf_dataset_put(work.dataset, WF_COORDS_WORLD, snap, positions, count, nodes, moved,
                                &call.error);
    }
    return end_placing(&work, keep_if(call_end(&call, status), result));
}

/* ---- Stops as pickles keep them ---- */

/* A stop ends each piece of an edge but the last. Without `cuts` this only counts them. */
static size_t list_cuts(const handle *graph, wf_edge_cut *cuts) {
    size_t first_stop = (graph->parent ? graph->parent : graph)->info.node_count;
    size_t count = 0;
    for (size_t edge = 0; edge < graph->info.edge_count; edge++) {
        for (size_t i = 0; i + 1 < wf_graph_piece_count(graph->map, edge); i++, count++) {
            wf_piece piece = wf_graph_piece(graph->map, edge, i);
            if (cuts) {
                cuts[count] = (wf_edge_cut){edge, piece.end, piece.to - first_stop};
            }
        }
    }
    return count;
}

static PyObject *copy_cuts(const handle *graph) {
    wf_edge_cut *cuts = NULL;
    PyObject *array = new_array(list_cuts(graph, NULL) * sizeof *cuts, "u1", &cuts);
    if (array) {
        list_cuts(graph, cuts);
    }
    return array;
}

static PyObject *graph_cuts(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_cuts);
}

static PyObject *graph_cut(MODULE, PyObject *args) {
    handle *graph = NULL;
    const wf_position *stops = NULL;
    const wf_edge_cut *cuts = NULL;
    Py_ssize_t stop_bytes = 0;
    Py_ssize_t cut_bytes = 0;
    PyObject *id_tuple = NULL;
    PyObject *detail_tuple = NULL;
    wf_frame system = {0};
    if (!PyArg_ParseTuple(args, "O&y#y#OsO", to_map, &graph, &stops, &stop_bytes, &cuts, &cut_bytes,
                          &id_tuple, &system.crs, &detail_tuple)) {
        return NULL;
    }
    size_t count = (size_t)stop_bytes / sizeof *stops;
    const char **ids = NULL;
    wf_edge_details details = {0};
    PyObject *capsule = NULL;
    if (read_ids(id_tuple, graph->info.node_count + count, &ids) &&
        read_edge_details(detail_tuple, graph->info.edge_count, &details)) {
        library_call call;
        handle made = {.kind = MAP};
        wf_status status = call_begin(&call, graph, READ);
        if (status == WF_OK) {
            made = follower_of(graph);
            status = wf_graph_cut(graph->map, stops, count, cuts, (size_t)cut_bytes / sizeof *cuts,
                                  &made.map, &call.error);
        }
        capsule = end_with_map(&call, status, made, *system.crs ? &system : NULL, ids, &details);
    }
    PyMem_Free((void *)ids);
    PyMem_Free((void *)details.ids);
    return capsule;
}

PyMethodDef stop_functions[] = {
    FUNCTION(put, METH_VARARGS),
    FUNCTION(graph_cuts, METH_O),
    FUNCTION(graph_cut, METH_VARARGS),
    {0},
};
