/* Reads the command line into settings, by the option table. */
#include "options/reading.h"
#include "output/console.h"
#include "system.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND = 1, FIRST_ROW = 256 }; /* what getopt_long returns */

void misuse(const settings *given, const char *format, ...) {
    char text[sizeof(wf_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    die("%s; see 'wayfield %s --help'", text, given->command->name);
}

static bool is_option_of(const option_row *option, const command *chosen) {
    return option->kind != HEADING && (option->commands & chosen->bit);
}

size_t find_row(const command *chosen, const char *name) {
    for (size_t row = 0; row < option_count; row++) {
        const option_row *option = &option_table[row];
        if (is_option_of(option, chosen) && strcmp(option->name, name) == 0) {
            return row;
        }
    }
    return option_count;
}

bool was_given(const settings *given, const char *name) {
    size_t row = find_row(given->command, name);
    return row < option_count && given->used[row];
}

bool reads_matrix(const settings *given) {
    return given->load.format && same_word(given->load.format, "matrix");
}

bool charts_curve(const settings *given) {
    const char *ending = given->curve ? strrchr(given->curve, '.') : NULL;
    return given->curve && !(ending && same_word(ending, ".csv"));
}

const char *text_of(const settings *given, const option_row *option) {
    if (!is_option_of(option, given->command)) {
        return NULL;
    }
    return *(const char *const *)((const char *)given + option->offset);
}

static _Noreturn void refuse_option(const settings *given, const char *argument) {
    if (optopt >= FIRST_ROW) {
        misuse(given, "--%s takes no value", option_table[optopt - FIRST_ROW].name);
    }
    if (optopt != 0 && optopt != 'h') {
        misuse(given, "%s has no option -%c", given->command->name, optopt);
    }
    misuse(given, "%s has no option %s", given->command->name, argument);
}

/* Fills in a zeroed list for getopt_long, with room for --help and the end. */
static void list_options(const command *chosen, struct option known[MOST_OPTIONS + 2]) {
    size_t count = 0;
    known[count++] = (struct option){"help", no_argument, NULL, 'h'};
    for (size_t row = 0; row < option_count; row++) {
        const option_row *option = &option_table[row];
        if (is_option_of(option, chosen)) {
            int argument = option->value ? required_argument : no_argument;
            known[count++] = (struct option){option->name, argument, NULL, FIRST_ROW + (int)row};
        }
    }
}

/* Acts on what getopt_long has found in `argument`. */
static void take_argument(settings *given, int found, const char *argument) {
    switch (found) {
    case 'h':
        print_help(given->command);
        flush_results();
        settings_free(given);
        exit(EXIT_ANSWERED);
    case ':':
        misuse(given, "%s needs a value", argument);
    case '?':
        refuse_option(given, argument);
    case OPERAND:
        add_word(&given->files, optarg);
        break;
    case 'p':
        store_option(given, find_row(given->command, "barns"), optarg);
        break;
    default:
        store_option(given, (size_t)found - FIRST_ROW, optarg);
    }
}

static wf_read_options read_options(const settings *given) {
    return (wf_read_options){.columns = given->columns.items,
                             .layers = given->layers.items,
                             .bands = given->bands.items,
                             .encodings = given->encodings.items,
                             .snap = was_given(given, "snap") ? given->route.snap : NAN};
}

void parse_arguments(const command *chosen, int argc, char **argv, settings *given) {
    *given = (settings){.command = chosen,
                        .load = wf_load_defaults(),
                        .inflation = wf_inflation_defaults(),
                        .route = wf_route_defaults(),
                        .replan = wf_replan_defaults(),
                        .field = wf_field_defaults(),
                        .site = wf_site_defaults()};
    struct option known[MOST_OPTIONS + 2] = {0};
    list_options(chosen, known);

    /* The leading '-' lets files and options come in any order, whatever the environment says. */
    const char *letters = chosen->bit == SITE ? "-:hp:" : "-:h";
    for (;;) {
        int found = getopt_long(argc, argv, letters, known, NULL);
        if (found == -1) {
            break;
        }
        take_argument(given, found, argv[optind - 1]);
    }
    for (int i = optind; i < argc; i++) {
        add_word(&given->files, argv[i]);
    }
    check_settings(given);
    given->load.burns = given->burns.items;
    given->load.read = read_options(given);
}

void settings_free(settings *given) {
    const words *lists[] = {&given->files,  &given->from,  &given->to,        &given->columns,
                            &given->layers, &given->bands, &given->encodings, &given->burns};
    for (size_t i = 0; i < COUNT(lists); i++) {
        free((void *)lists[i]->items);
    }
    free(given->levels.items);
}
