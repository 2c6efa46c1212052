/* Coordinate systems and the projections between them. */
#include "modules/gdal/parts.h"

#include "base/elementary.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <string.h>

static wf_surface surface_of(OGRSpatialReferenceH system) {
    if (!OSRIsGeographic(system) && !OSRIsProjected(system)) {
        char *unit = NULL;
        double length = OSRGetLinearUnits(system, &unit);
        return (wf_surface){.length = unit && !EQUAL(unit, "unknown") ? length : 0};
    }
    double height = OSRIsCompound(system) ? OSRGetTargetLinearUnits(system, "VERT_CS", NULL) : 0;
    double inverse = OSRGetInvFlattening(system, NULL);
    /* Files give the unit in radians, to 15 digits or fewer. */
    double angle = OSRGetAngularUnits(system, NULL) / WF_DEGREE;
    return (wf_surface){.kind = OSRIsGeographic(system) ? WF_GEOGRAPHIC : WF_PROJECTED,
                        .length = OSRGetLinearUnits(system, NULL),
                        .angle = fabs(angle - 1) < 1e-6 ? 1 : angle,
                        .major_axis = OSRGetSemiMajor(system, NULL),
                        .flattening = inverse > 0 ? 1 / inverse : 0,
                        .height = height};
}

/* A GeoPackage has such names in place of no system at all. */
static bool is_undefined(const char *name) {
    return EQUAL(name, "Undefined SRS") || EQUAL(name, "Undefined geographic SRS") ||
           EQUAL(name, "Undefined Cartesian SRS");
}

static const char *unit_of(OGRSpatialReferenceH system, wf_surface_kind kind) {
    char *unit = NULL;
    if (kind == WF_GEOGRAPHIC) {
        OSRGetAngularUnits(system, &unit);
    } else {
        OSRGetLinearUnits(system, &unit);
    }
    if (!unit || !strcmp(unit, "unknown")) {
        return "";
    }
    return EQUAL(unit, "meter") ? "metre" : unit;
}

static const char *name_of(OGRSpatialReferenceH system) {
    const char *name = OSRGetName(system);
    return name ? name : "unnamed";
}

char *wf_describe_crs(OGRSpatialReferenceH system, wf_crs *crs) {
    static const char *const options[] = {"FORMAT=WKT2_2018", NULL};
    *crs = (wf_crs){"", "", "", {0}};
    char *wkt = NULL;
    if (system && !is_undefined(name_of(system)) && !OSRExportToWktEx(system, &wkt, options)) {
        /* The name is asked for last, since the other calls may move it. */
        crs->wkt = wkt;
        crs->surface = surface_of(system);
        crs->unit = unit_of(system, crs->surface.kind);
        crs->name = name_of(system);
    }
    return wkt;
}

wf_status wf_visit_crs(OGRSpatialReferenceH system, const wf_gis_visitor *visitor) {
    wf_crs crs;
    char *wkt = wf_describe_crs(system, &crs);
    wf_status status = visitor->crs(visitor->context, &crs);
    CPLFree(wkt);
    return status;
}

/* NULL if the text is no WKT. */
static OGRSpatialReferenceH open_system(const char *wkt) {
    OGRSpatialReferenceH system = OSRNewSpatialReference(wkt ? wkt : SRS_WKT_WGS84_LAT_LONG);
    if (system) {
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    }
    return system;
}

/* Opens one end of a projection, which may be told in terms of the `other`. */
static OGRSpatialReferenceH open_end(const char *wkt, const char *other) {
    if ((wkt && *wkt) || !other) {
        return open_system(wkt);
    }
    OGRSpatialReferenceH base = open_system(other);
    bool own = base && (wkt || !wf_is_earth(OSRGetSemiMajor(base, NULL)));
    OGRSpatialReferenceH system = own ? OSRCloneGeogCS(base) : open_system(NULL);
    if (system) {
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    }
    OSRDestroySpatialReference(base);
    return system;
}

wf_status wf_gdal_read_prj(const char *text, const wf_gis_visitor *visitor, wf_error *error) {
    wf_enter_gdal();
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    char **lines = CSLTokenizeString2(text, "\n", 0);
    wf_status status = WF_OK;
    if (OSRImportFromESRI(system, lines)) {
        status = wf_gdal_error("read this coordinate system", error);
    } else {
        status = wf_visit_crs(system, visitor);
    }
    CSLDestroy(lines);
    OSRDestroySpatialReference(system);
    return wf_leave_gdal(status);
}

bool wf_gdal_same_crs(const char *a, const char *b) {
    static const char *const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                          "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", NULL};
    wf_enter_gdal();
    OGRSpatialReferenceH first = open_system(a);
    OGRSpatialReferenceH second = open_system(b);
    bool same = first && second && OSRIsSameEx(first, second, options);
    OSRDestroySpatialReference(first);
    OSRDestroySpatialReference(second);
    wf_leave_gdal(WF_OK);
    return same;
}

wf_status wf_gdal_open_projection(const char *from, const char *to, wf_projection **projection,
                                  wf_error *error) {
    wf_enter_gdal();
    OGRSpatialReferenceH source = open_end(from, to);
    OGRSpatialReferenceH target = open_end(to, from);
    *projection = source && target ? OCTNewCoordinateTransformation(source, target) : NULL;
    wf_status status =
        *projection ? WF_OK : wf_gdal_error("convert between the coordinate systems", error);
    OSRDestroySpatialReference(source);
    OSRDestroySpatialReference(target);
    return wf_leave_gdal(status);
}

void wf_gdal_project(wf_projection *projection, wf_position *positions, size_t count) {
    wf_enter_gdal();
    for (size_t i = 0; i < count; i++) {
        if (!OCTTransform(projection, 1, &positions[i].x, &positions[i].y, NULL)) {
            positions[i] = (wf_position){INFINITY, INFINITY};
        }
    }
    wf_leave_gdal(WF_OK);
}

void wf_gdal_close_projection(wf_projection *projection) {
    OCTDestroyCoordinateTransformation(projection);
}
