/* Connected parts by union-find. */
#include "map/derived/regions.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/arcs.h"
#include "map/steps/links.h"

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
    uint32_t lesser = a < b ? a : b;
    uint32_t greater = a < b ? b : a;
    regions->labels[greater] = lesser;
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
    int reach = wf_grid_joins_corners(grid);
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

/* The run that holds a passable cell. */
static uint32_t run_of(const wf_regions *regions, wf_cell at) {
    assert(regions->row_starts);
    uint32_t low = regions->row_starts[at.y];
    for (uint32_t high = regions->row_starts[at.y + 1] - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (regions->runs[middle].last < at.x) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* It asks the rules and not the weights, so that other rules can be tried on a copy of the map. */
static void join_links(wf_regions *regions, const wf_grid *grid) {
    for (uint32_t tile = 0; wf_grid_has_links(grid) && tile < wf_tile_count(grid); tile++) {
        wf_links links = wf_links_of_tile(grid, tile);
        for (const wf_link *link = links.first; link < links.end; link++) {
            wf_stencil step = wf_stencil_of_link(grid, tile, link);
            if (wf_step_is_legal(grid, step)) {
                join(regions, run_of(regions, step.from), run_of(regions, step.to));
            }
        }
    }
}

static bool join_nodes(wf_regions *regions, const wf_map *map) {
    wf_arc *scratch = wf_allocate(map->most_arcs, sizeof *scratch);
    if (!scratch) {
        return false;
    }
    for (wf_node node = 0; node < map->node_count; node++) {
        regions->count -= !wf_map_is_open(map, node);
    }
    for (wf_node node = 0; node < map->node_count && regions->count > 1; node++) {
        wf_arcs out = wf_map_arcs(map, node, false, scratch);
        for (size_t i = 0; i < out.count; i++) {
            if (out.arcs[i].weight < INFINITY) {
                join(regions, node, out.arcs[i].head);
            }
        }
    }
    wf_free(scratch);
    return true;
}

/* The map's grid, if walls alone say which cells are joined. */
static const wf_grid *grid_of_runs(const wf_map *map) {
    const wf_grid *grid = wf_map_grid(map);
    return grid && !wf_grid_has_cliffs(grid) ? grid : NULL;
}

/* By the runs of `grid` or, if that is NULL, by nodes. */
static bool label(wf_regions *regions, const wf_map *map, const wf_grid *grid) {
    wf_regions_release(regions);
    size_t pieces = map->node_count;
    if (grid && !find_runs(regions, grid, &pieces)) {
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
    if (grid) {
        join_runs(regions, grid);
        join_links(regions, grid);
    } else if (!join_nodes(regions, map)) {
        return false;
    }
    for (uint32_t piece = 0; piece < pieces; piece++) {
        labels[piece] = labels[labels[piece]];
    }
    return true;
}

bool wf_regions_label(wf_regions *regions, const wf_map *map) {
    return label(regions, map, grid_of_runs(map));
}

bool wf_regions_label_exactly(wf_regions *regions, const wf_map *map) {
    const wf_grid *grid = grid_of_runs(map);
    return label(regions, map, grid && grid->steps.slope ? NULL : grid);
}

uint32_t wf_region_of(const wf_regions *regions, const wf_map *map, wf_node node) {
    return regions->labels[regions->runs ? run_of(regions, wf_cell_of(&map->grid, node)) : node];
}

/* A grid is labelled a word of bits at a time, and a graph without a queue. */
uint64_t wf_labelling_effort(const wf_map *map) {
    return map->node_count / (grid_of_runs(map) ? 64 : 4);
}

bool wf_is_walled_in(const wf_map *map, wf_node node) {
    enum { SIDE = 32 }; /* of the window that is searched: a word of bits */
    const wf_grid *grid = wf_map_grid(map);
    if (!grid || node == WF_NO_NODE || wf_map_may_trap(map)) {
        return false;
    }
    wf_cell centre = wf_cell_of(grid, node);
    uint32_t seen[SIDE] = {0};
    wf_node stack[SIDE * SIDE + 1] = {node};
    for (size_t count = 1; count > 0;) {
        wf_arc scratch[WF_MOVES];
        wf_arcs steps = wf_map_arcs(map, stack[--count], false, scratch);
        for (const wf_arc *step = steps.arcs; step < steps.arcs + steps.count; step++) {
            if (step->weight == INFINITY) {
                continue;
            }
            wf_cell offset = wf_cell_offset(grid, centre, wf_cell_of(grid, step->head));
            unsigned x = (unsigned)(offset.x + SIDE / 2);
            unsigned y = (unsigned)(offset.y + SIDE / 2);
            if (x >= SIDE || y >= SIDE) {
                return false;
            }
            if (!(seen[y] >> x & 1)) {
                seen[y] |= 1U << x;
                stack[count++] = step->head;
            }
        }
    }
    return true;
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
    if (!wf_map_grid(grid) || isinf(wf_map_cost(grid, a)) || isinf(wf_map_cost(grid, b))) {
        return WF_OK;
    }
    bool joined = false;
    wf_status status = are_joined(grid, a, b, &joined, error);
    wf_map cutting = *grid;
    cutting.grid.steps.corners = WF_CORNERS_ALWAYS;
    return status != WF_OK || joined ? status : are_joined(&cutting, a, b, parted, error);
}
