/* A canvas as a PNG file in memory: the only use of libpng in drawing. */
#include "draw/canvas.h"
#include "io/text/source.h"

#if WF_HAVE_PNG
#include <png.h>
#include <stdlib.h>

wf_status wf_encode_png(const wf_canvas *canvas, uint8_t **png, size_t *size, wf_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = canvas->width,
                       .height = canvas->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *bytes = malloc(length);
    /* With room enough and a sound image, only libpng's own allocations can fail. */
    if (!bytes || !png_image_write_to_memory(&image, bytes, &length, 0, canvas->pixels, 0, NULL)) {
        free(bytes);
        return wf_no_memory(error);
    }
    *png = bytes;
    *size = length;
    return WF_OK;
}

#else

wf_status wf_encode_png(const wf_canvas *canvas, uint8_t **png, size_t *size, wf_error *error) {
    (void)canvas;
    *png = NULL;
    *size = 0;
    return wf_missing_library("pictures", "libpng-dev", error);
}

#endif
