/* From a grid's lengths and range of costs to the weights of its steps; see map/scale.h. */
#include "map/map.h"
#include "map/steps/heuristic.h"

/* A route of the whole map is about this many times as long as the map is wide and high. */
static const double usual_detour = 4;

static double paid_share_of(int span) {
    return wf_paid_share(&wf_moves[wf_move_of_span[span]]);
}

static double factor_of(const wf_map *map, int span, double length) {
    const wf_steps *steps = &map->grid.steps;
    if (steps->whole) {
        return span == WF_SLANT ? steps->diagonal : steps->straight;
    }
    /* Never 0, as a wall's infinite value times that would not be a number. */
    double per_value = length * wf_grid_cost_of_value(&map->grid, 1) * map->scale.per_cost;
    return wf_max(per_value * paid_share_of(span), 0x1p-1000);
}

/* The weight of a span's shortest step over cells of one value. */
static double lightest_step(const wf_map *map, int span, double value) {
    const wf_steps *steps = &map->grid.steps;
    double weight = value / paid_share_of(span) * factor_of(map, span, steps->shortest[span]);
    if (steps->slope) {
        weight = weight * steps->slope->least_factor +
                 steps->slope->least_pace * steps->shortest[span] * steps->per_cost;
    }
    return wf_weigh(weight);
}

/* The value of the cheapest cell. */
static double least_value(const wf_map *map) {
    double cost = map->floor.value < INFINITY ? map->floor.value : 0;
    if (map->grid.store == WF_STORE_NONE) {
        return cost > 0;
    }
    return map->grid.store == WF_STORE_LEVELS ? WF_ROUND(cost * map->grid.divisor) : cost;
}

/* Rounding keeps order, so the weight of the cheapest and shortest step is a true lower bound. */
static void set_heuristic(wf_map *map) {
    wf_steps *steps = &map->grid.steps;
    double least[WF_SPANS];
    int spans = 0;
    map->scale.least_weight = INFINITY;
    for (; spans < steps->spans && wf_move_of_span[spans] < steps->count; spans++) {
        least[spans] = lightest_step(map, spans, least_value(map));
        map->scale.least_weight = wf_min(map->scale.least_weight, least[spans]);
    }
    map->scale.estimate_epoch += wf_set_facets(steps, least, spans);
}

static void set_factors(wf_map *map) {
    wf_steps *steps = &map->grid.steps;
    for (int span = 0; span < steps->spans; span++) {
        double usual = factor_of(map, span, steps->shortest[span]);
        for (int y = -WF_MOST_RADIUS; y < map->grid.height + WF_GRID_MARGIN; y++) {
            steps->factors[span][y] =
                steps->even ? usual : factor_of(map, span, steps->lengths[span][y]);
        }
        steps->plain[span] = lightest_step(map, span, 1);
    }
}

/* Whether the longest route there could be is within a few bits of hiding the lightest step. */
static bool may_hide_steps(const wf_map *map) {
    const wf_grid *grid = &map->grid;
    if (grid->steps.slope) {
        return true;
    }
    double per_length = map->scale.per_cost;
    double lightest =
        grid->range.zeros > 0 ? 1 : grid->range.cheapest * wf_grid_least_size(grid) * per_length;
    double heaviest = 2 * grid->range.dearest * grid->steps.longest * per_length;
    return !grid->steps.whole && heaviest * (double)map->node_count > 0x1p51 * lightest;
}

/* Bounds on the costs of steps. On a slope the dearest is not worth finding, as one cliff can cost
 * more than all else. */
static wf_cost_range range_of_steps(const wf_grid *grid) {
    const wf_slope_law *slope = grid->steps.slope;
    wf_cost_range costs = grid->range;
    if (slope && slope->least_pace > 0) {
        costs.cheapest =
            slope->least_pace + (costs.zeros > 0 || isinf(costs.cheapest) ? 0 : costs.cheapest);
        costs.zeros = 0;
    }
    costs.cheapest *= wf_grid_least_size(grid);
    costs.dearest *= grid->steps.shortest[grid->steps.spans - 1];
    if (slope) {
        costs.cheapest *= slope->least_factor;
        costs.dearest = costs.cheapest < INFINITY ? costs.cheapest * WF_EXACT : 0;
    }
    return costs;
}

void wf_grid_rescale(wf_map *map, bool store_changed) {
    wf_grid *grid = &map->grid;
    wf_steps *steps = &grid->steps;
    wf_scale *scale = &map->scale;
    bool whole =
        steps->straight && grid->store != WF_STORE_REALS && grid->range.zeros == 0 && !steps->slope;
    bool reweigh = store_changed || whole != steps->whole;
    steps->whole = whole;
    if (whole) {
        double unit = grid->options.cell_width * wf_grid_cost_of_value(grid, 1);
        scale->per_cost = 2.0 * steps->straight / unit;
        scale->zero_below = 0;
    } else {
        if (reweigh) {
            scale->per_cost = 0;
        }
        reweigh =
            wf_scale_fit(scale, range_of_steps(grid), usual_detour * (grid->width + grid->height));
    }
    steps->per_cost = scale->per_cost;
    bool hides_steps = may_hide_steps(map);
    reweigh |= hides_steps != scale->hides_steps;
    scale->hides_steps = hides_steps;
    if (reweigh) {
        set_factors(map);
        scale->epoch++;
        scale->estimate_epoch++;
    }
    set_heuristic(map);
}
