/* The caller's allocator. It has a file of its own so that it exists once: the shared library for
 * files has its own copy of memory.c, which asks the core's. */
#include <wayfield/base.h>

static const wf_allocator *chosen;

void wf_set_allocator(const wf_allocator *allocator) {
    chosen = allocator;
}

const wf_allocator *wf_get_allocator(void) {
    return chosen;
}
