/* Finding the facets. Each span's least weight rules out the facets beyond a line, and the best of
 * those that remain are the corners where two lines meet. Facets are rounded down to whole numbers,
 * so that estimates are exact sums like the weights. */
#include "map/steps/heuristic.h"

#include <assert.h>

static wf_cell cells_of(int span) {
    return wf_moves[wf_move_of_span[span]].to;
}

/* The corner of two spans' lines, unless another span rules it out. */
static bool find_corner(const double *least, int spans, int first, int second, wf_facet *corner) {
    wf_cell a = cells_of(first);
    wf_cell b = cells_of(second);
    /* Cramer's rule, with the division left until last. */
    int determinant = a.x * b.y - a.y * b.x;
    double per_column = wf_sign(determinant) * (least[first] * b.y - least[second] * a.y);
    double per_row = wf_sign(determinant) * (least[second] * a.x - least[first] * b.x);
    double divisor = abs(determinant);
    bool allowed = per_column >= 0 && per_row >= 0;
    for (int span = 0; allowed && span < spans; span++) {
        wf_cell cells = cells_of(span);
        allowed = cells.x * per_column + cells.y * per_row <= divisor * least[span];
    }
    *corner = (wf_facet){floor(per_column / divisor), floor(per_row / divisor)};
    return allowed;
}

static bool same_facet(wf_facet a, wf_facet b) {
    return a.per_column == b.per_column && a.per_row == b.per_row;
}

static bool is_among(const wf_facet *facets, int count, wf_facet facet) {
    for (int i = 0; i < count; i++) {
        if (same_facet(facets[i], facet)) {
            return true;
        }
    }
    return false;
}

bool wf_set_facets(wf_steps *steps, const double *least, int spans) {
    /* Zigzags of other moves may be the cheapest way along an axis. One that goes 0 along it gives
     * infinity there, and bounds nothing. */
    double bounds[WF_SPANS] = {INFINITY, INFINITY};
    for (int span = 0; span < spans; span++) {
        wf_cell cells = cells_of(span);
        bounds[span] = span > WF_DOWN ? least[span] : bounds[span];
        bounds[WF_ACROSS] = wf_min(bounds[WF_ACROSS], floor(least[span] / cells.x));
        bounds[WF_DOWN] = wf_min(bounds[WF_DOWN], floor(least[span] / cells.y));
    }
    wf_facet facets[WF_FACETS] = {{0, 0}};
    int count = 0;
    for (int first = 0; first < spans; first++) {
        for (int second = first + 1; second < spans && count < spans - 1; second++) {
            wf_facet corner;
            if (find_corner(bounds, spans, first, second, &corner) &&
                !is_among(facets, count, corner)) {
                facets[count++] = corner;
            }
        }
    }
    assert(count <= 2 || steps->radius > 1);
    bool changed = false;
    for (int i = 0; i < WF_FACETS; i++) {
        changed |= !same_facet(steps->facets[i], facets[i]);
        steps->facets[i] = facets[i];
    }
    return changed;
}
