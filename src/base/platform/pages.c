/* Linux's transparent huge pages. */
#include "base/platform/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { PAGE = 4096 };

void *wf_prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (memory && bytes >= WF_HUGE_PAGE) {
        /* Whole pages, so that a mapping stays in one piece and realloc can still move it. */
        size_t lead = (uintptr_t)memory % PAGE;
        (void)madvise((char *)memory - lead, bytes + lead, MADV_HUGEPAGE);
    }
#else
    (void)bytes;
#endif
    return memory;
}

void *wf_allocate_huge_pages(size_t bytes) {
    size_t rounded = (bytes + WF_HUGE_PAGE - 1) / WF_HUGE_PAGE * WF_HUGE_PAGE;
    return wf_prefer_huge_pages(aligned_alloc(WF_HUGE_PAGE, rounded), rounded);
}

void wf_return_free_pages(void) {
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}
