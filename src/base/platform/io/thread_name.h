/* The calling thread's name, which the threads that it starts inherit. Only Linux has this. */
#ifndef WF_BASE_PLATFORM_IO_THREAD_NAME_H
#define WF_BASE_PLATFORM_IO_THREAD_NAME_H

#include <sys/prctl.h>

/* `name` has room for 16 bytes. */
static inline void wf_get_thread_name(char *name) {
    prctl(PR_GET_NAME, name);
}

static inline void wf_set_thread_name(const char *name) {
    prctl(PR_SET_NAME, name);
}

#endif
