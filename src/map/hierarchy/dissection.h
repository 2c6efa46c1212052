/* Nested dissection: small separators of a graph, of its parts, and so on. */
#ifndef WF_MAP_HIERARCHY_DISSECTION_H
#define WF_MAP_HIERARCHY_DISSECTION_H

#include <wayfield/base.h>

/* Each node's neighbours, whichever way the edges go, start at first[node]. */
typedef struct wf_skeleton {
    size_t count;
    uint32_t *first;
    uint32_t *heads;
} wf_skeleton;

/* Gives each node of a separator a phase above those of the parts that it separates, and leaves the
 * rest at 0. It adds to `*work`, and ends early once that is past the limit. False when memory runs
 * out. */
bool wf_dissect(const wf_skeleton *graph, uint8_t *phases, uint64_t *work, uint64_t most_work);

#endif
