/* Uncompressed Windows bitmaps: with a palette, or of 24 or 32 bits. */
#include "io/read/grids/pixels.h"

#include "base/memory.h"

#include <string.h>

/* Where the header keeps its fields. */
enum { START = 10, INFO = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, PACKING = 30, MASKS = 54 };
enum { PLAIN = 0, BIT_FIELDS = 3 };

/* The part of the header from INFO on starts with its own size. Older and shorter forms differ. */
enum { LEAST_INFO_SIZE = 40 };

typedef struct bitmap {
    const uint8_t *palette;
    size_t colours;
    size_t bits;
} bitmap;

static bool decode_row(bitmap format, const uint8_t *row, size_t width, int channels,
                       uint8_t *out) {
    for (size_t x = 0; x < width; x++, out += channels) {
        const uint8_t *pixel = row + x * format.bits / 8;
        if (format.bits <= 8) {
            size_t shift = 8 - format.bits - x * format.bits % 8;
            size_t index = *pixel >> shift & ((1U << format.bits) - 1);
            if (index >= format.colours) {
                return false;
            }
            pixel = format.palette + 4 * index;
        }
        out[0] = pixel[2];
        out[1] = pixel[1];
        out[2] = pixel[0];
        if (channels == 4) {
            out[3] = pixel[3];
        }
    }
    return true;
}

static bool is_supported(const wf_source *source, size_t bits) {
    if (wf_little_endian(source, INFO) < LEAST_INFO_SIZE) {
        return false;
    }
    if (wf_little_endian(source, PACKING) == BIT_FIELDS) {
        return bits == 32 && wf_little_endian(source, MASKS) == 0xff0000 &&
               wf_little_endian(source, MASKS + 4) == 0xff00 &&
               wf_little_endian(source, MASKS + 8) == 0xff;
    }
    return wf_little_endian(source, PACKING) == PLAIN &&
           (bits == 1 || bits == 4 || bits == 8 || bits == 24 || bits == 32);
}

wf_status wf_decode_bmp(wf_source *source, wf_image *image, wf_error *error) {
    size_t bits = wf_little_endian(source, BITS) & 0xffff;
    size_t start = wf_little_endian(source, START);
    size_t palette = (size_t)INFO + wf_little_endian(source, INFO);
    if (start > source->size || palette > start) {
        return wf_fail(error, WF_INVALID, "the BMP header is damaged or cut short");
    }
    if (!is_supported(source, bits)) {
        return wf_fail(error, WF_UNSUPPORTED, "a compressed or unusual BMP; save it as PNG");
    }
    int64_t height =
        (int32_t)wf_little_endian(source, HEIGHT); /* negative if the top row comes first */
    bool alpha = wf_little_endian(source, PACKING) == BIT_FIELDS && palette >= MASKS + 16 &&
                 wf_little_endian(source, MASKS + 12) == 0xff000000;
    *image = (wf_image){.width = wf_little_endian(source, WIDTH),
                        .height = (size_t)llabs(height),
                        .channels = alpha ? 4 : 3};
    size_t stride = (image->width * bits + 31) / 32 * 4; /* rows are padded to four bytes */
    WF_TRY(wf_check_size(image->width, image->height, error));
    WF_TRY(wf_check_holds(source->size - start, stride * image->height, error));
    size_t row_size = image->width * (size_t)image->channels;
    image->pixels = image->memory = wf_allocate(image->height, row_size);
    if (!image->pixels) {
        return wf_no_memory(error);
    }
    const uint8_t *bytes = (const uint8_t *)source->bytes;
    bitmap format = {bytes + palette, (start - palette) / 4, bits};
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = bytes + start + stride * (height < 0 ? y : image->height - 1 - y);
        if (!decode_row(format, row, image->width, image->channels, image->pixels + y * row_size)) {
            return wf_fail(error, WF_INVALID, "row %zu has a colour that the palette lacks", y);
        }
    }
    return WF_OK;
}
