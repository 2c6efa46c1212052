/* The streets of an OpenStreetMap file, as they are gathered.
 *
 * Most nodes of a file belong to buildings and the like. So a reader first adds the ways, of which
 * only the traveller's are kept; then has their nodes listed; and then offers every node, of which
 * only the listed ones are kept. */
#ifndef WF_IO_READ_STREETS_OSM_NETWORK_H
#define WF_IO_READ_STREETS_OSM_NETWORK_H

#include "io/read/graphs/graph.h"
#include "io/read/streets/osm/profile.h"

typedef struct wf_osm_way {
    int64_t id;
    size_t first; /* of its refs */
    size_t count;
    wf_osm_passage passage;
} wf_osm_way;

typedef struct wf_osm_node {
    wf_position at;
    wf_node number; /* in the graph, plus 1, or 0; of a barrier, how many nodes it has become */
    bool placed;    /* the file has it */
    bool barrier;
    bool passed;   /* by some way */
    bool junction; /* or the end of a way, or a barrier: edges end here */
} wf_osm_node;

/* A node that came before it could be known whether a street needs it. */
typedef struct wf_osm_early_node {
    int64_t id;
    wf_position at;
    bool barrier;
} wf_osm_early_node;

/* Start from {profile, error}. */
typedef struct wf_osm_network {
    wf_osm_profile profile;
    wf_error *error;

    wf_osm_way *ways;
    size_t way_count;
    size_t way_capacity;
    int64_t *refs; /* the ids of the ways' nodes; once it is settled, their places in `nodes` */
    size_t ref_count;
    size_t ref_capacity;

    int64_t *ids; /* of `nodes`, rising */
    wf_osm_node *nodes;
    size_t node_count;
    size_t last_found;

    wf_osm_early_node *early;
    size_t early_count;
    size_t early_capacity;

    size_t ways_seen;   /* of any kind */
    size_t closed_ways; /* highways and ferries that are not for the traveller */
    size_t cut_ways;    /* that lack nodes */
    size_t bare_ways;   /* that list fewer than two */
    size_t missing_nodes;
    size_t barriers;
} wf_osm_network;

/* Keeps a way if the traveller may use it, and says in `kept` whether so. */
wf_status wf_osm_add_way(wf_osm_network *network, int64_t id, wf_osm_tags tags, const int64_t *refs,
                         size_t count, bool *kept);

/* Holds a node until the nodes are listed. */
wf_status wf_osm_add_early_node(wf_osm_network *network, wf_osm_early_node node);

/* Lists the nodes of the ways so far, and places the early ones. Others that were placed before
 * must be offered again. */
wf_status wf_osm_list_nodes(wf_osm_network *network);

/* NULL if the node is not listed. It is quickest for an id near the last one sought. */
wf_osm_node *wf_osm_find_node(wf_osm_network *network, int64_t id);

/* Gives a listed node its position. It may be given again, but no other. */
wf_status wf_osm_place_node(wf_osm_network *network, wf_osm_node *node, wf_position at,
                            bool barrier);

/* Ends the gathering: puts the ways in the order of their ids, each once, and resolves the refs. */
wf_status wf_osm_settle(wf_osm_network *network);

void wf_osm_network_free(wf_osm_network *network);

/* The readers, which leave the network ready to be settled. */
wf_status wf_osm_read_xml(wf_osm_network *network, const wf_source *source);
wf_status wf_osm_read_pbf(wf_osm_network *network, const wf_source *source);

/* Cuts the ways of a settled network into edges that cost seconds, or else metres. */
wf_status wf_osm_make_edges(wf_osm_network *network, bool seconds, wf_graph_builder *builder,
                            wf_ids *ids);

#define WF_OSM_ONE_VERSION "give a map with one version of everything, as osmium time-filter makes"

#endif
