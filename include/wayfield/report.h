/* Answers as the command line and Python report them: their words, why there is no route, the codes
 * of a field's steps, and what each barn serves. Part of the wayfield_io library.
 *
 * Texts are static. Like errors, they name options as the command line does. */
#ifndef WAYFIELD_REPORT_H
#define WAYFIELD_REPORT_H

#include <wayfield/layers.h>
#include <wayfield/route.h>
#include <wayfield/site.h>

/* ---- Times ---- */

typedef struct wf_time_buffer {
    char text[48];
} wf_time_buffer;

/* Seconds, 0 or more, rounded for a person: "4.5 s", "12 min 30 s" or "2 h 5 min". */
WF_API const char *wf_time_text(double seconds, wf_time_buffer *buffer);

/* ---- Routes ---- */

/* A route's status as a word: "found" for WF_OK, and otherwise as wf_status_name. */
WF_API const char *wf_route_status_name(wf_status status);

/* What is in the way of a route that was not found on `map`, or NULL if there is no more to say
 * than its status does. A blocked end is "on a wall" or "within --radius of a wall". Between free
 * ends, the hint says if only the rule for corners parts them, which takes time in proportion to
 * the grid's size. `source` is the grid that `map` is an inflation of, or else NULL or `map`. */
WF_API wf_status wf_route_hint(const wf_map *map, const wf_map *source, const wf_route *route,
                               const char **hint, wf_error *error);

/* ---- Fields ---- */

/* How the nodes of one source or target stand among the walls. Only the first two kinds reach
 * anything. */
typedef struct wf_standing {
    size_t free;
    size_t moved;
    size_t joined;   /* on walls, but in one piece with a free cell of the feature */
    size_t stranded; /* on walls, apart from those, and with nowhere to go */
    size_t wide;     /* those of the stranded that touch another of the feature's cells */

    wf_node moved_from; /* the first of its kind, if there is any */
    wf_node moved_to;
    wf_node stranded_at;
} wf_standing;

/* Moves nodes off walls as wf_map_snap_all does: together if there are `targets`, which may be
 * NULL. Cells that are joined stay, or a line or a polygon might cross the wall that bounds it. So
 * do wide ones, as a river would get to only one of its banks. The nodes of a feature must rise, as
 * those of wf_shapes_cover do; without `features`, each node is one. `standings` is NULL, or gets
 * an entry for each feature of the sources and then for each of the targets. */
WF_API wf_status wf_sources_snap(const wf_map *map, wf_sources *sources, wf_sources *targets,
                                 double radius, wf_standing *standings, wf_error *error);

/* Turns each cell's entry of wf_field_directions into the code of its step: 0 at a source, -1 where
 * unreached, 1 to 8 clockwise from the right, and for knight's moves 9 to 16 likewise. A step
 * across joined edges has the code of the way that it leaves by. WF_UNSUPPORTED on a graph. */
WF_API wf_status wf_direction_codes(const wf_map *grid, const wf_node *next, int32_t *codes,
                                    wf_error *error);

/* ---- Sitings ---- */

/* "optimal" if that is proved, "infeasible", or else "feasible". */
WF_API const char *wf_siting_status_name(const wf_siting *siting);

/* The farms that one barn serves, which under an objective that covers are those that it covers. */
typedef struct wf_tally {
    size_t farms;
    size_t first; /* the index of the first of them; 0 if there are none */
    double weight;
    double total;    /* of weight times cost */
    double furthest; /* the greatest cost; 0 if there are none */
} wf_tally;

/* Fills in a tally for each of the siting's `sites`. `weights` has one for each of its farms, or is
 * NULL if all are 1. */
WF_API void wf_siting_tally(const wf_siting *siting, const double *weights, wf_tally *tallies);

/* How the farms fare as a whole. Those that were skipped or have no weight play no part. */
typedef struct wf_access {
    double weight;   /* of them all */
    double unserved; /* the weight that has no barn */
    double mean;     /* cost of the others, by weight; NaN if there are none */
    double worst;
} wf_access;

typedef enum wf_moment {
    WF_AFTER,  /* with the barns that the farms were given */
    WF_BEFORE, /* with the nearest existing barn */
} wf_moment;

/* Also fills in, for each of `level_count` costs, the share of the whole weight that has its barn
 * within that. `weights` is as for wf_siting_tally. */
WF_API wf_access wf_siting_access(const wf_siting *siting, const double *weights, wf_moment moment,
                                  const double *levels, size_t level_count, double *shares);

#endif
