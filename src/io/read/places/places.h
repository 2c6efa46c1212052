/* Places: point records that have been put on a map. */
#ifndef WF_IO_READ_PLACES_PLACES_H
#define WF_IO_READ_PLACES_PLACES_H

#include "io/read/places/records.h"

/* Finds the node of each record, and says whether it went `*by_id`. With `may_add`, a position that
 * is no node of a point set becomes a new one. The positions may be converted in place. */
wf_status wf_locate_records(wf_dataset *dataset, wf_point_records *records, bool may_add,
                            wf_node *nodes, bool *by_id, wf_error *error);

/* As wf_barns_read, from an open source. Free the barns even after a failure. */
wf_status wf_read_barns(wf_dataset *dataset, wf_source *source, wf_places **barns, wf_error *error);

#endif
