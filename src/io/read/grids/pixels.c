/* From an image's pixels to cells, for every format of map that holds an image. */
#include "io/read/grids/pixels.h"

#include "base/cpu.h"

#include <math.h>
#include <string.h>

/* A pixel's code is its grey, or TRANSPARENT, or LISTED plus its colour's place in the legend. */
enum { TRANSPARENT = WF_GREYS, OTHER, LISTED };

/* The greys with which ROS saves a map. */
enum { SAVED_OCCUPIED = 0, SAVED_UNSEEN = 205, SAVED_FREE = 254, WHITE = 255 };

wf_decoder *wf_decoder_of(const wf_source *source) {
    const char *bytes = source->bytes;
    if (wf_source_starts_with(source, "\x89PNG", 4)) {
        return wf_decode_png;
    }
    if (source->size > 2 && bytes[0] == 'P' && bytes[1] && strchr("2356", bytes[1]) && bytes[2] &&
        strchr(" \t\r\n#", bytes[2])) {
        return wf_decode_pgm;
    }
    /* A text may start with "BM" too, but has no 0 where a bitmap's header size ends. */
    bool bmp = source->size > 17 && wf_source_starts_with(source, "BM", 2) && !bytes[17];
    return bmp ? wf_decode_bmp : NULL;
}

static int32_t colour_of_grey(int grey) {
    return grey * 0x010101;
}

static bool is_grey(int32_t colour) {
    return colour == colour_of_grey(colour & 0xff);
}

/* Where a legend prices greys, those between black and white are classes, and need an entry. */
static double unlisted_cost(const wf_legend *legend, const wf_pixel_costs *pricing, int grey) {
    if (!isnan(legend->other)) {
        return legend->other;
    }
    if (pricing->plain && legend->keeps) {
        return grey ? (double)grey : NAN;
    }
    if (legend->has_speeds && isfinite(pricing->greys[grey])) {
        return NAN;
    }
    bool is_class = pricing->plain && legend->prices_classes && legend->number_count;
    return is_class && grey > SAVED_OCCUPIED && grey < SAVED_FREE ? NAN : pricing->greys[grey];
}

static void fill_costs(const wf_legend *legend, const wf_pixel_costs *pricing, double *costs) {
    for (int grey = 0; grey < WF_GREYS; grey++) {
        double listed = wf_legend_number(legend, grey);
        costs[grey] = isnan(listed) ? unlisted_cost(legend, pricing, grey) : listed;
    }
    double listed = wf_legend_text(legend, "transparent");
    listed = isnan(listed) ? legend->other : listed;
    costs[TRANSPARENT] = isnan(listed) ? pricing->transparent : listed;
    costs[OTHER] = legend->other;
    for (size_t i = 0; i < legend->count; i++) {
        int32_t colour = legend->entries[i].colour;
        costs[LISTED + i] = legend->entries[i].cost;
        if (is_grey(colour)) {
            costs[colour & 0xff] = legend->entries[i].cost;
        }
    }
}

/* Once there is a legend, a colour that it lacks has no meaning. */
static int code_of_colour(const wf_legend *legend, int32_t colour) {
    if (!legend->given || is_grey(colour)) {
        /* Luma by Rec. 601, as in the image library that Nav2 uses. */
        return (299 * (colour >> 16) + 587 * (colour >> 8 & 0xff) + 114 * (colour & 0xff) + 500) /
               1000;
    }
    for (size_t i = legend->number_count; i < legend->count; i++) {
        if (legend->entries[i].colour == colour) {
            return LISTED + (int)i;
        }
    }
    return OTHER;
}

WF_INLINE wf_status encode(const wf_loading *loading, const wf_image *image, int least_alpha,
                           const double *costs, uint16_t *codes, int channels) {
    enum { CLEAR = -1, NONE_YET = -2 };
    int32_t previous = NONE_YET;
    int code = 0;
    const uint8_t *pixel = image->pixels;
    size_t count = image->width * image->height;
    for (size_t i = 0; i < count; i++, pixel += channels) {
        int32_t colour =
            channels > 2 ? pixel[0] << 16 | pixel[1] << 8 | pixel[2] : colour_of_grey(pixel[0]);
        bool has_alpha = channels % 2 == 0;
        if (has_alpha && pixel[channels - 1] < least_alpha) {
            colour = CLEAR;
        }
        if (colour != previous) {
            previous = colour;
            code = colour == CLEAR ? TRANSPARENT : code_of_colour(&loading->legend, colour);
            if (isnan(costs[code]) && code >= WF_GREYS) {
                char name[16] = "transparent";
                if (colour != CLEAR) {
                    (void)snprintf(name, sizeof name, "#%06x", (unsigned)colour);
                }
                return wf_refuse_cell(loading, name, i % image->width, i / image->width);
            }
        }
        codes[i] = (uint16_t)code;
    }
    return WF_OK;
}

/* Some savers wrote thresholds by which their own grey for unseen space is free. */
static void price_unseen(wf_loading *loading, const wf_pixel_costs *pricing, const bool *used,
                         double *costs) {
    bool saved =
        used[SAVED_UNSEEN] && !isnan(pricing->unseen) && (used[SAVED_FREE] || !pricing->plain);
    for (int grey = SAVED_OCCUPIED + 1; grey < SAVED_FREE; grey++) {
        saved &= !used[grey] || grey == SAVED_UNSEEN;
    }
    const wf_legend *legend = &loading->legend;
    bool listed = !isnan(wf_legend_number(legend, SAVED_UNSEEN)) || !isnan(legend->other);
    if (saved && !listed && costs[SAVED_UNSEEN] == pricing->greys[SAVED_UNSEEN] &&
        costs[SAVED_UNSEEN] != pricing->unseen) {
        costs[SAVED_UNSEEN] = pricing->unseen;
        wf_note_reading(loading->dataset, "grey 205 is unseen space, as ROS saves it");
    } else if (used[SAVED_UNSEEN] && !pricing->plain && !isnan(pricing->unseen) && !listed &&
               costs[SAVED_UNSEEN] != pricing->unseen) {
        wf_note_reading(loading->dataset, "the map has been retouched, so grey 205 goes by the "
                                          "thresholds (if it is unseen, say --legend 205=wall)");
    }
}

static wf_status check_greys(const wf_loading *loading, const bool *used, const double *costs) {
    const wf_array *cells = &loading->cells;
    const wf_legend *legend = &loading->legend;
    bool unpriced = false;
    bool named = false;
    bool found = false;
    for (int grey = 0; grey < WF_GREYS; grey++) {
        bool is_class = grey > 0 && grey < WHITE && !isnan(wf_legend_number(legend, grey));
        unpriced |= used[grey] && isnan(costs[grey]);
        named |= is_class;
        found |= is_class && used[grey];
    }
    for (size_t at = 0; unpriced; at++) {
        int code = cells->type == WF_UINT8 ? ((const uint8_t *)cells->data)[at]
                                           : ((const uint16_t *)cells->data)[at];
        if (isnan(costs[code])) {
            size_t width = (size_t)cells->width;
            return wf_refuse_cell(loading, wf_number_text(code).text, at % width, at / width);
        }
    }
    if (named && !found && used[OTHER] && !legend->word_count) {
        return wf_fail(loading->error, WF_INVALID,
                       "the legend's numbers are greys, and the image has colours instead; name "
                       "them as #rrggbb or, for the numbers in a palette, say --format gis");
    }
    return WF_OK;
}

/* A height is a grey as the file stores it, and a transparent pixel has none. */
static wf_status heights_from_image(wf_loading *loading, const wf_image *image, int least_alpha) {
    WF_TRY(wf_new_cells(loading, image->width, image->height, WF_FLOAT32));
    float *heights = loading->memory;
    const uint8_t *pixel = image->pixels;
    for (size_t i = 0; i < wf_cell_count(loading); i++, pixel += image->channels) {
        bool clear = image->channels % 2 == 0 && pixel[image->channels - 1] < least_alpha;
        if (!clear && image->channels > 2 && (pixel[1] != *pixel || pixel[2] != *pixel)) {
            return wf_refuse_cell(loading, "a colour", i % image->width, i / image->width);
        }
        heights[i] = clear ? NAN : (float)*pixel;
    }
    return WF_OK;
}

static wf_status cells_from_image(wf_loading *loading, wf_image *image,
                                  const wf_pixel_costs *pricing) {
    int width = (int)image->width;
    int height = (int)image->height;
    if (image->classes) {
        loading->cells = (wf_array){image->classes, WF_FLOAT32, width, height, 0};
        return wf_cells_from_numbers(loading, NAN);
    }
    if (loading->heights) {
        return heights_from_image(loading, image, pricing->least_alpha);
    }
    double costs[WF_MOST_CODES];
    fill_costs(&loading->legend, pricing, costs);
    if (image->channels == 1) {
        loading->cells = (wf_array){image->pixels, WF_UINT8, width, height, 0};
    } else {
        WF_TRY(wf_new_cells(loading, image->width, image->height, WF_UINT16));
        int least_alpha = pricing->least_alpha;
        /* The commonest kind gets a loop of its own. */
        WF_TRY(image->channels == 3
                   ? encode(loading, image, least_alpha, costs, loading->memory, 3)
                   : encode(loading, image, least_alpha, costs, loading->memory, image->channels));
    }
    bool used[WF_MOST_CODES] = {0};
    wf_mark_used_codes(loading, used);
    price_unseen(loading, pricing, used, costs);
    WF_TRY(check_greys(loading, used, costs));
    size_t count = image->channels == 1 ? WF_GREYS : LISTED + loading->legend.count;
    return wf_cells_from_codes(loading, costs, used, count);
}

wf_status wf_read_pixels(wf_loading *loading, wf_source *source, const wf_pixel_costs *pricing) {
    wf_decoder *decode = wf_decoder_of(source);
    if (!decode) {
        return wf_fail(loading->error, WF_INVALID, "not a PGM, PNG or BMP image");
    }
    const wf_legend *legend = &loading->legend;
    wf_image image = {.greatest_class = loading->heights || (pricing->plain && legend->keeps)};
    if (pricing->plain && legend->number_count) {
        double greatest = legend->entries[legend->number_count - 1].number;
        image.greatest_class = fmax(image.greatest_class, greatest);
    }
    wf_status status = decode(source, &image, loading->error);
    if (!status) {
        status = cells_from_image(loading, &image, pricing);
    }
    if (!status && !loading->memory) {
        /* The cells have taken the pixels' place, so the loading keeps whatever holds them. */
        void **holder = image.memory ? &image.memory : (void **)&source->bytes;
        loading->memory = *holder;
        *holder = NULL;
    }
    wf_free(image.memory);
    return status;
}
