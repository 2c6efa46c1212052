/* Profiles: what OpenStreetMap's tags mean for a car, a bicycle and a walker. */
#ifndef WF_IO_READ_STREETS_OSM_PROFILE_H
#define WF_IO_READ_STREETS_OSM_PROFILE_H

#include "io/read/streets/osm/tags.h"
#include "io/text/words.h"

#include <wayfield/io.h>

typedef struct wf_osm_profile {
    wf_travel_mode travel;
    bool undirected;

    size_t doubts;             /* nodes and ways with a tag whose value was not understood */
    bool in_doubt;             /* about the one being judged */
    wf_short_text first_doubt; /* as key=value */
} wf_osm_profile;

/* Forward is the order of a way's nodes. */
enum { WF_OSM_FORWARD, WF_OSM_BACKWARD };

typedef enum wf_osm_verdict {
    WF_OSM_NO_STREET, /* a building, say */
    WF_OSM_CLOSED,    /* a highway or ferry, but not for this traveller */
    WF_OSM_OPEN,
} wf_osm_verdict;

typedef struct wf_osm_passage {
    double speeds[2]; /* in km/h, by direction; 0 where that is closed */
    double duration;  /* of a whole ferry crossing, in seconds; 0 if not stated */
    bool underground;
} wf_osm_passage;

/* Fills in `passage` for a way that is open in some direction. */
wf_osm_verdict wf_osm_judge_way(wf_osm_profile *profile, wf_osm_tags tags, wf_osm_passage *passage);

/* Whether a node is a barrier that stops the traveller. */
bool wf_osm_is_barrier(wf_osm_profile *profile, wf_osm_tags tags);

#endif
