/* The module wayfield._core. Its functions are described in _core.pyi. */
#include "binding.h"

/* ---- The library's numbers and words, so that Python need not repeat them ---- */

#define CONSTANT(name) #name, WF_##name

static const struct {
    const char *name;
    long value;
} numbers[] = {
    {CONSTANT(OK)},
    {CONSTANT(OUT_OF_BUDGET)},
    {CONSTANT(GRID)},
    {CONSTANT(POINTS)},
    {CONSTANT(DO_BLOCK)},
    {CONSTANT(DO_FREE)},
    {CONSTANT(DO_COST)},
    {CONSTANT(EDGES_AUTO)},
    {CONSTANT(EDGES_DIRECTED)},
    {CONSTANT(EDGES_UNDIRECTED)},
    {CONSTANT(SLOPE_TABLE)},
    {CONSTANT(REFUSE_CUT_OFF)},
    {CONSTANT(LABEL_PLACE)},
    {CONSTANT(LABEL_WEIGHT)},
    {CONSTANT(LABEL_LOAD)},
    {CONSTANT(PART_POINT)},
    {CONSTANT(PART_LINE)},
    {CONSTANT(PART_SHELL)},
    {CONSTANT(PART_HOLE)},
};

static const struct {
    const char *name;
    const char *value;
} texts[] = {
    {CONSTANT(VERSION)},         {CONSTANT(ALGORITHM_WORDS)}, {CONSTANT(COORDS_WORDS)},
    {CONSTANT(DIRECTION_WORDS)}, {CONSTANT(OBJECTIVE_WORDS)}, {CONSTANT(REPLAN_ALGORITHM_WORDS)},
    {CONSTANT(SHAPE_WORDS)},     {CONSTANT(SLOPE_WORDS)},     {CONSTANT(CUT_OFF_WORDS)},
    {CONSTANT(TRAVEL_WORDS)},
};

static PyObject *name_status(const void *context, size_t status) {
    (void)context;
    return copy_text(wf_status_name((wf_status)status));
}

static PyObject *name_route_status(const void *context, size_t status) {
    (void)context;
    return copy_text(wf_route_status_name((wf_status)status));
}

static PyObject *name_service(const void *context, size_t service) {
    (void)context;
    return copy_text(wf_service_name((wf_service)service));
}

static bool add_owned(PyObject *module, const char *name, PyObject *value) {
    bool added = PyModule_AddObjectRef(module, name, value) == 0;
    Py_XDECREF(value);
    return added;
}

static bool add_constants(PyObject *module) {
    for (size_t i = 0; i < COUNT(numbers); i++) {
        if (PyModule_AddIntConstant(module, numbers[i].name, numbers[i].value) != 0) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT(texts); i++) {
        if (PyModule_AddStringConstant(module, texts[i].name, texts[i].value) != 0) {
            return false;
        }
    }
    return add_owned(module, "STATUSES", copy_list(WF_INVALID, name_status, NULL)) &&
           add_owned(module, "ROUTE_STATUSES", copy_list(WF_INVALID, name_route_status, NULL)) &&
           add_owned(module, "SERVICES", copy_list(WF_SKIPPED + 1, name_service, NULL)) &&
           add_owned(module, "RULES", list_rules());
}

/* ---- The rest of the module ---- */

static bool add_functions(PyObject *module) {
    PyMethodDef *const tables[] = {
        handle_functions, create_functions,  map_functions,    snap_functions,   edit_functions,
        search_functions, replan_functions,  batch_functions,  field_functions,  site_functions,
        load_functions,   point_functions,   file_functions,   output_functions, picture_functions,
        fork_functions,   terrain_functions, system_functions, shape_functions,  travel_functions,
        siting_functions, study_functions,   place_functions,  title_functions,  edge_functions,
        stop_functions};
    for (size_t i = 0; i < COUNT(tables); i++) {
        if (PyModule_AddFunctions(module, tables[i]) != 0) {
            return false;
        }
    }
    return true;
}

static bool add_exception(PyObject *module) {
    unsupported_error = PyErr_NewExceptionWithDoc("wayfield.UnsupportedError",
                                                  "This algorithm, map or build cannot do that.",
                                                  PyExc_ValueError, NULL);
    return PyModule_AddObjectRef(module, "UnsupportedError", unsupported_error) == 0;
}

static bool import_from(const char *module_name, const char *name, PyObject **found) {
    PyObject *module = PyImport_ImportModule(module_name);
    if (!module) {
        return false;
    }
    *found = PyObject_GetAttrString(module, name);
    Py_DECREF(module);
    return *found != NULL;
}

static bool fill(PyObject *module) {
    wf_set_projector(&projector_in_python);
    return import_from("numpy", "empty", &numpy_empty) &&
           import_from("wayfield._messages", "with_keywords", &with_keywords) &&
           import_from("wayfield._systems", "answer", &python_projector) && add_functions(module) &&
           add_exception(module) && add_constants(module);
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "wayfield._core",
                                     .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    return keep_if(module && fill(module), module);
}
