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

/* How a source or a target stands among the walls. */
typedef enum wf_footing {
    WF_FREE,
    WF_PARTLY_FREE, /* a line or a polygon; its nodes on walls reach nothing */
    WF_MOVED,
    WF_BLOCKED,
    WF_OFF_THE_MAP,
} wf_footing;

typedef struct wf_standing {
    wf_footing footing;
    wf_node asked; /* one of the feature's nodes, or WF_NO_NODE if it has none */
    wf_node node;  /* where that one is now */
} wf_standing;

/* Moves each feature that has no free node, as wf_map_snap_all moves nodes: together if there are
 * `targets`, which may be NULL. One that is partly free stays, or it might cross the wall that
 * bounds it. Without `features`, each node is a feature. `standings` is NULL, or gets an entry for
 * each feature of the sources and then for each of the targets. */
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

/* The farms that one barn serves, which under WF_COVER are those that it covers. */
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

#endif
