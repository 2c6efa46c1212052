/* The rules of each way of travelling, after the OpenStreetMap wiki's pages on access, oneway and
 * barrier, and its worldwide defaults for routing. docs/openstreetmap.md has the same tables. */
#include "io/read/streets/osm/profile.h"

#include "io/read/streets/osm/values.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

enum { CAR, BIKE, FOOT, MODES };

/* A speed in km/h, on a way that is open unless a tag closes it, or closed unless one opens it. */
typedef struct usage {
    double speed;
    bool open;
} usage;

typedef struct street_class {
    const char *highway;
    usage by[MODES];
} street_class;

// clang-format off
#define OPEN(speed) {speed, true}
#define IF_TAGGED(speed) {speed, false}
#define NEVER {0, false}

static const street_class classes[] = {
    /* highway          car             bike            foot */
    {"motorway",       {OPEN(110),      IF_TAGGED(15),  IF_TAGGED(5)}},
    {"motorway_link",  {OPEN(60),       IF_TAGGED(15),  IF_TAGGED(5)}},
    {"trunk",          {OPEN(90),       OPEN(15),       OPEN(5)}},
    {"trunk_link",     {OPEN(50),       OPEN(15),       OPEN(5)}},
    {"primary",        {OPEN(60),       OPEN(15),       OPEN(5)}},
    {"primary_link",   {OPEN(40),       OPEN(15),       OPEN(5)}},
    {"secondary",      {OPEN(50),       OPEN(15),       OPEN(5)}},
    {"secondary_link", {OPEN(40),       OPEN(15),       OPEN(5)}},
    {"tertiary",       {OPEN(40),       OPEN(15),       OPEN(5)}},
    {"tertiary_link",  {OPEN(30),       OPEN(15),       OPEN(5)}},
    {"unclassified",   {OPEN(30),       OPEN(15),       OPEN(5)}},
    {"residential",    {OPEN(30),       OPEN(15),       OPEN(5)}},
    {"road",           {OPEN(30),       OPEN(15),       OPEN(5)}},
    {"service",        {OPEN(15),       OPEN(15),       OPEN(5)}},
    {"living_street",  {OPEN(10),       OPEN(10),       OPEN(5)}},
    {"track",          {OPEN(10),       OPEN(10),       OPEN(5)}},
    {"busway",         {IF_TAGGED(30),  IF_TAGGED(15),  IF_TAGGED(5)}},
    {"cycleway",       {IF_TAGGED(10),  OPEN(15),       IF_TAGGED(5)}},
    {"path",           {IF_TAGGED(10),  OPEN(10),       OPEN(5)}},
    {"pedestrian",     {IF_TAGGED(10),  IF_TAGGED(10),  OPEN(5)}},
    {"footway",        {IF_TAGGED(10),  IF_TAGGED(10),  OPEN(5)}},
    {"bridleway",      {NEVER,          IF_TAGGED(10),  IF_TAGGED(5)}},
    {"platform",       {NEVER,          IF_TAGGED(5),   OPEN(5)}},
    {"corridor",       {NEVER,          IF_TAGGED(5),   OPEN(5)}},
    {"elevator",       {NEVER,          IF_TAGGED(5),   OPEN(5)}},
    {"steps",          {NEVER,          IF_TAGGED(2),   OPEN(3)}},
};

static const street_class ferry = {"", {IF_TAGGED(20), OPEN(20), OPEN(20)}};

/* Who passes a barrier that has no access tags. Any other kind stops everyone. */
static const struct {
    const char *kinds;
    bool passes[MODES];
} barriers[] = {
    {"no entrance gate lift_gate swing_gate sliding_gate sliding_beam hampshire_gate bump_gate "
     "toll_booth border_control cattle_grid height_restrictor sally_port arch kerb",
     {true,  true,  true}},
    {"bollard block cycle_barrier motorcycle_barrier bus_trap sump_buster chain rope bar planter "
     "jersey_barrier log wicket_gate",
     {false, true,  true}},
    {"stile horse_stile kissing_gate turnstile full-height_turnstile",
     {false, false, true}},
};

/* From the most specific to the most general, which is always "access". */
static const char *const access_keys[MODES][5] = {
    [CAR]  = {"motorcar", "motor_vehicle", "vehicle", "access"},
    [BIKE] = {"bicycle", "vehicle", "access"},
    [FOOT] = {"foot", "access"},
};

static const char *const oneway_keys[MODES][5] = {
    [CAR]  = {"oneway:motorcar", "oneway:motor_vehicle", "oneway:vehicle", "oneway"},
    [BIKE] = {"oneway:bicycle", "oneway:vehicle", "oneway"},
    [FOOT] = {"oneway:foot"},
};
// clang-format on

#define NOT_TRAVELLED                                                                              \
    "construction proposed planned abandoned disused razed no raceway bus_guideway escape "        \
    "emergency_bay rest_area services bus_stop traffic_island via_ferrata"
#define ALLOWING                                                                                   \
    "yes designated permissive destination customers official public discouraged "                 \
    "optional_sidepath"
#define FORBIDDING                                                                                 \
    "no private permit residents delivery agricultural forestry military emergency psv bus taxi "  \
    "use_sidepath"

static const char *const direction_endings[] = {":forward", ":backward"};

enum { PUSHING_SPEED = 5 }; /* of a bicycle, in km/h */

static int mode_of(const wf_osm_profile *profile) {
    assert(profile->travel >= WF_BY_CAR && profile->travel <= WF_ON_FOOT);
    return (int)profile->travel - WF_BY_CAR;
}

static void doubt(wf_osm_profile *profile, const char *key, const char *value) {
    profile->in_doubt = true;
    if (!*profile->first_doubt.text) {
        (void)snprintf(profile->first_doubt.text, sizeof profile->first_doubt.text, "%s=%s", key,
                       value);
    }
}

/* Ends the judging of a node or way, which counts once however many of its tags were unclear. */
static void count_doubt(wf_osm_profile *profile) {
    profile->doubts += profile->in_doubt;
    profile->in_doubt = false;
}

static bool says_yes(wf_osm_tags tags, const char *key) {
    return !strcmp(wf_osm_value(tags, key), "yes");
}

/* ---- Access ---- */

/* In rising order, so that of a list of values the greatest counts. */
typedef enum permission { UNSAID, UNCLEAR, FORBIDDEN, DISMOUNTED, ALLOWED } permission;

static permission permission_in(const char *value, int mode) {
    permission best = UNSAID;
    int count = 0;
    for (wf_short_text item; wf_osm_next_item(&value, &item);) {
        if (++count > WF_OSM_MOST_ITEMS) {
            return UNCLEAR;
        }
        permission each = UNCLEAR;
        if (wf_is_one_of(item.text, ALLOWING)) {
            each = ALLOWED;
        } else if (wf_is_one_of(item.text, FORBIDDING)) {
            each = FORBIDDEN;
        } else if (wf_is_one_of(item.text, "dismount")) {
            each = mode == CAR ? FORBIDDEN : DISMOUNTED;
        } else if (wf_is_one_of(item.text, "unknown")) {
            each = UNSAID;
        }
        best = each > best ? each : best;
    }
    return best;
}

/* The most specific key decides, and one with this `ending` before one without. A bare access=yes
 * opens nothing, since mappers put it on footways and bollards without meaning cars. */
static permission find_permission(wf_osm_profile *profile, wf_osm_tags tags, const char *ending,
                                  bool open) {
    int mode = mode_of(profile);
    for (const char *const *key = access_keys[mode]; *key; key++) {
        const char *value = wf_osm_value_of(tags, *key, ending);
        value = *value ? value : wf_osm_value(tags, *key);
        permission said = permission_in(value, mode);
        if (said == UNCLEAR) {
            doubt(profile, *key, value);
            return FORBIDDEN;
        }
        if (said != UNSAID && (key[1] || open)) {
            return said;
        }
    }
    return open ? ALLOWED : FORBIDDEN;
}

bool wf_osm_is_barrier(wf_osm_profile *profile, wf_osm_tags tags) {
    const char *kind = wf_osm_value(tags, "barrier");
    if (!*kind) {
        return false;
    }
    bool open = false;
    for (size_t i = 0; i < sizeof barriers / sizeof *barriers; i++) {
        open |= barriers[i].passes[mode_of(profile)] && wf_is_one_of(kind, barriers[i].kinds);
    }
    permission said = find_permission(profile, tags, "", open && !says_yes(tags, "locked"));
    count_doubt(profile);
    return said == FORBIDDEN;
}

/* ---- One-way streets ---- */

/* Sets of directions. */
enum {
    NEITHER = 0,
    ALONG = 1 << WF_OSM_FORWARD,
    AGAINST = 1 << WF_OSM_BACKWARD,
    BOTH = ALONG | AGAINST
};

static bool has_contraflow(wf_osm_tags tags, int traffic) {
    static const char *const keys[] = {"cycleway", "cycleway:left", "cycleway:right",
                                       "cycleway:both"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *lane = wf_osm_value_of(tags, keys[i], ":oneway");
        if (wf_starts_with(wf_osm_value(tags, keys[i]), "opposite") ||
            wf_is_one_of(lane, traffic == AGAINST ? "no yes" : "no -1")) {
            return true;
        }
    }
    return false;
}

/* A reversible street runs one way for hours at a time, so no route can count on it. An alternating
 * one changes within minutes. -1 for any other value. */
static int directions_in(const char *value) {
    if (wf_is_one_of(value, "yes true 1")) {
        return ALONG;
    }
    if (wf_is_one_of(value, "-1 reverse")) {
        return AGAINST;
    }
    if (wf_is_one_of(value, "no false 0 alternating")) {
        return BOTH;
    }
    return wf_is_one_of(value, "reversible") ? NEITHER : -1;
}

static int find_directions(wf_osm_profile *profile, wf_osm_tags tags, const street_class *class) {
    int mode = mode_of(profile);
    bool implied = !strcmp(class->highway, "motorway") ||
                   wf_is_one_of(wf_osm_value(tags, "junction"), "roundabout circular");
    int directions = implied && mode != FOOT ? ALONG : BOTH;
    for (const char *const *key = oneway_keys[mode]; *key; key++) {
        const char *value = wf_osm_value(tags, *key);
        int said = *value ? directions_in(value) : -1;
        if (said >= 0 && key == oneway_keys[mode]) {
            return said;
        }
        if (said >= 0) {
            directions = said;
            break;
        }
        if (*value) {
            doubt(profile, *key, value);
        }
    }
    if (mode == BIKE && directions != BOTH && has_contraflow(tags, directions)) {
        return BOTH;
    }
    return directions;
}

/* bicycle:backward=yes is another way to say that a one-way street is none for bicycles. */
static bool is_exempt(const wf_osm_profile *profile, wf_osm_tags tags, const char *ending) {
    int mode = mode_of(profile);
    return permission_in(wf_osm_value_of(tags, access_keys[mode][0], ending), mode) == ALLOWED;
}

/* ---- Ways ---- */

/* Cars drive at the limit, and bicycles at most at it. */
static double limited_speed(wf_osm_profile *profile, wf_osm_tags tags, const char *ending,
                            double usual) {
    const char *value = wf_osm_value_of(tags, "maxspeed", ending);
    value = *value ? value : wf_osm_value(tags, "maxspeed");
    double limit = wf_osm_speed_limit(value);
    if (isnan(limit)) {
        doubt(profile, "maxspeed", value);
    }
    if (!(limit > 0)) {
        return usual;
    }
    return mode_of(profile) == CAR ? limit : fmin(limit, usual);
}

static double find_speed(wf_osm_profile *profile, wf_osm_tags tags, const street_class *class,
                         const char *ending) {
    int mode = mode_of(profile);
    usage usual = class->by[mode];
    bool open = usual.open && (mode == CAR || !says_yes(tags, "motorroad"));
    permission said = find_permission(profile, tags, ending, open);
    if (said == FORBIDDEN) {
        return 0;
    }
    if (class == &ferry || mode == FOOT) {
        return usual.speed;
    }
    return said == DISMOUNTED ? fmin(usual.speed, PUSHING_SPEED)
                              : limited_speed(profile, tags, ending, usual.speed);
}

static double find_duration(wf_osm_profile *profile, wf_osm_tags tags) {
    const char *value = wf_osm_value(tags, "duration");
    double seconds = *value ? wf_osm_duration(value) : 0;
    if (isnan(seconds)) {
        doubt(profile, "duration", value);
        return 0;
    }
    return seconds;
}

/* NULL for a highway that nobody travels along, and for an unknown kind. */
static const street_class *class_called(wf_osm_profile *profile, const char *highway) {
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (*highway == *classes[i].highway && !strcmp(highway, classes[i].highway)) {
            return &classes[i];
        }
    }
    if (!wf_is_one_of(highway, NOT_TRAVELLED)) {
        doubt(profile, "highway", highway);
    }
    return NULL;
}

/* A square is followed along its outline, which joins the paths that end at it; cars keep off. */
static bool is_usable(const street_class *class, wf_osm_tags tags, int mode) {
    static const char *const states[] = {"construction", "proposed", "disused", "abandoned",
                                         "impassable"};
    if (!class || class->by[mode].speed == 0 || (mode == CAR && says_yes(tags, "area"))) {
        return false;
    }
    for (size_t i = 0; i < sizeof states / sizeof *states; i++) {
        if (says_yes(tags, states[i])) {
            return false;
        }
    }
    return true;
}

wf_osm_verdict wf_osm_judge_way(wf_osm_profile *profile, wf_osm_tags tags,
                                wf_osm_passage *passage) {
    const char *highway = wf_osm_value(tags, "highway");
    bool by_ferry = !strcmp(wf_osm_value(tags, "route"), "ferry");
    if (!*highway && !by_ferry) {
        return WF_OSM_NO_STREET;
    }
    const street_class *class = by_ferry ? &ferry : class_called(profile, highway);
    if (!is_usable(class, tags, mode_of(profile))) {
        count_doubt(profile);
        return WF_OSM_CLOSED;
    }
    *passage = (wf_osm_passage){.duration = by_ferry ? find_duration(profile, tags) : 0,
                                .underground = !strcmp(wf_osm_value(tags, "tunnel"), "yes")};
    int directions = profile->undirected ? BOTH : find_directions(profile, tags, class);
    for (int i = WF_OSM_FORWARD; i <= WF_OSM_BACKWARD; i++) {
        if (directions & 1 << i || is_exempt(profile, tags, direction_endings[i])) {
            passage->speeds[i] = find_speed(profile, tags, class, direction_endings[i]);
        }
    }
    count_doubt(profile);
    double fastest = fmax(passage->speeds[WF_OSM_FORWARD], passage->speeds[WF_OSM_BACKWARD]);
    if (profile->undirected) {
        passage->speeds[WF_OSM_FORWARD] = passage->speeds[WF_OSM_BACKWARD] = fastest;
    }
    return fastest > 0 ? WF_OSM_OPEN : WF_OSM_CLOSED;
}
