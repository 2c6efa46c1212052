/* A population as a dot density map: every dot stands for the same weight.
 *
 * The frame is cut into bins, which a Hilbert curve puts in an order that keeps neighbours
 * together. Weight is added up in that order, and a farm gets a dot for each further dot's weight
 * that it completes. So the dots of any run of bins are true to within one, however thinly the
 * weight is spread, and they do not clump as random ones would. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"

#include <string.h>

/* At most one dot for so many pixels of the frame: more run together in the towns, and fewer leave
 * the country empty. The limit keeps a vector file small. */
static const double pixels_per_dot = 50;
enum { MOST_DOTS = 16000 };

enum { BINS_ACROSS = 512 }; /* a power of two; a bin is about as small as a dot */

/* In pens. The unserved are what a reader looks for, so their dots are larger. */
static const double dot_width = 1.9;
static const double unserved_width = 2.9;
static const double graph_scatter = 6; /* the side of the square over which a node's dots spread */

void wf_survey_population(wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    double total = 0;
    picture->counts_farms = true;
    for (size_t i = 0; i < scene->population_count; i++) {
        const wf_mark *farm = &scene->population[i];
        picture->population_weights[farm->kind] += farm->weight;
        picture->counts_farms &= farm->weight == 1;
        total += farm->weight;
    }
    if (total >= WF_MIN_COST) {
        double dots = fmin(MOST_DOTS, picture->width * (double)picture->height / pixels_per_dot);
        /* Round numbers are up to 2.5 times apart, so this one is at least total / dots. */
        picture->dot_weight = wf_round_number(2.5 * total / fmax(1, dots));
        picture->dot_weight = fmax(picture->dot_weight, picture->counts_farms ? 1 : 0);
    }
}

wf_brush wf_dot_brush(const wf_picture *picture, wf_mark_kind kind) {
    if (kind == WF_MARK_FARM) {
        return (wf_brush){WF_INK, dot_width * picture->pen, 0};
    }
    return (wf_brush){wf_mark_colour(kind), unserved_width * picture->pen, 0};
}

static uint32_t hilbert_index(uint32_t x, uint32_t y) {
    uint32_t index = 0;
    for (uint32_t half = BINS_ACROSS / 2; half > 0; half /= 2) {
        uint32_t right = (x & half) != 0;
        uint32_t low = (y & half) != 0;
        index += half * half * ((3 * right) ^ low);
        if (!low) {
            uint32_t flip = right ? BINS_ACROSS - 1 : 0;
            uint32_t turned = y ^ flip;
            y = x ^ flip;
            x = turned;
        }
    }
    return index;
}

static uint32_t bin_of(const wf_picture *picture, wf_xy at) {
    double bins_per_pixel = (BINS_ACROSS - 1) / fmax(picture->width, picture->height);
    return hilbert_index((uint32_t)(fmax(0, at.x - picture->left) * bins_per_pixel) % BINS_ACROSS,
                         (uint32_t)(fmax(0, at.y - picture->top) * bins_per_pixel) % BINS_ACROSS);
}

/* Gives each bin the dots' worth of weight that comes before it. */
static void add_up_bins(const wf_picture *picture, wf_mark_kind kind, double *bins) {
    const wf_scene *scene = picture->scene;
    memset(bins, 0, sizeof *bins * BINS_ACROSS * BINS_ACROSS);
    for (size_t i = 0; i < scene->population_count; i++) {
        const wf_mark *farm = &scene->population[i];
        if (farm->kind == kind) {
            bins[bin_of(picture, wf_node_pixel(picture, farm->node))] +=
                farm->weight / picture->dot_weight;
        }
    }
    /* Half a dot rounds to the nearest, and more gives the lightest kind the dot that it needs. */
    double sum = 1 - fmin(1, picture->population_weights[kind] / picture->dot_weight) / 2;
    for (size_t bin = 0; bin < (size_t)BINS_ACROSS * BINS_ACROSS; bin++) {
        double own = bins[bin];
        bins[bin] = sum;
        sum += own;
    }
}

/* Dots spread evenly over their cell by Roberts's R2 sequence. Quarters of a pixel are fine enough,
 * and short in a vector file. */
static wf_xy scatter(const wf_picture *picture, wf_xy centre, size_t dot) {
    static const wf_xy steps = {0.7548776662466927, 0.5698402909980532};
    double side = graph_scatter * picture->pen;
    wf_xy room = picture->info.kind == WF_GRID ? picture->scale : (wf_xy){side, side};
    return (wf_xy){round(4 * (centre.x + (fmod((double)dot * steps.x, 1) - 0.5) * room.x)) / 4,
                   round(4 * (centre.y + (fmod((double)dot * steps.y, 1) - 0.5) * room.y)) / 4};
}

/* A stroke of no length is a disc, and the shortest way to write one. */
static void paint_dots(wf_picture *picture, wf_mark_kind kind, double *bins) {
    const wf_scene *scene = picture->scene;
    size_t painted = 0;
    for (size_t i = 0; i < scene->population_count; i++) {
        const wf_mark *farm = &scene->population[i];
        if (farm->kind != kind) {
            continue;
        }
        wf_xy centre = wf_node_pixel(picture, farm->node);
        double *sum = &bins[bin_of(picture, centre)];
        size_t first = (size_t)*sum;
        *sum += farm->weight / picture->dot_weight;
        for (size_t dot = first; dot < (size_t)*sum; dot++) {
            bool on_node = dot == first && picture->info.kind != WF_GRID;
            wf_xy at = on_node ? centre : scatter(picture, centre, dot);
            picture->cairo->move_to(picture->page, at);
            picture->cairo->line_to(picture->page, at);
            if (++painted % WF_PARTS_PER_PATH == 0) {
                picture->cairo->stroke(picture->page, wf_dot_brush(picture, kind));
            }
        }
    }
    picture->cairo->stroke(picture->page, wf_dot_brush(picture, kind));
}

wf_status wf_paint_population(wf_picture *picture, wf_error *error) {
    if (picture->dot_weight == 0) {
        return WF_OK;
    }
    double *bins = wf_allocate((size_t)BINS_ACROSS * BINS_ACROSS, sizeof *bins);
    if (!bins) {
        return wf_no_memory(error);
    }
    for (int layer = 0; layer < WF_MARK_KINDS; layer++) {
        wf_mark_kind kind = wf_mark_order[layer];
        if (picture->population_weights[kind] > 0) {
            add_up_bins(picture, kind, bins);
            paint_dots(picture, kind, bins);
        }
    }
    wf_free(bins);
    return WF_OK;
}
