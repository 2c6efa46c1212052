/* The values of OpenStreetMap's keys maxspeed and duration, and lists of values. */
#ifndef WF_IO_READ_STREETS_OSM_VALUES_H
#define WF_IO_READ_STREETS_OSM_VALUES_H

#include "io/text/words.h"

/* A longer list is not understood. In a PBF, millions of ways could share it at no cost in size. */
enum { WF_OSM_MOST_ITEMS = 8 };

/* Takes the next item of a list such as "50;30" into `item`, without blanks at its ends, and cut
 * if it is long. False at the end. */
bool wf_osm_next_item(const char **list, wf_short_text *item);

/* A speed limit in km/h: 0 if the value states no fixed one, and NaN if it is not understood. */
double wf_osm_speed_limit(const char *value);

/* A duration in seconds, or NaN. */
double wf_osm_duration(const char *value);

#endif
