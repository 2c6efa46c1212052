/* Cutting the streets in the frame into strands: by their speed, and by what the result says of
 * each point along them. */
#include "base/memory.h"
#include "draw/network.h"
#include "io/streets/sections.h"

#include <stdlib.h>

/* The least speed of each rank after the first, as a multiple of the usual speed. Among streets of
 * 30 km/h they part those of 20, 40 and 60. */
static const double rank_speeds[WF_RANK_FASTEST] = {0.75, 1.25, 1.8};

/* Light enough for any result to stand out. A map without a result has them so much darker. */
static const double darkening = 0.4;
static const wf_colour quiet_colours[WF_RANK_FASTEST + 1] = {0xCDD1D7, WF_STREET, 0x9CA3AF,
                                                             0x858D9B};

enum { SPEED_SAMPLES = 1000 };
enum { SCALE_STEPS = 32 }; /* an even scale runs along the edges in steps too small to see */

static const double least_part = 1e-6;  /* of a section: any less comes of rounding */
static const double under_trips = 0.55; /* the strength of a catchment, where trips must show */

typedef struct cutter {
    wf_picture *picture;
    double usual_speed; /* in pixels a second; 0 if all streets have one rank */
    wf_colour bare_colours[WF_RANK_FASTEST + 1];
    wf_section section;
    wf_rank rank;
    bool failed;
} cutter;

/* ---- Speeds ---- */

/* The length of a whole edge on the page, and whether it comes into the frame. */
static double measure_edge(const wf_picture *picture, size_t edge, bool *seen) {
    const wf_position *at;
    size_t count = wf_positions_along(picture, edge, 0, 1, &at);
    wf_range x = {INFINITY, -INFINITY};
    wf_range y = x;
    wf_xy last = {0};
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        wf_xy next = {(at[i].x - picture->origin.x) * picture->scale.x,
                      (at[i].y - picture->origin.y) * picture->scale.y};
        wf_xy way = {next.x - last.x, next.y - last.y};
        length += i > 0 ? sqrt(way.x * way.x + way.y * way.y) : 0;
        wf_widen(&x, next.x);
        wf_widen(&y, next.y);
        last = next;
    }
    *seen = x.high >= 0 && x.low <= picture->width && y.high >= 0 && y.low <= picture->height;
    return length;
}

typedef struct sample {
    double speed;
    double length;
} sample;

static int by_speed(const void *first, const void *second) {
    const sample *a = first;
    const sample *b = second;
    return (a->speed > b->speed) - (a->speed < b->speed);
}

/* The median by length, over the whole map, so that a street has the same rank in any frame. */
static double usual_speed(const wf_picture *picture) {
    sample samples[SPEED_SAMPLES];
    size_t count = 0;
    double total = 0;
    size_t edges = picture->info.edge_count;
    for (size_t edge = 0; edge < edges; edge += edges / SPEED_SAMPLES + 1) {
        bool seen;
        double length = measure_edge(picture, edge, &seen);
        double cost = wf_graph_own_cost(picture->scene->map, edge);
        if (cost > 0 && cost < INFINITY) {
            samples[count++] = (sample){length / cost, length};
            total += length;
        }
    }
    qsort(samples, count, sizeof *samples, by_speed);
    double slower = 0;
    for (size_t i = 0; i < count; i++) {
        slower += samples[i].length;
        if (slower >= total / 2) {
            return samples[i].speed;
        }
    }
    return 0;
}

static wf_rank rank_of(const cutter *job, size_t edge, double length) {
    double usual_length = job->usual_speed * wf_graph_own_cost(job->picture->scene->map, edge);
    if (!(usual_length > 0)) {
        return WF_RANK_USUAL;
    }
    wf_rank rank = WF_RANK_SLOW;
    while (rank < WF_RANK_FASTEST && length >= rank_speeds[rank] * usual_length) {
        rank++;
    }
    return rank;
}

/* ---- Parts of a section, counted from its first end ---- */

static void add_strand(cutter *job, wf_strand strand) {
    wf_network *network = job->picture->network;
    if (!wf_reserve(network->strands, network->strand_capacity, network->strand_count + 1)) {
        job->failed = true;
        return;
    }
    network->strands[network->strand_count++] = strand;
}

static wf_colour bare_colour(const cutter *job) {
    return job->picture->as_streets ? job->bare_colours[job->rank] : WF_EDGE;
}

/* Returns whether there is anything between the two. The colours of bare streets and of best routes
 * bring their widths with them. */
static bool add_part(cutter *job, double begin, double end, wf_colour colour) {
    if (end - begin < least_part) {
        return false;
    }
    const double *shares = job->section.shares;
    bool bare = job->picture->as_streets && (colour == WF_STREET || colour == bare_colour(job));
    bool best = colour == WF_VERMILION && wf_has_best_routes(job->picture);
    add_strand(job, (wf_strand){.begin = (float)(shares[0] * (1 - begin) + shares[1] * begin),
                                .end = (float)(shares[0] * (1 - end) + shares[1] * end),
                                .edge = (uint32_t)job->section.edge,
                                .colour = bare ? bare_colour(job) : colour,
                                .rank = (uint8_t)(best ? WF_RANK_BEST : job->rank),
                                .bare = bare});
    return true;
}

static wf_colour end_colour(const cutter *job, int end) {
    const wf_picture *picture = job->picture;
    const wf_scene *scene = picture->scene;
    wf_node node = job->section.ends[end];
    bool by_barn = picture->as_streets && scene->catchments && !scene->heat;
    if (by_barn && scene->catchments[node] != UINT32_MAX) {
        return wf_mix(picture->ground, wf_catchment_colour(scene->catchments[node]),
                      scene->line_count > 0 ? under_trips : 1);
    }
    return wf_layer_colour(picture, node, bare_colour(job));
}

/* Each extent has the colour of its end. */
static void cut_by_ends(cutter *job, wf_extents extents) {
    wf_colour first = end_colour(job, 0);
    wf_colour second = end_colour(job, 1);
    if (first == second && extents.from[0] + extents.from[1] > 1 - least_part) {
        add_part(job, 0, 1, first);
        return;
    }
    add_part(job, 0, extents.from[0], first);
    add_part(job, 1 - extents.from[1], 1, second);
    bool beyond = add_part(job, extents.from[0], 1 - extents.from[1], bare_colour(job));
    job->picture->has_unreached |= beyond && job->picture->scene->max_cost == 0;
}

static double limit_of(const wf_scene *scene) {
    return scene->max_cost > 0 ? scene->max_cost : INFINITY;
}

/* Colours what costs at most `level` of the part that is left, and returns whether there is any. */
static bool take_level(cutter *job, wf_range *left, double level, wf_colour colour) {
    const wf_scene *scene = job->picture->scene;
    wf_extents within = wf_section_within(scene->map, &job->section, scene->reach, level);
    wf_range before = *left;
    left->low = fmin(fmax(before.low, within.from[0]), before.high);
    left->high = fmax(fmin(before.high, 1 - within.from[1]), left->low);
    if (left->low == left->high) {
        return add_part(job, before.low, before.high, colour);
    }
    bool first = add_part(job, before.low, left->low, colour);
    return add_part(job, left->high, before.high, colour) || first;
}

static void take_bands(cutter *job, wf_range *left, double least, double limit) {
    wf_bands *bands = &job->picture->bands;
    double level = -INFINITY;
    for (size_t band = wf_band_of(bands, least); level < limit && left->low < left->high; band++) {
        level = band < bands->count ? fmin(limit, bands->base + bands->levels[band]) : limit;
        bool taken = take_level(job, left, level, bands->colours[band]);
        /* The middle of a street can be further off than any node is. */
        bands->has_rest |= taken && band == bands->count;
    }
}

static void take_steps(cutter *job, wf_range *left, double least, double limit) {
    wf_range heat = job->picture->heat;
    double size = (heat.high - heat.low) / (int)SCALE_STEPS;
    int step = size > 0 ? (int)fmin((least - heat.low) / size, SCALE_STEPS - 1) : 0;
    for (double level = -INFINITY; level < limit && left->low < left->high; step++) {
        level = step < SCALE_STEPS - 1 ? fmin(limit, heat.low + (step + 1) * size) : limit;
        take_level(job, left, level, wf_heat_colour(job->picture, step / ((int)SCALE_STEPS - 1.0)));
    }
}

/* No point of a section costs less than both its ends, so the levels start from the lesser. */
static void cut_by_heat(cutter *job) {
    const wf_picture *picture = job->picture;
    const wf_scene *scene = picture->scene;
    double first = scene->heat[job->section.ends[0]];
    double second = scene->heat[job->section.ends[1]];
    double least = fmin(first, second);
    double limit = limit_of(scene);
    if (isinf(limit) && !isfinite(first + second)) {
        limit = picture->heat.high; /* the field may have had a limit that the scene was not told */
    }
    wf_range left = {0, 1};
    if (wf_is_on_best_route(picture, first) && wf_is_on_best_route(picture, second)) {
        wf_extents best =
            wf_section_within(scene->map, &job->section, scene->reach, picture->bands.best);
        if (best.from[0] + best.from[1] > 1 - least_part) {
            add_part(job, 0, 1, WF_VERMILION);
            return;
        }
    }
    if (isfinite(least)) {
        (picture->bands.count > 0 ? take_bands : take_steps)(job, &left, least, limit);
    }
    job->picture->has_unreached |= add_part(job, left.low, left.high, wf_unreached_colour(picture));
}

static void cut_section(cutter *job) {
    const wf_scene *scene = job->picture->scene;
    bool has_reach = scene->reach.from || scene->reach.to;
    if (has_reach && scene->heat && scene->heat_kind >= WF_HEAT_FIELD) {
        cut_by_heat(job);
    } else if (has_reach && !scene->heat && scene->catchments) {
        cut_by_ends(job,
                    wf_section_divided(scene->map, &job->section, scene->reach, limit_of(scene)));
    } else {
        cut_by_ends(job, (wf_extents){{0.5, 0.5}});
    }
}

/* ---- The whole graph ---- */

static void add_open_streets(cutter *job) {
    const wf_picture *picture = job->picture;
    wf_network *network = picture->network;
    bool seen = false;
    while (!job->failed && wf_next_section(network->shapes, picture->scene->map, &job->section)) {
        if (job->section.number == 1) {
            double length = measure_edge(picture, job->section.edge, &seen);
            job->rank = rank_of(job, job->section.edge, length);
            network->length += seen ? length : 0;
        }
        if (seen && fmin(job->section.costs[0], job->section.costs[1]) < INFINITY) {
            cut_section(job);
        }
    }
}

/* A street shows as closed even if one way along it is still open. */
static void add_closed_streets(cutter *job) {
    wf_picture *picture = job->picture;
    for (uint32_t edge = 0; !job->failed && edge < picture->info.edge_count; edge++) {
        if (isinf(wf_graph_edge(picture->scene->map, edge).cost)) {
            picture->has_closed = true;
            add_strand(job, (wf_strand){0, 1, edge, WF_CLOSED, WF_RANK_CLOSED, false});
        }
    }
}

static bool has_result(const wf_scene *scene) {
    return scene->heat || scene->catchments || scene->explored || scene->line_count > 0 ||
           scene->mark_count > 0 || scene->population_count > 0;
}

wf_status wf_survey_strands(wf_picture *picture, wf_error *error) {
    cutter job = {.picture = picture};
    for (int rank = 0; rank <= WF_RANK_FASTEST; rank++) {
        job.bare_colours[rank] =
            wf_mix(quiet_colours[rank], WF_WALL, has_result(picture->scene) ? 0 : darkening);
    }
    if (picture->as_streets && picture->scene->seconds) {
        job.usual_speed = usual_speed(picture);
    }
    wf_network *network = picture->network;
    /* Most graphs need no more, and what is not used is not touched. */
    job.failed =
        !wf_reserve(network->strands, network->strand_capacity, picture->info.edge_count + 1);
    add_open_streets(&job);
    add_closed_streets(&job);
    return job.failed ? wf_no_memory(error) : WF_OK;
}
