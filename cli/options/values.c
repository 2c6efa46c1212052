/* Reads the value of one option, as its row in the option table says. */
#include "options/reading.h"
#include "output/console.h"
#include "system.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHOICE = 31 };

static int parse_choice(const settings *given, const option_row *option, const char *text) {
    const char *rest = option->value;
    for (int index = 0; *rest; index++) {
        char word[LONGEST_CHOICE + 1];
        int length = (int)strcspn(rest, "|");
        snprintf(word, sizeof word, "%.*s", length, rest);
        if (same_word(text, word)) {
            return index;
        }
        rest += length;
        rest += strspn(rest, "|");
    }
    misuse(given, "--%s takes %s, not '%s'", option->name, option->value, text);
}

static double parse_amount(const settings *given, const option_row *option, const char *text) {
    if (option->kind == COST && same_word(text, "wall")) {
        return INFINITY;
    }
    if (option->kind == COST && same_word(text, "free")) {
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

static void store_amounts(const settings *given, const option_row *option, amounts *list,
                          const char *text) {
    if (list->items) {
        misuse(given, "--%s is given twice; separate its numbers with commas", option->name);
    }
    list->items = allocate(strlen(text), sizeof *list->items);
    for (const char *rest = text; rest;) {
        char *end;
        list->items[list->count++] = strtod(rest, &end);
        if (end == rest || (*end && *end != ',')) {
            misuse(given, "--%s takes numbers with commas between, such as 900,1800, not '%s'",
                   option->name, text);
        }
        rest = *end ? end + 1 : NULL;
    }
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

static span parse_span(const settings *given, const option_row *option, const char *text) {
    static const char digits[] = "0123456789";
    const char *dash = text + strspn(text, digits);
    if (dash == text || *dash != '-') {
        size_t number = (size_t)parse_whole(given, option, text);
        return (span){number, number, false};
    }
    if (!dash[1] || dash[1 + strspn(dash + 1, digits)]) {
        misuse(given, "--%s takes a whole number, or a range such as 1-10, not '%s'", option->name,
               text);
    }
    span range = {strtoull(text, NULL, 10), (size_t)parse_whole(given, option, dash + 1), true};
    if (range.first > range.last) {
        misuse(given, "--%s %s is an empty range: put the smaller number first", option->name,
               text);
    }
    return range;
}

void add_word(words *list, const char *word) {
    const char **items = realloc((void *)list->items, (list->count + 2) * sizeof *items);
    if (!items) {
        die("out of memory");
    }
    items[list->count++] = word;
    items[list->count] = NULL;
    list->items = items;
}

static void store_text(const settings *given, const option_row *option, const char **place,
                       const char *text) {
    if (option->kind == OUTPUT && strcmp(text, "-") == 0) {
        misuse(given, "--%s takes a file's name, not -; for results on standard output use --json",
               option->name);
    }
    /* A second file would silently take the place of the first. */
    if (*place) {
        misuse(given, "--%s is given twice", option->name);
    }
    *place = text;
}

void store_option(settings *given, size_t row, const char *text) {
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
    case AMOUNTS:
        store_amounts(given, option, place, text);
        break;
    case SMALL:
        *(int *)place = (int)parse_whole(given, option, text);
        break;
    case SPAN:
        *(span *)place = parse_span(given, option, text);
        break;
    case LARGE:
        *(uint64_t *)place = (uint64_t)parse_whole(given, option, text);
        break;
    default:
        store_text(given, option, place, text);
    }
}
