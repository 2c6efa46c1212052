/* Reads the command line into settings, by the option table. */
#include "options/options.h"
#include "output/console.h"

#include <errno.h>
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

/* The row of one of the command's options, or option_count. */
static size_t find_row(const command *chosen, const char *name) {
    size_t row = 0;
    while (row < option_count && !(is_option_of(&option_table[row], chosen) &&
                                   strcmp(option_table[row].name, name) == 0)) {
        row++;
    }
    return row;
}

bool was_given(const settings *given, const char *name) {
    size_t row = find_row(given->command, name);
    return row < option_count && given->used[row];
}

const char *text_of(const settings *given, const option_row *option) {
    if (!is_option_of(option, given->command)) {
        return NULL;
    }
    return *(const char *const *)((const char *)given + option->offset);
}

static int parse_choice(const settings *given, const option_row *option, const char *text) {
    const char *word = option->value;
    for (int index = 0; *word; index++) {
        size_t length = strcspn(word, "|");
        if (length == strlen(text) && strncasecmp(word, text, length) == 0) {
            return index;
        }
        word += length + (word[length] == '|');
    }
    misuse(given, "--%s takes %s, not '%s'", option->name, option->value, text);
}

static double parse_amount(const settings *given, const option_row *option, const char *text) {
    if (option->kind == COST && strcasecmp(text, "wall") == 0) {
        return INFINITY;
    }
    if (option->kind == COST && strcasecmp(text, "free") == 0) {
        return 1;
    }
    char *end;
    double amount = strtod(text, &end);
    if (end == text || *end || !(amount >= 0)) {
        misuse(given, "--%s takes %sa number of 0 or more, such as 2.5, not '%s'", option->name,
               option->kind == COST ? "wall, free or " : "", text);
    }
    return amount;
}

static long long parse_whole(const settings *given, const option_row *option, const char *text) {
    char *end;
    errno = 0;
    long long whole = strtoll(text, &end, 10);
    if (end == text || *end || whole < 0) {
        misuse(given, "--%s takes a whole number of 0 or more, not '%s'", option->name, text);
    }
    if (errno == ERANGE) {
        misuse(given, "--%s %s is too large", option->name, text);
    }
    if (option->kind == SMALL && whole > option->detail) {
        misuse(given, "--%s is at most %d, not %s", option->name, option->detail, text);
    }
    return whole;
}

static void add_word(words *list, const char *word) {
    const char **items = realloc((void *)list->items, (list->count + 2) * sizeof *items);
    if (!items) {
        die("out of memory");
    }
    items[list->count++] = word;
    items[list->count] = NULL;
    list->items = items;
}

static void store(settings *given, size_t row, const char *text) {
    const option_row *option = &option_table[row];
    void *place = (char *)given + option->offset;
    given->used[row] = true;
    switch (option->kind) {
    case FLAG:
        *(bool *)place = true;
        break;
    case CONSTANT:
        *(int *)place = option->detail;
        break;
    case CHOICE:
        *(int *)place = parse_choice(given, option, text);
        break;
    case LIST:
        add_word(place, text);
        break;
    case AMOUNT:
    case COST:
        *(double *)place = parse_amount(given, option, text);
        break;
    case SMALL:
        *(int *)place = (int)parse_whole(given, option, text);
        break;
    case SIZE:
        *(size_t *)place = (size_t)parse_whole(given, option, text);
        break;
    case LARGE:
        *(uint64_t *)place = (uint64_t)parse_whole(given, option, text);
        break;
    default:
        if (option->kind == OUTPUT && strcmp(text, "-") == 0) {
            misuse(given,
                   "--%s takes a file's name, not -; for results on standard output use --json",
                   option->name);
        }
        /* A second file would silently take the place of the first. */
        if (*(const char **)place) {
            misuse(given, "--%s is given twice", option->name);
        }
        *(const char **)place = text;
    }
}

static void refuse_together(const settings *given, const char *one, const char *other) {
    if (was_given(given, one) && was_given(given, other)) {
        misuse(given, "--%s and --%s exclude each other", one, other);
    }
}

static void refuse_without(const settings *given, const char *one, const char *needed) {
    if (was_given(given, one) && !was_given(given, needed)) {
        misuse(given, "--%s needs --%s", one, needed);
    }
}

static void check_points(const settings *given, const char *name, words points, unsigned several) {
    if (points.count == 0 && find_row(given->command, name) < option_count) {
        misuse(given, "--%s is missing", name);
    }
    if (points.count > 1 && !(given->command->bit & several)) {
        misuse(given, "%s takes only one --%s", given->command->name, name);
    }
}

static void check_standard_input(const settings *given) {
    size_t readers = given->command->bit == REPLAN && given->files.count == 1;
    for (size_t i = 0; i < given->files.count; i++) {
        readers += strcmp(given->files.items[i], "-") == 0;
    }
    for (size_t row = 0; row < option_count; row++) {
        if (given->used[row] && option_table[row].kind == INPUT) {
            readers += strcmp(text_of(given, &option_table[row]), "-") == 0;
        }
    }
    if (readers > 1) {
        misuse(given, "only one file can come from standard input");
    }
}

static void check_settings(const settings *given) {
    if (given->files.count == 0) {
        misuse(given, "the map is missing");
    }
    if (given->files.count > given->command->most_files) {
        misuse(given, "'%s' is one argument too many",
               given->files.items[given->command->most_files]);
    }
    check_points(given, "from", given->from, FIELD);
    check_points(given, "to", given->to, PATH);
    check_standard_input(given);
    refuse_together(given, "directed", "undirected");
    refuse_together(given, "smooth", "turns");
    if ((was_given(given, "penalty") || was_given(given, "decay")) && given->inflation.reach == 0) {
        misuse(given, "--penalty and --decay need a --reach above 0");
    }
    refuse_without(given, "title", "picture");
    refuse_without(given, "picture-size", "picture");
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

void parse_arguments(const command *chosen, int argc, char **argv, settings *given) {
    *given = (settings){.command = chosen,
                        .load = wf_load_defaults(),
                        .inflation = wf_inflation_defaults(),
                        .route = wf_route_defaults(),
                        .replan = wf_replan_defaults(),
                        .field = wf_field_defaults(),
                        .site = wf_site_defaults()};
    struct option known[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t row = 0, count = 1; row < option_count; row++) {
        const option_row *option = &option_table[row];
        if (is_option_of(option, chosen)) {
            known[count++] =
                (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                FIRST_ROW + (int)row};
        }
    }

    /* The leading '-' lets files and options come in any order, whatever the environment says. */
    const char *letters = chosen->bit == SITE ? "-:hp:" : "-:h";
    for (int found; (found = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
        if (found == 'h') {
            print_help(chosen);
            flush_results();
            settings_free(given);
            exit(EXIT_ANSWERED);
        }
        if (found == ':') {
            misuse(given, "%s needs a value", argv[optind - 1]);
        }
        if (found == '?') {
            refuse_option(given, argv[optind - 1]);
        }
        if (found == OPERAND) {
            add_word(&given->files, optarg);
        } else {
            store(given, found == 'p' ? find_row(chosen, "barns") : (size_t)found - FIRST_ROW,
                  optarg);
        }
    }
    while (optind < argc) {
        add_word(&given->files, argv[optind++]);
    }
    check_settings(given);
    given->load.read = (wf_read_options){given->columns.items, given->layers.items,
                                         given->bands.items, given->encodings.items,
                                         was_given(given, "snap") ? given->route.snap : NAN};
}

void settings_free(settings *given) {
    const words *lists[] = {&given->files,  &given->from,  &given->to,       &given->columns,
                            &given->layers, &given->bands, &given->encodings};
    for (size_t i = 0; i < COUNT(lists); i++) {
        free((void *)lists[i]->items);
    }
}
