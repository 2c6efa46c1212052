/* The tags of an OpenStreetMap node or way. */
#ifndef WF_IO_READ_STREETS_OSM_TAGS_H
#define WF_IO_READ_STREETS_OSM_TAGS_H

#include <string.h>

typedef struct wf_osm_tag {
    const char *key;
    const char *value;
} wf_osm_tag;

typedef struct wf_osm_tags {
    const wf_osm_tag *items;
    size_t count;
} wf_osm_tags;

/* The value of the key that is `stem` followed by `ending`; "" without one. */
static inline const char *wf_osm_value_of(wf_osm_tags tags, const char *stem, const char *ending) {
    size_t length = strlen(stem);
    for (size_t i = 0; i < tags.count; i++) {
        const char *key = tags.items[i].key;
        if (*key == *stem && !strncmp(key, stem, length) && !strcmp(key + length, ending)) {
            return tags.items[i].value;
        }
    }
    return "";
}

static inline const char *wf_osm_value(wf_osm_tags tags, const char *key) {
    return wf_osm_value_of(tags, key, "");
}

#endif
