/* Messages and failure. */
#include "output/console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define ERASE_REST_OF_LINE "\033[K"

enum { DELETE = 0x7F };

wf_error last_error;

static bool has_passing_line;

void show_passing_line(const char *text) {
    fprintf(stderr, "\r%s" ERASE_REST_OF_LINE, text);
    fflush(stderr);
    has_passing_line = true;
}

void erase_passing_line(void) {
    if (has_passing_line) {
        show_passing_line("");
    }
    has_passing_line = false;
}

void print_safely(FILE *stream, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        fputc(*c < ' ' || *c == DELETE ? '?' : *c, stream);
    }
}

static __attribute__((format(printf, 1, 0))) void print_complaint(const char *format,
                                                                  va_list arguments) {
    char text[2 * sizeof(wf_error)];
    vsnprintf(text, sizeof text, format, arguments);
    erase_passing_line();
    fflush(stdout); /* keeps the order when both streams go to one place */
    fputs("wayfield: ", stderr);
    print_safely(stderr, text);
    fputc('\n', stderr);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
    _Exit(EXIT_BAD_INPUT); /* other threads may still be running */
}

wf_status check(wf_status status) {
    if (wf_failed(status)) {
        die("%s", last_error.text);
    }
    return status;
}

void *allocate(size_t count, size_t size) {
    void *array = calloc(count ? count : 1, size);
    if (!array) {
        die("out of memory");
    }
    return array;
}

void *lengthen(const void *items, size_t count, size_t more, size_t size) {
    void *copy = allocate(count + more, size);
    if (items && count > 0) {
        memcpy(copy, items, count * size);
    }
    return copy;
}

void *duplicate(const void *items, size_t count, size_t size) {
    return lengthen(items, count, 0, size);
}

void flush_results(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        die("cannot write to standard output: %s", strerror(errno));
    }
}
