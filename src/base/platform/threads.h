/* Threads, locks, conditions and running something once.
 *
 * This folder is all that Wayfield knows of the system: the rest of src/ is ISO C. The core needs
 * what is here at the top, and only the library for files links what is in io/. */
#ifndef WF_BASE_PLATFORM_THREADS_H
#define WF_BASE_PLATFORM_THREADS_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

typedef pthread_t wf_thread;
typedef pthread_mutex_t wf_mutex;
typedef pthread_cond_t wf_condition;
typedef pthread_once_t wf_once;

/* For static variables. */
#define WF_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define WF_ONCE_INITIALIZER PTHREAD_ONCE_INIT

/* False if the system gives no more threads. Callers must get by without them. */
static inline bool wf_thread_start(wf_thread *thread, void *(*run)(void *), void *argument) {
    return pthread_create(thread, NULL, run, argument) == 0;
}

static inline void wf_thread_join(wf_thread thread) {
    pthread_join(thread, NULL);
}

/* Lets another thread have the processor. */
static inline void wf_thread_yield(void) {
    sched_yield();
}

static inline void wf_mutex_init(wf_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

static inline void wf_mutex_destroy(wf_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

static inline void wf_mutex_lock(wf_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

static inline void wf_mutex_unlock(wf_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

static inline void wf_condition_init(wf_condition *condition) {
    pthread_cond_init(condition, NULL);
}

static inline void wf_condition_destroy(wf_condition *condition) {
    pthread_cond_destroy(condition);
}

/* May return without having been signalled. */
static inline void wf_condition_wait(wf_condition *condition, wf_mutex *held) {
    pthread_cond_wait(condition, held);
}

static inline void wf_condition_signal(wf_condition *condition) {
    pthread_cond_signal(condition);
}

static inline void wf_condition_broadcast(wf_condition *condition) {
    pthread_cond_broadcast(condition);
}

/* Returns once `run` has finished, on this thread or on another. */
static inline void wf_call_once(wf_once *once, void (*run)(void)) {
    pthread_once(once, run);
}

#endif
