/* What must hold of every study, and the loop that tries it on seeded ones. */
#include "properties.h"

#include "failing.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Written before each call, so that it can be printed when an assertion of the library aborts. */
static char request[1024];
static size_t request_length;
static int present_seed;

static void print_request(void) {
    if (write(STDERR_FILENO, request, request_length) < 0) {
        _exit(EXIT_FAILURE);
    }
}

static void report_signal(int number) {
    print_request();
    _exit(128 + number);
}

int report_failed_study(void **state) {
    (void)state;
    fail_allocation(-1);
    print_request();
    request_length = 0;
    return 0;
}

void choose_tests(int argc, char **argv) {
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    (void)signal(SIGABRT, report_signal);
    (void)signal(SIGTERM, report_signal);
}

static const char *if_given(const void *array, const char *words) {
    return array ? words : "";
}

void note_request(const study *given) {
    const char *const objectives[] = {"sum", "max", "cover", "fewest"};
    const char *const maps[] = {
        [WF_GRID] = "grid", [WF_GRAPH] = "graph", [WF_POINTS] = "point set"};
    const char *const cut_off[] = {"serve", "skip", "refuse"};
    const wf_site_options *options = &given->options;
    request_length = (size_t)snprintf(
        request, sizeof request,
        "WAYFIELD_SEED=%d: %s, %s of %zu nodes, %zu farms%s, %zu candidates, %zu existing, "
        "barns %td, within %g, share %g, capacity %g%s%s%s, opening cost %g%s, %s the cut off, "
        "gap %g, time limit %g%s, threads %d\n",
        present_seed, objectives[options->objective],
        given->map ? maps[wf_map_describe(given->map).kind] : "matrix", given->site_count,
        given->farm_count, given->every_node ? " (every node)" : "", candidate_count(given),
        options->existing_count, (ptrdiff_t)options->barns, options->within, options->share,
        options->capacity, if_given(options->capacities, " or the node's"),
        if_given(options->existing_capacities, " or the existing barn's"),
        if_given(options->loads, " with loads"), options->opening_cost,
        if_given(options->opening_costs, " or the node's"), cut_off[options->cut_off], options->gap,
        options->time_limit, if_given(options->monitor.context, ", a monitor"), options->threads);
}

void for_each_study(int usual, study *(*draw)(void), void (*check)(study *given)) {
    const char *only = getenv("WAYFIELD_SEED"); // NOLINT(concurrency-mt-unsafe)
    int first = only ? (int)strtol(only, NULL, 10) : 0;
    int end = only ? first + 1 : rounds(usual);
    for (present_seed = first; present_seed < end; present_seed++) {
        seed(present_seed);
        study *given = draw();
        note_request(given);
        check(given);
        request_length = 0;
        free_study(given);
    }
}

/* Only a search that was told to stop may have no answer. */
static void check_against(study *given, double best) {
    note_request(given);
    wf_siting *siting = NULL;
    wf_status status = solve(given, &siting);
    if (status == WF_INTERRUPTED && given->options.monitor.report) {
        assert_null(siting);
        return;
    }
    check_siting(given, status, siting, best);
    assert_true(!siting->stopped || given->options.monitor.report ||
                given->options.time_limit == 0);
    wf_siting_free(siting);
}

void check_proof(study *given) {
    given->options.gap = 0;
    check_against(given, best_total(given));
}

void check_loose_gaps(study *given) {
    double best = best_total(given);
    const double gaps[] = {NAN, 0.02, 0.3};
    for (size_t k = 0; k < sizeof gaps / sizeof *gaps; k++) {
        given->options.gap = gaps[k];
        check_against(given, best);
    }
}

/* Stops at the first answer, and keeps the gap that it was told. */
static bool await_answer(void *context, const wf_progress *progress) {
    *(double *)context = progress->gap;
    return isnan(progress->gap);
}

static bool count_down(void *context, const wf_progress *progress) {
    (void)progress;
    return --*(int *)context > 0;
}

void check_early_stops(study *given) {
    double best = best_total(given);
    double gap = NAN;
    int reports = 1 + below(4);
    given->options.gap = 0;
    given->options.monitor = (wf_monitor){await_answer, &gap};
    check_against(given, best);
    assert_true(isnan(gap) || (gap >= 0 && gap <= 1));
    given->options.monitor = (wf_monitor){count_down, &reports};
    check_against(given, best);
    given->options.monitor = (wf_monitor){0};
    given->options.time_limit = 0;
    check_against(given, best);
}

void check_thread_counts(study *given) {
    wf_siting *alone = NULL;
    wf_status status = solve(given, &alone);
    assert_false(wf_failed(status));
    for (given->options.threads = 2; given->options.threads <= 3; given->options.threads++) {
        note_request(given);
        wf_siting *together = NULL;
        assert_int_equal(solve(given, &together), status);
        check_same(alone, together);
        wf_siting_free(together);
    }
    wf_siting_free(alone);
}

/* Fails each of the first allocations, and then a thinning sample of the later ones. */
void check_failing_allocations(study *given) {
    wf_siting *expected = NULL;
    wf_status usual = solve(given, &expected);
    assert_false(wf_failed(usual));
    for (long count = 0;; count += 1 + count / 400) {
        wf_siting *siting = NULL;
        fail_allocation(count);
        wf_status status = solve(given, &siting);
        bool failed = allocation_failed();
        fail_allocation(-1);
        assert_int_equal(status, failed ? WF_NO_MEMORY : usual);
        if (!failed) {
            check_same(siting, expected);
            wf_siting_free(siting);
            break;
        }
        assert_null(siting);
    }
    wf_siting_free(expected);
}
