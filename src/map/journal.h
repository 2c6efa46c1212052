/* The record of what edits changed, from which everything derived from a map catches up. */
#ifndef WF_MAP_JOURNAL_H
#define WF_MAP_JOURNAL_H

#include <wayfield/base.h>

enum { WF_JOURNAL_LENGTH = 8192 };

/* Cells from x0,y0 to x1,y1, both included. */
typedef struct wf_box {
    int x0, y0, x1, y1;
} wf_box;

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
void wf_journal_add_cell(wf_journal *journal, int x, int y, bool cheaper);

/* Whether every change since a version is still on record. */
static inline bool wf_journal_covers(const wf_journal *journal, uint64_t version) {
    return journal->version - version <= WF_JOURNAL_LENGTH;
}

/* Whether any step may have become cheaper since a version. */
bool wf_journal_may_open(const wf_journal *journal, uint64_t version);

static inline const wf_change *wf_journal_at(const wf_journal *journal, uint64_t version) {
    return &journal->changes[version % WF_JOURNAL_LENGTH];
}

static inline wf_box wf_box_union(wf_box a, wf_box b) {
    return (wf_box){a.x0 < b.x0 ? a.x0 : b.x0, a.y0 < b.y0 ? a.y0 : b.y0, a.x1 > b.x1 ? a.x1 : b.x1,
                    a.y1 > b.y1 ? a.y1 : b.y1};
}

static inline bool wf_boxes_meet(wf_box a, wf_box b) {
    return (a.x0 <= b.x1) & (b.x0 <= a.x1) & (a.y0 <= b.y1) & (b.y0 <= a.y1);
}

static inline wf_box wf_box_of(int x, int y) {
    return (wf_box){x, y, x, y};
}

static inline double wf_box_area(wf_box box) {
    return (box.x1 - box.x0 + 1.0) * (box.y1 - box.y0 + 1.0);
}

#endif
