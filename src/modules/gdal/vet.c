/* Looking at what a raster refers to, before GDAL follows it.
 *
 * A VRT can name an address, the raw bytes of any file, or code to run, and so can a VRT that poses
 * as the mask or the overviews of another raster. GDAL opens those with every driver that the
 * process has registered, whatever it was told for the first file. */
#include "modules/gdal/parts.h"

#include "base/platform/io/files.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <string.h>

/* GDAL reads a file as often as it is named, so a few small files could make endless work. */
enum { MOST_DEPTH = 8, MOST_NESTING = 32, MOST_REFERENCES = 200000 };

typedef struct vetting {
    const wf_gis_file *file;
    size_t references;
    wf_error *error;
} vetting;

static wf_status vet_file(vetting *vet, const char *path, int depth);

static wf_status refuse(const vetting *vet, const char *what, const char *text) {
    return wf_fail(vet->error, WF_UNSUPPORTED,
                   "has %s, '%.200s'; a VRT may name only local rasters in formats that Wayfield "
                   "reads, so copy this one with gdal_translate",
                   what, text);
}

static bool is_local_file(const char *path) {
    return !STARTS_WITH_CI(path, "/vsi") && wf_is_file(path);
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it
static wf_status vet_source(vetting *vet, const CPLXMLNode *node, const char *vrt, int depth) {
    const char *name = CPLGetXMLValue(node, NULL, "");
    if (strpbrk(name, ":<{\\") || STARTS_WITH_CI(name, "/vsi")) {
        return refuse(vet, "a source that is no plain file", name);
    }
    bool relative = strtol(CPLGetXMLValue(node, "relativeToVRT", "0"), NULL, 10) != 0;
    /* GDAL follows links to the VRT itself, and so must this. */
    wf_path_buffer real;
    bool resolved = relative && wf_real_path(vrt, &real);
    char *path =
        CPLStrdup(resolved ? CPLProjectRelativeFilename(CPLGetPath(real.text), name) : name);
    wf_status status = WF_OK;
    if (is_local_file(path) && (resolved || !relative)) {
        status = vet->file->note_input(vet->file->context, path);
    } else {
        status = wf_fail(vet->error, WF_INVALID, "its source '%.200s' is missing", path);
    }
    if (!status) {
        status = vet_file(vet, path, depth + 1);
    }
    CPLFree(path);
    return status;
}

/* GDAL takes an attribute for an element of the same name, in any letter case. */
// NOLINTNEXTLINE(misc-no-recursion): MOST_NESTING bounds it
static wf_status vet_nodes(vetting *vet, const CPLXMLNode *node, const char *vrt, int depth,
                           int nesting) {
    wf_status status = nesting > MOST_NESTING ? refuse(vet, "too deep a nesting", "...") : WF_OK;
    for (; node && !status; node = node->psNext) {
        if (node->eType != CXT_Element && node->eType != CXT_Attribute) {
            continue;
        }
        const char *value = CPLGetXMLValue(node, NULL, "");
        if (EQUAL(node->pszValue, "subClass") && !EQUAL(value, "VRTSourcedRasterBand")) {
            status = refuse(vet, "raw bytes, pixel code or a warp", value);
        } else if (EQUAL(node->pszValue, "OpenOptions") || EQUAL(node->pszValue, "ArraySource") ||
                   (EQUAL(node->pszValue, "key") && EQUAL(value, "OVERVIEW_FILE"))) {
            status = refuse(vet, "options for its sources", node->pszValue);
        } else if (EQUAL(node->pszValue, "SourceFilename") ||
                   EQUAL(node->pszValue, "SourceDataset")) {
            status = vet_source(vet, node, vrt, depth);
        } else {
            status = vet_nodes(vet, node->psChild, vrt, depth, nesting + 1);
        }
    }
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it
static wf_status vet_xml(vetting *vet, const char *path, int depth) {
    CPLXMLNode *tree = CPLParseXMLFile(path);
    wf_status status =
        tree ? vet_nodes(vet, tree, path, depth, 0) : wf_gdal_error("read it", vet->error);
    CPLDestroyXMLNode(tree);
    return status;
}

static bool names_overviews(const char *path) {
    GDALDatasetH dataset = GDALOpenEx(path, GDAL_OF_RASTER, wf_gdal_drivers, NULL, NULL);
    bool named = dataset && GDALGetMetadataItem(dataset, "OVERVIEW_FILE", "OVERVIEWS");
    if (dataset) {
        GDALClose(dataset);
    }
    return named;
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it
static wf_status vet_file(vetting *vet, const char *path, int depth) {
    static const char *const companions[] = {".msk", ".MSK", ".ovr", ".OVR"};
    vet->references++;
    if (depth > MOST_DEPTH || vet->references > MOST_REFERENCES) {
        return wf_fail(vet->error, WF_TOO_LARGE,
                       "refers to more than %d rasters, or to rasters more than %d deep",
                       MOST_REFERENCES, MOST_DEPTH);
    }
    GDALDriverH driver =
        GDALIdentifyDriverEx(path, GDAL_OF_RASTER, depth ? NULL : wf_gdal_drivers, NULL);
    const char *format = driver ? GDALGetDriverShortName(driver) : "";
    wf_status status = WF_OK;
    if (depth && CSLFindString((char **)wf_gdal_drivers, format) < 0) {
        status = refuse(vet, "a source in another format", path);
    } else if (EQUAL(format, "VRT")) {
        status = vet_xml(vet, path, depth);
    }
    for (size_t i = 0; !status && i < sizeof companions / sizeof *companions; i++) {
        char *companion = CPLStrdup(CPLSPrintf("%s%s", path, companions[i]));
        status = is_local_file(companion) ? vet_file(vet, companion, depth + 1) : WF_OK;
        CPLFree(companion);
    }
    if (!status && depth && names_overviews(path)) {
        status = refuse(vet, "a source that refers to another file for its overviews", path);
    }
    return status;
}

wf_status wf_vet_raster(const wf_gis_file *file, const char *path, wf_error *error) {
    return vet_file(&(vetting){file, 0, error}, path, 0);
}
