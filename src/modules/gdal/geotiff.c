/* Writing a GeoTIFF. Its no-data is NaN rather than infinity: QGIS knows no-data by a difference
 * near 0, and two infinities have none. */
#include "modules/gdal/writing.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <string.h>

static bool is_real(const wf_array *cells) {
    return cells->type == WF_FLOAT64;
}

/* Shorter strips compress worse and keep threads waiting; longer ones, and tiles, take up to half
 * as long again. Measured on walking times, as was the rest. */
enum { CELLS_IN_STRIP = 4096 };

/* Deflate is the best codec that every GIS reads. Its level 6 takes 40% longer, and saves 2%. */
static GDALDatasetH create_geotiff(const char *path, const wf_geotiff *image) {
    const wf_array *cells = &image->cells;
    char rows[32];
    char threads[32];
    (void)snprintf(rows, sizeof rows, "BLOCKYSIZE=%d",
                   MIN(1 + CELLS_IN_STRIP / cells->width, cells->height));
    (void)snprintf(threads, sizeof threads, "NUM_THREADS=%d", image->threads);
    char *predictor = is_real(cells) ? "PREDICTOR=3" : "PREDICTOR=1";
    char *options[] = {"COMPRESS=DEFLATE", "ZLEVEL=1", predictor, rows,
                       "BIGTIFF=IF_SAFER", threads,    NULL};
    return GDALCreate(GDALGetDriverByName("GTiff"), path, cells->width, cells->height, 1,
                      wf_gdal_type(cells->type), options);
}

static bool describe_geotiff(GDALDatasetH dataset, const wf_geotiff *image) {
    const char *wkt = wf_wkt_of(image->crs);
    if ((image->transform && GDALSetGeoTransform(dataset, (double *)image->transform)) ||
        (wkt && GDALSetProjection(dataset, wkt))) {
        return false;
    }
    double no_data = is_real(&image->cells) ? NAN : -1;
    return !GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, 1), no_data);
}

static void copy_cells(const wf_array *cells, size_t first, size_t count, void *strip) {
    if (!is_real(cells)) {
        memcpy(strip, (const int32_t *)cells->data + first, count * sizeof(int32_t));
        return;
    }
    const double *from = (const double *)cells->data + first;
    double *to = strip;
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i] < INFINITY ? from[i] : NAN;
    }
}

/* One at a time, and past GDAL's cache, which would come to hold a copy of the cells. */
static bool write_strips(GDALRasterBandH band, const wf_array *cells) {
    int width = 0;
    int rows = 0;
    GDALGetBlockSize(band, &width, &rows);
    void *strip = VSI_CALLOC_VERBOSE((size_t)width * (size_t)rows, sizeof(double));
    bool written = strip != NULL;
    for (int top = 0; written && top < cells->height; top += rows) {
        size_t count = (size_t)width * (size_t)MIN(rows, cells->height - top);
        copy_cells(cells, (size_t)width * (size_t)top, count, strip);
        written = !GDALWriteBlock(band, 0, top / rows, strip);
    }
    VSIFree(strip);
    return written;
}

static wf_status take_sidecar(const wf_scratch *scratch, wf_text_maker *make_text, char **sidecar,
                              wf_error *error) {
    vsi_l_offset size = 0;
    const GByte *bytes = VSIGetMemFileBuffer(CPLSPrintf("%s.aux.xml", scratch->path), &size, false);
    *sidecar = bytes ? make_text((const char *)bytes, size, "") : NULL;
    return bytes && !*sidecar ? wf_no_memory(error) : WF_OK;
}

wf_status wf_gdal_write_geotiff(FILE *stream, const wf_geotiff *image, wf_text_maker *make_text,
                                char **sidecar, wf_error *error) {
    wf_enter_gdal();
    wf_scratch scratch;
    wf_name_scratch(&scratch);
    GDALDatasetH dataset = create_geotiff(scratch.path, image);
    bool whole = dataset && describe_geotiff(dataset, image) &&
                 write_strips(GDALGetRasterBand(dataset, 1), &image->cells);
    wf_status status = wf_deliver(dataset, whole, &scratch, stream, error);
    if (!status) {
        status = take_sidecar(&scratch, make_text, sidecar, error);
    }
    wf_remove_scratch(&scratch);
    return wf_leave_gdal(status);
}
