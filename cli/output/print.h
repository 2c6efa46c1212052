/* Printing results: labelled lines for a person. */
#ifndef CLI_OUTPUT_PRINT_H
#define CLI_OUTPUT_PRINT_H

#include "workspace.h"

/* Text that lasts until the end of the expression that asked for it. */
typedef struct short_text {
    char text[160];
} short_text;

/* Whole numbers plainly, others to six decimals or nine digits. */
short_text number_text(double number);

/* A cost likewise, or "no route" for infinity. A time has its unit: "4512.3 s (1 h 15 min)". */
short_text cost_text(const workspace *work, double cost);

/* Of a straight line on a graph. */
short_text length_text(const workspace *work, double length);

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

#endif
