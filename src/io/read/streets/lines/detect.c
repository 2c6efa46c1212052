/* Telling a layer of lines from one of points, without reading either twice. */
#include "io/read/formats.h"

#include <string.h>

/* Shapefiles and nearly all GeoPackages have one kind of geometry, so a few features tell. */
enum { FEATURES_TRIED = 1000 };

typedef struct trial {
    size_t features_left;
    bool has_lines;
} trial;

static wf_status on_crs(void *context, const wf_crs *crs) {
    (void)context;
    (void)crs;
    return WF_OK;
}

static wf_status on_names(void *context, char **names, size_t count) {
    (void)context;
    (void)names;
    (void)count;
    return WF_OK;
}

static wf_status on_part(void *context, wf_part_kind kind, const wf_position *positions,
                         size_t count) {
    (void)positions;
    (void)count;
    ((trial *)context)->has_lines |= kind == WF_PART_LINE;
    return WF_OK;
}

/* Only a failure stops a reading. */
static wf_status on_feature(void *context, const wf_layer_feature *feature) {
    trial *tried = context;
    tried->features_left -= feature->shape != NULL;
    return tried->has_lines || !tried->features_left ? WF_UNSUPPORTED : WF_OK;
}

wf_status wf_look_for_lines(wf_loading *loading) {
    bool is_map = !loading->overlay.grid; /* and no file of places for one */
    if (loading->gis_kind != WF_GIS_LAYER || !is_map) {
        return WF_OK;
    }
    trial tried = {FEATURES_TRIED, false};
    const char *text = wf_source_start(&loading->source);
    if (*text == '{') { /* GDAL parses all of GeoJSON to open it, so its words are tried first */
        loading->has_lines = strstr(text, "LineString\"") != NULL;
        if (!loading->has_lines || !strstr(text, "Point\"")) {
            return WF_OK;
        }
        tried.features_left = SIZE_MAX;
    }
    wf_gis_visitor visitor = {.context = &tried,
                              .crs = on_crs,
                              .names = on_names,
                              .part = on_part,
                              .feature = on_feature};
    wf_error error;
    wf_status status = wf_peek_at_layer(loading->dataset, &loading->source, &visitor, &error);
    loading->has_lines = tried.has_lines;
    /* The reader will meet any fault of the file again. */
    return status == WF_NO_MEMORY ? wf_no_memory(loading->error) : WF_OK;
}

bool wf_is_line_layer(const wf_loading *loading) {
    return loading->has_lines;
}
