/* The sections of a graph, and how far into each a cost goes. */
#include "io/streets/sections.h"

static void add_twin(const wf_map *graph, size_t edge, bool reversed, wf_section *section) {
    size_t count = wf_graph_piece_count(graph, edge);
    wf_piece piece =
        wf_graph_piece(graph, edge, reversed ? count - section->number : section->number - 1);
    section->costs[reversed] = fmin(section->costs[reversed], piece.cost);
    if (!wf_graph_edge(graph, edge).one_way) {
        section->costs[!reversed] = fmin(section->costs[!reversed], piece.cost);
    }
}

bool wf_next_section(const wf_edge_shapes *shapes, const wf_map *graph, wf_section *section) {
    size_t lead = section->edge;
    size_t done = section->number;
    while (lead < shapes->count &&
           (shapes->twins[lead].lead != lead || done == wf_graph_piece_count(graph, lead))) {
        lead++;
        done = 0;
    }
    if (lead == shapes->count) {
        return false;
    }
    wf_piece piece = wf_graph_piece(graph, lead, done);
    *section = (wf_section){
        lead, done + 1, {piece.from, piece.to}, {piece.begin, piece.end}, {INFINITY, INFINITY}};
    size_t edge = lead;
    do {
        add_twin(graph, edge, shapes->twins[edge].reversed, section);
        edge = shapes->twins[edge].next;
    } while (edge != lead);
    return true;
}

/* A cost at each end of a section, and in a straight line between. */
typedef struct ramp {
    double at[2];
} ramp;

static bool is_finite(ramp costs) {
    return costs.at[0] + costs.at[1] < INFINITY;
}

/* Of coming from the sources by one end. Without that field, nothing. */
static ramp coming_by(const wf_section *section, const double *from, int end) {
    ramp costs = {{0, 0}};
    if (from) {
        costs.at[end] = from[section->ends[end]];
        costs.at[!end] = costs.at[end] + section->costs[end];
    }
    return costs;
}

static ramp leaving_by(const wf_map *graph, const wf_section *section, const double *to, int end) {
    ramp costs = {{0, 0}};
    if (to) {
        costs.at[end] = to[section->ends[end]] + wf_map_cost(graph, section->ends[end]);
        costs.at[!end] = costs.at[end] + section->costs[!end];
    }
    return costs;
}

static ramp passing(const wf_map *graph, const wf_section *section, wf_reach reach, int in,
                    int out) {
    ramp first = coming_by(section, reach.from, in);
    ramp then = leaving_by(graph, section, reach.to, out);
    return (ramp){{first.at[0] + then.at[0], first.at[1] + then.at[1]}};
}

/* How far from one end the costs stay within a level. */
static double extent_of(ramp costs, int end, double level) {
    if (!is_finite(costs) || costs.at[end] > level) {
        return 0;
    }
    return costs.at[!end] <= level ? 1 : (level - costs.at[end]) / (costs.at[!end] - costs.at[end]);
}

wf_extents wf_section_within(const wf_map *graph, const wf_section *section, wf_reach reach,
                             double level) {
    wf_extents extents = {{0, 0}};
    for (int in = 0; in <= (reach.from != NULL); in++) {
        for (int out = 0; out <= (reach.to != NULL); out++) {
            ramp costs = passing(graph, section, reach, in, out);
            extents.from[0] = fmax(extents.from[0], extent_of(costs, 0, level));
            extents.from[1] = fmax(extents.from[1], extent_of(costs, 1, level));
        }
    }
    extents.from[1] = fmin(extents.from[1], 1 - extents.from[0]);
    return extents;
}

wf_extents wf_section_divided(const wf_map *graph, const wf_section *section, wf_reach reach,
                              double level) {
    ramp first = passing(graph, section, reach, 0, 0);
    ramp second = passing(graph, section, reach, 1, 1);
    double meeting = is_finite(first);
    if (is_finite(first) && is_finite(second)) {
        ramp excess = {{first.at[0] - second.at[0], first.at[1] - second.at[1]}};
        meeting = extent_of(excess, 0, 0);
    }
    return (wf_extents){{fmin(extent_of(first, 0, level), meeting),
                         fmin(extent_of(second, 1, level), 1 - meeting)}};
}

static double share_at(const wf_section *section, double part) {
    return section->shares[0] * (1 - part) + section->shares[1] * part;
}

/* A line that stays on one point, such as a loop without a shape, is not valid in a GIS. */
static bool has_length(const wf_edge_shapes *shapes, size_t edge) {
    const wf_position *points = shapes->points;
    for (size_t i = shapes->first[edge] + 1; i < shapes->first[edge + 1]; i++) {
        if (points[i].x != points[i - 1].x || points[i].y != points[i - 1].y) {
            return true;
        }
    }
    return false;
}

bool wf_trace_section(const wf_edge_shapes *shapes, const wf_section *section, double begin,
                      double end, wf_shape_list *lines) {
    const double rounding = 1e-9;
    if (end - begin < rounding || !has_length(shapes, section->edge)) {
        return true;
    }
    return wf_add_part(lines, WF_PART_LINE) &&
           wf_trace_edge(shapes, section->edge, share_at(section, begin), share_at(section, end),
                         lines);
}

bool wf_trace_extents(const wf_edge_shapes *shapes, const wf_section *section, wf_extents extents,
                      wf_shape_list *lines) {
    if (extents.from[1] >= 1 - extents.from[0]) {
        return wf_trace_section(shapes, section, 0, 1, lines);
    }
    return wf_trace_section(shapes, section, 0, extents.from[0], lines) &&
           wf_trace_section(shapes, section, 1 - extents.from[1], 1, lines);
}
