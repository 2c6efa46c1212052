/* Queries, places and scripts from files. The rules of <wayfield/io.h> hold. On streets, positions
 * that are read become stops, and the dataset gets a new map: see <wayfield/streets.h>. */
#ifndef WAYFIELD_PLACES_H
#define WAYFIELD_PLACES_H

#include <wayfield/layers.h>
#include <wayfield/route.h>
#include <wayfield/site.h>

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
    double *starts_moved; /* as `moved` of wf_places, with NaN for an id */
    double *goals_moved;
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
    bool named;       /* the file gives the ids */

    /* Each is NULL unless the file has such a column. */
    double *loads;      /* of farms; a blank is the farm's weight */
    double *capacities; /* of barns; a blank is NaN */
    bool only_loads;    /* nothing says what the farms weigh, but they have loads */

    /* The farms are the cells of a raster, in the order of their nodes. `ids` is NULL. */
    bool population;
    size_t outside_count; /* of its cells that lie off the map, if only in part, and were skipped */
    double outside_weight;

    double *moved; /* how far each went to its stop; NULL unless they are positions on streets */
} wf_places;

/* Reads farms from a table (x,y or lon,lat or node; optionally weight, load and id), from the
 * points of a GeoJSON, GeoPackage or shapefile, or from a raster, as wf_population_place takes it.
 * On a graph, coordinates go to the nearest node, and a NULL path makes every node of the map's
 * file a farm. Farms off the map are an error that names them, and so is a column of numbers that
 * has no role where none gives the weights. Farms on walls are returned like any other. */
WF_API wf_status wf_farms_read(wf_dataset *dataset, const char *path, wf_places **farms,
                               wf_error *error);

/* The same, but under WF_SKIP_CUT_OFF a raster's people off the map are counted and left out. */
WF_API wf_status wf_farms_read_with(wf_dataset *dataset, const char *path, wf_cut_off cut_off,
                                    wf_places **farms, wf_error *error);

/* Makes a farm of each node that a raster's people fall on, and keeps their total. On a grid a cell
 * is shared among those that it overlaps, by area; on a graph it goes to the node nearest its
 * centre. 0 and NaN are nobody, and a negative number is an error. So are people off the map,
 * unless they are to be skipped. `cells` are floats or doubles. Of `frame` only the transform and
 * `crs` are read; without one the raster must have the grid's size. */
WF_API wf_status wf_population_place(wf_dataset *dataset, const wf_array *cells,
                                     const wf_frame *frame, wf_cut_off cut_off, wf_places **farms,
                                     wf_error *error);

/* Reads points as wf_farms_read reads farms, but each weighs 1, whatever other columns they have.
 */
WF_API wf_status wf_places_read(wf_dataset *dataset, const char *path, wf_places **places,
                                wf_error *error);

/* Reads barns, and any column `capacity`, as wf_places_read reads places, except on a point set:
 * there a position that is no node becomes a new one. Old nodes keep their numbers and costs, but
 * the dataset then has a new map, so read farms, barns and allowed land, in that order, before
 * using wf_dataset_map. */
WF_API wf_status wf_barns_read(wf_dataset *dataset, const char *path, wf_places **barns,
                               wf_error *error);

/* The same, but the map stays as it is: on a point set or streets, a barn goes to a node. */
WF_API wf_status wf_barns_read_onto_nodes(wf_dataset *dataset, const char *path, wf_places **barns,
                                          wf_error *error);
WF_API void wf_places_free(wf_places *places);

/* Moves the farms and the existing barns of one siting off walls, as wf_map_snap_all moves nodes
 * that are to travel together. Either may be NULL. Only their `count` and `nodes` are used. */
WF_API wf_status wf_places_snap(const wf_map *map, wf_places *farms, wf_places *barns,
                                double radius, wf_error *error);

/* Reads where barns may stand: candidate points, as wf_barns_read does; polygons or lines, as
 * wf_shapes_cover takes them; or a mask, on any grid (numbers other than 0 and no-data, light
 * pixels or free characters allow). `*mask` gets a byte for each node of the map, 1 where allowed;
 * release it with free. */
WF_API wf_status wf_allowed_read(wf_dataset *dataset, const char *path, uint8_t **mask,
                                 wf_error *error);

/* Allowed land with its terms, as wf_site_options takes them. */
typedef struct wf_candidates {
    uint8_t *allowed;
    double *capacities; /* for each node, NaN where there is none; NULL without such a column */
    double *opening_costs;

    /* The candidate points that have ids of their own, by rising node. */
    size_t named_count;
    wf_node *named_nodes;
    const char **ids;
} wf_candidates;

/* As wf_allowed_read, with the columns `capacity` and `opening_cost`. A polygon's hold for each of
 * its cells. A node has room for one new barn: of two candidates there, the one counts that is no
 * worse in either, and it is an error if neither is. */
WF_API wf_status wf_candidates_read(wf_dataset *dataset, const char *path,
                                    wf_candidates **candidates, wf_error *error);

/* The same, but the map stays as it is, as with wf_barns_read_onto_nodes. */
WF_API wf_status wf_candidates_read_onto_nodes(wf_dataset *dataset, const char *path,
                                               wf_candidates **candidates, wf_error *error);

/* As wf_candidates_read, for features in memory. The terms are NULL or one for each feature, and so
 * are the ids, which must outlive the candidates. Without `features`, each node is a feature. */
WF_API wf_status wf_candidates_gather(wf_dataset *dataset, const wf_sources *covered,
                                      const double *capacities, const double *opening_costs,
                                      wf_candidates **candidates, wf_error *error);
WF_API void wf_candidates_free(wf_candidates *candidates);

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
    double moved; /* of a single point, as wf_point_put gives it */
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

#endif
