/* The library's objects, in capsules. Each holds a reference to its map, so the map outlives it. */
#include "binding.h"

static const char capsule_name[] = "wayfield";

handle *newest_handle;

static void free_objects(handle *contents) {
    switch (contents->kind) {
    case MAP:
        wf_dataset_free(contents->dataset);
        if (!contents->loaded) {
            wf_map_free(contents->map);
        }
        break;
    case SEARCHER:
        wf_searcher_free(contents->searcher);
        break;
    case BATCH:
        /* A forked child has none of the threads that freeing would wait for. */
        if (contents->process == process_id()) {
            wf_batch_free(contents->batch);
        }
        break;
    case FIELD:
        wf_field_free(contents->field);
        break;
    case REPLANNER:
        wf_replanner_free(contents->replanner);
        break;
    }
}

static void add_to_list(handle *entry) {
    entry->older = newest_handle;
    if (newest_handle) {
        newest_handle->newer = entry;
    }
    newest_handle = entry;
}

static void remove_from_list(const handle *entry) {
    if (entry->newer) {
        entry->newer->older = entry->older;
    } else {
        newest_handle = entry->older;
    }
    if (entry->older) {
        entry->older->newer = entry->newer;
    }
}

static void destroy(PyObject *capsule) {
    handle *contents = PyCapsule_GetPointer(capsule, capsule_name);
    remove_from_list(contents);
    if (!contents->torn) {
        free_objects(contents);
    }
    lock_destroy(&contents->lock);
    if (contents->lender) {
        Py_DECREF(contents->lender->capsule);
    }
    if (contents->parent) {
        Py_DECREF(contents->parent->capsule);
    }
    PyMem_Free(contents);
}

PyObject *handle_wrap(handle contents) {
    handle *kept = PyMem_Malloc(sizeof *kept);
    PyObject *capsule = kept ? PyCapsule_New(kept, capsule_name, destroy) : PyErr_NoMemory();
    if (!kept || !capsule) {
        free_objects(&contents);
        PyMem_Free(kept);
        return NULL;
    }
    *kept = contents;
    kept->capsule = capsule;
    kept->info = kept->kind == MAP ? wf_map_describe(kept->map) : kept->parent->info;
    kept->streets = kept->kind == MAP && wf_dataset_describe(kept->dataset).streets;
    if (kept->lender) {
        Py_INCREF(kept->lender->capsule);
    }
    if (kept->parent) {
        Py_INCREF(kept->parent->capsule);
    }
    lock_init(&kept->lock);
    add_to_list(kept);
    return capsule;
}

handle *handle_of(PyObject *capsule, handle_kind kind) {
    handle *contents = PyCapsule_GetPointer(capsule, capsule_name);
    if (contents && contents->kind != kind) {
        PyErr_SetString(PyExc_TypeError, "the wrong kind of Wayfield object");
        return NULL;
    }
    return contents;
}

const handle *inflated_from(const handle *map) {
    return map->info.kind == WF_GRID ? map->parent : NULL;
}

bool is_behind(const handle *follower) {
    return follower->followed != wf_map_describe(follower->parent->map).version;
}

void catch_up(handle *follower) {
    follower->followed = wf_map_describe(follower->parent->map).version;
}

int to_map(PyObject *capsule, handle **map) {
    *map = handle_of(capsule, MAP);
    return *map != NULL;
}

int to_map_or_none(PyObject *capsule, handle **map) {
    *map = NULL;
    return capsule == Py_None || to_map(capsule, map);
}

int to_field(PyObject *capsule, handle **field) {
    *field = handle_of(capsule, FIELD);
    return *field != NULL;
}

int to_replanner(PyObject *capsule, handle **replanner) {
    *replanner = handle_of(capsule, REPLANNER);
    return *replanner != NULL;
}

static wf_status create_object(handle *made, int threads, wf_error *error) {
    const wf_map *map = made->parent->map;
    switch (made->kind) {
    case SEARCHER:
        return wf_searcher_create(map, &made->searcher, error);
    case FIELD:
        return wf_field_create(map, &made->field, error);
    default:
        made->process = process_id();
        return wf_batch_create(map, threads, &made->batch, error);
    }
}

static PyObject *create(handle_kind kind, PyObject *capsule, int threads) {
    handle made = {.kind = kind, .parent = handle_of(capsule, MAP)};
    if (!made.parent) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, made.parent, READ);
    if (status == WF_OK) {
        status = create_object(&made, threads, &call.error);
    }
    return call_end_handle(&call, status, made);
}

static PyObject *searcher_create(MODULE, PyObject *capsule) {
    return create(SEARCHER, capsule, 0);
}

static PyObject *field_create(MODULE, PyObject *capsule) {
    return create(FIELD, capsule, 0);
}

static PyObject *batch_create(MODULE, PyObject *args) {
    PyObject *capsule = NULL;
    int threads = 0;
    if (!PyArg_ParseTuple(args, "Oi", &capsule, &threads)) {
        return NULL;
    }
    return create(BATCH, capsule, threads);
}

PyMethodDef handle_functions[] = {
    FUNCTION(searcher_create, METH_O),
    FUNCTION(field_create, METH_O),
    FUNCTION(batch_create, METH_VARARGS),
    {0},
};
