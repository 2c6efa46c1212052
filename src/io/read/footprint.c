/* A footprint is found from a lattice of samples, which also catches a pole inside the grid. */
#include "io/read/footprint.h"

#include "io/gis.h"

/* Samples along each side. The margin, as a share of the box, is three times their spacing. */
enum { SIDE = 33, SAMPLES = SIDE * SIDE };
static const double margin = 0.1;

/* The centre comes first. The others reach a cell beyond the grid. */
static void place_samples(const wf_frame *frame, int width, int height, wf_position *samples) {
    for (int i = 0; i < SAMPLES; i++) {
        int place = (i + SAMPLES / 2) % SAMPLES;
        int row = place / SIDE;
        int column = place % SIDE;
        samples[i] = wf_frame_to_world(frame, (width + 2.0) * column / (SIDE - 1) - 1,
                                       (height + 2.0) * row / (SIDE - 1) - 1);
    }
}

/* Whether a system gives the same place for an x that differs by 360. */
static wf_status find_turns(const wf_dataset *dataset, const char *crs, wf_position at, int *turns,
                            wf_error *error) {
    const wf_frame *frame = &dataset->frame;
    bool own = crs && !*crs;
    *turns = own ? frame->degrees : wf_may_be_degrees(at);
    if (own || !*turns) {
        return WF_OK;
    }
    wf_position both[] = {at, {at.x > 0 ? at.x - 360 : at.x + 360, at.y}};
    WF_TRY(wf_project(crs, wf_dataset_crs(dataset), both, 2, error));
    both[1].x = frame->degrees ? wf_longitude_near(both[1].x, both[0].x) : both[1].x;
    double apart = fabs(both[1].x - both[0].x) + fabs(both[1].y - both[0].y);
    *turns = apart < 1e-4 * wf_frame_cell_width(frame);
    return WF_OK;
}

/* From the centre, and the samples to the right of it and below it. */
static double cell_area(const wf_position *samples, int width, int height) {
    wf_position along = {samples[1].x - samples[0].x, samples[1].y - samples[0].y};
    wf_position down = {samples[SIDE].x - samples[0].x, samples[SIDE].y - samples[0].y};
    double cells = (width + 2.0) * (height + 2.0) / ((SIDE - 1) * (SIDE - 1));
    return fabs(along.x * down.y - along.y * down.x) / cells;
}

wf_status wf_is_foreign(const wf_dataset *dataset, const char *crs, bool *foreign,
                        wf_error *error) {
    const char *own = wf_dataset_crs(dataset);
    bool same = !crs || !*crs || (!own && !dataset->frame.degrees);
    wf_status status = same || !own ? WF_OK : wf_same_crs(crs, own, &same, error);
    *foreign = !same;
    return status;
}

wf_status wf_find_footprint(const wf_dataset *dataset, const char *crs, wf_footprint *footprint,
                            wf_error *error) {
    int width = wf_map_describe(dataset->map).width;
    int height = wf_map_describe(dataset->map).height;
    *footprint = (wf_footprint){.cell_area = NAN};
    wf_position samples[SAMPLES];
    place_samples(&dataset->frame, width, height, samples);
    if (!crs || *crs) {
        WF_TRY(wf_project(wf_dataset_crs(dataset), crs, samples, SAMPLES, error));
    }
    const wf_position *first = samples;
    while (first < samples + SAMPLES && !wf_is_in_range(*first)) {
        first++;
    }
    if (first == samples + SAMPLES) {
        return WF_OK;
    }
    double middle = first->x;
    WF_TRY(find_turns(dataset, crs, *first, &footprint->turns, error));
    for (int i = 0; footprint->turns && i < SAMPLES; i++) {
        samples[i].x = wf_longitude_near(samples[i].x, middle);
    }
    footprint->cell_area = cell_area(samples, width, height);
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        samples[count] = samples[i];
        count += wf_is_in_range(samples[i]);
    }
    wf_bounds box = wf_bounds_of(samples, count);
    double extra = margin * fmax(box.high.x - box.low.x, box.high.y - box.low.y);
    box = (wf_bounds){{box.low.x - extra, box.low.y - extra},
                      {box.high.x + extra, box.high.y + extra}};
    if (footprint->turns) {
        const double short_of_half = 180 - 1e-7; /* a world map may be cut at the half turn */
        box.low.x = fmax(box.low.x, middle - short_of_half);
        box.high.x = fmin(box.high.x, middle + short_of_half);
    }
    footprint->box = box;
    footprint->found = extra > 0;
    return WF_OK;
}
