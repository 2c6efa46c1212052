/* Reading rasters, and writing GeoTIFFs. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <string.h>

static const GDALDataType types[] = {[WF_FLOAT64] = GDT_Float64,
                                     [WF_FLOAT32] = GDT_Float32,
                                     [WF_INT32] = GDT_Int32,
                                     [WF_UINT8] = GDT_Byte};

/* The narrowest of our types that holds a band's values. */
static wf_type type_for(GDALRasterBandH band) {
    GDALDataType type = GDALGetRasterDataType(band);
    if (type == GDT_Byte) {
        return WF_UINT8;
    }
    return type == GDT_Float32 || GDALGetDataTypeSizeBytes(type) <= 2 ? WF_FLOAT32 : WF_FLOAT64;
}

static bool is_signed_byte(GDALRasterBandH band) {
    const char *kind = GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE");
    return kind && !strcmp(kind, "SIGNEDBYTE");
}

/* Goes by rows of blocks and drops each from GDAL's cache, which would hold a second copy. */
static bool transfer(GDALRasterBandH band, GDALRWFlag way, const wf_array *cells) {
    int block_width = 0;
    int step = 0;
    GDALGetBlockSize(band, &block_width, &step);
    step *= 1 + 63 / step;
    size_t row_size = (size_t)cells->width * (size_t)GDALGetDataTypeSizeBytes(types[cells->type]);
    for (int top = 0, rows = 0; top < cells->height; top += rows) {
        rows = cells->height - top < step ? cells->height - top : step;
        if (GDALRasterIO(band, way, 0, top, cells->width, rows,
                         (char *)cells->data + (size_t)top * row_size, cells->width, rows,
                         types[cells->type], 0, 0) ||
            GDALFlushRasterCache(band)) {
            return false;
        }
    }
    return true;
}

/* What the CF conventions call missing, beside the one value that GDAL reports. */
typedef struct gaps {
    double value; /* NaN if there is none */
    double below;
    double above;
} gaps;

static double stored_number(GDALRasterBandH band, const char *name, double otherwise) {
    const char *text = GDALGetMetadataItem(band, "NETCDF_VARNAME", NULL)
                           ? GDALGetMetadataItem(band, name, NULL)
                           : NULL;
    double number = text ? CPLAtof(text) : otherwise;
    return GDALGetRasterDataType(band) == GDT_Float32 ? (float)number : number;
}

static gaps gaps_of(GDALRasterBandH band) {
    return (gaps){stored_number(band, "missing_value", NAN),
                  stored_number(band, "valid_min", -INFINITY),
                  stored_number(band, "valid_max", INFINITY)};
}

/* Applies a band's mask, sign, scale and offset to its doubles, and makes missing cells NaN. */
static bool interpret(GDALRasterBandH band, const wf_array *cells, double no_data) {
    double scale = GDALGetRasterScale(band, NULL);
    double offset = GDALGetRasterOffset(band, NULL);
    double wrap = is_signed_byte(band) ? 256 : 0;
    no_data = GDALGetRasterDataType(band) == GDT_Float32 ? (float)no_data : no_data;
    gaps missing = gaps_of(band);
    double *value = (double *)cells->data;
    uint8_t mask[WF_MAX_SIDE];
    for (int y = 0; y < cells->height; y++) {
        if (GDALRasterIO(GDALGetMaskBand(band), GF_Read, 0, y, cells->width, 1, mask, cells->width,
                         1, GDT_Byte, 0, 0)) {
            return false;
        }
        for (int x = 0; x < cells->width; x++, value++) {
            *value -= *value > 127 ? wrap : 0;
            bool valid = mask[x] && *value != no_data && *value != missing.value &&
                         *value >= missing.below && *value <= missing.above;
            *value = valid ? *value * scale + offset : NAN;
        }
    }
    return true;
}

static wf_status choose_band(const wf_opened *opened, GDALRasterBandH *band) {
    GDALDatasetH dataset = opened->dataset;
    int count = GDALGetRasterCount(dataset);
    count -= count == 2 &&
             GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, 2)) == GCI_AlphaBand;
    int number = 1;
    wf_status status = opened->file->choose_band(opened->file->context, count, &number);
    if (status) {
        return status;
    }
    *band = GDALGetRasterBand(dataset, number);
    if (GDALDataTypeIsComplex(GDALGetRasterDataType(*band))) {
        return wf_fail(opened->error, WF_UNSUPPORTED, "holds complex numbers");
    }
    if (GDALGetMetadataItem(dataset, "OVERVIEW_FILE", "OVERVIEWS")) {
        return wf_fail(opened->error, WF_UNSUPPORTED,
                       "refers to another file for its overviews; copy it with gdal_translate");
    }
    return WF_OK;
}

static wf_status read_raster(const wf_opened *opened, void *context) {
    const wf_gis_visitor *visitor = context;
    GDALDatasetH dataset = opened->dataset;
    wf_error *error = opened->error;
    GDALRasterBandH band = NULL;
    wf_status status = choose_band(opened, &band);
    if (status) {
        return status;
    }
    int has_no_data = 0;
    double no_data = GDALGetRasterNoDataValue(band, &has_no_data);
    no_data = has_no_data ? no_data : NAN;
    gaps missing = gaps_of(band);
    bool has_gaps = !isnan(missing.value) || isfinite(missing.below) || isfinite(missing.above);
    bool plain = !has_gaps && (GDALGetMaskFlags(band) & (GMF_ALL_VALID | GMF_NODATA)) &&
                 !is_signed_byte(band) && GDALGetRasterScale(band, NULL) == 1 &&
                 GDALGetRasterOffset(band, NULL) == 0;
    wf_band about = {
        .driver = GDALGetDriverLongName(GDALGetDatasetDriver(dataset)),
        .shape = {NULL, plain ? type_for(band) : WF_FLOAT64, GDALGetRasterXSize(dataset),
                  GDALGetRasterYSize(dataset), 0},
        .no_data = plain ? no_data : NAN,
    };
    about.placed = !GDALGetGeoTransform(dataset, about.transform) && !opened->uneven;
    about.warped = GDALGetGCPCount(dataset) || GDALGetMetadata(dataset, "GEOLOCATION") ||
                   GDALGetMetadata(dataset, "RPC") || opened->has_coordinates;
    OGRSpatialReferenceH system = GDALGetSpatialRef(dataset);
    OGRSpatialReferenceH assumed =
        opened->lonlat && !system ? OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG) : NULL;
    char *wkt = wf_describe_crs(assumed ? assumed : system, &about.crs);
    for (int i = 0; opened->in_kilometres && about.crs.surface.kind == WF_PROJECTED && i < 6; i++) {
        about.transform[i] *= 1000 / about.crs.surface.length;
    }
    void *cells = NULL;
    status = visitor->band(visitor->context, &about, &cells);
    CPLFree(wkt);
    OSRDestroySpatialReference(assumed);
    about.shape.data = cells;
    if (!status && !(transfer(band, GF_Read, &about.shape) &&
                     (plain || interpret(band, &about.shape, no_data)))) {
        return wf_gdal_error("read the cells", error);
    }
    return status;
}

wf_status wf_gdal_read_raster(const wf_gis_file *file, const wf_gis_visitor *visitor,
                              wf_error *error) {
    return wf_with_dataset(file, GDAL_OF_RASTER, read_raster, (void *)visitor, error);
}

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
           transfer(band, GF_Write, cells);
}

wf_status wf_gdal_write_geotiff(FILE *stream, const wf_array *cells, const wf_frame *frame,
                                wf_text_maker *make_text, char **sidecar, wf_error *error) {
    wf_enter_gdal();
    wf_scratch scratch;
    wf_name_scratch(&scratch);
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), scratch.path, cells->width,
                                      cells->height, 1, types[cells->type], NULL);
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
