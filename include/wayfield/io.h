/* Files: maps, queries, farms and scripts in; rasters, tables and GeoJSON out. Link wayfield_io.
 *
 * Beside the rules of <wayfield/base.h>:
 * - An input may be gzipped, and the path "-" is standard input. Scripts are never gzipped.
 * - An error names the file and the place in it. A format whose library was missing when Wayfield
 *   was built gives WF_UNSUPPORTED and says what to install.
 * - Numbers are read and written the same in every locale.
 * - Functions that take a const dataset may run on many threads at once. */
#ifndef WAYFIELD_IO_H
#define WAYFIELD_IO_H

#include <stdio.h>
#include <wayfield/route.h>
#include <wayfield/site.h>

#define WF_MAX_FILE ((uint64_t)16 << 30) /* bytes in a plain file */
#define WF_MAX_STREAM (512 << 20)        /* bytes from a pipe, or out of a gzipped file */
#define WF_MAX_LINE (4 << 20)            /* bytes in a line of text or a row of a table */
#define WF_MAX_ROWS 100000000            /* lines of text, and so farms, queries or edges */

/* ---- Loading a map ---- */

/* What the two numbers of a point mean. */
typedef enum wf_coords {
    WF_COORDS_AUTO,   /* world on a grid that has a frame, cell on any other, ids on a graph */
    WF_COORDS_CELL,   /* column and row, from 0 at the top left */
    WF_COORDS_WORLD,  /* the map's own system; on a graph, that of its nodes' positions */
    WF_COORDS_LONLAT, /* longitude and latitude in degrees (WGS 84) */
} wf_coords;

/* How to take the rows of an edge list that do not say which way they run. */
typedef enum wf_edge_rule { WF_EDGES_AUTO, WF_EDGES_DIRECTED, WF_EDGES_UNDIRECTED } wf_edge_rule;

#define WF_FORMATS                                                                                 \
    "movingai, grid, json, npy, image, costmap, ros, gis, scen, edges, points, dimacs, "           \
    "orlib, tsplib"

/* What settles a file that could be read in more than one way. Each list ends with NULL, and may be
 * NULL itself. An entry holds for every file in which it has a meaning or, with "FILE=" in front,
 * for that file alone. Messages call these options --column, --layer, --band and --encoding. */
typedef struct wf_read_options {
    const char *const *columns;   /* "ROLE=NAME", such as "weight=households" or "cost=none" */
    const char *const *layers;    /* names of layers or variables, for files that have several */
    const char *const *bands;     /* numbers of bands, from 1 */
    const char *const *encodings; /* of tables that are not UTF-8, as iconv names them */

    /* How far a position may be from the nearest node of a graph. The default, NaN, is the greater
     * of the graph's longest edge and a twentieth of its diagonal. */
    double snap;
} wf_read_options;

WF_API wf_read_options wf_read_defaults(void);

typedef struct wf_load_options {
    const char *format;   /* one of WF_FORMATS; default NULL: from the file's content and name */
    const char *legend;   /* such as "0=wall,T=5,41=2.5,#3050ff=wall"; default NULL */
    wf_grid_options grid; /* the movement rules; a ROS or GIS file brings its own cell size */
    double unknown_cost;  /* of a ROS map's or costmap's unknown cells; default infinity, a wall */
    double costmap_k;     /* a costmap value v up to 252 costs 1 + k v / 252; default 2 */
    const char *nodes;    /* a graph's file of coordinates; default NULL */
    wf_edge_rule edges;
    wf_coords coords;     /* of points in text, tables and scripts, read or written */
    bool planar;          /* lengths are in the map's own unit, whatever they are on the ground */
    wf_read_options read; /* for the map's files, and for later ones until wf_dataset_choose */
} wf_load_options;

WF_API wf_load_options wf_load_defaults(void);

/* A map, with its place in the world, its nodes' ids and the files that it came from. */
typedef struct wf_dataset wf_dataset;

/* Reads a map. A version 2 scenario gives the open grid that it starts from. */
WF_API wf_status wf_dataset_load(const char *path, const wf_load_options *options,
                                 wf_dataset **dataset, wf_error *error);
WF_API void wf_dataset_free(wf_dataset *dataset);

/* Sets the options for the files of places and queries that are read from now on. */
WF_API wf_status wf_dataset_choose(wf_dataset *dataset, const wf_read_options *options,
                                   wf_error *error);

/* Call it once every file has been read. It refuses an entry of the read options in force that no
 * file had a use for, which may well be misspelt. */
WF_API wf_status wf_dataset_check_choices(const wf_dataset *dataset, wf_error *error);

/* The map, which belongs to the dataset and may be edited. */
WF_API wf_map *wf_dataset_map(const wf_dataset *dataset);

/* Reads another file the way the first was read, as a map to hand to wf_map_assign and then to
 * free. It must have the same size and frame, or the same nodes. A new choice in reading a grid
 * joins the dataset's `reading`. */
WF_API wf_status wf_dataset_read_update(wf_dataset *dataset, const char *path, wf_map **update,
                                        wf_error *error);

/* As wf_map_assign for two datasets' maps, but refuses a grid that lies elsewhere, as
 * wf_dataset_read_update does, and a graph with other ids. A grid without a frame, or a graph whose
 * ids are its nodes' indices, goes with any. */
WF_API wf_status wf_dataset_assign(wf_dataset *dataset, const wf_dataset *other, wf_error *error);

/* Where a grid lies. With t the transform, the point at column c and row r, counted from the outer
 * corner of the top left cell, is x = t[0] + c t[1] + r t[2], y = t[3] + c t[4] + r t[5]. */
typedef struct wf_frame {
    double transform[6];
    const char *crs;  /* the coordinate system as WKT, or "" when there is none */
    const char *unit; /* of lengths, such as "metre"; "" when unknown */
    bool degrees;     /* x and y are longitude and latitude, in degrees */
    bool from_bottom; /* a point between two rows is in the upper one, as in ROS */
} wf_frame;

/* A dataset around a map made in memory, which stays the caller's and must outlive it. It may have
 * a `frame`, of which a graph takes only the `crs`. A graph may have `ids`, one for each node;
 * without them nodes are numbered from 0. */
WF_API wf_status wf_dataset_wrap(wf_map *map, const wf_frame *frame, const char *const *ids,
                                 wf_dataset **dataset, wf_error *error);

/* Makes a wrapped dataset go by these options, as a loaded one does: wf_dataset_read_update reads
 * by them, and their `coords` come into force. */
WF_API wf_status wf_dataset_set_options(wf_dataset *dataset, const wf_load_options *options,
                                        wf_error *error);

/* Changes what points mean in text, tables and scripts; WF_COORDS_AUTO is the map's default. */
WF_API wf_status wf_dataset_set_coords(wf_dataset *dataset, wf_coords coords, wf_error *error);

/* One thing that was understood, for a person: {"cell size", "30 x 30 metre"}. */
typedef struct wf_fact {
    const char *name;
    const char *value;
} wf_fact;

/* Everything here belongs to the dataset. */
typedef struct wf_dataset_info {
    const char *format;  /* one of WF_FORMATS; "" for a wrapped map */
    const char *reading; /* a choice to show beside every result, such as "0 is free and 1 is a
                            wall" or "edges are two-way"; NULL when none was made */
    const wf_fact *facts;
    size_t fact_count;
    const wf_frame *frame; /* NULL on plain grids and on graphs */
    const char *crs;       /* of the frame or of a graph's nodes, as WKT; "" when there is none */
    wf_coords coords;      /* in force; WF_COORDS_AUTO only on a graph, where it means ids */
    bool directed;         /* a graph has one-way edges */
    size_t barns;          /* the p of an OR-Library file, else 0 */

    /* For a graph's nodes as farms: the weights from their file, or NULL; and the message with
     * which wf_farms_read refuses them, or NULL. */
    const double *weights;
    const char *weights_doubt;
} wf_dataset_info;

WF_API wf_dataset_info wf_dataset_describe(const wf_dataset *dataset);

/* The unit of a frame's lengths as a short word, such as "m"; NULL without a frame. */
WF_API const char *wf_length_unit(const wf_dataset *dataset);

/* ---- Points ---- */

/* The node that "x,y" or an id names. The error for a point off the map gives the map's extent. */
WF_API wf_status wf_point_parse(const wf_dataset *dataset, const char *text, wf_node *node,
                                wf_error *error);

typedef struct wf_point_buffer {
    char text[64];
} wf_point_buffer;

/* A node as wf_point_parse reads it. The result is in `buffer` or belongs to the dataset. */
WF_API const char *wf_point_text(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer);

/* A graph node's id, or a cell's "x,y" as column and row, whatever coordinates are in force. */
WF_API const char *wf_node_id(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer);

/* The node of a graph that has this id, or WF_NO_NODE. "2.0" finds the id 2 too. */
WF_API wf_node wf_find_id(const wf_dataset *dataset, const char *id);

/* The cell under each position, or the nearest node of a graph. A position off a grid is an error,
 * as is one further from a graph's nodes than wf_read_options.snap allows.
 * Here and below WF_COORDS_AUTO means those in force, and world coordinates on a graph. */
WF_API wf_status wf_dataset_locate(const wf_dataset *dataset, wf_coords coords,
                                   const wf_position *positions, size_t count, wf_node *nodes,
                                   wf_error *error);

/* The same, with `snap` in place of that of the read options. */
WF_API wf_status wf_dataset_locate_within(const wf_dataset *dataset, wf_coords coords, double snap,
                                          const wf_position *positions, size_t count,
                                          wf_node *nodes, wf_error *error);

/* Where each node is: a cell's centre, or its whole column and row in WF_COORDS_CELL. */
WF_API wf_status wf_dataset_positions(const wf_dataset *dataset, wf_coords coords,
                                      const wf_node *nodes, size_t count, wf_position *positions,
                                      wf_error *error);

/* ---- Queries ---- */

/* A rectangle to hand to wf_grid_write before query number `before`, counted from 0. */
typedef struct wf_scenario_edit {
    size_t before;
    int x;
    int y;
    wf_array costs;
} wf_scenario_edit;

typedef struct wf_queries {
    size_t count;
    wf_node *starts;
    wf_node *goals;
    size_t *lines;           /* where each query stands in the file */
    double *expected;        /* a scenario's lengths, infinity for unreachable; NULL for a table */
    double *tolerances;      /* how far a right cost may lie from each, given its printed digits */
    wf_scenario_edit *edits; /* of a version 2 scenario, in order */
    size_t edit_count;
} wf_queries;

/* Reads a scenario of version 1 or 2, or a table of sx,sy,gx,gy or of from,to ids. */
WF_API wf_status wf_queries_read(wf_dataset *dataset, const char *path, wf_queries **queries,
                                 wf_error *error);
WF_API void wf_queries_free(wf_queries *queries);

/* Runs the queries as wf_batch_run would, and makes a scenario's edits to `source` between them.
 * `map` is that of the batch: `source` itself, or an inflation of it. The job's `starts`, `goals`
 * and `count` are not read. */
WF_API wf_status wf_queries_answer(const wf_queries *queries, wf_map *source, wf_map *map,
                                   wf_batch *batch, const wf_batch_job *job,
                                   const wf_route_options *options, wf_error *error);

/* Whether `cost`, infinity without a route, contradicts the scenario. Never so for a table. */
WF_API bool wf_queries_wrong(const wf_queries *queries, size_t index, double cost);

/* ---- Farms, barns and allowed land ---- */

typedef struct wf_places {
    size_t count;
    wf_node *nodes;
    double *weights;  /* 1 where the file gives none */
    const char **ids; /* UTF-8; the node's id or the row's number from 1 where the file has none */
} wf_places;

/* Reads farms from a table (x,y or lon,lat or node; optionally weight and id) or from the points
 * of a GeoJSON, GeoPackage or shapefile. On a graph, coordinates go to the nearest node, and a
 * NULL path makes every node of the map's file a farm. Farms off the map are an error that names
 * them, and so is a column of numbers that has no role where none gives the weights. Farms on walls
 * are returned like any other. */
WF_API wf_status wf_farms_read(wf_dataset *dataset, const char *path, wf_places **farms,
                               wf_error *error);

/* Reads places as wf_farms_read reads farms, but each weighs 1, whatever other columns they have.
 */
WF_API wf_status wf_places_read(wf_dataset *dataset, const char *path, wf_places **places,
                                wf_error *error);

/* Reads barns as wf_places_read reads places, except on a point set: there a position that is no
 * node becomes a new one. Old nodes keep their numbers, but the dataset then has a new map, so read
 * farms, barns and allowed land, in that order, before using wf_dataset_map. */
WF_API wf_status wf_barns_read(wf_dataset *dataset, const char *path, wf_places **barns,
                               wf_error *error);
WF_API void wf_places_free(wf_places *places);

/* Moves the farms and the existing barns of one siting off walls, as wf_map_snap_all moves nodes
 * that are to travel together. Either may be NULL. Only their `count` and `nodes` are used. */
WF_API wf_status wf_places_snap(const wf_map *map, wf_places *farms, wf_places *barns,
                                double radius, wf_error *error);

/* Reads where barns may stand: candidate points, as wf_barns_read does, or a mask that lines up
 * with the grid (numbers other than 0 and no-data, light pixels or free characters allow). `*mask`
 * gets a byte for each node of the map, 1 where allowed; release it with free. */
WF_API wf_status wf_allowed_read(wf_dataset *dataset, const char *path, uint8_t **mask,
                                 wf_error *error);

/* ---- Replan scripts ---- */

typedef enum wf_verb {
    WF_DO_END, /* the script is over */
    WF_DO_BLOCK,
    WF_DO_FREE,
    WF_DO_COST,
    WF_DO_MAP,
    WF_DO_MOVE,
    WF_DO_GOAL,
    WF_DO_UNDO,
    WF_DO_PLAN,
} wf_verb;

typedef struct wf_command {
    wf_verb verb;
    wf_node a; /* as the edits of <wayfield/map.h> take them; `move` and `goal` have only a */
    wf_node b;
    bool around; /* the rectangle's longitudes cross the grid's edge: a is right of b, and it is
                    the columns between them that are left out */
    double cost;
    const char *file; /* of `map`, for wf_dataset_read_update; lasts until the next command */
    size_t line;
} wf_command;

typedef struct wf_script wf_script;

/* Opens a script, which is not gzipped. The dataset must outlive it. */
WF_API wf_status wf_script_open(wf_dataset *dataset, const char *path, wf_script **script,
                                wf_error *error);
WF_API void wf_script_free(wf_script *script);

/* Reads the next command, past blank lines and comments, and never waits for more than its line.
 * A bad line gives WF_INVALID with the file and line number, and the script can go on after it. */
WF_API wf_status wf_script_next(wf_script *script, wf_command *command, wf_error *error);

/* Does what a `block`, `free`, `cost` or `undo` says. Any other verb is WF_INVALID. */
WF_API wf_status wf_command_edit(wf_map *map, const wf_command *command, wf_error *error);

/* ---- Output ----
 *
 * The name's ending chooses the format. An old file is replaced only once the new one is whole,
 * and a file that was read through the dataset is never replaced. */

typedef enum wf_output_kind {
    WF_OUTPUT_RASTER,   /* .npy, .csv, or .tif on a grid */
    WF_OUTPUT_FEATURES, /* .csv, or .geojson where nodes have positions */
    WF_OUTPUT_ANY,
} wf_output_kind;

/* Tells before long work whether `path` will do: its ending suits, its folder can be written, and
 * it names no input. */
WF_API wf_status wf_output_check(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                                 wf_error *error);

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
 * and a column called `name`. Values are float64, and infinity is a GeoTIFF's no-data. */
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
 * map has a coordinate system, and otherwise in the map's own coordinates. Of a siting they
 * take only `sites` and each farm's `site`, `cost` and `service`; `farms` are those that it was
 * made for, and are numbered from 1 if they have no `ids`. */

/* A row or point for each site: its index, its place, and the number, weight and total of the
 * farms that it serves, which under WF_COVER are those that it covers. */
WF_API wf_status wf_write_sites(const wf_dataset *dataset, const char *path, const wf_places *farms,
                                const wf_siting *siting, wf_error *error);

/* A row or point for each farm: its id, place, weight, site, the site's place, cost and service. */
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

#endif
