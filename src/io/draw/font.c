/* Lettering from a bitmap font of printable ASCII. Neighbouring dots of a glyph are joined by
 * strokes, which keeps it smooth at any size. */
#include "io/draw/canvas.h"

enum { GLYPH_PITCH = 6, GLYPH_ROWS = 9, GLYPHS_IN_BAND = 12, CAPITAL_STEPS = 6, SPACE_DOTS = 2 };

static const char *const sheet[][GLYPH_ROWS] = {
    {
        "      #     # #    # #    #   ##     ##   #       #   #                 ",
        "      #     # #    # #   #### ##  # #  #  #      #     #    # # #   #   ",
        "      #           ##### # #      #  # #         #       #    ###    #   ",
        "      #            # #   ###    #    #          #       #   # # # ##### ",
        "      #           #####   # #  #    # # #       #       #           #   ",
        "                   # #  ####  #  ## #  #         #     #            #   ",
        "      #            # #    #      ##  ## #         #   #                 ",
        "                                                                        ",
        "                                                                        ",
    },
    {
        "                         ###    #    ###   ###     #  #####  ###  ##### ",
        "                      # #   #  ##   #   # #   #   ##  #     #         # ",
        "                     #  #   #   #       #     #  # #  ####  #        #  ",
        "                    #   #   #   #      #    ##  #  #      # ####    #   ",
        "      ####         #    #   #   #     #       # #####     # #   #   #   ",
        "                  #     #   #   #    #    #   #    #  #   # #   #   #   ",
        " #          #            ###   ###  #####  ###     #   ###   ###    #   ",
        "#                                                                       ",
        "                                                                        ",
    },
    {
        " ###   ###                                 ###   ###    #   ####   ###  ",
        "#   # #   #               #         #     #   # #   #  # #  #   # #   # ",
        "#   # #   #              #    ####   #        # # ### #   # #   # #     ",
        " ###   #### #      #    #             #      #  # # # #   # ####  #     ",
        "#   #     #              #    ####   #      #   # ### ##### #   # #     ",
        "#   #     #               #         #           #     #   # #   # #   # ",
        " ###   ###  #      #                        #    ###  #   # ####   ###  ",
        "                  #                                                     ",
        "                                                                        ",
    },
    {
        "####  ##### #####  ###  #   # ###      #  #   # #     #   # #   #  ###  ",
        "#   # #     #     #   # #   #  #       #  #  #  #     ## ## #   # #   # ",
        "#   # #     #     #     #   #  #       #  # #   #     # # # ##  # #   # ",
        "#   # ####  ####  #  ## #####  #       #  ##    #     #   # # # # #   # ",
        "#   # #     #     #   # #   #  #       #  # #   #     #   # #  ## #   # ",
        "#   # #     #     #   # #   #  #    #  #  #  #  #     #   # #   # #   # ",
        "####  ##### #      ###  #   # ###    ##   #   # ####  #   # #   #  ###  ",
        "                                                                        ",
        "                                                                        ",
    },
    {
        "####   ###  ####   ###  ##### #   # #   # #   # #   # #   # ##### ##    ",
        "#   # #   # #   # #   #   #   #   # #   # #   # #   # #   #     # #     ",
        "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #  #     ",
        "####  #   # ####   ###    #   #   # #   # # # #   #     #     #   #     ",
        "#     # # # # #       #   #   #   # #   # # # #  # #    #    #    #     ",
        "#     #  #  #  #  #   #   #   #   #  # #  # # # #   #   #   #     #     ",
        "#      ## # #   #  ###    #    ###    #    # #  #   #   #   ##### ##    ",
        "                                                                        ",
        "                                                                        ",
    },
    {
        "      ##      #         #           #              #          ##        ",
        "#      #     # #         #          #              #         #          ",
        " #     #    #   #              ##   ###    ###   ###   ##   ###    ###  ",
        "  #    #                         #  #  #  #     #  #  #  #   #    #  #  ",
        "   #   #                       ###  #  #  #     #  #  ####   #    #  #  ",
        "    #  #                      #  #  #  #  #     #  #  #      #    #  #  ",
        "      ##                       ###  ###    ###   ###   ###   #     ###  ",
        "                  #####                                              #  ",
        "                                                                  ###   ",
    },
    {
        "#     #      #    #     #                                               ",
        "#                 #     #                                               ",
        "###   #      #    #  #  #     ####  ###    ##   ###    ###  # ##   ###  ",
        "#  #  #      #    # #   #     # # # #  #  #  #  #  #  #  #  ##    #     ",
        "#  #  #      #    ##    #     # # # #  #  #  #  #  #  #  #  #      ##   ",
        "#  #  #      #    # #   #     # # # #  #  #  #  #  #  #  #  #        #  ",
        "#  #  #      #    #  #   #    # # # #  #   ##   ###    ###  #     ###   ",
        "             #                                  #        #              ",
        "            #                                   #        #              ",
    },
    {
        " #                                          #   #     #                 ",
        " #                                         #    #      #                ",
        "###   #  #  #   # #   # #   # #  #  #####  #    #      #     #          ",
        " #    #  #  #   # #   #  # #  #  #     #  #     #       #   # # #       ",
        " #    #  #  #   # # # #   #   #  #    #    #    #      #       #        ",
        " #    #  #   # #  # # #  # #  #  #   #     #    #      #                ",
        "  ##   ###    #    # #  #   #  ###  #####   #   #     #                 ",
        "                                 #              #                       ",
        "                              ###                                       ",
    },
};

static bool dot(int glyph, int x, int y) {
    if (x < 0 || x >= GLYPH_PITCH || y >= GLYPH_ROWS)
        return false;
    return sheet[glyph / GLYPHS_IN_BAND][y][glyph % GLYPHS_IN_BAND * GLYPH_PITCH + x] == '#';
}

/* Whether a stroke runs from a dot to its neighbour. A diagonal would fill in a square corner. */
static bool joined(int glyph, int x, int y, int dx, int dy) {
    bool corner = dx != 0 && dy != 0 && (dot(glyph, x + dx, y) || dot(glyph, x, y + dy));
    return dot(glyph, x + dx, y + dy) && !corner;
}

/* Returns the glyph's width in dots. */
static int draw_glyph(wf_canvas *canvas, wf_xy at, int glyph, double pitch, wf_colour colour) {
    static const int reach[][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {-1, 1}};
    int width = 0;
    for (int y = 0; y < GLYPH_ROWS; y++) {
        for (int x = 0; x < GLYPH_PITCH; x++) {
            if (!dot(glyph, x, y))
                continue;
            width = x >= width ? x + 1 : width;
            wf_xy from = {at.x + x * pitch, at.y + y * pitch};
            for (size_t i = 0; i < sizeof reach / sizeof *reach; i++) {
                wf_xy to = {from.x + reach[i][0] * pitch, from.y + reach[i][1] * pitch};
                if (joined(glyph, x, y, reach[i][0], reach[i][1]))
                    wf_paint_stroke(canvas, from, to, 0.62 * pitch, colour);
            }
        }
    }
    return width > 0 ? width : SPACE_DOTS;
}

double wf_paint_text(wf_canvas *canvas, wf_xy at, const char *text, double height,
                     wf_colour colour) {
    double pitch = height / CAPITAL_STEPS;
    wf_xy pen = {floor(at.x) + 0.5, floor(at.y - height / 2) + 0.5};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if ((*c & 0xC0) == 0x80)
            continue; /* the rest of a UTF-8 character */
        int glyph = (*c >= ' ' && *c <= '~' ? *c : '?') - ' ';
        pen.x += round((draw_glyph(canvas, pen, glyph, pitch, colour) + 0.75) * pitch);
    }
    return pen.x - at.x - pitch;
}

double wf_text_width(const char *text, double height) {
    return wf_paint_text(&(wf_canvas){0}, (wf_xy){0, 0}, text, height, 0);
}
