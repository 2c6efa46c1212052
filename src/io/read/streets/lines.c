#include "io/read/graphs/graph.h"

bool wf_is_line_layer(const wf_loading *loading) {
    (void)loading;
    return false;
}

wf_status wf_read_lines(wf_loading *loading) {
    return wf_fail(loading->error, WF_UNSUPPORTED, "the format lines cannot be read yet");
}
