/* The module's table, and the limits within which GDAL works: a few drivers, and no network. */
#include "modules/gdal/parts.h"

#include "base/platform/threads.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <string.h>

/* A build of GDAL may lack any of its drivers. */
// clang-format off
#define DRIVERS(EACH) \
    EACH(GDALRegister_GTiff) \
    EACH(GDALRegister_HFA) \
    EACH(GDALRegister_netCDF) \
    EACH(GDALRegister_VRT) \
    EACH(GDALRegister_AAIGrid) \
    EACH(GDALRegister_PNG) \
    EACH(GDALRegister_JPEG) \
    EACH(GDALRegister_MEM) \
    EACH(RegisterOGRGeoJSON) \
    EACH(RegisterOGRGeoPackage) \
    EACH(RegisterOGRShape)
// clang-format on
#define DECLARE(name) __attribute__((weak)) void name(void);
#define LIST(name) name,

DRIVERS(DECLARE)

/* JPEG serves only the tiles of a GeoPackage, and MEM only cells in memory. */
const char *const wf_gdal_drivers[] = {"GTiff",   "HFA",  "netCDF",         "VRT", "AAIGrid", "PNG",
                                       "GeoJSON", "GPKG", "ESRI Shapefile", NULL};

static void register_drivers(void) {
    void (*const registrars[])(void) = {DRIVERS(LIST)};
    for (size_t i = 0; i < sizeof registrars / sizeof *registrars; i++) {
        if (registrars[i]) {
            registrars[i]();
        }
    }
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

/* PROJ's switch is one for the whole process, so it is put back when the last thread leaves. */
static void keep_proj_offline(int change) {
    static wf_mutex lock = WF_MUTEX_INITIALIZER;
    static int inside;
    static bool was_online;
    wf_mutex_lock(&lock);
    was_online = inside ? was_online : OSRGetPROJEnableNetwork();
    inside += change;
    if (was_online) {
        OSRSetPROJEnableNetwork(!inside);
    }
    wf_mutex_unlock(&lock);
}

static const char *const settings[][2] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    /* Companions are then found only under the names that wf_vet_raster looks at. */
    {"GDAL_DISABLE_READDIR_ON_OPEN", "TRUE"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"GDAL_PAM_ENABLED", "YES"},
};

void wf_enter_gdal(void) {
    static wf_once once = WF_ONCE_INITIALIZER;
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLHTTPPushFetchCallback(refuse_to_fetch, NULL);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        CPLSetThreadLocalConfigOption(settings[i][0], settings[i][1]);
    }
    keep_proj_offline(1);
    wf_call_once(&once, register_drivers);
    CPLErrorReset();
}

wf_status wf_leave_gdal(wf_status status) {
    keep_proj_offline(-1);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        CPLSetThreadLocalConfigOption(settings[i][0], NULL);
    }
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

__attribute__((visibility("default"))) const wf_gdal wf_gdal_module = {
    .version = WF_VERSION,
    .holds_raster = wf_gdal_holds_raster,
    .read_raster = wf_gdal_read_raster,
    .warp = wf_gdal_warp,
    .read_features = wf_gdal_read_features,
    .read_prj = wf_gdal_read_prj,
    .read_crs = wf_gdal_read_crs,
    .writers = &wf_module_writers,
    .same_crs = wf_gdal_same_crs,
    .open_projection = wf_gdal_open_projection,
    .project = wf_gdal_project,
    .close_projection = wf_gdal_close_projection,
};
