/* What the writers share: the end of an output, its sidecars, and users' text. */
#ifndef WF_IO_WRITE_OUTPUT_H
#define WF_IO_WRITE_OUTPUT_H

#include "io/dataset.h"

/* As wf_name_file. As an output, "-" is a name like any other. */
wf_status wf_name_output(wf_status status, const char *path, wf_error *error);

/* Refuses a name under which no file may be written. */
wf_status wf_check_place(const wf_dataset *dataset, const char *path, wf_error *error);

/* Commits the output after WF_OK. Otherwise discards it, and names it in the error. */
wf_status wf_end_output(wf_output *output, wf_status status, wf_error *error);

/* A file that other programs keep beside an output, and would believe of a new one. */
typedef struct wf_sidecar {
    const char *ending;
    bool instead; /* of the output's own ending, rather than after it */
} wf_sidecar;

/* Removes those that there are, unless they are inputs. */
wf_status wf_remove_sidecars(const wf_dataset *dataset, const char *path,
                             const wf_sidecar *sidecars, size_t count, wf_error *error);

/* Whether wf_put_csv_text would write it as it is. */
bool wf_is_plain_csv_text(const char *text);

/* Write a user's text so that it stays text: no formula in a spreadsheet, a string in JSON. */
void wf_put_csv_text(FILE *stream, const char *text);
void wf_put_json_text(FILE *stream, const char *text);

#endif
