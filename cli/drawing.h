/* Showing a result: one scene, drawn as text when the grid is small and as the --picture. */
#ifndef CLI_DRAWING_H
#define CLI_DRAWING_H

#include "workspace.h"

#include <wayfield/draw.h>

/* Whether the output has a text drawing, and whether it has any. */
bool draws_text(const workspace *work);
bool draws(const workspace *work);

/* The caller sets the scene's layers and lines, which stay its own. */
typedef struct drawing {
    const workspace *work;
    wf_scene scene;
    wf_mark *marks;
} drawing;

/* A scene of the map and the places to show, with room for `mark_count` more marks. */
drawing drawing_begin(const workspace *work, size_t mark_count);
void drawing_free(drawing *sketch);

void add_mark(drawing *sketch, wf_node node, wf_mark_kind kind, double weight);

/* Writes the --picture, if there is one, with this title unless the user gave another. */
__attribute__((format(printf, 2, 3))) void save_picture(drawing *sketch, const char *format, ...);

/* Prints the text drawing, if there is one. */
void print_drawing(const drawing *sketch);

#endif
