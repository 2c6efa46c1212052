/* The relaxation is a saddle point: greatest over the multipliers and least over the shares of
 *
 *     the sum of the multipliers - the sum over columns of share times gain.
 *
 * The two sides take turns, as in Chambolle and Pock's method (2011). Shares follow the gains and
 * are projected back to a sum of p. Each multiplier takes an exact proximal step along its sorted
 * row, so it comes to rest on the very entry where it belongs, which subgradient steps only circle.
 * Step sizes are diagonal, after Pock and Chambolle (2011), and restarts are from the average. */
#include "site/ascent.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

bool wf_ascent_open(wf_ascent *ascent, const wf_table *table) {
    wf_space *space = table->problem->space;
    size_t rows = table->problem->farm_count + WF_GROUPS;
    *ascent = (wf_ascent){.table = table};
    ascent->starts = wf_take(space, rows + 2, sizeof *ascent->starts);
    ascent->caps = wf_take(space, 6 * rows, sizeof *ascent->caps);
    if (!ascent->starts || !ascent->caps) {
        return false;
    }
    ascent->scales = ascent->caps + rows;
    ascent->steps = ascent->scales + rows;
    ascent->sums = ascent->steps + rows;
    ascent->anchors = ascent->sums + rows;
    ascent->overflows = ascent->anchors + rows;
    return true;
}

void wf_ascent_close(wf_ascent *ascent) {
    wf_free(ascent->starts);
    wf_free(ascent->caps);
    wf_free(ascent->entries);
    wf_free(ascent->actives);
    wf_free(ascent->shares);
}

/* Counting each entry's rank mispredicts no branch. It goes by rough keys, and insertion then puts
 * right the little that is left. */
static void sort_row(const wf_site_kernels *kernels, wf_entry *row, size_t count) {
    if (count > 4 && count <= WF_PATCH) {
        uint32_t keys[WF_PATCH];
        uint32_t ranks[WF_PATCH];
        wf_entry copies[WF_PATCH];
        for (size_t e = 0; e < count; e++) {
            copies[e] = row[e];
            uint64_t bits = 0;
            memcpy(&bits, &copies[e], sizeof bits);
            keys[e] = (uint32_t)(bits >> 40 << 8 | e);
        }
        kernels->rank(keys, ranks, count);
        for (size_t e = 0; e < count; e++) {
            row[ranks[e]] = copies[e];
        }
    }
    for (size_t e = 1; e < count; e++) {
        wf_entry entry = row[e];
        size_t place = e;
        for (; place > 0 && row[place - 1].loss > entry.loss; place--) {
            row[place] = row[place - 1];
        }
        row[place] = entry;
    }
}

/* Leaves the start of each row one place further on than it belongs, and returns their size. */
static size_t count_rows(wf_ascent *ascent) {
    const wf_table *table = ascent->table;
    size_t *sizes = ascent->starts + 2;
    memset(ascent->starts, 0, (ascent->row_count + 2) * sizeof *sizes);
    for (size_t j = 0; j < ascent->active_count; j++) {
        const wf_choice *choice = ascent->actives[j].choice;
        const wf_column *column = &table->columns[choice->column];
        for (size_t e = 0; e < column->count; e++) {
            wf_entry entry = column->entries[e];
            sizes[entry.index] += entry.loss < ascent->caps[entry.index];
        }
        for (uint64_t groups = choice->groups; groups; groups &= groups - 1) {
            sizes[table->problem->farm_count + __builtin_ctzll(groups)]++;
        }
    }
    for (size_t i = 0; i < ascent->row_count; i++) {
        ascent->starts[i + 2] += ascent->starts[i + 1] + 1;
    }
    return ascent->starts[ascent->row_count + 1];
}

/* Each row ends with its cap, under the index after the last column. That has an infinite share, so
 * a walk along the row stops when it has looked at one entry more. */
static bool build_rows(wf_ascent *ascent) {
    const wf_table *table = ascent->table;
    size_t total = count_rows(ascent);
    if (!wf_reserve(ascent->entries, ascent->entry_capacity, total + 1)) {
        return false;
    }
    wf_entry *entries = ascent->entries;
    size_t *ends = ascent->starts + 1;
    for (uint32_t j = 0; j < ascent->active_count; j++) {
        const wf_choice *choice = ascent->actives[j].choice;
        const wf_column *column = &table->columns[choice->column];
        for (size_t e = 0; e < column->count; e++) {
            wf_entry entry = column->entries[e];
            /* One that does not count lands in the place of the next, or of the cap. */
            entries[ends[entry.index]] = (wf_entry){entry.loss, j};
            ends[entry.index] += entry.loss < ascent->caps[entry.index];
        }
        for (uint64_t groups = choice->groups; groups; groups &= groups - 1) {
            entries[ends[table->problem->farm_count + __builtin_ctzll(groups)]++] =
                (wf_entry){0, j};
        }
    }
    for (size_t i = 0; i < ascent->row_count; i++) {
        sort_row(table->problem->space->kernels, entries + ascent->starts[i],
                 ends[i] - ascent->starts[i]);
        entries[ends[i]++] = (wf_entry){ascent->caps[i], (uint32_t)ascent->active_count};
    }
    entries[total] = (wf_entry){0};
    return true;
}

/* A share moves in proportion to its size, so that columns with none hardly slow the rest. */
static void choose_steps(wf_ascent *ascent, const wf_branch *branch) {
    wf_active *actives = ascent->actives;
    for (size_t j = 0; j < ascent->active_count; j++) {
        actives[j].weight = actives[j].choice->share + 0.1;
        actives[j].step = 0;
    }
    double least_load = INFINITY;
    for (size_t i = 0; i < ascent->row_count; i++) {
        double scale = ascent->scales[i];
        double near = branch->multipliers[i] + 0.05 * scale;
        double load = 0;
        for (size_t e = ascent->starts[i];
             e + 1 < ascent->starts[i + 1] && ascent->entries[e].loss <= near; e++) {
            wf_active *active = &actives[ascent->entries[e].index];
            load += active->weight;
            active->step += scale;
        }
        ascent->steps[i] = branch->balance * scale / fmax(load, 1);
        least_load = fmin(least_load, scale);
    }
    for (size_t j = 0; j < ascent->active_count; j++) {
        double load = fmax(actives[j].step, least_load);
        actives[j].step = actives[j].weight / (branch->balance * load);
    }
}

static inline double clamp(double value, double low, double high) {
    return wf_min(wf_max(value, low), high);
}

/* Finds the price at which the shares add up to the barns, by Newton steps inside a bracket. */
static void move_shares(wf_ascent *ascent, double barns, double *gains) {
    wf_active *actives = ascent->actives;
    size_t count = ascent->active_count;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t j = 0; j < count; j++) {
        wf_active *active = &actives[j];
        active->target = ascent->shares[j] + active->step * (2 * gains[j] - active->previous);
        active->previous = gains[j];
        gains[j] = 0;
        double all = (active->target - 1) / active->step;
        double none = active->target / active->step;
        low = all < low ? all : low;
        high = none > high ? none : high;
    }
    double price = clamp(ascent->price, low, high);
    for (int attempt = 0; attempt < 100; attempt++) {
        double excess = -barns;
        double slope = 0;
        for (size_t j = 0; j < count; j++) {
            double wanted = actives[j].target - actives[j].step * price;
            double share = clamp(wanted, 0, 1);
            ascent->shares[j] = share;
            excess += share;
            slope += share == wanted ? actives[j].step : 0;
        }
        if (fabs(excess) <= 1e-12 * barns) {
            break;
        }
        *(excess > 0 ? &low : &high) = price;
        price += excess / slope;
        price = price > low && price < high ? price : (low + high) / 2;
    }
    ascent->price = price;
    for (size_t j = 0; j < count; j++) {
        actives[j].share_sum += ascent->shares[j];
    }
}

static void move_multipliers(wf_ascent *ascent, double *multipliers, double *gains) {
    const double *shares = ascent->shares;
    for (size_t i = 0; i < ascent->row_count; i++) {
        const wf_entry *first = ascent->entries + ascent->starts[i];
        const wf_entry *end = first;
        double step = ascent->steps[i];
        double wanted = multipliers[i] + step;
        double passed = 0;
        for (; end->loss < wanted; end++) {
            passed = end->loss;
            wanted -= step * shares[end->index];
        }
        double multiplier = wanted > passed ? wanted : passed;
        for (; first < end; first++) {
            gains[first->index] += multiplier - first->loss;
        }
        multipliers[i] = multiplier;
        ascent->sums[i] += multiplier;
    }
}

/* The loss when each row takes its cheapest columns up to a whole share. */
static double estimate(wf_ascent *ascent) {
    double total = 0;
    for (size_t i = 0; i < ascent->row_count; i++) {
        const wf_entry *entry = ascent->entries + ascent->starts[i];
        double left = 1;
        for (; ascent->shares[entry->index] < left; entry++) {
            total += ascent->shares[entry->index] * entry->loss;
            left -= ascent->shares[entry->index];
        }
        bool capped = entry->index == ascent->active_count;
        ascent->overflows[i] = capped ? left : 0;
        total += left * entry->loss;
    }
    return total;
}

/* Steers the balance toward the ratio of how far the two sides have moved (Applegate et al. 2021).
 */
static void rebalance(const wf_ascent *ascent, wf_branch *branch) {
    double rows = 0;
    for (size_t i = 0; i < ascent->row_count; i++) {
        double moved = branch->multipliers[i] - ascent->anchors[i];
        rows += moved * moved / ascent->steps[i];
    }
    double columns = 0;
    for (size_t j = 0; j < ascent->active_count; j++) {
        double moved = ascent->shares[j] - ascent->actives[j].choice->share;
        columns += moved * moved / ascent->actives[j].step;
    }
    if (rows > 0 && columns > 0) {
        double factor = sqrt(sqrt(rows / columns));
        branch->balance = clamp(branch->balance * clamp(factor, 0.5, 2), 0.001, 1);
    }
}

bool wf_ascend(wf_ascent *ascent, wf_branch *branch, int steps) {
    const wf_problem *problem = ascent->table->problem;
    size_t count = ascent->active_count;
    if (!wf_got(problem->space,
                wf_reserve(ascent->shares, ascent->share_capacity, 2 * (count + 1)) &&
                    build_rows(ascent))) {
        return false;
    }
    choose_steps(ascent, branch);
    double *gains = ascent->shares + count + 1;
    for (size_t j = 0; j < count; j++) {
        wf_active *active = &ascent->actives[j];
        ascent->shares[j] = active->choice->share;
        gains[j] = active->previous = active->choice->gain;
        active->share_sum = 0;
    }
    ascent->shares[count] = INFINITY;
    gains[count] = 0;
    ascent->price = branch->threshold;
    memcpy(ascent->anchors, branch->multipliers, ascent->row_count * sizeof *ascent->anchors);
    int averaged = steps / 2 + 1;
    for (int step = 0; step < steps; step++) {
        if (step == steps - averaged) {
            memset(ascent->sums, 0, ascent->row_count * sizeof *ascent->sums);
            for (size_t j = 0; j < count; j++) {
                ascent->actives[j].share_sum = 0;
            }
        }
        move_shares(ascent, (double)(problem->barns - branch->opened_count), gains);
        move_multipliers(ascent, branch->multipliers, gains);
    }
    for (size_t i = 0; i < ascent->row_count; i++) {
        branch->multipliers[i] = fmin(ascent->sums[i] / averaged, ascent->caps[i]);
    }
    for (size_t j = 0; j < count; j++) {
        ascent->shares[j] = ascent->actives[j].share_sum / averaged;
    }
    rebalance(ascent, branch);
    for (size_t j = 0; j < count; j++) {
        ascent->actives[j].choice->share = ascent->shares[j];
    }
    branch->estimate = estimate(ascent);
    problem->space->work += (steps + 10.0) * (double)ascent->starts[ascent->row_count];
    return true;
}
