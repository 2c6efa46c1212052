/* Studies: what joins the files of a siting to its options, and its answers to their files. The
 * rules of <wayfield/io.h> hold. */
#ifndef WAYFIELD_STUDY_H
#define WAYFIELD_STUDY_H

#include <wayfield/places.h>

/* ---- Tables of costs ---- */

#define WF_MAX_PAIRS 400000000 /* farms times sites in a table of costs */

/* A table of costs in place of a map. It owns its members. */
typedef struct wf_cost_table {
    /* Its map has a node for each site and no edges, so that barns and candidates are read by id,
     * and results written, as on a graph. */
    wf_dataset *dataset;
    wf_places *farms;      /* their nodes are the matrix's rows */
    wf_cost_matrix matrix; /* with the farms' weights */
} wf_cost_table;

/* Reads a long table of from,to,cost, a wide one with labelled rows and columns, or a .npy, whose
 * rows and columns are numbered from 1. Rows, or `from`, are farms. A pair that is missing or blank
 * has no route. Weights and loads come from the table's own columns or, by id, from the file
 * `farms`, which may be NULL. A farm that is only in that file has no route. */
WF_API wf_status wf_cost_table_read(const char *path, const char *farms,
                                    const wf_read_options *options, wf_cost_table **table,
                                    wf_error *error);
WF_API void wf_cost_table_free(wf_cost_table *table);

/* What the label of a row or a column of a wide table stands for. */
typedef enum wf_cost_label {
    WF_LABEL_PLACE,
    WF_LABEL_WEIGHT,
    WF_LABEL_LOAD,
    WF_LABEL_NO_COSTS, /* totals, capacities and the like, which are refused */
} wf_cost_label;

WF_API wf_cost_label wf_cost_label_of(const char *label);

/* Such a dataset for a matrix in memory. Without `ids`, its sites are numbered from 0. */
WF_API wf_status wf_dataset_of_sites(size_t count, const char *const *ids, wf_dataset **dataset,
                                     wf_error *error);

/* Refuses a wide table with a column that, by its title or its numbers, holds something other than
 * a site's costs, such as ids. `sites` has the titles as its ids. */
WF_API wf_status wf_check_site_columns(const wf_dataset *sites, const wf_cost_matrix *matrix,
                                       wf_error *error);

/* ---- Studies ---- */

/* Leave zero what there is none of. It owns nothing. */
typedef struct wf_study {
    const wf_places *farms;
    const wf_places *existing;
    const wf_candidates *candidates;

    /* The answers: one, or those of a range that starts at `first_barns`. */
    const wf_siting *const *sitings;
    size_t count;
    bool range;
    size_t first_barns;

    const double *levels; /* the costs for which a curve gives shares */
    size_t level_count;
} wf_study;

/* Points the options to the study's barns and allowed land, and to those of its columns that have a
 * meaning under them. The dataset's `reading` says which are in force and which are not. Farms that
 * have `only_loads` are refused without a capacity, as those may be meant for weights. */
WF_API wf_status wf_study_apply(wf_dataset *dataset, const wf_study *study,
                                wf_site_options *options, wf_error *error);

/* The `barns` for a user who gave no number, once the options are applied: WF_ANY_BARNS under
 * WF_FEWEST or with opening costs, else the number that the map's file `stated` if not 0, else 1.
 */
WF_API size_t wf_default_barns(const wf_site_options *options, size_t stated);

/* The user's own id for one of a siting's `sites`, or NULL. */
WF_API const char *wf_study_site_id(const wf_study *study, const wf_siting *siting, size_t site);

/* As wf_write_sites and wf_write_assignments, for every siting. A range has the column `barns`, and
 * barns that have ids the column `id`, or `site_id` beside a farm. */
WF_API wf_status wf_study_write_sites(const wf_dataset *dataset, const char *path,
                                      const wf_study *study, wf_error *error);
WF_API wf_status wf_study_write_assignments(const wf_dataset *dataset, const char *path,
                                            const wf_study *study, wf_error *error);

/* A .csv with a row for each siting: barns, status, total, bound, gap, mean, worst, and share_C for
 * each level C. `dataset` may be NULL. */
WF_API wf_status wf_study_write_curve(const wf_dataset *dataset, const char *path,
                                      const wf_study *study, wf_error *error);

#endif
