/* Reporting one route, for `path` and for each plan of `replan`. */
#ifndef CLI_OUTPUT_ANSWER_H
#define CLI_OUTPUT_ANSWER_H

#include "output/drawing.h"
#include "output/json.h"
#include "output/print.h"

typedef struct answer {
    wf_node start; /* as asked for, before any snapping */
    const wf_node *goals;
    size_t goal_count;
    double start_moved; /* onto a street, or NaN */
    const double *goals_moved;
    wf_route route;
    double seconds;

    /* For drawings; each may be zero. */
    const uint8_t *explored;
    const uint8_t *closed;
    wf_line earlier;
} answer;

/* Writes --out and --picture. */
void save_answer(const workspace *work, const answer *result);

/* All but the path, which print_json adds. */
json_t *answer_json(const workspace *work, const answer *result);
void print_answer(const workspace *work, const answer *result);

int answer_exit_status(const answer *result);

#endif
