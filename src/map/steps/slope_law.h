/* A terrain's slope and limit, checked and laid out for pricing steps; see slope.h. */
#ifndef WF_MAP_STEPS_SLOPE_LAW_H
#define WF_MAP_STEPS_SLOPE_LAW_H

#include <wayfield/map.h>

/* A grade this near a limit is at it: 3 in 10 is not past 0.3, whatever the doubles say. */
#define WF_GRADE_SLACK (1 + 1e-12)

/* Seconds for a metre of length, of climb and of descent. A descent saves its seconds, but from the
 * steep grade on it adds them. */
#define WF_LANGMUIR_PACE 0.72
#define WF_LANGMUIR_CLIMB 6.0
#define WF_LANGMUIR_DESCENT 1.9998
#define WF_LANGMUIR_STEEP 0.2125

/* Between two rows of a table. A share is that row's factor over the width. */
typedef struct wf_slope_piece {
    double from;
    double to;
    double from_share;
    double to_share;
} wf_slope_piece;

/* With this many, a table of each degree has few buckets that hold a row. */
enum { WF_SLOPE_BUCKETS = 4096 };

typedef struct wf_slope_law {
    wf_slope kind;
    double too_steep; /* the least steepness that is barred, up and down */
    double unit;      /* metres in a length of 1 */
    bool parts;       /* it may well bar all ways between two neighbours */

    /* No step costs less than its length times this factor of its cells' cost, and this pace. */
    double least_factor;
    double least_pace;

    /* A table's range is cut into equal buckets, each of which names the first piece in it. */
    bool degrees;
    double first;
    double last;
    double per_bucket;
    wf_slope_piece *pieces;
    uint16_t *buckets;
} wf_slope_law;

/* In doubles or in vectors; never falls as the grade rises. */
#define wf_slope_bucket(law, grade) (((grade) - (law)->first) * (law)->per_bucket)

/* Checks a terrain but for its heights. Release the law even after a failure. */
wf_status wf_make_slope_law(wf_slope_law *law, const wf_terrain *terrain, wf_error *error);
void wf_release_slope_law(wf_slope_law *law);

/* The cost of a cell that makes the law give seconds of walking, or else 1. */
double wf_walking_cost(const wf_slope_law *law);

#endif
