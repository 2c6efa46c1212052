/* Sequences of edits and plans, checked against the reference. The input makes the choices. */
#include "scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    seed(data[0]);
    steer(data + 1, size - 1);
    int side = below(4) ? 6 : 20;
    if (below(3)) {
        play_replanning(side, 10, below(4) == 0);
    } else {
        play_field(side, 6);
    }
    return 0;
}
