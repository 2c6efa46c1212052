/* What explains a picture: the key, the bands or the colour scale, the scale bar and the numbers of
 * cells. */
#include "draw/key.h"

#include <stdio.h>
#include <string.h>

/* In pens. */
static const double number_size = 12;
static const double bar_width = 260;
static const double time_bar_width = 340;
static const double caption_row = 19; /* from a bar of colours to the words below it */
static const double axis_gap = 6;

static wf_lettering number_lettering(const wf_picture *picture, const char *number) {
    return (wf_lettering){
        .text = number, .size = number_size * picture->pen, .colour = WF_FAINT_INK};
}

static bool has_regions(const wf_scene *scene, wf_mark_kind kind) {
    for (size_t i = 0; i < scene->region_count; i++) {
        if (scene->regions[i].kind == kind && scene->regions[i].count > 0) {
            return true;
        }
    }
    return false;
}

static const char *mark_words(const wf_picture *picture, wf_mark_kind kind) {
    static const char *const words[WF_MARK_KINDS] = {[WF_MARK_FARM] = "farm",
                                                     [WF_MARK_SOURCE] = "source",
                                                     [WF_MARK_START] = "start",
                                                     [WF_MARK_GOAL] = "goal",
                                                     [WF_MARK_EXISTING_BARN] = "existing barn",
                                                     [WF_MARK_BARN] = "barn",
                                                     [WF_MARK_UNCOVERED] = "not covered",
                                                     [WF_MARK_NO_ROOM] = "no room",
                                                     [WF_MARK_CUT_OFF] = "cut off",
                                                     [WF_MARK_SKIPPED] = "skipped"};
    bool among_old = kind == WF_MARK_BARN && picture->mark_counts[WF_MARK_EXISTING_BARN] > 0;
    return among_old ? "new barn" : words[kind];
}

/* A few dots, for one alone would be too small to notice. */
static void dot_entry(wf_key *legend, wf_mark_kind kind, const char *words) {
    static const wf_xy cluster[] = {{-4.5, 3}, {-2, -4}, {1, 1}, {5, -2.5}, {5, 4.5}};
    wf_picture *picture = legend->picture;
    wf_brush brush = wf_dot_brush(picture, kind);
    wf_xy at = wf_key_symbol(legend, words);
    for (size_t i = 0; i < sizeof cluster / sizeof *cluster; i++) {
        wf_xy dot = {at.x + cluster[i].x * picture->pen, at.y + cluster[i].y * picture->pen};
        wf_paint_stroke(picture, dot, dot, brush);
    }
}

/* The first entry says what a dot stands for, whatever its kind. */
static void dot_entries(wf_key *legend) {
    const wf_picture *picture = legend->picture;
    char worth[128];
    bool counted = picture->counts_farms;
    (void)snprintf(worth, sizeof worth, "1 dot: %s%s%s%s", counted ? "" : "a weight of ",
                   wf_number_text(picture->dot_weight).text, counted ? " farm" : "",
                   counted && picture->dot_weight > 1 ? "s" : "");
    for (wf_mark_kind kind = 0; (int)kind < WF_MARK_KINDS; kind++) {
        if (picture->population_weights[kind] > 0) {
            const char *plight = kind == WF_MARK_FARM ? "" : mark_words(picture, kind);
            char words[192];
            (void)snprintf(words, sizeof words, "%s%s%s", plight, *plight && *worth ? "; " : "",
                           worth);
            dot_entry(legend, kind, words);
            *worth = '\0';
        }
    }
}

static void mark_entries(wf_key *legend) {
    wf_picture *picture = legend->picture;
    for (int layer = 0; layer < WF_MARK_KINDS; layer++) {
        wf_mark_kind kind = wf_mark_order[layer];
        if (has_regions(picture->scene, kind)) {
            wf_key_colour(legend, wf_region_colour(kind), mark_words(picture, kind));
        }
        if (picture->mark_counts[kind] > 0) {
            wf_xy at = wf_key_symbol(legend, mark_words(picture, kind));
            wf_paint_mark(picture, kind, at, (wf_is_farm(kind) ? 4 : 6) * picture->pen);
        }
    }
}

static void line_entries(wf_key *legend) {
    static const char *const words[WF_LINE_KINDS] = {"earlier route", "trip", "route"};
    wf_picture *picture = legend->picture;
    bool shown[WF_LINE_KINDS] = {0};
    for (size_t i = 0; i < picture->scene->line_count; i++) {
        shown[picture->scene->lines[i].kind] |= picture->scene->lines[i].count > 1;
    }
    for (int kind = WF_LINE_KINDS - 1; kind >= 0; kind--) {
        if (shown[kind]) {
            wf_brush brush = kind == WF_LINE_TRIP ? wf_trip_brush(picture, 0, picture->pen)
                                                  : wf_line_brush(kind, picture->pen);
            wf_key_line(legend, brush, words[kind]);
        }
    }
    if (wf_has_best_routes(picture)) {
        wf_key_line(legend, wf_line_brush(WF_LINE_ROUTE, picture->pen), "best route");
    }
}

static void area_entries(wf_key *legend) {
    wf_picture *picture = legend->picture;
    const wf_scene *scene = picture->scene;
    double strength = picture->info.kind == WF_GRID ? WF_TINT : 1;
    if (scene->catchments && !scene->heat) {
        double width = 10 * picture->pen;
        wf_xy at = wf_key_entry(legend, 3 * width, "catchments");
        for (uint32_t i = 0; i < 3; i++) {
            wf_paint_box(picture, wf_swatch_area(picture, (wf_xy){at.x + i * width, at.y}, width),
                         wf_mix(picture->ground, wf_catchment_colour(i), strength));
        }
    }
    if (scene->catchments && picture->bands.count > 0 && picture->info.kind == WF_GRID) {
        wf_key_line(legend, (wf_brush){WF_FAINT_INK, picture->pen, 0}, "between catchments");
    }
    if (scene->explored) {
        wf_key_colour(legend, wf_mix(picture->ground, WF_EXPLORED, strength), "explored");
    }
    const wf_bands *bands = &picture->bands;
    bool like_rest =
        bands->has_rest && bands->colours[bands->count] == wf_unreached_colour(picture);
    if (picture->has_unreached && !like_rest) {
        wf_key_colour(legend, wf_unreached_colour(picture), "not reached");
    }
    if (picture->has_closed) {
        wf_key_colour(legend, WF_CLOSED, "closed");
    }
    if (picture->has_clearance) {
        wf_key_colour(legend, WF_CLEARANCE, "clearance");
    }
    if (picture->has_walls) {
        wf_key_colour(legend, WF_WALL, "wall");
    }
    if (picture->has_blanks) {
        wf_key_colour(legend, WF_PAPER, "no data");
    }
}

/* ---- The scale bar ---- */

/* Rows whose cells differ in width by more than this share make the bar say where it is true. */
static const double uneven_rows = 0.05;

/* 0 for a unit that is not known, such as a degree. */
static double metres_in(const char *unit) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1},         {"km", 1000},   {"kilometre", 1000},
                 {"foot", 0.3048}, {"ft", 0.3048}, {"US survey foot", 1200.0 / 3937}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (strcmp(unit, units[i].name) == 0) {
            return units[i].metres;
        }
    }
    return 0;
}

static bool has_uneven_rows(const wf_picture *picture, double middle_width) {
    for (int row = 0; picture->info.grid.row_widths && row < picture->info.height; row++) {
        if (fabs(wf_cell_size(picture, row).x / middle_width - 1) > uneven_rows) {
            return true;
        }
    }
    return false;
}

/* `step` is the length of a step of 1 along x, in `unit`. */
static void scale_bar(wf_key *legend, double step, const char *unit, const char *caveat) {
    wf_picture *picture = legend->picture;
    double metres = metres_in(unit);
    double pixels_per_unit = picture->scale.x / (metres > 0 ? step * metres : step);
    double longest = fmin(150 * picture->pen, fmax(picture->width, picture->height));
    double length = wf_round_number(longest / pixels_per_unit);
    int width = (int)lrint(length * pixels_per_unit);
    if (metres > 0) {
        unit = length >= 1000 ? "km" : "m";
        length /= length >= 1000 ? 1000 : 1;
    }
    char words[160];
    (void)snprintf(words, sizeof words, "%s %.60s%s", wf_tick_text(length, 0).text, unit, caveat);
    int thick = (int)lrint(2 * picture->pen);
    wf_xy at = wf_key_entry(legend, width, words);
    int x = (int)at.x;
    int y = (int)at.y;
    wf_paint_box(picture, (wf_area){x, y + thick, width, thick}, WF_INK);
    wf_paint_box(picture, (wf_area){x, y - 2 * thick, thick, 4 * thick}, WF_INK);
    wf_paint_box(picture, (wf_area){x + width - thick, y - 2 * thick, thick, 4 * thick}, WF_INK);
}

/* A frame in degrees is true to scale at its middle latitude. */
static void scale_bar_of_degrees(wf_key *legend) {
    const wf_picture *picture = legend->picture;
    double squeeze = picture->scale.x / -picture->scale.y;
    double degree = wf_straight_length((wf_position){0, 0}, (wf_position){0, 1}, true);
    bool uneven = fabs(cos(picture->origin.y * M_PI / 180) / squeeze - 1) > uneven_rows;
    scale_bar(legend, squeeze * degree, "m", uneven ? " at the middle latitude" : "");
}

static void scale_entry(wf_key *legend) {
    const wf_picture *picture = legend->picture;
    const char *unit = picture->scene->unit;
    if (picture->info.kind == WF_GRID && unit) {
        double cell = wf_cell_size(picture, picture->info.height / 2).x;
        scale_bar(legend, cell, unit,
                  has_uneven_rows(picture, cell) ? " along the middle row" : "");
    } else if (picture->info.lonlat) {
        scale_bar_of_degrees(legend);
    } else if (unit) {
        scale_bar(legend, 1, unit, "");
    }
}

/* ---- Colours ---- */

static void caption(wf_picture *picture, wf_xy at, double width, double along, const char *text,
                    wf_colour colour) {
    wf_lettering lettering = number_lettering(picture, text);
    lettering.colour = colour;
    double slack = width - wf_text_width(picture, lettering);
    wf_paint_text(picture, (wf_xy){at.x + slack * along, at.y + caption_row * picture->pen},
                  lettering);
}

/* A row of its own: a bar of colours, with the values at its ends and middle below it. */
static void colour_scale(wf_key *legend, const char *words, const wf_colour stops[WF_SCALE_STOPS],
                         const double values[3], bool times) {
    wf_picture *picture = legend->picture;
    int width = (int)((times ? time_bar_width : bar_width) * picture->pen);
    wf_key_begin_row(legend);
    wf_xy at = wf_key_entry(legend, width, words);
    picture->cairo->gradient(picture->page, wf_swatch_area(picture, at, width), stops,
                             WF_SCALE_STOPS);
    for (int i = 0; i < 3; i++) {
        wf_short_text number =
            times ? wf_cost_text(values[i], true) : wf_tick_text(values[i], values[2] - values[0]);
        caption(picture, at, width, i / 2.0, number.text, WF_FAINT_INK);
    }
    legend->next.y += caption_row * picture->pen;
}

static bool shows_times(const wf_scene *scene) {
    return scene->seconds && scene->heat_kind != WF_HEAT_VALUES;
}

static const char *heat_words(const wf_scene *scene) {
    if (scene->heat_label) {
        return scene->heat_label;
    }
    if (scene->heat_kind != WF_HEAT_CORRIDOR) {
        return shows_times(scene) ? "travel time" : "cost";
    }
    if (scene->level_count > 0) {
        return scene->seconds ? "time of a route through each place"
                              : "cost of a route through each place";
    }
    return scene->seconds ? "extra time over the best route" : "extra cost over the best route";
}

static void heat_scale(wf_key *legend) {
    const wf_scene *scene = legend->picture->scene;
    wf_range heat = legend->picture->heat;
    wf_colour stops[WF_SCALE_STOPS];
    for (int i = 0; i < WF_SCALE_STOPS; i++) {
        stops[i] = wf_heat_colour(legend->picture, i / (double)(WF_SCALE_STOPS - 1));
    }
    colour_scale(legend, heat_words(scene), stops,
                 (double[]){heat.low, heat.low / 2 + heat.high / 2, heat.high}, shows_times(scene));
}

static void ground_scale(wf_key *legend) {
    const wf_picture *picture = legend->picture;
    const wf_scene *scene = picture->scene;
    wf_colour stops[WF_SCALE_STOPS];
    for (int i = 0; i < WF_SCALE_STOPS; i++) {
        stops[i] = wf_ground_colour(picture, i / (double)(WF_SCALE_STOPS - 1));
    }
    char words[80] = "cell cost";
    if (scene->seconds) {
        (void)snprintf(words, sizeof words, "cell cost, s%s%.60s", scene->unit ? "/" : "",
                       scene->unit ? scene->unit : "");
    }
    colour_scale(legend, words, stops,
                 (double[]){picture->cost.low, wf_cost_at(picture, 0.5), picture->cost.high},
                 false);
}

/* The width of each block: room for the longest name, and rows that are evenly filled. */
static double band_width(const wf_key *legend, size_t count, size_t *per_row) {
    const wf_picture *picture = legend->picture;
    double least = 0;
    for (size_t band = 0; band < count; band++) {
        least = fmax(least, wf_usual_width(picture, wf_band_name(picture, band).text));
    }
    double room = legend->right - picture->left;
    double rows = ceil((double)count / fmax(1, floor(room / least)));
    *per_row = (size_t)ceil((double)count / rows);
    return floor(fmin(room / (double)*per_row, 1.3 * least));
}

/* What the bands measure, and under that a block of each colour with its name below it. */
static void band_scale(wf_key *legend) {
    wf_picture *picture = legend->picture;
    double pen = picture->pen;
    wf_key_heading(legend, heat_words(picture->scene));
    size_t count = picture->bands.count + picture->bands.has_rest;
    size_t per_row = 1;
    double width = band_width(legend, count, &per_row);
    for (size_t band = 0; band < count; band++) {
        size_t column = band % per_row;
        if (column == 0) {
            legend->next.y += (band == 0 ? 0.75 * WF_KEY_ROW : WF_SWATCH + 1.4 * caption_row) * pen;
        }
        wf_xy at = {picture->left + (double)column * width, legend->next.y};
        wf_paint_swatch(picture, wf_swatch_area(picture, at, width - 1),
                        picture->bands.colours[band]);
        caption(picture, at, width, 0.5, wf_band_name(picture, band).text, WF_INK);
    }
    legend->next.y += (caption_row + WF_KEY_ROW) * pen;
}

/* In small print under all else. */
static void credit_line(wf_key *legend) {
    wf_picture *picture = legend->picture;
    wf_lettering lettering = number_lettering(picture, picture->scene->credit);
    lettering.widest = legend->right - picture->left;
    legend->next.y += 0.85 * WF_KEY_ROW * picture->pen;
    wf_paint_text(picture, (wf_xy){picture->left, legend->next.y}, lettering);
    legend->next.y -= WF_KEY_GAP * picture->pen;
}

int wf_paint_legend(wf_picture *picture, int width) {
    wf_key legend = {
        picture,
        picture->left + width,
        {picture->left, picture->top + picture->height + 0.85 * WF_KEY_ROW * picture->pen}};
    if (picture->bands.count > 0) {
        band_scale(&legend);
    }
    if (picture->dot_weight > 0) {
        dot_entries(&legend);
    }
    mark_entries(&legend);
    line_entries(&legend);
    area_entries(&legend);
    scale_entry(&legend);
    if (picture->reached > 0 && picture->bands.count == 0) {
        heat_scale(&legend);
    } else if (wf_shows_ground(picture) && picture->cost.low < picture->cost.high) {
        ground_scale(&legend);
    }
    wf_key_gauges(&legend);
    if (picture->scene->credit && *picture->scene->credit) {
        credit_line(&legend);
    }
    return (int)(legend.next.y + 0.85 * WF_KEY_ROW * picture->pen);
}

/* ---- The numbers of cells ---- */

double wf_axis_width(const wf_picture *picture) {
    wf_short_text number = wf_tick_text(picture->info.height - 1, 0);
    return wf_usual_width(picture, number.text) + axis_gap * picture->pen;
}

void wf_paint_axes(wf_picture *picture) {
    double height = number_size * picture->pen;
    double gap = axis_gap * picture->pen;
    double pixels = fmin(picture->scale.x, picture->scale.y);
    int step = pixels >= 24 * picture->pen ? 1 : (int)wf_round_number(140 * picture->pen / pixels);
    for (int i = 0; i < picture->info.width || i < picture->info.height; i += step) {
        wf_short_text number = wf_tick_text(i, 0);
        wf_lettering lettering = number_lettering(picture, number.text);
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
