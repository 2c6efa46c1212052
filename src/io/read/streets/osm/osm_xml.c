/* OpenStreetMap's XML, as its API, Overpass, JOSM and Osmium write it.
 *
 * The text is in memory and far larger than its nodes, so all of them are held as early nodes, and
 * one pass is enough whatever their order. */
#include "io/read/streets/osm/network.h"

#include "io/text/xml.h"

#include <inttypes.h>

/* In the order of ELEMENTS. */
typedef enum element_kind { OTHER = -1, NODE, WAY, REMARK, FAILURE, ACTION } element_kind;
#define ELEMENTS "node way remark error action"

typedef struct xml_reading {
    wf_osm_network *network;
    wf_error *error;

    /* The child of the root that is open, or was last. */
    element_kind kind;
    int64_t id;
    int64_t version; /* 0 if not stated */
    bool deleted;
    wf_position at;
    char remark[160];

    wf_texts texts; /* its keys and values in turn */
    wf_osm_tag *tags;
    size_t tag_capacity;
    int64_t *refs;
    size_t ref_count;
    size_t ref_capacity;
} xml_reading;

static bool parse_id(const char *text, int64_t *id) {
    size_t size = 0;
    if (!text || !wf_parse_count(text + (*text == '-'), INT64_MAX, &size)) {
        return false;
    }
    *id = *text == '-' ? -(int64_t)size : (int64_t)size;
    return true;
}

static wf_status read_id(const xml_reading *reading, const char **attributes, const char *name,
                         int64_t *id) {
    const char *text = wf_xml_attribute(attributes, name);
    if (!parse_id(text, id)) {
        return wf_fail(reading->error, WF_INVALID, "expected a whole number as %s, but found %s",
                       name, text ? wf_quoted(text).text : "none");
    }
    return WF_OK;
}

static wf_status read_position(const xml_reading *reading, const char **attributes, int64_t id,
                               wf_position *at) {
    const char *lon = wf_xml_attribute(attributes, "lon");
    const char *lat = wf_xml_attribute(attributes, "lat");
    if (!lon || !lat || !wf_parse_finite(lon, &at->x) || !wf_parse_finite(lat, &at->y)) {
        return wf_fail(reading->error, WF_INVALID, "node %" PRId64 " needs numbers as lat and lon",
                       id);
    }
    return WF_OK;
}

static bool has_attribute(const char **attributes, const char *name, const char *value) {
    const char *found = wf_xml_attribute(attributes, name);
    return found && !strcmp(found, value);
}

/* A history has the same root as a map, and lists the versions of an object one after another. */
static wf_status start_object(xml_reading *reading, element_kind kind, const char **attributes) {
    int64_t id = 0;
    int64_t version = 0;
    WF_TRY(read_id(reading, attributes, "id", &id));
    bool has_version = parse_id(wf_xml_attribute(attributes, "version"), &version);
    if (kind == reading->kind && id == reading->id && has_version && reading->version &&
        version != reading->version) {
        return wf_fail(reading->error, WF_UNSUPPORTED,
                       "%s %" PRId64 " has two versions, as in a history; " WF_OSM_ONE_VERSION,
                       kind == NODE ? "node" : "way", id);
    }
    reading->id = id;
    reading->version = version;
    reading->deleted = has_attribute(attributes, "action", "delete") ||
                       has_attribute(attributes, "visible", "false");
    reading->texts.count = reading->texts.size = reading->ref_count = 0;
    return kind == NODE && !reading->deleted ? read_position(reading, attributes, id, &reading->at)
                                             : WF_OK;
}

static wf_status refuse_changes(const xml_reading *reading) {
    return wf_fail(reading->error, WF_UNSUPPORTED,
                   "holds changes, not a map; apply them to one with osmium apply-changes");
}

static wf_status start_root(const xml_reading *reading, const char *name) {
    if (!strcmp(name, "osmChange")) {
        return refuse_changes(reading);
    }
    if (strcmp(name, "osm") != 0) {
        return wf_fail(reading->error, WF_INVALID, "the root element is %s, not 'osm'",
                       wf_quoted(name).text);
    }
    return WF_OK;
}

static wf_status start_child(xml_reading *reading, const char *name, const char **attributes) {
    element_kind kind = wf_word_index(name, ELEMENTS);
    if (kind == ACTION) { /* in Overpass's augmented diffs */
        return refuse_changes(reading);
    }
    if (kind == NODE || kind == WAY) {
        WF_TRY(start_object(reading, kind, attributes));
    }
    reading->kind = kind;
    *reading->remark = '\0';
    return WF_OK;
}

static wf_status add_tag(xml_reading *reading, const char **attributes) {
    const char *key = wf_xml_attribute(attributes, "k");
    const char *value = wf_xml_attribute(attributes, "v");
    if (!key || !value) {
        return wf_fail(reading->error, WF_INVALID, "a tag needs both k and v");
    }
    bool added = wf_texts_add(&reading->texts, key) && wf_texts_add(&reading->texts, value);
    return added ? WF_OK : wf_no_memory(reading->error);
}

/* Overpass's "out geom" gives the position here, and may leave the node itself out. */
static wf_status add_ref(xml_reading *reading, const char **attributes) {
    wf_osm_early_node node = {0};
    WF_TRY(read_id(reading, attributes, "ref", &node.id));
    if (!wf_reserve(reading->refs, reading->ref_capacity, reading->ref_count + 1)) {
        return wf_no_memory(reading->error);
    }
    reading->refs[reading->ref_count++] = node.id;
    if (!wf_xml_attribute(attributes, "lat") && !wf_xml_attribute(attributes, "lon")) {
        return WF_OK;
    }
    WF_TRY(read_position(reading, attributes, node.id, &node.at));
    return wf_osm_add_early_node(reading->network, node);
}

static bool is_in_object(const xml_reading *reading) {
    return (reading->kind == NODE || reading->kind == WAY) && !reading->deleted;
}

static wf_status start_element(void *context, const char *name, const char **attributes,
                               size_t depth) {
    xml_reading *reading = context;
    if (depth == 0) {
        return start_root(reading, name);
    }
    if (depth == 1) {
        return start_child(reading, name, attributes);
    }
    if (depth > 2 || !is_in_object(reading)) {
        return WF_OK;
    }
    if (!strcmp(name, "tag")) {
        return add_tag(reading, attributes);
    }
    return reading->kind == WAY && !strcmp(name, "nd") ? add_ref(reading, attributes) : WF_OK;
}

static wf_status end_object(xml_reading *reading) {
    size_t count = reading->texts.count / 2;
    if (!wf_reserve(reading->tags, reading->tag_capacity, count)) {
        return wf_no_memory(reading->error);
    }
    for (size_t i = 0; i < count; i++) {
        reading->tags[i] = (wf_osm_tag){wf_texts_get(&reading->texts, 2 * i),
                                        wf_texts_get(&reading->texts, 2 * i + 1)};
    }
    wf_osm_tags tags = {reading->tags, count};
    wf_osm_network *network = reading->network;
    if (reading->kind == NODE) {
        bool barrier = wf_osm_is_barrier(&network->profile, tags);
        return wf_osm_add_early_node(network,
                                     (wf_osm_early_node){reading->id, reading->at, barrier});
    }
    bool kept = false;
    return wf_osm_add_way(network, reading->id, tags, reading->refs, reading->ref_count, &kept);
}

/* A server that runs out of time closes the document properly, and only remarks on it. */
static wf_status end_element(void *context, const char *name, size_t depth) {
    (void)name;
    xml_reading *reading = context;
    if (depth != 1) {
        return WF_OK;
    }
    if (reading->kind == FAILURE || (reading->kind == REMARK && strstr(reading->remark, "error"))) {
        return wf_fail(reading->error, WF_INVALID, "the download is incomplete: the server says %s",
                       wf_quoted(wf_trim(reading->remark)).text);
    }
    return is_in_object(reading) ? end_object(reading) : WF_OK;
}

static wf_status take_text(void *context, const char *text, size_t length) {
    xml_reading *reading = context;
    if (reading->kind == REMARK || reading->kind == FAILURE) {
        size_t used = strlen(reading->remark);
        (void)snprintf(reading->remark + used, sizeof reading->remark - used, "%.*s", (int)length,
                       text);
    }
    return WF_OK;
}

wf_status wf_osm_read_xml(wf_osm_network *network, const wf_source *source) {
    xml_reading reading = {.network = network, .error = network->error, .kind = OTHER};
    wf_xml_handler handler = {&reading, start_element, end_element, take_text};
    wf_status status = wf_parse_xml(source, &handler, network->error);
    wf_texts_free(&reading.texts);
    wf_free(reading.tags);
    wf_free(reading.refs);
    return status ? status : wf_osm_list_nodes(network);
}
