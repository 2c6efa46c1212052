/* The formats that are written. Each has a file in this folder and a row in formats.c, and writes
 * rasters (a value for each node), features (points or lines with attributes), or both. */
#ifndef WF_IO_WRITE_FORMATS_H
#define WF_IO_WRITE_FORMATS_H

#include "io/write/output.h"

/* A value for each node. */
typedef struct wf_raster {
    const char *name;
    const void *data;
    wf_type type; /* WF_FLOAT64 or WF_INT32 */
    bool nodes;   /* the numbers are a graph's nodes, which a table gives by id */
} wf_raster;

/* Writes the whole file `path`. */
typedef wf_status wf_raster_writer(const wf_dataset *dataset, const char *path,
                                   const wf_raster *raster, wf_error *error);

typedef struct wf_attribute {
    const char *name;
    const char *text; /* NULL for a number */
    double number;    /* missing unless it is finite */
} wf_attribute;

enum { WF_MOST_ATTRIBUTES = 12 };

typedef struct wf_feature {
    wf_attribute attributes[WF_MOST_ATTRIBUTES];
    size_t attribute_count;
    const wf_node *nodes; /* of its geometry, which is missing if there are none */
    size_t node_count;
    bool is_line;
} wf_feature;

/* A file of features that is being written. */
typedef struct wf_feature_file {
    const wf_dataset *dataset;
    FILE *stream;
    wf_coords coords;
    size_t written; /* features so far */
    wf_error *error;
} wf_feature_file;

/* All the features of a file have the same attributes. A failure of the stream needs no check. */
typedef struct wf_feature_writer {
    /* Without geometries, a position is two attributes, and a line is a feature for each node. */
    bool has_geometry;
    void (*begin)(wf_feature_file *file, const wf_feature *blank);
    wf_status (*put)(wf_feature_file *file, const wf_feature *feature);
    const char *closing; /* the text that ends the file */
} wf_feature_writer;

typedef struct wf_output_format {
    const char *endings; /* in lower case and separated by spaces; messages name the first */
    bool (*suits)(const wf_dataset *dataset);    /* NULL if it suits every map */
    wf_status (*check_library)(wf_error *error); /* NULL if it needs none */
    wf_raster_writer *raster;                    /* either may be NULL */
    const wf_feature_writer *features;
} wf_output_format;

/* The format that a name asks for, if the map can be written so. The error names the file. */
wf_status wf_find_output_format(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                                const wf_output_format **format, wf_error *error);

wf_raster_writer wf_write_npy, wf_write_csv_raster, wf_write_geotiff;
extern const wf_feature_writer wf_csv_features, wf_geojson_features;
wf_status wf_check_gdal(wf_error *error);

#endif
