/* What the titles of columns mean, so that frames and shapes are read as files are. */
#include "binding.h"

static PyObject *title_rank(MODULE, PyObject *args) {
    const char *title = NULL;
    const char *role = NULL;
    if (!PyArg_ParseTuple(args, "ss", &title, &role)) {
        return NULL;
    }
    return PyLong_FromLong(wf_title_rank(title, role));
}

static PyObject *title_fits_amounts(MODULE, PyObject *text) {
    const char *title = PyUnicode_AsUTF8AndSize(text, NULL);
    return title ? PyBool_FromLong(wf_title_fits_amounts(title)) : NULL;
}

static PyObject *cost_label_of(MODULE, PyObject *text) {
    const char *label = PyUnicode_AsUTF8AndSize(text, NULL);
    return label ? PyLong_FromLong(wf_cost_label_of(label)) : NULL;
}

PyMethodDef title_functions[] = {
    FUNCTION(title_rank, METH_VARARGS),
    FUNCTION(title_fits_amounts, METH_O),
    FUNCTION(cost_label_of, METH_O),
    {0},
};
