/* Messages and failure.
 *
 * The program never calls setlocale, so numbers read and print the same everywhere. */
#ifndef CLI_OUTPUT_CONSOLE_H
#define CLI_OUTPUT_CONSOLE_H

#include <stdio.h>
#include <wayfield/base.h>

enum { EXIT_ANSWERED = 0, EXIT_FELL_SHORT = 1, EXIT_BAD_INPUT = 2 };

/* The columns that printed lines keep within. */
enum { LINE_WIDTH = 80 };

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Prints text from a file or an argument, with nothing in it that could command a terminal. */
void print_safely(FILE *stream, const char *text);

/* A line on standard error. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* A line on a terminal's standard error, which the next such line or a complaint replaces. */
void show_passing_line(const char *text);
void erase_passing_line(void);

/* Complains, and exits with EXIT_BAD_INPUT. */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* Where the library's calls leave their messages. */
extern wf_error last_error;

/* Dies with last_error if the status is an error, and otherwise returns it. */
wf_status check(wf_status status);

/* A zeroed array, or death. */
void *allocate(size_t count, size_t size);

/* A copy of an array, or death. */
void *duplicate(const void *items, size_t count, size_t size);

/* The same with room for more items, which are zero. `items` may be NULL. */
void *lengthen(const void *items, size_t count, size_t more, size_t size);

/* Dies if any of standard output could not be written. */
void flush_results(void);

#endif
