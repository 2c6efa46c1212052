/* Reading a layer of features. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_api.h>

/* Curves become lines that turn by at most so many degrees: within 4 cm on a radius of 1 km. */
static const double curve_step = 1;

static wf_status visit_part(OGRGeometryH shape, wf_part_kind kind, const wf_gis_visitor *visitor,
                            wf_error *error) {
    size_t count = (size_t)OGR_G_GetPointCount(shape);
    if (!count) {
        return WF_OK;
    }
    wf_position *positions = VSIMalloc2(count, sizeof *positions);
    if (!positions) {
        return wf_no_memory(error);
    }
    OGR_G_GetPoints(shape, &positions->x, sizeof *positions, &positions->y, sizeof *positions, NULL,
                    0);
    wf_status status = visitor->part(visitor->context, kind, positions, count);
    VSIFree(positions);
    return status;
}

/* GDAL limits how deeply collections nest. */
// NOLINTNEXTLINE(misc-no-recursion)
static wf_status visit_shape(OGRGeometryH shape, const wf_gis_visitor *visitor, wf_error *error) {
    OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(shape));
    if (OGR_G_IsEmpty(shape)) {
        return WF_OK;
    }
    if (type == wkbPoint || type == wkbLineString) {
        return visit_part(shape, type == wkbPoint ? WF_PART_POINT : WF_PART_LINE, visitor, error);
    }
    bool polygon = OGR_GT_IsSubClassOf(type, wkbPolygon);
    for (int i = 0; i < OGR_G_GetGeometryCount(shape); i++) {
        OGRGeometryH member = OGR_G_GetGeometryRef(shape, i);
        WF_TRY(polygon ? visit_part(member, i ? WF_PART_HOLE : WF_PART_SHELL, visitor, error)
                       : visit_shape(member, visitor, error));
    }
    return WF_OK;
}

static wf_status visit_curved_shape(OGRGeometryH shape, const wf_gis_visitor *visitor,
                                    wf_error *error) {
    OGRGeometryH straight = OGR_G_GetLinearGeometry(shape, curve_step, NULL);
    wf_status status =
        straight ? visit_shape(straight, visitor, error) : wf_gdal_error("follow a curve", error);
    OGR_G_DestroyGeometry(straight);
    return status;
}

static wf_status visit_feature(OGRFeatureH feature, const wf_gis_visitor *visitor,
                               wf_error *error) {
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    wf_layer_feature about = {.id = OGR_F_GetFID(feature),
                              .field_count = (size_t)OGR_F_GetFieldCount(feature)};
    if (shape && !OGR_G_IsEmpty(shape)) {
        about.shape = OGR_G_GetGeometryName(shape);
        WF_TRY(OGR_G_HasCurveGeometry(shape, false) ? visit_curved_shape(shape, visitor, error)
                                                    : visit_shape(shape, visitor, error));
    }
    for (int i = 0; (size_t)i < about.field_count; i++) {
        about.fields = CSLAddString(about.fields, OGR_F_GetFieldAsString(feature, i));
    }
    wf_status status = visitor->feature(visitor->context, &about);
    CSLDestroy(about.fields);
    return status;
}

static wf_status visit_features(OGRLayerH layer, const wf_gis_visitor *visitor, wf_error *error) {
    CPLErrorReset();
    for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature(layer));) {
        wf_status status = visit_feature(feature, visitor, error);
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

wf_status wf_gdal_read_features(const wf_gis_file *file, const wf_gis_visitor *visitor,
                                wf_error *error) {
    return wf_with_dataset(file, GDAL_OF_VECTOR, read_layer, (void *)visitor, error);
}
