/* Legends: the costs that a user gives to characters, words, numbers and colours. */
#ifndef WF_IO_LEGEND_H
#define WF_IO_LEGEND_H

#include <wayfield/base.h>

enum { WF_MOST_LEGEND_ENTRIES = 4096 };

typedef struct wf_legend_entry {
    const char *key;
    double number;  /* the key as a number, or NaN */
    int32_t colour; /* the key as 0xrrggbb, or -1 */
    double cost;
} wf_legend_entry;

typedef struct wf_legend {
    wf_legend_entry *entries; /* those with a number come first, in rising order */
    size_t count;
    size_t number_count;
    double other; /* the cost of whatever is not listed, or NaN */
    bool given;
    char *text;
} wf_legend;

/* `text` may be NULL. Free the legend even after a failure. */
wf_status wf_legend_parse(wf_legend *legend, const char *text, wf_error *error);
void wf_legend_free(wf_legend *legend);

/* The cost listed for a number or a text, or NaN. */
double wf_legend_number(const wf_legend *legend, double number);
double wf_legend_text(const wf_legend *legend, const char *text);

/* Whether `text` is a cost of 0 or more, `wall` or `free`. */
bool wf_parse_cost(const char *text, double *cost);

#endif
