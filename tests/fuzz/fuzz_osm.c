/* OpenStreetMap's XML and PBF. An input is the file itself, and is read for every traveller. These
 * formats name no other file, so unlike those of open_case they may hold slashes. */
#include "files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_case test;
    require(open_case(&test, (const uint8_t *)"", 0, graph_formats));
    FILE *file = fopen(test.main, "w");
    require(file && fwrite(data, 1, size, file) == size && !fclose(file));
    for (wf_travel_mode travel = WF_BY_CAR; travel <= WF_ON_FOOT; travel++) {
        test.options.travel = travel;
        test.options.format = travel == WF_BY_BIKE ? "osm" : NULL;
        load_twice(&test);
    }
    return 0;
}
