/* Answers as files. The rules of <wayfield/io.h> hold.
 *
 * The name's ending chooses the format. An old file is replaced only once the new one is whole,
 * and a file that was read through the dataset is never replaced. */
#ifndef WAYFIELD_OUTPUT_H
#define WAYFIELD_OUTPUT_H

#include <stdio.h>
#include <wayfield/places.h>
#include <wayfield/site.h>

typedef enum wf_output_kind {
    WF_OUTPUT_RASTER,   /* .npy, .csv, or .tif on a grid */
    WF_OUTPUT_FEATURES, /* .csv, or .geojson or .gpkg where nodes have positions */
    WF_OUTPUT_ANY,
    WF_OUTPUT_AREAS,      /* .geojson or .gpkg, on a grid or a graph that has positions */
    WF_OUTPUT_MATRIX,     /* .npy or .csv */
    WF_OUTPUT_CATCHMENTS, /* a raster, or on such a graph .geojson or .gpkg */
} wf_output_kind;

/* Tells before long work whether `path` will do: its ending suits, its folder can be written, and
 * it names no input. */
WF_API wf_status wf_output_check(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                                 wf_error *error);

/* Sets the most threads that compress a GeoTIFF: 1 at first, and 0 for one on each core. They are
 * GDAL's, and a process that has used more than one cannot use them in a forked child. */
WF_API void wf_dataset_set_threads(wf_dataset *dataset, int threads);

/* A file being written. A device or a pipe is written in place. */
typedef struct wf_output wf_output;

/* `dataset` may be NULL. */
WF_API wf_status wf_output_open(const wf_dataset *dataset, const char *path, wf_output **output,
                                wf_error *error);
WF_API FILE *wf_output_stream(const wf_output *output);

/* Puts the file in place if every write succeeded. Frees `output` either way. */
WF_API wf_status wf_output_commit(wf_output *output, wf_error *error);

/* Frees `output` and leaves any old file as it was. */
WF_API void wf_output_discard(wf_output *output);

/* Write one entry for each node: rows by columns on a grid; on a graph a vector, or a table of ids
 * and a column called `name`. Values are float64. A GeoTIFF is compressed without loss, and has
 * NaN, its no-data, in place of infinity. */
WF_API wf_status wf_write_values(const wf_dataset *dataset, const char *path, const char *name,
                                 const double *values, wf_error *error);

/* Labels, such as those of wf_field_nearest, are int32 with -1 for UINT32_MAX. */
WF_API wf_status wf_write_labels(const wf_dataset *dataset, const char *path, const char *name,
                                 const uint32_t *labels, wf_error *error);

/* The steps of wf_field_directions. On a grid: their wf_direction_codes. On a graph: the next
 * node, by id in a table and by index in a .npy. */
WF_API wf_status wf_write_directions(const wf_dataset *dataset, const char *path,
                                     const wf_node *next, wf_error *error);

/* Tables give points in the coordinates in force. GeoJSON is in longitude and latitude when the
 * map has a coordinate system, and otherwise in the map's own coordinates, as a GeoPackage always
 * is. Of a siting they take only `sites`, `capacities` with `loads`, and each farm's `site`, `cost`
 * and `service`; `farms` are those that it was made for, and are numbered from 1 if they have no
 * `ids`. */

/* A row or point for each site: its index, its place, and the number, weight and total of the
 * farms that it serves, which under an objective that covers are those that it covers. With
 * capacities it has its load and capacity too. */
WF_API wf_status wf_write_sites(const wf_dataset *dataset, const char *path, const wf_places *farms,
                                const wf_siting *siting, wf_error *error);

/* A row or point for each farm: its id, place, weight, site, the site's place, cost and service,
 * and any load. */
WF_API wf_status wf_write_assignments(const wf_dataset *dataset, const char *path,
                                      const wf_places *farms, const wf_siting *siting,
                                      wf_error *error);

/* A row for each node of each route, or a line for each route, from its `nodes`, `count` and
 * `cost`. Without `ids`, routes are numbered from 1. */
WF_API wf_status wf_write_routes(const wf_dataset *dataset, const char *path,
                                 const wf_route *routes, const char *const *ids, size_t count,
                                 wf_error *error);

/* The same for the answer to one query. Without a route the file has no rows, and is written all
 * the same, so that no stale route stays in it. */
WF_API wf_status wf_write_route(const wf_dataset *dataset, const char *path, const wf_route *route,
                                wf_error *error);

/* The same for the turns of each farm's route on `map`: the dataset's, or an inflation of it. */
WF_API wf_status wf_write_siting_routes(const wf_dataset *dataset, const char *path,
                                        const wf_map *map, const char *const *ids,
                                        const wf_siting *siting, wf_error *error);

/* ---- Matrices ---- */

/* The costs of wf_matrix: a .npy with a row for each of `from` and infinity where there is no
 * route, or a .csv with a row of from,to,cost for each pair, likewise. Places without `ids` are
 * numbered from 1. */
WF_API wf_status wf_write_matrix(const wf_dataset *dataset, const char *path, const wf_places *from,
                                 const wf_places *to, const double *costs, wf_error *error);

#endif
