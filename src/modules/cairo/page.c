/* A page's life: a Cairo surface for each format, and the bytes that come out of it. */
#include "base/error.h"
#include "base/platform/io/files.h"
#include "modules/cairo/parts.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <stdlib.h>
#include <string.h>

/* Takes over the surface. */
static cairo_t *context_for(cairo_surface_t *surface) {
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    return cairo;
}

static void note(wf_page *page, cairo_status_t status) {
    if (page->failure == CAIRO_STATUS_SUCCESS) {
        page->failure = status;
    }
}

static void replace_context(wf_page *page, cairo_t *next) {
    note(page, cairo_status(page->cairo));
    wf_lock_fonts();
    cairo_destroy(page->cairo);
    wf_unlock_fonts();
    page->cairo = next;
}

wf_status wf_page_open(wf_picture_format format, wf_page **page, wf_error *error) {
    *page = NULL;
    wf_page *made = g_new0(wf_page, 1);
    made->format = format;
    made->cairo = context_for(cairo_image_surface_create(CAIRO_FORMAT_RGB24, 0, 0));
    made->stream = wf_open_memory_stream(&made->bytes, &made->size);
    if (!made->stream) {
        wf_page_close(made);
        return wf_no_memory(error);
    }
    if (!wf_open_fonts(made)) {
        wf_page_close(made);
        return wf_fail(error, WF_UNSUPPORTED,
                       "pictures need a font, and none was found; install fonts-dejavu-core");
    }
    *page = made;
    return WF_OK;
}

static cairo_status_t gather(void *context, const unsigned char *bytes, unsigned size) {
    wf_page *page = context;
    bool whole = page->stream && fwrite(bytes, 1, size, page->stream) == size;
    return whole ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

static cairo_surface_t *create_surface(wf_page *page) {
    cairo_surface_t *surface = NULL;
    switch (page->format) {
    case WF_PICTURE_SVG:
        surface = cairo_svg_surface_create_for_stream(gather, page, page->width, page->height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
        return surface;
    case WF_PICTURE_PDF:
        surface = cairo_pdf_surface_create_for_stream(gather, page, page->width, page->height);
        /* Without a date, the same scene gives the same file. */
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
        return surface;
    default:
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, page->width, page->height);
    }
}

void wf_page_set_size(wf_page *page, int width, int height) {
    page->width = width;
    page->height = height;
    replace_context(page, context_for(create_surface(page)));
}

void wf_page_begin_bitmap(wf_page *page) {
    if (page->format != WF_PICTURE_PNG) {
        page->under_bitmap = page->cairo;
        page->cairo =
            context_for(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, page->width, page->height));
    }
}

void wf_page_end_bitmap(wf_page *page) {
    if (page->under_bitmap) {
        cairo_set_source_surface(page->under_bitmap, cairo_get_target(page->cairo), 0, 0);
        cairo_paint(page->under_bitmap);
        replace_context(page, page->under_bitmap);
        page->under_bitmap = NULL;
    }
}

static void encode(wf_page *page) {
    cairo_surface_t *surface = cairo_get_target(page->cairo);
    if (page->format == WF_PICTURE_PNG) {
        note(page, cairo_surface_write_to_png_stream(surface, gather, page));
        return;
    }
    wf_lock_fonts();
    cairo_surface_finish(surface);
    wf_unlock_fonts();
    note(page, cairo_surface_status(surface));
}

/* Cairo 1.16 leaves an image's filter out of an SVG, and a viewer would then blur the cells. A
 * style on the root element serves every image, in any version. */
static void keep_images_sharp(wf_page *page) {
    static const char style[] = " style=\"image-rendering:pixelated\"";
    const size_t added = sizeof style - 1;
    const char *root = strstr(page->bytes, "<svg ");
    if (!root) {
        note(page, CAIRO_STATUS_WRITE_ERROR);
        return;
    }
    size_t place = root - page->bytes + strlen("<svg");
    char *longer = realloc(page->bytes, page->size + added);
    if (!longer) {
        note(page, CAIRO_STATUS_NO_MEMORY);
        return;
    }
    memmove(longer + place + added, longer + place, page->size - place);
    memcpy(longer + place, style, added);
    page->bytes = longer;
    page->size += added;
}

static wf_status explain(cairo_status_t failure, wf_error *error) {
    if (failure == CAIRO_STATUS_NO_MEMORY) {
        return wf_no_memory(error);
    }
    return wf_fail(error, failure == CAIRO_STATUS_INVALID_SIZE ? WF_TOO_LARGE : WF_IO_ERROR,
                   "Cairo cannot draw the picture: %s", cairo_status_to_string(failure));
}

wf_status wf_page_finish(wf_page *page, uint8_t **bytes, size_t *size, wf_error *error) {
    wf_close_fonts(page);
    note(page, cairo_status(page->cairo));
    encode(page);
    if (fclose(page->stream) != 0 || !page->bytes) {
        note(page, CAIRO_STATUS_NO_MEMORY);
    }
    page->stream = NULL;
    if (page->failure == CAIRO_STATUS_SUCCESS && page->format == WF_PICTURE_SVG) {
        keep_images_sharp(page);
    }
    if (page->failure != CAIRO_STATUS_SUCCESS) {
        return explain(page->failure, error);
    }
    *bytes = (uint8_t *)page->bytes;
    *size = page->size;
    page->bytes = NULL;
    return WF_OK;
}

void wf_page_close(wf_page *page) {
    wf_close_fonts(page);
    replace_context(page, NULL); /* an unfinished vector surface still writes to the stream */
    if (page->stream) {
        (void)fclose(page->stream);
    }
    free(page->bytes);
    g_free(page);
}
