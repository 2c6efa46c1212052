/* Arrays, routes and texts, in the forms that Python gets them in. */
#include "binding.h"

PyObject *numpy_empty;

static PyObject *expose(PyObject *array, void *data) {
    Py_buffer view;
    if (!array || PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) != 0) {
        Py_XDECREF(array);
        return NULL;
    }
    /* Nothing else knows of the array yet, so its memory stays where it is. */
    memcpy(data, &view.buf, sizeof view.buf);
    PyBuffer_Release(&view);
    return array;
}

PyObject *new_array(size_t count, const char *dtype, void *data) {
    return expose(PyObject_CallFunction(numpy_empty, "ns", (Py_ssize_t)count, dtype), data);
}

PyObject *new_table(size_t rows, size_t columns, const char *dtype, void *data) {
    return expose(
        PyObject_CallFunction(numpy_empty, "(nn)s", (Py_ssize_t)rows, (Py_ssize_t)columns, dtype),
        data);
}

PyObject *new_layer(const handle *subject, const char *dtype, void *data) {
    const wf_map_info *info = &subject->info;
    if (info->kind == WF_GRID) {
        return new_table(info->height, info->width, dtype, data);
    }
    return new_array(info->node_count, dtype, data);
}

PyObject *new_nodes(const node_list *nodes, wf_node **data) {
    PyObject *array = new_array(nodes->count, "u4", data);
    if (array) {
        memcpy(*data, nodes->items, nodes->count * sizeof(wf_node));
    }
    return array;
}

PyObject *keep_if(bool filled, PyObject *array) {
    if (!filled) {
        Py_CLEAR(array);
    }
    return array;
}

PyObject *copy_items(const void *items, size_t count, size_t size) {
    return items ? PyBytes_FromStringAndSize(items, (Py_ssize_t)(count * size))
                 : Py_NewRef(Py_None);
}

PyObject *copy_route(const wf_route *route, const handle *map) {
    return Py_BuildValue("idy#IInKN", route->status, route->cost,
                         route->count ? (const char *)route->nodes : "",
                         (Py_ssize_t)(route->count * sizeof(wf_node)), route->start, route->goal,
                         (Py_ssize_t)route->goal_index, (unsigned long long)route->expanded,
                         copy_route_edges(route, map));
}

typedef struct route_list {
    const wf_route *routes;
    const handle *map;
} route_list;

static PyObject *copy_listed_route(const void *context, size_t index) {
    const route_list *list = context;
    return copy_route(&list->routes[index], list->map);
}

PyObject *call_end_routes(library_call *call, wf_status status, const wf_route *routes,
                          size_t count) {
    route_list list = {routes, call->map};
    bool found = call_rejoin(call, status);
    return call_unlock(call, found ? copy_list(count, copy_listed_route, &list) : NULL);
}

PyObject *copy_text(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                : Py_NewRef(Py_None);
}

static PyObject *copy_listed_text(const void *texts, size_t index) {
    return copy_text(((const char *const *)texts)[index]);
}

PyObject *copy_texts(const char *const *texts, size_t count) {
    return texts ? copy_list(count, copy_listed_text, texts) : Py_NewRef(Py_None);
}

PyObject *copy_frame(const wf_frame *frame) {
    if (!frame) {
        return Py_NewRef(Py_None);
    }
    const double *t = frame->transform;
    return Py_BuildValue("(dddddd)NNNN", t[0], t[1], t[2], t[3], t[4], t[5], copy_text(frame->crs),
                         copy_text(frame->unit), PyBool_FromLong(frame->degrees),
                         PyBool_FromLong(frame->from_bottom));
}

PyObject *copy_list(size_t count, PyObject *(*copy)(const void *context, size_t index),
                    const void *context) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    if (!list) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        PyObject *item = copy(context, i);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0) {
            Py_DECREF(list);
            return NULL;
        }
    }
    return list;
}
