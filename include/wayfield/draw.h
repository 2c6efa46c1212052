/* Pictures of maps and of answers on them, as PNG. Part of the wayfield_io library.
 *
 * Fill in a wf_scene, leaving zero what is not wanted, and draw it. The picture has a legend of
 * what it shows, in colours that colour-blind readers can tell apart. */
#ifndef WAYFIELD_DRAW_H
#define WAYFIELD_DRAW_H

#include <wayfield/map.h>

#define WF_MAX_PICTURE_SIZE 8192 /* the greatest wf_scene.size */

typedef enum wf_line_kind {
    WF_LINE_EARLIER, /* a route that a later one has replaced */
    WF_LINE_TRIP,    /* one of many, such as a farm's way to its barn: thin */
    WF_LINE_ROUTE,
} wf_line_kind;

/* Straight strokes from each node to the next, so a route of any wf_shape will do. */
typedef struct wf_line {
    const wf_node *nodes;
    size_t count;
    wf_line_kind kind;
} wf_line;

typedef enum wf_mark_kind {
    WF_MARK_FARM,
    WF_MARK_SOURCE,
    WF_MARK_START,
    WF_MARK_GOAL,
    WF_MARK_EXISTING_BARN,
    WF_MARK_BARN,
} wf_mark_kind;

typedef struct wf_mark {
    wf_node node;
    wf_mark_kind kind;
    double weight; /* a farm is drawn larger the more it weighs; may be 0 */
} wf_mark;

typedef struct wf_scene {
    const wf_map *map;    /* a grid, or a graph or point set with positions */
    const wf_map *source; /* if `map` is inflated, its source: the clearance is told from walls */
    const char *title;    /* one line; characters beyond ASCII are drawn as '?' */
    const char *unit;     /* a grid's unit of length, for a scale bar; NULL numbers the cells */

    /* Layers, each with one entry for each node of the map. */
    const double *heat;         /* a heat map with a scale; infinity and NaN stay uncoloured */
    const char *heat_label;     /* what the scale measures; default "cost" */
    const uint32_t *catchments; /* equal numbers get one colour, UINT32_MAX none */
    const uint8_t *explored;    /* not 0 where a search has been */
    const uint8_t *closed;      /* not 0 where an edit has made a wall */

    /* Lines lie under marks, and each kind lies under the kinds after it. */
    const wf_line *lines;
    size_t line_count;
    const wf_mark *marks;
    size_t mark_count;

    int size; /* the most pixels along the map's longer side; default 0: 480 to 1600, to suit it */
} wf_scene;

/* Draws a scene as the bytes of a PNG file, which the caller releases with free(). Takes time in
 * proportion to the sizes of the map, the lines and the picture. WF_UNSUPPORTED for a graph without
 * positions, or in a build without libpng. */
WF_API wf_status wf_draw_to_memory(const wf_scene *scene, uint8_t **png, size_t *size,
                                   wf_error *error);

/* The same, to a file. An old file is replaced only by a whole new one. */
WF_API wf_status wf_draw_to_file(const wf_scene *scene, const char *path, wf_error *error);

#endif
