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
    wf_direction direction;
    wf_siting siting;
    const double *weights;
    wf_scene wishes; /* its title, size and layers, where they are given */
} picture_request;

static bool read_wishes(PyObject *tuple, picture_request *request) {
    wf_scene *scene = &request->wishes;
    PyObject *heat = NULL;
    PyObject *explored = NULL;
    size_t count = request->map->info.node_count;
    return PyArg_ParseTuple(tuple, "ziOzO", &scene->title, &scene->size, &heat, &scene->heat_label,
                            &explored) &&
           read_items(heat, count, sizeof(double), &scene->heat) &&
           read_items(explored, count, 1, &scene->explored);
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
        return PyArg_ParseTuple(tuple, "Oi", &first, &request->direction) &&
               read_nodes(first, request->map, &request->nodes);
    case A_SITING:
        return PyArg_ParseTuple(tuple, "OO", &first, &second) &&
               read_siting(first, request->map, &request->siting) &&
               read_items(second, request->siting.farm_count, sizeof(double), &request->weights);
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
        return wf_sketch_field(sketch, heat, nodes->items, nodes->count, request->direction, error);
    case A_SITING:
        return wf_sketch_siting(sketch, &request->siting, request->weights, heat, error);
    default:
        return WF_OK;
    }
}

static wf_status paint(const picture_request *request, uint8_t **png, size_t *size,
                       wf_error *error) {
    const wf_scene *wishes = &request->wishes;
    const handle *source = request->map->parent ? request->map->parent : request->map;
    wf_sketch *sketch = NULL;
    wf_status status = wf_sketch_create(source->dataset, request->map->map, &sketch, error);
    status = status == WF_OK ? add_subject(request, sketch, error) : status;
    if (status == WF_OK) {
        wf_scene *scene = wf_sketch_scene(sketch);
        scene->title = wishes->title ? wishes->title : scene->title;
        scene->size = wishes->size;
        scene->explored = wishes->explored;
        if (request->kind != A_SITING) {
            scene->heat = wishes->heat;
            scene->heat_label = wishes->heat_label;
        }
        status = wf_draw_to_memory(scene, png, size, error);
    }
    wf_sketch_free(sketch);
    return status;
}

static PyObject *draw(MODULE, PyObject *args) {
    picture_request request = {0};
    PyObject *subject = NULL;
    PyObject *wishes = NULL;
    if (!PyArg_ParseTuple(args, "O&iOO", to_map, &request.map, &request.kind, &subject, &wishes) ||
        !read_wishes(wishes, &request) || !read_subject(subject, &request)) {
        return NULL;
    }
    library_call call;
    uint8_t *png = NULL;
    size_t size = 0;
    wf_status status = call_begin(&call, request.map, READ);
    status = status == WF_OK ? paint(&request, &png, &size, &call.error) : status;
    PyObject *result = call_end(&call, status) ? copy_items(png, size, 1) : NULL;
    free(png);
    PyMem_Free(request.routes);
    return result;
}

PyMethodDef picture_functions[] = {
    FUNCTION(draw, METH_VARARGS),
    {0},
};
