/* The key under a map or a chart. Entries are set left to right, in as many rows as they need. */
#ifndef WF_DRAW_KEY_H
#define WF_DRAW_KEY_H

#include "draw/picture.h"

/* In pens. */
#define WF_KEY_TEXT 14.0
#define WF_KEY_ROW 30.0
#define WF_KEY_GAP 9.0
#define WF_SWATCH 16.0

/* It starts at the left of the picture's frame. */
typedef struct wf_key {
    wf_picture *picture;
    double right;
    wf_xy next;
} wf_key;

/* ---- key.c ---- */

void wf_key_begin_row(wf_key *legend);

/* Starts a row with words alone, and leaves `next` at their start. */
void wf_key_heading(wf_key *legend, const char *words);

/* Writes an entry's words, and returns where its sample of `width` pixels starts. */
wf_xy wf_key_entry(wf_key *legend, double width, const char *words);

/* Entries for a line, and for a symbol that the caller paints. Both return the sample's middle. */
wf_xy wf_key_line(wf_key *legend, wf_brush brush, const char *words);
wf_xy wf_key_symbol(wf_key *legend, const char *words);

void wf_key_colour(wf_key *legend, wf_colour colour, const char *words);

/* On whole pixels, so that its sides are sharp. */
wf_area wf_swatch_area(const wf_picture *picture, wf_xy at, double width);
void wf_paint_swatch(wf_picture *picture, wf_area area, wf_colour colour);

/* ---- gauges.c ---- */

void wf_key_gauges(wf_key *legend);

#endif
