/* What a map or a matrix offers to siting. This is the only file of siting that asks a map for its
 * kind. */
#include "site/model/oracle.h"

#include <assert.h>

#include "base/error.h"
#include "plan/choose.h"
#include "search/hierarchy/spread.h"
#include "site/tuning.h"

/* ---- Nodes and slots ---- */

wf_slot wf_oracle_slot(const wf_oracle *oracle, wf_node node) {
    if (oracle->hierarchy) {
        return oracle->hierarchy->ranks[node];
    }
    return oracle->map ? (wf_slot)wf_slot_of(oracle->map, node) : node;
}

wf_node wf_oracle_node(const wf_oracle *oracle, wf_slot slot) {
    if (oracle->hierarchy) {
        return slot < oracle->node_count ? oracle->hierarchy->nodes[slot] : WF_NO_NODE;
    }
    if (oracle->map) {
        return wf_node_at(oracle->map, slot);
    }
    return slot < oracle->node_count ? slot : WF_NO_NODE;
}

bool wf_oracle_is_wall(const wf_oracle *oracle, wf_node node) {
    return oracle->map && wf_map_cost(oracle->map, node) == INFINITY;
}

double wf_oracle_step_cost(const wf_oracle *oracle, wf_node nearer_farm, wf_node nearer_barn) {
    assert(oracle->metric);
    const wf_map *map = oracle->map;
    wf_node from = oracle->direction == WF_TO ? nearer_farm : nearer_barn;
    wf_node to = oracle->direction == WF_TO ? nearer_barn : nearer_farm;
    return wf_map_step_cost(map, from, to);
}

/* ---- Abilities ---- */

/* Whether the straight line is the cheapest route between any two passable nodes. */
static bool is_straight(const wf_map *map, const wf_map_info *info) {
    if (!wf_map_is_direct(map)) {
        return false;
    }
    for (wf_node node = 0; node < info->node_count; node++) {
        double toll = wf_map_cost(map, node);
        if (toll != 0 && toll != INFINITY) {
            return false;
        }
    }
    return true;
}

static void describe_map(wf_oracle *oracle) {
    wf_map_info info = wf_map_describe(oracle->map);
    oracle->metric = true;
    oracle->symmetric = info.symmetric;
    oracle->spherical = info.lonlat;
    oracle->node_count = info.node_count;
    oracle->patch_count = wf_patch_count(oracle->map);
    oracle->farm_patch_count = oracle->patch_count;
    if (is_straight(oracle->map, &info)) {
        oracle->direct = true;
        oracle->points = &oracle->map->graph;
        oracle->slot_work = WF_WORK_DIRECT_SLOT;
        return;
    }
    oracle->cost_error = WF_FIELD_ERROR;
    if (info.kind != WF_GRID) {
        oracle->slot_work = WF_WORK_GRAPH_SLOT;
        return;
    }
    oracle->blockwise = !wf_map_may_trap(oracle->map);
    oracle->slot_work = WF_WORK_GRID_SLOT;
    oracle->few_lookups = WF_GRID_LOOKUPS;
    if (info.grid.cpu != WF_CPU_BEST) {
        oracle->kernels = WF_KERNEL(wf_site_loops, info.grid.cpu);
    }
}

/* A siting takes a field for each farm, and often several. */
static bool consider_hierarchy(wf_oracle *oracle, wf_algorithm algorithm, size_t farm_count) {
    wf_error error = {0};
    bool chosen = algorithm == WF_HIERARCHY;
    wf_status status = wf_check_tree_algorithm(oracle->map, algorithm, &error);
    if (status == WF_OK && algorithm == WF_AUTO &&
        !wf_choose_hierarchy_for_fields(oracle->map, farm_count, &chosen)) {
        status = wf_no_memory(&error);
    }
    if (status == WF_OK && chosen) {
        oracle->hierarchy = wf_hierarchy_of(oracle->map);
        oracle->slot_work = WF_WORK_RANK_SLOT;
        status = oracle->hierarchy ? WF_OK : wf_no_memory(&error);
    }
    if (status != WF_OK) {
        wf_context_fail(oracle->context, status, &error);
    }
    return status == WF_OK;
}

static void describe_matrix(wf_oracle *oracle) {
    oracle->direct = true;
    oracle->slot_work = WF_WORK_DIRECT_SLOT;
    oracle->node_count = oracle->matrix->site_count;
    oracle->patch_count = wf_patches_for(oracle->matrix->site_count);
    oracle->farm_patch_count = wf_patches_for(oracle->matrix->farm_count);
}

/* ---- Allowed land ---- */

typedef struct marking {
    const wf_oracle *oracle;
    const uint8_t *allowed; /* by node, or NULL */
    atomic_size_t count;
} marking;

static bool mark_patches(void *data, size_t task, int worker) {
    (void)worker;
    marking *job = data;
    const wf_oracle *oracle = job->oracle;
    size_t first = task * WF_MARKING_TASK_PATCHES;
    size_t end = wf_min_size(first + WF_MARKING_TASK_PATCHES, oracle->patch_count);
    size_t count = 0;
    for (size_t slot = first * WF_PATCH; slot < end * WF_PATCH; slot++) {
        wf_node node = wf_oracle_node(oracle, (wf_slot)slot);
        bool offered = node != WF_NO_NODE && (!job->allowed || job->allowed[node]);
        oracle->allowed[slot] = offered && !wf_oracle_is_wall(oracle, node);
        count += oracle->allowed[slot];
    }
    job->count += count;
    return true;
}

static bool mark_allowed(wf_oracle *oracle, const uint8_t *allowed) {
    oracle->allowed = wf_context_allocate(oracle->context, oracle->patch_count, WF_PATCH);
    if (!oracle->allowed) {
        return false;
    }
    marking job = {oracle, allowed, 0};
    size_t tasks = oracle->patch_count / WF_MARKING_TASK_PATCHES + 1;
    wf_team_run(oracle->context->team, tasks, mark_patches, &job);
    oracle->allowed_count = job.count;
    return true;
}

/* ---- Opening and closing ---- */

static bool open_probes(wf_oracle *oracle) {
    size_t count = wf_team_size(oracle->context->team);
    oracle->probe_memory = wf_context_allocate(oracle->context, count + 1, sizeof(wf_probe));
    if (!oracle->probe_memory) {
        return false;
    }
    size_t padding = -(uintptr_t)oracle->probe_memory % _Alignof(wf_probe);
    oracle->probes = (wf_probe *)((char *)oracle->probe_memory + padding);
    for (size_t i = 0; i < count; i++) {
        oracle->probes[i].oracle = oracle;
    }
    return true;
}

static bool list_patches(wf_oracle *oracle) {
    size_t count = oracle->patch_count + oracle->farm_patch_count;
    oracle->all_patches = wf_context_allocate(oracle->context, count, sizeof *oracle->all_patches);
    if (!oracle->all_patches) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        oracle->all_patches[i] = (uint32_t)i;
    }
    return true;
}

bool wf_oracle_open(wf_oracle *oracle, wf_context *context, const wf_map *map,
                    const wf_cost_matrix *matrix, size_t farm_count,
                    const wf_site_options *options) {
    wf_cpu cpu = wf_cpu_best();
    *oracle = (wf_oracle){
        .few_lookups = WF_OTHER_LOOKUPS,
        .context = context,
        .kernels = WF_KERNEL(wf_site_loops, cpu),
        .map = map,
        .matrix = matrix,
        .direction = options->direction,
    };
    if (matrix) {
        describe_matrix(oracle);
    } else {
        describe_map(oracle);
    }
    if (map && !consider_hierarchy(oracle, options->algorithm, farm_count)) {
        return false;
    }
    if ((oracle->direct || oracle->hierarchy) && !list_patches(oracle)) {
        return false;
    }
    return open_probes(oracle) && mark_allowed(oracle, options->allowed);
}

void wf_oracle_close(wf_oracle *oracle) {
    for (int i = 0; oracle->probes && i < wf_team_size(oracle->context->team); i++) {
        wf_field_free(oracle->probes[i].field);
        if (oracle->probes[i].spread) {
            wf_spread_release(oracle->probes[i].spread);
        }
        wf_free(oracle->probes[i].spread);
        wf_free(oracle->probes[i].sources);
    }
    wf_free(oracle->probe_memory);
    wf_free(oracle->allowed);
    wf_free(oracle->all_patches);
}

/* ---- Loops over probes ---- */

typedef struct probe_loop {
    const wf_oracle *oracle;
    wf_probe_task *task;
    void *data;
} probe_loop;

static bool run_task(void *data, size_t index, int worker) {
    const probe_loop *loop = data;
    if (worker == 0 && !wf_keep_going(loop->oracle->context)) {
        return false;
    }
    return loop->task(loop->data, index, &loop->oracle->probes[worker]);
}

bool wf_oracle_each(const wf_oracle *oracle, size_t count, wf_probe_task *task, void *data) {
    return wf_team_run(oracle->context->team, count, run_task, &(probe_loop){oracle, task, data});
}
