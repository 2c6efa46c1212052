/* Reporting a siting. */
#ifndef CLI_OUTPUT_SITE_REPORT_H
#define CLI_OUTPUT_SITE_REPORT_H

#include "output/json.h"
#include "output/print.h"

typedef struct study {
    workspace work;
    wf_places *farms;
    wf_siting *siting;
    bool feasible;
    double *surface; /* or NULL */
    double seconds;
} study;

/* Names on standard error the farms that are on a wall or cut off. */
void name_unserved(const study *result);

/* Likewise the barns that cut-off farms force. */
void name_forced(const study *result);

json_t *siting_json(const study *result);
void print_siting(const study *result);

#endif
