/* Text in any script. Pango finds a font for each character, shapes it and orders the line. */
#include "modules/cairo/parts.h"

#include "base/platform/strings.h"

#include <math.h>
#include <string.h>

static const char families[] = "DejaVu Sans,sans-serif";
static const double capital_height = 0.73; /* of DejaVu Sans, in ems */

/* More than any picture has room for. Shaping the rest would only take time. */
enum { MOST_BYTES = 4096 };

/* Letters are fitted to the pixels only where there are any. */
static void set_hinting(PangoContext *fonts, bool pixels) {
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options,
                                      pixels ? CAIRO_HINT_STYLE_SLIGHT : CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options,
                                        pixels ? CAIRO_HINT_METRICS_ON : CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(fonts, options);
    pango_context_set_round_glyph_positions(fonts, pixels);
    cairo_font_options_destroy(options);
}

static PangoFontDescription *describe_font(double size) {
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, families);
    pango_font_description_set_absolute_size(font, round(size) * PANGO_SCALE);
    return font;
}

bool wf_open_fonts(wf_page *page) {
    wf_lock_fonts();
    PangoFontMap *map = pango_cairo_font_map_new();
    page->fonts = pango_font_map_create_context(map);
    g_object_unref(map);
    set_hinting(page->fonts, page->format == WF_PICTURE_PNG);

    /* Pango would print warnings if it had to set text without one. */
    PangoFontDescription *wanted = describe_font(14);
    PangoFont *font = pango_context_load_font(page->fonts, wanted);
    pango_font_description_free(wanted);
    bool found = font != NULL;
    if (found) {
        g_object_unref(font);
    }
    wf_unlock_fonts();
    return found;
}

/* Valid UTF-8, with spaces for line breaks and other control characters. */
static char *printable(const char *text) {
    char *valid = g_utf8_make_valid(text, (gssize)wf_strnlen(text, MOST_BYTES));
    for (char *c = valid; *c; c++) {
        if (g_ascii_iscntrl(*c)) {
            *c = ' ';
        }
    }
    return valid;
}

static PangoLayout *lay_out(wf_page *page, wf_lettering lettering) {
    PangoLayout *layout = pango_layout_new(page->fonts);
    PangoFontDescription *font = describe_font(lettering.size);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_single_paragraph_mode(layout, true);
    if (lettering.widest > 0) {
        pango_layout_set_width(layout, pango_units_from_double(lettering.widest));
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    }
    char *text = printable(lettering.text);
    pango_layout_set_text(layout, text, -1);
    g_free(text);
    return layout;
}

double wf_page_text_width(wf_page *page, wf_lettering lettering) {
    wf_lock_fonts();
    PangoLayout *layout = lay_out(page, lettering);
    PangoRectangle extent;
    pango_layout_get_extents(layout, NULL, &extent);
    g_object_unref(layout);
    wf_unlock_fonts();
    return pango_units_to_double(extent.width);
}

void wf_page_text(wf_page *page, wf_xy at, wf_lettering lettering) {
    if (page->width == 0 || cairo_status(page->cairo) != CAIRO_STATUS_SUCCESS) {
        return;
    }
    wf_xy start = {round(at.x), round(at.y + capital_height * lettering.size / 2)};
    wf_lock_fonts();
    PangoLayout *layout = lay_out(page, lettering);
    PangoLayoutLine *line = pango_layout_get_line_readonly(layout, 0);
    if (lettering.halo > 0) {
        cairo_move_to(page->cairo, start.x, start.y);
        pango_cairo_layout_line_path(page->cairo, line);
        wf_page_stroke(page, (wf_brush){0xFFFFFF, 2 * lettering.halo, 0});
    }
    wf_page_set_colour(page, lettering.colour);
    cairo_move_to(page->cairo, start.x, start.y);
    pango_cairo_show_layout_line(page->cairo, line);
    cairo_new_path(page->cairo);
    g_object_unref(layout);
    wf_unlock_fonts();
}
