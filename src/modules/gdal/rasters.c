/* Reading a band of a raster. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <string.h>

GDALDataType wf_gdal_type(wf_type type) {
    static const GDALDataType types[] = {[WF_FLOAT64] = GDT_Float64,
                                         [WF_FLOAT32] = GDT_Float32,
                                         [WF_INT32] = GDT_Int32,
                                         [WF_UINT8] = GDT_Byte};
    return types[type];
}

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
static bool read_cells(GDALRasterBandH band, wf_window window, wf_type type, char *cells) {
    int block_width = 0;
    int step = 0;
    GDALGetBlockSize(band, &block_width, &step);
    enum { LEAST_ROWS = 64 }; /* fewer would mean more calls, and more a fuller cache */
    step *= 1 + (LEAST_ROWS - 1) / step;
    size_t row_size = (size_t)window.width * (size_t)GDALGetDataTypeSizeBytes(wf_gdal_type(type));
    for (int done = 0, rows = 0; done < window.height; done += rows) {
        rows = step - (window.y + done) % step;
        rows = window.height - done < rows ? window.height - done : rows;
        if (GDALRasterIO(band, GF_Read, window.x, window.y + done, window.width, rows,
                         cells + (size_t)done * row_size, window.width, rows, wf_gdal_type(type), 0,
                         0) ||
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

/* The second of two bands, if it is an alpha band. GDAL makes a mask of that only for some types.
 */
static GDALRasterBandH alpha_of(GDALDatasetH dataset) {
    GDALRasterBandH second =
        GDALGetRasterCount(dataset) == 2 ? GDALGetRasterBand(dataset, 2) : NULL;
    return second && GDALGetRasterColorInterpretation(second) == GCI_AlphaBand ? second : NULL;
}

/* Applies a band's mask, sign, scale and offset to its doubles, and makes missing cells NaN. */
static bool interpret(GDALRasterBandH band, wf_window window, double *value, double no_data) {
    double scale = GDALGetRasterScale(band, NULL);
    double offset = GDALGetRasterOffset(band, NULL);
    double wrap = is_signed_byte(band) ? 256 : 0;
    no_data = GDALGetRasterDataType(band) == GDT_Float32 ? (float)no_data : no_data;
    gaps missing = gaps_of(band);
    GDALRasterBandH alpha = alpha_of(GDALGetBandDataset(band));
    GDALRasterBandH mask_band = alpha ? alpha : GDALGetMaskBand(band);
    uint8_t mask[WF_MAX_SIDE];
    for (int y = 0; y < window.height; y++) {
        if (GDALRasterIO(mask_band, GF_Read, window.x, window.y + y, window.width, 1, mask,
                         window.width, 1, GDT_Byte, 0, 0)) {
            return false;
        }
        for (int x = 0; x < window.width; x++, value++) {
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
    int count = alpha_of(dataset) ? 1 : GDALGetRasterCount(dataset);
    int number = 1;
    WF_TRY(opened->file->choose_band(opened->file->context, count, &number));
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

/* Whether a band's stored values are what they mean, except perhaps for one no-data value. */
static bool is_plain(GDALRasterBandH band) {
    gaps missing = gaps_of(band);
    bool has_gaps = !isnan(missing.value) || isfinite(missing.below) || isfinite(missing.above);
    return !has_gaps && (GDALGetMaskFlags(band) & (GMF_ALL_VALID | GMF_NODATA)) &&
           !alpha_of(GDALGetBandDataset(band)) && !is_signed_byte(band) &&
           GDALGetRasterScale(band, NULL) == 1 && GDALGetRasterOffset(band, NULL) == 0;
}

/* Adds where the raster lies to `about`, and hands that to the visitor, which gives the `cells`. */
static wf_status visit_band(const wf_opened *opened, const wf_gis_visitor *visitor, wf_band about,
                            wf_window *window, void **cells) {
    GDALDatasetH dataset = opened->dataset;
    about.placed = !GDALGetGeoTransform(dataset, about.transform) && !opened->uneven;
    about.warped = GDALGetGCPCount(dataset) || GDALGetMetadata(dataset, "GEOLOCATION") ||
                   GDALGetMetadata(dataset, "RPC") || opened->has_coordinates;
    OGRSpatialReferenceH system = GDALGetSpatialRef(dataset);
    OGRSpatialReferenceH assumed =
        opened->lonlat && !system ? OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG) : NULL;
    char *wkt = wf_describe_crs(assumed ? assumed : system, &about.crs);
    if (opened->in_kilometres && about.crs.surface.kind == WF_PROJECTED) {
        for (int i = 0; i < 6; i++) {
            about.transform[i] *= 1000 / about.crs.surface.length;
        }
    }
    wf_status status = visitor->band(visitor->context, &about, window, cells);
    CPLFree(wkt);
    OSRDestroySpatialReference(assumed);
    return status;
}

static wf_status read_raster(const wf_opened *opened, void *visitor) {
    GDALDatasetH dataset = opened->dataset;
    GDALRasterBandH band = NULL;
    WF_TRY(choose_band(opened, &band));
    int has_no_data = 0;
    double no_data = GDALGetRasterNoDataValue(band, &has_no_data);
    no_data = has_no_data ? no_data : NAN;
    bool plain = is_plain(band);
    wf_band about = {
        .driver = GDALGetDriverLongName(GDALGetDatasetDriver(dataset)),
        .type = plain ? type_for(band) : WF_FLOAT64,
        .unit = GDALGetRasterUnitType(band),
        .no_data = plain ? no_data : NAN,
    };
    wf_window window = {0, 0, GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset)};
    void *cells = NULL;
    WF_TRY(visit_band(opened, visitor, about, &window, &cells));
    bool done = read_cells(band, window, about.type, cells) &&
                (plain || interpret(band, window, cells, no_data));
    return done ? WF_OK : wf_gdal_error("read the cells", opened->error);
}

wf_status wf_gdal_read_raster(const wf_gis_file *file, const wf_gis_visitor *visitor,
                              wf_error *error) {
    return wf_with_dataset(file, GDAL_OF_RASTER, read_raster, (void *)visitor, error);
}
