/* Huge pages, which save the cost of faulting in small ones. A system may ignore the advice. */
#ifndef WF_BASE_PLATFORM_PAGES_H
#define WF_BASE_PLATFORM_PAGES_H

#include <stddef.h>

enum { WF_HUGE_PAGE = 2 << 20 };

/* Asks for huge pages under a block of the C library's, if it is not NULL. Returns the block. */
void *wf_prefer_huge_pages(void *memory, size_t bytes);

/* A block of whole huge pages, for realloc and free. NULL when memory runs out. */
void *wf_allocate_huge_pages(size_t bytes);

/* The C library keeps freed blocks for later, even beside a new one that is too large for them. */
void wf_return_free_pages(void);

#endif
