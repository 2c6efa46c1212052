/* Gathering sources and targets, and moving them off walls. */
#include "ends.h"

#include "output/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wayfield/report.h>

/* Of each kind of trouble. The rest are counted. */
enum { MOST_NAMED = 20 };

/* Beside the features of a file, a point goes by the words that named it. */
static void add_points(const workspace *work, ends *places, const char *option, words points) {
    wf_sources *all = &places->all;
    size_t more = points.count;
    places->copied = true;
    all->nodes = lengthen(all->nodes, all->count, more, sizeof *all->nodes);
    all->features = lengthen(all->features, all->count, more, sizeof *all->features);
    if (all->start_costs) {
        all->start_costs = lengthen(all->start_costs, all->count, more, sizeof *all->start_costs);
    }
    if (all->ids) {
        all->ids = lengthen((const void *)all->ids, all->feature_count, more, sizeof *all->ids);
    }
    for (size_t i = 0; i < more; i++) {
        if (all->ids) {
            all->ids[all->feature_count] = points.items[i];
        }
        double moved = 0;
        all->nodes[all->count] = parse_point(work, option, points.items[i], &moved);
        if (!isnan(moved)) {
            complain("snapped: the %s %s moved %s onto a street", places->noun, points.items[i],
                     length_text(work, moved).text);
        }
        all->features[all->count++] = (uint32_t)all->feature_count++;
    }
}

ends read_ends(const workspace *work, const char *noun, const char *path, const char *option,
               words points) {
    ends places = {.noun = noun};
    if (path) {
        check(wf_sources_read(work->dataset, path, &places.file, &last_error));
        places.all = *places.file;
    }
    if (points.count > 0) {
        add_points(work, &places, option, points);
    }
    return places;
}

ends ends_at(const char *noun, const wf_places *places) {
    return (ends){noun, .all = {.count = places->count,
                                .nodes = places->nodes,
                                .feature_count = places->count,
                                .ids = places->ids}};
}

void ends_free(ends *places) {
    if (places->copied) {
        free(places->all.nodes);
        free(places->all.features);
        free(places->all.start_costs);
        free((void *)places->all.ids);
    }
    wf_sources_free(places->file);
}

static short_text name_of(const workspace *work, const ends *places, size_t feature, wf_node node) {
    short_text place = point_text(work, node);
    const char *id = places->all.ids ? places->all.ids[feature] : place.text;
    if (strcmp(id, place.text) == 0) {
        return place;
    }
    short_text name;
    snprintf(name.text, sizeof name.text, "'%.80s' at %.64s", id, place.text);
    return name;
}

static void name_moved(const workspace *work, const ends *places, size_t feature,
                       const wf_standing *standing) {
    short_text name = name_of(work, places, feature, standing->moved_from);
    short_text to = point_text(work, standing->moved_to);
    if (standing->moved == 1) {
        complain("snapped: the %s %s moved to %s", places->noun, name.text, to.text);
    } else {
        complain("snapped: the %s %s moved to %s, as one of %zu %s that did", places->noun,
                 name.text, to.text, standing->moved, work->kind->places);
    }
}

static void name_stranded(const workspace *work, const ends *places, size_t feature,
                          const wf_standing *standing) {
    short_text name = name_of(work, places, feature, standing->stranded_at);
    const char *remedy = was_given(work->given, "snap") ? "nothing free is within --snap of it"
                                                        : "--snap R would move it";
    if (standing->wide > 0) {
        remedy = "--snap moves no line or area, so give its cells a cost in place of a wall";
    }
    if (standing->free + standing->moved == 0) {
        complain("the %s %s is blocked, and reaches nothing; %s", places->noun, name.text, remedy);
    } else {
        complain("a piece of the %s %s is blocked, and reaches nothing (%zu of its %s in all); %s",
                 places->noun, name.text, standing->stranded, work->kind->places, remedy);
    }
}

/* Features that are off the map are in the dataset's reading. */
static void name_troubles(const workspace *work, ends *places, const wf_standing *standings) {
    size_t moved = 0;
    size_t partly = 0;
    for (size_t i = 0; i < places->all.feature_count; i++) {
        if (standings[i].moved > 0 && ++moved <= MOST_NAMED) {
            name_moved(work, places, i, &standings[i]);
        }
        if (standings[i].stranded > 0 && ++places->blocked <= MOST_NAMED) {
            name_stranded(work, places, i, &standings[i]);
        }
        partly += standings[i].joined > 0;
    }
    if (moved > MOST_NAMED) {
        complain("snapped: %zu %ss moved in all", moved, places->noun);
    }
    if (places->blocked > MOST_NAMED) {
        complain("%zu %ss are blocked in all", places->blocked, places->noun);
    }
    if (partly > 0) {
        complain("%zu %s%s partly on walls, and only the free cells count", partly, places->noun,
                 partly == 1 ? " lies" : "s lie");
    }
}

void settle_ends(const workspace *work, ends *sources, ends *targets) {
    size_t count = sources->all.feature_count;
    wf_standing *standings = allocate(count + targets->all.feature_count, sizeof *standings);
    check(wf_sources_snap(work->map, &sources->all, targets->all.count ? &targets->all : NULL,
                          work->given->route.snap, standings, &last_error));
    name_troubles(work, sources, standings);
    name_troubles(work, targets, standings + count);
    free(standings);
}

void put_blocked(json_t *object, const ends *sources, const ends *targets) {
    if (sources->blocked > 0) {
        put(object, "blocked_sources", count_json(sources->blocked));
    }
    if (targets->blocked > 0) {
        put(object, "blocked_targets", count_json(targets->blocked));
    }
}
