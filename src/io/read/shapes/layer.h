/* The shapes and the coordinate system of a layer of features, through GDAL. */
#ifndef WF_IO_READ_SHAPES_LAYER_H
#define WF_IO_READ_SHAPES_LAYER_H

#include "io/read/gis_files.h"
#include "io/read/shapes/list.h"

/* Start from {error}. */
typedef struct wf_layer {
    wf_error *error;
    wf_shape_list shapes;
    char *crs; /* NULL if it has none */
    wf_surface surface;
} wf_layer;

/* Reads a layer. The two functions are those of a wf_gis_visitor, and are given `layer`, which may
 * be the first member of something larger. `on_feature` must count the feature among the shapes.
 * Free the layer even after a failure. */
wf_status wf_read_layer(wf_dataset *dataset, wf_source *source, wf_layer *layer,
                        wf_status (*on_names)(void *layer, char **names, size_t count),
                        wf_status (*on_feature)(void *layer, const wf_layer_feature *feature));
void wf_layer_free(wf_layer *layer);

#endif
