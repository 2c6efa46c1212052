/* The chooser. */
#include "plan/choose.h"

#include "base/error.h"
#include "map/hierarchy/hierarchy.h"
#include "search/jump/jump.h"
#include "search/tiles/tiles.h"

enum {
    /* Jump search looks far in every direction before its first step. A goal this near is first
     * sought in the tiles around the start. */
    NEARBY_CELLS = 12,
    NEARBY_WORK = 12 * WF_TILE_CELLS,

    MOST_SETBACKS = 2,
    LARGEST_REPAIRED_HUB = 1024, /* LPA* looks at all of a node's arcs for each one that rises */

    /* A street map's hierarchy takes about as long as so many expansions for each of its nodes. On
     * other graphs the building is given up once it has taken a third as long as the request. */
    HIERARCHY_PRICE_EACH = 16,
    LEAST_HIERARCHY_PRICE = 1 << 12,
    BUILDING_STEPS_PER_EFFORT = 8,

    /* About what a guided plan costs after a change near the start. */
    USUAL_GUIDED_EFFORT = 16 * WF_TILE_CELLS / WF_CELLS_PER_EFFORT,
};

/* A search from both ends beats an A* that foresees less of each arc's cost than this. */
static const double least_useful_foresight = 1.0 / 3;

static bool serves(const wf_engine *engine, const wf_map *map) {
    return !wf_engine_objection(engine, map);
}

wf_status wf_check_algorithm(const wf_map *map, wf_algorithm algorithm, wf_error *error) {
    if (algorithm == WF_AUTO) {
        return WF_OK;
    }
    const wf_engine *engine = wf_engine_of(algorithm);
    if (!engine) {
        return wf_fail(error, WF_INVALID, "unknown algorithm");
    }
    const char *objection = wf_engine_objection(engine, map);
    wf_status status = WF_OK;
    if (!objection && algorithm == WF_HIERARCHY) {
        status = wf_hierarchy_build(map, UINT64_MAX);
        objection =
            status == WF_TOO_LARGE ? "a graph with small separators, as streets have" : NULL;
    }
    if (objection) {
        return wf_fail(error, WF_UNSUPPORTED, "%s needs %s", engine->name, objection);
    }
    return status == WF_OK ? WF_OK : wf_no_memory(error);
}

wf_status wf_check_tree_algorithm(const wf_map *map, wf_algorithm algorithm, wf_error *error) {
    wf_algorithm plain = wf_map_grid(map) ? WF_TILES : WF_DIJKSTRA;
    if (algorithm != WF_AUTO && algorithm != WF_HIERARCHY && algorithm != plain) {
        return wf_fail(error, WF_UNSUPPORTED, "for costs to many places, --algorithm is auto, %s",
                       wf_map_grid(map) ? "or tiles" : "dijkstra or hierarchy");
    }
    return wf_check_algorithm(map, algorithm, error);
}

/* ---- The hierarchy ---- */

uint64_t wf_hierarchy_price(const wf_map *map) {
    return serves(&wf_hierarchy_engine, map)
               ? LEAST_HIERARCHY_PRICE + HIERARCHY_PRICE_EACH * (uint64_t)map->node_count
               : UINT64_MAX;
}

bool wf_choose_hierarchy(const wf_map *map, double effort, bool *chosen) {
    *chosen = false;
    if (!serves(&wf_hierarchy_engine, map) || effort < (double)wf_hierarchy_price(map)) {
        return true;
    }
    double allowance = wf_min(effort * (int)BUILDING_STEPS_PER_EFFORT, WF_EXACT);
    wf_status status = wf_hierarchy_build(map, (uint64_t)allowance);
    *chosen = status == WF_OK;
    return status != WF_NO_MEMORY;
}

bool wf_choose_hierarchy_for_fields(const wf_map *map, size_t fields, bool *chosen) {
    /* A small graph's fields are quick anyway. One that takes so much longer to build than streets
     * do, or has so many arcs for each of its own, has fields that are as slow as Dijkstra's. */
    enum { FEWEST_NODES = 2048, MOST_PRICES = 16, MOST_ARCS_EACH = 4 };
    *chosen = false;
    if (map->node_count < FEWEST_NODES) {
        return true;
    }
    double effort = wf_min((double)fields * (double)map->node_count / 2,
                           (int)MOST_PRICES * (double)wf_hierarchy_price(map));
    if (!wf_choose_hierarchy(map, effort, chosen)) {
        return false;
    }
    if (*chosen) {
        const wf_hierarchy *hierarchy = map->graph.keeper->hierarchy;
        size_t arcs = map->graph.sides[0].first[map->node_count];
        *chosen = hierarchy->arc_count <= MOST_ARCS_EACH * arcs;
    }
    return true;
}

/* ---- Routes ---- */

const wf_engine *wf_choose_tree(const wf_map *map, wf_algorithm algorithm) {
    const wf_engine *asked = wf_engine_of(algorithm);
    if (asked && asked->tree) {
        return asked;
    }
    return serves(&wf_tile_engine, map) ? &wf_tile_engine : &wf_astar_engine;
}

static wf_engine_choice only(const wf_engine *engine) {
    return (wf_engine_choice){.first = engine};
}

static wf_engine_choice choose_jumps_or_tiles(const wf_query *query) {
    const wf_grid *grid = &query->map->grid;
    wf_cell start = wf_cell_of(grid, query->start);
    wf_cell goal = wf_cell_of(grid, query->goals[0]);
    bool suits = wf_jump_suits(grid);
    if (suits && wf_max_int(abs(goal.x - start.x), abs(goal.y - start.y)) > NEARBY_CELLS) {
        return only(&wf_jump_engine);
    }
    /* Jump search takes a clear way without any scan. */
    if (query->goal_count == 1 && wf_octile_way_is_open(grid, start, goal)) {
        return only(&wf_jump_engine);
    }
    return suits ? (wf_engine_choice){&wf_tile_engine, &wf_jump_engine, NEARBY_WORK}
                 : only(&wf_tile_engine);
}

wf_engine_choice wf_choose_engine(const wf_query *query, wf_algorithm algorithm) {
    const wf_map *map = query->map;
    if (algorithm != WF_AUTO) {
        return only(wf_engine_of(algorithm));
    }
    if (query->goal_count <= WF_MOST_JUMP_GOALS && serves(&wf_jump_engine, map)) {
        return choose_jumps_or_tiles(query);
    }
    if (wf_map_foresight(map) < least_useful_foresight) {
        return only(&wf_bidirectional_engine);
    }
    return only(wf_choose_tree(map, WF_AUTO));
}

/* ---- Replanning ---- */

wf_method wf_choose_method(const wf_map *map, wf_situation situation, wf_ledger *ledger) {
    /* Only LPA* loses none of its work to an edit. */
    if (situation.setbacks >= MOST_SETBACKS) {
        return WF_BY_LPA;
    }
    if (ledger->has_hierarchy) {
        return WF_BY_FRESH;
    }
    if (situation.is_new_task) {
        ledger->regret = 0;
        return WF_BY_FRESH;
    }
    if (!serves(&wf_tile_engine, map)) {
        bool repairs = !wf_map_is_complete(map) && map->most_arcs <= LARGEST_REPAIRED_HUB;
        return repairs && situation.follows_plan ? WF_BY_LPA : WF_BY_FRESH;
    }
    if (!serves(&wf_jump_engine, map) || !wf_jump_suits(&map->grid)) {
        return WF_BY_GUIDED;
    }
    /* A guide covers about half of the map, which takes many jump searches to pay for. */
    if (!ledger->guide_price) {
        ledger->guide_price = map->node_count / WF_CELLS_PER_EFFORT / 2 + 1;
    }
    return ledger->regret >= ledger->guide_price ? WF_BY_GUIDED : WF_BY_FRESH;
}

/* After a try that gave up, the next waits for twice the effort. */
bool wf_consider_hierarchy(const wf_map *map, wf_ledger *ledger) {
    if (ledger->has_hierarchy || ledger->effort < wf_hierarchy_price(map) ||
        ledger->effort < 2 * ledger->effort_at_try) {
        return true;
    }
    if (!wf_choose_hierarchy(map, (double)ledger->effort, &ledger->has_hierarchy)) {
        return false;
    }
    ledger->effort_at_try = ledger->effort;
    return true;
}

void wf_note_fresh_plan(wf_ledger *ledger, uint64_t effort) {
    ledger->fresh_effort = effort;
    ledger->regret += effort > USUAL_GUIDED_EFFORT ? effort - USUAL_GUIDED_EFFORT : 0;
}

/* Savings build up to twice the price, and losses use them up. A guide that has not paid is given
 * up, and the next one is dearer. */
void wf_note_guided_plan(wf_ledger *ledger, uint64_t work) {
    uint64_t most = 2 * ledger->guide_price;
    uint64_t credit = ledger->regret + ledger->fresh_effort;
    uint64_t effort = work / WF_CELLS_PER_EFFORT;
    credit = credit > effort ? credit - effort : 0;
    ledger->regret = credit < most ? credit : most;
    if (ledger->regret < ledger->guide_price) {
        ledger->regret = 0;
        ledger->guide_price = most < UINT32_MAX ? 2 * most : most;
    }
}
