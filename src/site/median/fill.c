/* Filling the master from fields, out of the farms or out of the sites, whichever takes fewer. */
#include "site/median/master.h"

#include <assert.h>

#include "site/tuning.h"

/* ---- Looking up many slots in a probe ---- */

/* The columns or the farms, sorted by patch. */
typedef struct targets {
    uint32_t *starts; /* for each patch, and one more */
    uint32_t *indices;
    uint8_t *places; /* in their patches */
} targets;

static wf_slot target_slot(const wf_master *master, wf_side side, size_t index) {
    return side == WF_AT_FARMS ? master->columns[index].slot : master->problem->farms[index].slot;
}

/* A counting sort of what a probe from this side reads. Free the targets whatever happens. */
static bool sort_targets(const wf_master *master, wf_side side, targets *sorted) {
    const wf_problem *problem = master->problem;
    const wf_oracle *oracle = problem->oracle;
    size_t count = side == WF_AT_FARMS ? master->column_count : problem->farm_count;
    size_t patches = side == WF_AT_FARMS ? oracle->patch_count : oracle->farm_patch_count;
    sorted->starts = wf_context_allocate(problem->context, patches + 2, sizeof *sorted->starts);
    sorted->indices = wf_context_allocate(problem->context, count, sizeof *sorted->indices);
    sorted->places = wf_context_allocate(problem->context, count, sizeof *sorted->places);
    if (!sorted->starts || !sorted->indices || !sorted->places) {
        return false;
    }
    /* Each patch's cursor runs from its start to its end, which is the start of the next. */
    uint32_t *cursors = sorted->starts + 1;
    for (size_t k = 0; k < count; k++) {
        cursors[target_slot(master, side, k) / WF_PATCH + 1]++;
    }
    for (size_t patch = 1; patch < patches; patch++) {
        cursors[patch] += cursors[patch - 1];
    }
    for (size_t k = 0; k < count; k++) {
        wf_slot slot = target_slot(master, side, k);
        uint32_t position = cursors[slot / WF_PATCH]++;
        sorted->indices[position] = (uint32_t)k;
        sorted->places[position] = (uint8_t)(slot % WF_PATCH);
    }
    return true;
}

static void free_targets(targets *sorted) {
    wf_free(sorted->starts);
    wf_free(sorted->indices);
    wf_free(sorted->places);
}

/* Lists every target that the probe reaches, with its plain cost in place of a loss. */
static bool collect(const wf_probe *probe, const targets *sorted, wf_column *list) {
    const wf_oracle *oracle = probe->oracle;
    size_t count = 0;
    for (size_t k = 0; k < probe->patch_count; k++) {
        uint32_t patch = probe->patches[k];
        size_t first = sorted->starts[patch];
        size_t end = sorted->starts[patch + 1];
        if (first == end) {
            continue;
        }
        if (!wf_context_reserve(oracle->context, list->entries, list->capacity,
                                count + end - first)) {
            return false;
        }
        double costs[WF_PATCH];
        bool many = end - first > oracle->few_lookups;
        if (many) {
            wf_probe_read(probe, patch, costs);
        }
        for (size_t target = first; target < end; target++) {
            uint8_t place = sorted->places[target];
            double cost = many ? costs[place] : wf_probe_cost(probe, patch * WF_PATCH + place);
            list->entries[count] = (wf_entry){cost, sorted->indices[target]};
            count += cost <= probe->limit;
        }
    }
    list->count = count;
    return true;
}

/* Takes note of the new entries in some rows or columns. */
static void count_entries(wf_master *master, const wf_column *lists, size_t count) {
    for (const wf_column *list = lists; list < lists + count; list++) {
        master->entry_count += list->count;
        for (size_t k = 0; master->integral && k < list->count; k++) {
            master->integral = list->entries[k].loss == floor(list->entries[k].loss);
        }
    }
}

/* ---- By rows, from fields out of farms ---- */

typedef struct row_batch {
    wf_master *master;
    targets columns;
    wf_column rows[WF_ROWS_IN_BATCH];
    uint32_t farms[WF_ROWS_IN_BATCH];
    size_t count;
} row_batch;

/* Lists the entries that the columns lack for one farm. */
static bool measure_row(void *data, size_t index, wf_probe *probe) {
    row_batch *batch = data;
    const wf_master *master = batch->master;
    const wf_farm *farm = &master->problem->farms[batch->farms[index]];
    const wf_farm_radius *radius = &master->radii[batch->farms[index]];
    wf_column *row = &batch->rows[index];
    if (!wf_probe_farm(master->problem, probe, batch->farms[index], radius->wanted) ||
        !collect(probe, &batch->columns, row)) {
        return false;
    }
    wf_loss_shape shape = master->problem->objective->shape;
    size_t kept = 0;
    for (size_t k = 0; k < row->count; k++) {
        double cost = row->entries[k].loss;
        uint32_t column = row->entries[k].index;
        row->entries[kept] = (wf_entry){wf_farm_loss(shape, farm, cost), column};
        kept += cost > radius->filled || column >= master->filled_count;
    }
    row->count = kept;
    return true;
}

/* Hands the rows' entries to one thread's part of the columns. */
static bool transpose(void *data, size_t part, wf_probe *probe) {
    const row_batch *batch = data;
    const wf_master *master = batch->master;
    wf_context *context = probe->oracle->context;
    size_t parts = wf_team_size(context->team);
    size_t first = master->column_count * part / parts;
    size_t width = master->column_count * (part + 1) / parts - first;
    for (size_t i = 0; i < batch->count; i++) {
        const wf_column *row = &batch->rows[i];
        for (size_t k = 0; k < row->count; k++) {
            wf_entry entry = row->entries[k];
            if (entry.index - first >= width) { /* an earlier column wraps round */
                continue;
            }
            wf_column *column = &master->columns[entry.index];
            if (!wf_context_reserve(context, column->entries, column->capacity,
                                    column->count + 1)) {
                return false;
            }
            column->entries[column->count++] = (wf_entry){entry.loss, batch->farms[i]};
        }
    }
    return true;
}

static bool flush_rows(row_batch *batch) {
    const wf_problem *problem = batch->master->problem;
    if (!wf_oracle_each(problem->oracle, batch->count, measure_row, batch) ||
        !wf_oracle_each(problem->oracle, wf_team_size(problem->context->team), transpose, batch)) {
        return false;
    }
    count_entries(batch->master, batch->rows, batch->count);
    batch->count = 0;
    return true;
}

static bool add_rows(row_batch *batch) {
    const wf_master *master = batch->master;
    bool has_new_columns = master->filled_count < master->column_count;
    for (size_t i = 0; i < master->problem->farm_count; i++) {
        if (has_new_columns || master->radii[i].wanted > master->radii[i].filled) {
            batch->farms[batch->count++] = (uint32_t)i;
        }
        if (batch->count == WF_ROWS_IN_BATCH && !flush_rows(batch)) {
            return false;
        }
    }
    return batch->count == 0 || flush_rows(batch);
}

static bool fill_from_farms(wf_master *master) {
    row_batch batch = {.master = master};
    bool ok = sort_targets(master, WF_AT_FARMS, &batch.columns) && add_rows(&batch);
    for (size_t i = 0; i < WF_ROWS_IN_BATCH; i++) {
        wf_free(batch.rows[i].entries);
    }
    free_targets(&batch.columns);
    return ok;
}

/* ---- By columns, from fields out of sites ---- */

typedef struct column_batch {
    const wf_master *master;
    targets farms;
    double widest; /* of the filled radii */
} column_batch;

/* As collect, for clusters. */
static bool collect_clusters(const wf_problem *problem, const wf_probe *probe, wf_column *list) {
    double *costs = wf_context_allocate(problem->context, problem->farm_count, sizeof *costs);
    bool ok = costs && wf_context_reserve(problem->context, list->entries, list->capacity,
                                          problem->farm_count);
    if (ok) {
        wf_read_farms(problem, probe, costs);
        for (uint32_t i = 0; i < problem->farm_count; i++) {
            list->entries[list->count] = (wf_entry){costs[i], i};
            list->count += costs[i] <= probe->limit;
        }
    }
    wf_free(costs);
    return ok;
}

static bool measure_column(void *data, size_t index, wf_probe *probe) {
    const column_batch *batch = data;
    const wf_master *master = batch->master;
    const wf_problem *problem = master->problem;
    wf_column *column = &master->columns[master->filled_count + index];
    if (!wf_probe_measure(probe, WF_AT_SITES, &column->slot, 1, batch->widest) ||
        !(problem->clusters ? collect_clusters(problem, probe, column)
                            : collect(probe, &batch->farms, column))) {
        return false;
    }
    wf_loss_shape shape = problem->objective->shape;
    size_t kept = 0;
    for (size_t k = 0; k < column->count; k++) {
        double cost = column->entries[k].loss;
        uint32_t farm = column->entries[k].index;
        column->entries[kept] = (wf_entry){wf_farm_loss(shape, &problem->farms[farm], cost), farm};
        kept += cost <= master->radii[farm].filled;
    }
    column->count = kept;
    /* It has had room for every farm within the widest radius. */
    wf_entry *fitted = wf_reallocate(column->entries, kept + 1, sizeof *fitted);
    if (!fitted) {
        wf_context_no_memory(problem->context);
        return false;
    }
    column->entries = fitted;
    column->capacity = kept + 1;
    return true;
}

static double widest_radius(const wf_master *master) {
    double widest = 0;
    for (size_t i = 0; i < master->problem->farm_count; i++) {
        widest = fmax(widest, master->radii[i].filled);
    }
    return widest;
}

/* Fills the new columns up to the radii that the old ones hold. */
static bool fill_from_sites(wf_master *master) {
    const wf_problem *problem = master->problem;
    column_batch batch = {.master = master, .widest = widest_radius(master)};
    size_t count = master->column_count - master->filled_count;
    bool ok = sort_targets(master, WF_AT_SITES, &batch.farms) &&
              wf_oracle_each(problem->oracle, count, measure_column, &batch);
    if (ok) {
        count_entries(master, master->columns + master->filled_count, count);
        master->filled_count += count;
    }
    free_targets(&batch.farms);
    return ok;
}

/* ---- Radii and caps ---- */

/* Stops each radius where nothing past it can matter. */
static void limit_radii(wf_master *master) {
    const wf_problem *problem = master->problem;
    wf_loss_shape shape = problem->objective->shape;
    double prohibitive = WF_PROHIBITIVE_LOSS * master->widest->loss;
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        wf_farm_radius *radius = &master->radii[i];
        double limit = fmin(wf_farm_horizon(shape, farm), wf_farm_range(shape, farm, prohibitive));
        if (farm->weight == 0) {
            radius->wanted = limit; /* its cap would be 0 at any other */
        }
        radius->final = radius->wanted >= limit;
        radius->wanted = fmax(radius->filled, fmin(radius->wanted, limit));
        if (master->filled_count == 0) {
            radius->filled = radius->wanted;
        }
    }
}

static void set_caps(wf_master *master) {
    const wf_problem *problem = master->problem;
    wf_loss_shape shape = problem->objective->shape;
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        wf_farm_radius *radius = &master->radii[i];
        assert(radius->wanted >= radius->filled);
        radius->filled = radius->wanted;
        bool exact = radius->filled >= wf_farm_horizon(shape, farm);
        double cap = wf_farm_loss(shape, farm, exact ? INFINITY : radius->filled);
        if (cap == INFINITY) {
            cap = WF_PROHIBITIVE_LOSS * master->widest->loss;
        } else if (exact && cap != floor(cap) && !problem->objective->has_quota) {
            master->integral = false;
        }
        master->caps[i] = cap;
    }
    if (problem->objective->has_quota) {
        return;
    }
    /* A cap that is not exact may as well be a little lower. */
    for (size_t i = 0; master->integral && i < problem->farm_count; i++) {
        master->caps[i] = floor(master->caps[i]);
    }
}

/* A field out of a site spans the widest radius, which may be far more than most. Where that could
 * matter, a few fields of each kind show which are quicker in all. */
static bool sites_are_quicker(const wf_master *master, bool *quicker) {
    const wf_problem *problem = master->problem;
    size_t fresh = master->column_count - master->filled_count;
    size_t farms = problem->farm_count;
    *quicker = fresh > 0 && fresh * WF_SITE_FIELD_COST < farms;
    if (!*quicker || problem->oracle->direct || fresh < WF_SAMPLED_FIELDS * WF_SAMPLED_FIELDS) {
        return true;
    }
    wf_probe *probe = problem->oracle->probes;
    size_t by_sites = 0;
    size_t by_farms = 0;
    for (size_t k = 1; k < 2 * WF_SAMPLED_FIELDS; k += 2) {
        size_t farm = k * farms / (2 * WF_SAMPLED_FIELDS);
        const wf_column *column =
            &master->columns[master->filled_count + k * fresh / (2 * WF_SAMPLED_FIELDS)];
        if (!wf_probe_farm(problem, probe, farm, master->radii[farm].wanted)) {
            return false;
        }
        by_farms += probe->patch_count * farms;
        if (!wf_probe_measure(probe, WF_AT_SITES, &column->slot, 1, widest_radius(master))) {
            return false;
        }
        by_sites += probe->patch_count * fresh;
    }
    *quicker = by_sites < by_farms;
    return true;
}

/* Where far more radii have widened than there are columns, those are quicker to fill afresh. */
static void empty_if_quicker(wf_master *master) {
    size_t widened = 0;
    for (size_t i = 0; i < master->problem->farm_count; i++) {
        widened += master->radii[i].wanted > master->radii[i].filled;
    }
    if (widened > WF_REFILL_COST * master->column_count) {
        for (size_t j = 0; j < master->filled_count; j++) {
            master->columns[j].count = 0;
        }
        master->filled_count = 0;
        master->entry_count = 0;
    }
}

bool wf_master_fill(wf_master *master) {
    empty_if_quicker(master);
    limit_radii(master);
    bool by_sites = false;
    if (!sites_are_quicker(master, &by_sites) || (by_sites && !fill_from_sites(master))) {
        return false;
    }
    if (!fill_from_farms(master)) {
        return false;
    }
    master->filled_count = master->column_count;
    set_caps(master);
    return true;
}
