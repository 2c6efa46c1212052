/* What the files of the Cairo module share. */
#ifndef WF_MODULES_CAIRO_PARTS_H
#define WF_MODULES_CAIRO_PARTS_H

#include "modules/cairo/module.h"

#include <pango/pangocairo.h>

struct wf_page {
    wf_picture_format format;
    int width;
    int height;
    cairo_t *cairo;         /* where painting goes */
    cairo_t *under_bitmap;  /* the page's own context, while `cairo` paints a bitmap */
    PangoContext *fonts;    /* NULL once the painting has ended */
    cairo_status_t failure; /* of a context that has been destroyed */

    FILE *stream; /* gathers the file in `bytes` */
    char *bytes;
    size_t size;
};

/* ---- page.c ---- */

wf_status wf_page_open(wf_picture_format format, wf_page **page, wf_error *error);
void wf_page_set_size(wf_page *page, int width, int height);
wf_status wf_page_finish(wf_page *page, uint8_t **bytes, size_t *size, wf_error *error);
void wf_page_close(wf_page *page);
void wf_page_begin_bitmap(wf_page *page);
void wf_page_end_bitmap(wf_page *page);

/* ---- threads.c ---- */

/* Cairo's cache of glyphs is one for the process, and Pango may start threads at any call. So
 * whatever may touch a font comes between these two. */
void wf_lock_fonts(void);
void wf_unlock_fonts(void);

/* Returns once the threads that Pango started for the page have ended. */
void wf_close_fonts(wf_page *page);

/* ---- text.c ---- */

/* False if the system has no font. They must be closed either way. */
bool wf_open_fonts(wf_page *page);

void wf_page_text(wf_page *page, wf_xy at, wf_lettering lettering);
double wf_page_text_width(wf_page *page, wf_lettering lettering);

/* ---- module.c ---- */

void wf_page_stroke(wf_page *page, wf_brush brush);
void wf_page_set_colour(wf_page *page, wf_colour colour);

#endif
