/* Every reader of grids, with legends, gzip, and the detection of formats. */
#include "files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const formats[10] = {"movingai", "grid", "npy", "image",
                                            "costmap",  "ros",  "gis"};
    fuzz_case test;
    if (open_case(&test, data, size, formats)) {
        load_twice(&test);
    }
    return 0;
}
