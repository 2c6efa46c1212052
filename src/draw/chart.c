/* The chart of a range of sitings: the total against the number of new barns. Each number has a
 * column of the frame, with its point in the middle. */
#include "base/error.h"
#include "draw/axis.h"
#include "draw/key.h"

#include <stdio.h>
#include <wayfield/report.h>

enum { USUAL_WIDTH = 800, LEAST_WIDTH = 480 }; /* in pixels; a pen is 1 at the first */
enum { GRID_LINE = 0xE3E5EA, INFEASIBLE = 0xF1F1F3, GAP = 0xFBE3B8, BOUND = 0xC98200 };

/* In pens. */
static const double margin = 20;
static const double title_size = 18;
static const double title_row = 36;
static const double caption_row = 28;
static const double number_size = 12;
static const double tick_gap = 8;
static const double frame_height = 340;
static const double point_radius = 4.5;
static const double least_dotted_column = 7; /* narrower ones would run their points together */

typedef struct chart {
    const wf_curve *curve;
    const char *measure; /* what is drawn, in lower case */
    bool times;
    bool covers;
    double weight;  /* of the farms that are not skipped */
    double divisor; /* of a total, to give what is drawn */
    wf_axis axis;
    size_t feasible_count;
    size_t best; /* the first siting of least total if opening costs count; else the count */
    double greatest_gap;
} chart;

/* ---- What there is to show ---- */

static bool is_feasible(const wf_siting *siting) {
    return isfinite(siting->total);
}

static bool has_gap(const wf_siting *siting) {
    return is_feasible(siting) && isfinite(siting->bound) && siting->gap > WF_OPTIMAL_GAP;
}

static wf_status check_curve(const wf_curve *curve, wf_error *error) {
    if (curve->count == 0 || !curve->sitings) {
        return wf_fail(error, WF_INVALID, "a chart needs a siting");
    }
    for (size_t i = 0; i < curve->count; i++) {
        const wf_siting *siting = curve->sitings[i];
        if (!siting || (unsigned)siting->objective > WF_FEWEST || !(siting->total >= 0)) {
            return wf_fail(error, WF_INVALID, "siting %zu of the chart is not an answer", i);
        }
        if (siting->objective != curve->sitings[0]->objective) {
            return wf_fail(error, WF_INVALID, "the sitings of a chart must have one objective");
        }
    }
    return wf_check_picture_size(curve->size, error);
}

static bool has_opening_costs(const wf_curve *curve) {
    for (size_t i = 0; i < curve->count; i++) {
        if (curve->sitings[i]->opening_total > 0) {
            return true;
        }
    }
    return false;
}

/* Weight times time is no time that anyone spends, so a sum of times is drawn as their mean. */
static void choose_measure(chart *plot) {
    const wf_curve *curve = plot->curve;
    plot->divisor = 1;
    switch (curve->sitings[0]->objective) {
    case WF_SUM:
        if (has_opening_costs(curve)) {
            plot->measure = "total of travel and opening costs";
        } else if (curve->seconds && plot->weight > 0) {
            plot->measure = "mean time";
            plot->times = true;
            plot->divisor = plot->weight;
        } else {
            plot->measure = "total cost";
        }
        break;
    case WF_MAX:
        plot->measure = curve->seconds ? "worst time" : "worst cost";
        plot->times = curve->seconds;
        break;
    case WF_COVER:
        plot->measure = "weight covered";
        plot->covers = true;
        break;
    case WF_FEWEST:
        plot->measure = "opening costs";
        break;
    }
}

static chart survey(const wf_curve *curve) {
    chart plot = {.curve = curve, .best = curve->count};
    plot.weight =
        wf_siting_access(curve->sitings[0], curve->weights, WF_AFTER, NULL, 0, NULL).weight;
    choose_measure(&plot);
    bool trades = curve->count > 1 && has_opening_costs(curve);
    wf_range totals = {INFINITY, -INFINITY};
    wf_range values = totals;
    for (size_t i = 0; i < curve->count; i++) {
        const wf_siting *siting = curve->sitings[i];
        plot.feasible_count += is_feasible(siting);
        plot.best = trades && siting->total < totals.low ? i : plot.best;
        wf_widen(&totals, siting->total);
        wf_widen(&values, siting->total / plot.divisor);
        if (has_gap(siting)) {
            wf_widen(&values, fmax(0, siting->bound) / plot.divisor);
            plot.greatest_gap = fmax(plot.greatest_gap, siting->gap);
        }
    }
    plot.axis = wf_axis_for(values, plot.times);
    return plot;
}

static void write_title(const chart *plot, char *title, size_t size) {
    const wf_curve *curve = plot->curve;
    if (plot->feasible_count == 0) {
        (void)snprintf(title, size, "No number of new barns in this range is feasible");
    } else if (plot->best < curve->count) {
        size_t barns = curve->first_barns + plot->best;
        (void)snprintf(title, size, "Of %zu to %zu new barns, the best number found is %zu",
                       curve->first_barns, curve->first_barns + curve->count - 1, barns);
    } else if (plot->covers) {
        (void)snprintf(title, size, "The weight within %s%s, by the number of new barns",
                       curve->seconds ? "" : "cost ",
                       wf_cost_text(curve->sitings[0]->within, curve->seconds).text);
    } else {
        (void)snprintf(title, size, "The %s, by the number of new barns", plot->measure);
    }
}

/* ---- Places on the page ---- */

static double column_width(const wf_picture *picture, const chart *plot) {
    return picture->width / (double)plot->curve->count;
}

static double column_middle(const wf_picture *picture, const chart *plot, size_t i) {
    return picture->left + ((double)i + 0.5) * column_width(picture, plot);
}

static wf_xy point_at(const wf_picture *picture, const chart *plot, size_t i, double total) {
    double share = wf_axis_share(&plot->axis, fmax(0, total) / plot->divisor);
    return (wf_xy){column_middle(picture, plot, i), picture->top + (1 - share) * picture->height};
}

static wf_xy total_point(const wf_picture *picture, const chart *plot, size_t i) {
    return point_at(picture, plot, i, plot->curve->sitings[i]->total);
}

static wf_xy bound_point(const wf_picture *picture, const chart *plot, size_t i) {
    const wf_siting *siting = plot->curve->sitings[i];
    return point_at(picture, plot, i, has_gap(siting) ? siting->bound : siting->total);
}

/* Whether a line runs to siting `i` from the one before. */
static bool is_joined(const chart *plot, size_t i) {
    const wf_siting *const *sitings = plot->curve->sitings;
    return i > 0 && i < plot->curve->count && is_feasible(sitings[i - 1]) &&
           is_feasible(sitings[i]);
}

static double figure_width(const wf_picture *picture, wf_short_text figure) {
    return wf_usual_width(picture, figure.text);
}

/* `along` is the share of the text that lies left of `at`. */
static void write_text(wf_picture *picture, wf_xy at, double along, wf_lettering lettering) {
    lettering.size *= picture->pen;
    lettering.halo *= picture->pen;
    at.x -= along * wf_text_width(picture, lettering);
    wf_paint_text(picture, at, lettering);
}

static wf_lettering number_lettering(const char *text) {
    return (wf_lettering){.text = text, .size = number_size, .colour = WF_FAINT_INK};
}

/* ---- The axes ---- */

static void paint_level(wf_picture *picture, double y, wf_colour colour) {
    wf_paint_box(picture, (wf_area){picture->left, floor(y), picture->width, round(picture->pen)},
                 colour);
}

static void paint_upright_axis(wf_picture *picture, const chart *plot) {
    const wf_axis *axis = &plot->axis;
    double pen = picture->pen;
    for (int tick = 0; plot->feasible_count > 0 && tick <= axis->steps; tick++) {
        double y = picture->top + picture->height * (1 - (double)tick / axis->steps);
        paint_level(picture, y, GRID_LINE);
        write_text(picture, (wf_xy){picture->left - tick_gap * pen, y}, 1,
                   number_lettering(wf_axis_tick_text(axis, tick).text));
    }
    char words[160];
    (void)snprintf(words, sizeof words, "%s%s", plot->measure, axis->unit_name.text);
    write_text(picture, (wf_xy){margin * pen, picture->top - 0.8 * caption_row * pen}, 0,
               (wf_lettering){.text = words, .size = WF_KEY_TEXT, .colour = WF_INK});
}

static void paint_barn_axis(wf_picture *picture, const chart *plot) {
    const wf_curve *curve = plot->curve;
    double pen = picture->pen;
    double bottom = picture->top + picture->height;
    wf_short_text last = wf_number_text((double)(curve->first_barns + curve->count - 1));
    double columns = (figure_width(picture, last) + tick_gap * pen) / column_width(picture, plot);
    size_t step = columns <= 1 ? 1 : (size_t)wf_round_number(2.5 * columns);
    paint_level(picture, bottom, WF_FAINT_INK);
    for (size_t i = 0; i < curve->count; i++) {
        size_t barns = curve->first_barns + i;
        if (barns % step == 0) {
            double x = column_middle(picture, plot, i);
            wf_paint_box(picture, (wf_area){round(x - pen / 2), bottom, round(pen), 5 * pen},
                         WF_FAINT_INK);
            write_text(picture, (wf_xy){x, bottom + 2 * tick_gap * pen}, 0.5,
                       number_lettering(wf_number_text((double)barns).text));
        }
    }
    write_text(picture,
               (wf_xy){picture->left + picture->width / 2.0, bottom + 1.4 * caption_row * pen}, 0.5,
               (wf_lettering){.text = "new barns", .size = WF_KEY_TEXT, .colour = WF_INK});
}

/* ---- The curve ---- */

static void paint_cross(wf_picture *picture, wf_xy at) {
    double arm = 0.9 * point_radius * picture->pen;
    wf_brush brush = {WF_INK, 1.6 * picture->pen, 0};
    wf_paint_stroke(picture, (wf_xy){at.x - arm, at.y - arm}, (wf_xy){at.x + arm, at.y + arm},
                    brush);
    wf_paint_stroke(picture, (wf_xy){at.x - arm, at.y + arm}, (wf_xy){at.x + arm, at.y - arm},
                    brush);
}

/* Each run of infeasible numbers is shaded, with a cross for each or, if they crowd, one for all.
 */
static void paint_infeasible(wf_picture *picture, const chart *plot) {
    const wf_curve *curve = plot->curve;
    double column = column_width(picture, plot);
    bool roomy = column >= 3 * point_radius * picture->pen;
    double y = picture->top + picture->height - 3 * point_radius * picture->pen;
    for (size_t first = 0, end = 0; first < curve->count; first = ++end) {
        while (end < curve->count && !is_feasible(curve->sitings[end])) {
            end++;
        }
        if (end == first) {
            continue;
        }
        wf_area run = {picture->left + (double)first * column, picture->top,
                       (double)(end - first) * column, picture->height};
        wf_paint_box(picture, run, INFEASIBLE);
        for (size_t i = first; i < (roomy ? end : first + 1); i++) {
            paint_cross(
                picture,
                (wf_xy){roomy ? column_middle(picture, plot, i) : run.left + run.width / 2, y});
        }
    }
}

static wf_brush total_brush(const wf_picture *picture) {
    return (wf_brush){WF_BLUE, 2.4 * picture->pen, 0};
}

static wf_brush bound_brush(const wf_picture *picture) {
    return (wf_brush){BOUND, 1.6 * picture->pen, 9 * picture->pen};
}

static void trace(wf_picture *picture, const chart *plot,
                  wf_xy (*point)(const wf_picture *, const chart *, size_t)) {
    for (size_t i = 0; i < plot->curve->count; i++) {
        if (is_joined(plot, i)) {
            picture->cairo->line_to(picture->page, point(picture, plot, i));
        } else if (is_joined(plot, i + 1)) {
            picture->cairo->move_to(picture->page, point(picture, plot, i));
        }
    }
}

static bool has_point(const wf_picture *picture, const chart *plot, size_t i) {
    bool alone = !is_joined(plot, i) && !is_joined(plot, i + 1);
    return is_feasible(plot->curve->sitings[i]) &&
           (alone || column_width(picture, plot) >= least_dotted_column * picture->pen);
}

/* The best total lies somewhere between the two lines. */
static void paint_gaps(wf_picture *picture, const chart *plot) {
    const wf_cairo *cairo = picture->cairo;
    for (size_t i = 0; i < plot->curve->count; i++) {
        if (is_joined(plot, i)) {
            cairo->move_to(picture->page, total_point(picture, plot, i - 1));
            cairo->line_to(picture->page, total_point(picture, plot, i));
            cairo->line_to(picture->page, bound_point(picture, plot, i));
            cairo->line_to(picture->page, bound_point(picture, plot, i - 1));
        }
    }
    cairo->fill(picture->page, GAP);
    trace(picture, plot, bound_point);
    cairo->stroke(picture->page, bound_brush(picture));
    for (size_t i = 0; i < plot->curve->count; i++) {
        if (has_gap(plot->curve->sitings[i]) && has_point(picture, plot, i)) {
            wf_xy bound = bound_point(picture, plot, i);
            wf_paint_stroke(picture, total_point(picture, plot, i), bound,
                            (wf_brush){BOUND, picture->pen, 0});
            wf_paint_disc(picture, bound, 0.6 * point_radius * picture->pen, BOUND);
        }
    }
}

static void paint_best(wf_picture *picture, wf_xy at) {
    wf_paint_disc(picture, at, 2.1 * point_radius * picture->pen, WF_VERMILION);
    wf_paint_disc(picture, at, 1.6 * point_radius * picture->pen, WF_PAPER);
    wf_paint_disc(picture, at, point_radius * picture->pen, WF_VERMILION);
}

static void paint_totals(wf_picture *picture, const chart *plot) {
    double radius = fmin(point_radius * picture->pen, 0.35 * column_width(picture, plot));
    trace(picture, plot, total_point);
    picture->cairo->stroke(picture->page, total_brush(picture));
    for (size_t i = 0; i < plot->curve->count; i++) {
        if (has_point(picture, plot, i)) {
            wf_paint_disc(picture, total_point(picture, plot, i), fmax(radius, 2 * picture->pen),
                          WF_BLUE);
        }
    }
    if (plot->best < plot->curve->count) {
        paint_best(picture, total_point(picture, plot, plot->best));
    }
}

/* ---- The figures at the points ---- */

static wf_short_text figure_at(const chart *plot, size_t i) {
    double total = plot->curve->sitings[i]->total;
    if (plot->covers && plot->weight > 0) {
        return wf_share_text(total / plot->weight);
    }
    return wf_axis_value_text(&plot->axis, total / plot->divisor);
}

static bool figures_fit(const wf_picture *picture, const chart *plot) {
    for (size_t i = 0; i < plot->curve->count; i++) {
        if (is_feasible(plot->curve->sitings[i]) &&
            figure_width(picture, figure_at(plot, i)) + tick_gap * picture->pen >
                column_width(picture, plot)) {
            return false;
        }
    }
    return true;
}

/* How far the line has risen over a point, `reach` pixels towards its neighbour. */
static double rise_towards(const wf_picture *picture, const chart *plot, size_t i, size_t neighbour,
                           double reach) {
    if (!is_joined(plot, neighbour > i ? neighbour : i)) {
        return 0;
    }
    double rise = total_point(picture, plot, i).y - total_point(picture, plot, neighbour).y;
    return fmax(0, rise * reach / column_width(picture, plot));
}

/* Each stands over its point, and moves aside where the line is steep. */
static void paint_figures(wf_picture *picture, const chart *plot) {
    double pen = picture->pen;
    for (size_t i = 0; i < plot->curve->count; i++) {
        if (!is_feasible(plot->curve->sitings[i])) {
            continue;
        }
        wf_short_text figure = figure_at(plot, i);
        double reach = figure_width(picture, figure) / 2;
        double left = i > 0 ? rise_towards(picture, plot, i, i - 1, reach) : 0;
        double right = rise_towards(picture, plot, i, i + 1, reach);
        wf_xy at = total_point(picture, plot, i);
        at.x += fmax(-0.8 * reach, fmin(0.8 * reach, left - right));
        at.y -= (i == plot->best ? 4.4 : 3.3) * point_radius * pen;
        write_text(picture, at, 0.5, (wf_lettering){figure.text, number_size, WF_INK, 0, 1.5});
    }
}

/* ---- The page ---- */

/* Returns where the page ends. */
static double paint_key(wf_picture *picture, const chart *plot) {
    double pen = picture->pen;
    double top = picture->top + picture->height + 2.5 * caption_row * pen;
    wf_key key = {picture, picture->left + picture->width, {picture->left, top}};
    if (plot->greatest_gap > 0) {
        char words[128];
        (void)snprintf(words, sizeof words, "bound: gaps of up to %s",
                       wf_share_text(plot->greatest_gap).text);
        wf_paint_disc(picture, wf_key_line(&key, total_brush(picture), "best found"),
                      point_radius * pen, WF_BLUE);
        wf_key_line(&key, bound_brush(picture), words);
    } else if (plot->feasible_count > 0) {
        wf_paint_disc(picture, wf_key_line(&key, total_brush(picture), "proved optimal"),
                      point_radius * pen, WF_BLUE);
    }
    if (plot->best < plot->curve->count) {
        paint_best(picture, wf_key_symbol(&key, "least total"));
    }
    if (plot->feasible_count < plot->curve->count) {
        paint_cross(picture, wf_key_symbol(&key, "infeasible"));
    }
    return key.next.y + 0.85 * WF_KEY_ROW * pen;
}

static void lay_out(wf_picture *picture, const chart *plot, bool titled) {
    int width = plot->curve->size ? (int)fmax(LEAST_WIDTH, plot->curve->size) : USUAL_WIDTH;
    double pen = fmax(0.75, width / (double)USUAL_WIDTH);
    picture->pen = pen;
    double ticks = figure_width(picture, wf_axis_tick_text(&plot->axis, plot->axis.steps));
    picture->left = (int)((margin + tick_gap) * pen + ticks);
    picture->top = (int)((margin + (titled ? title_row : 0) + caption_row) * pen);
    picture->width = width - picture->left - (int)(margin * pen);
    picture->height = (int)(frame_height * pen);
    int height = (int)paint_key(picture, plot); /* only measures: the page has no size */
    picture->cairo->set_size(picture->page, width, height);
    wf_paint_box(picture, (wf_area){0, 0, width, height}, WF_PAPER);
}

static wf_status paint(wf_picture *picture, const void *subject, wf_error *error) {
    (void)error;
    const chart *plot = subject;
    char summary[256];
    write_title(plot, summary, sizeof summary);
    const char *title = plot->curve->title ? plot->curve->title : summary;
    lay_out(picture, plot, *title);
    double left = margin * picture->pen;
    write_text(picture, (wf_xy){left, (margin + 6) * picture->pen}, 0,
               (wf_lettering){title, title_size, WF_INK, picture->left + picture->width - left, 0});
    paint_infeasible(picture, plot);
    paint_upright_axis(picture, plot);
    paint_barn_axis(picture, plot);
    if (plot->greatest_gap > 0) {
        paint_gaps(picture, plot);
    }
    paint_totals(picture, plot);
    if (figures_fit(picture, plot)) {
        paint_figures(picture, plot);
    }
    paint_key(picture, plot);
    return WF_OK;
}

wf_status wf_draw_curve_as(const wf_curve *curve, wf_picture_format format, uint8_t **bytes,
                           size_t *size, wf_error *error) {
    *bytes = NULL;
    *size = 0;
    WF_TRY(check_curve(curve, error));
    chart plot = survey(curve);
    return wf_render(&(wf_picture){0}, paint, &plot, format, bytes, size, error);
}

wf_status wf_draw_curve_to_file(const wf_curve *curve, const char *path, wf_error *error) {
    wf_picture_format format = WF_PICTURE_PNG;
    uint8_t *bytes = NULL;
    size_t size = 0;
    WF_TRY(wf_picture_check(path, &format, error));
    WF_TRY(wf_draw_curve_as(curve, format, &bytes, &size, error));
    return wf_save_picture(path, bytes, size, error);
}
