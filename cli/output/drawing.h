/* Showing a result: one scene, drawn as text when the grid is small and as the --picture. */
#ifndef CLI_OUTPUT_DRAWING_H
#define CLI_OUTPUT_DRAWING_H

#include "workspace.h"

#include <wayfield/draw.h>

/* Whether the output has a text drawing, and whether it has any. */
bool draws_text(const workspace *work);
bool draws(const workspace *work);

/* A sketch of the map and the places to show. */
wf_sketch *begin_sketch(const workspace *work);

/* Writes the --picture, if there is one. */
void save_picture(const workspace *work, wf_sketch *sketch);

/* Prints the text drawing, if there is one. */
void print_drawing(const workspace *work, wf_sketch *sketch);

#endif
