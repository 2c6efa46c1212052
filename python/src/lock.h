/* A reader-writer lock whose waits can be given up. Waiting writers go before new readers, so a
 * stream of queries cannot hold off an edit. */
#ifndef WF_PYTHON_LOCK_H
#define WF_PYTHON_LOCK_H

#include "system.h"

#include <stdbool.h>

typedef enum access_mode { READ, WRITE } access_mode;

typedef struct rw_lock {
    guard guard; /* of the rest */
    int readers;
    int waiting_writers;
    int sleepers; /* threads in guard_wait */
    bool writing;
} rw_lock;

#define LOCK_INITIALIZER                                                                           \
    { .guard = GUARD_INITIALIZER }

void lock_init(rw_lock *lock);
void lock_destroy(rw_lock *lock);

/* Takes the lock if that needs no wait, even ahead of waiting writers. */
bool lock_try(rw_lock *lock, access_mode mode);

/* Waits for the lock, and gives up if `patient`, asked every so often, returns false. */
bool lock_wait(rw_lock *lock, access_mode mode, bool (*patient)(void *context), void *context);

/* Turns the writer into a reader, with no other writer in between. */
void lock_downgrade(rw_lock *lock);

void lock_release(rw_lock *lock);

#endif
