/* Matrices of costs between two lists of places. */
#include "io/write/formats.h"

wf_status wf_write_matrix(const wf_dataset *dataset, const char *path, const wf_places *from,
                          const wf_places *to, const double *costs, wf_error *error) {
    const wf_output_format *format = NULL;
    wf_output *output = NULL;
    WF_TRY(wf_find_output_format(dataset, path, WF_OUTPUT_MATRIX, &format, error));
    WF_TRY(wf_output_open(dataset, path, &output, error));
    wf_status status = format->matrix(wf_output_stream(output), from, to, costs, error);
    return wf_end_output(output, status, error);
}
