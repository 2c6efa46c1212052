/* Coordinate systems: asking the library about them and, where it has no GDAL, answering its
 * questions from _systems.py. */
#include "binding.h"

PyObject *python_projector;

/* ---- Python as the library's projector ----
 *
 * These run inside a call, and take the interpreter lock as a monitor does. An exception stays set,
 * and the call's end raises it. */

static wf_status leave_python(PyGILState_STATE state, PyObject *answer, wf_error *error) {
    Py_XDECREF(answer);
    bool raised = PyErr_Occurred() != NULL;
    PyGILState_Release(state);
    if (raised && error) {
        snprintf(error->text, sizeof error->text, "Python raised an exception");
    }
    return raised ? WF_INVALID : WF_OK;
}

static void take_system(PyObject *answer, wf_system *system) {
    const char *wkt = NULL;
    const char *name = NULL;
    const char *unit = NULL;
    int geographic = 0;
    int projected = 0;
    if (!PyArg_ParseTuple(answer, "sssppddddd", &wkt, &name, &unit, &geographic, &projected,
                          &system->length, &system->angle, &system->major_axis, &system->flattening,
                          &system->height)) {
        return;
    }
    system->geographic = geographic;
    system->projected = projected;
    snprintf(system->name, sizeof system->name, "%s", name);
    snprintf(system->unit, sizeof system->unit, "%s", unit);
    system->wkt = strdup(wkt);
    if (!system->wkt) {
        PyErr_NoMemory();
    }
}

static wf_status read_in_python(const char *text, wf_system *system, wf_error *error) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *answer =
        PyErr_Occurred() ? NULL : PyObject_CallFunction(python_projector, "ss", "read", text);
    if (answer) {
        take_system(answer, system);
    }
    return leave_python(state, answer, error);
}

static wf_status convert_in_python(const char *from, const char *to, wf_position *positions,
                                   size_t count, wf_error *error) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *answer = NULL;
    const wf_position *converted = NULL;
    if (count && !PyErr_Occurred()) {
        answer = PyObject_CallFunction(python_projector, "szzN", "convert", from, to,
                                       copy_items(positions, count, sizeof *positions));
    }
    if (answer && read_items(answer, count, sizeof *positions, &converted) && converted) {
        memcpy(positions, converted, count * sizeof *positions);
    }
    return leave_python(state, answer, error);
}

static wf_status compare_in_python(const char *a, const char *b, bool *same, wf_error *error) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *answer =
        PyErr_Occurred() ? NULL : PyObject_CallFunction(python_projector, "sss", "same", a, b);
    *same = answer == Py_True;
    return leave_python(state, answer, error);
}

const wf_projector projector_in_python = {read_in_python, convert_in_python, compare_in_python};

/* ---- Questions for the library ---- */

static PyObject *system_wkt(MODULE, PyObject *args) {
    const char *text = NULL;
    if (!PyArg_ParseTuple(args, "s", &text)) {
        return NULL;
    }
    library_call call;
    wf_system system;
    call_begin_io(&call, NULL);
    wf_status status = wf_system_read(text, &system, &call.error);
    PyObject *result = call_end(&call, status) ? copy_text(system.wkt) : NULL;
    free(system.wkt);
    return result;
}

static PyObject *system_in_degrees(MODULE, PyObject *args) {
    const char *text = NULL;
    if (!PyArg_ParseTuple(args, "s", &text)) {
        return NULL;
    }
    library_call call;
    wf_system system;
    call_begin_io(&call, NULL);
    wf_status status = wf_system_read(text, &system, &call.error);
    free(system.wkt);
    return call_end(&call, status) ? PyBool_FromLong(system.geographic && system.angle == 1) : NULL;
}

static PyObject *convert(MODULE, PyObject *args) {
    const char *from = NULL;
    const char *to = NULL;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "ssy#", &from, &to, &bytes, &size)) {
        return NULL;
    }
    size_t count = (size_t)size / sizeof(wf_position);
    wf_position *positions = NULL;
    PyObject *array = new_table(count, 2, "f8", &positions);
    if (!array) {
        return NULL;
    }
    memcpy(positions, bytes, count * sizeof *positions);
    library_call call;
    call_begin_io(&call, NULL);
    wf_status status = wf_system_convert(from, to, positions, count, &call.error);
    return keep_if(call_end(&call, status), array);
}

bool read_placement(PyObject *tuple, const wf_grid_options *rules, wf_placement_options *options) {
    *options = wf_placement_defaults();
    options->grid = *rules;
    double *t = options->transform;
    int planar = 0;
    bool parsed = PyArg_ParseTuple(tuple, "(dddddd)sp", t, t + 1, t + 2, t + 3, t + 4, t + 5,
                                   &options->crs, &planar);
    options->planar = planar;
    return parsed;
}

static PyObject *copy_placement(const wf_placement *placement, int height) {
    wf_grid_options grid = wf_placement_grid(placement);
    return Py_BuildValue(
        "NNNNd", copy_rules(&grid), copy_items(grid.row_heights, height, sizeof(double)),
        copy_items(grid.row_widths, height, sizeof(double)),
        copy_frame(wf_placement_frame(placement)), grid.terrain ? grid.terrain->unit : 1.0);
}

/* What a grid would be made with, for a raster that is never made into one. */
static PyObject *measure(MODULE, PyObject *args) {
    int height = 0;
    int width = 0;
    PyObject *terrain = NULL;
    PyObject *place = NULL;
    wf_grid_options rules;
    wf_placement_options options;
    held_terrain held;
    if (!PyArg_ParseTuple(args, "(ii)O&OO", &height, &width, to_grid_options, &rules, &place,
                          &terrain) ||
        !read_placement(place, &rules, &options) || !read_terrain(terrain, &held, &options.grid)) {
        return NULL;
    }
    library_call call;
    wf_placement *placement = NULL;
    call_begin_io(&call, NULL);
    wf_status status = wf_placement_create(width, height, &options, &placement, &call.error);
    PyObject *result = call_end(&call, status) ? copy_placement(placement, height) : NULL;
    wf_placement_free(placement);
    release_terrain(&held);
    return result;
}

/* ---- What a grid knows of its raster ---- */

static size_t bytes_of_bits(const handle *grid) {
    return (grid->info.node_count + 7) / 8;
}

static PyObject *copy_raster(const handle *grid) {
    wf_raster_info raster = wf_dataset_raster(grid->dataset);
    return Py_BuildValue("ddNN", raster.metres, raster.row_degrees,
                         PyBool_FromLong(raster.spans_globe),
                         copy_items(raster.no_data, bytes_of_bits(grid), 1));
}

static PyObject *raster_info(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_raster);
}

static PyObject *set_raster_info(MODULE, PyObject *args) {
    handle *grid = NULL;
    wf_raster_info raster;
    int spans_globe = 0;
    PyObject *bits = NULL;
    if (!PyArg_ParseTuple(args, "O&(ddpO)", to_map, &grid, &raster.metres, &raster.row_degrees,
                          &spans_globe, &bits) ||
        !read_items(bits, bytes_of_bits(grid), 1, &raster.no_data)) {
        return NULL;
    }
    raster.spans_globe = spans_globe;
    library_call call;
    wf_status status = call_begin(&call, grid, WRITE);
    if (status == WF_OK) {
        status = wf_dataset_set_raster(grid->dataset, &raster, &call.error);
    }
    return call_end_none(&call, status);
}

/* A dataset's unit is set before any caller has the map, so this takes no lock. */
static PyObject *speed_cost(MODULE, PyObject *args) {
    handle *map = NULL;
    double speed = 0;
    if (!PyArg_ParseTuple(args, "O&d", to_map, &map, &speed)) {
        return NULL;
    }
    return PyFloat_FromDouble(wf_speed_cost(map->dataset, speed));
}

PyMethodDef system_functions[] = {
    FUNCTION(raster_info, METH_O),
    FUNCTION(set_raster_info, METH_VARARGS),
    FUNCTION(speed_cost, METH_VARARGS),
    FUNCTION(system_wkt, METH_VARARGS),
    FUNCTION(system_in_degrees, METH_VARARGS),
    FUNCTION(convert, METH_VARARGS),
    FUNCTION(measure, METH_VARARGS),
    {0},
};
