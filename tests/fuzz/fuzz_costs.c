/* Tables of costs. The letter F makes the file "b" their farms, and A their candidates. */
#include "files.h"

static void check_table(const wf_cost_table *table) {
    const wf_cost_matrix *matrix = &table->matrix;
    const wf_places *farms = table->farms;
    require(matrix->farm_count == farms->count && farms->count > 0);
    require(matrix->site_count == wf_map_describe(wf_dataset_map(table->dataset)).node_count);
    for (size_t i = 0; i < matrix->farm_count * matrix->site_count; i++) {
        require(matrix->costs[i] >= 0);
    }
    for (size_t i = 0; i < farms->count; i++) {
        require(farms->nodes[i] == i && *farms->ids[i]);
        require(farms->weights[i] >= 0 && isfinite(farms->weights[i]));
        require(!farms->loads || (farms->loads[i] >= 0 && isfinite(farms->loads[i])));
    }
    for (wf_node site = 0; site < matrix->site_count; site++) {
        wf_point_buffer buffer;
        require(wf_find_id(table->dataset, wf_node_id(table->dataset, site, &buffer)) == site);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_case test;
    if (!open_case(&test, data, size, grid_formats)) {
        return 0;
    }
    wf_error error = {""};
    wf_cost_table *table = NULL;
    const char *farms = has_letter(&test, 'F') ? test.other : NULL;
    if (!succeeded(wf_cost_table_read(test.main, farms, &test.options.read, &table, &error),
                   &error)) {
        require(!table);
        return 0;
    }
    check_table(table);
    if (has_letter(&test, 'A')) {
        wf_candidates *candidates = NULL;
        succeeded(wf_candidates_read(table->dataset, test.other, &candidates, &error), &error);
        wf_candidates_free(candidates);
    }
    wf_cost_table_free(table);
    return 0;
}
