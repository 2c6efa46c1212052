/* GeoTIFF, through the GDAL module.
 *
 * GDAL, QGIS and ArcGIS keep sidecar files beside one: overviews, statistics, a mask, a table of
 * attributes and a world file. They would be believed of whichever file has the name, so those of
 * an old file go with it. */
#include "io/write/formats.h"

#include "base/memory.h"
#include "base/platform/cores.h"
#include "io/gis.h"

#include <string.h>

static const char statistics[] = ".aux.xml";

static const wf_sidecar sidecars[] = {
    {statistics, false}, {".ovr", false}, {".ovr.aux.xml", false}, {".msk", false},
    {".msk.ovr", false}, {".aux", false}, {".vat.dbf", false},     {".vat.cpg", false},
    {".tfw", true},      {".tifw", true},
};

void wf_dataset_set_threads(wf_dataset *dataset, int threads) {
    int cores = wf_core_count();
    dataset->threads = threads > 0 && threads < cores ? threads : cores;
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
    wf_geotiff image = {.cells = {raster->data, raster->type, map.width, map.height, 0},
                        .transform = dataset->framed ? dataset->frame.transform : NULL,
                        .crs = wf_crs_to_write(dataset),
                        .threads = dataset->threads > 1 ? dataset->threads : 1};
    char *text = NULL;
    WF_TRY(gdal->writers->write_geotiff(stream, &image, wf_join, &text, error));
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
        status =
            wf_remove_sidecars(dataset, path, sidecars, sizeof sidecars / sizeof *sidecars, error);
    }
    if (status || !sidecar) {
        wf_output_discard(sidecar);
        return status;
    }
    return wf_output_commit(sidecar, error);
}
