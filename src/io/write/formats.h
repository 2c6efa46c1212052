/* The formats that are written. Each has a file in this folder and a row in formats.c, and writes
 * any of rasters (a value for each node), features (shapes with attributes) and matrices. */
#ifndef WF_IO_WRITE_FORMATS_H
#define WF_IO_WRITE_FORMATS_H

#include "io/write/output.h"
#include "modules/gdal/writers.h"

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

/* Writes a matrix to the stream, whose failure needs no check. */
typedef wf_status wf_matrix_writer(FILE *stream, const wf_places *from, const wf_places *to,
                                   const double *costs, wf_error *error);

/* A file of features that is being written. */
typedef struct wf_feature_file {
    const wf_dataset *dataset;
    const char *path;
    FILE *stream;
    wf_feature_class features;
    wf_coords coords;
    size_t written; /* features so far */
    wf_error *error;

    const wf_gdal_writers *gdal; /* for a GeoPackage */
    wf_package *package;
} wf_feature_file;

typedef enum wf_geometries {
    WF_AS_COLUMNS, /* a position is two attributes, and a line is a feature for each node */
    WF_IN_LONLAT,  /* wherever the map allows it */
    WF_IN_OWN_SYSTEM,
} wf_geometries;

/* All the features of a file have the same attributes. A failure of the stream needs no check. */
typedef struct wf_feature_writer {
    wf_geometries geometries;
    wf_status (*begin)(wf_feature_file *file, const wf_feature *blank);
    wf_status (*put)(wf_feature_file *file, const wf_feature *feature);

    /* Is given the status so far, also after a failure, and passes that on. May be NULL. */
    wf_status (*end)(wf_feature_file *file, wf_status status);
} wf_feature_writer;

typedef struct wf_output_format {
    const char *endings; /* in lower case and separated by spaces; messages name the first */
    bool (*suits)(const wf_dataset *dataset);    /* NULL if it suits every map */
    wf_status (*check_library)(wf_error *error); /* NULL if it needs none */
    wf_raster_writer *raster;                    /* any of the three may be NULL */
    const wf_feature_writer *features;
    wf_matrix_writer *matrix;
} wf_output_format;

/* The format that a name asks for, if the map can be written so. The error names the file. */
wf_status wf_find_output_format(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                                const wf_output_format **format, wf_error *error);

/* Refuses a map that has neither areas nor edges to trace. */
wf_status wf_check_has_areas(const wf_dataset *dataset, wf_error *error);

/* The map's own coordinate system. */
wf_written_crs wf_crs_to_write(const wf_dataset *dataset);

wf_raster_writer wf_write_npy, wf_write_csv_raster, wf_write_geotiff;
wf_matrix_writer wf_put_npy_matrix, wf_put_csv_matrix;
extern const wf_feature_writer wf_csv_features, wf_geojson_features, wf_geopackage_features;

#endif
