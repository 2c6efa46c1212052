/* What the writers share. */
#ifndef WF_IO_WRITE_OUTPUT_H
#define WF_IO_WRITE_OUTPUT_H

#include "io/dataset.h"

typedef enum wf_ending { WF_CSV, WF_NPY, WF_GEOTIFF, WF_GEOJSON } wf_ending;

/* Finds the format that the name asks for, and opens the output if the map can be written so. */
wf_status wf_begin_output(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                          wf_ending *ending, wf_output **output, wf_error *error);

/* Commits the output after WF_OK. Otherwise discards it, and names it in the error. */
wf_status wf_end_output(wf_output *output, wf_status status, wf_error *error);

/* The same for a GeoTIFF. What a GIS kept beside the old file describes that one, and goes. The new
 * one's `sidecar`, if it is not NULL, takes its place. */
wf_status wf_end_geotiff(const wf_dataset *dataset, const char *path, wf_output *output,
                         const char *sidecar, wf_status status, wf_error *error);

/* Write a user's text so that it stays text: no formula in a spreadsheet, a string in JSON. */
void wf_put_csv_text(FILE *stream, const char *text);
void wf_put_json_text(FILE *stream, const char *text);

#endif
