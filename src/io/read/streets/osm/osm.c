/* OpenStreetMap files: telling their kinds apart, and saying what was made of one. */
#include "io/read/streets/osm/network.h"

#include "io/text/bzip2.h"
#include "io/text/xml.h"

static const char *const travellers[] = {
    [WF_BY_CAR] = "by car", [WF_BY_BIKE] = "by bike", [WF_ON_FOOT] = "on foot"};

/* Changes are claimed too, so that they are refused for what they are. */
static bool is_plain_osm(const wf_source *source) {
    return wf_source_is_pbf(source) || wf_xml_root_is(source, "osm") ||
           wf_xml_root_is(source, "osmChange");
}

/* If the start cannot be unpacked, the name or the options tell, and the reader says why not. */
static bool is_packed_osm(const wf_loading *loading) {
    enum { GLIMPSE = 1 << 16 };
    wf_source start;
    bool found = wf_bzip2_start(&loading->source, GLIMPSE, &start, NULL)
                     ? wf_source_is_named(&loading->source, ".osm.bz2") ||
                           loading->dataset->options.travel != WF_TRAVEL_NONE
                     : is_plain_osm(&start);
    wf_source_close(&start);
    return found;
}

bool wf_is_osm(const wf_loading *loading) {
    const wf_source *source = &loading->source;
    if (wf_is_bzip2(source)) {
        return is_packed_osm(loading);
    }
    return is_plain_osm(source);
}

static wf_status check_travel(const wf_loading *loading) {
    wf_travel_mode travel = loading->dataset->options.travel;
    if (travel < WF_BY_CAR || travel > WF_ON_FOOT) {
        return wf_fail(loading->error, WF_INVALID,
                       "is an OpenStreetMap file, whose streets depend on who travels; say "
                       "--travel car, bike or foot");
    }
    return WF_OK;
}

/* The file has no columns, so the choice of one for costs only picks between time and length. */
static wf_status choose_costs(const wf_loading *loading, bool *seconds) {
    *seconds = true;
    for (wf_choice *choice = NULL;
         (choice = wf_source_choice(&loading->source, WF_CHOICE_COLUMN, choice));) {
        if (choice->role != WF_ROLE_COST) {
            continue;
        }
        if (!wf_is_one_of(choice->value, "length")) {
            return wf_fail(loading->error, WF_INVALID,
                           "OpenStreetMap has no cost %s; costs are seconds, or metres with "
                           "--column cost=length",
                           wf_quoted(choice->value).text);
        }
        choice->used = true;
        *seconds = false;
    }
    return WF_OK;
}

static wf_status gather(wf_osm_network *network, wf_source *source) {
    if (wf_is_bzip2(source)) {
        WF_TRY(wf_bzip2_unpack(source, network->error));
    }
    /* A PBF starts with a zero even when it is cut before its mark. */
    WF_TRY(*source->bytes ? wf_osm_read_xml(network, source) : wf_osm_read_pbf(network, source));
    wf_source_close(source);
    return wf_osm_settle(network);
}

static wf_status explain_no_edges(const wf_osm_network *network) {
    if (!network->ways_seen) {
        return wf_fail(network->error, WF_INVALID, "holds no ways; it may be cut short");
    }
    if (network->missing_nodes) {
        return wf_fail(network->error, WF_INVALID,
                       "lacks the nodes of its streets; it may be cut short, or be an Overpass "
                       "answer without (._;>;) or out geom");
    }
    return wf_fail(network->error, WF_INVALID, "has no street to travel %s among its %zu ways",
                   travellers[network->profile.travel], network->ways_seen);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void note_network(wf_dataset *dataset, const wf_osm_network *network) {
    const wf_osm_profile *profile = &network->profile;
    wf_note_reading(dataset, "streets %s, in %s, without turn restrictions",
                    travellers[profile->travel], dataset->seconds ? "seconds" : "metres");
    wf_note(dataset, "ways", "%zu used; %zu other highways and ferries are not for travel %s",
            network->way_count, network->closed_ways, travellers[profile->travel]);
    if (network->bare_ways) {
        wf_note_more(dataset, "ways", "%zu of the used have no two nodes", network->bare_ways);
    }
    if (network->barriers) {
        wf_note(dataset, "closed barriers", "%zu", network->barriers);
    }
    if (network->cut_ways) {
        wf_note_reading(dataset, "%zu way%s broken at %zu missing node%s", network->cut_ways,
                        plural(network->cut_ways), network->missing_nodes,
                        plural(network->missing_nodes));
    }
    if (profile->doubts) {
        wf_note_reading(dataset, "tags not understood on %zu way%s or barrier%s, such as %s",
                        profile->doubts, plural(profile->doubts), plural(profile->doubts),
                        wf_quoted(profile->first_doubt.text).text);
    }
}

static wf_status read_streets(wf_loading *loading, wf_osm_network *network,
                              wf_graph_builder *builder) {
    wf_dataset *dataset = loading->dataset;
    WF_TRY(check_travel(loading));
    WF_TRY(choose_costs(loading, &dataset->seconds));
    WF_TRY(gather(network, &loading->source));
    WF_TRY(wf_osm_make_edges(network, dataset->seconds, builder, &dataset->ids));
    if (!builder->edge_count) {
        return explain_no_edges(network);
    }
    note_network(dataset, network);
    return WF_OK;
}

wf_status wf_read_osm(wf_loading *loading) {
    const wf_load_options *options = &loading->dataset->options;
    wf_osm_network network = {
        .profile = {.travel = options->travel, .undirected = options->edges == WF_EDGES_UNDIRECTED},
        .error = loading->error};
    wf_graph_builder builder = {.lonlat = true};
    wf_status status = read_streets(loading, &network, &builder);
    wf_osm_network_free(&network);
    return wf_finish_graph(loading, &builder, status);
}
