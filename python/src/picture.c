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
    wf_siting siting;
    const double *weights;
    const char **farm_ids; /* NULL where there are none */
    const char **barn_ids;
    const char *name; /* of a file, whose ending gives the format */
    wf_scene wishes;  /* its title, size and layers, where they are given */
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
    PyObject *answer = NULL;
    PyObject *weights = NULL;
    PyObject *farm_ids = NULL;
    PyObject *barn_ids = NULL;
    wf_siting *siting = &request->siting;
    return PyArg_ParseTuple(tuple, "OOOO", &answer, &weights, &farm_ids, &barn_ids) &&
           read_siting(answer, request->map, siting) &&
           read_items(weights, siting->farm_count, sizeof(double), &request->weights) &&
           read_ids(farm_ids, siting->farm_count, &request->farm_ids) &&
           read_ids(barn_ids, siting->site_count - siting->new_count, &request->barn_ids);
}

static bool read_travel(PyObject *tuple, picture_request *request) {
    wf_travel *travel = &request->travel;
    PyObject *sources = NULL;
    PyObject *targets = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(tuple, "OOiz#", &sources, &targets, &travel->direction, &travel->levels,
                          &size)) {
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

static wf_status add_subject(const picture_request *request, wf_sketch *sketch, wf_error *error) {
    const node_list *nodes = &request->nodes;
    const double *heat = request->wishes.heat;
    if (request->kind == ONE_ROUTE && request->route_count == 1) {
        return wf_sketch_route(sketch, request->routes, nodes->items, nodes->count, error);
    }
    switch (request->kind) {
    case MANY_ROUTES:
        return wf_sketch_routes(sketch, request->routes, request->route_count, error);
    case A_FIELD:
        return wf_sketch_travel(sketch, &request->travel, error);
    case A_SITING:
        wf_sketch_ids(sketch, request->farm_ids, request->barn_ids);
        return wf_sketch_siting(sketch, &request->siting, request->weights, heat, error);
    default:
        return WF_OK;
    }
}

static wf_status paint(const picture_request *request, uint8_t **bytes, size_t *size,
                       wf_error *error) {
    const wf_scene *wishes = &request->wishes;
    const handle *source = request->map->parent ? request->map->parent : request->map;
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
    PyMem_Free((void *)request.farm_ids);
    PyMem_Free((void *)request.barn_ids);
    return result;
}

PyMethodDef picture_functions[] = {
    FUNCTION(draw, METH_VARARGS),
    {0},
};
