/* The undo history. */
#include "map/history.h"

#include "base/memory.h"

#include <string.h>

static size_t last_end(const wf_history *history) {
    return history->batches ? history->ends[history->batches - 1] : history->forgotten;
}

void wf_history_begin(wf_history *history, wf_cost_range range) {
    if (!history->open) {
        history->open = true;
        history->ranges[history->batches] = range;
    }
}

bool wf_history_add(wf_history *history, wf_record record) {
    if (!history->on) {
        return true;
    }
    if (!wf_reserve(history->records, history->capacity, history->count + 1)) {
        return false;
    }
    history->records[history->count++] = record;
    return true;
}

static void forget_oldest(wf_history *history) {
    history->forgotten = history->ends[0];
    memmove(history->ranges, history->ranges + 1, history->batches * sizeof *history->ranges);
    history->batches--;
    memmove(history->ends, history->ends + 1, history->batches * sizeof *history->ends);
    /* Moving the rest down only when half is forgotten keeps the cost constant for each record. */
    if (history->forgotten > history->count / 2) {
        history->count -= history->forgotten;
        memmove(history->records, history->records + history->forgotten,
                history->count * sizeof *history->records);
        for (size_t i = 0; i < history->batches; i++) {
            history->ends[i] -= history->forgotten;
        }
        history->forgotten = 0;
    }
}

void wf_history_end_batch(wf_history *history) {
    history->on = true;
    if (history->open) {
        history->open = false;
        if (history->batches == WF_UNDO_DEPTH) {
            forget_oldest(history);
        }
        history->ends[history->batches++] = history->count;
    }
}

bool wf_history_pop(wf_history *history, size_t *popped) {
    if (!history->open && !history->batches) {
        return false;
    }
    history->batches -= !history->open;
    history->open = false;
    *popped = history->count - last_end(history);
    history->count -= *popped;
    return true;
}
