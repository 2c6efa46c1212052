/* What a NetCDF variable's axes say, beyond what GDAL makes of them.
 *
 * GDAL takes the last two axes for y and x whatever they are called, needs a declared system to
 * know degrees, and looks at only a few coordinates to judge whether they are evenly spaced. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <float.h>
#include <math.h>

typedef enum axis_kind { UNKNOWN, X, Y, LONGITUDE, LATITUDE } axis_kind;

static bool is_one_of(const char *word, const char *list) {
    char **words = CSLTokenizeString(list);
    bool found = CSLFindString(words, word) >= 0;
    CSLDestroy(words);
    return found;
}

/* By its name, or by its unit as the CF conventions spell it. */
static axis_kind kind_of(const char *name, const char *unit) {
    if (is_one_of(unit, "degrees_east degree_east degrees_E degree_E degreesE degreeE")) {
        return LONGITUDE;
    }
    if (is_one_of(unit, "degrees_north degree_north degrees_N degree_N degreesN degreeN")) {
        return LATITUDE;
    }
    bool angular = !*unit || STARTS_WITH_CI(unit, "deg");
    if (is_one_of(name, "lon long longitude")) {
        return angular ? LONGITUDE : X;
    }
    if (is_one_of(name, "lat latitude")) {
        return angular ? LATITUDE : Y;
    }
    if (is_one_of(name, "x easting rlon")) {
        return X;
    }
    return is_one_of(name, "y northing rlat") ? Y : UNKNOWN;
}

/* To within a hundredth of a step, and the rounding of the type that holds them. */
static bool is_even(GDALMDArrayH coordinates) {
    size_t count = GDALMDArrayGetTotalElementsCount(coordinates);
    GDALExtendedDataTypeH stored = GDALMDArrayGetDataType(coordinates);
    GDALExtendedDataTypeH wanted = GDALExtendedDataTypeCreate(GDT_Float64);
    double rounding =
        GDALExtendedDataTypeGetNumericDataType(stored) == GDT_Float32 ? FLT_EPSILON : 0;
    double *values = count <= WF_MAX_SIDE ? VSIMalloc2(count, sizeof *values) : NULL;
    bool even =
        values && GDALMDArrayGetDimensionCount(coordinates) == 1 &&
        GDALMDArrayRead(coordinates, &(GUInt64){0}, &count, NULL, NULL, wanted, values, NULL, 0);
    for (size_t i = 1; even && i + 1 < count; i++) {
        double step = (values[count - 1] - values[0]) / (double)(count - 1);
        double off = fabs(values[0] + (double)i * step - values[i]);
        even = off <= fabs(step) / 100 + rounding * fabs(values[i]);
    }
    VSIFree(values);
    GDALExtendedDataTypeRelease(wanted);
    GDALExtendedDataTypeRelease(stored);
    return even;
}

/* An axis without coordinates is of no known kind. `opened` may be NULL. */
static axis_kind read_axis(GDALDimensionH axis, wf_opened *opened) {
    GDALMDArrayH coordinates = GDALDimensionGetIndexingVariable(axis);
    if (!coordinates) {
        return UNKNOWN;
    }
    const char *unit = GDALMDArrayGetUnit(coordinates);
    axis_kind kind = kind_of(GDALDimensionGetName(axis), unit);
    if (opened) {
        opened->has_coordinates = true;
        opened->uneven |= !is_even(coordinates);
        opened->in_kilometres = is_one_of(unit, "km kilometer kilometers kilometre kilometres");
    }
    GDALMDArrayRelease(coordinates);
    return kind;
}

static wf_status read_axes(wf_opened *opened, GDALMDArrayH variable) {
    size_t count = 0;
    GDALDimensionH *axes = GDALMDArrayGetDimensions(variable, &count);
    axis_kind rows = count >= 2 ? read_axis(axes[count - 2], opened) : UNKNOWN;
    axis_kind columns = count >= 2 ? read_axis(axes[count - 1], opened) : UNKNOWN;
    bool misplaced = rows == X || rows == LONGITUDE || columns == Y || columns == LATITUDE;
    for (size_t i = 0; i + 2 < count; i++) {
        misplaced |= read_axis(axes[i], NULL) != UNKNOWN;
    }
    GDALReleaseDimensions(axes, count);
    opened->lonlat = rows == LATITUDE && columns == LONGITUDE;
    if (misplaced) {
        return wf_fail(opened->error, WF_UNSUPPORTED,
                       "its last two axes are not y and x, in that order; save it "
                       "transposed");
    }
    return WF_OK;
}

wf_status wf_inspect_netcdf(wf_opened *opened, const char *path, const char *name) {
    GDALDatasetH whole = GDALOpenEx(path, GDAL_OF_MULTIDIM_RASTER, wf_gdal_drivers, NULL, NULL);
    GDALGroupH root = whole ? GDALDatasetGetRootGroup(whole) : NULL;
    const char *full_name = CPLSPrintf("%s%s", *name == '/' ? "" : "/", name);
    GDALMDArrayH variable = root ? GDALGroupOpenMDArrayFromFullname(root, full_name, NULL) : NULL;
    wf_status status =
        variable ? read_axes(opened, variable) : wf_gdal_error("read its axes", opened->error);
    GDALMDArrayRelease(variable);
    GDALGroupRelease(root);
    if (whole) {
        GDALClose(whole);
    }
    return status;
}
