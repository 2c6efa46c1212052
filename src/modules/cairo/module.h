/* What the library asks of Cairo and Pango: a few operations on a page. They live in a module, so
 * that only a process that draws pays for loading them.
 *
 * A page serves one thread. Its first failure sticks, and `finish` reports it. */
#ifndef WF_MODULES_CAIRO_MODULE_H
#define WF_MODULES_CAIRO_MODULE_H

#include <wayfield/draw.h>

typedef uint32_t wf_colour; /* 0xRRGGBB */

/* In pixels from the top left corner; the first pixel's centre is 0.5, 0.5. */
typedef struct wf_xy {
    double x;
    double y;
} wf_xy;

typedef struct wf_area {
    double left;
    double top;
    double width;
    double height;
} wf_area;

/* Its strokes have round ends and joints. */
typedef struct wf_brush {
    wf_colour colour;
    double width;
    double dash; /* the length of a dash and its gap; 0 for a solid line */
} wf_brush;

/* One line of plain text. Bytes that are not UTF-8 are shown as U+FFFD. */
typedef struct wf_lettering {
    const char *text;
    double size; /* of the font's em */
    wf_colour colour;
    double widest; /* a longer text ends in an ellipsis; 0 for no limit */
    double halo;   /* the width of a white edge round the letters */
} wf_lettering;

typedef struct wf_page wf_page;

typedef struct wf_cairo {
    const char *version; /* WF_VERSION */

    /* A page has no room until `set_size`, so painting on it before that only measures. */
    wf_status (*open)(wf_picture_format format, wf_page **page, wf_error *error);
    void (*set_size)(wf_page *page, int width, int height);

    /* Ends the painting, and gives the bytes of the file, to be released with free(). */
    wf_status (*finish)(wf_page *page, uint8_t **bytes, size_t *size, wf_error *error);
    void (*close)(wf_page *page);

    /* These add to a path, which `stroke` or `fill` paints and empties. */
    void (*move_to)(wf_page *page, wf_xy point);
    void (*line_to)(wf_page *page, wf_xy point);
    void (*circle)(wf_page *page, wf_xy centre, double radius);
    void (*stroke)(wf_page *page, wf_brush brush);
    void (*fill)(wf_page *page, wf_colour colour);

    void (*box)(wf_page *page, wf_area area, wf_colour colour);

    /* A box of two or more colours, evenly spaced from left to right. */
    void (*gradient)(wf_page *page, wf_area area, const wf_colour *colours, int count);

    /* An area of whole pixels, given row after row. They stay sharp when a viewer enlarges them. */
    void (*image)(wf_page *page, wf_area area, const wf_colour *pixels);

    /* Text starts at `at.x` whichever way it reads, and its capitals are centred on `at.y`. */
    void (*text)(wf_page *page, wf_xy at, wf_lettering lettering);
    double (*text_width)(wf_page *page, wf_lettering lettering);

    /* What is painted between these two becomes one image, even in a vector format. */
    void (*begin_bitmap)(wf_page *page);
    void (*end_bitmap)(wf_page *page);

    /* What is painted between these two shows only inside the area. */
    void (*begin_clip)(wf_page *page, wf_area area);
    void (*end_clip)(wf_page *page);
} wf_cairo;

/* The module's one symbol. */
#define WF_CAIRO_SYMBOL "wf_cairo_module"

#endif
