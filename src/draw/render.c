/* What maps and charts share: the formats, a page to paint on, and the file that comes of it. */
#include "base/error.h"
#include "base/platform/io/module.h"
#include "draw/picture.h"
#include "io/text/source.h"

#include <stdlib.h>

static const char *const endings[] = {
    [WF_PICTURE_PNG] = ".png", [WF_PICTURE_SVG] = ".svg", [WF_PICTURE_PDF] = ".pdf"};
enum { FORMATS = sizeof endings / sizeof *endings };

#define PACKAGES "libcairo2-dev and libpango1.0-dev"

static wf_status load_cairo(const wf_cairo **cairo, wf_error *error) {
#ifdef WF_CAIRO_MODULE
    static const wf_module module = {WF_CAIRO_MODULE, WF_CAIRO_SYMBOL,
                                     "pictures need Cairo and Pango (" PACKAGES ")"};
    *cairo = wf_load_module(&module, error);
#else
    *cairo = NULL;
    (void)wf_missing_library("pictures", PACKAGES, error);
#endif
    return *cairo ? WF_OK : WF_UNSUPPORTED;
}

wf_status wf_picture_check(const char *path, wf_picture_format *format, wf_error *error) {
    for (int each = 0; each < FORMATS; each++) {
        if (wf_ends_with(path, endings[each])) {
            *format = each;
            const wf_cairo *cairo;
            return load_cairo(&cairo, error);
        }
    }
    return wf_fail(error, WF_INVALID, "%.400s: a picture's name must end in .png, .svg or .pdf",
                   path);
}

wf_status wf_check_picture_size(int size, wf_error *error) {
    if (size < 0 || size > WF_MAX_PICTURE_SIZE) {
        return wf_fail(error, WF_INVALID, "a picture's size is 0 to %d pixels, not %d",
                       WF_MAX_PICTURE_SIZE, size);
    }
    return WF_OK;
}

wf_status wf_render(wf_picture *picture, wf_painter *paint, const void *subject,
                    wf_picture_format format, uint8_t **bytes, size_t *size, wf_error *error) {
    if ((unsigned)format >= FORMATS) {
        return wf_fail(error, WF_INVALID, "%d is no known format of picture", (int)format);
    }
    WF_TRY(load_cairo(&picture->cairo, error));
    WF_TRY(picture->cairo->open(format, &picture->page, error));
    wf_status status = paint(picture, subject, error);
    if (status == WF_OK) {
        status = picture->cairo->finish(picture->page, bytes, size, error);
    }
    picture->cairo->close(picture->page);
    return status;
}

wf_status wf_save_picture(const char *path, uint8_t *bytes, size_t size, wf_error *error) {
    wf_output *output = NULL;
    wf_status status = wf_output_open(NULL, path, &output, error);
    if (status == WF_OK) {
        (void)fwrite(bytes, 1, size, wf_output_stream(output)); /* the commit sees a failure */
        status = wf_output_commit(output, error);
    }
    free(bytes);
    return status;
}
