/* The part of the GDAL module's interface that writes files. */
#ifndef WF_MODULES_GDAL_WRITERS_H
#define WF_MODULES_GDAL_WRITERS_H

#include <wayfield/io.h>

/* The library's wf_join. The module has no allocator but GDAL's, so it borrows this one. */
typedef char *wf_text_maker(const char *start, size_t length, const char *end);

typedef struct wf_gdal_writers {
    /* Writes doubles, with infinity for no data, or int32 with -1. `frame` may be NULL. What the
     * format cannot hold goes to `*sidecar`, the text of an .aux.xml file from `make_text`;
     * that is NULL if there is nothing. */
    wf_status (*write_geotiff)(FILE *stream, const wf_array *cells, const wf_frame *frame,
                               wf_text_maker *make_text, char **sidecar, wf_error *error);
} wf_gdal_writers;

/* Within the module. */
extern const wf_gdal_writers wf_module_writers;

#endif
