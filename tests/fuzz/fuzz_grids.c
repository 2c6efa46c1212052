/* Every reader of grids, with legends, gzip, and the detection of formats. */
#include "files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_case test;
    if (open_case(&test, data, size, grid_formats)) {
        load_twice(&test);
    }
    return 0;
}
