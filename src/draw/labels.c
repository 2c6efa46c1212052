/* Labels beside marks and regions, where they fit.
 *
 * The placing is greedy, barns first. A coarse plan of the frame says what each spot holds, and a
 * label takes whichever of eight places round its mark covers least. It never covers another label
 * or a mark of a barn, start, goal or source, and it is left out if every place would. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"

#include <string.h>

/* In pens. */
static const double text_size = 12;
static const double label_height = 15;
static const double widest_label = 280;
static const double halo = 1.8;
static const double street_halo = 3; /* streets would show between the letters */
static const double spot_size = 2;   /* of the plan: finer packs labels closer, but takes longer */

enum { MOST_LABELS = 1000 }; /* to try: about what a frame can hold, and it bounds the time */

/* What a spot holds, and so the price of covering it. */
enum { LINE = 1, FARM = 8, TAKEN = UINT8_MAX };

typedef struct label {
    wf_node node;
    const char *text;
    bool once; /* on the whole map, as for a road that comes in many pieces */
} label;

typedef struct plan {
    wf_picture *picture;
    double spot; /* in pixels */
    int columns;
    int rows;
    uint8_t *spots;
    label tried[MOST_LABELS];
    size_t tried_count;
} plan;

/* The spots of the plan that an area touches. */
typedef struct block {
    int left;
    int top;
    int right;
    int bottom;
} block;

static block block_under(const plan *frame, wf_area area) {
    double left = area.left - frame->picture->left;
    double top = area.top - frame->picture->top;
    return (block){(int)fmax(0, left / frame->spot), (int)fmax(0, top / frame->spot),
                   (int)fmin(frame->columns, (left + area.width) / frame->spot + 1),
                   (int)fmin(frame->rows, (top + area.height) / frame->spot + 1)};
}

static void occupy(plan *frame, wf_area area, uint8_t holder) {
    block under = block_under(frame, area);
    for (int y = under.top; y < under.bottom; y++) {
        for (int x = under.left; x < under.right; x++) {
            uint8_t *spot = &frame->spots[(size_t)y * frame->columns + x];
            *spot = holder > *spot ? holder : *spot;
        }
    }
}

static void occupy_stroke(void *context, wf_xy from, wf_xy to) {
    plan *frame = context;
    int steps = (int)(hypot(to.x - from.x, to.y - from.y) / frame->spot) + 1;
    for (int i = 0; i <= steps; i++) {
        occupy(frame, wf_area_around(wf_between(from, to, (double)i / steps), 0, 0), LINE);
    }
}

static void occupy_scene(plan *frame) {
    const wf_picture *picture = frame->picture;
    const wf_scene *scene = picture->scene;
    for (size_t i = 0; i < scene->line_count; i++) {
        wf_trace_line(picture, &scene->lines[i], occupy_stroke, frame);
    }
    for (size_t i = 0; i < scene->region_count; i++) {
        for (size_t k = 0; k < scene->regions[i].count; k++) {
            wf_xy at = wf_node_pixel(picture, scene->regions[i].nodes[k]);
            occupy(frame, wf_area_around(at, picture->scale.x, picture->scale.y), LINE);
        }
    }
    for (size_t i = 0; i < scene->mark_count; i++) {
        const wf_mark *mark = &scene->marks[i];
        double side = 2 * wf_mark_reach(picture, mark);
        occupy(frame, wf_area_around(wf_node_pixel(picture, mark->node), side, side),
               wf_is_farm(mark->kind) ? FARM : TAKEN);
    }
    for (size_t i = 0; i < scene->gauge_count; i++) {
        wf_area bar;
        if (wf_gauge_area(picture, &scene->gauges[i], &bar)) {
            occupy(frame, bar, TAKEN);
        }
    }
}

/* Infinity where a label cannot go. */
static double price(const plan *frame, wf_area area) {
    const wf_picture *picture = frame->picture;
    if (area.left < picture->left || area.left + area.width > picture->left + picture->width ||
        area.top < picture->top || area.top + area.height > picture->top + picture->height) {
        return INFINITY;
    }
    block under = block_under(frame, area);
    double sum = 0;
    for (int y = under.top; y < under.bottom; y++) {
        for (int x = under.left; x < under.right; x++) {
            uint8_t spot = frame->spots[(size_t)y * frame->columns + x];
            if (spot == TAKEN) {
                return INFINITY;
            }
            sum += spot;
        }
    }
    return sum;
}

/* False if no place round a mark of this reach will do. */
static bool find_place(const plan *frame, wf_xy at, double reach, double width, wf_area *best) {
    static const wf_xy sides[] = {{1, 0},  {-1, 0},  {0, -1}, {0, 1},
                                  {1, -1}, {-1, -1}, {1, 1},  {-1, 1}};
    double height = label_height * frame->picture->pen;
    double gap = reach + 1.1 * frame->spot; /* clear of the mark's spots */
    double least = INFINITY;
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        wf_xy centre = {at.x + sides[i].x * (gap + width / 2),
                        at.y + sides[i].y * (gap + height / 2)};
        wf_area area = wf_area_around(centre, width, height);
        double cost = price(frame, area);
        if (cost < least) {
            least = cost;
            *best = area;
        }
    }
    return least < INFINITY;
}

/* A barn may stand on a farm of the same name, and many routes may share an end. */
static bool was_tried(const plan *frame, label wanted) {
    for (size_t i = 0; i < frame->tried_count; i++) {
        bool near = wanted.once || frame->tried[i].node == wanted.node;
        if (near && strcmp(frame->tried[i].text, wanted.text) == 0) {
            return true;
        }
    }
    return false;
}

static bool may_try(const plan *frame, const char *text) {
    return text && *text && frame->tried_count < MOST_LABELS;
}

static void try_label(plan *frame, label wanted, double reach) {
    if (was_tried(frame, wanted)) {
        return;
    }
    wf_picture *picture = frame->picture;
    double pen = picture->pen;
    frame->tried[frame->tried_count++] = wanted;
    wf_lettering text = {wanted.text, text_size * pen, WF_INK,
                         fmin(widest_label * pen, picture->width / 2.0),
                         (picture->as_streets ? street_halo : halo) * pen};
    double width = wf_text_width(picture, text) + 2 * text.halo;
    wf_area area = {0};
    wf_xy at = wf_node_pixel(picture, wanted.node);
    /* The second try clears a larger mark, which may stand on this one. */
    if (find_place(frame, at, reach, width, &area) ||
        find_place(frame, at, wf_greatest_reach(picture), width, &area)) {
        wf_paint_text(picture, (wf_xy){area.left + text.halo, area.top + area.height / 2}, text);
        occupy(frame, area, TAKEN);
    }
}

static void try_labels(plan *frame) {
    const wf_picture *picture = frame->picture;
    const wf_scene *scene = picture->scene;
    for (int layer = WF_MARK_KINDS - 1; scene->labels && layer >= 0; layer--) {
        for (size_t i = 0; i < scene->mark_count; i++) {
            const wf_mark *mark = &scene->marks[i];
            if (mark->kind == wf_mark_order[layer] && may_try(frame, scene->labels[i])) {
                try_label(frame, (label){mark->node, scene->labels[i], false},
                          wf_mark_reach(picture, mark));
            }
        }
    }
    for (size_t i = 0; i < scene->region_count; i++) {
        const wf_region *region = &scene->regions[i];
        if (region->count > 0 && may_try(frame, region->label)) {
            try_label(frame, (label){wf_region_middle(picture, region), region->label, true},
                      fmax(picture->scale.x, picture->scale.y) / 2 + picture->pen);
        }
    }
}

static bool has_labels(const wf_scene *scene) {
    for (size_t i = 0; i < scene->region_count; i++) {
        if (scene->regions[i].label) {
            return true;
        }
    }
    return scene->labels && scene->mark_count > 0;
}

wf_status wf_paint_labels(wf_picture *picture, wf_error *error) {
    if (!has_labels(picture->scene)) {
        return WF_OK;
    }
    plan frame = {.picture = picture, .spot = spot_size * picture->pen};
    frame.columns = (int)(picture->width / frame.spot) + 1;
    frame.rows = (int)(picture->height / frame.spot) + 1;
    frame.spots = wf_allocate_zeroed((size_t)frame.columns * frame.rows, 1);
    if (!frame.spots) {
        return wf_no_memory(error);
    }
    occupy_scene(&frame);
    try_labels(&frame);
    wf_free(frame.spots);
    return WF_OK;
}
