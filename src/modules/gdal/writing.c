/* The table of the module's writers, and a file's way from GDAL's memory to a stream. */
#include "modules/gdal/writing.h"

const char *wf_wkt_of(wf_written_crs crs) {
    return !crs.wkt && crs.degrees ? SRS_WKT_WGS84_LAT_LONG : crs.wkt;
}

wf_status wf_deliver(GDALDatasetH dataset, bool whole, const wf_scratch *scratch, FILE *stream,
                     wf_error *error) {
    if (dataset) {
        GDALClose(dataset);
    }
    if (!whole || CPLGetLastErrorType() >= CE_Failure) {
        return wf_gdal_error("write it", error);
    }
    vsi_l_offset size = 0;
    const GByte *bytes = VSIGetMemFileBuffer(scratch->path, &size, false);
    (void)fwrite(bytes, 1, size, stream); /* the commit sees a failure */
    return WF_OK;
}

const wf_gdal_writers wf_module_writers = {
    .write_geotiff = wf_gdal_write_geotiff,
    .open_package = wf_gdal_open_package,
    .put_feature = wf_gdal_put_feature,
    .close_package = wf_gdal_close_package,
    .cut_polygons = wf_gdal_cut_polygons,
};
