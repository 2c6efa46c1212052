/* Writing a GeoPackage of one layer of features. */
#include "modules/gdal/writing.h"

#include <cpl_conv.h>
#include <math.h>

struct wf_package {
    wf_scratch scratch;
    GDALDatasetH dataset;
    OGRLayerH layer;
    wf_geometry_type type;
};

/* Without any system, GDAL would say that the coordinates are angles. */
static OGRSpatialReferenceH open_layer_system(wf_written_crs crs) {
    const char *wkt = wf_wkt_of(crs);
    OGRSpatialReferenceH system =
        OSRNewSpatialReference(wkt ? wkt : "LOCAL_CS[\"Undefined Cartesian SRS\"]");
    if (system) {
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    }
    return system;
}

static bool add_fields(OGRLayerH layer, const wf_feature *blank) {
    static const OGRFieldType types[] = {
        [WF_TEXT] = OFTString, [WF_WHOLE] = OFTInteger, [WF_REAL] = OFTReal};
    bool added = true;
    for (size_t i = 0; added && i < blank->attribute_count; i++) {
        const wf_attribute *attribute = &blank->attributes[i];
        OGRFieldDefnH field = OGR_Fld_Create(attribute->name, types[attribute->type]);
        added = !OGR_L_CreateField(layer, field, false);
        OGR_Fld_Destroy(field);
    }
    return added;
}

/* The scratch file's name ends as GDAL expects of no format, which only earns a warning. */
static bool start_layer(wf_package *package, wf_feature_class features, wf_written_crs crs,
                        const wf_feature *blank) {
    package->dataset =
        GDALCreate(GDALGetDriverByName("GPKG"), package->scratch.path, 0, 0, 0, GDT_Unknown, NULL);
    OGRSpatialReferenceH system = package->dataset ? open_layer_system(crs) : NULL;
    if (!system) {
        return false;
    }
    package->layer = GDALDatasetCreateLayer(package->dataset, features.name, system,
                                            wf_ogr_type(features.type), NULL);
    OSRRelease(system);
    return package->layer && add_fields(package->layer, blank) &&
           !GDALDatasetStartTransaction(package->dataset, false);
}

static void free_package(wf_package *package) {
    if (package->dataset) {
        GDALClose(package->dataset);
    }
    wf_remove_scratch(&package->scratch);
    VSIFree(package);
}

wf_status wf_gdal_open_package(wf_feature_class features, wf_written_crs crs,
                               const wf_feature *blank, wf_package **package, wf_error *error) {
    *package = VSICalloc(1, sizeof **package);
    if (!*package) {
        return wf_no_memory(error);
    }
    wf_enter_gdal();
    wf_name_scratch(&(*package)->scratch);
    (*package)->type = features.type;
    wf_status status = WF_OK;
    if (!start_layer(*package, features, crs, blank)) {
        status = wf_gdal_error("write it", error);
        free_package(*package);
        *package = NULL;
    }
    return wf_leave_gdal(status);
}

static void set_fields(OGRFeatureH row, const wf_feature *feature) {
    for (int i = 0; i < (int)feature->attribute_count; i++) {
        const wf_attribute *attribute = &feature->attributes[i];
        if (attribute->type == WF_TEXT) {
            OGR_F_SetFieldString(row, i, attribute->text);
        } else if (isfinite(attribute->number)) {
            OGR_F_SetFieldDouble(row, i, attribute->number);
        }
    }
}

static bool set_geometry(OGRFeatureH row, const wf_shapes *shapes, wf_geometry_type type) {
    if (shapes->part_count == 0) {
        return true;
    }
    OGRGeometryH geometry = wf_make_geometry(shapes, type);
    return geometry && !OGR_F_SetGeometryDirectly(row, geometry);
}

wf_status wf_gdal_put_feature(wf_package *package, const wf_feature *feature, wf_error *error) {
    wf_enter_gdal();
    OGRFeatureH row = OGR_F_Create(OGR_L_GetLayerDefn(package->layer));
    bool written = row && set_geometry(row, &feature->geometry, package->type);
    if (written) {
        set_fields(row, feature);
        written = !OGR_L_CreateFeature(package->layer, row);
    }
    OGR_F_Destroy(row);
    return wf_leave_gdal(written ? WF_OK : wf_gdal_error("write it", error));
}

wf_status wf_gdal_close_package(wf_package *package, FILE *stream, wf_error *error) {
    wf_enter_gdal();
    wf_status status = WF_OK;
    if (stream) {
        bool whole = !GDALDatasetCommitTransaction(package->dataset);
        status = wf_deliver(package->dataset, whole, &package->scratch, stream, error);
        package->dataset = NULL;
    }
    free_package(package);
    return wf_leave_gdal(status);
}
