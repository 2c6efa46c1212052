/* Each barn's load against its capacity: a bar under its mark, and one with figures in the legend.
 */
#include "draw/key.h"

#include <stdio.h>

/* In pens. */
static const wf_xy map_bar = {24, 5};
static const double legend_bar = 56;
static const double legend_row = 22;

/* More would make the legend taller than the map, or hide the map with bars. */
enum { MOST_LISTED = 40, MOST_ON_MAP = 400 };

static void paint_bar(wf_picture *picture, wf_area area, const wf_gauge *gauge, wf_colour colour) {
    wf_paint_box(picture, (wf_area){area.left - 1, area.top - 1, area.width + 2, area.height + 2},
                 WF_INK);
    wf_paint_box(picture, area, WF_PAPER);
    area.width *= gauge->load > 0 ? fmin(1, gauge->load / gauge->capacity) : 0;
    wf_paint_box(picture, area, colour);
}

bool wf_gauge_area(const wf_picture *picture, const wf_gauge *gauge, wf_area *area) {
    double pen = picture->pen;
    wf_xy at = wf_node_pixel(picture, gauge->node);
    double reach = wf_greatest_reach(picture) + pen;
    double height = round(map_bar.y * pen);
    bool fits_below = at.y + reach + height <= picture->top + picture->height;
    *area = (wf_area){round(at.x - map_bar.x * pen / 2),
                      round(fits_below ? at.y + reach : at.y - reach - height),
                      round(map_bar.x * pen), height};
    return gauge->capacity < INFINITY && picture->scene->gauge_count <= MOST_ON_MAP;
}

void wf_paint_gauges(wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    for (size_t i = 0; i < scene->gauge_count; i++) {
        wf_area area;
        if (wf_gauge_area(picture, &scene->gauges[i], &area)) {
            paint_bar(picture, area, &scene->gauges[i], wf_catchment_colour((uint32_t)i));
        }
    }
}

typedef struct figures {
    char text[160];
} figures;

static figures figures_of(const wf_gauge *gauge) {
    figures numbers;
    wf_short_text load = wf_cost_text(gauge->load, false);
    if (gauge->capacity < INFINITY) {
        (void)snprintf(numbers.text, sizeof numbers.text, "%s of %s", load.text,
                       wf_cost_text(gauge->capacity, false).text);
    } else {
        (void)snprintf(numbers.text, sizeof numbers.text, "%s, no limit", load.text);
    }
    return numbers;
}

static double widest_entry(const wf_picture *picture, size_t count) {
    double widest = 0;
    for (const wf_gauge *gauge = picture->scene->gauges; count-- > 0; gauge++) {
        widest = fmax(widest, wf_usual_width(picture, figures_of(gauge).text) +
                                  wf_usual_width(picture, gauge->name ? gauge->name : ""));
    }
    return widest + (legend_bar + 3 * WF_KEY_GAP) * picture->pen;
}

/* A long name is cut short, and never the figures. */
static void list_gauge(wf_picture *picture, size_t index, wf_xy at, double width) {
    const wf_gauge *gauge = &picture->scene->gauges[index];
    wf_colour colour = wf_catchment_colour((uint32_t)index);
    double pen = picture->pen;
    bool limited = gauge->capacity < INFINITY;
    wf_area bar = {floor(at.x) + 1, floor(at.y - map_bar.y * pen), round(legend_bar * pen),
                   round(2 * map_bar.y * pen)};
    if (limited) {
        paint_bar(picture, bar, gauge, colour);
    } else {
        wf_paint_box(picture, (wf_area){bar.left, bar.top, bar.height, bar.height}, colour);
    }
    figures numbers = figures_of(gauge);
    wf_lettering words = {numbers.text, 0.9 * WF_KEY_TEXT * pen, WF_FAINT_INK, 0, 0};
    double gap = WF_KEY_GAP * pen;
    wf_xy next = {at.x + legend_bar * pen + gap, at.y};
    if (gauge->name) {
        double room = at.x + width - next.x - wf_text_width(picture, words) - 3 * gap;
        wf_lettering name = {gauge->name, words.size, WF_INK, fmax(pen, room), 0};
        wf_paint_text(picture, next, name);
        next.x += wf_text_width(picture, name) + gap;
    }
    wf_paint_text(picture, next, words);
}

void wf_key_gauges(wf_key *legend) {
    wf_picture *picture = legend->picture;
    size_t count = picture->scene->gauge_count;
    if (count == 0) {
        return;
    }
    char heading[128] = "load of capacity";
    if (count > MOST_LISTED) {
        (void)snprintf(heading, sizeof heading, "load of capacity, for the first %d of %zu barns",
                       MOST_LISTED, count);
        count = MOST_LISTED;
    }
    wf_key_heading(legend, heading);
    double room = legend->right - picture->left;
    size_t columns = (size_t)fmax(1, room / widest_entry(picture, count));
    double width = room / (double)columns;
    for (size_t i = 0; i < count; i++) {
        size_t column = i % columns;
        legend->next.y += column == 0 ? legend_row * picture->pen : 0;
        list_gauge(picture, i, (wf_xy){picture->left + (double)column * width, legend->next.y},
                   width);
    }
}
