/* What edits overwrote, kept for undo. */
#ifndef WF_MAP_HISTORY_H
#define WF_MAP_HISTORY_H

#include "map/scale.h"

typedef struct wf_record {
    double cost;
    uint32_t item; /* a cell, a node or an edge */
    bool is_edge;
    bool blocked;
} wf_record;

typedef struct wf_history {
    bool on;
    bool open; /* an edit has been made since the last batch ended, though it may have changed
                  nothing */
    wf_record *records;
    size_t count;
    size_t capacity;
    size_t forgotten;           /* the records before this belong to batches past the depth */
    size_t ends[WF_UNDO_DEPTH]; /* where each ended batch stops, oldest first */
    size_t batches;
    wf_cost_range ranges[WF_UNDO_DEPTH + 1]; /* before each batch, the present one too */
} wf_history;

/* Call before each edit, once it is on. */
void wf_history_begin(wf_history *history, wf_cost_range range);

/* False when memory runs out. Does nothing while the history is off. */
bool wf_history_add(wf_history *history, wf_record record);

/* Ends the present batch, if one is open, and turns the history on. */
void wf_history_end_batch(wf_history *history);

/* Removes the latest batch. Its records stay in place, from `count` on, until the next is added.
 * Gives their number; the range from before it is at index `batches`. False if there is none. */
bool wf_history_pop(wf_history *history, size_t *popped);

#endif
