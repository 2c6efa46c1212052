/* The operating system, by way of POSIX. A port to another system replaces this file. */
#include "system.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void survive_size_limit(void) {
    signal(SIGXFSZ, SIG_IGN);
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

/* ---- Names ---- */

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A folder whose name is too long for the buffer is too long for the system as well. */
static bool find_folder(const char *path, struct stat *folder) {
    char name[PATH_MAX + 1];
    int length = snprintf(name, sizeof name, "%.*s.", (int)(file_name(path) - path), path);
    return length < (int)sizeof name && stat(name, folder) == 0;
}

bool same_place(const char *one, const char *other) {
    struct stat folders[2];
    if (strcmp(file_name(one), file_name(other)) != 0 || !find_folder(one, &folders[0]) ||
        !find_folder(other, &folders[1])) {
        return false;
    }
    return folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino;
}

bool same_word(const char *one, const char *other) {
    return strcasecmp(one, other) == 0;
}

/* ---- Ctrl-C ---- */

/* Programs such as timeout send one request as two signals, so only a later one insists. */
static const double seconds_before_insisting = 0.2;

/* Shells add a signal's number to this, for the status of a process that it ended. */
enum { EXIT_BY_SIGNAL = 128 };

static struct sigaction usual_action;
static atomic_bool interrupted;
static double interrupted_at;

static void note_interrupt(int number) {
    (void)number;
    if (!interrupted) {
        interrupted_at = now();
        interrupted = true;
    } else if (now() > interrupted_at + seconds_before_insisting) {
        die_interrupted();
    }
}

void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, &usual_action);
}

void release_interrupts(void) {
    sigaction(SIGINT, &usual_action, NULL);
}

bool was_interrupted(void) {
    return interrupted;
}

void die_interrupted(void) {
    sigset_t all;
    sigfillset(&all);
    signal(SIGINT, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &all, NULL);
    raise(SIGINT);
    _exit(EXIT_BY_SIGNAL + SIGINT);
}
