/* A siting as words and as JSON. */
#include "output/site_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wayfield/report.h>

/* Release with free. */
static wf_tally *tally_barns(const study *result) {
    wf_tally *tallies = allocate(result->siting->site_count, sizeof *tallies);
    wf_siting_tally(result->siting, result->farms->weights, tallies);
    return tallies;
}

static void name_farm(const study *result, size_t farm, const char *trouble) {
    const char *id = result->farms->ids[farm];
    short_text place = point_text(&result->work, result->farms->nodes[farm]);
    if (strcmp(id, place.text) == 0) {
        complain("farm '%s' is %s", id, trouble);
    } else {
        complain("farm '%s' at %s is %s", id, place.text, trouble);
    }
}

void name_unserved(const study *result) {
    bool walled = false;
    bool cut_off = false;
    for (size_t i = 0; i < result->siting->farm_count; i++) {
        wf_service service = result->siting->farms[i].service;
        if (service == WF_ON_WALL) {
            walled = true;
            name_farm(result, i, "on a wall");
        } else if (service == WF_CUT_OFF) {
            cut_off = true;
            name_farm(result, i, "cut off from every barn");
        }
    }
    if (walled && result->work.kind->has_cells) {
        complain("--snap R moves a farm on a wall to the nearest free cell within R");
    }
    if (cut_off && !result->feasible) {
        complain("each part of the map that has farms needs a barn; --objective cover may leave "
                 "farms out");
    }
}

void name_forced(const study *result) {
    const wf_siting *siting = result->siting;
    wf_tally *tallies = tally_barns(result);
    for (size_t i = 0; i < siting->site_count; i++) {
        if (siting->forced[i]) {
            complain("the barn at %s is forced: it is cut off from all others, and serves %zu "
                     "farm%s, such as '%s'",
                     point_text(&result->work, siting->sites[i]).text, tallies[i].farms,
                     plural(tallies[i].farms), result->farms->ids[tallies[i].first]);
        }
    }
    free(tallies);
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
    put(object, "status", json_string(wf_siting_status_name(siting)));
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
    wf_tally *tallies = tally_barns(result);
    for (size_t i = 0; i < siting->site_count; i++) {
        const char *label = i < siting->new_count ? "barn" : "existing";
        short_text place = point_text(&result->work, siting->sites[i]);
        size_t farms = tallies[i].farms;
        if (farms == 0) {
            print_line(label, "%s serves 0 farms", place.text);
        } else {
            print_line(label, "%s serves %zu farm%s, at a cost of up to %s", place.text, farms,
                       plural(farms), cost_text(&result->work, tallies[i].furthest).text);
        }
    }
    free(tallies);
}

static double total_weight(const wf_places *farms) {
    double weight = 0;
    for (size_t i = 0; i < farms->count; i++) {
        weight += farms->weights[i];
    }
    return weight;
}

/* Under WF_COVER a total is a weight. */
static short_text total_text(const study *result, double total) {
    bool is_cost = result->siting->objective != WF_COVER && isfinite(total);
    return is_cost ? cost_text(&result->work, total) : number_text(total);
}

static void print_total(const study *result) {
    const wf_siting *siting = result->siting;
    short_text total = total_text(result, siting->total);
    if (siting->objective == WF_COVER) {
        print_line("total", "%s of weight %s is within %s of a barn", total.text,
                   number_text(total_weight(result->farms)).text,
                   cost_text(&result->work, siting->within).text);
    } else if (siting->objective == WF_MAX) {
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
               total_text(result, siting->bound).text);
    print_line("status", "feasible; %s",
               siting->stopped ? "stopped early, with the best so far" : "--gap 0 asks for proof");
}
