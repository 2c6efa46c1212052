/* Filling the table from fields, out of the farms or out of the sites, whichever takes fewer. */
#include "site/table.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Farms measured between two transpositions into the columns. */
enum { BATCH = 256 };

bool wf_table_open(wf_table *table, wf_problem *problem) {
    size_t count = problem->farm_count;
    *table = (wf_table){.problem = problem};
    table->reaches = wf_take(problem->space, count, sizeof *table->reaches);
    table->caps = wf_take(problem->space, count, sizeof *table->caps);
    table->scales = wf_take(problem->space, count, sizeof *table->scales);
    if (!table->reaches || !table->caps || !table->scales) {
        return false;
    }
    table->whole_numbers = true;
    for (size_t i = 0; i < count; i++) {
        table->reaches[i].filled = -1;
    }
    return true;
}

static void free_entries(wf_column *columns, size_t count) {
    for (size_t j = 0; columns && j < count; j++) {
        wf_free(columns[j].entries);
    }
}

void wf_table_retain(wf_table *table, const bool *marked) {
    size_t kept = 0;
    for (size_t j = 0; j < table->column_count; j++) {
        if (marked[j]) {
            table->columns[kept++] = table->columns[j];
        } else {
            table->entry_count -= table->columns[j].count;
            wf_free(table->columns[j].entries);
        }
    }
    table->column_count = table->filled_count = kept;
}

void wf_table_close(wf_table *table) {
    free_entries(table->columns, table->column_count);
    wf_free(table->columns);
    wf_free(table->reaches);
    wf_free(table->caps);
    wf_free(table->scales);
}

bool wf_table_add(wf_table *table, wf_slot slot) {
    if (!wf_got(table->problem->space,
                wf_reserve(table->columns, table->column_capacity, table->column_count + 1))) {
        return false;
    }
    table->columns[table->column_count++] = (wf_column){.slot = slot};
    return true;
}

void wf_table_widen(wf_table *table, size_t farm, double cost) {
    wf_reach *reach = &table->reaches[farm];
    if (!reach->whole) {
        reach->radius = fmax(reach->radius + reach->step, cost);
        reach->step *= 2;
    }
}

/* Slots sorted by patch, to be looked up in a probe. */
typedef struct targets {
    uint32_t *starts; /* for each patch, and one more */
    uint32_t *indices;
    uint8_t *offsets;
} targets;

static wf_slot target_slot(const wf_table *table, wf_side side, size_t index) {
    return side == WF_AT_FARMS ? table->columns[index].slot : table->problem->farms[index].slot;
}

static bool sort_targets(const wf_table *table, wf_side side, targets *sorted) {
    const wf_problem *problem = table->problem;
    wf_space *space = problem->space;
    size_t count = side == WF_AT_FARMS ? table->column_count : problem->farm_count;
    size_t patches = side == WF_AT_FARMS ? space->patch_count : space->farm_patch_count;
    sorted->starts = wf_take(space, patches + 3, sizeof *sorted->starts);
    sorted->indices = wf_take(space, count, sizeof *sorted->indices);
    sorted->offsets = wf_take(space, count, sizeof *sorted->offsets);
    if (!sorted->starts || !sorted->indices || !sorted->offsets) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        sorted->starts[target_slot(table, side, k) / WF_PATCH + 2]++;
    }
    for (size_t patch = 2; patch < patches + 3; patch++) {
        sorted->starts[patch] += sorted->starts[patch - 1];
    }
    for (size_t k = 0; k < count; k++) {
        wf_slot slot = target_slot(table, side, k);
        uint32_t place = sorted->starts[slot / WF_PATCH + 1]++;
        sorted->indices[place] = (uint32_t)k;
        sorted->offsets[place] = (uint8_t)(slot % WF_PATCH);
    }
    return true;
}

static void free_targets(targets *sorted) {
    wf_free(sorted->starts);
    wf_free(sorted->indices);
    wf_free(sorted->offsets);
}

/* Lists every target that the probe reaches, with its plain cost in place of a loss. */
static bool collect(wf_probe *probe, const targets *sorted, wf_column *list) {
    const wf_space *space = probe->space;
    size_t worth_a_patch = space->map && space->info.kind == WF_GRID ? 4 : WF_PATCH / 4;
    size_t count = 0;
    for (size_t k = 0; k < probe->patch_count; k++) {
        uint32_t patch = probe->patches[k];
        size_t first = sorted->starts[patch];
        size_t end = sorted->starts[patch + 1];
        if (first == end) {
            continue;
        }
        if (!wf_probe_got(probe, wf_reserve(list->entries, list->capacity, count + end - first))) {
            return false;
        }
        double costs[WF_PATCH];
        bool many = end - first > worth_a_patch;
        if (many) {
            wf_probe_read(probe, patch, costs);
        }
        for (size_t t = first; t < end; t++) {
            uint8_t place = sorted->offsets[t];
            double cost = many ? costs[place] : wf_probe_cost(probe, patch * WF_PATCH + place);
            list->entries[count] = (wf_entry){cost, sorted->indices[t]};
            count += cost <= probe->limit;
        }
    }
    list->count = count;
    return true;
}

typedef struct filling {
    wf_table *table;
    targets sorted;
    double limit; /* of fields out of sites */
    wf_column rows[BATCH];
    uint32_t farms[BATCH];
    size_t row_count;
} filling;

static bool measure_row(void *context, size_t index, wf_probe *probe) {
    filling *fill = context;
    const wf_table *table = fill->table;
    size_t i = fill->farms[index];
    const wf_farm *farm = &table->problem->farms[i];
    const wf_reach *reach = &table->reaches[i];
    wf_column *row = &fill->rows[index];
    if (!wf_probe_measure(probe, WF_AT_FARMS, &farm->slot, 1, reach->radius) ||
        !collect(probe, &fill->sorted, row)) {
        return false;
    }
    size_t kept = 0;
    for (size_t k = 0; k < row->count; k++) {
        wf_entry entry = row->entries[k];
        double loss = wf_farm_loss(table->problem->objective, farm, entry.loss);
        row->entries[kept] = (wf_entry){loss, entry.index};
        kept += entry.loss > reach->filled || entry.index >= table->filled_count;
    }
    row->count = kept;
    return true;
}

/* Hands the rows' entries to one thread's share of the columns. */
static bool transpose(void *context, size_t share, wf_probe *probe) {
    const filling *fill = context;
    const wf_table *table = fill->table;
    size_t shares = wf_team_size(probe->space->team);
    size_t first = table->column_count * share / shares;
    size_t width = table->column_count * (share + 1) / shares - first;
    for (size_t k = 0; k < fill->row_count; k++) {
        const wf_column *row = &fill->rows[k];
        for (size_t e = 0; e < row->count; e++) {
            wf_entry entry = row->entries[e];
            wf_column *column = &table->columns[entry.index];
            if (entry.index - first >= width) {
                continue;
            }
            if (!wf_reserve(column->entries, column->capacity, column->count + 1)) {
                return wf_probe_got(probe, false);
            }
            column->entries[column->count++] = (wf_entry){entry.loss, fill->farms[k]};
        }
    }
    return true;
}

static void count_entries(wf_table *table, const wf_column *lists, size_t count) {
    for (const wf_column *list = lists; list < lists + count; list++) {
        table->entry_count += list->count;
        for (size_t e = 0; table->whole_numbers && e < list->count; e++) {
            table->whole_numbers = list->entries[e].loss == floor(list->entries[e].loss);
        }
    }
}

static bool fill_from_farms(wf_table *table) {
    wf_problem *problem = table->problem;
    filling fill = {.table = table};
    bool ok = sort_targets(table, WF_AT_FARMS, &fill.sorted);
    for (size_t i = 0; ok && i < problem->farm_count;) {
        for (fill.row_count = 0; i < problem->farm_count && fill.row_count < BATCH; i++) {
            const wf_reach *reach = &table->reaches[i];
            if (table->filled_count < table->column_count || reach->radius > reach->filled) {
                fill.farms[fill.row_count++] = (uint32_t)i;
            }
        }
        size_t shares = fill.row_count > 0 ? wf_team_size(problem->space->team) : 0;
        ok = wf_each(problem->space, fill.row_count, measure_row, &fill) &&
             wf_each(problem->space, shares, transpose, &fill);
        count_entries(table, fill.rows, ok ? fill.row_count : 0);
    }
    free_entries(fill.rows, BATCH);
    free_targets(&fill.sorted);
    return ok;
}

static bool measure_column(void *context, size_t index, wf_probe *probe) {
    const filling *fill = context;
    const wf_table *table = fill->table;
    wf_column *column = &table->columns[table->filled_count + index];
    if (!wf_probe_measure(probe, WF_AT_SITES, &column->slot, 1, fill->limit) ||
        !collect(probe, &fill->sorted, column)) {
        return false;
    }
    size_t kept = 0;
    for (size_t k = 0; k < column->count; k++) {
        wf_entry entry = column->entries[k];
        const wf_farm *farm = &table->problem->farms[entry.index];
        double loss = wf_farm_loss(table->problem->objective, farm, entry.loss);
        column->entries[kept] = (wf_entry){loss, entry.index};
        kept += entry.loss <= table->reaches[entry.index].filled;
    }
    column->count = kept;
    /* It has had room for every farm within the widest radius. */
    wf_entry *fitted = wf_reallocate(column->entries, kept + 1, sizeof *fitted);
    if (fitted) {
        column->entries = fitted;
        column->capacity = kept + 1;
    }
    return wf_probe_got(probe, fitted != NULL);
}

/* Fills the new columns up to the radii that the old ones hold. */
static bool fill_from_sites(wf_table *table) {
    wf_problem *problem = table->problem;
    filling fill = {.table = table};
    for (size_t i = 0; i < problem->farm_count; i++) {
        fill.limit = fmax(fill.limit, table->reaches[i].filled);
    }
    size_t count = table->column_count - table->filled_count;
    bool ok = sort_targets(table, WF_AT_SITES, &fill.sorted) &&
              wf_each(problem->space, count, measure_column, &fill);
    if (ok) {
        count_entries(table, table->columns + table->filled_count, count);
        table->filled_count += count;
    }
    free_targets(&fill.sorted);
    return ok;
}

/* Stops each radius where nothing past it can matter. */
static void limit_radii(wf_table *table) {
    const wf_problem *problem = table->problem;
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        wf_reach *reach = &table->reaches[i];
        double limit = problem->objective == WF_COVER
                           ? farm->within
                           : fmin(farm->fallback, 2 * problem->loss / farm->weight);
        reach->whole = reach->radius >= limit;
        reach->radius = fmax(reach->filled, fmin(reach->radius, limit));
        if (table->filled_count == 0) {
            reach->filled = reach->radius;
        }
    }
}

static void set_caps(wf_table *table) {
    const wf_problem *problem = table->problem;
    for (size_t i = 0; i < problem->farm_count; i++) {
        const wf_farm *farm = &problem->farms[i];
        wf_reach *reach = &table->reaches[i];
        reach->filled = reach->radius;
        bool exact = problem->objective == WF_COVER || reach->radius >= farm->fallback;
        double cap = wf_farm_loss(problem->objective, farm, exact ? INFINITY : reach->radius);
        table->whole_numbers = table->whole_numbers && (!exact || cap == floor(cap));
        table->caps[i] = cap;
    }
    for (size_t i = 0; table->whole_numbers && i < problem->farm_count; i++) {
        table->caps[i] = floor(table->caps[i]);
    }
}

bool wf_table_fill(wf_table *table) {
    /* A field out of a site must span the widest radius of all. */
    const size_t site_field_cost = 2;
    size_t fresh = table->column_count - table->filled_count;
    limit_radii(table);
    if (fresh > 0 && fresh * site_field_cost < table->problem->farm_count &&
        !fill_from_sites(table)) {
        return false;
    }
    if (!fill_from_farms(table)) {
        return false;
    }
    table->filled_count = table->column_count;
    set_caps(table);
    return true;
}

bool wf_table_offer(wf_table *table, const uint32_t *columns, size_t count) {
    wf_problem *problem = table->problem;
    wf_slot *sites = wf_take(problem->space, count, sizeof *sites);
    for (size_t k = 0; sites && k < count; k++) {
        sites[k] = table->columns[columns[k]].slot;
    }
    bool ok = sites && wf_offer(problem, sites, count);
    wf_free(sites);
    bool widened = false;
    for (size_t i = 0; ok && i < problem->farm_count; i++) {
        if (problem->costs[i] > table->reaches[i].radius && !table->reaches[i].whole) {
            wf_table_widen(table, i, problem->costs[i]);
            widened = true;
        }
    }
    return ok && (!widened || wf_table_fill(table));
}

static double rounding_error(double bound) {
    return 1e-7 + 1e-12 * fabs(bound);
}

double wf_table_round_up(const wf_table *table, double bound) {
    return table->whole_numbers ? fmax(bound, ceil(bound - rounding_error(bound))) : bound;
}

double wf_table_cutoff(const wf_table *table) {
    double cutoff = wf_cutoff(table->problem);
    return table->whole_numbers ? fmin(cutoff, ceil(cutoff) - 1 + 2 * rounding_error(cutoff))
                                : cutoff;
}
