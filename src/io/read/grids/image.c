/* Plain images, in which dark is wall. */
#include "io/read/grids/pixels.h"

#include <math.h>

bool wf_is_image(const wf_loading *loading) {
    return wf_decoder_of(&loading->source) != NULL;
}

wf_status wf_read_image(wf_loading *loading) {
    if (wf_decoder_of(&loading->source) == wf_decode_pgm && !loading->dataset->options.format &&
        !loading->mask && !loading->heights) {
        return wf_fail(loading->error, WF_INVALID,
                       "dark is wall in a plain PGM and free in a costmap: say --format image or "
                       "--format costmap, or give the map's YAML file");
    }
    wf_pixel_costs pricing = {.transparent = loading->mask ? INFINITY : NAN,
                              .least_alpha = WF_GREYS / 2,
                              .plain = true,
                              .unseen = INFINITY};
    for (int grey = 0; grey < WF_GREYS; grey++) {
        pricing.greys[grey] = grey < WF_GREYS / 2 ? INFINITY : 1;
    }
    if (!loading->legend.given && !loading->heights) {
        wf_note_reading(loading->dataset, "dark is wall");
    }
    return wf_read_pixels(loading, &loading->source, &pricing);
}
