/* A job, as every timed program reads it, and the line that it prints. This is C and C++.
 *
 *     PROGRAM JOB [NAME=VALUE ...]
 *
 * The file, which jobs.py writes, is five arrays. Each is three 64-bit numbers (rows, columns and
 * the size of an item) and then its items, padded to eight bytes. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct job_array {
    uint64_t rows;
    uint64_t columns;
    uint64_t item_size;
    void *items;
} job_array;

typedef struct job_arc {
    uint32_t from;
    uint32_t to;
    double cost;
} job_arc;

/* ASK wants the cost of a route from a to b; for a field or a siting, a is a source or a farm. The
 * others edit the rectangle whose top left is a and whose bottom right is b. COST sets it to
 * `value`, and WRITE copies it from the patches, starting at item `value`. On a graph
 * they edit the arcs from a to b. */
enum { ASK, BLOCK, FREE, COST, WRITE };

typedef struct job_step {
    uint64_t verb;
    uint32_t a;
    uint32_t b;
    double value;
} job_step;

typedef struct job {
    job_array cells;     /* a grid: bytes that are 1 on walls, or costs as floats or doubles */
    job_array positions; /* a graph: a row for each node, of two doubles or of none */
    job_array arcs;
    job_array steps;
    job_array patches; /* floats */
    char **options;
} job;

typedef struct job_result {
    double setup;   /* processor seconds before the first step */
    double seconds; /* processor seconds for all steps */
    double first;   /* processor seconds up to the first answer */
    double slowest; /* elapsed seconds for the slowest answer, with the edits before it */
    double memory;  /* the most bytes held; optional */
    double *answers;
    size_t count;
} job_result;

static inline void job_require(bool holds, const char *message) {
    if (!holds) {
        fprintf(stderr, "%s\n", message);
        exit(2);
    }
}

static inline void *job_allocate(size_t count, size_t size) {
    void *items = calloc(count + 1, size);
    job_require(items, "out of memory");
    return items;
}

static inline job_array job_read_array(FILE *file) {
    uint64_t shape[3];
    job_require(fread(shape, sizeof shape, 1, file) == 1, "the job is cut short");
    size_t size = (shape[0] * shape[1] * shape[2] + 7) / 8 * 8;
    job_array array = {shape[0], shape[1], shape[2], job_allocate(size, 1)};
    job_require(fread(array.items, 1, size, file) == size, "the job is cut short");
    return array;
}

static inline job job_read(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    job_require(file, "give a job's file, then options as NAME=VALUE");
    job work;
    work.cells = job_read_array(file);
    work.positions = job_read_array(file);
    work.arcs = job_read_array(file);
    work.steps = job_read_array(file);
    work.patches = job_read_array(file);
    work.options = argv + 2;
    fclose(file);
    return work;
}

static inline const char *job_word(const job *work, const char *name, const char *otherwise) {
    size_t length = strlen(name);
    for (char **option = work->options; *option; option++) {
        if (strncmp(*option, name, length) == 0 && (*option)[length] == '=') {
            return *option + length + 1;
        }
    }
    return otherwise;
}

static inline double job_number(const job *work, const char *name, double otherwise) {
    const char *word = job_word(work, name, NULL);
    return word ? strtod(word, NULL) : otherwise;
}

static inline double job_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double job_processor_time(void) {
    return job_clock(CLOCK_PROCESS_CPUTIME_ID);
}

/* Carries out a step. For ASK it finds the route and returns its cost, or infinity. */
typedef double job_player(void *context, const job_step *step);

/* Times all the steps. With every=N, only each Nth ASK is played. */
static inline void job_play(const job *work, job_player *play, void *context, job_result *result) {
    const job_step *steps = (const job_step *)work->steps.items;
    size_t every = (size_t)job_number(work, "every", 1);
    size_t asked = 0;
    result->count = 0;
    double began = job_processor_time();
    double before = job_clock(CLOCK_MONOTONIC);
    for (const job_step *step = steps; step < steps + work->steps.rows; step++) {
        if (step->verb != ASK) {
            play(context, step);
        } else if (asked++ % every == 0) {
            result->answers[result->count++] = play(context, step);
            double now = job_clock(CLOCK_MONOTONIC);
            result->first = result->count == 1 ? job_processor_time() - began : result->first;
            result->slowest = fmax(result->slowest, now - before);
            before = now;
        }
    }
    result->seconds = job_processor_time() - began;
}

/* A result with room for an answer to every step, and two more. */
static inline job_result job_new_result(const job *work) {
    double *answers = (double *)job_allocate(work->steps.rows + 2, sizeof *answers);
    job_result result = {0, 0, 0, 0, 0, answers, 0};
    return result;
}

/* Prints one line of JSON, with -1 for no route. */
static inline void job_print(const job_result *result) {
    printf("{\"setup\": %g, \"seconds\": %g, \"first\": %g, \"slowest\": %g, \"memory\": %.0f, "
           "\"answers\": [",
           result->setup, result->seconds, result->first, result->slowest, result->memory);
    for (size_t i = 0; i < result->count; i++) {
        printf("%s%.17g", i ? ", " : "", isinf(result->answers[i]) ? -1 : result->answers[i]);
    }
    puts("]}");
}

#endif
