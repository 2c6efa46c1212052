/* Finding the reached node that is nearest a goal. */
#include "search/partial.h"

#include "base/memory.h"

/* Lengths within this fraction of each other are equal, whatever the rounding. */
static const double tie = 1e-12;

static bool begin(void *memory, const wf_query *query) {
    wf_partial *search = memory;
    search->query = *query;
    search->covered = false;
    search->node = WF_NO_NODE;
    search->length = search->g = INFINITY;
    wf_tree_plan plan = {.bound =
                             wf_scale_bound(&query->map->scale, query->max_cost, WF_VALUE_SLACK)};
    return wf_tree_begin(search->tree, search->kind, query->map, &plan) &&
           wf_tree_add_source(search->tree, query->start, 0);
}

static void release(void *memory) {
    wf_partial *search = memory;
    wf_free(search->points);
    wf_free(search->index.order);
}

static bool index_goals(wf_partial *search) {
    const wf_query *query = &search->query;
    size_t count = 0;
    for (size_t i = 0; i < query->goal_count; i++) {
        if (!wf_reserve(search->points, search->capacity, count + WF_MOST_IMAGES)) {
            return false;
        }
        search->images = wf_map_images(query->map, query->goals[i], search->points + count);
        count += search->images;
    }
    int axes = wf_map_describe(query->map).lonlat ? 3 : 2;
    return wf_kd_build(&search->index, search->points, count, axes);
}

/* The squared distance within which a goal may beat the best, from up to `margin` further away. */
static double of_interest(const wf_partial *search, double margin) {
    double length = wf_generous(search->length + margin);
    return length * length;
}

typedef struct candidate {
    wf_partial *best;
    wf_node node;
    double g;
} candidate;

static bool is_better(const candidate *next, double length, size_t goal_index) {
    const wf_partial *best = next->best;
    if (length < best->length * (1 - tie) || length > best->length * (1 + tie)) {
        return length < best->length;
    }
    if (next->g != best->g) {
        return next->g < best->g;
    }
    return next->node != best->node ? next->node < best->node : goal_index < best->goal_index;
}

static double try_goal(void *context, uint32_t index, double squared) {
    (void)squared;
    const candidate *next = context;
    wf_partial *best = next->best;
    size_t goal = index / best->images;
    double length = wf_map_length(best->query.map, next->node, best->query.goals[goal]);
    if (is_better(next, length, goal)) {
        best->node = next->node;
        best->length = length;
        best->g = next->g;
        best->goal_index = goal;
    }
    return of_interest(best, 0);
}

static void try_node(void *context, wf_node node, double g) {
    wf_partial *search = context;
    if (g < search->tree->bound) {
        wf_point points[WF_MOST_IMAGES];
        wf_map_images(search->query.map, node, points);
        wf_kd_search(&search->index, points[0], of_interest(search, 0), try_goal,
                     &(candidate){search, node, g});
    }
}

static double stop_at_first(void *found, uint32_t index, double squared) {
    (void)index, (void)squared;
    *(bool *)found = true;
    return -1;
}

static bool may_hold_better(const wf_partial *search, size_t part) {
    if (!search->kind->box_of_part) {
        return true;
    }
    const wf_grid *grid = &search->query.map->grid;
    wf_box box = search->kind->box_of_part(search->tree, part);
    wf_point middle = wf_grid_point(grid, (box.x0 + box.x1) / 2.0, (box.y0 + box.y1) / 2.0);
    double margin = sqrt(wf_chord_squared(middle, wf_grid_point(grid, box.x0, box.y0)));
    bool found = false;
    wf_kd_search(&search->index, middle, of_interest(search, margin), stop_at_first, &found);
    return found;
}

/* What was reached last tends to be nearest, and rules out the most. */
static wf_status find_nearest(wf_partial *search, wf_work *work) {
    for (; search->parts_left > 0; search->parts_left--) {
        if (wf_work_is_spent(work)) {
            return WF_OUT_OF_BUDGET;
        }
        work->expanded++;
        if (may_hold_better(search, search->parts_left - 1)) {
            search->kind->each_in_part(search->tree, search->parts_left - 1, try_node, search);
            work->expanded += WF_PATCH - 1;
        }
    }
    return WF_OK;
}

static wf_status run(void *memory, wf_work *work) {
    wf_partial *search = memory;
    if (!search->covered) {
        wf_status status = wf_tree_run(search->tree, work);
        if (status != WF_OK) {
            return status;
        }
        if (!index_goals(search)) {
            return WF_NO_MEMORY;
        }
        search->covered = true;
        search->parts_left = wf_tree_part_count(search->tree);
    }
    return find_nearest(search, work);
}

static wf_status route(void *memory, wf_path *path) {
    const wf_partial *search = memory;
    return wf_tree_path(search->tree, search->node, path);
}

static void explored(const void *memory, uint8_t *nodes) {
    wf_tree_explored(((const wf_partial *)memory)->tree, nodes);
}

static bool is_untouched(const void *memory, uint64_t version) {
    return wf_tree_is_untouched(((const wf_partial *)memory)->tree, version);
}

const wf_engine wf_partial_engine = {
    .name = "a partial route",
    .size = sizeof(wf_partial),
    .begin = begin,
    .run = run,
    .route = route,
    .explored = explored,
    .release = release,
    .is_untouched = is_untouched,
};
