/* The module's table, and the opening of files: local ones only, with a short list of drivers. */
#include "io/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <gdal_frmts.h>
#include <pthread.h>
#include <string.h>

/* GDAL declares these only in a C++ header. */
void RegisterOGRGeoJSON(void);
void RegisterOGRGeoPackage(void);
void RegisterOGRShape(void);

static const char *const drivers[] = {"GTiff",          "HFA", "GRASSASCIIGrid", "GeoJSON", "GPKG",
                                      "ESRI Shapefile", NULL};

/* GDAL opens the companions of a file, such as its mask, with any driver that is registered. */
static void register_drivers(void) {
    GDALRegister_GTiff();
    GDALRegister_HFA();
    GDALRegister_GRASSASCIIGrid();
    RegisterOGRGeoJSON();
    RegisterOGRGeoPackage();
    RegisterOGRShape();
}

/* A GeoJSON file, for one, may give its coordinate system as an address. */
static CPLHTTPResult *refuse_to_fetch(const char *address, CSLConstList options,
                                      GDALProgressFunc progress, void *progress_context,
                                      CPLHTTPFetchWriteFunc write, void *write_context,
                                      void *context) {
    (void)address, (void)options, (void)progress, (void)progress_context;
    (void)write, (void)write_context, (void)context;
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("only local files are read");
    return result;
}

static const char only_remote_file[] = "CPL_VSIL_CURL_ALLOWED_FILENAME";

void wf_enter_gdal(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLHTTPPushFetchCallback(refuse_to_fetch, NULL);
    CPLSetThreadLocalConfigOption(only_remote_file, "none");
    pthread_once(&once, register_drivers);
    CPLErrorReset();
}

wf_status wf_leave_gdal(wf_status status) {
    CPLSetThreadLocalConfigOption(only_remote_file, NULL);
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
    return status;
}

wf_status wf_gdal_error(const char *doing, wf_error *error) {
    const char *cause = CPLGetLastErrorMsg();
    return wf_fail(error, CPLGetLastErrorNo() == CPLE_OutOfMemory ? WF_NO_MEMORY : WF_INVALID,
                   "GDAL cannot %s%s%s", doing, *cause ? ": " : "", cause);
}

void wf_name_scratch(wf_scratch *scratch) {
    (void)snprintf(scratch->path, sizeof scratch->path, "/vsimem/wayfield%p/file", (void *)scratch);
}

void wf_remove_scratch(const wf_scratch *scratch) {
    VSIRmdirRecursive(CPLGetPath(scratch->path));
}

wf_status wf_with_dataset(wf_gis_file file, unsigned kind, wf_gdal_reader *read,
                          const wf_gis_visitor *visitor, wf_error *error) {
    wf_enter_gdal();
    wf_scratch scratch;
    wf_name_scratch(&scratch);
    if (!file.path) {
        VSIFCloseL(VSIFileFromMemBuffer(scratch.path, (GByte *)file.bytes, file.size, false));
    }
    const char *path = file.path ? file.path : scratch.path;
    GDALDatasetH dataset =
        GDALOpenEx(path, kind | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, drivers, NULL, NULL);
    wf_status status = dataset ? read(dataset, visitor, error) : wf_gdal_error("open it", error);
    if (dataset) {
        GDALClose(dataset);
    }
    wf_remove_scratch(&scratch);
    return wf_leave_gdal(status);
}

__attribute__((visibility("default"))) const wf_gdal wf_gdal_module = {
    .version = WF_VERSION,
    .read_raster = wf_gdal_read_raster,
    .read_points = wf_gdal_read_points,
    .read_prj = wf_gdal_read_prj,
    .write_geotiff = wf_gdal_write_geotiff,
    .same_crs = wf_gdal_same_crs,
    .open_projection = wf_gdal_open_projection,
    .project = wf_gdal_project,
    .close_projection = wf_gdal_close_projection,
};
