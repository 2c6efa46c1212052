/* What explains a picture: the key, the colour scale, the scale bar and the numbers of cells. */
#include "draw/picture.h"
#include <stdio.h>
#include <string.h>

/* In pens. */
static const double text_size = 14;
static const double number_size = 12;
static const double row_height = 30;
static const double sample_width = 26;
static const double gap_width = 9;
static const double bar_width = 260;
static const double swatch_size = 16;
static const double axis_gap = 6;
static const double digit_width = 8; /* not measured, so that the frame lies alike in all formats */

static wf_lettering number_lettering(const wf_picture *picture, const char *number) {
    return (wf_lettering){
        .text = number, .size = number_size * picture->pen, .colour = WF_FAINT_INK};
}

/* Entries are set left to right, in as many rows as they need. */
typedef struct flow {
    wf_picture *picture;
    double right;
    wf_xy next;
} flow;

/* Makes room for an entry, and returns the middle of its left edge. */
static wf_xy take(flow *legend, double width) {
    const wf_picture *picture = legend->picture;
    if (legend->next.x > picture->left && legend->next.x + width > legend->right) {
        legend->next = (wf_xy){picture->left, legend->next.y + row_height * picture->pen};
    }
    wf_xy at = legend->next;
    legend->next.x += width + 2.5 * gap_width * picture->pen;
    return at;
}

/* Writes an entry's words, and returns where its sample of `width` pixels starts. */
static wf_xy entry(flow *legend, double width, const char *words) {
    wf_picture *picture = legend->picture;
    double indent = width + gap_width * picture->pen;
    wf_lettering lettering = {.text = words,
                              .size = text_size * picture->pen,
                              .colour = WF_INK,
                              .widest = legend->right - picture->left - indent};
    wf_xy at = take(legend, indent + wf_text_width(picture, lettering));
    wf_paint_text(picture, (wf_xy){at.x + indent, at.y}, lettering);
    return at;
}

/* On whole pixels, so that its sides are sharp. */
static wf_area swatch_area(const wf_picture *picture, wf_xy at, double width) {
    double side = floor(swatch_size * picture->pen);
    return (wf_area){floor(at.x), floor(at.y - side / 2), ceil(width), side};
}

static void colour_entry(flow *legend, wf_colour colour, const char *words) {
    wf_picture *picture = legend->picture;
    double side = floor(swatch_size * picture->pen);
    wf_area swatch = swatch_area(picture, entry(legend, side, words), side);
    wf_paint_box(picture, (wf_area){swatch.left - 1, swatch.top - 1, side + 2, side + 2}, WF_EDGE);
    wf_paint_box(picture, swatch, colour);
}

static void mark_entries(flow *legend) {
    static const char *const words[WF_MARK_KINDS] = {"farm", "source",        "start",
                                                     "goal", "existing barn", "barn"};
    wf_picture *picture = legend->picture;
    for (int kind = 0; kind < WF_MARK_KINDS; kind++) {
        if (picture->mark_counts[kind] == 0) {
            continue;
        }
        wf_xy at = entry(legend, swatch_size * picture->pen, words[kind]);
        at.x += swatch_size / 2 * picture->pen;
        wf_paint_mark(picture, kind, at, (kind == WF_MARK_FARM ? 4 : 6) * picture->pen);
    }
}

static void line_entries(flow *legend) {
    static const char *const words[WF_LINE_KINDS] = {"earlier route", "trip", "route"};
    wf_picture *picture = legend->picture;
    bool shown[WF_LINE_KINDS] = {0};
    for (size_t i = 0; i < picture->scene->line_count; i++) {
        shown[picture->scene->lines[i].kind] |= picture->scene->lines[i].count > 1;
    }
    for (int kind = WF_LINE_KINDS - 1; kind >= 0; kind--) {
        if (!shown[kind]) {
            continue;
        }
        double width = (sample_width + 4) * picture->pen;
        wf_xy at = entry(legend, width, words[kind]);
        wf_paint_stroke(picture, at, (wf_xy){at.x + width, at.y},
                        wf_line_brush(kind, picture->pen));
    }
}

static void area_entries(flow *legend) {
    wf_picture *picture = legend->picture;
    const wf_scene *scene = picture->scene;
    double strength = picture->info.kind == WF_GRID ? WF_TINT : 1;
    if (scene->catchments && !scene->heat) {
        double width = 10 * picture->pen;
        wf_xy at = entry(legend, 3 * width, "catchments");
        for (uint32_t i = 0; i < 3; i++) {
            wf_paint_box(picture, swatch_area(picture, (wf_xy){at.x + i * width, at.y}, width),
                         wf_mix(WF_GROUND, wf_catchment_colour(i), strength));
        }
    }
    if (scene->explored) {
        colour_entry(legend, wf_mix(WF_GROUND, WF_EXPLORED, strength), "explored");
    }
    if (picture->has_unreached) {
        colour_entry(legend, picture->info.kind == WF_GRID ? WF_GROUND : WF_EDGE, "unreached");
    }
    if (picture->has_closed) {
        colour_entry(legend, WF_CLOSED, "closed");
    }
    if (picture->has_clearance) {
        colour_entry(legend, WF_CLEARANCE, "clearance");
    }
    if (picture->has_walls) {
        colour_entry(legend, WF_WALL, "wall");
    }
}

void wf_use_decimal_point(char *number) {
    for (char *c = number; *c; c++) {
        *c = (char)(*c == ',' ? '.' : *c);
    }
}

/* Rounds to a few digits, enough to tell apart numbers that are `span` apart. */
static void format_number(char text[static 32], double value, double span) {
    double size = fabs(value);
    int digits = 3 + (span > 0 && size > span ? (int)fmin(9, log10(size / span)) : 0);
    if (size >= 1e6 && size < 1e9) {
        (void)snprintf(text, 32, "%.*g M", digits, value / 1e6);
    } else {
        int whole_digits = size >= 1 && size < 1e6 ? (int)log10(size + 0.5) + 1 : 0;
        (void)snprintf(text, 32, "%.*g", digits > whole_digits ? digits : whole_digits, value);
    }
    wf_use_decimal_point(text);
}

/* The greatest of 1, 2 or 5 times a power of ten that is at most `limit`. */
static double round_number(double limit) {
    double power = pow(10, floor(log10(limit)));
    if (limit >= 5 * power) {
        return 5 * power;
    }
    return limit >= 2 * power ? 2 * power : power;
}

static void scale_bar(flow *legend) {
    wf_picture *picture = legend->picture;
    double pixels_per_unit = picture->scale.x / wf_cell_shape(picture).x;
    double length = round_number(150 * picture->pen / pixels_per_unit);
    char number[32];
    char words[64];
    bool in_kilometres = length >= 1e6 && strcmp(picture->scene->unit, "m") == 0;
    format_number(number, in_kilometres ? length / 1000 : length, 0);
    (void)snprintf(words, sizeof words, "%s %s", number,
                   in_kilometres ? "km" : picture->scene->unit);
    int width = (int)lrint(length * pixels_per_unit);
    int thick = (int)lrint(2 * picture->pen);
    wf_xy at = entry(legend, width, words);
    int x = (int)at.x;
    int y = (int)at.y;
    wf_paint_box(picture, (wf_area){x, y + thick, width, thick}, WF_INK);
    wf_paint_box(picture, (wf_area){x, y - 2 * thick, thick, 4 * thick}, WF_INK);
    wf_paint_box(picture, (wf_area){x + width - thick, y - 2 * thick, thick, 4 * thick}, WF_INK);
}

/* A row of its own: a bar of colours, with the values at its ends and middle below it. */
static void colour_scale(flow *legend, const char *words, wf_colour (*colour)(double),
                         const double values[3]) {
    wf_picture *picture = legend->picture;
    int width = (int)(bar_width * picture->pen);
    if (legend->next.x > picture->left) {
        legend->next.x = legend->right;
    }
    wf_xy at = entry(legend, width, words);
    wf_colour stops[WF_SCALE_STOPS];
    for (int i = 0; i < WF_SCALE_STOPS; i++) {
        stops[i] = colour((double)i / (double)(WF_SCALE_STOPS - 1));
    }
    picture->cairo->gradient(picture->page, swatch_area(picture, at, width), stops, WF_SCALE_STOPS);
    for (int i = 0; i < 3; i++) {
        char number[32];
        format_number(number, values[i], values[2] - values[0]);
        wf_lettering lettering = number_lettering(picture, number);
        double slack = width - wf_text_width(picture, lettering);
        wf_paint_text(picture, (wf_xy){at.x + slack * i / 2, at.y + 19 * picture->pen}, lettering);
    }
    legend->next.y += 19 * picture->pen;
}

int wf_paint_legend(wf_picture *picture, int width) {
    const wf_scene *scene = picture->scene;
    flow legend = {
        picture,
        picture->left + width,
        {picture->left, picture->top + picture->height + 0.85 * row_height * picture->pen}};
    mark_entries(&legend);
    line_entries(&legend);
    area_entries(&legend);
    if (scene->unit && picture->info.kind == WF_GRID) {
        scale_bar(&legend);
    }

    wf_range heat = picture->heat;
    wf_range cost = picture->cost;
    if (heat.low <= heat.high) {
        colour_scale(&legend, scene->heat_label ? scene->heat_label : "cost", wf_heat_colour,
                     (double[]){heat.low, heat.low / 2 + heat.high / 2, heat.high});
    } else if (cost.low < cost.high) {
        colour_scale(&legend, "cell cost", wf_ground_colour,
                     (double[]){cost.low, wf_cost_at(picture, 0.5), cost.high});
    }
    return (int)(legend.next.y + 0.85 * row_height * picture->pen);
}

double wf_axis_width(const wf_picture *picture) {
    char number[32];
    format_number(number, picture->info.height - 1, 0);
    return ((double)strlen(number) * digit_width + axis_gap) * picture->pen;
}

void wf_paint_axes(wf_picture *picture) {
    double height = number_size * picture->pen;
    double gap = axis_gap * picture->pen;
    double pixels = fmin(picture->scale.x, picture->scale.y);
    int step = pixels >= 24 * picture->pen ? 1 : (int)round_number(140 * picture->pen / pixels);
    for (int i = 0; i < picture->info.width || i < picture->info.height; i += step) {
        char number[32];
        format_number(number, i, 0);
        wf_lettering lettering = number_lettering(picture, number);
        double width = wf_text_width(picture, lettering);
        wf_xy above = {picture->left + (i + 0.5) * picture->scale.x - width / 2,
                       picture->top - gap - height / 2};
        wf_xy beside = {picture->left - gap - width, picture->top + (i + 0.5) * picture->scale.y};
        if (i < picture->info.width) {
            wf_paint_text(picture, above, lettering);
        }
        if (i < picture->info.height) {
            wf_paint_text(picture, beside, lettering);
        }
    }
}
