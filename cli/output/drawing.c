/* Gathering a scene, and saving it as a picture. */
#include "output/drawing.h"

enum { MOST_COLUMNS = 80, MOST_ROWS = 40 };

bool draws_text(const workspace *work) {
    return !work->given->json && work->info.kind == WF_GRID && work->info.width <= MOST_COLUMNS &&
           work->info.height <= MOST_ROWS;
}

bool draws(const workspace *work) {
    return work->given->picture || draws_text(work);
}

wf_sketch *begin_sketch(const workspace *work) {
    wf_sketch *sketch;
    check(wf_sketch_create(work->dataset, work->map, &sketch, &last_error));
    check(wf_sketch_places(sketch, work->shown_farms, work->shown_barns, &last_error));
    return sketch;
}

void save_picture(const workspace *work, wf_sketch *sketch) {
    const settings *given = work->given;
    if (given->picture) {
        wf_scene scene = *wf_sketch_scene(sketch);
        scene.title = given->title ? given->title : scene.title;
        scene.size = given->picture_size;
        check(wf_draw_to_file(&scene, given->picture, &last_error));
    }
}
