/* Rasters as text, in the forms of ESRI and of GRASS: a header, then a stream of values. */
#ifndef WF_IO_READ_GRIDS_ASCII_H
#define WF_IO_READ_GRIDS_ASCII_H

#include "io/read/grids/cells.h"

/* What either header says. */
typedef struct wf_ascii_header {
    const char *kind;
    double columns;
    double rows;
    double transform[6];
    bool degrees;     /* the extent is known to be in degrees */
    double no_data;   /* or NaN */
    const char *null; /* a word that stands for no data too; it is in the source */
    double multiplier;
} wf_ascii_header;

bool wf_is_esri_header(const wf_source *source);
bool wf_is_grass_header(const wf_source *source);

wf_status wf_read_esri_header(wf_source *source, wf_ascii_header *header, wf_error *error);
wf_status wf_read_grass_header(wf_source *source, wf_ascii_header *header, wf_error *error);

#endif
