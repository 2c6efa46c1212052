/* Dropping dominated sites. Of sites that cover the same farms the first stays, so each site that
 * goes has a chain of no worse ones that ends at one that stays. */
#include "site/dominance.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* ---- Slots, each against its neighbours in its patch ---- */

enum { WORDS = WF_PATCH / 64, SHIFTS = 4 };

/* On a grid these lead to the four later neighbours. Elsewhere they do no harm. */
static const int shifts[SHIFTS] = {1, 15, 16, 17};

/* A bit for each slot of a patch. */
typedef struct contrast {
    atomic_bool busy;
    uint64_t covers[WORDS];
    uint64_t has_more[SHIFTS][WORDS]; /* it covers a farm that the slot so far on does not */
    uint64_t has_less[SHIFTS][WORDS]; /* the other way round */
} contrast;

typedef struct thinning {
    const wf_problem *problem;
    contrast *patches;
} thinning;

static bool contrast_farm(void *context, size_t index, wf_probe *probe) {
    const thinning *job = context;
    const wf_farm *farm = &job->problem->farms[index];
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, farm->within)) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        uint64_t covers[WORDS + 1] = {0};
        probe->space->kernels->mark_within(covers, costs, probe->limit);
        contrast *patch = &job->patches[probe->patches[k]];
        wf_lock(&patch->busy);
        for (size_t word = 0; word < WORDS; word++) {
            patch->covers[word] |= covers[word];
            for (size_t s = 0; s < SHIFTS; s++) {
                uint64_t further = covers[word] >> shifts[s] | covers[word + 1] << (64 - shifts[s]);
                patch->has_more[s][word] |= covers[word] & ~further;
                patch->has_less[s][word] |= further & ~covers[word];
            }
        }
        wf_unlock(&patch->busy);
    }
    return true;
}

static bool bit(const uint64_t *words, int index) {
    return words[index / 64] >> index % 64 & 1;
}

static bool is_needless(const contrast *patch, const uint8_t *allowed, int i) {
    for (size_t s = 0; s < SHIFTS; s++) {
        int before = i - shifts[s];
        int after = i + shifts[s];
        if ((before >= 0 && allowed[before] && !bit(patch->has_less[s], before)) ||
            (after < WF_PATCH && allowed[after] && !bit(patch->has_more[s], i) &&
             bit(patch->has_less[s], i))) {
            return true;
        }
    }
    return false;
}

bool wf_thin_slots(const wf_problem *problem, uint8_t *marks) {
    wf_space *space = problem->space;
    thinning job = {problem, wf_take(space, space->patch_count, sizeof *job.patches)};
    bool ok = job.patches && wf_each(space, problem->farm_count, contrast_farm, &job);
    for (size_t k = 0; ok && k < space->patch_count; k++) {
        for (int i = 0; i < WF_PATCH; i++) {
            if (!bit(job.patches[k].covers, i) ||
                is_needless(&job.patches[k], space->allowed + k * WF_PATCH, i)) {
                marks[k * WF_PATCH + i] = 0;
            }
        }
    }
    wf_free(job.patches);
    return ok;
}

/* ---- Columns, each against the kept ones that share its rarest farm ---- */

typedef struct summary {
    uint64_t farms[2]; /* folded: a subset has no bit that its superset lacks */
    uint32_t count;
    uint32_t column;
} summary;

typedef struct holders {
    summary *items;
    size_t count;
    size_t capacity;
} holders;

static int compare_summaries(const void *a, const void *b) {
    const summary *left = a;
    const summary *right = b;
    return left->count != right->count ? WF_ORDER(right->count, left->count)
                                       : WF_ORDER(left->column, right->column);
}

/* A column's entries are in no set order, so the farms of the smaller are stamped and counted. */
static bool is_contained(const wf_table *table, const summary *small, const holders *lists,
                         uint32_t *stamps) {
    const wf_column *column = &table->columns[small->column];
    const holders *rarest = NULL;
    for (size_t e = 0; e < column->count; e++) {
        const holders *list = &lists[column->entries[e].index];
        rarest = !rarest || list->count < rarest->count ? list : rarest;
        stamps[column->entries[e].index] = small->column + 1;
    }
    for (size_t k = rarest ? rarest->count : 0; k-- > 0;) {
        const summary *large = &rarest->items[k];
        if ((small->farms[0] & ~large->farms[0]) | (small->farms[1] & ~large->farms[1])) {
            continue;
        }
        const wf_column *other = &table->columns[large->column];
        size_t spare = large->count - small->count;
        size_t strangers = 0;
        size_t e = 0;
        for (; e < other->count && strangers <= spare; e++) {
            strangers += stamps[other->entries[e].index] != small->column + 1;
        }
        table->problem->space->work += (double)e;
        if (strangers <= spare) {
            return true;
        }
    }
    return !rarest;
}

static bool sift(const wf_table *table, bool *marked, summary *summaries, holders *lists,
                 uint32_t *stamps) {
    wf_space *space = table->problem->space;
    size_t count = 0;
    for (size_t j = 0; j < table->column_count; j++) {
        const wf_column *column = &table->columns[j];
        summary *next = &summaries[count];
        *next = (summary){.count = (uint32_t)column->count, .column = (uint32_t)j};
        for (size_t e = 0; e < column->count; e++) {
            next->farms[column->entries[e].index / 64 % 2] |= 1ULL << column->entries[e].index % 64;
        }
        count += marked[j];
    }
    qsort(summaries, count, sizeof *summaries, compare_summaries);
    /* Past this much work, the columns that are left cost less to keep than to check. */
    double limit = space->work + 100 * (double)table->entry_count;
    for (size_t k = 0; k < count && space->work < limit; k++) {
        if (is_contained(table, &summaries[k], lists, stamps)) {
            marked[summaries[k].column] = false;
            continue;
        }
        const wf_column *column = &table->columns[summaries[k].column];
        for (size_t e = 0; e < column->count; e++) {
            holders *list = &lists[column->entries[e].index];
            if (!wf_got(space, wf_reserve(list->items, list->capacity, list->count + 1))) {
                return false;
            }
            list->items[list->count++] = summaries[k];
        }
        if (!wf_go_on(space)) {
            return false;
        }
    }
    return true;
}

bool wf_thin_columns(const wf_table *table, bool *marked) {
    wf_space *space = table->problem->space;
    size_t farm_count = table->problem->farm_count;
    summary *summaries = wf_take(space, table->column_count, sizeof *summaries);
    holders *lists = wf_take(space, farm_count, sizeof *lists);
    uint32_t *stamps = wf_take(space, farm_count, sizeof *stamps);
    bool ok = summaries && lists && stamps && sift(table, marked, summaries, lists, stamps);
    for (size_t i = 0; lists && i < farm_count; i++) {
        wf_free(lists[i].items);
    }
    wf_free(summaries);
    wf_free(lists);
    wf_free(stamps);
    return ok;
}
