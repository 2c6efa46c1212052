/* All memory comes from the caller's allocator, and goes back to it. */
#include "scenario.h"

#include <stdatomic.h>

/* Blocks start this far into the C library's, so that neither can free one of the other's. */
enum { LEAD = 32 };

typedef struct counts {
    atomic_long made;
    atomic_long held;
} counts;

static void *allocate(void *context, size_t size) {
    counts *blocks = context;
    assert_true(size > 0);
    blocks->made++;
    blocks->held++;
    char *block = malloc(LEAD + size);
    return block + LEAD;
}

static void *reallocate(void *context, void *memory, size_t size) {
    (void)context;
    char *block = realloc((char *)memory - LEAD, LEAD + size);
    return block + LEAD;
}

static void release(void *context, void *memory) {
    ((counts *)context)->held--;
    free((char *)memory - LEAD);
}

static void site_on_a_large_grid(void) {
    wf_map *grid = NULL;
    wf_siting *siting = NULL;
    const wf_node farms[] = {0, 700, 300000, 480000};
    wf_site_options options = wf_site_defaults();
    options.barns = 2;
    assert_int_equal(wf_grid_create(700, 700, NULL, &grid, NULL), WF_OK);
    assert_int_equal(wf_site(grid, &(wf_farms){4, farms, NULL}, &options, &siting, NULL), WF_OK);
    wf_siting_free(siting);
    wf_map_free(grid);
}

static void every_block_comes_from_the_allocator_and_goes_back(void **state) {
    (void)state;
    counts blocks = {0};
    const wf_allocator counting = {allocate, reallocate, release, &blocks};
    wf_set_allocator(&counting);
    assert_ptr_equal(wf_get_allocator(), &counting);
    for (int round = 0; round < 40; round++) {
        seed((uint64_t)round);
        play_replanning(40, 5, round % 2);
        play_field(40, 3);
    }
    site_on_a_large_grid();
    wf_set_allocator(NULL);
    assert_true(blocks.made > 1000);
    assert_int_equal(blocks.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_block_comes_from_the_allocator_and_goes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
