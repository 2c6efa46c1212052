#include "io/read/graphs/graph.h"

bool wf_is_graphml(const wf_loading *loading) {
    (void)loading;
    return false;
}

wf_status wf_read_graphml(wf_loading *loading) {
    return wf_fail(loading->error, WF_UNSUPPORTED, "the format graphml cannot be read yet");
}
