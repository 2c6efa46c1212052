/* Heat in bands: where they end, their colours and their names. Band i holds the costs above level
 * i - 1 up to level i, as an isochrone does, and the band after the last level holds the rest. */
#include "draw/picture.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* A field's bands span this share of what it reaches, so that a few remote corners do not squeeze
 * the rest into one colour. */
static const double usual_share = 0.95;
enum { SAMPLES = 1000 };

/* A field's levels are even steps, under which two or more finer ones lead down to the sources. */
enum { FEWEST_STEPS = 3, MOST_STEPS = WF_MOST_CHOSEN_LEVELS - 2 };
static const double finest_level = 15 * WF_MINUTE; /* or a quarter of a step, if that is less */

/* Longer steps are kept few, to leave room for the 30 and 60 minutes that readers look for. */
static const double long_step = 2 * WF_HOUR;

/* A corridor's bands end at a route that costs up to this much more than the best. On even ground
 * that is an ellipse half as wide as it is long. */
static const double widest_detour = 0.12;
enum { CORRIDOR_LEVELS = 4 };

/* The two halves of a best route add up to its cost but for rounding. */
static const double rounding = 1e-9;

/* ---- Choosing levels ---- */

static int compare_costs(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* From one sample in each of so many equal runs of reached nodes. Its place in the run goes by the
 * golden ratio, or else all samples could fall into one column. */
static double usual_reach(const wf_picture *picture) {
    static const double golden = 0.6180339887498949;
    const double *heat = picture->scene->heat;
    double samples[SAMPLES];
    double run = fmax(1, (double)picture->reached / (double)SAMPLES);
    size_t taken = 0;
    size_t seen = 0;
    size_t next = 0;
    for (size_t node = 0; node < picture->info.node_count && taken < SAMPLES; node++) {
        if (isfinite(heat[node]) && seen++ >= next) {
            samples[taken++] = heat[node];
            next = (size_t)(((double)taken + fmod((double)taken * golden, 1)) * run);
        }
    }
    qsort(samples, taken, sizeof *samples, compare_costs);
    return samples[(size_t)((double)taken * usual_share)];
}

static double round_cost(const wf_picture *picture, double limit) {
    return picture->scene->seconds ? wf_round_time(limit) : wf_round_number(limit);
}

/* Adds up to `most` round levels from `least` on, each at most half the next, and then `top`. */
static void add_levels_up_to(wf_picture *picture, double top, double least, int most) {
    double below = round_cost(picture, top / 2);
    if (most > 0 && below < top && below >= least) {
        add_levels_up_to(picture, below, least, most - 1);
    }
    picture->bands.chosen[picture->bands.count++] = top;
}

/* Such as 15, 30, 60, 120, 180 and 240 minutes. */
static void choose_for_field(wf_picture *picture) {
    double reach = 1.1 * usual_reach(picture); /* takes in a round max_cost */
    double step = round_cost(picture, reach > 0 ? reach / (double)FEWEST_STEPS : 1);
    int steps = (int)fmax(1, fmin(step > long_step ? FEWEST_STEPS : MOST_STEPS, reach / step));
    add_levels_up_to(picture, step, fmin(finest_level, step / 4), WF_MOST_CHOSEN_LEVELS - steps);
    for (int i = 2; i <= steps; i++) {
        picture->bands.chosen[picture->bands.count++] = i * step;
    }
}

static void choose_for_corridor(wf_picture *picture) {
    wf_range heat = picture->heat;
    double detour = widest_detour * (heat.low > 0 ? heat.low : heat.high);
    picture->bands.base = heat.low;
    add_levels_up_to(picture, round_cost(picture, detour > 0 ? detour : 1), 0, CORRIDOR_LEVELS - 1);
}

double wf_heat_of_interest(const wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    if (scene->level_count > 0) {
        return scene->levels[scene->level_count - 1];
    }
    bool fades = scene->heat_kind == WF_HEAT_CORRIDOR && picture->reached > 0;
    return fades ? (1 + widest_detour) * picture->heat.low : DBL_MAX;
}

static bool is_field(const wf_scene *scene) {
    return scene->heat_kind == WF_HEAT_FIELD || scene->heat_kind == WF_HEAT_COVERAGE;
}

void wf_survey_bands(wf_picture *picture) {
    const wf_scene *scene = picture->scene;
    wf_bands *bands = &picture->bands;
    bands->best = -INFINITY;
    if (picture->reached == 0) {
        return;
    }
    if (scene->heat_kind == WF_HEAT_CORRIDOR) {
        bands->best = picture->heat.low * (1 + rounding);
    }
    bands->levels = bands->chosen;
    if (scene->level_count > 0) {
        bands->levels = scene->levels;
        bands->count = scene->level_count;
    } else if (scene->heat_kind == WF_HEAT_CORRIDOR) {
        choose_for_corridor(picture);
    } else if (is_field(scene) && (scene->seconds || picture->dot_weight > 0)) {
        choose_for_field(picture);
    }
    bands->has_rest = bands->count > 0 && wf_band_of(bands, picture->heat.high) == bands->count;
    for (size_t band = 0; bands->count > 0 && band <= bands->count; band++) {
        bands->colours[band] = wf_band_colour(picture, band);
    }
}

/* ---- Names ---- */

/* Minutes are for levels that are whole ones, up to a day. */
static bool is_in_minutes(const wf_picture *picture) {
    const wf_bands *bands = &picture->bands;
    bool whole = picture->scene->seconds;
    for (size_t i = 0; whole && i < bands->count; i++) {
        whole = fmod(bands->levels[i], WF_MINUTE) == 0 && bands->levels[i] <= WF_DAY;
    }
    return whole;
}

static wf_short_text level_text(const wf_picture *picture, double level, bool minutes) {
    if (minutes) {
        return wf_number_text(level / WF_MINUTE);
    }
    return picture->scene->seconds ? wf_cost_text(level, true) : wf_number_text(level);
}

wf_short_text wf_band_name(const wf_picture *picture, size_t band) {
    const wf_bands *bands = &picture->bands;
    bool minutes = is_in_minutes(picture);
    const char *unit = minutes ? " min" : "";
    wf_short_text from = level_text(picture, band > 0 ? bands->levels[band - 1] : 0, minutes);
    wf_short_text name;
    if (band == bands->count) {
        (void)snprintf(name.text, sizeof name.text, "over %.24s%s", from.text, unit);
        return name;
    }
    wf_short_text to = level_text(picture, bands->levels[band], minutes);
    if (band == 0) {
        (void)snprintf(name.text, sizeof name.text, "up to %.24s%s", to.text, unit);
    } else {
        const char *dash = picture->scene->seconds && !minutes ? " – " : "–";
        (void)snprintf(name.text, sizeof name.text, "%.24s%s%.24s%s", from.text, dash, to.text,
                       unit);
    }
    return name;
}
