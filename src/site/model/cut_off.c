/* The farms that are cut off: on a wall, or in a region with neither the most weight nor an
 * existing barn. */
#include "site/model/request.h"

#include "base/error.h"
#include "map/derived/regions.h"

#define NO_REGION UINT32_MAX

/* The region of each farm and then of each existing barn. */
typedef struct labelling {
    uint32_t *regions;
    size_t region_limit; /* all are below it */
} labelling;

static bool label_on_map(const wf_request *request, labelling *found) {
    const wf_map *map = request->oracle->map;
    wf_regions regions = {0};
    bool ok =
        wf_context_allocated(request->oracle->context, wf_regions_label_exactly(&regions, map));
    for (size_t i = 0; ok && i < request->farm_count; i++) {
        const wf_assignment *farm = &request->farms[i];
        bool on_wall = farm->service == WF_ON_WALL;
        found->regions[i] = on_wall ? NO_REGION : wf_region_of(&regions, map, farm->node);
    }
    for (size_t k = 0; ok && k < request->options->existing_count; k++) {
        found->regions[request->farm_count + k] =
            wf_region_of(&regions, map, request->options->existing[k]);
    }
    found->region_limit = regions.pieces;
    wf_regions_release(&regions);
    return ok;
}

static uint32_t root_of(uint32_t *parents, uint32_t column) {
    while (parents[column] != column) {
        parents[column] = parents[parents[column]];
        column = parents[column];
    }
    return column;
}

/* Joins the columns that a row reaches, and returns one of them. */
static uint32_t join_columns(const double *row, size_t count, uint32_t *parents) {
    uint32_t root = NO_REGION;
    for (uint32_t column = 0; column < count; column++) {
        if (row[column] < INFINITY) {
            uint32_t other = root_of(parents, column);
            root = root == NO_REGION ? other : root;
            parents[other] = root;
        }
    }
    return root;
}

static bool label_in_matrix(const wf_request *request, labelling *found) {
    const wf_cost_matrix *matrix = request->oracle->matrix;
    size_t columns = matrix->site_count;
    uint32_t *parents = wf_context_allocate(request->oracle->context, columns, sizeof *parents);
    if (!parents) {
        return false;
    }
    for (uint32_t column = 0; column < columns; column++) {
        parents[column] = column;
    }
    for (size_t i = 0; i < request->farm_count; i++) {
        found->regions[i] = join_columns(matrix->costs + i * columns, columns, parents);
    }
    for (size_t k = 0; k < request->options->existing_count; k++) {
        found->regions[request->farm_count + k] = request->options->existing[k];
    }
    for (size_t i = 0; i < request->farm_count + request->options->existing_count; i++) {
        if (found->regions[i] != NO_REGION) {
            found->regions[i] = root_of(parents, found->regions[i]);
        }
    }
    found->region_limit = columns;
    wf_free(parents);
    return true;
}

/* Leaves a negative weight for the regions that stay. Of equals, that of the first farm does. */
static void choose_regions(const wf_request *request, const uint32_t *regions, double *weights) {
    for (size_t i = 0; i < request->farm_count; i++) {
        if (regions[i] != NO_REGION) {
            weights[regions[i]] += request->weights[i];
        }
    }
    uint32_t heaviest = NO_REGION;
    for (size_t i = 0; i < request->farm_count; i++) {
        if (regions[i] != NO_REGION &&
            (heaviest == NO_REGION || weights[regions[i]] > weights[heaviest])) {
            heaviest = regions[i];
        }
    }
    if (heaviest != NO_REGION) {
        weights[heaviest] = -1;
    }
    for (size_t k = 0; k < request->options->existing_count; k++) {
        weights[regions[request->farm_count + k]] = -1;
    }
}

/* Returns how many of those that count are on walls. */
static size_t skip_farms(wf_request *request, const uint32_t *regions, const double *weights) {
    size_t on_walls = 0;
    for (size_t i = 0; i < request->farm_count; i++) {
        if (regions[i] != NO_REGION && weights[regions[i]] < 0) {
            continue;
        }
        if (wf_farm_matters(request, i)) {
            on_walls += request->farms[i].service == WF_ON_WALL;
            request->skipped_farms++;
            request->skipped_weight += request->weights[i];
        }
        if (request->options->cut_off == WF_SKIP_CUT_OFF) {
            request->farms[i].service = WF_SKIPPED;
        }
    }
    return on_walls;
}

static bool refuse(const wf_request *request, size_t on_walls) {
    wf_error error;
    wf_explain(
        &error,
        "%zu of the farms, with a weight of %.6g, are cut off: %zu on walls, and %zu in regions "
        "that have neither the most weight nor an existing barn. --cut-off skip leaves them "
        "out, and --cut-off serve counts them like the rest%s",
        request->skipped_farms, request->skipped_weight, on_walls,
        request->skipped_farms - on_walls, on_walls ? "; only --snap moves them off walls" : "");
    wf_context_fail(request->oracle->context, WF_INVALID, &error);
    return false;
}

static bool settle(wf_request *request, const labelling *found) {
    double *weights =
        wf_context_allocate(request->oracle->context, found->region_limit, sizeof *weights);
    if (!weights) {
        return false;
    }
    choose_regions(request, found->regions, weights);
    size_t on_walls = skip_farms(request, found->regions, weights);
    wf_free(weights);
    bool refused = request->options->cut_off == WF_REFUSE_CUT_OFF && request->skipped_farms > 0;
    return !refused || refuse(request, on_walls);
}

bool wf_settle_cut_off(wf_request *request) {
    if (request->options->cut_off == WF_SERVE_CUT_OFF) {
        return true;
    }
    const wf_oracle *oracle = request->oracle;
    size_t count = request->farm_count + request->options->existing_count;
    labelling found = {.regions = wf_context_allocate(oracle->context, count, sizeof(uint32_t))};
    bool ok = found.regions &&
              (oracle->map ? label_on_map(request, &found) : label_in_matrix(request, &found)) &&
              settle(request, &found);
    wf_free(found.regions);
    return ok;
}
