/* The operating system, by way of POSIX. A port to another system replaces this file, and the type
 * in its header. */
#include "system.h"

#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000 };

void guard_destroy(guard *guarded) {
    pthread_cond_destroy(&guarded->changed);
    pthread_mutex_destroy(&guarded->mutex);
}

void guard_enter(guard *guarded) {
    pthread_mutex_lock(&guarded->mutex);
}

void guard_leave(guard *guarded) {
    pthread_mutex_unlock(&guarded->mutex);
}

void guard_wait(guard *guarded, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long nanoseconds = until.tv_nsec + (long long)(seconds * (double)NANOSECONDS);
    until.tv_sec += (time_t)(nanoseconds / NANOSECONDS);
    until.tv_nsec = (long)(nanoseconds % NANOSECONDS);
    pthread_cond_timedwait(&guarded->changed, &guarded->mutex, &until);
}

void guard_wake_all(guard *guarded) {
    pthread_cond_broadcast(&guarded->changed);
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

long process_id(void) {
    return getpid();
}

static void wait_for_exit(void *unused) {
    (void)unused;
    for (;;) {
        pause();
    }
}

void run_keeping_stack(void (*function)(void *context), void *context) {
    pthread_cleanup_push(wait_for_exit, NULL);
    function(context);
    pthread_cleanup_pop(0);
}
