/* Streets from lines in memory, made as those of a layer's file are. The rules of <wayfield/io.h>
 * hold. */
#ifndef WAYFIELD_LINES_H
#define WAYFIELD_LINES_H

#include <wayfield/layers.h>

/* Start from {shapes}. Each array has an entry for each feature, or is NULL. */
typedef struct wf_lines {
    wf_shapes shapes; /* `crs` is anything that wf_system_read takes; NULL or "" if unknown */

    /* A feature's cost is spread over its edges by length, and infinity closes it. Without costs
     * or speeds, an edge costs its length: in metres for degrees, else in the system's unit. */
    const double *costs;
    const double *reverse_costs; /* needs `costs`; a negative one of either is no edge that way */
    const double *speeds;        /* in km/h, in place of `costs`, which become seconds; 0 closes */

    /* As a column `oneway` has them: "yes", "no", "-1", "FT", "B" and so on. NULL is "". */
    const char *const *directions;
    wf_edge_rule edges; /* for features that tell no direction */

    const char *const *ids; /* in UTF-8. For NULL or "", a feature goes by its number from 1 */

    bool lonlat; /* without a `crs`: the positions are longitudes and latitudes in degrees */
    bool planar; /* as in wf_load_options */
} wf_lines;

/* Joins lines where they share a vertex, exactly equal in x and y; lines that only cross are not
 * joined. Such vertices and the lines' ends become nodes, with ids from 1, and the others bends.
 * Each edge has the id of its feature. Parts that are no lines are left out, and the dataset's
 * `reading` counts them. The dataset owns its map, and keeps nothing of `lines`.
 *
 * It takes time in proportion to the vertices, and needs GDAL or a wf_projector only for a `crs`.
 */
WF_API wf_status wf_dataset_from_lines(const wf_lines *lines, wf_dataset **dataset,
                                       wf_error *error);

#endif
