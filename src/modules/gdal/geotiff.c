/* Writing a GeoTIFF. GDAL makes it in memory, so that it reaches the disk as any output does. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>

static bool fill_geotiff(GDALDatasetH dataset, const wf_array *cells, const wf_frame *frame) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    if (frame) {
        const char *crs = !*frame->crs && frame->degrees ? SRS_WKT_WGS84_LAT_LONG : frame->crs;
        if (GDALSetGeoTransform(dataset, (double *)frame->transform) ||
            (*crs && GDALSetProjection(dataset, crs))) {
            return false;
        }
    }
    return !GDALSetRasterNoDataValue(band, cells->type == WF_INT32 ? -1 : INFINITY) &&
           wf_transfer_cells(band, GF_Write, cells);
}

static wf_status write_geotiff(FILE *stream, const wf_array *cells, const wf_frame *frame,
                               wf_text_maker *make_text, char **sidecar, wf_error *error) {
    wf_enter_gdal();
    wf_scratch scratch;
    wf_name_scratch(&scratch);
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), scratch.path, cells->width,
                                      cells->height, 1, wf_gdal_type(cells->type), NULL);
    bool written = dataset && fill_geotiff(dataset, cells, frame);
    if (dataset) {
        GDALClose(dataset);
    }
    written &= CPLGetLastErrorType() < CE_Failure;
    wf_status status = written ? WF_OK : wf_gdal_error("write the GeoTIFF", error);
    if (written) {
        vsi_l_offset size = 0;
        const GByte *bytes = VSIGetMemFileBuffer(scratch.path, &size, false);
        (void)fwrite(bytes, 1, size, stream); /* the commit sees a failure */
        bytes = VSIGetMemFileBuffer(CPLSPrintf("%s.aux.xml", scratch.path), &size, false);
        *sidecar = bytes ? make_text((const char *)bytes, size, "") : NULL;
        status = bytes && !*sidecar ? wf_no_memory(error) : WF_OK;
    }
    wf_remove_scratch(&scratch);
    return wf_leave_gdal(status);
}

const wf_gdal_writers wf_module_writers = {write_geotiff};
