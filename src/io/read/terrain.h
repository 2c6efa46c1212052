/* The terrain of a grid that is being loaded: its heights and its slope. */
#ifndef WF_IO_READ_TERRAIN_H
#define WF_IO_READ_TERRAIN_H

#include "io/read/loading.h"

/* Start from {0}. */
typedef struct wf_terrain_reading {
    wf_terrain terrain;    /* has no heights on flat ground */
    wf_slope_table *table; /* these two hold what it points to */
    wf_loading heights;
} wf_terrain_reading;

/* Refuses options of terrain that are of no use without others. */
wf_status wf_check_terrain_options(const wf_dataset *dataset, wf_error *error);

/* Reads what the options name, for a dataset whose map has the size of the loading's cells. Where
 * those cells are the heights, the loading is left without any. */
wf_status wf_read_terrain(wf_loading *loading, wf_terrain_reading *reading);

/* The same for a later version of a grid that has this terrain. */
wf_status wf_keep_terrain(wf_loading *loading, const wf_terrain *terrain,
                          wf_terrain_reading *reading);

/* Tells of cells that the map lets through and a gap in the heights does not. */
void wf_note_gaps(wf_loading *loading, const wf_array *heights);

void wf_terrain_reading_free(wf_terrain_reading *reading);

/* As wf_slope_table_read, by the dataset's choices. The error is yet to be given the path. */
wf_status wf_read_slope_table(wf_dataset *dataset, const char *path, wf_slope_table **table,
                              wf_error *error);

/* Sets the terrain's unit to that of a placed grid. Refuses lengths in angles, if grades count. */
wf_status wf_set_terrain_unit(const wf_loading *loading, wf_terrain *terrain);

/* Whether a slope makes costs seconds, over `bare_heights` or else whatever the cells cost. */
static inline bool wf_slope_gives_seconds(wf_slope slope, bool bare_heights) {
    return slope == WF_SLOPE_LANGMUIR || (slope == WF_SLOPE_TOBLER && bare_heights);
}

#endif
