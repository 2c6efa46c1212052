/* The module wayfield._core. Its functions are described in _core.pyi. */
#include "binding.h"

static PyObject *name_status(const void *context, size_t status) {
    (void)context;
    return copy_text(wf_status_name((wf_status)status));
}

static bool add_owned(PyObject *module, const char *name, PyObject *value) {
    bool added = PyModule_AddObjectRef(module, name, value) == 0;
    Py_XDECREF(value);
    return added;
}

static PyObject *import_from(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return found;
}

static bool fill(PyObject *module) {
    PyMethodDef *const tables[] = {handle_functions,  map_functions,   edit_functions,
                                   search_functions,  batch_functions, field_functions,
                                   site_functions,    file_functions,  output_functions,
                                   picture_functions, fork_functions};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        if (PyModule_AddFunctions(module, tables[i]) != 0) {
            return false;
        }
    }
    numpy_empty = import_from("numpy", "empty");
    with_keywords = numpy_empty ? import_from("wayfield._messages", "with_keywords") : NULL;
    if (!with_keywords) {
        return false;
    }
    unsupported_error = PyErr_NewExceptionWithDoc("wayfield.UnsupportedError",
                                                  "This algorithm, map or build cannot do that.",
                                                  PyExc_ValueError, NULL);
    return PyModule_AddObjectRef(module, "UnsupportedError", unsupported_error) == 0 &&
           PyModule_AddStringConstant(module, "VERSION", WF_VERSION) == 0 &&
           add_owned(module, "STATUSES", copy_list(WF_INVALID, name_status, NULL));
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "wayfield._core",
                                     .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    return keep_if(module && fill(module), module);
}
