/* What must hold of every study, and the loop that tries it on seeded ones. A failure prints its
 * seed and its request; `WAYFIELD_SEED=N program 'test name or pattern'` runs that one alone. */
#ifndef TESTS_PROPERTIES_H
#define TESTS_PROPERTIES_H

#include "brute.h"

/* Draws a study from each of `rounds(usual)` seeds, checks it and frees it. */
void for_each_study(int usual, study *(*draw)(void), void (*check)(study *given));

/* Has a failure print the request as it is now. */
void note_request(const study *given);

void check_proof(study *given);
void check_loose_gaps(study *given);
void check_early_stops(study *given);
void check_thread_counts(study *given);
void check_failing_allocations(study *given);

int report_failed_study(void **state);
#define seeded_test(test) cmocka_unit_test_teardown(test, report_failed_study)

/* Keeps the tests that the program's argument names, if it has one. */
void choose_tests(int argc, char **argv);

#endif
