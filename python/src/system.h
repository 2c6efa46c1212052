/* What the binding needs of the operating system: threads, the clock and the process. */
#ifndef WF_PYTHON_SYSTEM_H
#define WF_PYTHON_SYSTEM_H

#include <pthread.h>

/* A mutex, and the condition that threads wait for under it. */
typedef struct guard {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} guard;

#define GUARD_INITIALIZER                                                                          \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }

void guard_destroy(guard *guarded);
void guard_enter(guard *guarded);
void guard_leave(guard *guarded);

/* Both from inside the guard. A wait may also end early, for no reason. */
void guard_wait(guard *guarded, double seconds);
void guard_wake_all(guard *guarded);

/* Seconds on a clock that never goes back. */
double now(void);

long process_id(void);

/* Runs a function. If the thread is ended meanwhile, it waits for the end of the process instead,
 * and so keeps its stack. */
void run_keeping_stack(void (*function)(void *context), void *context);

#endif
