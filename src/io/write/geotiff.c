/* GeoTIFF, through the GDAL module.
 *
 * GDAL, QGIS and ArcGIS keep sidecar files beside one: overviews, statistics, a mask, a table of
 * attributes and a world file. They would be believed of whichever file has the name, so those of
 * an old file go with it. */
#include "io/write/formats.h"

#include "base/memory.h"
#include "io/gis.h"

#include <string.h>

static const char statistics[] = ".aux.xml";

wf_status wf_check_gdal(wf_error *error) {
    const wf_gdal *gdal = NULL;
    return wf_load_gdal(&gdal, error);
}

/* Takes over `path`, which is NULL without memory. */
static wf_status remove_file(const wf_dataset *dataset, char *path, wf_error *error) {
    if (!path) {
        return wf_no_memory(error);
    }
    wf_file_info file = wf_path_info(path);
    bool stale = file.kind == WF_FILE_REGULAR && !wf_is_input(dataset, file.identity);
    wf_status status = WF_OK;
    if (stale && !wf_remove_file(path)) {
        status = wf_name_file(wf_system_error(error), path, error);
    }
    wf_free(path);
    return status;
}

static wf_status remove_sidecars_by_name(const wf_dataset *dataset, const char *path,
                                         wf_error *error) {
    static const char *const after[] = {statistics, ".ovr", ".ovr.aux.xml", ".msk",
                                        ".msk.ovr", ".aux", ".vat.dbf",     ".vat.cpg"};
    static const char *const instead[] = {".tfw", ".tifw"};
    for (size_t i = 0; i < sizeof after / sizeof *after; i++) {
        WF_TRY(remove_file(dataset, wf_join(path, strlen(path), after[i]), error));
    }
    for (size_t i = 0; i < sizeof instead / sizeof *instead; i++) {
        WF_TRY(remove_file(dataset, wf_path_with_ending(path, instead[i]), error));
    }
    return WF_OK;
}

/* Through a link, the file has two names. */
static wf_status remove_sidecars(const wf_dataset *dataset, const char *path, wf_error *error) {
    WF_TRY(remove_sidecars_by_name(dataset, path, error));
    wf_path_buffer target;
    return wf_real_path(path, &target) ? remove_sidecars_by_name(dataset, target.text, error)
                                       : WF_OK;
}

static wf_status write_sidecar(const wf_dataset *dataset, const char *path, const char *text,
                               wf_output **output, wf_error *error) {
    char *name = wf_join(path, strlen(path), statistics);
    wf_status status = name ? wf_output_open(dataset, name, output, error) : wf_no_memory(error);
    wf_free(name);
    if (status) {
        return status;
    }
    FILE *stream = wf_output_stream(*output);
    return fputs(text, stream) < 0 || fflush(stream) ? wf_system_error(error) : WF_OK;
}

/* Writes the image and, into a new output `*sidecar`, anything that the format cannot hold. */
static wf_status write_both(const wf_dataset *dataset, const char *path, const wf_raster *raster,
                            FILE *stream, wf_output **sidecar, wf_error *error) {
    const wf_gdal *gdal = NULL;
    WF_TRY(wf_load_gdal(&gdal, error));
    wf_map_info map = wf_map_describe(dataset->map);
    wf_array cells = {raster->data, raster->type, map.width, map.height, 0};
    char *text = NULL;
    WF_TRY(gdal->writers->write_geotiff(stream, &cells, wf_dataset_describe(dataset).frame, wf_join,
                                        &text, error));
    wf_status status = text ? write_sidecar(dataset, path, text, sidecar, error) : WF_OK;
    wf_free(text);
    return status;
}

wf_status wf_write_geotiff(const wf_dataset *dataset, const char *path, const wf_raster *raster,
                           wf_error *error) {
    wf_output *output = NULL;
    wf_output *sidecar = NULL;
    WF_TRY(wf_output_open(dataset, path, &output, error));
    wf_status status = write_both(dataset, path, raster, wf_output_stream(output), &sidecar, error);
    status = wf_end_output(output, status, error);
    if (!status) {
        status = remove_sidecars(dataset, path, error);
    }
    if (status || !sidecar) {
        wf_output_discard(sidecar);
        return status;
    }
    return wf_output_commit(sidecar, error);
}
