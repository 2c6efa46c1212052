/* The nodes under points, lines and polygons, against plain geometry. */
#include "scratch.h"

enum { WIDTH = 13, HEIGHT = 9, CELLS = WIDTH * HEIGHT, ROUNDS = 3000 };

typedef struct board {
    wf_map *map;
    wf_dataset *dataset;
    const wf_frame *frame;
} board;

/* North up, turned, and none. */
static const wf_frame frames[] = {{.transform = {500, 10, 0, 900, 0, -20}},
                                  {.transform = {-7, 3, 4, 11, 4, -3}}};

static board open_board(const wf_frame *frame) {
    board made = {.frame = frame};
    assert_done(wf_grid_create(WIDTH, HEIGHT, NULL, &made.map, &last_error));
    assert_done(wf_dataset_wrap(made.map, frame, NULL, &made.dataset, &last_error));
    return made;
}

static board board_for(int round) {
    return open_board(round % 3 < 2 ? &frames[round % 3] : NULL);
}

static void close_board(board *on) {
    wf_dataset_free(on->dataset);
    wf_map_free(on->map);
}

static unsigned next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33);
}

/* An offset from the grid's corner, in steps of 1 / `parts` of a cell, up to `beyond` outside. */
static wf_position random_offset(unsigned parts, unsigned beyond) {
    double x = next_random() % ((WIDTH + 2 * beyond) * parts);
    double y = next_random() % ((HEIGHT + 2 * beyond) * parts);
    return (wf_position){x / parts - beyond, y / parts - beyond};
}

/* Covers the board with one feature whose positions are offsets. False if it misses. */
static bool cover(const board *on, const wf_position *offsets, const wf_part *parts, size_t count,
                  bool *covered) {
    wf_position positions[16];
    for (size_t i = 0; i < parts[count - 1].first + parts[count - 1].count; i++) {
        wf_position at = offsets[i];
        positions[i] = (wf_position){at.x - 0.5, at.y - 0.5};
        if (on->frame) {
            const double *t = on->frame->transform;
            positions[i] =
                (wf_position){t[0] + at.x * t[1] + at.y * t[2], t[3] + at.x * t[4] + at.y * t[5]};
        }
    }
    wf_sources *sources = NULL;
    wf_shapes shapes = {positions, parts, count, 1, NULL};
    memset(covered, 0, CELLS);
    if (wf_shapes_cover(on->dataset, &shapes, &sources, &last_error)) {
        assert_non_null(strstr(last_error.text, "misses the map"));
        return false;
    }
    for (size_t i = 0; i < sources->count; i++) {
        assert_true(sources->nodes[i] < CELLS && (!i || sources->nodes[i] > sources->nodes[i - 1]));
        covered[sources->nodes[i]] = true;
    }
    wf_sources_free(sources);
    return true;
}

/* Whether a segment meets a cell that has been grown by `extra` on every side. */
static bool meets(wf_position a, wf_position b, int cell, double extra) {
    int row = cell / WIDTH;
    double x = cell % WIDTH + 0.5;
    double y = row + 0.5;
    double half = 0.5 + extra;
    double off_line = fabs((x - a.x) * (b.y - a.y) - (y - a.y) * (b.x - a.x));
    return fmin(a.x, b.x) <= x + half && fmax(a.x, b.x) >= x - half && fmin(a.y, b.y) <= y + half &&
           fmax(a.y, b.y) >= y - half && off_line <= half * (fabs(b.x - a.x) + fabs(b.y - a.y));
}

static int count_pieces(const bool *covered) {
    int labels[CELLS];
    int pieces = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        labels[cell] = cell;
        pieces += covered[cell];
        int before[] = {cell % WIDTH ? cell - 1 : -1, cell - WIDTH};
        for (size_t i = 0; i < COUNT(before); i++) {
            if (!covered[cell] || before[i] < 0 || !covered[before[i]]) {
                continue;
            }
            int old = labels[before[i]];
            pieces -= old != cell;
            for (int other = 0; other < cell; other++) {
                labels[other] = labels[other] == old ? cell : labels[other];
            }
        }
    }
    return pieces;
}

/* Ends at halves of cells make many lines run through corners and along borders. */
static void lines_are_joined_side_to_side_whichever_way_they_run(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        board on = board_for(round);
        unsigned parts = round % 2 ? 2 : 997;
        wf_position a = random_offset(parts, 4);
        wf_position b = random_offset(parts, 4);
        bool covered[CELLS];
        bool backwards[CELLS];
        const wf_part line = {WF_PART_LINE, 0, 0, 2};
        bool hit = cover(&on, (wf_position[]){a, b}, &line, 1, covered);
        cover(&on, (wf_position[]){b, a}, &line, 1, backwards);
        assert_memory_equal(covered, backwards, CELLS);
        assert_int_equal(count_pieces(covered), hit);
        for (int cell = 0; cell < CELLS; cell++) {
            assert_true(covered[cell] ? meets(a, b, cell, 1e-6) : !meets(a, b, cell, -1e-6));
        }
        close_board(&on);
    }
}

static bool holds(const wf_position *ring, size_t count, double x, double y) {
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        wf_position a = ring[i];
        wf_position b = ring[(i + 1) % count];
        inside ^= (a.y > y) != (b.y > y) && x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    return inside;
}

static void polygons_cover_the_centres_that_they_hold(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        board on = board_for(round);
        wf_position corners[10];
        for (size_t i = 0; i < COUNT(corners); i++) {
            corners[i] = random_offset(9973, 4);
        }
        const wf_part rings[] = {{WF_PART_SHELL, 0, 0, 7}, {WF_PART_HOLE, 0, 7, 3}};
        bool covered[CELLS];
        assert_true(cover(&on, corners, rings, 2, covered));
        for (int cell = 0; cell < CELLS; cell++) {
            int row = cell / WIDTH;
            double x = cell % WIDTH + 0.5;
            assert_int_equal(covered[cell], holds(corners, 7, x, row + 0.5) !=
                                                holds(corners + 7, 3, x, row + 0.5));
        }
        close_board(&on);
    }
}

/* The covered nodes, each with its feature, as text. It lasts until the next call. */
static const char *listed(const wf_dataset *dataset, const wf_shapes *shapes) {
    static char text[512];
    wf_sources *sources = NULL;
    if (wf_shapes_cover(dataset, shapes, &sources, &last_error)) {
        assert_null(sources);
        return last_error.text;
    }
    FILE *out = fmemopen(text, sizeof text, "w");
    for (size_t i = 0; i < sources->count; i++) {
        fprintf(out, "%u:%u ", sources->features[i], sources->nodes[i]);
    }
    fprintf(out, "missed %zu", sources->missed);
    (void)fclose(out);
    wf_sources_free(sources);
    return text;
}

static void neighbours_share_no_centre_and_specks_take_a_cell(void **state) {
    (void)state;
    board on = open_board(NULL);
    const wf_position positions[] = {{0, 0},    {2, 0},  {2, 1},    {0, 1},     {2, 0},     {3, 0},
                                     {3, 1},    {2, 1},  {5.1, 0},  {5.2, 0.1}, {5.2, 0.2}, {-9, 0},
                                     {-0.3, 0}, {-9, 5}, {1e50, 3}, {11, 3}};
    const wf_part parts[] = {{WF_PART_SHELL, 0, 0, 4}, {WF_PART_SHELL, 1, 4, 4},
                             {WF_PART_SHELL, 2, 8, 3}, {WF_PART_SHELL, 3, 11, 3},
                             {WF_PART_LINE, 5, 14, 2}, {WF_PART_POINT, 5, 15, 1}};
    assert_string_equal(listed(on.dataset, &(wf_shapes){positions, parts, 6, 6, NULL}),
                        "0:0 0:1 1:2 2:5 5:50 5:51 missed 2");
    close_board(&on);
}

static void longitudes_go_round_the_globe(void **state) {
    (void)state;
    board on = open_board(&(wf_frame){{0, 360 / (double)WIDTH, 0, 90, 0, -20}, .degrees = true});
    const wf_position positions[] = {{-30, 80}, {30, 80},  {-20, 70}, {20, 70},
                                     {20, 50},  {-20, 50}, {-1, 40}};
    const wf_part parts[] = {
        {WF_PART_LINE, 0, 0, 2}, {WF_PART_SHELL, 1, 2, 4}, {WF_PART_POINT, 2, 6, 1}};
    assert_string_equal(listed(on.dataset, &(wf_shapes){positions, parts, 3, 3, NULL}),
                        "0:0 0:1 0:11 0:12 1:13 1:25 2:38 missed 0");
    close_board(&on);
}

static void graphs_take_points_and_polygons(void **state) {
    (void)state;
    wf_dataset *dataset = load_text("x,y\n0,0\n4,0\n4,4\n2,2\n", NULL);
    const wf_position positions[] = {{-1, -1}, {5, -1}, {5, 7}, {3, -0.5}, {4.5, -0.5}, {4, 1}};
    const wf_part parts[] = {{WF_PART_SHELL, 0, 0, 3},
                             {WF_PART_HOLE, 0, 3, 3},
                             {WF_PART_POINT, 1, 5, 1},
                             {WF_PART_LINE, 2, 0, 2}};
    assert_string_equal(listed(dataset, &(wf_shapes){positions, parts, 3, 2, NULL}),
                        "0:0 0:2 0:3 1:1 missed 0");
    assert_non_null(
        strstr(listed(dataset, &(wf_shapes){positions, parts, 4, 3, NULL}), "feature 3 is a line"));
    wf_dataset_free(dataset);
}

static void unsound_shapes_are_refused(void **state) {
    (void)state;
    static const wf_position positions[] = {{1, 1}, {NAN, 0}, {40, 50}, {60, 70}, {1.5, 1}};
    static const struct {
        wf_part parts[2];
        size_t count;
        const char *words;
    } cases[] = {
        {{{WF_PART_POINT, 0, 0, 1}}, 0, "no feature has a geometry"},
        {{{WF_PART_LINE, 0, 0, 2}}, 1, "feature 1: a position is not finite"},
        {{{WF_PART_LINE, 0, 0, 0}}, 1, "a part has no position"},
        {{{WF_PART_POINT, 2, 0, 1}}, 1, "past the count"},
        {{{WF_PART_POINT, 1, 0, 1}, {WF_PART_POINT, 0, 0, 1}}, 2, "out of order"},
        {{{WF_PART_LINE, 0, 2, 2}, {WF_PART_HOLE, 0, 2, 2}}, 2, "a hole has no shell"},
        {{{WF_PART_POINT, 0, 4, 1}}, 1, "1.5,1 is no cell"},
        {{{WF_PART_LINE, 0, 2, 2}},
         1,
         "it has x from 40 to 60 and y from 50 to 70; the map has 13 x 9 cells, x from 0 to 12"},
    };
    board on = open_board(NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        wf_shapes shapes = {positions, cases[i].parts, cases[i].count, 2, NULL};
        assert_non_null(strstr(listed(on.dataset, &shapes), cases[i].words));
    }
    close_board(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_joined_side_to_side_whichever_way_they_run),
        cmocka_unit_test(polygons_cover_the_centres_that_they_hold),
        cmocka_unit_test(neighbours_share_no_centre_and_specks_take_a_cell),
        cmocka_unit_test(longitudes_go_round_the_globe),
        cmocka_unit_test(graphs_take_points_and_polygons),
        cmocka_unit_test(unsound_shapes_are_refused),
    };
    return run_in_scratch(tests);
}
