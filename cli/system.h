/* What the program needs of the operating system beyond standard C. */
#ifndef CLI_SYSTEM_H
#define CLI_SYSTEM_H

#include <stdbool.h>
#include <stdio.h>

/* Makes a write past the limit on a file's size fail, as one to a full disk does. */
void survive_size_limit(void);

/* Seconds on a clock that never goes back. */
double now(void);

bool is_terminal(FILE *stream);

/* The last part of a path. */
const char *file_name(const char *path);

/* Whether two paths, of files that may not exist yet, are one name in one folder. */
bool same_place(const char *one, const char *other);

/* Whether two words are the same, but for their case. */
bool same_word(const char *one, const char *other);

/* ---- Ctrl-C. Ending at any moment is safe, as a file appears only once it is whole. ---- */

/* Between these two, a first Ctrl-C only makes was_interrupted true. */
void catch_interrupts(void);
void release_interrupts(void);
bool was_interrupted(void);

/* Ends the process as an unhandled Ctrl-C does. */
_Noreturn void die_interrupted(void);

#endif
