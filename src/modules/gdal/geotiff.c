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

/* Deflate is the best codec that every GIS reads. Its higher levels take twice as long on a field,
 * and save under 2%. */
static GDALDatasetH create_geotiff(const char *path, const wf_geotiff *image) {
    const wf_array *cells = &image->cells;
    char threads[32];
    (void)snprintf(threads, sizeof threads, "NUM_THREADS=%d", image->threads);
    char *predictor = is_real(cells) ? "PREDICTOR=3" : "PREDICTOR=1";
    char *options[] = {"COMPRESS=DEFLATE", "ZLEVEL=1", predictor, "TILED=YES",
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

static void copy_reals(double *restrict to, const double *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i] < INFINITY ? from[i] : NAN;
    }
}

/* Copies the tile whose first cell is `corner`, with zeros beyond the grid. */
static void fill_tile(const wf_array *cells, wf_cell corner, wf_cell size, char *tile) {
    size_t cell_size = is_real(cells) ? sizeof(double) : sizeof(int32_t);
    int columns = MIN(size.x, cells->width - corner.x);
    int rows = MIN(size.y, cells->height - corner.y);
    if (columns < size.x || rows < size.y) {
        memset(tile, 0, (size_t)size.x * (size_t)size.y * cell_size);
    }
    for (int row = 0; row < rows; row++) {
        size_t first = (size_t)(corner.y + row) * (size_t)cells->width + (size_t)corner.x;
        const void *from = (const char *)cells->data + first * cell_size;
        void *to = tile + (size_t)row * (size_t)size.x * cell_size;
        if (is_real(cells)) {
            copy_reals(to, from, (size_t)columns);
        } else {
            memcpy(to, from, (size_t)columns * cell_size);
        }
    }
}

/* One at a time, and past GDAL's cache, which would come to hold a copy of the cells. */
static bool write_tiles(GDALRasterBandH band, const wf_array *cells) {
    wf_cell size;
    GDALGetBlockSize(band, &size.x, &size.y);
    char *tile = VSI_MALLOC3_VERBOSE(size.x, size.y, sizeof(double));
    bool written = tile != NULL;
    for (int y = 0; written && y < cells->height; y += size.y) {
        for (int x = 0; written && x < cells->width; x += size.x) {
            fill_tile(cells, (wf_cell){x, y}, size, tile);
            written = !GDALWriteBlock(band, x / size.x, y / size.y, tile);
        }
    }
    VSIFree(tile);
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
                 write_tiles(GDALGetRasterBand(dataset, 1), &image->cells);
    wf_status status = wf_deliver(dataset, whole, &scratch, stream, error);
    if (!status) {
        status = take_sidecar(&scratch, make_text, sidecar, error);
    }
    wf_remove_scratch(&scratch);
    return wf_leave_gdal(status);
}
