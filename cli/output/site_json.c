/* Sitings as JSON, a line for each. */
#include "output/site_report.h"

static json_t *sites_json(const site_run *run, const wf_siting *siting) {
    json_t *sites = json_array();
    for (size_t i = 0; i < siting->site_count; i++) {
        json_t *site = json_object();
        const char *id = wf_study_site_id(&run->study, siting, i);
        put(site, "at", point_json(&run->work, siting->sites[i]));
        if (run->work.about.streets) {
            wf_position at = position_of(&run->work, siting->sites[i]);
            put(site, "position", numbers_json((double[]){at.x, at.y}, 2));
        }
        put(site, "existing", json_boolean(i >= siting->new_count));
        if (id || run->work.costs) {
            put(site, "id", id ? json_string(id) : point_json(&run->work, siting->sites[i]));
        }
        put(site, "load", number_json(siting->loads ? siting->loads[i] : NAN));
        if (siting->capacities) {
            put(site, "capacity", number_json(siting->capacities[i]));
        }
        if (siting->forced[i]) {
            put(site, "forced", json_true());
        }
        append(sites, site);
    }
    return sites;
}

/* The barns of an infeasible siting are only an attempt, and have no figures. */
static void put_access(json_t *object, const site_run *run, const wf_siting *siting,
                       wf_moment moment) {
    static const struct {
        const char *mean, *worst, *unserved, *shares;
    } keys[] = {
        [WF_AFTER] = {"mean", "worst", "unserved_weight", "shares"},
        [WF_BEFORE] = {"mean_before", "worst_before", "unserved_weight_before", "shares_before"}};
    access_report access = measure_access(run, siting, moment);
    bool known = moment == WF_BEFORE || is_feasible(siting);
    put(object, keys[moment].mean, number_json(known ? access.all.mean : NAN));
    put(object, keys[moment].worst, number_json(known ? access.all.worst : NAN));
    put(object, keys[moment].unserved, number_json(known ? access.all.unserved : NAN));
    if (run->study.level_count > 0) {
        put(object, keys[moment].shares,
            known ? numbers_json(access.shares, run->study.level_count) : json_null());
    }
}

static json_t *siting_json(const site_run *run, size_t turn) {
    const wf_study *study = &run->study;
    const wf_siting *siting = study->sitings[turn];
    json_t *object = json_object();
    put(object, "barns", count_json(study->range ? study->first_barns + turn : siting->new_count));
    put(object, "status", json_string(wf_siting_status_name(siting)));
    if (!is_feasible(siting)) {
        put(object, "reason", json_string(siting->reason.text));
        put(object, "shortfall", number_json(siting->shortfall));
    }
    put(object, "total", number_json(siting->total));
    put(object, "bound", number_json(siting->bound));
    put(object, "gap", number_json(siting->gap));
    put(object, "stopped", json_boolean(siting->stopped));
    put(object, "opening_total", number_json(siting->opening_total));
    put_access(object, run, siting, WF_AFTER);
    if (study->existing) {
        put_access(object, run, siting, WF_BEFORE);
    }
    put(object, "skipped_farms", count_json(siting->skipped_farms));
    put(object, "skipped_weight", number_json(siting->skipped_weight));
    put(object, "sites", sites_json(run, siting));
    put(object, "seconds", number_json(run->seconds));
    return object;
}

/* Farms are printed one by one, as values for millions would take more memory than the siting. */
static void print_farm(const site_run *run, const wf_siting *siting, size_t index) {
    const wf_assignment *farm = &siting->farms[index];
    const char *const *ids = run->study.farms->ids;
    fputs("{\"id\": ", stdout);
    if (ids) {
        print_json_value(json_string(ids[index]));
    } else {
        printf("\"%zu\"", index + 1);
    }
    fputs(", \"at\": ", stdout);
    if (run->work.costs) {
        print_json_value(json_string(ids ? ids[index] : ""));
    } else {
        print_json_point(&run->work, farm->node);
    }
    if (farm->site == WF_NO_SITE) {
        fputs(", \"site\": null, \"cost\": ", stdout);
    } else {
        printf(", \"site\": %u, \"cost\": ", farm->site);
    }
    print_json_value(number_json(farm->cost));
    if (run->study.farms->moved) {
        fputs(", \"moved\": ", stdout);
        print_json_value(number_json(run->study.farms->moved[index]));
    }
    printf(", \"service\": \"%s\"}", wf_service_name(farm->service));
}

void print_sitings_json(const site_run *run) {
    const wf_study *study = &run->study;
    for (size_t turn = 0; turn < study->count; turn++) {
        begin_json(&run->work, siting_json(run, turn));
        /* A whole population on each line would bury the figures. */
        if (!(study->range && study->farms->population)) {
            fputs(", \"farms\": [", stdout);
            for (size_t i = 0; i < study->farms->count; i++) {
                fputs(i > 0 ? ", " : "", stdout);
                print_farm(run, study->sitings[turn], i);
            }
            putchar(']');
        }
        end_json();
    }
}
