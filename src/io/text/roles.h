/* Roles: what a column of a table, or a field of a layer, stands for, and the names it goes by. */
#ifndef WF_IO_TEXT_ROLES_H
#define WF_IO_TEXT_ROLES_H

#include "io/text/words.h"

/* Each y follows its x. */
typedef enum wf_role {
    WF_ROLE_X,
    WF_ROLE_Y,
    WF_ROLE_LON,
    WF_ROLE_LAT,
    WF_ROLE_COLUMN,
    WF_ROLE_ROW,
    WF_ROLE_GEOMETRY,
    WF_ROLE_NODE,
    WF_ROLE_ID,
    WF_ROLE_WEIGHT,
    WF_ROLE_LOAD,
    WF_ROLE_CAPACITY,
    WF_ROLE_OPENING_COST,
    WF_ROLE_START_COST,
    WF_ROLE_START_X,
    WF_ROLE_START_Y,
    WF_ROLE_GOAL_X,
    WF_ROLE_GOAL_Y,
    WF_ROLE_FROM,
    WF_ROLE_TO,
    WF_ROLE_COST,
    WF_ROLE_REVERSE_COST,
    WF_ROLE_DIRECTED,
    WF_ROLE_TWO_WAY, /* the opposite of WF_ROLE_DIRECTED */
    WF_ROLE_TYPE,    /* Gephi's, if it holds "Directed" or "Undirected" */
    WF_ROLE_CLASS,
    WF_ROLE_SPEED,
    WF_ROLE_GRADE,
    WF_ROLE_DEGREES,
    WF_ROLE_FACTOR,
    WF_ROLES,
} wf_role;

/* A set of roles has a bit for each. */
#define WF_ROLE(name) (1U << WF_ROLE_##name)

static inline bool wf_role_in(unsigned set, wf_role role) {
    return (set >> role & 1) != 0;
}

#define WF_ID_ROLES (WF_ROLE(NODE) | WF_ROLE(ID) | WF_ROLE(FROM) | WF_ROLE(TO))
#define WF_TERM_ROLES (WF_ROLE(LOAD) | WF_ROLE(CAPACITY) | WF_ROLE(OPENING_COST))
#define WF_DIRECTION_ROLES (WF_ROLE(DIRECTED) | WF_ROLE(TWO_WAY) | WF_ROLE(TYPE))
#define WF_NUMBER_ROLES (~(WF_ID_ROLES | WF_DIRECTION_ROLES | WF_ROLE(GEOMETRY) | WF_ROLE(CLASS)))

/* As --column spells it. */
const char *wf_role_name(wf_role role);

/* A column's title in lower case, without punctuation and without a unit in brackets. */
typedef struct wf_column_name {
    wf_short_text whole;
    wf_short_text stem; /* without a last word that is a unit, as in "weight_kg"; else "" */
    size_t last_word;   /* where that starts in `whole` */
} wf_column_name;

wf_column_name wf_plain_name(const char *title);

/* Lower for a better name of the role; negative if it is none of its names. */
int wf_role_rank(wf_role role, const wf_column_name *name);

/* The same among other plain names, which are separated by spaces. */
int wf_name_rank(const char *names, const wf_column_name *name);

/* The names of WF_ROLE_FROM and WF_ROLE_TO that go together in each style, counted from 0. False
 * past the last. */
bool wf_names_of_ends(int style, const char **from, const char **to);

/* Whether a name is that of an index, an id or a coordinate, and so of no weight or cost. */
bool wf_names_no_amount(const wf_column_name *name);

bool wf_is_unit(const char *word);

#endif
