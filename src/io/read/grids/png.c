/* PNG images through libpng. Samples are taken as stored, with no gamma correction. */
#include "io/read/grids/pixels.h"

#if WF_HAVE_PNG
#include "base/memory.h"

#include <math.h>
#include <png.h>
#include <string.h>

/* Deflate packs no tighter than this, so a small file cannot claim much memory. */
enum { MOST_DEFLATE_RATIO = 1032 };

typedef struct decoding {
    const wf_source *source;
    size_t used;
    wf_error *error;
} decoding;

static void on_error(png_structp png, png_const_charp message) {
    const decoding *state = png_get_error_ptr(png);
    wf_explain(state->error, "the PNG cannot be read: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep out, size_t count) {
    decoding *state = png_get_io_ptr(png);
    if (count > state->source->size - state->used) {
        png_error(png, "the file is cut short");
    }
    memcpy(out, state->source->bytes + state->used, count);
    state->used += count;
}

/* Each row of samples is at the start of the room for its classes, so it is widened from its end.
 */
static void widen_samples(png_structp png, png_infop info, int bits, wf_image *image) {
    png_color_16p clear = NULL;
    png_get_tRNS(png, info, NULL, NULL, &clear);
    size_t bytes = bits == 16 ? 2 : 1;
    for (size_t y = 0; y < image->height; y++) {
        float *classes = image->classes + y * image->width;
        for (size_t x = image->width; x-- > 0;) {
            const uint8_t *pixel = (const uint8_t *)classes + x * bytes * (size_t)image->channels;
            int sample = bytes == 2 ? pixel[0] << 8 | pixel[1] : pixel[0];
            bool missing = image->channels == 2 ? !(pixel[2] >> 7) : clear && sample == clear->gray;
            classes[x] = missing ? NAN : (float)sample;
        }
    }
}

static wf_status decode(png_structp png, png_infop info, const decoding *state, wf_image *image) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* each chunk has its own checksum */
#endif
    png_read_info(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    size_t least = png_get_rowbytes(png, info) * image->height / MOST_DEFLATE_RATIO;
    WF_TRY(wf_check_size(image->width, image->height, state->error));
    WF_TRY(wf_check_holds(state->source->size, least, state->error));
    int bits = png_get_bit_depth(png, info);
    bool classes = !(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) &&
                   wf_keeps_samples(image, (1U << bits) - 1);
    if (classes) {
        png_set_packing(png);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image->channels = png_get_channels(png, info);
    size_t row_size = classes ? image->width * sizeof(float) : png_get_rowbytes(png, info);
    image->pixels = image->memory = wf_allocate_zeroed(image->height, row_size);
    if (!image->pixels) {
        return wf_no_memory(state->error);
    }
    for (size_t row = 0; row < (size_t)passes * image->height; row++) {
        png_read_row(png, image->pixels + row % image->height * row_size, NULL);
    }
    png_read_end(png, NULL);
    if (classes) {
        image->classes = image->memory;
        widen_samples(png, info, bits, image);
    }
    return WF_OK;
}

static wf_status try_decode(png_structp png, png_infop info, decoding *state, wf_image *image) {
    if (setjmp(png_jmpbuf(png))) {
        return WF_INVALID;
    }
    png_set_read_fn(png, state, on_read);
    return decode(png, info, state, image);
}

wf_status wf_decode_png(wf_source *source, wf_image *image, wf_error *error) {
    decoding state = {source, 0, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    wf_status status = info ? try_decode(png, info, &state, image) : wf_no_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
#else
wf_status wf_decode_png(wf_source *source, wf_image *image, wf_error *error) {
    (void)source;
    (void)image;
    return wf_missing_library("PNG images", "libpng-dev", error);
}
#endif
