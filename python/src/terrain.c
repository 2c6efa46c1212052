/* A grid's terrain, to and from the Terrain tuple of _core.pyi. */
#include "binding.h"

static bool read_table(PyObject *tuple, wf_slope_table *table) {
    const char *grades = NULL;
    Py_ssize_t size = 0;
    PyObject *factors = NULL;
    int degrees = 0;
    if (!PyArg_ParseTuple(tuple, "y#Sp", &grades, &size, &factors, &degrees)) {
        return false;
    }
    *table = (wf_slope_table){(size_t)size / sizeof(double), (const double *)grades, NULL, degrees};
    return read_items(factors, table->count, sizeof(double), &table->factors);
}

bool read_terrain(PyObject *tuple, held_terrain *held, wf_grid_options *options) {
    *held = (held_terrain){.terrain = wf_terrain_defaults()};
    if (tuple == Py_None) {
        return true;
    }
    wf_terrain *terrain = &held->terrain;
    PyObject *heights = NULL;
    PyObject *table = NULL;
    int type = 0;
    options->terrain = terrain;
    return PyArg_ParseTuple(tuple, "OiiOdd", &heights, &type, &terrain->slope, &table,
                            &terrain->max_grade, &terrain->unit) &&
           (table == Py_None || read_table(table, &terrain->table)) &&
           (heights == Py_None || read_array(heights, type, &held->view, &terrain->elevation));
}

void release_terrain(held_terrain *held) {
    PyBuffer_Release(&held->view);
}

static PyObject *copy_table(const wf_slope_table *table) {
    return Py_BuildValue("NNN", copy_items(table->grades, table->count, sizeof(double)),
                         copy_items(table->factors, table->count, sizeof(double)),
                         PyBool_FromLong(table->degrees));
}

static PyObject *copy_heights(const handle *grid, const wf_array *heights) {
    char *copy = NULL;
    PyObject *array = new_layer(grid, "f8", &copy);
    size_t row = (size_t)heights->width * sizeof(double);
    size_t stride = heights->row_stride ? (size_t)heights->row_stride : row;
    for (size_t y = 0; array && y < (size_t)heights->height; y++) {
        memcpy(copy + y * row, (const char *)heights->data + y * stride, row);
    }
    return array;
}

static PyObject *copy_terrain(const handle *grid) {
    const wf_terrain *terrain = wf_map_describe(grid->map).grid.terrain;
    if (!terrain) {
        return Py_NewRef(Py_None);
    }
    bool has_table = terrain->slope == WF_SLOPE_TABLE;
    return Py_BuildValue("NiiNdd", copy_heights(grid, &terrain->elevation), WF_FLOAT64,
                         terrain->slope,
                         has_table ? copy_table(&terrain->table) : Py_NewRef(Py_None),
                         terrain->max_grade, terrain->unit);
}

static PyObject *grid_terrain(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_terrain);
}

static PyObject *copy_slope(const handle *grid) {
    const wf_terrain *terrain = wf_map_describe(grid->map).grid.terrain;
    return PyLong_FromLong(terrain ? terrain->slope : WF_SLOPE_NONE);
}

static PyObject *grid_slope(MODULE, PyObject *capsule) {
    return call_copy(capsule, copy_slope);
}

static PyObject *read_slope_table(MODULE, PyObject *args) {
    const char *path = NULL;
    if (!PyArg_ParseTuple(args, "y", &path)) {
        return NULL;
    }
    library_call call;
    wf_slope_table *table = NULL;
    wf_read_options options = wf_read_defaults();
    call_begin_io(&call, NULL);
    wf_status status = wf_slope_table_read(path, &options, &table, &call.error);
    PyObject *result = call_end(&call, status) ? copy_table(table) : NULL;
    wf_slope_table_free(table);
    return result;
}

static PyObject *heights_unit(MODULE, PyObject *args) {
    const char *unit = NULL;
    const char *crs = NULL;
    if (!PyArg_ParseTuple(args, "ss", &unit, &crs)) {
        return NULL;
    }
    library_call call;
    double metres = 0;
    call_begin_io(&call, NULL);
    wf_status status = wf_heights_unit(unit, crs, &metres, &call.error);
    return call_end(&call, status) ? PyFloat_FromDouble(metres) : NULL;
}

static PyObject *check_heights(MODULE, PyObject *args) {
    double lowest = 0;
    double highest = 0;
    int marked = 0;
    int placed = 0;
    if (!PyArg_ParseTuple(args, "ddpp", &lowest, &highest, &marked, &placed)) {
        return NULL;
    }
    library_call call;
    call_begin(&call, NULL, READ);
    return call_end_none(&call, wf_heights_check(lowest, highest, marked, placed, &call.error));
}

static PyObject *gives_seconds(MODULE, PyObject *args) {
    int slope = 0;
    int bare = 0;
    if (!PyArg_ParseTuple(args, "ip", &slope, &bare)) {
        return NULL;
    }
    return PyBool_FromLong(wf_gives_seconds((wf_slope)slope, bare));
}

static PyObject *set_seconds(MODULE, PyObject *args) {
    handle *map = NULL;
    int seconds = 0;
    if (!PyArg_ParseTuple(args, "O&p", to_map, &map, &seconds)) {
        return NULL;
    }
    library_call call;
    wf_status status = call_begin(&call, map, WRITE);
    if (status == WF_OK) {
        wf_dataset_set_seconds(map->dataset, seconds);
    }
    return call_end_none(&call, status);
}

PyMethodDef terrain_functions[] = {
    FUNCTION(grid_terrain, METH_O),           FUNCTION(grid_slope, METH_O),
    FUNCTION(read_slope_table, METH_VARARGS), FUNCTION(heights_unit, METH_VARARGS),
    FUNCTION(check_heights, METH_VARARGS),    FUNCTION(gives_seconds, METH_VARARGS),
    FUNCTION(set_seconds, METH_VARARGS),      {0},
};
