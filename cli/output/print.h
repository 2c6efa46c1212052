/* Printing results: labelled lines for a person, and JSON for a program. */
#ifndef CLI_OUTPUT_PRINT_H
#define CLI_OUTPUT_PRINT_H

#include "workspace.h"

#include <jansson.h>

/* Text that lasts until the end of the expression that asked for it. */
typedef struct short_text {
    char text[160];
} short_text;

/* Whole numbers plainly, others to six decimals or nine digits. */
short_text number_text(double number);

/* A node in the coordinates in force. A very long id is cut short. */
short_text point_text(const workspace *work, wf_node node);

/* "s" unless there is exactly one. */
const char *plural(size_t count);

/* Widens the column of labels, for all later lines, if this one would not fit. */
void make_room_for_label(const char *label);

/* Starts a line with its label, and returns the column reached. */
int print_label(const char *label);

__attribute__((format(printf, 2, 3))) void print_line(const char *label, const char *format, ...);

/* Says which reading of the file was chosen, if there was a choice. */
void print_reading(const workspace *work);

/* ---- JSON. These die rather than fail, and take over the values that they are given. ---- */

void put(json_t *object, const char *key, json_t *value);
void append(json_t *array, json_t *value);

/* Null for infinity and NaN. */
json_t *number_json(double number);
json_t *count_json(uint64_t count);

/* [x, y] in the coordinates in force, or a graph node's id as a string. */
json_t *point_json(const workspace *work, wf_node node);

/* Prints the object as one line, with the map's reading and, if there is a route, its "path". */
void print_json(const workspace *work, json_t *object, const wf_route *route);

#endif
