/* Lettering from a stroke font of printable ASCII, which stays smooth at any size. */
#include "draw/canvas.h"
#include <stdlib.h>

/* In the font's units. */
static const double capital_height = 20;
static const double letter_gap = 5;
static const double space_width = 4;

enum { CURVE_STEPS = 5, MOST_SEGMENTS = 64 };

/* A glyph is a run of x,y points, with y up from the baseline, that a pen joins; | lifts the pen.
 * A point after ~ bends the line toward it, as the control point of a quadratic curve. Between two
 * such points the line passes through their middle. */
/* clang-format off */
static const char *const glyphs[] = {
    /*   */ "",
    /* ! */ "0,20 0,6|0,1 0,0",
    /* " */ "0,20 0,15|5,20 5,15",
    /* # */ "5,20 2,0|12,20 9,0|1,14 14,14|0,6 13,6",
    /* $ */ "11,17 ~9,19 6,19 ~0,19 0,14 ~0,11 6,10 ~12,9 12,5 ~12,1 6,1 ~2,1 0,3|6,22 6,-2",
    /* % */ "0,16 ~0,20 ~7,20 ~7,11 ~0,11 0,16|12,4 ~12,9 ~19,9 ~19,0 ~12,0 12,4|16,20 3,0",
    /* & */ "15,0 5,12 ~3,14 ~3,20 ~11,20 ~11,14 6,11 ~0,8 ~0,0 6,0 ~12,0 14,9",
    /* ' */ "0,20 0,15",
    /* ( */ "4,21 ~0,15 ~0,2 4,-4",
    /* ) */ "0,21 ~4,15 ~4,2 0,-4",
    /* * */ "4,20 4,11|0,18 8,13|0,13 8,18",
    /* + */ "0,9 12,9|6,15 6,3",
    /* , */ "1,1 1,0 0,-4",
    /* - */ "0,8 7,8",
    /* . */ "0,1 0,0",
    /* / */ "0,-2 8,21",
    /* 0 */ "0,10 ~0,20 ~12,20 ~12,0 ~0,0 0,10",
    /* 1 */ "0,16 5,20 5,0|0,0 10,0",
    /* 2 */ "0,17 ~2,20 6,20 ~11,20 11,15 ~11,12 7,8 0,0 12,0",
    /* 3 */ "0,18 ~2,20 6,20 ~11,20 ~11,11 4,11 ~12,11 ~12,0 5,0 ~2,0 0,2",
    /* 4 */ "10,0 10,20 0,5 13,5",
    /* 5 */ "11,20 2,20 1,11 ~3,12 6,12 ~12,12 ~12,0 5,0 ~2,0 0,2",
    /* 6 */ "11,19 ~9,20 7,20 ~0,20 0,9 ~0,0 ~12,0 ~12,12 6,12 ~2,12 0,8",
    /* 7 */ "0,20 12,20 4,0",
    /* 8 */ "6,11 ~1,11 ~1,20 ~11,20 ~11,11 6,11 ~0,11 ~0,0 ~12,0 ~12,11 6,11",
    /* 9 */ "1,1 ~3,0 5,0 ~12,0 12,11 ~12,20 ~0,20 ~0,8 6,8 ~10,8 12,12",
    /* : */ "0,13 0,12|0,1 0,0",
    /* ; */ "1,13 1,12|1,1 1,0 0,-4",
    /* < */ "12,15 0,9 12,3",
    /* = */ "0,12 12,12|0,6 12,6",
    /* > */ "0,15 12,9 0,3",
    /* ? */ "0,18 ~2,20 5,20 ~10,20 10,16 ~10,13 ~4,10 4,6|4,1 4,0",
    /* @ */ "13,8 ~13,13 ~5,13 ~5,3 ~13,3 13,8|13,13 13,6 ~13,3 ~19,3 ~19,19 ~0,19 ~0,-3 13,-3",
    /* A */ "0,0 8,20 16,0|3,6 13,6",
    /* B */ "0,11 6,11 ~12,11 ~12,20 6,20 0,20 0,0 6,0 ~13,0 ~13,11 6,11",
    /* C */ "15,18 ~13,20 9,20 ~0,20 ~0,0 9,0 ~13,0 15,2",
    /* D */ "0,0 0,20 5,20 ~15,20 ~15,0 5,0 0,0",
    /* E */ "12,20 0,20 0,0 12,0|0,11 11,11",
    /* F */ "11,20 0,20 0,0|0,10 10,10",
    /* G */ "15,18 ~13,20 9,20 ~0,20 ~0,0 9,0 ~13,0 16,2 16,9 10,9",
    /* H */ "0,20 0,0|14,20 14,0|0,11 14,11",
    /* I */ "0,20 0,0",
    /* J */ "8,20 8,6 ~8,0 3,0 ~1,0 0,1",
    /* K */ "0,20 0,0|12,20 0,8|4,11 13,0",
    /* L */ "0,20 0,0 11,0",
    /* M */ "0,0 0,20 9,3 18,20 18,0",
    /* N */ "0,0 0,20 14,0 14,20",
    /* O */ "0,10 ~0,20 ~17,20 ~17,0 ~0,0 0,10",
    /* P */ "0,0 0,20 6,20 ~13,20 ~13,8 6,8 0,8",
    /* Q */ "0,10 ~0,20 ~17,20 ~17,0 ~0,0 0,10|10,4 16,-3",
    /* R */ "0,0 0,20 6,20 ~12,20 ~12,9 6,9 0,9|6,9 13,0",
    /* S */ "12,18 ~10,20 6,20 ~0,20 0,15 ~0,12 6,10 ~13,9 13,5 ~13,0 6,0 ~2,0 0,2",
    /* T */ "0,20 14,20|7,20 7,0",
    /* U */ "0,20 0,7 ~0,0 ~14,0 14,7 14,20",
    /* V */ "0,20 8,0 16,20",
    /* W */ "0,20 5,0 11,19 17,0 22,20",
    /* X */ "0,20 14,0|14,20 0,0",
    /* Y */ "0,20 7,9 14,20|7,9 7,0",
    /* Z */ "0,20 14,20 0,0 14,0",
    /* [ */ "4,21 0,21 0,-4 4,-4",
    /* \ */ "0,21 8,-2",
    /* ] */ "0,21 4,21 4,-4 0,-4",
    /* ^ */ "0,12 5,20 10,12",
    /* _ */ "0,-4 12,-4",
    /* ` */ "0,21 3,17",
    /* a */ "1,13 ~3,14 6,14 ~11,14 11,9 11,0|11,8 6,8 ~0,8 ~0,0 5,0 ~9,0 11,4",
    /* b */ "0,21 0,0|0,10 ~2,14 6,14 ~12,14 ~12,0 6,0 ~2,0 0,4",
    /* c */ "10,13 ~9,14 6,14 ~0,14 ~0,0 6,0 ~9,0 10,1",
    /* d */ "12,21 12,0|12,10 ~10,14 6,14 ~0,14 ~0,0 6,0 ~10,0 12,4",
    /* e */ "0,8 12,8 ~12,14 ~0,14 ~0,0 7,0 ~9,0 11,1",
    /* f */ "8,21 7,21 ~3,21 3,17 3,0|0,14 8,14",
    /* g */ "12,14 12,0 ~12,-6 6,-6 ~3,-6 1,-5|12,10 ~10,14 6,14 ~0,14 ~0,0 6,0 ~10,0 12,4",
    /* h */ "0,21 0,0|0,10 ~2,14 6,14 ~11,14 11,9 11,0",
    /* i */ "0,14 0,0|0,21 0,20",
    /* j */ "3,14 3,-2 ~3,-6 0,-6|3,21 3,20",
    /* k */ "0,21 0,0|9,14 0,6|3,8 10,0",
    /* l */ "0,21 0,0",
    /* m */ "0,14 0,0|0,10 ~2,14 5,14 ~10,14 10,9 10,0|10,10 ~12,14 15,14 ~20,14 20,9 20,0",
    /* n */ "0,14 0,0|0,10 ~2,14 6,14 ~11,14 11,9 11,0",
    /* o */ "0,7 ~0,14 ~12,14 ~12,0 ~0,0 0,7",
    /* p */ "0,14 0,-6|0,10 ~2,14 6,14 ~12,14 ~12,0 6,0 ~2,0 0,4",
    /* q */ "12,14 12,-6|12,10 ~10,14 6,14 ~0,14 ~0,0 6,0 ~10,0 12,4",
    /* r */ "0,14 0,0|0,9 ~2,14 7,14",
    /* s */ "9,13 ~7,14 5,14 ~0,14 0,11 ~0,8 5,7 ~10,6 10,4 ~10,0 5,0 ~2,0 0,1",
    /* t */ "3,19 3,4 ~3,0 7,0 8,0|0,14 8,14",
    /* u */ "11,14 11,0|11,4 ~9,0 5,0 ~0,0 0,5 0,14",
    /* v */ "0,14 6,0 12,14",
    /* w */ "0,14 4,0 9,13 14,0 18,14",
    /* x */ "0,14 11,0|11,14 0,0",
    /* y */ "0,14 6,0|12,14 5,-3 ~4,-6 1,-6",
    /* z */ "0,14 10,14 0,0 10,0",
    /* { */ "7,21 ~3,21 3,17 3,12 ~3,9 0,9 ~3,9 3,5 3,0 ~3,-4 7,-4",
    /* | */ "0,21 0,-5",
    /* } */ "0,21 ~4,21 4,17 4,12 ~4,9 7,9 ~4,9 4,5 4,0 ~4,-4 0,-4",
    /* ~ */ "0,8 ~3,13 ~9,5 12,10",
};
/* clang-format on */

/* A glyph as straight segments, in pixels from the left end of its baseline. */
typedef struct outline {
    wf_xy from[MOST_SEGMENTS];
    wf_xy to[MOST_SEGMENTS];
    int count;
    wf_xy pen;
    double width;
} outline;

static void line_to(outline *shape, wf_xy point) {
    shape->from[shape->count] = shape->pen;
    shape->to[shape->count++] = point;
    shape->width = fmax(shape->width, fmax(shape->pen.x, point.x));
    shape->pen = point;
}

static void curve_to(outline *shape, wf_xy control, wf_xy end) {
    wf_xy start = shape->pen;
    for (int step = 1; step <= CURVE_STEPS; step++) {
        double share = step / (double)CURVE_STEPS;
        line_to(shape, wf_between(wf_between(start, control, share),
                                  wf_between(control, end, share), share));
    }
}

/* Points fall on whole pixels, which keeps stems and bars sharp. */
static wf_xy read_point(const char **text, double scale) {
    char *end;
    double x = (double)strtol(*text, &end, 10);
    double y = (double)strtol(end + 1, &end, 10);
    *text = end + (*end == ' ');
    return (wf_xy){round(x * scale), -round(y * scale)};
}

static void trace_glyph(const char *text, double scale, outline *shape) {
    shape->count = 0;
    shape->width = *text ? 0 : space_width * scale;
    while (*text) {
        text += *text == '|';
        shape->pen = read_point(&text, scale);
        while (*text && *text != '|') {
            bool bends = *text == '~';
            text += bends;
            wf_xy point = read_point(&text, scale);
            if (!bends) {
                line_to(shape, point);
            } else if (*text == '~') {
                const char *next = text + 1;
                curve_to(shape, point, wf_between(point, read_point(&next, scale), 0.5));
            } else {
                curve_to(shape, point, read_point(&text, scale));
            }
        }
    }
}

/* Each pixel is painted once, by the nearest segment, so joints are no darker than the rest. */
static void paint_glyph(wf_canvas *canvas, const outline *shape, int left, int baseline,
                        double height, wf_colour colour) {
    double reach = fmax(1.1, height / 10) / 2 + 0.5;
    for (int y = (int)(-1.1 * height - reach); y < 0.3 * height + reach; y++) {
        for (int x = (int)-reach; x < shape->width + reach; x++) {
            double nearest = INFINITY;
            for (int i = 0; i < shape->count; i++) {
                nearest = fmin(nearest, wf_distance((wf_xy){x, y}, shape->from[i], shape->to[i]));
            }
            wf_paint_pixel(canvas, left + x, baseline + y, colour, reach - nearest);
        }
    }
}

double wf_paint_text(wf_canvas *canvas, wf_xy at, const char *text, double height,
                     wf_colour colour) {
    double scale = (height - 1) / capital_height;
    double spacing = round(letter_gap * scale + 0.3);
    double width = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if ((*c & 0xC0) == 0x80) {
            continue; /* the rest of a UTF-8 character */
        }
        outline shape;
        trace_glyph(glyphs[(*c >= ' ' && *c <= '~' ? *c : '?') - ' '], scale, &shape);
        if (at.x + width < canvas->width) {
            paint_glyph(canvas, &shape, (int)(at.x + width), (int)(at.y + height / 2 - 0.5), height,
                        colour);
        }
        width += round(shape.width) + spacing;
    }
    return width - spacing + 1;
}

double wf_text_width(const char *text, double height) {
    return wf_paint_text(&(wf_canvas){0}, (wf_xy){0, 0}, text, height, 0);
}
