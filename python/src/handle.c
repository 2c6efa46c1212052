/* The library's objects, in capsules. Each holds a reference to its map, so the map outlives it. */
#include "binding.h"

#include <unistd.h>

static const char capsule_name[] = "wayfield";

handle *newest_handle;

static void free_objects(handle *contents) {
    switch (contents->kind) {
    case MAP:
        wf_dataset_free(contents->dataset);
        wf_map_free(contents->loaded ? NULL : contents->map);
        break;
    case SEARCHER:
        wf_searcher_free(contents->searcher);
        break;
    case BATCH:
        /* A forked child has none of the threads that freeing would wait for. */
        wf_batch_free(contents->process == getpid() ? contents->batch : NULL);
        break;
    case FIELD:
        wf_field_free(contents->field);
        break;
    case REPLANNER:
        wf_replanner_free(contents->replanner);
        break;
    }
}

static void destroy(PyObject *capsule) {
    handle *contents = PyCapsule_GetPointer(capsule, capsule_name);
    *(contents->newer ? &contents->newer->older : &newest_handle) = contents->older;
    if (contents->older) {
        contents->older->newer = contents->newer;
    }
    if (!contents->torn) {
        free_objects(contents);
    }
    lock_destroy(&contents->lock);
    if (contents->parent) {
        Py_DECREF(contents->parent->capsule);
    }
    PyMem_Free(contents);
}

PyObject *handle_wrap(handle contents) {
    contents.process = contents.kind == BATCH ? getpid() : 0;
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
    if (kept->parent) {
        Py_INCREF(kept->parent->capsule);
    }
    lock_init(&kept->lock);
    kept->older = newest_handle;
    if (newest_handle) {
        newest_handle->newer = kept;
    }
    newest_handle = kept;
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

int to_field(PyObject *capsule, handle **field) {
    *field = handle_of(capsule, FIELD);
    return *field != NULL;
}

int to_replanner(PyObject *capsule, handle **replanner) {
    *replanner = handle_of(capsule, REPLANNER);
    return *replanner != NULL;
}

static PyObject *create(handle_kind kind, PyObject *capsule, int threads) {
    handle made = {.kind = kind, .parent = handle_of(capsule, MAP)};
    if (!made.parent) {
        return NULL;
    }
    const wf_map *map = made.parent->map;
    library_call call;
    wf_status status = call_begin(&call, made.parent, READ);
    if (status == WF_OK) {
        status = kind == SEARCHER ? wf_searcher_create(map, &made.searcher, &call.error)
                 : kind == FIELD  ? wf_field_create(map, &made.field, &call.error)
                                  : wf_batch_create(map, threads, &made.batch, &call.error);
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
    return PyArg_ParseTuple(args, "Oi", &capsule, &threads) ? create(BATCH, capsule, threads)
                                                            : NULL;
}

PyMethodDef handle_functions[] = {
    FUNCTION(searcher_create, METH_O),
    FUNCTION(field_create, METH_O),
    FUNCTION(batch_create, METH_VARARGS),
    {0},
};
