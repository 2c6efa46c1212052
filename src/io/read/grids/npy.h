/* A .npy file's numbers, where they are not the cells of a grid. */
#ifndef WF_IO_READ_GRIDS_NPY_H
#define WF_IO_READ_GRIDS_NPY_H

#include "io/text/source.h"

bool wf_starts_as_npy(const wf_source *source);

/* Refuses a size that is empty or too large. */
typedef wf_status wf_size_check(size_t width, size_t height, wf_error *error);

/* Gives the numbers row after row, for the caller to free. */
wf_status wf_read_npy_numbers(wf_source *source, wf_size_check *check_size, size_t *width,
                              size_t *height, double **numbers, wf_error *error);

#endif
