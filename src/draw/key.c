/* Setting the entries of a key in rows. */
#include "draw/key.h"

static const double line_sample = 30; /* in pens */

/* Makes room for an entry, and returns the middle of its left edge. */
static wf_xy take(wf_key *legend, double width) {
    const wf_picture *picture = legend->picture;
    if (legend->next.x > picture->left && legend->next.x + width > legend->right) {
        legend->next = (wf_xy){picture->left, legend->next.y + WF_KEY_ROW * picture->pen};
    }
    wf_xy at = legend->next;
    legend->next.x += width + 2.5 * WF_KEY_GAP * picture->pen;
    return at;
}

void wf_key_begin_row(wf_key *legend) {
    if (legend->next.x > legend->picture->left) {
        legend->next.x = legend->right;
    }
}

wf_xy wf_key_entry(wf_key *legend, double width, const char *words) {
    wf_picture *picture = legend->picture;
    double indent = width + WF_KEY_GAP * picture->pen;
    wf_lettering lettering = {.text = words,
                              .size = WF_KEY_TEXT * picture->pen,
                              .colour = WF_INK,
                              .widest = legend->right - picture->left - indent};
    wf_xy at = take(legend, indent + wf_text_width(picture, lettering));
    wf_paint_text(picture, (wf_xy){at.x + indent, at.y}, lettering);
    return at;
}

wf_area wf_swatch_area(const wf_picture *picture, wf_xy at, double width) {
    double side = floor(WF_SWATCH * picture->pen);
    return (wf_area){floor(at.x), floor(at.y - side / 2), ceil(width), side};
}

void wf_paint_swatch(wf_picture *picture, wf_area area, wf_colour colour) {
    wf_paint_box(picture, (wf_area){area.left - 1, area.top - 1, area.width + 2, area.height + 2},
                 WF_EDGE);
    wf_paint_box(picture, area, colour);
}

void wf_key_colour(wf_key *legend, wf_colour colour, const char *words) {
    wf_picture *picture = legend->picture;
    double side = floor(WF_SWATCH * picture->pen);
    wf_paint_swatch(picture, wf_swatch_area(picture, wf_key_entry(legend, side, words), side),
                    colour);
}

wf_xy wf_key_line(wf_key *legend, wf_brush brush, const char *words) {
    double width = line_sample * legend->picture->pen;
    wf_xy at = wf_key_entry(legend, width, words);
    wf_paint_stroke(legend->picture, at, (wf_xy){at.x + width, at.y}, brush);
    return (wf_xy){at.x + width / 2, at.y};
}

wf_xy wf_key_symbol(wf_key *legend, const char *words) {
    double side = WF_SWATCH * legend->picture->pen;
    wf_xy at = wf_key_entry(legend, side, words);
    return (wf_xy){at.x + side / 2, at.y};
}

void wf_key_heading(wf_key *legend, const char *words) {
    wf_picture *picture = legend->picture;
    wf_key_begin_row(legend);
    wf_xy at = take(legend, 1);
    wf_paint_text(picture, at,
                  (wf_lettering){.text = words,
                                 .size = WF_KEY_TEXT * picture->pen,
                                 .colour = WF_INK,
                                 .widest = legend->right - picture->left});
    legend->next = at;
}
