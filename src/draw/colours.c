/* The colours of costs and of a scene's layers. */
#include "draw/picture.h"

wf_colour wf_mix(wf_colour a, wf_colour b, double share) {
    wf_colour mixed = 0;
    for (int i = 0; i < 3; i++) {
        double level = wf_channel(a, i) + (wf_channel(b, i) - wf_channel(a, i)) * share;
        mixed = mixed << 8 | (wf_colour)lrint(level);
    }
    return mixed;
}

/* A colour on the straight lines between evenly spaced stops. */
static wf_colour along(const wf_colour *stops, int count, double share) {
    const int last = count - 1;
    int below = (int)fmin(share * last, last - 1);
    return wf_mix(stops[below], stops[below + 1], share * last - below);
}

/* From light to dark, so it reads the same in grey; it stops short of the walls' darkness.
 * Here and below, streets have deeper colours: a pale line would vanish on the ground. */
wf_colour wf_heat_colour(const wf_picture *picture, double share) {
    static const wf_colour deep[WF_SCALE_STOPS] = {0xDDC520, 0x7DBF4A, 0x2FA78A,
                                                   0x2385A8, 0x3558A8, 0x3F2578};
    static const wf_colour stops[WF_SCALE_STOPS] = {0xFFF3B0, 0xC5E5A0, 0x7CCBAE,
                                                    0x47A7C2, 0x4379BD, 0x5E4FA8};
    return along(picture->as_streets ? deep : stops, WF_SCALE_STOPS, share);
}

/* The same, but lighter and warm: wide bands of blue would read as water, and hide the rivers. */
static wf_colour field_colour(const wf_picture *picture, double share) {
    static const wf_colour deep[] = {0xF2C318, 0xF59331, 0xE85A50, 0xBC3684, 0x7428A0, 0x232066};
    if (picture->as_streets) {
        return along(deep, sizeof deep / sizeof *deep, share);
    }
    static const wf_colour stops[] = {0xFFFACC, 0xFBE48C, 0xFAC46C, 0xF7A16F,
                                      0xE88487, 0xC874A4, 0x9965B8, 0x5A4C9E};
    return along(stops, sizeof stops / sizeof *stops, share);
}

wf_colour wf_ground_colour(const wf_picture *picture, double share) {
    return wf_mix(picture->ground, WF_DEAR_GROUND, share);
}

static wf_colour bare_colour(const wf_picture *picture) {
    if (picture->as_streets) {
        return WF_STREET;
    }
    return picture->info.kind == WF_GRID ? picture->ground : WF_EDGE;
}

/* Light enough throughout for dots to show on it, and far from the colour of uncovered ones. */
static wf_colour coverage_colour(const wf_picture *picture, double share) {
    static const wf_colour deep[] = {0x00755A, 0x35AC6E, 0x9CCB45};
    static const wf_colour stops[] = {0x6CC3A0, 0xA5DCA4, 0xDCF0B0};
    return along(picture->as_streets ? deep : stops, sizeof stops / sizeof *stops, share);
}

static wf_colour field_band_colour(const wf_picture *picture, size_t band) {
    static const double paling = 0.35; /* under dots, which must show on the darkest band */
    double count = (double)picture->bands.count;
    /* On a graph it is not yet known whether some edge goes beyond the last level. */
    double last =
        picture->bands.has_rest || picture->info.edge_count > 0 ? count : fmax(1, count - 1);
    bool dotted = picture->dot_weight > 0 && picture->info.kind == WF_GRID;
    return wf_mix(field_colour(picture, fmin(1, (double)band / last)), WF_PAPER,
                  dotted ? paling : 0);
}

/* A corridor is darkest along its best routes and a coverage at its sources. Both fade into the
 * bare map. */
wf_colour wf_band_colour(const wf_picture *picture, size_t band) {
    wf_heat_kind kind = picture->scene->heat_kind;
    double count = (double)picture->bands.count;
    if (kind != WF_HEAT_CORRIDOR && kind != WF_HEAT_COVERAGE) {
        return field_band_colour(picture, band);
    }
    if (band == picture->bands.count) {
        return bare_colour(picture);
    }
    return kind == WF_HEAT_COVERAGE ? coverage_colour(picture, (double)band / fmax(1, count - 1))
                                    : wf_heat_colour(picture, 1 - (double)band / count);
}

wf_colour wf_unreached_colour(const wf_picture *picture) {
    if (picture->bands.count == 0 || picture->as_streets) {
        return bare_colour(picture);
    }
    return picture->info.kind == WF_GRID ? WF_NOT_REACHED : WF_PAPER;
}

double wf_cost_share(const wf_picture *picture, double cost) {
    wf_range range = picture->cost;
    if (cost <= range.low || range.high <= range.low) {
        return 0;
    }
    return range.low > 0 ? log(cost / range.low) / log(range.high / range.low) : cost / range.high;
}

double wf_cost_at(const wf_picture *picture, double share) {
    wf_range range = picture->cost;
    return range.low > 0 ? range.low * pow(range.high / range.low, share) : share * range.high;
}

/* Borders are drawn too, so two catchments that meet stay apart even in the same colour. The
 * first ten are the gentler, and are enough for most sitings. */
wf_colour wf_catchment_colour(uint32_t catchment) {
    static const wf_colour tints[] = {0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0xD9CB2A,
                                      0x5560C8, 0xD55E00, 0x7F8C8D, 0x35C4C4, 0x8FAE3A,
                                      0x8C4A1F, 0xB040E0, 0x12407A, 0xF02030, 0x30D030,
                                      0xFF40B0, 0x5A5A00, 0x004D40, 0x800040, 0x202020};
    return tints[catchment % (sizeof tints / sizeof *tints)];
}

static wf_colour colour_of_heat(const wf_picture *picture, double heat) {
    if (wf_is_on_best_route(picture, heat)) {
        return WF_VERMILION;
    }
    if (picture->bands.count > 0) {
        return picture->bands.colours[wf_band_of(&picture->bands, heat)];
    }
    double span = picture->heat.high - picture->heat.low;
    double share = span > 0 ? (heat - picture->heat.low) / span : 0;
    return wf_heat_colour(picture, isfinite(share) ? share : 0);
}

wf_colour wf_layer_colour(const wf_picture *picture, wf_node node, wf_colour bare) {
    const wf_scene *scene = picture->scene;
    double strength = picture->info.kind == WF_GRID ? WF_TINT : 1; /* thin edges need full colour */
    wf_colour colour = scene->heat ? wf_unreached_colour(picture) : bare;
    if (scene->heat && isfinite(scene->heat[node])) {
        colour = colour_of_heat(picture, scene->heat[node]);
    } else if (scene->catchments && scene->catchments[node] != UINT32_MAX) {
        /* Dear ground deepens the tint, where mixing the two would muddy it. */
        double depth = (wf_channel(picture->ground, 1) - wf_channel(bare, 1)) / 255.0;
        colour =
            wf_mix(picture->ground, wf_catchment_colour(scene->catchments[node]),
                   picture->dot_weight > 0 ? strength : fmin(1, strength * (0.6 + 3.5 * depth)));
    }
    if (scene->explored && scene->explored[node]) {
        colour = wf_mix(colour, WF_EXPLORED, strength);
    }
    return colour;
}
