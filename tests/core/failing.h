/* An allocator that fails on demand, for programs linked with wayfield_failing. */
#ifndef TESTS_FAILING_H
#define TESTS_FAILING_H

#include <stdbool.h>

/* Lets `count` allocations succeed and fails the next one. Below 0, none fails. */
void fail_allocation(long count);

/* Whether that allocation has come. */
bool allocation_failed(void);

#endif
