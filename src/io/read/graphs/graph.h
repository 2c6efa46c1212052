/* What the readers of graphs and point sets share. */
#ifndef WF_IO_READ_GRAPHS_GRAPH_H
#define WF_IO_READ_GRAPHS_GRAPH_H

#include "io/read/formats.h"
#include "io/read/places/records.h"

/* A graph as read so far. Start from {0}. */
typedef struct wf_graph_builder {
    wf_edge *edges;
    size_t edge_count;
    size_t edge_capacity;
    size_t node_count;
    wf_position *positions;
    bool lonlat;
    bool may_be_lonlat; /* nothing says what the positions are, and they are in range */
    size_t measured;    /* of the edges, see wf_compare_length */
    size_t in_metres;

    /* Either none of the edges have these, or all. */
    wf_texts edge_ids;
    size_t *first_bend; /* as in wf_edge_details */
    size_t first_bend_capacity;
    wf_position *bends;
    size_t bend_capacity;
    bool *underground;
    size_t underground_capacity;
} wf_graph_builder;

wf_status wf_add_edge(wf_graph_builder *builder, wf_edge edge, wf_error *error);

/* Gives the edge that was last added an id, which must be UTF-8. */
wf_status wf_name_edge(wf_graph_builder *builder, const char *id, wf_error *error);

/* Gives it the id of the row that it comes from or, for NULL, that row's number. Call it for every
 * edge. No texts are kept while each edge goes by its own number. */
wf_status wf_name_edge_by_row(wf_graph_builder *builder, const char *id, size_t row,
                              wf_error *error);

/* Makes it a street, with these positions between its ends, if any. */
wf_status wf_shape_edge(wf_graph_builder *builder, const wf_position *bends, size_t count,
                        wf_error *error);

/* Adds an edge from the words "from to cost" of the line last read, with its ends as numbered. */
wf_status wf_add_numbered_edge(wf_loading *loading, wf_graph_builder *builder, char **words,
                               size_t least, size_t most);

/* Takes an edge's length as evidence of whether the positions are in degrees. */
void wf_compare_length(wf_graph_builder *builder, wf_edge edge, double length);

/* Refuses a header whose counts the lines that were read do not bear out. */
wf_status wf_check_counts(const wf_graph_builder *builder, size_t edge_count, wf_error *error);

/* Frees the builder. Passes on a failure; otherwise makes the dataset's map of it. */
wf_status wf_finish_graph(wf_loading *loading, wf_graph_builder *builder, wf_status status);

/* Has `reader` take the file of nodes: that of the options, or else `usual` if that is a file. */
typedef wf_status wf_node_reader(wf_loading *loading, wf_source *source, wf_graph_builder *builder);
wf_status wf_read_nodes(wf_loading *loading, const char *usual, wf_node_reader *reader,
                        wf_graph_builder *builder);

/* Reads a table or layer of nodes: their positions into the builder, and any ids and weights into
 * the dataset. */
wf_node_reader wf_read_node_table;

/* The same for records that have been read, which stay the caller's to free. */
wf_status wf_take_node_records(wf_loading *loading, const wf_source *source,
                               wf_point_records *records, wf_graph_builder *builder);

/* Settles whether the builder's positions are in degrees, by what `records` says of their system,
 * and may convert them. See wf_settle_positions for `joined`. */
wf_status wf_settle_system(wf_loading *loading, const wf_point_records *records, bool joined,
                           wf_graph_builder *builder);

/* Gives records the system that a text such as "EPSG:32610" names. */
wf_status wf_read_record_system(const char *text, wf_point_records *records, wf_error *error);

/* Takes the positions for longitudes and latitudes, and says so. */
void wf_take_as_degrees(wf_dataset *dataset, wf_graph_builder *builder);

/* Sets `may_be_lonlat` if the options and the positions allow it. */
void wf_consider_degrees(const wf_load_options *options, wf_graph_builder *builder);

/* Two-way edges of which some run from a to b and others from b to a. */
typedef struct wf_opposites {
    size_t paired;
    size_t single;  /* the other two-way edges, loops aside */
    wf_edge uneven; /* a paired edge whose opposites all cost more; else its cost is NaN */
    double dearer;
} wf_opposites;

/* If `split`, it also makes the paired edges one-way. */
wf_status wf_find_opposites(wf_graph_builder *builder, bool split, wf_opposites *found,
                            wf_error *error);

/* Frees the builder. Passes on a failure; otherwise makes the dataset's point set of it. */
wf_status wf_finish_point_set(wf_loading *loading, wf_graph_builder *builder, wf_status status);

/* Given the nearest node of each record, makes new nodes of the records that are not on theirs. A
 * failure changes nothing in the dataset. */
wf_status wf_extend_point_set(wf_dataset *dataset, const wf_point_records *records, wf_node *nodes,
                              wf_error *error);

#endif
