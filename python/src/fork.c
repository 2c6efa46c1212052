/* Forking beside other threads.
 *
 * A child has only the thread that forked. So a fork waits for work that must not be cut short:
 * edits, and calls into libraries that have locks of their own. It does not wait for queries, which
 * leave their map whole. The child frees every lock, and marks as torn the searchers, fields and
 * replanners that were in use. */
#include "binding.h"

static rw_lock gate = LOCK_INITIALIZER;

static bool for_ever(void *context) {
    (void)context;
    return true;
}

void hold_off_forks(void) {
    lock_wait(&gate, READ, for_ever, NULL);
}

void allow_forks(void) {
    lock_release(&gate);
}

static PyObject *before_fork(MODULE, PyObject *Py_UNUSED(args)) {
    PyThreadState *thread = PyEval_SaveThread();
    lock_wait(&gate, WRITE, for_ever, NULL);
    PyEval_RestoreThread(thread);
    return Py_NewRef(Py_None);
}

static PyObject *after_fork_in_parent(MODULE, PyObject *Py_UNUSED(args)) {
    lock_release(&gate);
    return Py_NewRef(Py_None);
}

static PyObject *after_fork_in_child(MODULE, PyObject *Py_UNUSED(args)) {
    lock_init(&gate);
    for (handle *each = newest_handle; each; each = each->older) {
        each->torn |= each->kind != MAP && each->lock.writing;
        lock_init(&each->lock);
    }
    return Py_NewRef(Py_None);
}

PyMethodDef fork_functions[] = {
    FUNCTION(before_fork, METH_NOARGS),
    FUNCTION(after_fork_in_parent, METH_NOARGS),
    FUNCTION(after_fork_in_child, METH_NOARGS),
    {0},
};
