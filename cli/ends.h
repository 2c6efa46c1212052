/* The places between which a field or a matrix runs, and what walls do to them. */
#ifndef CLI_ENDS_H
#define CLI_ENDS_H

#include "output/json.h"

typedef struct ends {
    const char *noun; /* "source" or "target" */
    wf_sources all;   /* has no nodes if none were given */
    size_t blocked;   /* features of which a whole piece lies on walls */

    wf_sources *file; /* or NULL */
    bool copied;      /* the arrays of `all` are its own */
} ends;

/* The features of a file, which may be NULL, and then the points of an option. */
ends read_ends(const workspace *work, const char *noun, const char *path, const char *option,
               words points);

/* A view of places, which then move as it does. */
ends ends_at(const char *noun, const wf_places *places);

void ends_free(ends *places);

/* Snaps them, and names those that move or stay blocked. `targets` may have no nodes. */
void settle_ends(const workspace *work, ends *sources, ends *targets);

/* Adds the numbers of blocked sources and targets, where there are any. */
void put_blocked(json_t *object, const ends *sources, const ends *targets);

#endif
