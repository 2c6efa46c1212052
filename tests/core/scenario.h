/* A random story of edits and moves, followed by replanners and a field that are checked against
 * the reference at every turn. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "model.h"

/* Play from the present seed, on a map whose sides are at most `side`. The first gives the number
 * of plans that it checked; its options are partial routes, snapping and cost limits. */
long play_replanning(int side, int turns, bool with_options);
void play_field(int side, int turns);

#endif
