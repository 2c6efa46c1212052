/* TSPLIB instances in the plane, as point sets. Distances are not rounded. */
#include "io/read/graphs/graph.h"

#include "base/memory.h"
#include "base/platform/strings.h"

#include <string.h>

bool wf_is_tsplib(const wf_loading *loading) {
    enum { SEARCHED = 4096 }; /* far more than a header holds, and little of a large grid */
    return wf_source_start_holds(&loading->source, SEARCHED, "NODE_COORD_SECTION");
}

/* `*dimension` stays SIZE_MAX if the file gives none. */
static wf_status read_header(wf_source *source, size_t *dimension, wf_error *error) {
    for (char *line; (line = wf_next_line(source));) {
        char *colon = wf_strchrnul(line, ':');
        const char *value = *colon ? wf_trim(colon + 1) : "";
        *colon = '\0';
        const char *key = wf_trim(line);
        if (wf_is_one_of(key, "node_coord_section")) {
            return WF_OK;
        }
        if (wf_is_one_of(key, "dimension") && !wf_parse_count(value, WF_MAX_NODES, dimension)) {
            return wf_bad_line(source, error, "DIMENSION must be a whole number up to %d",
                               WF_MAX_NODES);
        }
        if (wf_is_one_of(key, "edge_weight_type") && !wf_is_one_of(value, "euc_2d ceil_2d")) {
            return wf_bad_line(source, error,
                               "distances of type %s are not straight lines in a "
                               "plane, as those of EUC_2D are",
                               wf_quoted(value).text);
        }
    }
    return wf_fail(error, WF_INVALID, "has no NODE_COORD_SECTION");
}

static wf_status read_points(wf_loading *loading, wf_graph_builder *builder) {
    wf_source *source = &loading->source;
    size_t capacity = 0;
    for (char *line; (line = wf_next_line(source));) {
        char *words[3];
        size_t count = wf_split_words(line, words, 3);
        if (wf_is_one_of(words[0], "demand_section")) {
            return wf_bad_line(source, loading->error,
                               "demands are not read from TSPLIB files; save a table of id, x, y "
                               "and weight");
        }
        if (wf_is_one_of(words[0], "eof") || wf_ends_with(words[0], "_section")) {
            break;
        }
        wf_position at;
        if (count != 3 || !wf_parse_finite(words[1], &at.x) || !wf_parse_finite(words[2], &at.y)) {
            return wf_bad_line(source, loading->error, "expected an id, x and y");
        }
        if (!wf_reserve(builder->positions, capacity, builder->node_count + 1)) {
            return wf_no_memory(loading->error);
        }
        builder->positions[builder->node_count++] = at;
        wf_status status = wf_add_id(&loading->dataset->ids, words[0], loading->error);
        if (status) {
            wf_name_line(source, loading->error);
            return status;
        }
    }
    return WF_OK;
}

wf_status wf_read_tsplib(wf_loading *loading) {
    wf_graph_builder builder = {.lonlat = loading->dataset->options.coords == WF_COORDS_LONLAT};
    size_t dimension = SIZE_MAX;
    wf_status status = read_header(&loading->source, &dimension, loading->error);
    if (!status) {
        status = read_points(loading, &builder);
    }
    if (!status && dimension != SIZE_MAX && dimension != builder.node_count) {
        status = wf_fail(loading->error, WF_INVALID,
                         "the header promises %zu points, but the file holds %zu", dimension,
                         builder.node_count);
    }
    return wf_finish_point_set(loading, &builder, status);
}
