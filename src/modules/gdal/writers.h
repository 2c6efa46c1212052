/* The part of the GDAL module's interface that writes files, and the features that it is handed. */
#ifndef WF_MODULES_GDAL_WRITERS_H
#define WF_MODULES_GDAL_WRITERS_H

#include <wayfield/io.h>

/* ---- Features ---- */

typedef enum wf_attribute_type { WF_TEXT, WF_WHOLE, WF_REAL } wf_attribute_type;

typedef struct wf_attribute {
    const char *name;
    wf_attribute_type type;
    const char *text;
    double number; /* missing unless it is finite */
} wf_attribute;

enum { WF_MOST_ATTRIBUTES = 20 };

typedef struct wf_feature {
    wf_attribute attributes[WF_MOST_ATTRIBUTES];
    size_t attribute_count;
    wf_shapes geometry; /* missing if it has no parts */
} wf_feature;

typedef enum wf_geometry_type {
    WF_POINT,
    WF_LINE_STRING,
    WF_MULTI_LINE_STRING,
    WF_MULTI_POLYGON,
} wf_geometry_type;

/* What the features of a file are. */
typedef struct wf_feature_class {
    const char *name;
    wf_geometry_type type;
} wf_feature_class;

/* ---- The module's part ---- */

/* A coordinate system as WKT or, if that is NULL, WGS 84 for `degrees` and otherwise none. */
typedef struct wf_written_crs {
    const char *wkt;
    bool degrees;
} wf_written_crs;

typedef struct wf_geotiff {
    wf_array cells;          /* doubles, with infinity or NaN for no data, or int32 with -1 */
    const double *transform; /* or NULL */
    wf_written_crs crs;
    int threads;
} wf_geotiff;

/* A GeoPackage that is being made. */
typedef struct wf_package wf_package;

/* The module has no allocator but GDAL's, so it borrows these: the library's wf_join, and one that
 * gives the memory for a ring's positions. Both give NULL when memory runs out. */
typedef char *wf_text_maker(const char *start, size_t length, const char *end);
typedef wf_position *wf_ring_maker(void *context, wf_part_kind kind, size_t count);

typedef struct wf_gdal_writers {
    /* What the format cannot hold goes to `*sidecar`, the text of an .aux.xml file; that is NULL if
     * there is nothing. */
    wf_status (*write_geotiff)(FILE *stream, const wf_geotiff *image, wf_text_maker *make_text,
                               char **sidecar, wf_error *error);

    /* The layer's fields are the attributes of `blank`. */
    wf_status (*open_package)(wf_feature_class features, wf_written_crs crs,
                              const wf_feature *blank, wf_package **package, wf_error *error);
    wf_status (*put_feature)(wf_package *package, const wf_feature *feature, wf_error *error);

    /* Frees the package, after writing it to the stream unless that is NULL. */
    wf_status (*close_package)(wf_package *package, FILE *stream, wf_error *error);

    /* Cuts polygons, whose longitudes run on past the antimeridian by up to a turn, into pieces
     * from -180 to 180. With `merge`, pieces that then share a side become one. */
    wf_status (*cut_polygons)(const wf_shapes *polygons, bool merge, wf_ring_maker *make_ring,
                              void *context, wf_error *error);
} wf_gdal_writers;

/* Within the module. */
extern const wf_gdal_writers wf_module_writers;

#endif
