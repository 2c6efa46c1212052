/* Connected parts by union-find, and the survey that counts them. */
#include "map/derived/regions.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/arcs.h"

void wf_regions_release(wf_regions *regions) {
    wf_free(regions->labels);
    wf_free(regions->runs);
    wf_free(regions->row_starts);
    *regions = (wf_regions){0};
}

static uint32_t find_root(uint32_t *labels, uint32_t piece) {
    while (labels[piece] != piece) {
        piece = labels[piece] = labels[labels[piece]];
    }
    return piece;
}

/* The lesser root wins, so every piece points at an earlier one. */
static void join(wf_regions *regions, uint32_t a, uint32_t b) {
    a = find_root(regions->labels, a);
    b = find_root(regions->labels, b);
    regions->labels[a > b ? a : b] = a > b ? b : a;
    regions->count -= a != b;
}

/* A bit for each cell that differs from the one to its left. */
static uint64_t run_ends(const uint64_t *row, int word) {
    return row[word] ^ (row[word] << 1 | row[word - 1] >> 63);
}

static bool find_runs(wf_regions *regions, const wf_grid *grid, size_t *count) {
    size_t ends = 0;
    for (int y = 0; y < grid->height; y++) {
        for (int word = 0; word <= grid->width / 64; word++) {
            ends += (size_t)__builtin_popcountll(run_ends(wf_bits_row(&grid->open, y), word));
        }
    }
    *count = ends / 2;
    regions->runs = wf_allocate_zeroed(*count, sizeof *regions->runs);
    regions->row_starts = wf_calloc((size_t)grid->height + 1, sizeof *regions->row_starts);
    if (!regions->runs || !regions->row_starts) {
        return false;
    }
    ends = 0;
    for (int y = 0; y < grid->height; y++) {
        for (int word = 0; word <= grid->width / 64; word++) {
            uint64_t bits = run_ends(wf_bits_row(&grid->open, y), word);
            for (; bits; bits &= bits - 1, ends++) {
                int x = 64 * word + __builtin_ctzll(bits);
                if (ends % 2) {
                    regions->runs[ends / 2].last = (uint16_t)(x - 1);
                } else {
                    regions->runs[ends / 2].first = (uint16_t)x;
                }
            }
        }
        regions->row_starts[y + 1] = (uint32_t)(ends / 2);
    }
    return true;
}

static void join_runs(wf_regions *regions, const wf_grid *grid) {
    /* A diagonal joins what straight steps do not only if it may pass between two walls. */
    int reach = wf_corner_rule(grid, 0, 0) != 0;
    const wf_cell_run *runs = regions->runs;
    const uint32_t *starts = regions->row_starts;
    for (int y = 1; y < grid->height; y++) {
        for (uint32_t a = starts[y - 1], b = starts[y]; a < starts[y] && b < starts[y + 1];) {
            if (runs[a].first <= runs[b].last + reach && runs[b].first <= runs[a].last + reach) {
                join(regions, a, b);
            }
            bool above_ends_first = runs[a].last < runs[b].last;
            a += above_ends_first;
            b += !above_ends_first;
        }
    }
}

static bool join_nodes(wf_regions *regions, const wf_map *map) {
    wf_arc *scratch = wf_allocate(map->kind == WF_POINTS ? map->node_count : 0, sizeof *scratch);
    if (!scratch) {
        return false;
    }
    for (wf_node node = 0; node < map->node_count; node++) {
        regions->count -= !wf_map_is_open(map, node);
    }
    for (wf_node node = 0; node < map->node_count && regions->count > 1; node++) {
        wf_arcs out = wf_graph_arcs(map, node, false, scratch);
        for (size_t i = 0; i < out.count; i++) {
            if (out.arcs[i].weight < INFINITY) {
                join(regions, node, out.arcs[i].head);
            }
        }
    }
    wf_free(scratch);
    return true;
}

bool wf_regions_label(wf_regions *regions, const wf_map *map) {
    wf_regions_release(regions);
    size_t pieces = map->node_count;
    if (map->kind == WF_GRID && !find_runs(regions, &map->grid, &pieces)) {
        return false;
    }
    uint32_t *labels = regions->labels = wf_allocate(pieces, sizeof *labels);
    if (!labels) {
        return false;
    }
    for (uint32_t piece = 0; piece < pieces; piece++) {
        labels[piece] = piece;
    }
    regions->count = regions->pieces = pieces;
    if (map->kind == WF_GRID) {
        join_runs(regions, &map->grid);
    } else if (!join_nodes(regions, map)) {
        return false;
    }
    for (uint32_t piece = 0; piece < pieces; piece++) {
        labels[piece] = labels[labels[piece]];
    }
    return true;
}

uint32_t wf_region_of(const wf_regions *regions, const wf_map *map, wf_node node) {
    if (map->kind != WF_GRID) {
        return regions->labels[node];
    }
    wf_cell cell = wf_cell_of(&map->grid, node);
    uint32_t low = regions->row_starts[cell.y];
    for (uint32_t high = regions->row_starts[cell.y + 1] - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (regions->runs[middle].last < cell.x) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return regions->labels[low];
}

static void note_cost(wf_map_survey *survey, double cost) {
    if (cost < INFINITY) {
        survey->cheapest = wf_min(survey->cheapest, cost);
        survey->dearest = wf_max(survey->dearest, cost);
    }
}

wf_status wf_map_take_survey(const wf_map *map, wf_map_survey *survey, wf_error *error) {
    wf_regions regions = {0};
    bool labelled = wf_regions_label(&regions, map);
    *survey = (wf_map_survey){.regions = regions.count, .cheapest = INFINITY};
    wf_regions_release(&regions);
    if (!labelled) {
        return wf_no_memory(error);
    }
    for (wf_node node = 0; node < map->node_count; node++) {
        double cost = wf_map_cost(map, node);
        survey->walls += cost == INFINITY;
        note_cost(survey, map->kind == WF_GRID ? cost : INFINITY);
    }
    for (size_t edge = 0; map->kind == WF_GRAPH && edge < map->graph.edge_count; edge++) {
        note_cost(survey, wf_graph_edge(map, edge).cost);
    }
    if (survey->cheapest == INFINITY) {
        survey->cheapest = survey->dearest = NAN;
    }
    return WF_OK;
}

static wf_status are_joined(const wf_map *map, wf_node a, wf_node b, bool *joined,
                            wf_error *error) {
    wf_regions regions = {0};
    bool labelled = wf_regions_label(&regions, map);
    *joined = labelled && wf_region_of(&regions, map, a) == wf_region_of(&regions, map, b);
    wf_regions_release(&regions);
    return labelled ? WF_OK : wf_no_memory(error);
}

wf_status wf_grid_corners_part(const wf_map *grid, wf_node a, wf_node b, bool *parted,
                               wf_error *error) {
    *parted = false;
    if (grid->kind != WF_GRID || isinf(wf_map_cost(grid, a)) || isinf(wf_map_cost(grid, b))) {
        return WF_OK;
    }
    bool joined = false;
    wf_status status = are_joined(grid, a, b, &joined, error);
    wf_map cutting = *grid;
    cutting.grid.options.corners = WF_CORNERS_ALWAYS;
    return status != WF_OK || joined ? status : are_joined(&cutting, a, b, parted, error);
}
