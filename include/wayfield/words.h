/* The words by which users choose an enum's value, on the command line and in Python. Each list is
 * in the order of its enum, with | between the words. */
#ifndef WAYFIELD_WORDS_H
#define WAYFIELD_WORDS_H

#define WF_ALGORITHM_WORDS "auto|astar|dijkstra|tiles|jump|hierarchy"
#define WF_COORDS_WORDS "auto|cell|world|lonlat"
#define WF_CORNERS_WORDS "never|one|always"
#define WF_CPU_WORDS "best|baseline|avx2|avx512"
#define WF_CUT_OFF_WORDS "serve|skip"
#define WF_DIRECTION_WORDS "from|to"
#define WF_OBJECTIVE_WORDS "sum|max|cover|fewest"
#define WF_REPLAN_ALGORITHM_WORDS "auto|lpa|fresh|hierarchy"
#define WF_SHAPE_WORDS "cells|turns|smooth"
#define WF_SLOPE_WORDS "none|tobler|langmuir"
#define WF_STEP_WORDS "mean|enter"
#define WF_TRAVEL_WORDS "none|car|bike|foot"
#define WF_WRAP_WORDS "auto|none|x|y|xy"

#endif
