/* A command's --help, from its description and the option table. */
#include "options/options.h"
#include "output/console.h"

#include <string.h>

enum { HELP_COLUMN = 26, LEAST_GAP = 2 };

/* Prints words in the right-hand column, from a line that has reached `column`. */
static void print_wrapped(const char *text, int column) {
    if (column + LEAST_GAP > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > HELP_COLUMN && column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        int indent = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", indent, "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

static void print_option(const option_row *option) {
    int column = printf("  %s--%s", strcmp(option->name, "barns") == 0 ? "-p, " : "", option->name);
    if (option->value) {
        column += printf(" %s", option->value);
    }
    print_wrapped(option->help, column);
}

void print_help(const command *chosen) {
    printf("usage: wayfield %s %s [options]\n\n%s\n", chosen->name, chosen->synopsis,
           chosen->details);
    const char *heading = NULL;
    for (size_t row = 0; row < option_count; row++) {
        const option_row *option = &option_table[row];
        if (option->kind == HEADING) {
            heading = option->help;
        } else if (option->commands & chosen->bit) {
            if (heading) {
                printf("\n%s:\n", heading);
            }
            heading = NULL;
            print_option(option);
        }
    }
    printf("\nExample:\n  wayfield %s %s\n", chosen->name, chosen->example);
}
