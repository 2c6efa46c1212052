/* Shapes as GDAL's geometries, and polygons cut at the antimeridian. */
#include "modules/gdal/writing.h"

#include <limits.h>

OGRwkbGeometryType wf_ogr_type(wf_geometry_type type) {
    static const OGRwkbGeometryType types[] = {[WF_POINT] = wkbPoint,
                                               [WF_LINE_STRING] = wkbLineString,
                                               [WF_MULTI_LINE_STRING] = wkbMultiLineString,
                                               [WF_MULTI_POLYGON] = wkbMultiPolygon};
    return types[type];
}

/* Hands `member`, which may be NULL, over to `whole`. */
static bool adopt(OGRGeometryH whole, OGRGeometryH member) {
    if (member && !OGR_G_AddGeometryDirectly(whole, member)) {
        return true;
    }
    OGR_G_DestroyGeometry(member);
    return false;
}

static OGRGeometryH keep_if(bool whole, OGRGeometryH geometry) {
    if (whole) {
        return geometry;
    }
    OGR_G_DestroyGeometry(geometry);
    return NULL;
}

/* A point, a line or a ring, moved by `shift` along x. */
static OGRGeometryH make_part(const wf_shapes *shapes, size_t index, OGRwkbGeometryType type,
                              double shift) {
    const wf_part *part = &shapes->parts[index];
    const wf_position *at = shapes->positions + part->first;
    OGRGeometryH geometry = part->count <= INT_MAX ? OGR_G_CreateGeometry(type) : NULL;
    if (!geometry) {
        return NULL;
    }
    for (int i = (int)part->count; i-- > 0;) { /* the last one makes room for all */
        OGR_G_SetPoint_2D(geometry, i, at[i].x + shift, at[i].y);
    }
    return keep_if(OGR_G_GetPointCount(geometry) == (int)part->count, geometry);
}

/* The part after a shell's last hole. */
static size_t end_of_polygon(const wf_shapes *shapes, size_t shell) {
    size_t end = shell + 1;
    while (end < shapes->part_count && shapes->parts[end].kind == WF_PART_HOLE) {
        end++;
    }
    return end;
}

static OGRGeometryH make_polygon(const wf_shapes *shapes, size_t shell, double shift) {
    OGRGeometryH polygon = OGR_G_CreateGeometry(wkbPolygon);
    bool whole = polygon != NULL;
    for (size_t i = shell, end = end_of_polygon(shapes, shell); whole && i < end; i++) {
        whole = adopt(polygon, make_part(shapes, i, wkbLinearRing, shift));
    }
    return keep_if(whole, polygon);
}

OGRGeometryH wf_make_geometry(const wf_shapes *shapes, wf_geometry_type type) {
    if (type == WF_POINT || type == WF_LINE_STRING) {
        return make_part(shapes, 0, wf_ogr_type(type), 0);
    }
    OGRGeometryH collection = OGR_G_CreateGeometry(wf_ogr_type(type));
    bool whole = collection != NULL;
    for (size_t i = 0; whole && i < shapes->part_count; i = end_of_polygon(shapes, i)) {
        whole =
            adopt(collection, type == WF_MULTI_POLYGON ? make_polygon(shapes, i, 0)
                                                       : make_part(shapes, i, wkbLineString, 0));
    }
    return keep_if(whole, collection);
}

/* ---- The antimeridian ---- */

static OGRGeometryH make_globe(void) {
    static const wf_position corners[] = {
        {-180, -90}, {180, -90}, {180, 90}, {-180, 90}, {-180, -90}};
    static const wf_part ring = {WF_PART_SHELL, .count = sizeof corners / sizeof *corners};
    return make_polygon(&(wf_shapes){corners, &ring, .part_count = 1}, 0, 0);
}

static bool is_polygon(OGRGeometryH geometry) {
    return OGR_G_GetGeometryType(geometry) == wkbPolygon;
}

/* Copies the polygons of an overlay's result, in which there may also be lines and points. */
static bool gather_polygons(OGRGeometryH pieces, OGRGeometryH result) {
    if (is_polygon(result)) {
        return OGR_G_IsEmpty(result) || !OGR_G_AddGeometry(pieces, result);
    }
    bool gathered = true;
    for (int i = 0; gathered && i < OGR_G_GetGeometryCount(result); i++) {
        OGRGeometryH member = OGR_G_GetGeometryRef(result, i);
        gathered = !is_polygon(member) || !OGR_G_AddGeometry(pieces, member);
    }
    return gathered;
}

/* Adds what lies on the globe of a polygon, and takes that over. */
static bool add_piece(OGRGeometryH pieces, OGRGeometryH polygon, OGRGeometryH globe) {
    if (!polygon) {
        return false;
    }
    OGREnvelope box;
    OGR_G_GetEnvelope(polygon, &box);
    if (box.MinX >= -180 && box.MaxX <= 180) {
        return adopt(pieces, polygon);
    }
    bool added = true;
    if (box.MinX < 180 && box.MaxX > -180) {
        OGRGeometryH common = OGR_G_Intersection(polygon, globe);
        added = common && gather_polygons(pieces, common);
        OGR_G_DestroyGeometry(common);
    }
    OGR_G_DestroyGeometry(polygon);
    return added;
}

static OGRGeometryH cut_into_pieces(const wf_shapes *polygons) {
    OGRGeometryH pieces = OGR_G_CreateGeometry(wkbMultiPolygon);
    OGRGeometryH globe = make_globe();
    bool whole = pieces && globe;
    for (size_t i = 0; whole && i < polygons->part_count; i = end_of_polygon(polygons, i)) {
        for (int turn = -1; whole && turn <= 1; turn++) {
            whole = add_piece(pieces, make_polygon(polygons, i, 360 * turn), globe);
        }
    }
    OGR_G_DestroyGeometry(globe);
    return keep_if(whole, pieces);
}

static bool hand_over_polygon(OGRGeometryH polygon, wf_ring_maker *make_ring, void *context) {
    for (int i = 0; i < OGR_G_GetGeometryCount(polygon); i++) {
        OGRGeometryH ring = OGR_G_GetGeometryRef(polygon, i);
        wf_position *at = make_ring(context, i == 0 ? WF_PART_SHELL : WF_PART_HOLE,
                                    (size_t)OGR_G_GetPointCount(ring));
        if (!at) {
            return false;
        }
        OGR_G_GetPoints(ring, &at->x, sizeof *at, &at->y, sizeof *at, NULL, 0);
    }
    return true;
}

wf_status wf_gdal_cut_polygons(const wf_shapes *polygons, bool merge, wf_ring_maker *make_ring,
                               void *context, wf_error *error) {
    wf_enter_gdal();
    OGRGeometryH pieces = cut_into_pieces(polygons);
    if (pieces && merge) {
        OGRGeometryH merged = OGR_G_ForceToMultiPolygon(OGR_G_UnionCascaded(pieces));
        OGR_G_DestroyGeometry(pieces);
        pieces = merged;
    }
    wf_status status = pieces ? WF_OK : wf_gdal_error("cut an area at the antimeridian", error);
    for (int i = 0; !status && i < OGR_G_GetGeometryCount(pieces); i++) {
        if (!hand_over_polygon(OGR_G_GetGeometryRef(pieces, i), make_ring, context)) {
            status = wf_no_memory(error);
        }
    }
    OGR_G_DestroyGeometry(pieces);
    return wf_leave_gdal(status);
}
