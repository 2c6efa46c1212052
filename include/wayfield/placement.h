/* Grids from memory that lie in the world, with the lengths, joined edges and refusals of the same
 * raster in a file. The rules of <wayfield/io.h> hold. */
#ifndef WAYFIELD_PLACEMENT_H
#define WAYFIELD_PLACEMENT_H

#include <wayfield/dataset.h>

/* ---- Placing a grid ---- */

typedef struct wf_placement_options {
    double transform[6];  /* as in wf_frame; by default, cells of size 1 from the origin */
    const char *crs;      /* as wf_system_read takes it; default NULL, none */
    bool planar;          /* as in wf_load_options */
    wf_grid_options grid; /* the movement rules, without a cell size */
} wf_placement_options;

WF_API wf_placement_options wf_placement_defaults(void);

typedef struct wf_placement wf_placement;

/* Measures a raster of this many cells, which may be more than one grid can hold. Takes time in
 * proportion to its rows. */
WF_API wf_status wf_placement_create(int width, int height, const wf_placement_options *options,
                                     wf_placement **placement, wf_error *error);
WF_API void wf_placement_free(wf_placement *placement);

/* The options to make the grid with: the rules, with their cell sizes, their wrap and the unit of
 * their terrain settled. They point into the placement, and to the caller's heights and table. */
WF_API wf_grid_options wf_placement_grid(const wf_placement *placement);

/* Belongs to the placement. */
WF_API const wf_frame *wf_placement_frame(const wf_placement *placement);

/* As wf_dataset_wrap, for a grid that was made with those options. The dataset has the facts that a
 * file's would have, and does not need the placement any more. */
WF_API wf_status wf_dataset_place(wf_map *grid, const wf_placement *placement, wf_dataset **dataset,
                                  wf_error *error);

/* What a dataset knows of its raster beside the frame, and a wrapped copy lacks until it is told.
 */
typedef struct wf_raster_info {
    double metres;          /* in the unit of length: 0 if unknown, NaN if that is an angle */
    double row_degrees;     /* the longitudes that the rows span, if they follow parallels; or 0 */
    bool spans_globe;       /* those are one whole turn */
    const uint8_t *no_data; /* NULL, or where it has none: for node n, bit n % 8 of byte n / 8 */
} wf_raster_info;

/* The bits belong to the dataset, and last until they are next set. */
WF_API wf_raster_info wf_dataset_raster(const wf_dataset *dataset);
WF_API wf_status wf_dataset_set_raster(wf_dataset *dataset, const wf_raster_info *raster,
                                       wf_error *error);

/* The seconds that the map's unit of length takes at a speed in km/h. Speed 0 gives a wall. */
WF_API double wf_speed_cost(const wf_dataset *dataset, double speed);

/* ---- Heights, as those of a file are taken ---- */

/* The metres in a unit of height: in the one that `unit` names, or else in that of the system
 * `crs`, or else 1. Either may be "". An unknown unit is refused. */
WF_API wf_status wf_heights_unit(const char *unit, const char *crs, double *metres,
                                 wf_error *error);

/* Refuses heights whose extremes look like a value for no data, such as -32768. So does -9999,
 * unless other cells are `marked` as no data, and so do 32767 and 65535 on a `placed` grid. */
WF_API wf_status wf_heights_check(double lowest, double highest, bool marked, bool placed,
                                  wf_error *error);

/* Whether a grid's slope makes its costs seconds. A `bare` grid is one of wf_grid_from_terrain. */
WF_API bool wf_gives_seconds(wf_slope slope, bool bare);

/* ---- Coordinate systems ---- */

typedef struct wf_system {
    char *wkt; /* release it with free */
    char name[128];
    char unit[64];     /* of its coordinates, such as "metre"; "" when unknown */
    bool geographic;   /* coordinates are longitude and latitude */
    bool projected;    /* with neither, the system is local, and has only a `length` */
    double length;     /* the unit of x and y, in metres */
    double angle;      /* the unit of longitudes and latitudes, in degrees */
    double major_axis; /* of the ellipsoid, in metres */
    double flattening;
    double height; /* the unit of its heights, in metres; 0 if it has none */
} wf_system;

/* Reads WKT, a code such as "EPSG:4326", or a PROJ string. */
WF_API wf_status wf_system_read(const char *text, wf_system *system, wf_error *error);

/* Converts positions in place between two systems, given as WKT. NULL is WGS 84, and "" stands for
 * the longitudes and latitudes on which the other is based. x or longitude comes first, and a
 * position that cannot be converted becomes infinite. */
WF_API wf_status wf_system_convert(const char *from, const char *to, wf_position *positions,
                                   size_t count, wf_error *error);

/* A program's own knowledge of coordinate systems. `read` and `convert` do what the two functions
 * above do, and `same` compares two systems, whatever the order of their axes. They run on the
 * thread that called the library, and `error` may be NULL. */
typedef struct wf_projector {
    wf_status (*read)(const char *text, wf_system *system, wf_error *error);
    wf_status (*convert)(const char *from, const char *to, wf_position *positions, size_t count,
                         wf_error *error);
    wf_status (*same)(const char *a, const char *b, bool *same, wf_error *error);
} wf_projector;

/* Gives a build without GDAL a projector, for the whole process; other builds ask GDAL. Call it
 * before any other thread uses the library. The struct is not copied. */
WF_API void wf_set_projector(const wf_projector *projector);

#endif
