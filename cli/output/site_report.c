/* A siting in words, and a range of them as a table. */
#include "output/site_report.h"

#include <stdlib.h>
#include <string.h>

wf_tally *tally_barns(const site_run *run, const wf_siting *siting) {
    wf_tally *tallies = allocate(siting->site_count, sizeof *tallies);
    wf_siting_tally(siting, run->study.farms->weights, tallies);
    return tallies;
}

access_report measure_access(const site_run *run, const wf_siting *siting, wf_moment moment) {
    const wf_study *study = &run->study;
    access_report access;
    access.all = wf_siting_access(siting, study->farms->weights, moment, study->levels,
                                  study->level_count, access.shares);
    return access;
}

short_text site_text(const site_run *run, const wf_siting *siting, size_t site) {
    short_text text = point_text(&run->work, siting->sites[site]);
    const char *id = wf_study_site_id(&run->study, siting, site);
    if (run->work.about.streets && run->work.about.coords == WF_COORDS_AUTO) {
        wf_position at = position_of(&run->work, siting->sites[site]);
        snprintf(text.text, sizeof text.text, "%.12g,%.12g", at.x, at.y);
    }
    size_t used = strlen(text.text);
    if (id && strcmp(id, text.text) != 0) {
        snprintf(text.text + used, sizeof text.text - used, " (%s)", id);
    }
    return text;
}

/* A share is not rounded to all or nothing. */
static short_text percent_text(double share) {
    const double last_digit = 0.1;
    double percent = 100 * share;
    if (share > 0 && share < 1 - WF_OPTIMAL_GAP) {
        percent = fmin(fmax(percent, last_digit), 100 - last_digit);
    }
    short_text text;
    snprintf(text.text, sizeof text.text, "%.1f%%", percent);
    return text;
}

/* ---- One siting ---- */

/* Nothing if it would only count the farms again. */
static short_text load_text(const wf_siting *siting, size_t site, wf_tally served) {
    short_text text = {""};
    double load = siting->loads ? siting->loads[site] : served.weight;
    if (siting->capacities && isfinite(siting->capacities[site])) {
        snprintf(text.text, sizeof text.text, "; load %.60s of %.60s", number_text(load).text,
                 number_text(siting->capacities[site]).text);
    } else if (load != (double)served.farms) {
        snprintf(text.text, sizeof text.text, "; load %.60s", number_text(load).text);
    }
    return text;
}

static void print_barns(const site_run *run, const wf_siting *siting) {
    wf_tally *tallies = tally_barns(run, siting);
    for (size_t i = 0; i < siting->site_count; i++) {
        const char *label = i < siting->new_count ? "barn" : "existing";
        short_text place = site_text(run, siting, i);
        short_text load = load_text(siting, i, tallies[i]);
        size_t farms = tallies[i].farms;
        if (farms == 0) {
            print_line(label, "%s serves 0 farms%s", place.text, load.text);
        } else {
            print_line(label, "%s serves %zu farm%s, at a cost of up to %s%s", place.text, farms,
                       plural(farms), cost_text(&run->work, tallies[i].furthest).text, load.text);
        }
    }
    free(tallies);
}

static void print_skipped(const wf_siting *siting) {
    if (siting->skipped_farms > 0) {
        print_line("skipped", "%zu farm%s of weight %s", siting->skipped_farms,
                   plural(siting->skipped_farms), number_text(siting->skipped_weight).text);
    }
}

static void print_travel(const site_run *run, const char *label, wf_access access) {
    short_text unserved = {""};
    if (access.unserved > 0) {
        snprintf(unserved.text, sizeof unserved.text, "; %.20s of the weight has no barn",
                 percent_text(access.unserved / access.weight).text);
    }
    if (isnan(access.mean)) {
        print_line(label, "no weight has a barn");
    } else {
        print_line(label, "mean %s, worst %s%s", cost_text(&run->work, access.mean).text,
                   cost_text(&run->work, access.worst).text, unserved.text);
    }
}

static void print_caveat_of_before(const wf_siting *siting) {
    if (siting->capacities) {
        print_line("note", "before, each farm goes to its nearest barn, whatever the capacities; "
                           "-p 0 heeds them");
    }
}

static void print_access(const site_run *run, const wf_siting *siting, const access_report *after) {
    const wf_study *study = &run->study;
    bool compares = study->existing && siting->new_count > 0;
    access_report before = compares ? measure_access(run, siting, WF_BEFORE) : *after;
    if (compares) {
        print_travel(run, "before", before.all);
    }
    print_travel(run, compares ? "after" : "travel", after->all);
    for (size_t i = 0; i < study->level_count; i++) {
        print_line("within", "%s: %s of the weight%s%s",
                   cost_text(&run->work, study->levels[i]).text,
                   percent_text(after->shares[i]).text, compares ? ", and before " : "",
                   compares ? percent_text(before.shares[i]).text : "");
    }
    if (compares) {
        print_caveat_of_before(siting);
    }
}

/* Under an objective that covers, a total is a weight or a number of barns. */
static short_text total_text(const site_run *run, const wf_siting *siting, double total) {
    bool is_cost = !wf_objective_covers(siting->objective) && isfinite(total);
    return is_cost ? cost_text(&run->work, total) : number_text(total);
}

static void print_fewest(const site_run *run, const wf_siting *siting, double weight) {
    wf_tally *tallies = tally_barns(run, siting);
    double covered = 0;
    for (size_t i = 0; i < siting->site_count; i++) {
        covered += tallies[i].weight;
    }
    free(tallies);
    short_text price = {""};
    if (siting->total != (double)siting->new_count) {
        snprintf(price.text, sizeof price.text, "%.60s to open ", number_text(siting->total).text);
    }
    print_line("total", "%s%zu new barn%s, with %s of the weight within %s", price.text,
               siting->new_count, plural(siting->new_count),
               percent_text(weight > 0 ? covered / weight : 1).text,
               cost_text(&run->work, siting->within).text);
}

static void print_total(const site_run *run, const wf_siting *siting, double weight) {
    short_text total = total_text(run, siting, siting->total);
    if (siting->objective == WF_FEWEST) {
        print_fewest(run, siting, weight);
    } else if (siting->objective == WF_COVER) {
        print_line("total", "%s of weight %s is within %s of a barn", total.text,
                   number_text(weight).text, cost_text(&run->work, siting->within).text);
    } else if (siting->objective == WF_MAX) {
        print_line("total", "%s for the worst-served farm", total.text);
    } else if (siting->opening_total > 0) {
        print_line("total", "%s, of which %s is for opening %zu barn%s", total.text,
                   total_text(run, siting, siting->opening_total).text, siting->new_count,
                   plural(siting->new_count));
    } else {
        print_line("total", "%s", total.text);
    }
}

static const char *reason_of(const wf_siting *siting) {
    return *siting->reason.text ? siting->reason.text : "no choice of barns serves every farm";
}

static void print_unproved(bool stopped) {
    print_line("status", "feasible; %s",
               stopped ? "stopped early, with the best so far" : "--gap 0 asks for proof");
}

static void print_siting(const site_run *run, const wf_siting *siting) {
    print_skipped(siting);
    if (!is_feasible(siting)) {
        print_line("status", "infeasible: %s", reason_of(siting));
        return;
    }
    access_report access = measure_access(run, siting, WF_AFTER);
    print_barns(run, siting);
    print_access(run, siting, &access);
    print_total(run, siting, access.all.weight);
    if (siting->optimal) {
        print_line("gap", "0: proved optimal");
        return;
    }
    print_line("gap", "%.3g%%: no siting beats %s", 100 * siting->gap,
               total_text(run, siting, siting->bound).text);
    print_unproved(siting->stopped);
}

/* ---- A range ---- */

enum { BARNS_WIDTH = 6, FIGURE_WIDTH = 13, GAP_WIDTH = 8 };

static short_text brief_cost_text(const site_run *run, double cost) {
    if (isnan(cost)) {
        return (short_text){"-"};
    }
    short_text text = number_text(cost);
    wf_time_buffer buffer;
    if (run->work.about.seconds) {
        snprintf(text.text, sizeof text.text, "%s", wf_time_text(cost, &buffer));
    }
    return text;
}

static void print_heads(const site_run *run) {
    bool in_seconds =
        run->work.about.seconds && !wf_objective_covers(run->study.sitings[0]->objective);
    printf("%*s %*s %*s %*s %*s", BARNS_WIDTH, "barns", FIGURE_WIDTH,
           in_seconds ? "total (s)" : "total", GAP_WIDTH, "gap", FIGURE_WIDTH, "mean", FIGURE_WIDTH,
           "worst");
    for (size_t i = 0; i < run->study.level_count; i++) {
        short_text head;
        snprintf(head.text, sizeof head.text, "<= %.60s",
                 brief_cost_text(run, run->study.levels[i]).text);
        printf(" %*s", FIGURE_WIDTH, head.text);
    }
    putchar('\n');
}

static void print_access_columns(const site_run *run, const wf_siting *siting, wf_moment moment) {
    access_report access = measure_access(run, siting, moment);
    printf(" %*s %*s", FIGURE_WIDTH, brief_cost_text(run, access.all.mean).text, FIGURE_WIDTH,
           brief_cost_text(run, access.all.worst).text);
    for (size_t i = 0; i < run->study.level_count; i++) {
        printf(" %*s", FIGURE_WIDTH, percent_text(access.shares[i]).text);
    }
}

static void print_row(const site_run *run, const wf_siting *siting, size_t barns) {
    printf("%*zu ", BARNS_WIDTH, barns);
    if (is_feasible(siting)) {
        short_text gap = {"0"};
        if (!siting->optimal) {
            snprintf(gap.text, sizeof gap.text, siting->gap < 0.1 ? "%.2g%%" : "%.0f%%",
                     100 * siting->gap);
        }
        printf("%*s %*s", FIGURE_WIDTH, number_text(siting->total).text, GAP_WIDTH, gap.text);
        print_access_columns(run, siting, WF_AFTER);
    } else {
        printf("%*s: ", FIGURE_WIDTH, "infeasible");
        print_safely(stdout, reason_of(siting));
    }
    putchar('\n');
}

static void print_range(const site_run *run) {
    const wf_study *study = &run->study;
    print_skipped(study->sitings[0]);
    print_heads(run);
    bool compares = study->existing && study->first_barns > 0;
    if (compares) {
        printf("%*s %*s", BARNS_WIDTH, "before", FIGURE_WIDTH + 1 + GAP_WIDTH, "");
        print_access_columns(run, study->sitings[0], WF_BEFORE);
        putchar('\n');
    }
    bool stopped = false;
    for (size_t turn = 0; turn < study->count; turn++) {
        print_row(run, study->sitings[turn], study->first_barns + turn);
        stopped |= study->sitings[turn]->stopped;
    }
    if (compares) {
        print_caveat_of_before(study->sitings[0]);
    }
    if (stopped) {
        print_unproved(true);
    }
}

void print_sitings(const site_run *run) {
    print_reading(&run->work);
    if (run->study.range) {
        print_range(run);
    } else {
        print_siting(run, run->study.sitings[0]);
    }
}
