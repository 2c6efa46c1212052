/* Resampling cells in memory onto another grid. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdalwarper.h>
#include <math.h>

/* The share of a cell by which GDAL may misplace a sample, to save projecting each. */
static const double most_misplaced = 0.01;

/* A dataset round the cells themselves, or NULL. */
static GDALDatasetH wrap_cells(const wf_placed_cells *raster) {
    const wf_array *cells = &raster->cells;
    GDALDriverH driver = GDALGetDriverByName("MEM");
    GDALDataType type = wf_gdal_type(cells->type);
    GDALDatasetH dataset =
        driver ? GDALCreate(driver, "", cells->width, cells->height, 0, type, NULL) : NULL;
    if (!dataset) {
        return NULL;
    }
    char pointer[32] = "";
    CPLPrintPointer(pointer, (void *)cells->data, sizeof pointer - 1);
    char **options = CSLSetNameValue(NULL, "DATAPOINTER", pointer);
    bool failed =
        GDALAddBand(dataset, type, options) ||
        GDALSetGeoTransform(dataset, (double *)raster->transform) ||
        GDALSetProjection(dataset, raster->crs ? raster->crs : SRS_WKT_WGS84_LAT_LONG) ||
        (type != GDT_Byte && GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, 1), NAN));
    CSLDestroy(options);
    if (failed) {
        GDALClose(dataset);
    }
    return failed ? NULL : dataset;
}

wf_status wf_gdal_warp(const wf_placed_cells *from, const wf_placed_cells *onto, wf_resampling how,
                       wf_error *error) {
    static const GDALResampleAlg methods[] = {[WF_RESAMPLE_NEAREST] = GRA_NearestNeighbour,
                                              [WF_RESAMPLE_BILINEAR] = GRA_Bilinear,
                                              [WF_RESAMPLE_MOST] = GRA_Max};
    wf_enter_gdal();
    GDALDatasetH source = wrap_cells(from);
    GDALDatasetH target = wrap_cells(onto);
    bool done = source && target &&
                !GDALReprojectImage(source, NULL, target, NULL, methods[how], 0, most_misplaced,
                                    NULL, NULL, NULL);
    wf_status status = done ? WF_OK : wf_gdal_error("bring it onto the map's grid", error);
    if (source) {
        GDALClose(source);
    }
    if (target) {
        GDALClose(target);
    }
    return wf_leave_gdal(status);
}
