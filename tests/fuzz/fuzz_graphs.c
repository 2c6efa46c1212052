/* Every reader of graphs and point sets, with their files of nodes. */
#include "files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_case test;
    if (open_case(&test, data, size, graph_formats)) {
        load_twice(&test);
    }
    return 0;
}
