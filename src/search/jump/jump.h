/* When jump point search is the engine to choose. */
#ifndef WF_SEARCH_JUMP_JUMP_H
#define WF_SEARCH_JUMP_JUMP_H

#include "search/engine.h"

/* Each goal is checked at every jump point near it, so with more than this tiles are faster. */
enum { WF_MOST_JUMP_GOALS = 16 };

/* Whether it is likely to beat tiles on a grid that it serves. */
bool wf_jump_suits(const wf_grid *grid);

#endif
