/* Drawing pictures. */
#include "binding.h"

#include <wayfield/draw.h>

typedef enum subject_kind { JUST_THE_MAP, ONE_ROUTE, MANY_ROUTES, A_FIELD, A_SITING } subject_kind;

/* What a picture is of, and how the caller wants it. */
typedef struct picture_request {
    handle *map;
    subject_kind kind;
    wf_route *routes;
    size_t route_count;
    node_list nodes; /* goals or sources */
    node_list target_nodes;
    wf_sources sources;
    wf_sources targets;
    wf_travel travel;
    held_study sited;
    const char **new_ids; /* for each new barn */
    const char *name;     /* of a file, whose ending gives the format */
    wf_scene wishes;      /* its title, size and layers, where they are given */
} picture_request;

static bool read_wishes(PyObject *tuple, picture_request *request) {
    wf_scene *scene = &request->wishes;
    PyObject *heat = NULL;
    PyObject *explored = NULL;
    size_t count = request->map->info.node_count;
    return PyArg_ParseTuple(tuple, "yziOzO", &request->name, &scene->title, &scene->size, &heat,
                            &scene->heat_label, &explored) &&
           read_items(heat, count, sizeof(double), &scene->heat) &&
           read_items(explored, count, 1, &scene->explored);
}

static bool read_sited(PyObject *tuple, picture_request *request) {
    if (!read_study(tuple, request->map, &request->sited)) {
        return false;
    }
    const wf_siting *siting = request->sited.sitings;
    request->new_ids = PyMem_Calloc(siting->new_count, sizeof *request->new_ids);
    if (!request->new_ids) {
        PyErr_NoMemory();
        return false;
    }
    for (size_t i = 0; i < siting->new_count; i++) {
        request->new_ids[i] = wf_study_site_id(&request->sited.study, siting, i);
    }
    return true;
}

static bool read_travel(PyObject *tuple, picture_request *request) {
    wf_travel *travel = &request->travel;
    PyObject *sources = NULL;
    PyObject *targets = NULL;
    PyObject *reach = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(tuple, "OOiz#Od", &sources, &targets, &travel->direction, &travel->levels,
                          &size, &reach, &travel->max_cost) ||
        !read_reach(reach, request->map, &travel->reach)) {
        return false;
    }
    travel->level_count = (size_t)size / sizeof(double);
    travel->costs = request->wishes.heat;
    travel->sources = &request->sources;
    travel->targets = targets == Py_None ? NULL : &request->targets;
    const handle *map = request->map;
    return read_sources_tuple(sources, map, &request->nodes, &request->sources) &&
           (!travel->targets ||
            read_sources_tuple(targets, map, &request->target_nodes, &request->targets));
}

static bool read_subject(PyObject *tuple, picture_request *request) {
    PyObject *first = NULL;
    PyObject *second = NULL;
    switch (request->kind) {
    case ONE_ROUTE:
    case MANY_ROUTES:
        return PyArg_ParseTuple(tuple, "O!O", &PyTuple_Type, &first, &second) &&
               read_nodes(second, request->map, &request->nodes) &&
               (request->routes = read_routes(first, request->map, &request->route_count));
    case A_FIELD:
        return read_travel(tuple, request);
    case A_SITING:
        return read_sited(tuple, request);
    default:
        return true;
    }
}

static wf_status add_siting(const picture_request *request, wf_sketch *sketch, wf_error *error) {
    const held_study *sited = &request->sited;
    const wf_study *study = &sited->study;
    wf_sketch_ids(sketch, sited->farms.ids, sited->existing.ids);
    wf_sketch_new_ids(sketch, request->new_ids);
    wf_status status = WF_OK;
    if (study->level_count > 0) {
        status = wf_sketch_levels(sketch, study->levels, study->level_count, error);
    }
    if (status != WF_OK) {
        return status;
    }
    return wf_sketch_siting(sketch, sited->sitings, sited->farms.weights, request->wishes.heat,
                            error);
}

static wf_status add_subject(const picture_request *request, wf_sketch *sketch, wf_error *error) {
    const node_list *nodes = &request->nodes;
    if (request->kind == ONE_ROUTE && request->route_count == 1) {
        return wf_sketch_route(sketch, request->routes, nodes->items, nodes->count, error);
    }
    switch (request->kind) {
    case MANY_ROUTES:
        return wf_sketch_routes(sketch, request->routes, request->route_count, error);
    case A_FIELD:
        return wf_sketch_travel(sketch, &request->travel, error);
    case A_SITING:
        return add_siting(request, sketch, error);
    default:
        return WF_OK;
    }
}

static wf_status paint(const picture_request *request, uint8_t **bytes, size_t *size,
                       wf_error *error) {
    const wf_scene *wishes = &request->wishes;
    const handle *source = inflated_from(request->map) ? request->map->parent : request->map;
    wf_sketch *sketch = NULL;
    wf_picture_format format = WF_PICTURE_PNG;
    wf_status status = wf_picture_check(request->name, &format, error);
    if (status == WF_OK) {
        status = wf_sketch_create(source->dataset, request->map->map, &sketch, error);
    }
    if (status == WF_OK) {
        status = add_subject(request, sketch, error);
    }
    if (status == WF_OK) {
        wf_scene *scene = wf_sketch_scene(sketch);
        scene->title = wishes->title ? wishes->title : scene->title;
        scene->size = wishes->size;
        scene->explored = wishes->explored;
        if (request->kind != A_SITING && request->kind != A_FIELD) {
            scene->heat = wishes->heat;
            scene->heat_label = wishes->heat_label;
        }
        status = wf_draw_as(scene, format, bytes, size, error);
    }
    wf_sketch_free(sketch);
    return status;
}

static PyObject *paint_bytes(const picture_request *request) {
    library_call call;
    uint8_t *bytes = NULL;
    size_t size = 0;
    /* Cairo and Pango have locks of their own, so a fork must wait. */
    wf_status status = call_begin_io(&call, request->map);
    if (status == WF_OK) {
        status = paint(request, &bytes, &size, &call.error);
    }
    PyObject *result = call_end(&call, status) ? copy_items(bytes, size, 1) : NULL;
    free(bytes);
    return result;
}

static PyObject *draw(MODULE, PyObject *args) {
    picture_request request = {0};
    PyObject *subject = NULL;
    PyObject *wishes = NULL;
    PyObject *result = NULL;
    if (PyArg_ParseTuple(args, "O&iOO", to_map, &request.map, &request.kind, &subject, &wishes) &&
        read_wishes(wishes, &request) && read_subject(subject, &request)) {
        result = paint_bytes(&request);
    }
    PyMem_Free(request.routes);
    PyMem_Free((void *)request.sources.ids);
    PyMem_Free((void *)request.targets.ids);
    PyMem_Free((void *)request.new_ids);
    release_study(&request.sited);
    return result;
}

/* ---- The chart of a range of sitings ---- */

static PyObject *paint_curve(const wf_curve *curve, const char *name) {
    library_call call;
    uint8_t *bytes = NULL;
    size_t size = 0;
    wf_picture_format format = WF_PICTURE_PNG;
    wf_status status = call_begin_io(&call, NULL);
    if (status == WF_OK) {
        status = wf_picture_check(name, &format, &call.error);
    }
    if (status == WF_OK) {
        status = wf_draw_curve_as(curve, format, &bytes, &size, &call.error);
    }
    PyObject *result = call_end(&call, status) ? copy_items(bytes, size, 1) : NULL;
    free(bytes);
    return result;
}

static PyObject *draw_curve(MODULE, PyObject *args) {
    PyObject *tuple = NULL;
    int seconds = 0;
    const char *name = NULL;
    wf_curve curve = {0};
    held_study held = {0};
    PyObject *result = NULL;
    if (PyArg_ParseTuple(args, "Opziy", &tuple, &seconds, &curve.title, &curve.size, &name) &&
        read_study(tuple, NULL, &held)) {
        curve.sitings = held.study.sitings;
        curve.count = held.study.count;
        curve.first_barns = held.study.first_barns;
        curve.weights = held.farms.weights;
        curve.seconds = seconds;
        result = paint_curve(&curve, name);
    }
    release_study(&held);
    return result;
}

PyMethodDef picture_functions[] = {
    FUNCTION(draw, METH_VARARGS),
    FUNCTION(draw_curve, METH_VARARGS),
    {0},
};
