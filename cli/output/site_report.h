/* Reporting a siting, or those of a range: site_report.c has the text, site_json.c the JSON, and
 * site_notices.c what goes to standard error. */
#ifndef CLI_OUTPUT_SITE_REPORT_H
#define CLI_OUTPUT_SITE_REPORT_H

#include "output/json.h"
#include "output/print.h"

#include <math.h>
#include <wayfield/report.h>

typedef struct site_run {
    workspace work;
    wf_study study;
    double *surface; /* or NULL */
    double seconds;
} site_run;

static inline bool is_feasible(const wf_siting *siting) {
    return isfinite(siting->total);
}

/* Release the result with free. */
wf_tally *tally_barns(const site_run *run, const wf_siting *siting);

/* How the farms fare, with a share for each of the levels. */
typedef struct access_report {
    wf_access all;
    double shares[WF_MAX_LEVELS];
} access_report;

access_report measure_access(const site_run *run, const wf_siting *siting, wf_moment moment);

/* A site's place, and the user's own id for it if that says more. */
short_text site_text(const site_run *run, const wf_siting *siting, size_t site);

/* Names the places that --snap has moved from the nodes `before`. */
void name_moved(const workspace *work, const wf_places *places, const wf_node *before,
                const char *noun);

/* Names the farms that are left without a barn, and the barns that cut-off farms force. */
void name_unserved(const site_run *run, const wf_siting *siting);
void name_forced(const site_run *run, const wf_siting *siting);

/* Each prints all the run's sitings. */
void print_sitings_json(const site_run *run);
void print_sitings(const site_run *run);

#endif
