/* Lifelong Planning A* (Koenig, Likhachev and Furcy, 2004), on any map.
 *
 * The search grows from a root. A node's rhs is the least g of a predecessor plus the step from it,
 * and 0 at the root. The queue holds exactly the nodes whose g and rhs differ, by a key
 * whose first part is min(g, rhs) + h + km, where h looks to the tip. The second part breaks ties
 * as in the authors' own program: first nodes whose g must rise, by g, and then the others by h,
 * which crosses open ground in a line.
 *
 * Rooted at the start this is LPA*. Rooted at the goal it is D* Lite (Koenig and Likhachev, 2002):
 * when the tip moves, km grows by the estimate of the move, so queued keys stay lower bounds. */
#ifndef WF_SEARCH_REPAIR_LPA_H
#define WF_SEARCH_REPAIR_LPA_H

#include "base/queues/heap.h"
#include "map/arcs.h"
#include "search/path/path.h"
#include "search/work.h"

/* Both are kept with their bits XORed with infinity's, so that zeroed memory is a fresh search. */
typedef struct wf_lpa_node {
    uint64_t g;
    uint64_t rhs;
} wf_lpa_node;

typedef struct wf_lpa {
    const wf_map *map;
    bool ready;
    bool from_goal;
    wf_node root;
    wf_node tip;
    wf_target target;
    double km;
    uint64_t version;
    wf_scale scale; /* that its values are in */

    wf_lpa_node *nodes;
    wf_heap queue;
    bool *known; /* for each node, whether it is among those reached */
    wf_node *reached;
    size_t reached_count;
    size_t reached_capacity;
    wf_arc *scratch[2];
} wf_lpa;

/* Start from zeros and a choice of `from_goal`. Takes in the map's edits and the ends' moves; if
 * the root has moved, begins again from the other end. Then searches until the tip is exact, or
 * known to weigh `bound` or more. WF_OK, WF_OUT_OF_BUDGET or WF_NO_MEMORY. */
wf_status wf_lpa_plan(wf_lpa *search, const wf_map *map, wf_node start, wf_node goal, double bound,
                      wf_work *work);
void wf_lpa_release(wf_lpa *search);

/* After WF_OK, writes the path from the start to the goal. WF_NO_PATH if there is none below the
 * bound, and WF_TOO_LARGE if its sums are past exact arithmetic. */
wf_status wf_lpa_trace(const wf_lpa *search, double bound, wf_path *path);

double wf_lpa_g(const wf_lpa *search, wf_node node);
double wf_lpa_rhs(const wf_lpa *search, wf_node node);

#endif
