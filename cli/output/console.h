/* Dealing with the user and the process: messages, failure, progress, signals and the clock.
 *
 * The program never calls setlocale, so numbers read and print the same everywhere. */
#ifndef CLI_OUTPUT_CONSOLE_H
#define CLI_OUTPUT_CONSOLE_H

#include <stdio.h>
#include <wayfield/base.h>

enum { EXIT_ANSWERED = 0, EXIT_FELL_SHORT = 1, EXIT_BAD_INPUT = 2 };

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Prints text from a file or an argument, with nothing in it that could command a terminal. */
void print_safely(FILE *stream, const char *text);

/* A line on standard error. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Complains, and exits with EXIT_BAD_INPUT. */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* Where the library's calls leave their messages. */
extern wf_error last_error;

/* Dies with last_error if the status is an error, and otherwise returns it. */
wf_status check(wf_status status);

/* A zeroed array, or death. */
void *allocate(size_t count, size_t size);

/* Dies if any of standard output could not be written. */
void flush_results(void);

/* Seconds on a clock that never goes back. */
double now(void);

/* ---- Ctrl-C. Ending at any moment is safe, as a file appears only once it is whole. ---- */

/* Until progress_end, a first Ctrl-C only makes the progress monitor stop the work. */
void stop_gently(void);

/* Ends the process as an unhandled Ctrl-C does. */
_Noreturn void die_interrupted(void);

/* ---- Progress ---- */

/* A line on standard error, if that is a terminal and the work is not over in a moment. */
typedef struct progress {
    const char *label;
    double before; /* for work in parts: how much the earlier ones did, and the whole's total */
    double total;
    double started;
    double next_shown;
} progress;

wf_monitor progress_begin(progress *bar, const char *label);
void progress_end(void);

#endif
