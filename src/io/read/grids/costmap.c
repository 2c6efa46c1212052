/* Nav2's costmaps: an image whose values are graded costs, alone or named by a YAML file. */
#include "io/read/grids/pixels.h"

#include <math.h>

void wf_note_unknown(wf_loading *loading) {
    double cost = loading->dataset->options.unknown_cost;
    wf_note(loading->dataset, "unknown cells", "%s%s", isinf(cost) ? "walls" : "cost ",
            isinf(cost) ? "" : wf_number_text(cost).text);
}

wf_pixel_costs wf_costmap_pixel_costs(wf_loading *loading) {
    enum { MOST_GRADED = 252, UNKNOWN = 255 };
    const wf_load_options *options = &loading->dataset->options;
    wf_pixel_costs pricing = {
        .transparent = options->unknown_cost, .least_alpha = WF_GREYS - 1, .unseen = NAN};
    for (int value = 0; value < WF_GREYS; value++) {
        pricing.greys[value] =
            value <= MOST_GRADED ? 1 + options->costmap_k * value / (double)MOST_GRADED : INFINITY;
    }
    pricing.greys[UNKNOWN] = options->unknown_cost;
    wf_note(loading->dataset, "cost of value v", "1 + %s v / 252",
            wf_number_text(options->costmap_k).text);
    wf_note_unknown(loading);
    return pricing;
}

wf_status wf_read_costmap(wf_loading *loading) {
    if (!wf_is_image(loading)) {
        WF_TRY(wf_source_as_text(&loading->source, loading->error));
        return wf_read_ros(loading);
    }
    wf_pixel_costs pricing = wf_costmap_pixel_costs(loading);
    return wf_read_pixels(loading, &loading->source, &pricing);
}
