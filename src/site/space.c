/* The state of one call. */
#include "site/space.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/map.h"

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

enum { MARKED_AT_ONCE = 16 * WF_PATCH };

typedef struct marking {
    const wf_space *space;
    const uint8_t *allowed; /* by node */
    atomic_size_t count;
} marking;

static bool mark_some(void *context, size_t index, int worker) {
    (void)worker;
    marking *job = context;
    const wf_space *space = job->space;
    size_t end = wf_fewer((index + 1) * MARKED_AT_ONCE, space->patch_count * WF_PATCH);
    size_t count = 0;
    for (size_t slot = index * MARKED_AT_ONCE; slot < end; slot++) {
        wf_node node = wf_space_node(space, (wf_slot)slot);
        space->allowed[slot] = node != WF_NO_NODE && (!job->allowed || job->allowed[node]) &&
                               (!space->map || wf_map_cost(space->map, node) < INFINITY);
        count += space->allowed[slot];
    }
    job->count += count;
    return true;
}

static bool mark_allowed(wf_space *space, const uint8_t *allowed) {
    space->allowed = wf_take(space, space->patch_count, WF_PATCH);
    marking job = {space, allowed, 0};
    if (space->allowed) {
        wf_team_run(space->team, space->patch_count * WF_PATCH / MARKED_AT_ONCE + 1, mark_some,
                    &job);
    }
    space->allowed_count = job.count;
    return space->allowed != NULL;
}

static bool list_patches(wf_space *space) {
    size_t count = space->patch_count + space->farm_patch_count;
    space->all_patches = wf_take(space, count, sizeof *space->all_patches);
    for (size_t i = 0; space->all_patches && i < count; i++) {
        space->all_patches[i] = (uint32_t)i;
    }
    return space->all_patches != NULL;
}

/* Whether the straight line is the cheapest route between any two passable nodes. */
static bool is_straight(const wf_map *map, const wf_map_info *info) {
    bool straight = info->kind == WF_POINTS && map->graph.bent_pairs == 0;
    for (wf_node node = 0; straight && node < info->node_count; node++) {
        double toll = wf_map_cost(map, node);
        straight = toll == 0 || toll == INFINITY;
    }
    return straight;
}

bool wf_space_open(wf_space *space, const wf_site_options *options) {
    space->direction = options->direction;
    space->pacer = (wf_pacer){.monitor = options->monitor};
    space->gap = NAN;
    space->deadline = wf_now() + options->time_limit;
    if (space->map) {
        space->info = wf_map_describe(space->map);
        space->farm_patch_count = space->patch_count = wf_patch_count(space->map);
    } else {
        space->patch_count = wf_patches_for(space->matrix->site_count);
        space->farm_patch_count = wf_patches_for(space->matrix->farm_count);
    }
    space->direct = !space->map || is_straight(space->map, &space->info);
    space->slot_work = space->direct ? 2 : space->info.kind == WF_GRID ? 8 : 30;
    bool chosen = space->map && space->info.kind == WF_GRID && space->info.grid.cpu != WF_CPU_BEST;
    wf_cpu cpu = chosen ? space->info.grid.cpu : wf_cpu_best();
    space->kernels = WF_KERNEL(wf_site_loops, cpu);
    space->team = wf_team_create(options->threads);
    return wf_got(space, space->team != NULL) && open_probes(space) &&
           (!space->direct || list_patches(space)) && mark_allowed(space, options->allowed);
}

void wf_space_close(wf_space *space) {
    for (int i = 0; space->probes && i < wf_team_size(space->team); i++) {
        wf_field_free(space->probes[i].field);
        wf_free(space->probes[i].sources);
    }
    wf_team_free(space->team);
    wf_free(space->probe_memory);
    wf_free(space->allowed);
    wf_free(space->all_patches);
}

double wf_work_done(const wf_space *space) {
    uint64_t patches = 0;
    for (int i = 0; i < wf_team_size(space->team); i++) {
        patches += space->probes[i].work;
    }
    return space->work + (double)(patches * WF_PATCH) * space->slot_work;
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
