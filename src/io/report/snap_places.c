/* Moving a siting's farms and barns off walls, as one party. */
#include "base/error.h"
#include "base/memory.h"

#include <wayfield/io.h>

static void copy_nodes(wf_node *to, const wf_node *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i];
    }
}

wf_status wf_places_snap(const wf_map *map, wf_places *farms, wf_places *barns, double radius,
                         wf_error *error) {
    wf_places none = {0};
    farms = farms ? farms : &none;
    barns = barns ? barns : &none;
    size_t count = farms->count + barns->count;
    wf_node *nodes = wf_allocate(count, sizeof *nodes);
    if (!nodes) {
        return wf_no_memory(error);
    }
    /* The order settles ties between regions, so the farms come first. */
    copy_nodes(nodes, farms->nodes, farms->count);
    copy_nodes(nodes + farms->count, barns->nodes, barns->count);
    wf_status status = wf_map_snap_all(map, nodes, count, radius, true, error);
    if (status == WF_OK) {
        copy_nodes(farms->nodes, nodes, farms->count);
        copy_nodes(barns->nodes, nodes + farms->count, barns->count);
    }
    wf_free(nodes);
    return status;
}
