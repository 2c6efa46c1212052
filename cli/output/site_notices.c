/* The farms and barns of a siting that are named on standard error. */
#include "output/site_report.h"

#include <stdlib.h>
#include <string.h>

/* So many of a kind are named, and the rest counted. A table's rows can be mended one by one,
 * but not a raster's cells, nor whichever farms a full barn happens to leave out. */
enum { MOST_NAMED_ROWS = 100, FEW_NAMED = 3 };

static size_t most_named(const wf_places *places) {
    return places->population ? FEW_NAMED : MOST_NAMED_ROWS;
}

static short_text farm_text(const site_run *run, size_t farm) {
    const wf_places *farms = run->study.farms;
    short_text place = {""};
    if (!run->work.costs) {
        place = point_text(&run->work, farms->nodes[farm]);
    }
    short_text text;
    if (!farms->ids) {
        snprintf(text.text, sizeof text.text, "the farm at %.70s", place.text);
    } else if (!*place.text || strcmp(farms->ids[farm], place.text) == 0) {
        snprintf(text.text, sizeof text.text, "farm '%.140s'", farms->ids[farm]);
    } else {
        snprintf(text.text, sizeof text.text, "farm '%.80s' at %.65s", farms->ids[farm],
                 place.text);
    }
    return text;
}

void name_moved(const workspace *work, const wf_places *places, const wf_node *before,
                const char *noun) {
    size_t moved = 0;
    for (size_t i = 0; i < places->count; i++) {
        moved += places->nodes[i] != before[i];
        if (places->nodes[i] == before[i] || moved > most_named(places)) {
            continue;
        }
        short_text from = point_text(work, before[i]);
        short_text to = point_text(work, places->nodes[i]);
        if (places->ids) {
            complain("snapped: %s '%s' moved from %s to %s", noun, places->ids[i], from.text,
                     to.text);
        } else {
            complain("snapped: a %s moved from %s to %s", noun, from.text, to.text);
        }
    }
    if (moved > most_named(places)) {
        complain("snapped: %zu %ss moved in all", moved, noun);
    }
}

/* Returns their number. */
static size_t name_farms(const site_run *run, const wf_siting *siting, wf_service service,
                         const char *trouble) {
    const wf_places *farms = run->study.farms;
    size_t most = service == WF_NO_ROOM ? FEW_NAMED : most_named(farms);
    size_t count = 0;
    double weight = 0;
    for (size_t i = 0; i < siting->farm_count; i++) {
        if (siting->farms[i].service != service) {
            continue;
        }
        weight += farms->weights[i];
        if (++count <= most) {
            complain("%s is %s", farm_text(run, i).text, trouble);
        }
    }
    if (count > most) {
        complain("in all, %zu farms of weight %s are %s", count, number_text(weight).text, trouble);
    }
    return count;
}

void name_unserved(const site_run *run, const wf_siting *siting) {
    size_t walled = name_farms(run, siting, WF_ON_WALL, "on a wall");
    size_t cut_off = name_farms(run, siting, WF_CUT_OFF, "cut off from every barn");
    name_farms(run, siting, WF_NO_ROOM, "without a barn that has room");
    if (walled && run->work.kind->has_cells) {
        complain("--snap R moves a farm on a wall to the nearest free cell within R, and "
                 "--cut-off skip leaves it out");
    }
    if (cut_off && !is_feasible(siting) && !run->work.costs) {
        complain("each part of the map that has farms needs a barn; --cut-off skip or --objective "
                 "cover may leave farms out");
    }
}

void name_forced(const site_run *run, const wf_siting *siting) {
    wf_tally *tallies = tally_barns(run, siting);
    const char *const *ids = run->study.farms->ids;
    for (size_t i = 0; i < siting->site_count; i++) {
        if (!siting->forced[i]) {
            continue;
        }
        short_text such;
        if (ids) {
            snprintf(such.text, sizeof such.text, ", such as '%.140s'", ids[tallies[i].first]);
        } else {
            snprintf(such.text, sizeof such.text, " of weight %.60s",
                     number_text(tallies[i].weight).text);
        }
        complain("the barn at %s is forced: it is cut off from all others, and serves %zu farm%s%s",
                 site_text(run, siting, i).text, tallies[i].farms, plural(tallies[i].farms),
                 such.text);
    }
    free(tallies);
}
