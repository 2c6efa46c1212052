/* The steps of parse_arguments, which the files of this folder share. */
#ifndef CLI_OPTIONS_READING_H
#define CLI_OPTIONS_READING_H

#include "options/options.h"

/* The row of one of the command's options, or option_count. */
size_t find_row(const command *chosen, const char *name);

void add_word(words *list, const char *word);

/* Puts an option's value in its place in the settings, or dies of a bad one. */
void store_option(settings *given, size_t row, const char *text);

/* Dies if something is missing, or if options do not go together. */
void check_settings(const settings *given);

#endif
