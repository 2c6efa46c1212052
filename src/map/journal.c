/* The journal of changes. */
#include "map/journal.h"

#include "base/memory.h"

#include <stdlib.h>

/* Looser boxes make fewer entries, and more unchanged cells for each follower to look at. */
static const double most_cells_per_changed = 4;
static const double small_box = 256;

bool wf_journal_begin(wf_journal *journal) {
    if (!journal->changes) {
        journal->changes = wf_allocate(WF_JOURNAL_LENGTH, sizeof *journal->changes);
    }
    journal->open_cells = 0;
    return journal->changes;
}

void wf_journal_add(wf_journal *journal, wf_change change) {
    journal->changes[journal->version++ % WF_JOURNAL_LENGTH] = change;
}

void wf_journal_add_cell(wf_journal *journal, wf_cell at, bool cheaper) {
    if (journal->open_cells > 0) {
        wf_change *last = &journal->changes[(journal->version - 1) % WF_JOURNAL_LENGTH];
        wf_box grown = wf_box_union(last->box, wf_box_of(at));
        if (wf_box_area(grown) <= most_cells_per_changed * journal->open_cells + small_box) {
            last->box = grown;
            last->cheaper |= cheaper;
            journal->open_cells++;
            return;
        }
    }
    wf_journal_add(journal, (wf_change){.box = wf_box_of(at), .cheaper = cheaper});
    journal->open_cells = 1;
}

bool wf_journal_may_open(const wf_journal *journal, uint64_t version) {
    bool cheaper = !wf_journal_covers(journal, version);
    for (; !cheaper && version < journal->version; version++) {
        cheaper = wf_journal_at(journal, version)->cheaper;
    }
    return cheaper;
}
