/* A file of features in any format. Features are made and written one at a time. The first is a
 * blank, from which a format learns the attributes. After a failure nothing more is written. */
#ifndef WF_IO_WRITE_FEATURE_OUTPUT_H
#define WF_IO_WRITE_FEATURE_OUTPUT_H

#include "io/write/formats.h"
#include "io/write/geometry.h"

typedef struct wf_feature_output {
    const wf_feature_writer *writer;
    wf_output *output;
    wf_feature_file file;
    bool begun;
    wf_status status;

    /* The feature that is being made. */
    wf_feature feature;
    wf_shape_list geometry;
    wf_point_buffer id_buffers[WF_MOST_ATTRIBUTES];
} wf_feature_output;

wf_status wf_open_features(wf_feature_output *out, const wf_dataset *dataset, const char *path,
                           wf_feature_class features, wf_error *error);

/* Puts the file in place unless something has failed. */
wf_status wf_close_features(wf_feature_output *out);

/* Add an attribute. A number that is not finite is missing. */
void wf_add_text(wf_feature_output *out, const char *name, const char *text);
void wf_add_whole(wf_feature_output *out, const char *name, double number);
void wf_add_real(wf_feature_output *out, const char *name, double number);

/* Add the attributes that say where a feature is, or where its site is: a node's id, a position or
 * both. WF_NO_NODE leaves them blank. */
void wf_add_own_place(wf_feature_output *out, wf_node node);
void wf_add_site_place(wf_feature_output *out, wf_node node);

/* Makes the geometry the point or the line of some nodes, if the format has geometries. */
void wf_add_nodes(wf_feature_output *out, const wf_node *nodes, size_t count);

static inline bool wf_cuts_at_antimeridian(const wf_feature_output *out) {
    return out->writer->geometries == WF_IN_LONLAT && out->file.coords == WF_COORDS_LONLAT;
}

/* Refuses a geometry that a projection has not been able to convert. */
wf_status wf_check_positions(const wf_feature_output *out);

/* That, and for points and lines any cuts at the antimeridian. */
wf_status wf_settle_lines(wf_feature_output *out);

/* Writes the feature, and starts the next. */
void wf_put_feature(wf_feature_output *out);

#endif
