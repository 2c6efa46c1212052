/* Which streets a place can go to. A stranded street is one that is cut off from the network, or
 * that one-way streets only lead into or out of, as happens all along the rim of an extract. */
#ifndef WF_IO_STREETS_STRANDED_H
#define WF_IO_STREETS_STRANDED_H

#include <wayfield/map.h>

/* Sets a flag for each edge that is open and not stranded. False when memory runs out. */
bool wf_find_usable_edges(const wf_map *graph, bool *usable);

#endif
