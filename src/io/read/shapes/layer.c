/* Gathering what GDAL hands over of a layer. */
#include "io/read/shapes/layer.h"

#include "io/frame.h"

#include <math.h>

void wf_layer_free(wf_layer *layer) {
    wf_shape_list_free(&layer->shapes);
    wf_free(layer->crs);
}

static wf_status on_crs(void *context, const wf_crs *crs) {
    wf_layer *layer = context;
    layer->surface = crs->surface;
    layer->crs = *crs->wkt ? wf_copy_text(crs->wkt) : NULL;
    return layer->crs || !*crs->wkt ? WF_OK : wf_no_memory(layer->error);
}

/* Outlines of the world overshoot a pole a little, and run on past the antimeridian. */
static bool may_be_degrees(wf_part_kind kind, wf_position at) {
    return kind == WF_PART_POINT ? wf_may_be_degrees(at) : fabs(at.x) <= 361 && fabs(at.y) <= 91;
}

static wf_status on_part(void *context, wf_part_kind kind, const wf_position *positions,
                         size_t count) {
    wf_layer *layer = context;
    bool fits = wf_add_part(&layer->shapes, kind);
    for (size_t i = 0; fits && i < count; i++) {
        fits = wf_add_position(&layer->shapes, positions[i]);
        /* GeoJSON claims degrees unless it says otherwise, and is often written without saying. */
        if (wf_is_in_degrees(&layer->surface) && !may_be_degrees(kind, positions[i])) {
            wf_free(layer->crs);
            layer->crs = NULL;
            layer->surface = (wf_surface){0};
        }
    }
    return fits ? WF_OK : wf_no_memory(layer->error);
}

wf_status wf_read_layer(wf_dataset *dataset, wf_source *source, wf_layer *layer,
                        wf_status (*on_names)(void *layer, char **names, size_t count),
                        wf_status (*on_feature)(void *layer, const wf_layer_feature *feature)) {
    wf_gis_visitor visitor = {
        .context = layer, .crs = on_crs, .names = on_names, .part = on_part, .feature = on_feature};
    return wf_visit_gis(dataset, source, &visitor, layer->error);
}
