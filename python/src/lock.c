/* The reader-writer lock. */
#include "lock.h"

#include <time.h>

void lock_init(rw_lock *lock) {
    *lock = (rw_lock)LOCK_INITIALIZER;
}

void lock_destroy(rw_lock *lock) {
    pthread_cond_destroy(&lock->released);
    pthread_mutex_destroy(&lock->mutex);
}

static bool take(rw_lock *lock, access_mode mode) {
    if (lock->writing || (mode == WRITE && lock->readers > 0)) {
        return false;
    }
    lock->writing = mode == WRITE;
    lock->readers += mode == READ;
    return true;
}

bool lock_try(rw_lock *lock, access_mode mode) {
    pthread_mutex_lock(&lock->mutex);
    bool taken = take(lock, mode);
    pthread_mutex_unlock(&lock->mutex);
    return taken;
}

static void wait_briefly(rw_lock *lock) {
    const long second = 1000000000;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += second / 20;
    until.tv_sec += until.tv_nsec / second;
    until.tv_nsec %= second;
    pthread_cond_timedwait(&lock->released, &lock->mutex, &until);
}

bool lock_wait(rw_lock *lock, access_mode mode, bool (*patient)(void *context), void *context) {
    pthread_mutex_lock(&lock->mutex);
    lock->waiting_writers += mode == WRITE;
    bool waiting = true;
    while (waiting && ((mode == READ && lock->waiting_writers > 0) || !take(lock, mode))) {
        wait_briefly(lock);
        pthread_mutex_unlock(&lock->mutex);
        waiting = patient(context);
        pthread_mutex_lock(&lock->mutex);
    }
    lock->waiting_writers -= mode == WRITE;
    pthread_mutex_unlock(&lock->mutex);
    return waiting;
}

static void stop_writing(rw_lock *lock, int new_readers) {
    lock->writing = false;
    lock->readers = new_readers;
    pthread_cond_broadcast(&lock->released);
}

void lock_downgrade(rw_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
    stop_writing(lock, 1);
    pthread_mutex_unlock(&lock->mutex);
}

void lock_release(rw_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
    /* A child that was forked from a progress function finds its locks freed already. */
    if (lock->writing || --lock->readers <= 0) {
        stop_writing(lock, 0);
    }
    pthread_mutex_unlock(&lock->mutex);
}
