/* The reader-writer lock. */
#include "lock.h"

/* How long a waiter goes without asking whether to give up, and so how soon it sees Ctrl-C. */
static const double seconds_of_patience = 0.05;

void lock_init(rw_lock *lock) {
    *lock = (rw_lock)LOCK_INITIALIZER;
}

void lock_destroy(rw_lock *lock) {
    guard_destroy(&lock->guard);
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
    guard_enter(&lock->guard);
    bool taken = take(lock, mode);
    guard_leave(&lock->guard);
    return taken;
}

static bool take_in_turn(rw_lock *lock, access_mode mode) {
    if (mode == READ && lock->waiting_writers > 0) {
        return false;
    }
    return take(lock, mode);
}

bool lock_wait(rw_lock *lock, access_mode mode, bool (*patient)(void *context), void *context) {
    guard_enter(&lock->guard);
    lock->waiting_writers += mode == WRITE;
    bool taken = take_in_turn(lock, mode);
    while (!taken) {
        lock->sleepers++;
        guard_wait(&lock->guard, seconds_of_patience);
        lock->sleepers--;
        guard_leave(&lock->guard);
        bool goes_on = patient(context);
        guard_enter(&lock->guard);
        if (!goes_on) {
            break;
        }
        taken = take_in_turn(lock, mode);
    }
    lock->waiting_writers -= mode == WRITE;
    guard_leave(&lock->guard);
    return taken;
}

static void stop_writing(rw_lock *lock, int new_readers) {
    lock->writing = false;
    lock->readers = new_readers;
    if (lock->sleepers > 0) {
        guard_wake_all(&lock->guard);
    }
}

void lock_downgrade(rw_lock *lock) {
    guard_enter(&lock->guard);
    stop_writing(lock, 1);
    guard_leave(&lock->guard);
}

void lock_release(rw_lock *lock) {
    guard_enter(&lock->guard);
    /* A child that was forked from a progress function finds its locks freed already. */
    if (lock->writing || lock->readers <= 1) {
        stop_writing(lock, 0);
    } else {
        lock->readers--;
    }
    guard_leave(&lock->guard);
}
