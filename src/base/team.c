/* A team of threads that share loops. The caller works too, and a loop is over once it has run out
 * of items and no other thread is busy, so a thread that wakes late only misses its turn. */
#include "base/team.h"

#include "base/memory.h"
#include "base/platform/cores.h"
#include "base/platform/threads.h"

#include <assert.h>
#include <stdatomic.h>

/* It only sizes the team's array. A request for more gets this many. */
enum { MAX_THREADS = 256 };

struct wf_team {
    int size;
    int started; /* threads beside the caller's */
    int named;   /* of those, how many have taken a worker number */
    wf_thread threads[MAX_THREADS];
    wf_mutex lock;
    wf_condition wake;
    wf_condition done;
    uint64_t loop; /* counts loops, so that a thread joins each at most once */
    bool open;     /* the present loop still takes helpers */
    int busy;
    bool closing;

    wf_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool stopped;
};

static void take_items(wf_team *team, int worker) {
    while (!team->stopped) {
        size_t index = atomic_fetch_add(&team->next, 1);
        if (index >= team->count) {
            return;
        }
        if (!team->task(team->context, index, worker)) {
            team->stopped = true;
        }
    }
}

static void *serve(void *argument) {
    wf_team *team = argument;
    uint64_t joined = 0;
    wf_mutex_lock(&team->lock);
    int worker = ++team->named;
    while (!team->closing) {
        if (!team->open || joined == team->loop) {
            wf_condition_wait(&team->wake, &team->lock);
            continue;
        }
        joined = team->loop;
        team->busy++;
        wf_mutex_unlock(&team->lock);
        take_items(team, worker);
        wf_mutex_lock(&team->lock);
        team->busy--;
        if (team->busy == 0) {
            wf_condition_signal(&team->done);
        }
    }
    wf_mutex_unlock(&team->lock);
    return NULL;
}

wf_team *wf_team_create(int threads) {
    wf_team *team = wf_calloc(1, sizeof *team);
    if (team) {
        int size = threads > 0 ? threads : wf_core_count();
        team->size = size < MAX_THREADS ? size : MAX_THREADS;
        wf_mutex_init(&team->lock);
        wf_condition_init(&team->wake);
        wf_condition_init(&team->done);
    }
    return team;
}

void wf_team_free(wf_team *team) {
    if (!team) {
        return;
    }
    wf_mutex_lock(&team->lock);
    team->closing = true;
    wf_condition_broadcast(&team->wake);
    wf_mutex_unlock(&team->lock);
    for (int i = 0; i < team->started; i++) {
        wf_thread_join(team->threads[i]);
    }
    wf_mutex_destroy(&team->lock);
    wf_condition_destroy(&team->wake);
    wf_condition_destroy(&team->done);
    wf_free(team);
}

int wf_team_size(const wf_team *team) {
    return team->size;
}

bool wf_team_run(wf_team *team, size_t count, wf_task *task, void *context) {
    /* A thread that cannot start leaves its share to the others. */
    while (team->started + 1 < team->size && (size_t)team->started + 1 < count &&
           wf_thread_start(&team->threads[team->started], serve, team)) {
        team->started++;
    }
    wf_mutex_lock(&team->lock);
    assert(!team->open && team->busy == 0); /* loops neither nest nor overlap */
    team->task = task;
    team->context = context;
    team->count = count;
    team->next = 0;
    team->stopped = false;
    team->loop++;
    team->open = count > 1;
    if (team->open) {
        wf_condition_broadcast(&team->wake);
    }
    wf_mutex_unlock(&team->lock);

    take_items(team, 0);

    wf_mutex_lock(&team->lock);
    team->open = false;
    while (team->busy > 0) {
        wf_condition_wait(&team->done, &team->lock);
    }
    wf_mutex_unlock(&team->lock);
    return !team->stopped;
}
