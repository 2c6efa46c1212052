/* A siting as words and as JSON. */
#include "output/site_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void name_unserved(const study *result) {
    const workspace *work = &result->work;
    bool walled = false;
    bool cut_off = false;
    for (size_t i = 0; i < result->siting->farm_count; i++) {
        wf_service service = result->siting->farms[i].service;
        if (service != WF_ON_WALL && service != WF_CUT_OFF) {
            continue;
        }
        walled |= service == WF_ON_WALL;
        cut_off |= service == WF_CUT_OFF;
        const char *id = result->farms->ids[i];
        short_text place = point_text(work, result->farms->nodes[i]);
        bool says_more = strcmp(id, place.text) != 0;
        complain("farm '%s'%s%s is %s", id, says_more ? " at " : "", says_more ? place.text : "",
                 service == WF_ON_WALL ? "on a wall" : "cut off from every barn");
    }
    if (walled && work->info.kind == WF_GRID) {
        complain("--snap R moves a farm on a wall to the nearest free cell within R");
    }
    if (cut_off && !result->feasible) {
        complain("each part of the map that has farms needs a barn; --objective cover may leave "
                 "farms out");
    }
}

void name_forced(const study *result) {
    const wf_siting *siting = result->siting;
    size_t *counts = allocate(siting->site_count, sizeof *counts);
    size_t *firsts = allocate(siting->site_count, sizeof *firsts);
    for (size_t i = 0; i < siting->farm_count; i++) {
        uint32_t site = siting->farms[i].site;
        if (site != WF_NO_SITE && counts[site]++ == 0) {
            firsts[site] = i;
        }
    }
    for (size_t k = 0; k < siting->site_count; k++) {
        if (siting->forced[k]) {
            complain("the barn at %s is forced: it is cut off from all others, and serves %zu "
                     "farm%s, such as '%s'",
                     point_text(&result->work, siting->sites[k]).text, counts[k], plural(counts[k]),
                     result->farms->ids[firsts[k]]);
        }
    }
    free(counts);
    free(firsts);
}

static const char *status_name(const study *result) {
    if (!result->feasible) {
        return "infeasible";
    }
    return result->siting->optimal ? "optimal" : "feasible";
}

static json_t *farm_json(const study *result, size_t index) {
    const wf_assignment *farm = &result->siting->farms[index];
    json_t *object = json_object();
    put(object, "id", json_string(result->farms->ids[index]));
    put(object, "at", point_json(&result->work, farm->node));
    put(object, "site", farm->site == WF_NO_SITE ? json_null() : count_json(farm->site));
    put(object, "cost", number_json(farm->cost));
    put(object, "service", json_string(wf_service_name(farm->service)));
    return object;
}

json_t *siting_json(const study *result) {
    const wf_siting *siting = result->siting;
    json_t *sites = json_array();
    for (size_t i = 0; i < siting->site_count; i++) {
        json_t *site = json_object();
        put(site, "at", point_json(&result->work, siting->sites[i]));
        put(site, "existing", json_boolean(i >= siting->new_count));
        if (siting->forced[i]) {
            put(site, "forced", json_true());
        }
        append(sites, site);
    }
    json_t *farms = json_array();
    for (size_t i = 0; i < siting->farm_count; i++) {
        append(farms, farm_json(result, i));
    }

    json_t *object = json_object();
    put(object, "status", json_string(status_name(result)));
    put(object, "total", number_json(siting->total));
    put(object, "bound", number_json(siting->bound));
    put(object, "gap", number_json(siting->gap));
    put(object, "stopped", json_boolean(siting->stopped));
    put(object, "sites", sites);
    put(object, "farms", farms);
    put(object, "seconds", number_json(result->seconds));
    return object;
}

static void print_barns(const study *result) {
    const wf_siting *siting = result->siting;
    size_t *served = allocate(siting->site_count, sizeof *served);
    double *furthest = allocate(siting->site_count, sizeof *furthest);
    for (size_t i = 0; i < siting->farm_count; i++) {
        const wf_assignment *farm = &siting->farms[i];
        if (farm->service == WF_SERVED) {
            served[farm->site]++;
            furthest[farm->site] = fmax(furthest[farm->site], farm->cost);
        }
    }
    for (size_t i = 0; i < siting->site_count; i++) {
        print_line(i < siting->new_count ? "barn" : "existing", "%s serves %zu farm%s%s%s",
                   point_text(&result->work, siting->sites[i]).text, served[i], plural(served[i]),
                   served[i] ? ", at a cost of up to " : "",
                   served[i] ? number_text(furthest[i]).text : "");
    }
    free(served);
    free(furthest);
}

static void print_total(const study *result) {
    const wf_site_options *options = &result->work.given->site;
    short_text total = number_text(result->siting->total);
    double weight = 0;
    for (size_t i = 0; i < result->farms->count; i++) {
        weight += result->farms->weights[i];
    }
    if (options->objective == WF_COVER) {
        print_line("total", "%s of weight %s is within %s of a barn", total.text,
                   number_text(weight).text, number_text(options->within).text);
    } else if (options->objective == WF_MAX) {
        print_line("total", "%s for the worst-served farm", total.text);
    } else {
        print_line("total", "%s", total.text);
    }
}

void print_siting(const study *result) {
    const wf_siting *siting = result->siting;
    print_reading(&result->work);
    if (!result->feasible) {
        print_line("status", "infeasible: no choice of barns serves every farm");
        return;
    }
    print_barns(result);
    print_total(result);
    if (siting->optimal) {
        print_line("gap", "0: proved optimal");
        return;
    }
    print_line("gap", "%.3g%%: no siting beats %s", 100 * siting->gap,
               number_text(siting->bound).text);
    print_line("status", "feasible; %s",
               siting->stopped ? "stopped early, with the best so far" : "--gap 0 asks for proof");
}
