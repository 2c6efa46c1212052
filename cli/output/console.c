/* Messages, failure, progress, signals and the clock. */
#include "output/console.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

wf_error last_error;

static bool bar_is_shown;

static void clear_bar(void) {
    if (bar_is_shown) {
        fputs("\r\033[K", stderr);
    }
    bar_is_shown = false;
}

void print_safely(FILE *stream, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        fputc(*c < ' ' || *c == 0x7F ? '?' : *c, stream);
    }
}

static __attribute__((format(printf, 1, 0))) void print_complaint(const char *format,
                                                                  va_list arguments) {
    char text[2 * sizeof(wf_error)];
    vsnprintf(text, sizeof text, format, arguments);
    clear_bar();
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
    _exit(EXIT_BAD_INPUT); /* other threads may still be running */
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

void flush_results(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        die("cannot write to standard output: %s", strerror(errno));
    }
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* ---- Ctrl-C ---- */

static void (*usual_handler)(int);
static bool is_gentle;
static atomic_bool interrupted;
static double interrupted_at;

/* Programs such as timeout send one request as two signals, so only a later one insists. */
static void note_interrupt(int number) {
    (void)number;
    if (!interrupted) {
        interrupted_at = now();
        interrupted = true;
    } else if (now() > interrupted_at + 0.2) {
        die_interrupted();
    }
}

void stop_gently(void) {
    struct sigaction action = {.sa_handler = note_interrupt};
    struct sigaction usual;
    sigemptyset(&action.sa_mask);
    is_gentle = sigaction(SIGINT, &action, &usual) == 0;
    usual_handler = usual.sa_handler;
}

void die_interrupted(void) {
    sigset_t all;
    sigfillset(&all);
    signal(SIGINT, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &all, NULL);
    raise(SIGINT);
    _exit(128 + SIGINT);
}

/* ---- Progress ---- */

enum { BAR_WIDTH = 30 };

static void show(const progress *bar, const wf_progress *state, double time) {
    double total = bar->total > 0 ? bar->total : state->total;
    fprintf(stderr, "\r%s", bar->label);
    if (total > 0) {
        double share = fmin(1, (bar->before + state->done) / total);
        fputs(" [", stderr);
        for (int i = 0; i < BAR_WIDTH; i++) {
            fputc(i < share * (double)BAR_WIDTH ? '#' : '.', stderr);
        }
        fprintf(stderr, "] %3.0f%%", 100 * share);
    }
    if (!isnan(state->gap)) {
        fprintf(stderr, "  gap %.3g%%", 100 * state->gap);
    }
    fprintf(stderr, "  %.0f s\033[K", time - bar->started);
    fflush(stderr);
    bar_is_shown = true;
}

static bool report(void *context, const wf_progress *state) {
    progress *bar = context;
    double time = now();
    if (time >= bar->next_shown) {
        show(bar, state, time);
        bar->next_shown = time + 0.1;
    }
    return !interrupted;
}

wf_monitor progress_begin(progress *bar, const char *label) {
    double time = now();
    *bar = (progress){.label = label,
                      .started = time,
                      .next_shown = isatty(STDERR_FILENO) ? time + 0.25 : INFINITY};
    return (wf_monitor){report, bar};
}

void progress_end(void) {
    if (is_gentle) {
        signal(SIGINT, usual_handler);
    }
    clear_bar();
    fflush(stderr);
}
