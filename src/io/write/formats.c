/* The table of the formats that are written, and the choice among them by a name's ending. */
#include "io/write/formats.h"

#include "io/nodes/nodes.h"

#include <string.h>

static const wf_output_format formats[] = {
    {".npy", .raster = wf_write_npy},
    {".csv", .raster = wf_write_csv_raster, .features = &wf_csv_features},
    {".tif .tiff", .suits = wf_has_cells, .check_library = wf_check_gdal,
     .raster = wf_write_geotiff},
    {".geojson .json", .suits = wf_has_positions, .features = &wf_geojson_features},
};

enum { FORMATS = sizeof formats / sizeof *formats };

static bool serves(const wf_output_format *format, const wf_dataset *dataset, wf_output_kind kind) {
    bool writes = kind == WF_OUTPUT_RASTER ? format->raster != NULL : format->features != NULL;
    return writes && (!format->suits || format->suits(dataset));
}

static wf_status refuse_ending(const wf_dataset *dataset, wf_output_kind kind, wf_error *error) {
    const char *endings[FORMATS];
    size_t count = 0;
    for (size_t i = 0; i < FORMATS; i++) {
        if (serves(&formats[i], dataset, kind)) {
            endings[count++] = formats[i].endings;
        }
    }
    wf_explain(error, "the name must end in ");
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            wf_explain_more(error, i + 1 < count ? ", " : " or ");
        }
        wf_explain_more(error, "%.*s", (int)strcspn(endings[i], " "), endings[i]);
    }
    if (kind == WF_OUTPUT_FEATURES && !wf_has_positions(dataset)) {
        wf_explain_more(error, ", as the nodes have no coordinates");
    }
    return WF_INVALID;
}

wf_status wf_find_output_format(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                                const wf_output_format **format, wf_error *error) {
    for (const wf_output_format *each = formats; each < formats + FORMATS; each++) {
        if (wf_has_ending(path, strlen(path), each->endings) && serves(each, dataset, kind)) {
            *format = each;
            if (each->check_library) {
                return wf_name_output(each->check_library(error), path, error);
            }
            return WF_OK;
        }
    }
    (void)wf_name_output(refuse_ending(dataset, kind, error), path, error);
    return WF_INVALID;
}

wf_status wf_output_check(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                          wf_error *error) {
    if (kind != WF_OUTPUT_ANY) {
        const wf_output_format *format = NULL;
        WF_TRY(wf_find_output_format(dataset, path, kind, &format, error));
    }
    return wf_name_output(wf_check_place(dataset, path, error), path, error);
}
