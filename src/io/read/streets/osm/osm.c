#include "io/read/graphs/graph.h"

bool wf_is_osm(const wf_loading *loading) {
    (void)loading;
    return false;
}

wf_status wf_read_osm(wf_loading *loading) {
    return wf_fail(loading->error, WF_UNSUPPORTED, "the format osm cannot be read yet");
}
