/* Calls into the library: its locks, Ctrl-C and errors.
 *
 * There is no deadlock, because no lock is awaited while the interpreter lock is held, an object is
 * locked before its map, two maps are locked in the order of their addresses, and a thread that is
 * already inside a call (in a signal handler, progress function or finalizer) never waits. */
#include "binding.h"

PyObject *unsupported_error;
PyObject *with_keywords;

/* How many calls this thread is inside. */
static _Thread_local int depth;

/* ---- Signals and progress ---- */

/* Taking the interpreter lock can mean a wait of milliseconds, so it is taken seldom. */
static const double seconds_between_checks = 0.05;

typedef struct consultation {
    library_call *call;
    const wf_progress *progress; /* or NULL */
} consultation;

static void consult_python(void *context) {
    library_call *call = ((consultation *)context)->call;
    const wf_progress *progress = ((consultation *)context)->progress;
    PyEval_RestoreThread(call->thread);
    call->raised = PyErr_CheckSignals() != 0;
    if (!call->raised && progress && call->progress) {
        PyObject *result = PyObject_CallFunction(call->progress, "ddd", progress->done,
                                                 progress->total, progress->gap);
        call->raised = !result;
        Py_XDECREF(result);
    }
    call->thread = PyEval_SaveThread();
}

static bool report(void *context, const wf_progress *progress) {
    library_call *call = context;
    if (!call->raised && now() >= call->next_check) {
        /* An interpreter that is shutting down ends any thread that asks for its lock, while the
         * library's other threads still read this one's stack. */
        run_keeping_stack(consult_python, &(consultation){call, progress});
        call->next_check = now() + seconds_between_checks;
    }
    return !call->raised;
}

bool call_goes_on(void *context) {
    return report(context, NULL);
}

wf_monitor call_monitor(library_call *call, PyObject *progress) {
    call->progress = progress == Py_None ? NULL : progress;
    if (call->progress) {
        call->next_check = 0; /* so that even short work is told once */
    }
    return (wf_monitor){report, call};
}

/* ---- Locks ---- */

static rw_lock *lock_of_map(handle *map) {
    return map->parent ? &map->parent->lock : &map->lock;
}

static wf_status hold(library_call *call, rw_lock *lock, access_mode mode) {
    bool nested = depth > 1;
    bool taken = nested ? lock_try(lock, mode) : lock_wait(lock, mode, call_goes_on, call);
    if (!taken) {
        return WF_INTERRUPTED;
    }
    call->held[call->held_count++] = lock;
    return WF_OK;
}

static void release_last(library_call *call) {
    call->held_count--;
    lock_release(call->held[call->held_count]);
}

static wf_status take_edits(handle *map, wf_error *error) {
    if (inflated_from(map)) {
        return wf_grid_follow(map->map, error);
    }
    /* Streets inherit their source's history, in which one endless batch would pile up. */
    wf_map_checkpoint(map->map);
    return wf_map_assign(map->map, map->parent->map, error);
}

/* Of a map that has a source, and is locked for writing. */
static wf_status follow_source(library_call *call, handle *map) {
    hold_off_forks();
    wf_status status = take_edits(map, &call->error);
    if (status == WF_OK) {
        catch_up(map);
    }
    allow_forks();
    return status;
}

/* Locks a map, and brings it up to date if it has a source. */
static wf_status hold_map(library_call *call, handle *map, access_mode mode) {
    rw_lock *lock = lock_of_map(map);
    call->map = map;
    wf_status status = hold(call, lock, mode);
    if (status != WF_OK || !map->parent || !is_behind(map)) {
        return status;
    }
    if (mode == WRITE) {
        return follow_source(call, map);
    }
    release_last(call);
    status = hold_map(call, map, WRITE);
    if (status == WF_OK) {
        lock_downgrade(lock);
    }
    return status;
}

/* Comes after every other lock, so that a fork never waits for a query. */
static void shield(library_call *call) {
    hold_off_forks();
    call->holds_off_forks = true;
}

static wf_status begin(library_call *call, handle *subject, access_mode mode) {
    call->held_count = 0;
    call->map = NULL;
    call->holds_off_forks = false;
    call->progress = NULL;
    call->next_check = now() + seconds_between_checks;
    call->raised = false;
    call->error.text[0] = '\0';
    call->thread = PyEval_SaveThread();
    depth++;
    if (!subject) {
        return WF_OK;
    }
    if (subject->kind == MAP) {
        return hold_map(call, subject, mode);
    }
    if (subject->torn) {
        return call_refuse(call, "another thread was using this when the process was forked; make "
                                 "a new one from its map");
    }
    wf_status status = hold(call, &subject->lock, mode);
    if (status != WF_OK) {
        return status;
    }
    if (!subject->object) {
        return call_refuse(call, "another thread has just moved this replanner; try again");
    }
    return hold_map(call, subject->parent, READ);
}

wf_status call_begin(library_call *call, handle *subject, access_mode mode) {
    wf_status status = begin(call, subject, mode);
    if (status == WF_OK && subject && subject->kind == MAP && mode == WRITE) {
        shield(call);
    }
    return status;
}

wf_status call_begin_io(library_call *call, handle *map) {
    wf_status status = begin(call, map, READ);
    if (status == WF_OK) {
        shield(call);
    }
    return status;
}

wf_status call_begin_pair(library_call *call, handle *edited, handle *other) {
    uintptr_t edited_lock = (uintptr_t)lock_of_map(edited);
    uintptr_t other_lock = (uintptr_t)lock_of_map(other);
    if (edited_lock == other_lock) {
        return call_begin(call, other, WRITE);
    }
    bool edited_first = edited_lock < other_lock;
    wf_status status = edited_first ? begin(call, edited, WRITE) : begin(call, other, READ);
    if (status == WF_OK) {
        status = edited_first ? hold_map(call, other, READ) : hold_map(call, edited, WRITE);
    }
    if (status == WF_OK) {
        shield(call);
    }
    return status;
}

/* ---- Ending ---- */

wf_status call_refuse(library_call *call, const char *reason) {
    snprintf(call->error.text, sizeof call->error.text, "%s", reason);
    return WF_INVALID;
}

static PyObject *exception_type(wf_status status) {
    switch (status) {
    case WF_NO_MEMORY:
        return PyExc_MemoryError;
    case WF_IO_ERROR:
        return PyExc_OSError;
    case WF_UNSUPPORTED:
        return unsupported_error;
    default:
        return PyExc_ValueError;
    }
}

void raise_error(wf_status status, const wf_error *error) {
    PyObject *message = PyObject_CallFunction(with_keywords, "N", copy_text(error->text));
    if (message) {
        PyErr_SetObject(exception_type(status), message);
        Py_DECREF(message);
    }
}

bool call_rejoin(library_call *call, wf_status status) {
    PyEval_RestoreThread(call->thread);
    if (call->raised || PyErr_Occurred()) {
        return false;
    }
    if (status == WF_INTERRUPTED) {
        /* Nothing was raised, so it was a nested call that could not wait. */
        PyErr_SetString(PyExc_RuntimeError, "this map is in use, and a progress function, signal "
                                            "handler or finalizer cannot wait for it");
        return false;
    }
    if (wf_failed(status)) {
        raise_error(status, &call->error);
    }
    return !wf_failed(status);
}

PyObject *call_unlock(library_call *call, PyObject *result) {
    if (call->holds_off_forks) {
        allow_forks();
    }
    while (call->held_count > 0) {
        release_last(call);
    }
    depth--;
    return result;
}

bool call_end(library_call *call, wf_status status) {
    call_unlock(call, NULL);
    return call_rejoin(call, status);
}

PyObject *call_end_route(library_call *call, wf_status status, const wf_route *route) {
    PyObject *result = call_rejoin(call, status) ? copy_route(route, call->map) : NULL;
    return call_unlock(call, result);
}

PyObject *call_end_none(library_call *call, wf_status status) {
    return call_end(call, status) ? Py_NewRef(Py_None) : NULL;
}

PyObject *call_end_handle(library_call *call, wf_status status, handle contents) {
    return call_end(call, status) ? handle_wrap(contents) : NULL;
}

PyObject *call_copy(PyObject *capsule, PyObject *(*copy)(const handle *map)) {
    handle *map = handle_of(capsule, MAP);
    if (!map) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, READ);
    PyObject *result = call_rejoin(&call, status) ? copy(map) : NULL;
    return call_unlock(&call, result);
}
