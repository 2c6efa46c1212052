/* Images: their decoders, and the step from pixels to cells. */
#ifndef WF_IO_READ_GRIDS_PIXELS_H
#define WF_IO_READ_GRIDS_PIXELS_H

#include "io/read/grids/cells.h"

/* Rows from the top, without gaps, of a byte for each channel. */
typedef struct wf_image {
    uint8_t *pixels; /* in `memory` or in the source */
    size_t width;
    size_t height;
    int channels;          /* grey; grey and alpha; red, green and blue; or those and alpha */
    void *memory;          /* the caller's to free, also after a failure */
    double greatest_class; /* given: the greatest number in the legend, or 0 */
    float *classes;        /* in `memory`, in place of `pixels`: see wf_keeps_samples */
} wf_image;

/* Whether the samples of a grey image, which go up to `most`, are classes that a legend names. They
 * are then decoded as they are, with NaN where transparent, and not scaled to 8 bits. */
static inline bool wf_keeps_samples(const wf_image *image, size_t most) {
    return image->greatest_class > 0 && most != UINT8_MAX &&
           (most > UINT8_MAX || image->greatest_class <= (double)most);
}

typedef wf_status wf_decoder(wf_source *source, wf_image *image, wf_error *error);
wf_decoder wf_decode_png, wf_decode_pgm, wf_decode_bmp;

/* The decoder that a source's first bytes call for, or NULL. */
wf_decoder *wf_decoder_of(const wf_source *source);

enum { WF_GREYS = 256 };

/* What pixels cost where the legend is silent. */
typedef struct wf_pixel_costs {
    double greys[WF_GREYS];
    double transparent; /* NaN if the legend has to say */
    int least_alpha;    /* below this a pixel is transparent */
    bool plain;         /* greys have no meaning but dark and light, so they may be classes */
    double unseen;      /* of grey 205 in an image that ROS saved; NaN if it is a grey like any */
} wf_pixel_costs;

/* Decodes `source`, which is the loading's own or is closed by the caller, into the cells. */
wf_status wf_read_pixels(wf_loading *loading, wf_source *source, const wf_pixel_costs *pricing);

wf_pixel_costs wf_costmap_pixel_costs(wf_loading *loading);

/* Notes what the unknown cells of a robot's map became. */
void wf_note_unknown(wf_loading *loading);

#endif
