/* Dropping dominated sites. Of sites that cover the same farms the first stays, so each site that
 * goes has a chain of no worse ones that ends at one that stays. */
#include "site/cover/dominance.h"

#include <stdlib.h>

#include "site/tuning.h"

/* ---- Slots, each against a few others in its patch ---- */

enum { WORDS = WF_PATCH / 64, SHIFTS = 4 };

/* How far on in its patch are the slots with which one is compared. The comparison is of the farms
 * that they cover, so it holds for any pair. On a grid these are neighbours, where it pays most. */
static const int shifts[SHIFTS] = {1, WF_PATCH_SIDE - 1, WF_PATCH_SIDE, WF_PATCH_SIDE + 1};

/* A bit for each slot of a patch. */
typedef struct coverage {
    atomic_bool busy;
    uint64_t covers[WORDS];           /* it covers some farm */
    uint64_t has_more[SHIFTS][WORDS]; /* it covers a farm that the slot so far on does not */
    uint64_t has_less[SHIFTS][WORDS]; /* the other way round */
} coverage;

typedef struct comparison {
    const wf_problem *problem;
    coverage *patches;
} comparison;

static void add_coverage(coverage *patch, const uint64_t covers[WORDS + 1]) {
    wf_spin_lock(&patch->busy);
    for (size_t word = 0; word < WORDS; word++) {
        patch->covers[word] |= covers[word];
        for (size_t k = 0; k < SHIFTS; k++) {
            uint64_t further = covers[word] >> shifts[k] | covers[word + 1] << (64 - shifts[k]);
            patch->has_more[k][word] |= covers[word] & ~further;
            patch->has_less[k][word] |= further & ~covers[word];
        }
    }
    wf_spin_unlock(&patch->busy);
}

static bool add_farm(void *data, size_t index, wf_probe *probe) {
    const comparison *job = data;
    const wf_farm *farm = &job->problem->farms[index];
    if (!wf_probe_farm(job->problem, probe, index, farm->within)) {
        return false;
    }
    for (size_t k = 0; k < probe->patch_count; k++) {
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        uint64_t covers[WORDS + 1] = {0};
        probe->oracle->kernels->mark_within(covers, costs, probe->limit);
        add_coverage(&job->patches[probe->patches[k]], covers);
    }
    return true;
}

static bool bit(const uint64_t *words, int index) {
    return words[index / 64] >> index % 64 & 1;
}

/* An earlier slot need only cover as much, and a later one must cover more. */
static bool is_dominated_slot(const coverage *patch, const uint8_t *allowed, int place) {
    for (size_t k = 0; k < SHIFTS; k++) {
        int earlier = place - shifts[k];
        if (earlier >= 0 && allowed[earlier] && !bit(patch->has_less[k], earlier)) {
            return true;
        }
        int later = place + shifts[k];
        if (later < WF_PATCH && allowed[later] && !bit(patch->has_more[k], place) &&
            bit(patch->has_less[k], place)) {
            return true;
        }
    }
    return false;
}

static bool compare_neighbours(const wf_problem *problem, uint8_t *marks) {
    const wf_oracle *oracle = problem->oracle;
    coverage *patches = wf_context_allocate(problem->context, oracle->patch_count, sizeof *patches);
    comparison job = {problem, patches};
    bool ok = patches && wf_oracle_each(oracle, problem->farm_count, add_farm, &job);
    /* A barn that is full, or dearer, is no stand-in for another. */
    bool alike =
        !problem->capacitated && problem->opening_costs.least == problem->opening_costs.most;
    for (size_t k = 0; ok && k < oracle->patch_count; k++) {
        const uint8_t *allowed = oracle->allowed + k * WF_PATCH;
        for (int place = 0; place < WF_PATCH; place++) {
            if (!bit(patches[k].covers, place) ||
                (alike && is_dominated_slot(&patches[k], allowed, place))) {
                marks[k * WF_PATCH + place] = 0;
            }
        }
    }
    wf_free(patches);
    return ok;
}

/* ---- Slots that cover a whole region ---- */

enum { UNSEEN = 1, KEPT };

/* Of the slots that the probe reaches, keeps as many of the largest as there are barns. */
static void keep_largest(const wf_problem *problem, const wf_probe *probe, uint8_t *marks,
                         wf_ranked *slots) {
    size_t count = 0;
    for (size_t k = 0; k < probe->patch_count; k++) {
        double costs[WF_PATCH];
        wf_probe_read(probe, probe->patches[k], costs);
        for (wf_slot i = 0; i < WF_PATCH; i++) {
            wf_slot slot = probe->patches[k] * WF_PATCH + i;
            if (costs[i] < INFINITY && marks[slot] == UNSEEN) {
                slots[count++] = (wf_ranked){wf_term(&problem->capacities, slot), slot};
            }
        }
    }
    wf_sort_ranked(slots, problem->capacities.by_slot ? count : 0);
    for (size_t k = 0; k < count; k++) {
        marks[slots[k].index] = k < problem->barns ? KEPT : 0;
    }
}

/* With no limit on cost, and routes both ways, a region's slots differ only in capacity. */
static bool compare_regions(const wf_problem *problem, uint8_t *marks) {
    const wf_oracle *oracle = problem->oracle;
    wf_ranked *slots = wf_context_allocate(problem->context, oracle->allowed_count, sizeof *slots);
    bool *done = wf_context_allocate(problem->context, problem->farm_count, sizeof *done);
    bool ok = slots && done;
    for (size_t i = 0; ok && i < problem->farm_count; i++) {
        if (done[i]) {
            continue;
        }
        ok = wf_probe_measure(oracle->probes, WF_AT_FARMS, &problem->farms[i].slot, 1, INFINITY);
        for (size_t later = i; ok && later < problem->farm_count; later++) {
            done[later] =
                done[later] || wf_probe_cost(oracle->probes, problem->farms[later].slot) < INFINITY;
        }
        keep_largest(problem, oracle->probes, marks, slots);
    }
    for (size_t slot = 0; slot < wf_slot_count(oracle); slot++) {
        marks[slot] = marks[slot] == KEPT;
    }
    wf_free(slots);
    wf_free(done);
    return ok;
}

bool wf_drop_dominated_slots(const wf_problem *problem, uint8_t *marks) {
    const wf_oracle *oracle = problem->oracle;
    bool by_regions = problem->capacitated && problem->set_cover &&
                      problem->farms->within == INFINITY &&
                      (oracle->symmetric || oracle->blockwise);
    return by_regions ? compare_regions(problem, marks) : compare_neighbours(problem, marks);
}

/* ---- Columns, each against the kept ones that share its rarest farm ---- */

typedef struct signature {
    uint64_t farms[2]; /* folded: a subset has no bit that its superset lacks */
    uint32_t count;
    uint32_t column;
    double opening_cost;
    double room;
} signature;

typedef struct signature_list {
    signature *items;
    size_t count;
    size_t capacity;
} signature_list;

typedef struct sieve {
    const wf_master *master;
    signature *signatures; /* of the marked columns */
    signature_list *kept;  /* for each farm, the kept columns that cover it */
    uint32_t *stamps;      /* for each farm, 1 more than the last column checked that covers it */
} sieve;

static signature sign(const wf_master *master, size_t index) {
    const wf_column *column = &master->columns[index];
    signature result = {.count = (uint32_t)column->count,
                        .column = (uint32_t)index,
                        .opening_cost = column->opening_cost,
                        .room = column->room};
    for (size_t k = 0; k < column->count; k++) {
        uint32_t farm = column->entries[k].index;
        result.farms[farm / 64 % 2] |= 1ULL << farm % 64;
    }
    return result;
}

static int largest_first(const void *a, const void *b) {
    const signature *left = a;
    const signature *right = b;
    if (left->count != right->count) {
        return WF_ORDER(right->count, left->count);
    }
    if (left->opening_cost != right->opening_cost) {
        return WF_ORDER(left->opening_cost, right->opening_cost);
    }
    if (left->room != right->room) {
        return WF_ORDER(right->room, left->room);
    }
    return WF_ORDER(left->column, right->column);
}

/* A column's entries are in no set order, so the farms of the smaller are stamped and counted. */
static bool contains(const sieve *state, const signature *large, const signature *small) {
    if ((small->farms[0] & ~large->farms[0]) | (small->farms[1] & ~large->farms[1])) {
        return false;
    }
    if (large->opening_cost > small->opening_cost || large->room < small->room) {
        return false;
    }
    const wf_column *column = &state->master->columns[large->column];
    size_t spare = large->count - small->count;
    size_t unstamped = 0;
    size_t read = 0;
    for (; read < column->count && unstamped <= spare; read++) {
        unstamped += state->stamps[column->entries[read].index] != small->column + 1;
    }
    state->master->problem->context->work += (double)read;
    return unstamped <= spare;
}

static bool is_dominated_column(const sieve *state, const signature *small) {
    const wf_column *column = &state->master->columns[small->column];
    if (column->count == 0) {
        return true;
    }
    const signature_list *rarest = &state->kept[column->entries[0].index];
    for (size_t k = 0; k < column->count; k++) {
        uint32_t farm = column->entries[k].index;
        rarest = state->kept[farm].count < rarest->count ? &state->kept[farm] : rarest;
        state->stamps[farm] = small->column + 1;
    }
    /* With capacities, all but one of the barns may stand on the better columns already. */
    const wf_problem *problem = state->master->problem;
    size_t needed = problem->capacitated ? wf_most_barns(problem) : 1;
    for (size_t k = rarest->count; k >= needed && needed > 0; k--) {
        needed -= contains(state, &rarest->items[k - 1], small);
    }
    return needed == 0;
}

static bool keep(sieve *state, const signature *kept) {
    wf_context *context = state->master->problem->context;
    const wf_column *column = &state->master->columns[kept->column];
    for (size_t k = 0; k < column->count; k++) {
        signature_list *list = &state->kept[column->entries[k].index];
        if (!wf_context_reserve(context, list->items, list->capacity, list->count + 1)) {
            return false;
        }
        list->items[list->count++] = *kept;
    }
    return true;
}

static bool sift(sieve *state, bool *marks) {
    const wf_master *master = state->master;
    wf_context *context = master->problem->context;
    size_t count = 0;
    for (size_t j = master->problem->standing_count; j < master->column_count; j++) {
        if (marks[j]) {
            state->signatures[count++] = sign(master, j);
        }
    }
    qsort(state->signatures, count, sizeof *state->signatures, largest_first);
    double limit = context->work + WF_DOMINANCE_ENTRY_WORK * (double)master->entry_count;
    for (size_t k = 0; k < count && context->work < limit; k++) {
        const signature *next = &state->signatures[k];
        if (is_dominated_column(state, next)) {
            marks[next->column] = false;
        } else if (!keep(state, next) || !wf_keep_going(context)) {
            return false;
        }
    }
    return true;
}

bool wf_drop_dominated_columns(const wf_master *master, bool *marks) {
    wf_context *context = master->problem->context;
    size_t farm_count = master->problem->farm_count;
    sieve state = {
        .master = master,
        .signatures = wf_context_allocate(context, master->column_count, sizeof *state.signatures),
        .kept = wf_context_allocate(context, farm_count, sizeof *state.kept),
        .stamps = wf_context_allocate(context, farm_count, sizeof *state.stamps),
    };
    bool ok = state.signatures && state.kept && state.stamps && sift(&state, marks);
    for (size_t i = 0; state.kept && i < farm_count; i++) {
        wf_free(state.kept[i].items);
    }
    wf_free(state.signatures);
    wf_free(state.kept);
    wf_free(state.stamps);
    return ok;
}
