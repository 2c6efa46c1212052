/* The nodes that shapes cover. Burns, sources and allowed land all come this way.
 *
 * cover.c goes through the features. A figure, which is a point, a line or a polygon, is laid on a
 * grid by scan.c, once project.c has brought it into the grid's system, and on a graph by
 * graph_cover.c. */
#ifndef WF_IO_READ_SHAPES_COVER_H
#define WF_IO_READ_SHAPES_COVER_H

#include "io/read/shapes/list.h"

/* The nodes from `first` up to `end`, which is not one of them. */
typedef struct wf_run {
    wf_node first;
    wf_node end;
} wf_run;

/* Is given each feature that covers any node, with runs that rise and do not meet. */
typedef wf_status wf_run_visitor(void *context, uint32_t feature, const wf_run *runs, size_t count);

/* Start from wf_cover_of, and perhaps set `lonlat`. */
typedef struct wf_cover {
    const wf_dataset *dataset;
    wf_error *error;
    int width; /* 0 on a graph */
    int height;
    bool lonlat; /* shapes without a system are in longitude and latitude */
    wf_run_visitor *visit;
    void *context;

    size_t missed; /* features that covered nothing */
    size_t specks; /* polygons that held no centre, and took the cell that they lie in */

    wf_run *runs; /* of the present feature, in any order */
    size_t run_count;
    size_t run_capacity;
} wf_cover;

static inline wf_cover wf_cover_of(const wf_dataset *dataset, wf_run_visitor *visit, void *context,
                                   wf_error *error) {
    wf_map_info map = wf_map_describe(dataset->map);
    return (wf_cover){dataset, error, map.width, map.height, .visit = visit, .context = context};
}

/* Visits the features in their order. Refuses shapes that cover nothing, with both extents. */
wf_status wf_cover_shapes(wf_cover *cover, const wf_shapes *shapes);

/* Tells the user of the specks in the file `name`. */
void wf_note_specks(wf_dataset *dataset, const wf_cover *cover, const char *name);

/* ---- For the files of this folder ---- */

/* Adds the runs of the figure that has `count` parts from `parts` on. */
typedef wf_status wf_figure_coverer(void *context, const wf_part *parts, size_t count);

wf_status wf_cover_features(wf_cover *cover, const wf_shapes *shapes, wf_figure_coverer *coverer,
                            void *context);
wf_status wf_add_run(wf_cover *cover, wf_node first, wf_node end);

/* The shapes are in the grid's world coordinates or, without a frame, in its cells. */
wf_status wf_scan_shapes(wf_cover *cover, const wf_shapes *shapes);

/* Converts those parts of shapes that are on or near a grid from their system, NULL for longitude
 * and latitude, into the grid's. Free the list even after a failure. */
wf_status wf_project_shapes(const wf_cover *cover, const wf_shapes *shapes, const char *crs,
                            wf_shape_list *projected);

wf_status wf_cover_graph(wf_cover *cover, const wf_shapes *shapes);

#endif
