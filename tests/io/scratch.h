/* Files in a scratch folder, which is the working folder of a group of tests. */
#ifndef TESTS_IO_SCRATCH_H
#define TESTS_IO_SCRATCH_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wayfield/io.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define run_in_scratch(tests) cmocka_run_group_tests(tests, enter_scratch, leave_scratch)

/* Takes every error of the tests. */
extern wf_error last_error;

int enter_scratch(void **state);
int leave_scratch(void **state);

/* Return the name. */
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);

/* Reads up to `most` bytes, and returns how many. */
size_t read_bytes(const char *name, void *bytes, size_t most);

/* The text lasts until the next call. */
const char *read_text(const char *name);
size_t count_files(void);

void assert_done(wf_status status);

/* The error must name the file and hold the words. */
void assert_refused(wf_status status, const char *name, const char *words);

/* Loads a text as a map. `options` may be NULL. */
wf_dataset *load_text(const char *text, const wf_load_options *options);

#endif
