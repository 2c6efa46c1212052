/* Netpbm's grey and colour images, plain (P2, P3) and raw (P5, P6), of 8 or 16 bits. */
#include "io/read/grids/pixels.h"

#include "base/memory.h"

#include <string.h>

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Reads a whole number after white space and comments. */
static bool scan_count(const char **cursor, size_t *value) {
    enum { MOST_DIGITS = 18 }; /* so that the value cannot overflow */
    const char *text = *cursor;
    while (is_space(*text) || *text == '#') {
        text += *text == '#' ? strcspn(text, "\r\n") : 1;
    }
    const char *start = text;
    for (*value = 0; wf_is_digit(*text) && text - start < MOST_DIGITS; text++) {
        *value = *value * 10 + (size_t)(*text - '0');
    }
    *cursor = text;
    return text > start && (is_space(*text) || *text == '#' || !*text);
}

/* Writes each sample as a class, or as a byte over text that has been read. */
static wf_status rescale(wf_image *image, const char *data, size_t most, bool plain,
                         wf_error *error) {
    size_t count = image->width * image->height * (size_t)image->channels;
    const uint8_t *raw = (const uint8_t *)data;
    for (size_t i = 0; i < count; i++) {
        size_t value = 0;
        if (!plain) {
            value = most > 255 ? (size_t)raw[2 * i] << 8 | raw[2 * i + 1] : raw[i];
        }
        if ((plain && !scan_count(&data, &value)) || value > most) {
            size_t pixel = i / (size_t)image->channels;
            return wf_fail(error, WF_INVALID, "pixel %zu,%zu is missing or not from 0 to %zu",
                           pixel % image->width, pixel / image->width, most);
        }
        if (image->classes) {
            image->classes[i] = (float)value;
        } else {
            image->pixels[i] = (uint8_t)((uint32_t)(value * 255 + most / 2) / (uint32_t)most);
        }
    }
    return WF_OK;
}

wf_status wf_decode_pgm(wf_source *source, wf_image *image, wf_error *error) {
    bool plain = source->bytes[1] < '5';
    image->channels = source->bytes[1] == '3' || source->bytes[1] == '6' ? 3 : 1;
    const char *data = source->bytes + 2;
    size_t most = 0;
    if (!scan_count(&data, &image->width) || !scan_count(&data, &image->height) ||
        !scan_count(&data, &most) || !most || most > UINT16_MAX || !is_space(*data)) {
        return wf_fail(error, WF_INVALID,
                       "the PGM header needs a width, a height and a greatest value up to 65535");
    }
    data++;
    WF_TRY(wf_check_size(image->width, image->height, error));
    size_t start = (size_t)(data - source->bytes);
    size_t held = source->size - start;
    size_t needed = image->width * image->height * (size_t)image->channels;
    needed *= !plain && most > 255 ? 2 : 1;
    WF_TRY(wf_check_holds(held, needed, error));
    /* A header that was written on Windows ends in two characters. */
    if (!plain && held > needed && data[-1] == '\r' && *data == '\n') {
        start++;
    }
    if (!plain && most == 255) {
        image->pixels = (uint8_t *)source->bytes + start;
        return WF_OK;
    }
    image->pixels = (uint8_t *)source->bytes;
    if (image->channels == 1 && wf_keeps_samples(image, most)) {
        image->classes = image->memory = wf_allocate(image->width * image->height, sizeof(float));
        if (!image->classes) {
            return wf_no_memory(error);
        }
    }
    return rescale(image, source->bytes + start, most, plain, error);
}
