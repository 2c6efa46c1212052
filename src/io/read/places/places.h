/* Places: point records that have been put on a map. */
#ifndef WF_IO_READ_PLACES_PLACES_H
#define WF_IO_READ_PLACES_PLACES_H

#include "io/read/loading.h"
#include "io/read/places/records.h"
#include "io/read/shapes/cover.h"

/* What becomes of a position that is no node of a point set. Only --snap lets a refused one move.
 * On streets all but the last make stops. */
typedef enum wf_stray {
    WF_STRAY_MOVES,
    WF_STRAY_IS_ADDED,
    WF_STRAY_IS_REFUSED,
    WF_STRAY_ADDS_NOTHING,
} wf_stray;

typedef struct wf_located {
    wf_node *nodes; /* the caller's, with room for each record */
    double *moved;  /* as in wf_places; the caller's to free, also after a failure */
    bool by_id;
} wf_located;

/* Finds the node of each record. The positions may be converted in place. */
wf_status wf_locate_records(wf_dataset *dataset, wf_point_records *records, wf_stray stray,
                            wf_located *found, wf_error *error);

/* Finds the node at each record's position, or WF_NO_NODE off the map. */
wf_status wf_locate_positions(const wf_dataset *dataset, wf_point_records *records, wf_node *nodes,
                              wf_error *error);

/* Covers the map with the shapes of a layer's records, and notes what became of them. */
wf_status wf_cover_records(wf_dataset *dataset, wf_cover *cover, const wf_point_records *records,
                           const char *path);

/* Places with room for their nodes and weights, and perhaps their ids. NULL without memory. */
wf_places *wf_new_places(size_t count, bool with_ids);

/* Gives each farm whose load is blank its weight. */
void wf_fill_loads(wf_places *farms);

/* Takes over the texts, of which there is one for each place, as their ids. */
void wf_give_ids(wf_places *places, wf_texts *ids);

/* Points the places' `ids` into `ids`. If that is empty, a place is called after its node or else
 * its row. */
wf_status wf_name_places(const wf_dataset *dataset, wf_places *places, wf_texts *ids,
                         bool after_nodes, wf_error *error);

/* As wf_barns_read or wf_barns_read_onto_nodes, from records. Free the barns even after a failure.
 */
wf_status wf_make_barns(wf_dataset *dataset, wf_point_records *records, bool onto_nodes,
                        wf_places **barns, wf_error *error);

/* Opens a file as the source of a new loading, and says which of the two it holds. Free the loading
 * and its dataset even after a failure. */
wf_status wf_open_places_or_mask(wf_dataset *dataset, const char *path, wf_loading *loading,
                                 bool *is_mask, wf_error *error);

/* The same for farms, which may be a raster. */
wf_status wf_open_farms(wf_dataset *dataset, const char *path, wf_loading *loading, bool *is_raster,
                        wf_error *error);

/* Reads such a raster. Free the farms even after a failure. */
wf_status wf_read_population(wf_dataset *dataset, wf_loading *loading, wf_cut_off cut_off,
                             wf_places **farms);

/* Reads the mask of wf_open_places_or_mask. The loading's cells are then a byte for each of the
 * map's, 1 where marked. */
wf_status wf_read_mask(wf_dataset *dataset, wf_loading *loading, wf_resampling how);

#endif
