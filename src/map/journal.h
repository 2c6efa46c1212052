/* The record of what edits changed, from which everything derived from a map catches up. */
#ifndef WF_MAP_JOURNAL_H
#define WF_MAP_JOURNAL_H

#include "map/box.h"

/* Whatever is further behind than this starts again, which by then is rarely more work. */
enum { WF_JOURNAL_LENGTH = 8192 };

typedef struct wf_change {
    union {
        wf_box box; /* grids: the changed cells are among these */
        struct {
            wf_node a; /* graphs: the edges between a and b, or all at a if b is WF_NO_NODE */
            wf_node b;
        };
    };
    bool cheaper; /* some step may cost less than before */
} wf_change;

/* A ring of the latest changes. Change number v takes the map from version v to v + 1. */
typedef struct wf_journal {
    wf_change *changes;
    uint64_t version;
    double open_cells; /* changed cells in the last box while it can still grow, else 0 */
} wf_journal;

/* Call before each edit. False when memory runs out. */
bool wf_journal_begin(wf_journal *journal);
void wf_journal_add(wf_journal *journal, wf_change change);

/* Adds a cell to this edit's last box if that stays tight, else starts another. */
void wf_journal_add_cell(wf_journal *journal, wf_cell at, bool cheaper);

/* Whether every change since a version is still on record. */
static inline bool wf_journal_covers(const wf_journal *journal, uint64_t version) {
    return journal->version - version <= WF_JOURNAL_LENGTH;
}

/* Whether any step may have become cheaper since a version. */
bool wf_journal_may_open(const wf_journal *journal, uint64_t version);

static inline const wf_change *wf_journal_at(const wf_journal *journal, uint64_t version) {
    return &journal->changes[version % WF_JOURNAL_LENGTH];
}

#endif
