/* Costs from a map or a matrix, and the state of one call. */
#include "site/space.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static size_t patches_for(size_t slots) {
    return (slots + WF_PATCH - 1) / WF_PATCH;
}

wf_slot wf_space_slot(const wf_space *space, wf_node node) {
    return space->map ? (wf_slot)wf_slot_of(space->map, node) : node;
}

wf_node wf_space_node(const wf_space *space, wf_slot slot) {
    if (space->map) {
        return wf_node_at(space->map, slot);
    }
    return slot < space->matrix->site_count ? slot : WF_NO_NODE;
}

bool wf_got(wf_space *space, bool allocated) {
    if (!allocated && space->status == WF_OK) {
        space->status = wf_no_memory(space->error);
    }
    return allocated;
}

void *wf_take(wf_space *space, size_t count, size_t size) {
    void *memory = wf_allocate_zeroed(count, size);
    wf_got(space, memory != NULL);
    return memory;
}

static bool open_probes(wf_space *space) {
    size_t count = wf_team_size(space->team);
    space->probe_memory = wf_take(space, count + 1, sizeof *space->probes);
    if (!space->probe_memory) {
        return false;
    }
    /* Threads must not share a cache line. */
    size_t padding = -(uintptr_t)space->probe_memory % _Alignof(wf_probe);
    space->probes = (wf_probe *)((char *)space->probe_memory + padding);
    for (size_t i = 0; i < count; i++) {
        space->probes[i].space = space;
    }
    return true;
}

static bool mark_allowed(wf_space *space, const uint8_t *allowed) {
    space->allowed = wf_take(space, space->patch_count, WF_PATCH);
    if (!space->allowed) {
        return false;
    }
    for (size_t slot = 0; slot < space->patch_count * WF_PATCH; slot++) {
        wf_node node = wf_space_node(space, (wf_slot)slot);
        space->allowed[slot] = node != WF_NO_NODE && (!allowed || allowed[node]) &&
                               (!space->map || wf_map_cost(space->map, node) < INFINITY);
        space->allowed_count += space->allowed[slot];
    }
    return true;
}

static bool list_patches(wf_space *space) {
    const wf_cost_matrix *matrix = space->matrix;
    size_t longer =
        matrix->farm_count > matrix->site_count ? matrix->farm_count : matrix->site_count;
    space->all_patches = wf_take(space, patches_for(longer), sizeof *space->all_patches);
    for (size_t i = 0; space->all_patches && i < patches_for(longer); i++) {
        space->all_patches[i] = (uint32_t)i;
    }
    return space->all_patches != NULL;
}

bool wf_space_open(wf_space *space, const wf_site_options *options) {
    space->direction = options->direction;
    space->pacer = (wf_pacer){.monitor = options->monitor};
    space->gap = NAN;
    space->deadline = wf_now() + options->time_limit;
    space->slot_work = 1;
    if (space->map) {
        space->info = wf_map_describe(space->map);
        space->patch_count = wf_patch_count(space->map);
        space->slot_work = space->info.kind == WF_GRAPH ? 30 : 8;
    } else {
        space->patch_count = patches_for(space->matrix->site_count);
    }
    bool chosen = space->map && space->info.kind == WF_GRID && space->info.grid.cpu != WF_CPU_BEST;
    wf_cpu cpu = chosen ? space->info.grid.cpu : wf_cpu_best();
    space->kernels = WF_KERNEL(wf_site_loops, cpu);
    space->team = wf_team_create(options->threads);
    return wf_got(space, space->team != NULL) && open_probes(space) &&
           (space->map || list_patches(space)) && mark_allowed(space, options->allowed);
}

void wf_space_close(wf_space *space) {
    for (int i = 0; space->probes && i < wf_team_size(space->team); i++) {
        wf_field_free(space->probes[i].field);
        free(space->probes[i].sources);
    }
    wf_team_free(space->team);
    free(space->probe_memory);
    free(space->allowed);
    free(space->all_patches);
}

double wf_work_done(const wf_space *space) {
    uint64_t patches = 0;
    for (int i = 0; i < wf_team_size(space->team); i++) {
        patches += space->probes[i].work;
    }
    return space->work + (double)patches * WF_PATCH * space->slot_work;
}

static void note_failure(wf_space *space, const wf_probe *probe) {
    if (space->status == WF_OK && probe->status != WF_OK) {
        space->status = wf_fail(space->error, probe->status, "%s", probe->error.text);
    }
}

wf_status wf_space_status(wf_space *space) {
    for (int i = 0; space->probes && i < wf_team_size(space->team); i++) {
        note_failure(space, &space->probes[i]);
    }
    return space->status;
}

bool wf_go_on(wf_space *space) {
    if (space->status != WF_OK || space->stopped) {
        return false;
    }
    bool overdue = space->deadline < INFINITY && !isnan(space->gap) && wf_now() >= space->deadline;
    space->stopped = overdue || !wf_report(&space->pacer, (wf_progress){.gap = space->gap});
    return !space->stopped;
}

typedef struct loop {
    wf_space *space;
    wf_probe_task *task;
    void *context;
} loop;

static bool run_item(void *context, size_t index, int worker) {
    const loop *items = context;
    return (worker != 0 || wf_go_on(items->space)) &&
           items->task(items->context, index, &items->space->probes[worker]);
}

bool wf_each(wf_space *space, size_t count, wf_probe_task *task, void *context) {
    return wf_team_run(space->team, count, run_item, &(loop){space, task, context});
}

bool wf_probe_got(wf_probe *probe, bool allocated) {
    if (!allocated) {
        probe->status = wf_no_memory(&probe->error);
    }
    return allocated;
}

static bool compute_field(wf_probe *probe) {
    const wf_space *space = probe->space;
    wf_field_options options = wf_field_defaults();
    bool along_travel = (probe->side == WF_AT_FARMS) == (space->direction == WF_TO);
    options.direction = along_travel ? WF_FROM : WF_TO;
    options.max_cost = probe->limit < DBL_MAX ? probe->limit : INFINITY;
    wf_status status = WF_OK;
    if (!probe->field) {
        status = wf_field_create(space->map, &probe->field, &probe->error);
    }
    if (!wf_failed(status)) {
        status = wf_field_compute(probe->field, probe->sources, probe->source_count, &options,
                                  &probe->error);
    }
    if (wf_failed(status)) {
        probe->status = status;
        return false;
    }
    probe->patches = wf_field_patches(probe->field, &probe->patch_count);
    return true;
}

bool wf_probe_measure(wf_probe *probe, wf_side side, const wf_slot *slots, size_t count,
                      double limit) {
    const wf_space *space = probe->space;
    if (!wf_probe_got(probe, wf_reserve(probe->sources, probe->source_capacity, count))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        probe->sources[i] = space->map ? wf_node_at(space->map, slots[i]) : slots[i];
    }
    probe->source_count = count;
    probe->side = side;
    probe->limit = fmin(limit, DBL_MAX);
    probe->patch_count = 0;
    if (count == 0) {
        return true;
    }
    if (!space->map) {
        probe->patches = space->all_patches;
        probe->patch_count =
            side == WF_AT_FARMS ? space->patch_count : patches_for(space->matrix->farm_count);
    } else if (!compute_field(probe)) {
        return false;
    }
    probe->work += probe->patch_count;
    return true;
}

static double matrix_cost(const wf_probe *probe, size_t slot) {
    const wf_cost_matrix *matrix = probe->space->matrix;
    bool along_row = probe->side == WF_AT_FARMS;
    if (slot >= (along_row ? matrix->site_count : matrix->farm_count)) {
        return INFINITY;
    }
    const double *line = matrix->costs + slot * (along_row ? 1 : matrix->site_count);
    size_t stride = along_row ? matrix->site_count : 1;
    double least = INFINITY;
    for (size_t i = 0; i < probe->source_count; i++) {
        double cost = line[probe->sources[i] * stride];
        least = cost < least ? cost : least;
    }
    return least <= probe->limit ? least : INFINITY;
}

double wf_probe_cost(const wf_probe *probe, wf_slot slot) {
    const wf_map *map = probe->space->map;
    if (probe->source_count == 0) {
        return INFINITY;
    }
    return map ? wf_field_distance(probe->field, wf_node_at(map, slot)) : matrix_cost(probe, slot);
}

void wf_probe_read(const wf_probe *probe, size_t patch, double costs[WF_PATCH]) {
    if (probe->space->map) {
        wf_field_read_patch(probe->field, patch, costs);
        return;
    }
    for (size_t i = 0; i < WF_PATCH; i++) {
        costs[i] = matrix_cost(probe, patch * WF_PATCH + i);
    }
}
