/* Maps: grids, graphs and point sets, and edits to them. */
#ifndef WAYFIELD_MAP_H
#define WAYFIELD_MAP_H

#include <wayfield/base.h>

#define WF_MAX_SIDE 65535      /* cells along one side of a grid */
#define WF_MAX_NODES (1 << 30) /* cells of a grid, or nodes or edges of a graph */
#define WF_MIN_COST 1e-60      /* the least positive cost or cell size */
#define WF_MAX_COST 1e60       /* the greatest finite cost or cell size */
#define WF_UNDO_DEPTH 64       /* batches of edits that can be taken back */

typedef struct wf_map wf_map;

WF_API void wf_map_free(wf_map *map);

/* ---- Grids ---- */

/* When a diagonal step may pass a wall's corner: never, if one side cell is free, or always. */
typedef enum wf_corners { WF_CORNERS_NEVER, WF_CORNERS_ONE, WF_CORNERS_ALWAYS } wf_corners;

/* A step costs its length times the mean of both cells, or times the cell that it enters. */
typedef enum wf_step { WF_STEP_MEAN, WF_STEP_ENTER } wf_step;

/* Which opposite edges are joined: left and right, top and bottom, or both pairs. WF_WRAP_AUTO is
 * WF_WRAP_X for a raster file that spans the globe, and else WF_WRAP_NONE. */
typedef enum wf_wrap { WF_WRAP_AUTO, WF_WRAP_NONE, WF_WRAP_X, WF_WRAP_Y, WF_WRAP_XY } wf_wrap;

typedef enum wf_type { WF_FLOAT64, WF_FLOAT32, WF_INT64, WF_INT32, WF_UINT16, WF_UINT8 } wf_type;

/* A view of the caller's rows of numbers, each row contiguous and aligned for its type. */
typedef struct wf_array {
    const void *data;
    wf_type type;
    int width;
    int height;
    ptrdiff_t row_stride; /* bytes from one row to the next; 0 when they follow each other */
} wf_array;

/* How its grade g, the rise h over the length d between its two ends, prices a step over cells of
 * mean cost c. */
typedef enum wf_slope {
    WF_SLOPE_NONE,     /* d c */
    WF_SLOPE_TOBLER,   /* d c exp(3.5 |g + 0.05| - 0.175); barred past WF_MAX_TOBLER_GRADE */
    WF_SLOPE_LANGMUIR, /* 0.72 d + k h + d c seconds, as GRASS r.walk; c may be 0 */
    WF_SLOPE_TABLE,    /* d c times a table's factor, interpolated; barred outside the table */
} wf_slope;

#define WF_MAX_TOBLER_GRADE 39 /* where the factor nears WF_MAX_COST */
#define WF_MAX_HEIGHT 1e15     /* above or below 0 */
#define WF_MAX_SLOPE_ROWS 4096

typedef struct wf_slope_table {
    size_t count;          /* 2 or more */
    const double *grades;  /* rising; below 0 is downhill */
    const double *factors; /* 1e-6 to 1e12 */
    bool degrees;          /* the grades are angles, -90 to 90, and are interpolated as such */
} wf_slope_table;

/* A grid's heights, and what they do to its steps. Needs WF_STEP_MEAN. */
typedef struct wf_terrain {
    wf_array elevation; /* of each cell, in metres. NaN is a wall, which no edit can open. */
    wf_slope slope;
    wf_slope_table table; /* for WF_SLOPE_TABLE */
    double max_grade;     /* steeper steps are barred, up and down; default infinity */
    double unit;          /* metres in the map's unit of length; default 1 */
} wf_terrain;

WF_API wf_terrain wf_terrain_defaults(void);

typedef struct wf_grid_options {
    int moves; /* 8 (default), 4, or 16 with knight's moves, which need WF_STEP_MEAN */
    wf_corners corners;
    double diagonal; /* in straight steps, 1 to 2; other than the root of 2 needs square cells */
    wf_step step;
    double cell_width; /* in the map's unit of length; default 1 */
    double cell_height;
    const double *row_widths; /* both or neither: the cell size of each row, for maps in degrees */
    const double *row_heights;
    bool allow_zero; /* an array may hold cost 0, which some tools use for walls; default false */
    wf_cpu cpu;      /* the level for all work on this map; refused if the processor lacks it */
    wf_wrap wrap;    /* with 16 moves, a side that wraps needs at least 5 cells */
    const wf_terrain *terrain; /* default NULL, flat */
} wf_grid_options;

WF_API wf_grid_options wf_grid_defaults(void);

/* An open grid whose cells all cost 1. */
WF_API wf_status wf_grid_create(int width, int height, const wf_grid_options *options, wf_map **map,
                                wf_error *error);

/* A grid with a wall wherever the array is not 0, and cost 1 elsewhere. */
WF_API wf_status wf_grid_from_walls(const wf_array *walls, const wf_grid_options *options,
                                    wf_map **map, wf_error *error);

/* A grid of costs per unit of length. Infinity and NaN are walls; a negative cost is refused. */
WF_API wf_status wf_grid_from_costs(const wf_array *costs, const wf_grid_options *options,
                                    wf_map **map, wf_error *error);

/* A grid of nothing but the options' terrain. Its cells cost what makes the slopes of Tobler and
 * Langmuir give seconds of walking, and with any other 1. */
WF_API wf_status wf_grid_from_terrain(const wf_grid_options *options, wf_map **map,
                                      wf_error *error);

/* The node of column x and row y, or WF_NO_NODE off the grid. */
WF_API wf_node wf_grid_node(const wf_map *grid, int x, int y);

typedef struct wf_cell {
    int x;
    int y;
} wf_cell;

/* The column and row of a node of this grid. */
WF_API wf_cell wf_grid_cell(const wf_map *grid, wf_node node);

/* The columns and rows from one cell of this grid to another: across a joined edge where that is
 * fewer. Each step and each straight segment of a route runs that way. */
WF_API wf_cell wf_grid_offset(const wf_map *grid, wf_node from, wf_node to);

/* Copies a window's present costs into `costs`, row after row, with infinity for walls. */
WF_API wf_status wf_grid_read(const wf_map *grid, int x, int y, int width, int height,
                              double *costs, wf_error *error);

/* ---- Grids for an agent that has a size ---- */

/* With d the distance from a cell's centre to the nearest wall's centre, the cell is a wall up to
 * `radius`. From there to `reach` its cost is multiplied by 1 + penalty exp(-decay (d - radius)).
 * Lengths are in the map's unit. */
typedef struct wf_inflation {
    double radius;
    double reach; /* more than the radius; default 0, no slope */
    double penalty;
    double decay;
} wf_inflation;

WF_API wf_inflation wf_inflation_defaults(void);

/* A new grid with the walls of `source` grown. It is edited only through `source`, which must
 * outlive it. The segments that smoothing adds on it keep the clearance. */
WF_API wf_status wf_grid_inflate(const wf_map *source, const wf_inflation *inflation,
                                 wf_map **inflated, wf_error *error);

/* Brings an inflated grid up to date, in time proportional to the source's edits. Until then,
 * searches on it are refused. Counts as an edit; does nothing to any other map. */
WF_API wf_status wf_grid_follow(wf_map *inflated, wf_error *error);

/* ---- Graphs and point sets ---- */

typedef struct wf_position {
    double x; /* or longitude, in degrees */
    double y; /* or latitude */
} wf_position;

typedef struct wf_edge {
    wf_node from;
    wf_node to;
    double cost; /* 0 or more; infinity is a closed edge */
    bool one_way;
} wf_edge;

typedef struct wf_nodes {
    size_t count;
    const wf_position *positions; /* one for each node, or NULL */
    bool lonlat;                  /* positions are in degrees, and lengths in metres */
} wf_nodes;

/* A graph. Parallel edges and loops are fine. Positions only guide searches and need not share a
 * unit with the costs. */
WF_API wf_status wf_graph_create(const wf_nodes *nodes, const wf_edge *edges, size_t edge_count,
                                 wf_map **map, wf_error *error);

/* A graph in which a straight line (a great circle for degrees) joins every pair of positions.
 * The pairs are not stored. */
WF_API wf_status wf_points_create(const wf_nodes *nodes, wf_map **map, wf_error *error);

/* Sets the level of a graph's vector code, as wf_grid_options does a grid's. No search may be
 * running. */
WF_API wf_status wf_graph_set_cpu(wf_map *graph, wf_cpu cpu, wf_error *error);

/* The positions of a graph's nodes, owned by the map; NULL on a grid or when there are none. */
WF_API const wf_position *wf_graph_positions(const wf_map *graph);

/* Edge `index` of a graph, below its edge_count, at its present cost: infinity when blocked. A
 * point set lists only the pairs that were edited. */
WF_API wf_edge wf_graph_edge(const wf_map *graph, size_t index);

/* The length of the straight line between two positions or, if they are in degrees, of the great
 * circle in metres. */
WF_API double wf_straight_length(wf_position a, wf_position b, bool lonlat);

/* Straight lengths between a graph's nodes; both are 0 without positions. */
typedef struct wf_graph_span {
    double diagonal;     /* of the box round the nodes */
    double longest_edge; /* in a point set, the diagonal */
} wf_graph_span;

/* Takes time in proportion to the graph's size. */
WF_API wf_graph_span wf_graph_measure(const wf_map *graph);

/* The node nearest a position in a straight line, the first of equals; WF_NO_NODE without
 * positions. After one sort, a position among the nodes takes logarithmic time on average. */
WF_API wf_status wf_graph_nearest(const wf_map *graph, const wf_position *positions, size_t count,
                                  wf_node *nearest, wf_error *error);

/* ---- Stops: nodes part of the way along a graph's edges ----
 *
 * Stops cut an edge into pieces, which share its cost evenly. It stays one edge, with its index and
 * its two ends, and an edit between any two nodes along it is an edit of the whole edge. */

typedef struct wf_edge_cut {
    size_t edge;
    double share; /* of the edge that lies between its `from` and the stop: above 0, below 1 */
    size_t stop;  /* one stop may cut several edges, such as the two ways of a street */
} wf_edge_cut;

/* A copy of a graph that has positions, with its edits and what can be undone, and with a stop at
 * each of `stop_count` positions. They are numbered after its nodes. No two cuts of an edge, old or
 * new, may have one share. Takes as long as making the graph did. */
WF_API wf_status wf_graph_cut(const wf_map *graph, const wf_position *stops, size_t stop_count,
                              const wf_edge_cut *cuts, size_t cut_count, wf_map **copy,
                              wf_error *error);

/* What lies between two neighbouring nodes: an edge or, if that is cut, a piece of it. */
typedef struct wf_piece {
    size_t edge;
    wf_node from;
    wf_node to;
    double begin; /* the shares of the edge at `from` and at `to` */
    double end;
    double cost; /* at present, without tolls */
} wf_piece;

/* The pieces of an edge of a graph, from its `from` on. Without stops it has one. */
WF_API size_t wf_graph_piece_count(const wf_map *graph, size_t edge);
WF_API wf_piece wf_graph_piece(const wf_map *graph, size_t edge, size_t index);

/* What a route takes from one node to the next, on the graph as it is: of parallel edges the
 * cheapest, and the first of equals. `edge` is SIZE_MAX if there is none, as on other maps. */
WF_API wf_piece wf_graph_step(const wf_map *graph, wf_node from, wf_node to);

/* ---- Any map ---- */

typedef enum wf_map_kind { WF_GRID, WF_GRAPH, WF_POINTS } wf_map_kind;

typedef struct wf_map_info {
    wf_map_kind kind;
    size_t node_count;
    size_t edge_count; /* graphs */
    int width;         /* grids */
    int height;
    wf_grid_options grid; /* grids; the map owns its row sizes and terrain, whose heights are
                             WF_FLOAT64 with a row_stride */
    bool lonlat;          /* graphs */
    bool symmetric;       /* every route is known to cost the same both ways */
    uint64_t version;     /* grows with every edit that changes something */
} wf_map_info;

/* What a map is. Constant time. */
WF_API wf_map_info wf_map_describe(const wf_map *map);

typedef struct wf_map_survey {
    size_t walls;    /* cells or nodes that cannot be entered */
    size_t regions;  /* connected parts, whatever the direction of edges */
    double cheapest; /* of passable cells or edges; NaN when there are none */
    double dearest;
} wf_map_survey;

/* Counts what a map holds, in time proportional to its size. */
WF_API wf_status wf_map_take_survey(const wf_map *map, wf_map_survey *survey, wf_error *error);

/* A cell's cost or a graph node's toll; infinity for a wall, a blocked node or no node at all. */
WF_API double wf_map_cost(const wf_map *map, wf_node node);

/* The same for a node, and for a graph's edge, as they would be with their blocks lifted. */
WF_API double wf_map_own_cost(const wf_map *map, wf_node node);
WF_API double wf_graph_own_cost(const wf_map *graph, size_t edge);

/* The passable node nearest `node` in a straight line, within `radius` in the map's unit: `node`
 * itself if it is passable, WF_NO_NODE if there is none. */
WF_API wf_node wf_map_snap(const wf_map *map, wf_node node, double radius);

/* Moves each blocked node of a list likewise, or leaves it if there is nowhere to go, but passes
 * over pockets where it can. For nodes that are to travel `together`, such as farms and barns, it
 * takes the nearest in a region where one of them stands already or, if all are blocked, that the
 * most of them can go to. Failing that, it takes the nearest in a region with at least a tenth of
 * the nodes of the map's largest. */
WF_API wf_status wf_map_snap_all(const wf_map *map, wf_node *nodes, size_t count, double radius,
                                 bool together, wf_error *error);

/* Whether two passable cells have no route between them, but would with WF_CORNERS_ALWAYS. Takes
 * time in proportion to the grid's size. */
WF_API wf_status wf_grid_corners_part(const wf_map *grid, wf_node a, wf_node b, bool *parted,
                                      wf_error *error);

/* ---- Edits ----
 *
 * `a` alone (with `b` WF_NO_NODE) is a cell or a node. `a` and `b` are opposite corners of a
 * rectangle on a grid; on a graph they are every edge that leads from a to b, a two-way edge in
 * both its directions. An edit takes time in proportion to its size, except that a cost far outside
 * the map's range, or with more decimals than any before, may convert the whole map. */

/* Makes it impassable, and remembers its cost. */
WF_API wf_status wf_map_block(wf_map *map, wf_node a, wf_node b, wf_error *error);

/* The same for one edge of a graph, by its index, whatever runs parallel to it. */
WF_API wf_status wf_graph_block_edge(wf_map *graph, size_t edge, wf_error *error);

/* Lifts earlier blocks. The map's own walls stay. */
WF_API wf_status wf_map_unblock(wf_map *map, wf_node a, wf_node b, wf_error *error);

/* Sets the cost, 0 or more, and lifts any block. Infinity makes one of the map's own walls. A graph
 * node's cost is a toll for entering it, 0 at first. */
WF_API wf_status wf_map_set_cost(wf_map *map, wf_node a, wf_node b, double cost, wf_error *error);

/* Overwrites the window whose top left cell is x,y, or the whole grid, and lifts the blocks in it.
 * Only the cells that differ count as changed. A bad cost changes nothing. */
WF_API wf_status wf_grid_write(wf_map *grid, int x, int y, const wf_array *costs, wf_error *error);

/* Makes a map the same as another: a grid of the same size, or a graph of the same nodes and edges
 * at other costs. Heights cannot change. Only what differs counts as changed. */
WF_API wf_status wf_map_assign(wf_map *map, const wf_map *other, wf_error *error);

/* Ends a batch of edits. Edits are remembered for wf_map_undo from the first call on. */
WF_API void wf_map_checkpoint(wf_map *map);

/* Counts as an edit that changes nothing, such as one of an empty list of cells. */
WF_API void wf_map_open_batch(wf_map *map);

/* Takes back the latest batch, ended or not; called again, the one before. Any edit makes a batch,
 * even if it changed nothing or was refused. WF_INVALID when there is none. */
WF_API wf_status wf_map_undo(wf_map *map, wf_error *error);

#endif
