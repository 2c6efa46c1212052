/* The table of the formats that are written, and the choice among them by a name's ending. */
#include "io/write/formats.h"

#include "io/gis.h"
#include "io/nodes/nodes.h"

#include <string.h>

static wf_status check_gdal(wf_error *error) {
    const wf_gdal *gdal = NULL;
    return wf_load_gdal(&gdal, error);
}

static const wf_output_format formats[] = {
    {".npy", .raster = wf_write_npy, .matrix = wf_put_npy_matrix},
    {".csv", .raster = wf_write_csv_raster, .features = &wf_csv_features,
     .matrix = wf_put_csv_matrix},
    {".tif .tiff", .suits = wf_has_cells, .check_library = check_gdal, .raster = wf_write_geotiff},
    {".geojson .json", .suits = wf_has_positions, .features = &wf_geojson_features},
    {".gpkg", .suits = wf_has_positions, .check_library = check_gdal,
     .features = &wf_geopackage_features},
};

enum { FORMATS = sizeof formats / sizeof *formats };

static bool has_geometries(const wf_output_format *format) {
    return format->features && format->features->geometries != WF_AS_COLUMNS;
}

static bool writes(const wf_output_format *format, const wf_dataset *dataset, wf_output_kind kind) {
    switch (kind) {
    case WF_OUTPUT_CATCHMENTS:
        return format->raster || (has_geometries(format) && wf_has_edge_lines(dataset));
    case WF_OUTPUT_RASTER:
        return format->raster != NULL;
    case WF_OUTPUT_MATRIX:
        return format->matrix != NULL;
    case WF_OUTPUT_AREAS:
        return has_geometries(format);
    default:
        return format->features != NULL;
    }
}

static bool serves(const wf_output_format *format, const wf_dataset *dataset, wf_output_kind kind) {
    return writes(format, dataset, kind) && (!format->suits || format->suits(dataset));
}

wf_status wf_check_has_areas(const wf_dataset *dataset, wf_error *error) {
    if (!wf_has_cells(dataset) && !wf_has_edge_lines(dataset)) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "isochrones need a grid, or a graph with edges and coordinates");
    }
    return WF_OK;
}

wf_written_crs wf_crs_to_write(const wf_dataset *dataset) {
    bool degrees = dataset->frame.degrees || wf_map_describe(dataset->map).lonlat;
    return (wf_written_crs){wf_dataset_crs(dataset), degrees};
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
    if (kind == WF_OUTPUT_AREAS) {
        WF_TRY(wf_check_has_areas(dataset, error));
    }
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
