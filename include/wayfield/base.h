/* Statuses, errors and progress, and the rules that hold for every function:
 *
 * - A function that can fail returns a wf_status and takes a wf_error last, which may be NULL.
 *   After a failure its objects are still usable, and an object it was to create is NULL.
 * - Arguments are copied or only read during the call, unless the function says otherwise.
 * - Options come from a wf_*_defaults function. NULL options mean the defaults.
 * - Any number of threads may read one map. An edit needs the map to itself. Every other object
 *   serves one thread at a time, and its map must outlive it.
 * - Every wf_*_free accepts NULL.
 * - The library has no global state that affects an answer, never prints and never exits. */
#ifndef WAYFIELD_BASE_H
#define WAYFIELD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WF_VERSION "0.1.0"

#ifdef __cplusplus
#define WF_API extern "C" __attribute__((visibility("default")))
#else
#define WF_API __attribute__((visibility("default")))
#endif

typedef enum wf_status {
    WF_OK = 0,

    /* Answers that fall short of what was asked. They leave the wf_error alone. */
    WF_PARTIAL,       /* the route ends as near the goal as it can */
    WF_NO_PATH,       /* there is no route, or none within the cost limit */
    WF_START_BLOCKED, /* the start is a wall */
    WF_GOAL_BLOCKED,  /* every goal is a wall */
    WF_OUT_OF_BUDGET, /* the work budget ran out; the search can go on */
    WF_INFEASIBLE,    /* no siting serves every farm */
    WF_INTERRUPTED,   /* a monitor asked to stop */

    /* Errors. The wf_error names the cause and its place. */
    WF_INVALID,     /* a bad argument or malformed input */
    WF_UNSUPPORTED, /* this algorithm, map or build cannot do that */
    WF_TOO_LARGE,   /* past a stated limit */
    WF_NO_MEMORY,
    WF_IO_ERROR, /* a file could not be read or written */
} wf_status;

typedef struct wf_error {
    char text[512];
} wf_error;

/* Whether a status is an error rather than an answer. */
static inline bool wf_failed(wf_status status) {
    return status >= WF_INVALID;
}

/* A status as a static lower-case word: "ok", "no_path", "out_of_budget" and so on. */
WF_API const char *wf_status_name(wf_status status);

/* A place on a map: y * width + x on a grid, an index from 0 on a graph. */
typedef uint32_t wf_node;
#define WF_NO_NODE UINT32_MAX

/* Which way travel runs, relative to a field's sources or to the barns of a siting. */
typedef enum wf_direction { WF_FROM, WF_TO } wf_direction;

typedef struct wf_progress {
    double done;  /* work finished, in the units of total */
    double total; /* 0 when unknown */
    double gap;   /* siting: the present gap as a fraction; otherwise NaN */
} wf_progress;

/* Watches long work. `report` runs on the calling thread, at most a few hundred times a second,
 * and returns false to stop the work. A zeroed monitor watches nothing. */
typedef struct wf_monitor {
    bool (*report)(void *context, const wf_progress *progress);
    void *context;
} wf_monitor;

/* Where Wayfield's own memory comes from, in place of malloc, realloc and free. The functions may
 * be called from any thread that works for a call. Sizes are never 0, and `memory` is never NULL.
 */
typedef struct wf_allocator {
    void *(*allocate)(void *context, size_t size); /* aligned as by malloc, or NULL */
    void *(*reallocate)(void *context, void *memory, size_t size); /* NULL leaves it as it was */
    void (*release)(void *context, void *memory);
    void *context;
} wf_allocator;

/* Sets the allocator of the whole process, or with NULL the C library's. Call it while no object
 * of Wayfield's exists. The struct is not copied, and must last until the last one is freed. Other
 * libraries, such as GDAL, keep their own allocators, and what is documented for free() comes from
 * malloc. */
WF_API void wf_set_allocator(const wf_allocator *allocator);
WF_API const wf_allocator *wf_get_allocator(void);

/* The vector instructions in use. Every level gives identical results. */
typedef enum wf_cpu { WF_CPU_BEST, WF_CPU_BASELINE, WF_CPU_AVX2, WF_CPU_AVX512 } wf_cpu;

/* The highest level that this processor runs; never WF_CPU_BEST. */
WF_API wf_cpu wf_cpu_best(void);

/* A level as a static word: "best", "baseline", "avx2" or "avx512". */
WF_API const char *wf_cpu_name(wf_cpu cpu);

#endif
