/* DIMACS shortest-path graphs (.gr) and their coordinates (.co). */
#include "io/read/graphs/graph.h"

#include "base/memory.h"
#include "base/platform/strings.h"
#include "io/frame.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 5 };

static bool is_line_of(const char *line, char letter) {
    return wf_lower(line[0]) == letter && (!line[1] || wf_is_blank(line[1]) || line[1] == '\n');
}

bool wf_is_dimacs(const wf_loading *loading) {
    const wf_source *source = &loading->source;
    const char *line = wf_first_text(source);
    while (is_line_of(line, 'c')) {
        line = wf_strchrnul(line, '\n');
        line += strspn(line, " \t\n");
    }
    if (is_line_of(line, 'p')) {
        return wf_starts_with(wf_skip_blanks(line + 1), "sp");
    }
    int numbers = 0;
    const char *rest = is_line_of(line, 'a') ? line + 1 : "";
    while (rest) {
        double number = 0;
        rest = wf_scan_number(wf_skip_blanks(rest), '.', &number);
        numbers += rest != NULL;
    }
    /* Other problems use the ending too, so it counts only without a "p" line. */
    return numbers == 3 || wf_source_is_named(source, ".gr");
}

/* Cuts up the next line that is no comment. Returns the number of words, 0 at the end. */
static size_t next_words(wf_source *source, char **words) {
    for (char *line; (line = wf_next_line(source));) {
        if (!is_line_of(wf_skip_blanks(line), 'c')) {
            return wf_split_words(line, words, MOST_WORDS);
        }
    }
    return 0;
}

/* Without a "p" line, nodes count from 0 if that occurs, and up to the greatest that does. */
static void renumber(wf_dataset *dataset, wf_graph_builder *builder, bool counted) {
    wf_node least = 1;
    if (!counted) {
        wf_node most = 0;
        for (size_t i = 0; i < builder->edge_count; i++) {
            wf_edge edge = builder->edges[i];
            least = edge.from == 0 || edge.to == 0 ? 0 : least;
            most = edge.from > most ? edge.from : most;
            most = edge.to > most ? edge.to : most;
        }
        builder->node_count = (size_t)most + 1 - least;
    }
    dataset->first_id = least;
    for (size_t i = 0; i < builder->edge_count; i++) {
        builder->edges[i].from -= least;
        builder->edges[i].to -= least;
        builder->edges[i].one_way = dataset->options.edges != WF_EDGES_UNDIRECTED;
    }
}

static wf_status read_arcs(wf_loading *loading, wf_graph_builder *builder) {
    wf_source *source = &loading->source;
    char *words[MOST_WORDS];
    size_t count = next_words(source, words);
    size_t promised = 0;
    bool counted = count && is_line_of(words[0], 'p');
    if (counted) {
        if (count != 4 || !wf_parse_count(words[2], WF_MAX_NODES, &builder->node_count) ||
            !wf_parse_count(words[3], WF_MAX_NODES, &promised)) {
            return wf_bad_line(source, loading->error,
                               "expected 'p sp NODES ARCS', each count within the limit of %d",
                               WF_MAX_NODES);
        }
        count = next_words(source, words);
    }
    size_t least = counted ? 1 : 0;
    size_t most = counted ? builder->node_count : WF_MAX_NODES;
    for (; count; count = next_words(source, words)) {
        if (count != 4 || !is_line_of(words[0], 'a')) {
            return wf_bad_line(source, loading->error, "expected 'a FROM TO COST'");
        }
        WF_TRY(wf_add_numbered_edge(loading, builder, words + 1, least, most));
    }
    renumber(loading->dataset, builder, counted);
    return wf_check_counts(builder, counted ? promised : builder->edge_count, loading->error);
}

static wf_status read_positions(wf_loading *loading, wf_source *source, wf_graph_builder *builder) {
    size_t first = loading->dataset->first_id;
    char *words[MOST_WORDS];
    for (size_t count; (count = next_words(source, words));) {
        size_t id = 0;
        wf_position at;
        if (is_line_of(words[0], 'p')) {
            continue;
        }
        if (count != 4 || !is_line_of(words[0], 'v') || !wf_parse_count(words[1], SIZE_MAX, &id) ||
            id - first >= builder->node_count || !wf_parse_finite(words[2], &at.x) ||
            !wf_parse_finite(words[3], &at.y)) {
            return wf_bad_line(source, loading->error, "expected 'v NODE X Y', of a node up to %zu",
                               first + builder->node_count - 1);
        }
        if (!isnan(builder->positions[id - first].x)) {
            return wf_bad_line(source, loading->error, "node %zu is given twice", id);
        }
        builder->positions[id - first] = at;
    }
    return WF_OK;
}

static wf_status read_coordinates(wf_loading *loading, wf_source *source,
                                  wf_graph_builder *builder) {
    wf_position *positions = wf_allocate(builder->node_count, sizeof *positions);
    if (!positions) {
        return wf_no_memory(loading->error);
    }
    builder->positions = positions;
    for (size_t i = 0; i < builder->node_count; i++) {
        positions[i] = (wf_position){NAN, NAN};
    }
    WF_TRY(wf_source_as_text(source, loading->error));
    WF_TRY(read_positions(loading, source, builder));
    bool degrees = true;
    for (size_t i = 0; i < builder->node_count; i++) {
        if (isnan(positions[i].x)) {
            return wf_fail(loading->error, WF_INVALID, "node %zu has no coordinates",
                           loading->dataset->first_id + i);
        }
        degrees &= wf_may_be_degrees(positions[i]);
    }
    /* The road networks are in millionths of a degree. */
    builder->lonlat = loading->dataset->options.coords == WF_COORDS_LONLAT;
    for (size_t i = 0; builder->lonlat && !degrees && i < builder->node_count; i++) {
        positions[i] = (wf_position){positions[i].x / 1e6, positions[i].y / 1e6};
    }
    wf_consider_degrees(&loading->dataset->options, builder);
    for (size_t i = 0; builder->may_be_lonlat && i < builder->edge_count; i++) {
        wf_compare_length(builder, builder->edges[i], builder->edges[i].cost);
    }
    return WF_OK;
}

wf_status wf_read_dimacs(wf_loading *loading) {
    wf_graph_builder builder = {0};
    char *usual = wf_path_with_ending(loading->source.path, ".co");
    wf_status status = usual ? read_arcs(loading, &builder) : wf_no_memory(loading->error);
    if (!status) {
        status = wf_read_nodes(loading, usual, read_coordinates, &builder);
    }
    wf_free(usual);
    return wf_finish_graph(loading, &builder, status);
}
