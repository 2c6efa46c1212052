/* The interface of the GDAL module, which is loaded only when a GIS file is named: linking GDAL
 * would cost every run tens of milliseconds. Coordinate systems travel as WKT, and positions are
 * always x (or longitude) first. */
#ifndef WF_MODULES_GDAL_MODULE_H
#define WF_MODULES_GDAL_MODULE_H

#include "modules/gdal/writers.h"

#include <wayfield/layers.h>

typedef enum wf_surface_kind { WF_FLAT, WF_PROJECTED, WF_GEOGRAPHIC } wf_surface_kind;

/* What a coordinate system says of lengths. A flat one has no place on a globe. */
typedef struct wf_surface {
    wf_surface_kind kind;
    double length;     /* the unit of x and y in metres, or 0 if a flat one has none */
    double angle;      /* the unit of longitudes and latitudes, in degrees */
    double major_axis; /* of the ellipsoid, in metres */
    double flattening;
    double height; /* the unit of heights in metres, or 0 if it has none */
} wf_surface;

/* WGS 84. */
static inline wf_surface wf_degrees_on_earth(void) {
    return (wf_surface){WF_GEOGRAPHIC, 1, 1, 6378137, 1 / 298.257223563, 0};
}

static inline bool wf_is_earth(double major_axis) {
    return major_axis > 6.3e6 && major_axis < 6.4e6;
}

static inline bool wf_is_in_degrees(const wf_surface *surface) {
    return surface->kind == WF_GEOGRAPHIC && surface->angle == 1;
}

/* A coordinate system. The texts last for the call that hands it over. */
typedef struct wf_crs {
    const char *wkt; /* "" when there is none */
    const char *name;
    const char *unit;
    wf_surface surface;
} wf_crs;

/* A local file, or its bytes when `path` is NULL, and whom to ask about its parts. */
typedef struct wf_gis_file {
    const char *path;
    char *bytes;
    size_t size;
    const char *encoding; /* of a shapefile's table, or NULL */

    void *context;
    /* Rasters come before layers of features. */
    wf_status (*choose_layer)(void *context, char **names, size_t count, size_t *index);
    wf_status (*choose_band)(void *context, int count, int *band);
    wf_status (*note_input)(void *context, const char *path); /* another file that is read */
} wf_gis_file;

typedef struct wf_band {
    const char *driver;
    wf_type type;     /* bytes, floats or doubles */
    const char *unit; /* of its values; "" if it states none */
    double no_data;   /* NaN when there is none; masked cells are NaN too */
    bool placed;      /* it has a transform */
    bool warped;      /* it has control points or arrays of coordinates instead */
    double transform[6];
    wf_crs crs;
} wf_band;

typedef struct wf_window {
    int x;
    int y;
    int width;
    int height;
} wf_window;

/* Cells in memory, and where they lie. NaN is no data. */
typedef struct wf_placed_cells {
    wf_array cells; /* bytes, floats or doubles, without gaps */
    double transform[6];
    const char *crs; /* NULL for WGS 84; "" if both rasters are in the same system */
} wf_placed_cells;

/* A cell takes the value under its centre, one that is interpolated, or the greatest in it. */
typedef enum wf_resampling {
    WF_RESAMPLE_NEAREST,
    WF_RESAMPLE_BILINEAR,
    WF_RESAMPLE_MOST,
} wf_resampling;

/* A feature of a layer. The texts last for the call that hands it over. */
typedef struct wf_layer_feature {
    int64_t id;        /* the number that GDAL gives it */
    const char *shape; /* the name of its geometry's type, or NULL if it has none */
    char **fields;
    size_t field_count;
} wf_layer_feature;

/* What a reading hands over. A status other than WF_OK stops it. */
typedef struct wf_gis_visitor {
    void *context;
    wf_status (*crs)(void *context, const wf_crs *crs);
    /* May narrow the window, which is the whole raster at first, and gives the memory for it. */
    wf_status (*band)(void *context, const wf_band *band, wf_window *window, void **cells);
    wf_status (*names)(void *context, char **names, size_t count); /* of a layer's fields */
    /* The parts of a feature, with curves made of short lines, come before the feature itself. */
    wf_status (*part)(void *context, wf_part_kind kind, const wf_position *positions, size_t count);
    wf_status (*feature)(void *context, const wf_layer_feature *feature);
} wf_gis_visitor;

typedef struct wf_projection wf_projection;

/* Stands for the longitudes and latitudes on which the other of two systems is based. */
#define WF_OWN_ANGLES ""

typedef struct wf_gdal {
    const char *version; /* WF_VERSION */

    /* Whether the chosen layer of a GeoPackage is a raster. */
    wf_status (*holds_raster)(const wf_gis_file *file, bool *raster, wf_error *error);

    /* Calls `band`, then fills the memory that it gave. */
    wf_status (*read_raster)(const wf_gis_file *file, const wf_gis_visitor *visitor,
                             wf_error *error);

    /* Fills those cells of `onto` for which `from` has data. Both have the same type. */
    wf_status (*warp)(const wf_placed_cells *from, const wf_placed_cells *onto, wf_resampling how,
                      wf_error *error);

    /* Calls `crs` and `names`, then `part` and `feature` for each feature. */
    wf_status (*read_features)(const wf_gis_file *file, const wf_gis_visitor *visitor,
                               wf_error *error);

    /* Calls `crs` with the meaning of the text of a .prj file. */
    wf_status (*read_prj)(const char *text, const wf_gis_visitor *visitor, wf_error *error);

    /* The same for WKT, a code such as EPSG:4326, or a PROJ string. */
    wf_status (*read_crs)(const char *text, const wf_gis_visitor *visitor, wf_error *error);

    const struct wf_gdal_writers *writers;

    bool (*same_crs)(const char *a, const char *b);

    /* A NULL system is WGS 84 or, off the Earth, WF_OWN_ANGLES. A position that cannot be projected
     * becomes infinite. */
    wf_status (*open_projection)(const char *from, const char *to, wf_projection **projection,
                                 wf_error *error);
    void (*project)(wf_projection *projection, wf_position *positions, size_t count);
    void (*close_projection)(wf_projection *projection);
} wf_gdal;

/* The module's one symbol. */
#define WF_GDAL_SYMBOL "wf_gdal_module"

#endif
