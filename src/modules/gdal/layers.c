/* Reading the points of a layer of features. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_api.h>

static wf_status visit_feature(OGRFeatureH feature, size_t number, const wf_gis_visitor *visitor,
                               wf_error *error) {
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    if (shape && OGR_GT_Flatten(OGR_G_GetGeometryType(shape)) == wkbMultiPoint &&
        OGR_G_GetGeometryCount(shape) == 1) {
        shape = OGR_G_GetGeometryRef(shape, 0);
    }
    if (!shape || OGR_G_IsEmpty(shape)) {
        return wf_fail(error, WF_INVALID, "feature %zu has no position", number);
    }
    if (OGR_GT_Flatten(OGR_G_GetGeometryType(shape)) != wkbPoint) {
        return wf_fail(error, WF_UNSUPPORTED,
                       "feature %zu is a %s, not a point; take centroids, or make a mask of areas "
                       "with gdal_rasterize",
                       number, OGR_G_GetGeometryName(shape));
    }
    char **fields = NULL;
    int count = OGR_F_GetFieldCount(feature);
    for (int i = 0; i < count; i++) {
        fields = CSLAddString(fields, OGR_F_GetFieldAsString(feature, i));
    }
    wf_position position = {OGR_G_GetX(shape, 0), OGR_G_GetY(shape, 0)};
    wf_status status =
        visitor->point(visitor->context, OGR_F_GetFID(feature), position, fields, (size_t)count);
    CSLDestroy(fields);
    return status;
}

static wf_status visit_features(OGRLayerH layer, const wf_gis_visitor *visitor, wf_error *error) {
    CPLErrorReset();
    size_t number = 0;
    for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature(layer));) {
        number++;
        wf_status status = visit_feature(feature, number, visitor, error);
        OGR_F_Destroy(feature);
        if (status) {
            return status;
        }
    }
    return CPLGetLastErrorType() >= CE_Failure ? wf_gdal_error("read a feature", error) : WF_OK;
}

/* Without its table, GDAL would give a shapefile's points no fields and say nothing. */
static bool lacks_table(const wf_opened *opened) {
    if (!EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(opened->dataset)), "ESRI Shapefile")) {
        return false;
    }
    char **paths = GDALGetFileList(opened->dataset);
    bool found = false;
    for (char **path = paths; path && *path; path++) {
        found |= EQUAL(CPLGetExtension(*path), "dbf");
    }
    CSLDestroy(paths);
    return !found;
}

static wf_status visit_names(OGRLayerH layer, const wf_gis_visitor *visitor) {
    OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer);
    char **names = NULL;
    int count = OGR_FD_GetFieldCount(definition);
    for (int i = 0; i < count; i++) {
        names = CSLAddString(names, OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(definition, i)));
    }
    wf_status status = visitor->names(visitor->context, names, (size_t)count);
    CSLDestroy(names);
    return status;
}

static wf_status read_layer(const wf_opened *opened, void *context) {
    const wf_gis_visitor *visitor = context;
    OGRLayerH layer = opened->layer;
    wf_error *error = opened->error;
    if (lacks_table(opened)) {
        return wf_fail(error, WF_INVALID,
                       "the shapefile's .dbf, which holds its fields, is missing");
    }
    WF_TRY(wf_visit_crs(OGR_L_GetSpatialRef(layer), visitor));
    WF_TRY(visit_names(layer, visitor));
    return visit_features(layer, visitor, error);
}

wf_status wf_gdal_read_points(const wf_gis_file *file, const wf_gis_visitor *visitor,
                              wf_error *error) {
    return wf_with_dataset(file, GDAL_OF_VECTOR, read_layer, (void *)visitor, error);
}
