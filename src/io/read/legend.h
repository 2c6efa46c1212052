/* Legends: the costs that a user gives to characters, words, numbers and colours. */
#ifndef WF_IO_READ_LEGEND_H
#define WF_IO_READ_LEGEND_H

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
    size_t word_count;   /* of the other keys, except such as "other" and "empty" */
    double other;        /* the cost of whatever is not listed, or NaN */
    bool keeps;          /* other=keep: a number that is not listed is its own cost */
    bool prices_classes; /* it does more than name walls, 0, negative or missing values */
    bool given;
    char *text;
} wf_legend;

/* `text` may be NULL. Free the legend even after a failure. */
wf_status wf_legend_parse(wf_legend *legend, const char *text, wf_error *error);
void wf_legend_free(wf_legend *legend);

/* The cost listed for a number or a text, or NaN. */
double wf_legend_number(const wf_legend *legend, double number);
double wf_legend_text(const wf_legend *legend, const char *text);

/* Whether a number without an entry is a class that was forgotten, and not a cost. */
static inline bool wf_legend_is_closed(const wf_legend *legend) {
    return legend->prices_classes && !legend->keeps;
}

/* Whether `text` is a cost of 0 or more, `wall` or `free`. */
bool wf_parse_cost(const char *text, double *cost);

#endif
