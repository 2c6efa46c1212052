/* Maps from files, and the points on them. The rules of <wayfield/io.h> hold. */
#ifndef WAYFIELD_DATASET_H
#define WAYFIELD_DATASET_H

#include <wayfield/map.h>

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
    "orlib, tsplib, osm, lines, graphml"

/* Whose streets and speeds an OpenStreetMap file gives. Such a file must be told. */
typedef enum wf_travel_mode { WF_TRAVEL_NONE, WF_BY_CAR, WF_BY_BIKE, WF_ON_FOOT } wf_travel_mode;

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

/* For tables in memory, how those in files are read. The rank says how well a title names a role,
 * as --column spells it: the lowest wins, and a negative one is no name of that role. */
WF_API int wf_title_rank(const char *title, const char *role);

/* Whether numbers under this title could be weights or costs, and are no ids or coordinates. */
WF_API bool wf_title_fits_amounts(const char *title);

typedef struct wf_load_options {
    const char *format;   /* one of WF_FORMATS; default NULL: from the file's content and name */
    const char *legend;   /* a list such as "0=wall,T=5,#3050ff=2.5", or a table's file and perhaps
                             ",LIST"; default NULL */
    wf_grid_options grid; /* the movement rules; a ROS or GIS file brings its own cell size */
    double unknown_cost;  /* of a ROS map's or costmap's unknown cells; default infinity, a wall */
    double costmap_k;     /* a costmap value v up to 252 costs 1 + k v / 252; default 2 */
    const char *nodes;    /* a graph's file of coordinates; default NULL */
    wf_edge_rule edges;
    wf_coords coords;     /* of points in text, tables and scripts, read or written */
    bool planar;          /* lengths are in the map's own unit, whatever they are on the ground */
    wf_read_options read; /* for the map's files, and for later ones until wf_dataset_choose */

    /* Layers over a grid, and its terrain. The defaults are NULL and infinity. Where `elevation` or
     * `slope` is NULL, the heights or the slope of `grid.terrain` serve, if there is one. */
    const char *const *burns; /* "FILE=COST", laid in this order; the list ends with NULL */
    const char *elevation;    /* a raster of heights in metres; needs `slope` or `max_grade` */
    const char *slope; /* one of WF_SLOPE_WORDS, or a table's file; alone, the map is the heights */
    double max_grade;

    wf_travel_mode travel;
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
 * free. It must have the same size and frame, or the same nodes. It gets the same burns and
 * terrain. A new choice in reading a grid joins the dataset's `reading`. */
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

/* Says whether costs are times in seconds, which pictures and reports then show as such. */
WF_API void wf_dataset_set_seconds(wf_dataset *dataset, bool seconds);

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

    bool seconds; /* costs are known to be times in seconds */

    const double *loads; /* of a graph's nodes as farms, or NULL; NaN where blank */
    bool only_loads;

    bool streets; /* see <wayfield/streets.h> */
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

#endif
