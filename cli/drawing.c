/* Gathering a scene, and saving it as a picture. */
#include "drawing.h"

#include <stdarg.h>
#include <stdlib.h>

enum { MOST_COLUMNS = 80, MOST_ROWS = 40 };

bool draws_text(const workspace *work) {
    return !work->given->json && work->info.kind == WF_GRID && work->info.width <= MOST_COLUMNS &&
           work->info.height <= MOST_ROWS;
}

bool draws(const workspace *work) {
    return work->given->picture || draws_text(work);
}

static size_t place_count(const wf_places *places) {
    return places ? places->count : 0;
}

drawing drawing_begin(const workspace *work, size_t mark_count) {
    const wf_places *farms = work->shown_farms;
    const wf_places *barns = work->shown_barns;
    wf_mark *marks = allocate(mark_count + place_count(farms) + place_count(barns), sizeof *marks);
    drawing sketch = {work,
                      {.map = work->map,
                       .source = work->map != work->source ? work->source : NULL,
                       .unit = work->about.coords == WF_COORDS_CELL ? NULL : length_unit(work),
                       .marks = marks,
                       .size = work->given->picture_size},
                      marks};
    for (size_t i = 0; i < place_count(farms); i++) {
        add_mark(&sketch, farms->nodes[i], WF_MARK_FARM, farms->weights[i]);
    }
    for (size_t i = 0; i < place_count(barns); i++) {
        add_mark(&sketch, barns->nodes[i], WF_MARK_BARN, 0);
    }
    return sketch;
}

void drawing_free(drawing *sketch) {
    free(sketch->marks);
}

void add_mark(drawing *sketch, wf_node node, wf_mark_kind kind, double weight) {
    /* A barn that is shown would hide any other mark. */
    const wf_places *barns = sketch->work->shown_barns;
    for (size_t i = 0; kind != WF_MARK_BARN && kind != WF_MARK_FARM && i < place_count(barns);
         i++) {
        if (barns->nodes[i] == node) {
            return;
        }
    }
    sketch->marks[sketch->scene.mark_count++] = (wf_mark){node, kind, weight};
}

void save_picture(drawing *sketch, const char *format, ...) {
    const settings *given = sketch->work->given;
    if (!given->picture) {
        return;
    }
    char title[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(title, sizeof title, format, arguments);
    va_end(arguments);

    wf_scene scene = sketch->scene;
    scene.title = given->title ? given->title : title;
    if (!*scene.title) {
        scene.title = NULL;
    }
    check(wf_draw_to_file(&scene, given->picture, &last_error));
}
