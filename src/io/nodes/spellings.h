/* Ids that are one name typed in two ways. */
#ifndef WF_IO_NODES_SPELLINGS_H
#define WF_IO_NODES_SPELLINGS_H

#include "io/nodes/ids.h"

/* Refuses two such as "Mill" and "mill". The message calls them by their `kind`, such as "node",
 * and names the `option` that keeps both. */
wf_status wf_check_spellings(const wf_ids *ids, const char *kind, const char *option,
                             wf_error *error);

#endif
