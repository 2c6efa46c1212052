/* The count of a search's work, against a budget. */
#ifndef WF_SEARCH_WORK_H
#define WF_SEARCH_WORK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wf_work {
    uint64_t expanded;
    uint64_t limit; /* pause when expanded has reached this */
} wf_work;

/* Allows `budget` more, or any amount for 0. */
static inline void wf_work_allow(wf_work *work, uint64_t budget) {
    work->limit =
        budget && budget < UINT64_MAX - work->expanded ? work->expanded + budget : UINT64_MAX;
}

/* The same work, pausing at `end` if not before. */
static inline wf_work wf_work_until(const wf_work *work, uint64_t end) {
    return (wf_work){work->expanded, work->limit < end ? work->limit : end};
}

static inline bool wf_work_is_spent(const wf_work *work) {
    return work->expanded >= work->limit;
}

#endif
