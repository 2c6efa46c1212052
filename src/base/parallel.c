/* A parallel for, and progress reports. */
#include "base/parallel.h"

#include "base/memory.h"
#include "base/platform/cores.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_THREADS = 256 };

struct wf_team {
    int size;
    int started; /* threads beside the caller's */
    int named;   /* of those, how many have taken a worker number */
    pthread_t threads[MAX_THREADS];
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pthread_cond_t done;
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
    pthread_mutex_lock(&team->lock);
    int worker = ++team->named;
    while (!team->closing) {
        if (!team->open || joined == team->loop) {
            pthread_cond_wait(&team->wake, &team->lock);
            continue;
        }
        joined = team->loop;
        team->busy++;
        pthread_mutex_unlock(&team->lock);
        take_items(team, worker);
        pthread_mutex_lock(&team->lock);
        if (--team->busy == 0) {
            pthread_cond_signal(&team->done);
        }
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

wf_team *wf_team_create(int threads) {
    wf_team *team = wf_calloc(1, sizeof *team);
    if (team) {
        int size = threads > 0 ? threads : wf_core_count();
        team->size = size < MAX_THREADS ? size : MAX_THREADS;
        pthread_mutex_init(&team->lock, NULL);
        pthread_cond_init(&team->wake, NULL);
        pthread_cond_init(&team->done, NULL);
    }
    return team;
}

void wf_team_free(wf_team *team) {
    if (!team) {
        return;
    }
    pthread_mutex_lock(&team->lock);
    team->closing = true;
    pthread_cond_broadcast(&team->wake);
    pthread_mutex_unlock(&team->lock);
    for (int i = 0; i < team->started; i++) {
        pthread_join(team->threads[i], NULL);
    }
    pthread_mutex_destroy(&team->lock);
    pthread_cond_destroy(&team->wake);
    pthread_cond_destroy(&team->done);
    wf_free(team);
}

int wf_team_size(const wf_team *team) {
    return team->size;
}

bool wf_team_run(wf_team *team, size_t count, wf_task *task, void *context) {
    /* A thread that cannot start leaves its share to the others. */
    while (team->started + 1 < team->size && (size_t)team->started + 1 < count &&
           pthread_create(&team->threads[team->started], NULL, serve, team) == 0) {
        team->started++;
    }
    pthread_mutex_lock(&team->lock);
    team->task = task;
    team->context = context;
    team->count = count;
    team->next = 0;
    team->stopped = false;
    team->loop++;
    team->open = count > 1;
    if (team->open) {
        pthread_cond_broadcast(&team->wake);
    }
    pthread_mutex_unlock(&team->lock);

    take_items(team, 0);

    pthread_mutex_lock(&team->lock);
    team->open = false;
    while (team->busy > 0) {
        pthread_cond_wait(&team->done, &team->lock);
    }
    pthread_mutex_unlock(&team->lock);
    return !team->stopped;
}

double wf_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool wf_report(wf_pacer *pacer, wf_progress progress) {
    const double interval = 0.005;
    if (!pacer->monitor.report) {
        return true;
    }
    double now = wf_now();
    if (now < pacer->next_report) {
        return true;
    }
    bool go_on = pacer->monitor.report(pacer->monitor.context, &progress);
    if (go_on) {
        pacer->next_report = now + interval;
    }
    return go_on;
}
