/* What a dataset holds. */
#ifndef WF_IO_DATASET_H
#define WF_IO_DATASET_H

#include "base/platform/threads.h"
#include "io/nodes/ids.h"
#include "io/text/source.h"

/* Facts are kept in the dataset itself, so that noting one cannot fail. What does not fit is cut.
 */
enum { WF_MOST_FACTS = 24, WF_FACT_SIZE = 512, WF_READING_SIZE = 2048 };

/* Conversions to and from longitude and latitude, made when first needed. */
typedef struct wf_projections {
    wf_mutex lock;
    const struct wf_gdal *gdal;
    struct wf_projection *from_lonlat;
    struct wf_projection *to_lonlat;
} wf_projections;

/* The files that have been read. Streets share them with their borrowers, on any thread. */
typedef struct wf_inputs {
    wf_mutex lock;
    wf_file_identity *files;
    size_t count;
    size_t capacity;
} wf_inputs;

/* What burns have laid on a grid, in its order, for later versions of the map. */
typedef struct wf_burnt {
    struct wf_burnt_run *runs;
    size_t count;
    size_t capacity;
} wf_burnt;

struct wf_dataset {
    wf_map *map;
    bool owns_map;
    wf_load_options options; /* with copies of the texts, and without the lists of `read` */
    wf_coords coords;
    wf_choices map_choices; /* for the map's files and their successors */
    wf_choices later_choices;
    wf_choices *choices; /* for the next file: one of those two, or another dataset's */

    const char *format;
    char reading[WF_READING_SIZE];
    wf_fact facts[WF_MOST_FACTS];
    char fact_values[WF_MOST_FACTS][WF_FACT_SIZE];
    size_t fact_count;
    bool seconds;   /* costs are times */
    bool occupancy; /* a text grid was read as 0 free and 1 wall */

    wf_slope slope;    /* that the options name */
    bool bare_heights; /* and whether they make the map's files heights */
    wf_burnt burnt;
    double metres; /* in the unit of lengths; 0 if that is not known, and NaN if it is an angle */

    bool framed;
    wf_frame frame; /* with copies of the texts; a graph may have its `crs` alone */
    wf_projections *projections;
    double row_degrees; /* the longitudes that a raster's rows span, if they follow parallels */
    bool spans_globe;
    uint8_t *no_data; /* where a raster's file has none: bit n % 8 of byte n / 8; or NULL */

    wf_ids ids; /* empty when nodes are numbered from first_id on */
    size_t first_id;
    bool directed;
    wf_texts edge_ids;          /* empty when edges are numbered from 1 */
    struct wf_streets *streets; /* or NULL */
    bool borrows_streets;       /* those two, `ids` and `inputs` are another dataset's */
    bool lists_edges;
    size_t file_nodes; /* streets and point sets may gain nodes beyond these */
    double *weights;   /* of a table of points or nodes that has them */
    double *loads;     /* likewise */
    bool only_loads;
    char *weights_doubt; /* why its points cannot serve as farms, or NULL */
    size_t barns;
    bool only_sites; /* the nodes are the sites of a table of costs */

    int threads; /* that writing may use; see wf_dataset_set_threads */

    wf_inputs *inputs;
};

/* A dataset without a map. */
wf_status wf_dataset_create(const wf_load_options *options, wf_dataset **dataset, wf_error *error);

/* Completes a dataset that has been given its map, and forgets the terrain of its options. */
wf_status wf_dataset_settle(wf_dataset *dataset, wf_error *error);

/* Gives it a map that has more nodes than its old one. */
void wf_replace_map(wf_dataset *dataset, wf_map *map);

/* A dataset for a file that goes with another dataset, and is read with these of its choices. */
wf_status wf_dataset_create_beside(const wf_load_options *options, wf_choices *choices,
                                   wf_dataset **dataset, wf_error *error);

/* A grid may be given a frame, and a graph the system of its nodes' file, as WKT. A graph in
 * degrees that has such a system has been converted from it. */
wf_status wf_dataset_set_frame(wf_dataset *dataset, const wf_frame *frame, wf_error *error);
wf_status wf_dataset_set_crs(wf_dataset *dataset, const char *crs, wf_error *error);

/* That system or the frame's, or NULL. */
static inline const char *wf_dataset_crs(const wf_dataset *dataset) {
    return dataset->frame.crs && *dataset->frame.crs ? dataset->frame.crs : NULL;
}

/* Sets a fact, whose `name` is static. Numbers with decimals go through wf_number_text. */
__attribute__((format(printf, 3, 4))) void wf_note(wf_dataset *dataset, const char *name,
                                                   const char *format, ...);

/* Adds an item to a fact that lists several. */
__attribute__((format(printf, 3, 4))) void wf_note_more(wf_dataset *dataset, const char *name,
                                                        const char *format, ...);

/* Adds to the choices that are shown beside every result, unless it is empty or among them. */
__attribute__((format(printf, 2, 3))) void wf_note_reading(wf_dataset *dataset, const char *format,
                                                           ...);

/* NULL when memory runs out. */
wf_inputs *wf_inputs_create(void);
void wf_inputs_free(wf_inputs *inputs);

/* Remembers a file, if it exists, as one that no output may replace. */
wf_status wf_note_input(wf_dataset *dataset, const char *path, wf_error *error);
wf_status wf_note_inputs_of(wf_dataset *dataset, const wf_dataset *other, wf_error *error);
bool wf_is_input(const wf_dataset *dataset, wf_file_identity file);

/* wf_source_open and wf_note_input. */
wf_status wf_open_input(wf_dataset *dataset, const char *path, wf_source *source, wf_error *error);

/* The same for a file that the source `naming` names, as seen from its folder. It must be a regular
 * file. `*path` is the caller's to free, also after a failure, and errors are yet to be given it.
 */
wf_status wf_open_named_input(wf_dataset *dataset, const wf_source *naming, const char *name,
                              char **path, wf_source *source, wf_error *error);

#endif
