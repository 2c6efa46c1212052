/* The files of a study: its sites, its assignments and its curve. */
#include "io/write/feature_output.h"

#include "base/memory.h"

#include <math.h>
#include <wayfield/report.h>

static wf_status check_study(const wf_study *study, wf_error *error) {
    if (!study->count) {
        return wf_fail(error, WF_INVALID, "the study has no siting");
    }
    for (size_t i = 0; i < study->count; i++) {
        if (study->farms->count != study->sitings[i]->farm_count) {
            return wf_fail(error, WF_INVALID, "the siting is for %zu farms, not for these %zu",
                           study->sitings[i]->farm_count, study->farms->count);
        }
    }
    return WF_OK;
}

/* A file of features, and the siting whose turn it is. */
typedef struct study_output {
    wf_feature_output out;
    const wf_study *study;
    size_t turn;
} study_output;

static void add_barns(study_output *file) {
    if (file->study->range) {
        wf_add_whole(&file->out, "barns", (double)(file->study->first_barns + file->turn));
    }
}

static void add_site_id(study_output *file, const char *name, const char *id) {
    const wf_study *study = file->study;
    if ((study->existing && study->existing->named) ||
        (study->candidates && study->candidates->named_count)) {
        wf_add_text(&file->out, name, id ? id : "");
    }
}

/* ---- Sites ---- */

typedef struct site_row {
    size_t index;
    wf_node node;
    wf_tally served;
    double load;
    double capacity;
    const char *id;
} site_row;

static void put_site(study_output *file, site_row row) {
    wf_feature_output *out = &file->out;
    add_barns(file);
    wf_add_whole(out, "site", (double)row.index);
    wf_add_own_place(out, row.node);
    wf_add_whole(out, "farms", (double)row.served.farms);
    wf_add_real(out, "weight", row.served.weight);
    wf_add_real(out, "total", row.served.total);
    if (file->study->sitings[0]->capacities) {
        wf_add_real(out, "load", row.load);
        wf_add_real(out, "capacity", row.capacity);
    }
    add_site_id(file, "id", row.id);
    wf_add_nodes(out, &row.node, 1);
    wf_put_feature(out);
}

static void put_sites(study_output *file, wf_tally *served) {
    const wf_siting *siting = file->study->sitings[file->turn];
    wf_siting_tally(siting, file->study->farms->weights, served);
    for (size_t i = 0; i < siting->site_count; i++) {
        put_site(file, (site_row){.index = i,
                                  .node = siting->sites[i],
                                  .served = served[i],
                                  .load = siting->loads ? siting->loads[i] : NAN,
                                  .capacity = siting->capacities ? siting->capacities[i] : NAN,
                                  .id = wf_study_site_id(file->study, siting, i)});
    }
}

wf_status wf_study_write_sites(const wf_dataset *dataset, const char *path, const wf_study *study,
                               wf_error *error) {
    WF_TRY(check_study(study, error));
    size_t most = 0;
    for (size_t i = 0; i < study->count; i++) {
        most = study->sitings[i]->site_count > most ? study->sitings[i]->site_count : most;
    }
    wf_tally *served = wf_allocate(most, sizeof *served);
    if (!served) {
        return wf_no_memory(error);
    }
    study_output file = {.study = study};
    wf_status status =
        wf_open_features(&file.out, dataset, path, (wf_feature_class){"sites", WF_POINT}, error);
    if (!status) {
        put_site(&file, (site_row){.node = WF_NO_NODE});
        for (; file.turn < study->count; file.turn++) {
            put_sites(&file, served);
        }
        status = wf_close_features(&file.out);
    }
    wf_free(served);
    return status;
}

wf_status wf_write_sites(const wf_dataset *dataset, const char *path, const wf_places *farms,
                         const wf_siting *siting, wf_error *error) {
    wf_study study = {.farms = farms, .sitings = &siting, .count = 1};
    return wf_study_write_sites(dataset, path, &study, error);
}

/* ---- Farms ---- */

typedef struct farm_row {
    const char *id;
    wf_node node;
    double weight;
    double site;
    wf_node site_node;
    double cost;
    wf_service service;
    double load;
    const char *site_id;
    double moved;
} farm_row;

static void put_farm(study_output *file, farm_row row) {
    wf_feature_output *out = &file->out;
    add_barns(file);
    wf_add_text(out, "id", row.id);
    if (!out->file.dataset->only_sites) {
        wf_add_own_place(out, row.node);
    }
    wf_add_real(out, "weight", row.weight);
    wf_add_whole(out, "site", row.site);
    wf_add_site_place(out, row.site_node);
    wf_add_real(out, "cost", row.cost);
    wf_add_text(out, "service", wf_service_name(row.service));
    if (file->study->farms->loads && file->study->sitings[0]->capacities) {
        wf_add_real(out, "load", row.load);
    }
    add_site_id(file, "site_id", row.site_id);
    if (file->study->farms->moved) {
        wf_add_real(out, "moved", row.moved);
    }
    wf_add_nodes(out, &row.node, 1);
    wf_put_feature(out);
}

static void put_farms(study_output *file) {
    const wf_siting *siting = file->study->sitings[file->turn];
    const wf_places *farms = file->study->farms;
    for (size_t i = 0; i < farms->count; i++) {
        uint32_t site = siting->farms[i].site;
        bool served = site < siting->site_count;
        wf_short_text number = wf_number_text((double)i + 1);
        put_farm(file, (farm_row){.id = farms->ids ? farms->ids[i] : number.text,
                                  .node = farms->nodes[i],
                                  .weight = farms->weights[i],
                                  .site = served ? (double)site : NAN,
                                  .site_node = served ? siting->sites[site] : WF_NO_NODE,
                                  .cost = siting->farms[i].cost,
                                  .service = siting->farms[i].service,
                                  .load = farms->loads ? farms->loads[i] : NAN,
                                  .moved = farms->moved ? farms->moved[i] : NAN,
                                  .site_id = wf_study_site_id(file->study, siting, site)});
    }
}

wf_status wf_study_write_assignments(const wf_dataset *dataset, const char *path,
                                     const wf_study *study, wf_error *error) {
    study_output file = {.study = study};
    WF_TRY(check_study(study, error));
    WF_TRY(wf_open_features(&file.out, dataset, path, (wf_feature_class){"assignments", WF_POINT},
                            error));
    put_farm(&file, (farm_row){.id = "", .node = WF_NO_NODE, .site_node = WF_NO_NODE});
    for (; file.turn < study->count; file.turn++) {
        put_farms(&file);
    }
    return wf_close_features(&file.out);
}

wf_status wf_write_assignments(const wf_dataset *dataset, const char *path, const wf_places *farms,
                               const wf_siting *siting, wf_error *error) {
    wf_study study = {.farms = farms, .sitings = &siting, .count = 1};
    return wf_study_write_assignments(dataset, path, &study, error);
}

/* ---- The curve ---- */

static void put_number(FILE *stream, double number) {
    putc(',', stream);
    fputs(isfinite(number) ? wf_number_text(number).text : "", stream);
}

/* An infeasible siting's barns are only an attempt, so its row has no figures. */
static void put_curve_row(FILE *stream, const wf_study *study, size_t turn, double *shares) {
    const wf_siting *siting = study->sitings[turn];
    wf_access access = wf_siting_access(siting, study->farms->weights, WF_AFTER, study->levels,
                                        study->level_count, shares);
    bool feasible = isfinite(siting->total);
    fprintf(stream, "%zu,%s", study->range ? study->first_barns + turn : siting->new_count,
            wf_siting_status_name(siting));
    const double figures[] = {siting->total, siting->bound, siting->gap, access.mean, access.worst};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        put_number(stream, feasible ? figures[i] : NAN);
    }
    for (size_t i = 0; i < study->level_count; i++) {
        put_number(stream, feasible ? shares[i] : NAN);
    }
    putc('\n', stream);
}

wf_status wf_study_write_curve(const wf_dataset *dataset, const char *path, const wf_study *study,
                               wf_error *error) {
    WF_TRY(check_study(study, error));
    if (!wf_ends_with(path, ".csv")) {
        return wf_name_output(wf_fail(error, WF_INVALID, "the name must end in .csv"), path, error);
    }
    wf_output *output = NULL;
    WF_TRY(wf_output_open(dataset, path, &output, error));
    FILE *stream = wf_output_stream(output);
    fputs("barns,status,total,bound,gap,mean,worst", stream);
    for (size_t i = 0; i < study->level_count; i++) {
        fprintf(stream, ",share_%s", wf_number_text(study->levels[i]).text);
    }
    putc('\n', stream);
    double *shares = wf_allocate(study->level_count, sizeof *shares);
    for (size_t turn = 0; shares && turn < study->count; turn++) {
        put_curve_row(stream, study, turn, shares);
    }
    wf_status status = shares ? WF_OK : wf_no_memory(error);
    wf_free(shares);
    return wf_end_output(output, status, error);
}
