/* The command line: the commands, their options, and the settings that those fill in. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include <wayfield/io.h>
#include <wayfield/wayfield.h>
#include <wayfield/words.h>

/* Sets of commands. */
enum {
    PATH = 1 << 0,
    BATCH = 1 << 1,
    REPLAN = 1 << 2,
    FIELD = 1 << 3,
    SITE = 1 << 4,
    INFO = 1 << 5,
    MATRIX = 1 << 6,
    EVERY = (1 << 7) - 1,
};

typedef struct words {
    const char **items; /* end with NULL, or are NULL if there are none */
    size_t count;
} words;

typedef struct amounts {
    double *items;
    size_t count;
} amounts;

/* One number, or those from `first` to `last`. */
typedef struct span {
    size_t first;
    size_t last;
    bool is_range;
} span;

typedef struct settings settings;

typedef struct command {
    unsigned bit;
    const char *name;
    const char *synopsis;
    const char *summary;
    const char *details; /* paragraphs for --help */
    const char *example;
    size_t most_files;
    int (*run)(const settings *given); /* returns the exit status */
} command;

extern const command path_command, batch_command, replan_command, field_command, matrix_command,
    site_command, info_command;

enum { MOST_OPTIONS = 128 };

struct settings {
    const command *command;
    words files;
    bool used[MOST_OPTIONS]; /* for each row of the option table */

    words from;
    words to;
    const char *sources;
    const char *targets;
    amounts levels;
    words burns;
    words columns;
    words layers;
    words bands;
    words encodings;
    wf_load_options load;
    wf_inflation inflation;
    wf_route_options route; /* its snap and max_cost serve every command that has them */
    wf_replan_options replan;
    wf_field_options field;
    wf_site_options site;
    span barns;
    const char *allowed;
    const char *existing;
    int threads;

    bool json;
    bool explored;
    bool edges;
    const char *title;
    int picture_size;
    const char *show_farms;
    const char *show_barns;

    const char *picture;
    const char *out;
    const char *isochrones;
    const char *directions;
    const char *nearest;
    const char *sites;
    const char *routes;
    const char *catchments;
    const char *surface;
    const char *curve;
};

typedef enum value_kind {
    HEADING,  /* not an option: opens a part of --help */
    FLAG,     /* bool */
    CONSTANT, /* an enum, set to the option's `detail` */
    CHOICE,   /* an enum; `value` lists its words in order, separated by | */
    TEXT,     /* const char * */
    INPUT,    /* const char *, a file to read */
    OUTPUT,   /* const char *, a file to write; `detail` is its wf_output_kind */
    LIST,     /* words, as the option may be repeated */
    AMOUNT,   /* double, 0 or more */
    COST,     /* the same, or "wall" or "free" */
    AMOUNTS,  /* amounts, separated by commas */
    SMALL,    /* int, from 0 to the option's `detail` */
    SPAN,     /* span */
    LARGE,    /* uint64_t */
} value_kind;

/* A table of costs takes only the options for ANY_MAP. */
typedef enum map_scope { ANY_MAP, GRIDS_ONLY, GRAPHS_ONLY, GRIDS_AND_GRAPHS } map_scope;

typedef struct option_row {
    const char *name;
    const char *value; /* as --help shows it */
    unsigned commands;
    value_kind kind;
    size_t offset; /* in settings */
    const char *help;
    int detail;
    map_scope scope;
} option_row;

extern const option_row option_table[];
extern const size_t option_count;

/* Reads the arguments after the command's name. Exits after --help, and dies of a mistake. */
void parse_arguments(const command *chosen, int argc, char **argv, settings *given);
void settings_free(settings *given);

/* Whether the option of that name was on the command line. */
bool was_given(const settings *given, const char *name);

/* Whether a table of costs stands in for the map. */
bool reads_matrix(const settings *given);

/* Whether --curve names a picture, and not a table. */
bool charts_curve(const settings *given);

/* The value of a TEXT, INPUT or OUTPUT option, or NULL. */
const char *text_of(const settings *given, const option_row *option);

/* Dies, pointing to the command's --help. */
__attribute__((format(printf, 2, 3))) _Noreturn void misuse(const settings *given,
                                                            const char *format, ...);

void print_help(const command *chosen);

#endif
