/* What the program never asks of the drawing library: bad scenes, and memory that runs out. */
#include "failing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wayfield/draw.h>

#include <cmocka.h>

static int make_grid(void **state) {
    return wf_grid_create(3, 2, NULL, (wf_map **)state, NULL);
}

static int free_grid(void **state) {
    wf_map_free(*state);
    return 0;
}

static void assert_refused(wf_scene scene, const char *words) {
    uint8_t *png;
    size_t size;
    wf_error error;
    assert_int_equal(wf_draw_to_memory(&scene, &png, &size, &error), WF_INVALID);
    assert_null(png);
    assert_non_null(strstr(error.text, words));
}

static void a_bad_scene_is_refused_by_name(void **state) {
    const wf_node nodes[] = {0, 6};
    const wf_line line = {nodes, 2, WF_LINE_ROUTE};
    const wf_mark marks[] = {{WF_NO_NODE, WF_MARK_FARM, 1}, {0, (wf_mark_kind)99, 1}};
    assert_refused((wf_scene){0}, "needs a map");
    assert_refused((wf_scene){.map = *state, .size = WF_MAX_PICTURE_SIZE + 1}, "size");
    assert_refused((wf_scene){.map = *state, .lines = &line, .line_count = 1}, "node 6");
    assert_refused((wf_scene){.map = *state, .marks = marks, .mark_count = 1}, "has 6 nodes");
    assert_refused((wf_scene){.map = *state, .marks = marks + 1, .mark_count = 1}, "no known kind");
}

static void each_failed_allocation_is_a_status(void **state) {
    wf_scene scene = {.map = *state, .size = 30};
    long turn = 0;
    for (bool failed = true; failed; turn++) {
        uint8_t *png;
        size_t size;
        fail_allocation(turn);
        wf_status status = wf_draw_to_memory(&scene, &png, &size, NULL);
        failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : WF_OK);
        assert_int_equal(png == NULL, failed);
        free(png);
    }
    assert_true(turn > 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_scene_is_refused_by_name),
        cmocka_unit_test(each_failed_allocation_is_a_status),
    };
    return cmocka_run_group_tests(tests, make_grid, free_grid);
}
