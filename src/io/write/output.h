/* What the writers share: the end of an output, and users' text. */
#ifndef WF_IO_WRITE_OUTPUT_H
#define WF_IO_WRITE_OUTPUT_H

#include "io/dataset.h"

/* As wf_name_file. As an output, "-" is a name like any other. */
wf_status wf_name_output(wf_status status, const char *path, wf_error *error);

/* Refuses a name under which no file may be written. */
wf_status wf_check_place(const wf_dataset *dataset, const char *path, wf_error *error);

/* Commits the output after WF_OK. Otherwise discards it, and names it in the error. */
wf_status wf_end_output(wf_output *output, wf_status status, wf_error *error);

/* Write a user's text so that it stays text: no formula in a spreadsheet, a string in JSON. */
void wf_put_csv_text(FILE *stream, const char *text);
void wf_put_json_text(FILE *stream, const char *text);

#endif
