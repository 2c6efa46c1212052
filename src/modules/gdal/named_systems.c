/* Coordinate systems as a program names them. GDAL's own reader of such texts would also take one
 * for the name of a file or for an address. */
#include "modules/gdal/parts.h"

#include <cpl_string.h>
#include <string.h>

static const char word_characters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

/* Such as "ESRI:54009" or "OGC:CRS84". */
static OGRErr import_code(OGRSpatialReferenceH system, const char *text, int authority_length) {
    const char *code = text + authority_length + 1;
    if (code[strspn(code, word_characters)]) {
        return OGRERR_CORRUPT_DATA;
    }
    return OSRSetFromUserInput(
        system, CPLSPrintf("urn:ogc:def:crs:%.*s::%.32s", authority_length, text, code));
}

static OGRErr import_text(OGRSpatialReferenceH system, const char *text) {
    enum { LONGEST_AUTHORITY = 16 };
    text += strspn(text, " \t\r\n");
    size_t word = strspn(text, word_characters);
    if (STARTS_WITH_CI(text, "urn:ogc:def:crs:")) {
        return OSRSetFromUserInput(system, text);
    }
    if (text[word] == ':' && word <= LONGEST_AUTHORITY) {
        return import_code(system, text, (int)word);
    }
    if (*text == '+') {
        return OSRImportFromProj4(system, text);
    }
    char *rest = (char *)text;
    return OSRImportFromWkt(system, &rest);
}

wf_status wf_gdal_read_crs(const char *text, const wf_gis_visitor *visitor, wf_error *error) {
    wf_enter_gdal();
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    wf_status status = WF_OK;
    if (import_text(system, text)) {
        status = wf_fail(error, WF_INVALID,
                         "'%.60s' is no coordinate system that GDAL knows; give WKT, a PROJ string "
                         "or a code such as EPSG:4326",
                         text);
    } else {
        status = wf_visit_crs(system, visitor);
    }
    OSRDestroySpatialReference(system);
    return wf_leave_gdal(status);
}
