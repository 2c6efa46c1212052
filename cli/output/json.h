/* Printing results: JSON for a program. These functions die rather than fail, and take over the
 * values that they are given. */
#ifndef CLI_OUTPUT_JSON_H
#define CLI_OUTPUT_JSON_H

#include "workspace.h"

#include <jansson.h>

void put(json_t *object, const char *key, json_t *value);
void append(json_t *array, json_t *value);

/* Null for infinity and NaN. */
json_t *number_json(double number);
json_t *numbers_json(const double *numbers, size_t count);
json_t *count_json(uint64_t count);

/* [x, y] in the coordinates in force, or a graph node's id as a string. */
json_t *point_json(const workspace *work, wf_node node);

/* Adds the seconds of the set-up, with a graph's part for its hierarchy, and those of the rest. */
void put_times(json_t *object, const workspace *work, double setup_seconds, double seconds);

/* Prints the object as one line, with the unit of times, the map's reading and, if there is a
 * route, its "path", with a graph's "edges" and the "line" on streets. */
void print_json(const workspace *work, json_t *object, const wf_route *route);

/* The same in parts, for a list too long to build: what is printed between the two is more members,
 * each after a comma. */
void begin_json(const workspace *work, json_t *object);
void end_json(void);
void print_json_value(json_t *value);
void print_json_point(const workspace *work, wf_node node);

#endif
