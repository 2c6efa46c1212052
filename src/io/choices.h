/* Choices: the entries of a user's wf_read_options, and which of them a file has had a use for. */
#ifndef WF_IO_CHOICES_H
#define WF_IO_CHOICES_H

#include "io/text/roles.h"

#include <wayfield/io.h>

typedef enum wf_choice_kind {
    WF_CHOICE_COLUMN,
    WF_CHOICE_LAYER,
    WF_CHOICE_BAND,
    WF_CHOICE_ENCODING,
} wf_choice_kind;

typedef struct wf_choice {
    wf_choice_kind kind;
    char *text;        /* as given */
    char *file;        /* the one file that it holds for, or NULL */
    wf_role role;      /* of a column */
    const char *value; /* the end of `text` */
    bool used;
} wf_choice;

/* Those for one file come before those for all. */
typedef struct wf_choices {
    wf_choice *items;
    size_t count;
    size_t capacity;
    double snap;
} wf_choices;

/* Free the choices even after a failure. */
wf_status wf_choices_parse(wf_choices *choices, const wf_read_options *options, wf_error *error);
void wf_choices_free(wf_choices *choices);

/* The first choice of this kind that holds for a file, or the next `after` one; NULL at the end.
 * `choices` may be NULL. */
wf_choice *wf_next_choice(const wf_choices *choices, wf_choice_kind kind, const char *path,
                          const wf_choice *after);

/* Refuses the first choice that is not used. */
wf_status wf_check_used(const wf_choices *choices, wf_error *error);

typedef struct wf_option_text {
    char text[112];
} wf_option_text;

/* The option that gives a role to the column `title`, as a user would type it. */
wf_option_text wf_column_option(wf_role role, const char *title);

#endif
