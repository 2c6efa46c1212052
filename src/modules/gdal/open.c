/* Opening a file, and the one of its layers that the user wants. */
#include "modules/gdal/parts.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_api.h>
#include <string.h>

static wf_status open_path(wf_opened *opened, const char *path, unsigned kinds) {
    char **options = NULL;
    if (opened->file->encoding) {
        options = CSLSetNameValue(options, "ENCODING", opened->file->encoding);
    }
    /* xarray gives its coordinates none of the attributes by which GDAL would know them. */
    options = CSLSetNameValue(options, "@IGNORE_XY_AXIS_NAME_CHECKS", "YES");
    opened->dataset = GDALOpenEx(path, kinds | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR,
                                 wf_gdal_drivers, (const char *const *)options, NULL);
    CSLDestroy(options);
    return opened->dataset ? WF_OK : wf_gdal_error("open it", opened->error);
}

/* What GDAL opens for a subdataset, counted from 0; NULL past the last. */
static const char *subdataset(GDALDatasetH dataset, int index) {
    char **items = GDALGetMetadata(dataset, "SUBDATASETS");
    return CSLFetchNameValue(items, CPLSPrintf("SUBDATASET_%d_NAME", index + 1));
}

/* The name of a file's only raster, or of each of several. */
static char **list_rasters(GDALDatasetH dataset) {
    char **names = NULL;
    if (GDALGetRasterCount(dataset) > 0) {
        const char *name =
            GDALGetMetadataItem(GDALGetRasterBand(dataset, 1), "NETCDF_VARNAME", NULL);
        name = name ? name : GDALGetMetadataItem(dataset, "IDENTIFIER", NULL);
        return CSLAddString(names, name ? name : "");
    }
    for (const char *path; (path = subdataset(dataset, CSLCount(names)));) {
        const char *colon = strrchr(path, ':');
        names = CSLAddString(names, colon ? colon + 1 : path);
    }
    return names;
}

/* A GeoPackage may hold plain tables too. */
static bool has_features(OGRLayerH layer) {
    return OGR_L_GetGeomType(layer) != wkbNone;
}

static char **add_layer_names(GDALDatasetH dataset, char **names) {
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        if (has_features(layer)) {
            names = CSLAddString(names, OGR_L_GetName(layer));
        }
    }
    return names;
}

static OGRLayerH layer_of_features(GDALDatasetH dataset, size_t index) {
    size_t passed = 0;
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        if (!has_features(layer)) {
            continue;
        }
        if (passed == index) {
            return layer;
        }
        passed++;
    }
    return NULL;
}

/* GDAL turns a NetCDF variable without a position upside down, as it writes such files itself.
 * Those of other programs are opened again, to keep their rows as stored. */
static wf_status settle_netcdf(wf_opened *opened, const char *path, const char *part,
                               const char *name) {
    static const char bottom_up[] = "GDAL_NETCDF_BOTTOMUP";
    GDALDatasetH first = opened->dataset;
    double transform[6];
    wf_status status = wf_inspect_netcdf(opened, path, name);
    if (status || (!GDALGetGeoTransform(first, transform) && !opened->uneven) ||
        CSLFetchNameValue(GDALGetMetadata(first, NULL), "NC_GLOBAL#GDAL")) {
        return status;
    }
    CPLSetThreadLocalConfigOption(bottom_up, "NO");
    status = open_path(opened, part, GDAL_OF_RASTER);
    CPLSetThreadLocalConfigOption(bottom_up, NULL);
    GDALClose(first);
    return status;
}

static wf_status open_raster(wf_opened *opened, const char *path, int index, const char *name) {
    GDALDatasetH whole = opened->dataset;
    bool netcdf = EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(whole)), "netCDF");
    bool has_parts = GDALGetRasterCount(whole) == 0;
    const char *part = has_parts ? subdataset(whole, index) : path;
    wf_status status = has_parts ? open_path(opened, part, GDAL_OF_RASTER) : WF_OK;
    if (!status && netcdf) {
        status = settle_netcdf(opened, path, part, name);
    }
    if (has_parts) {
        GDALClose(whole);
    }
    return status;
}

static wf_status open_layer(wf_opened *opened, const char *path, unsigned kinds) {
    GDALDatasetH whole = opened->dataset;
    char **names = kinds & GDAL_OF_RASTER ? list_rasters(whole) : NULL;
    size_t rasters = (size_t)CSLCount(names);
    if (kinds & GDAL_OF_VECTOR) {
        names = add_layer_names(whole, names);
    }
    size_t count = (size_t)CSLCount(names);
    if (count == 0) {
        return wf_fail(opened->error, WF_INVALID, "holds no %s",
                       kinds & GDAL_OF_VECTOR ? "features" : "raster");
    }
    size_t index = 0;
    wf_status status = opened->file->choose_layer(opened->file->context, names, count, &index);
    if (!status && index >= rasters) {
        opened->layer = layer_of_features(whole, index - rasters);
    } else if (!status) {
        status = open_raster(opened, path, (int)index, names[index]);
    }
    CSLDestroy(names);
    return status;
}

static wf_status note_companions(const wf_opened *opened) {
    char **paths = opened->file->path ? GDALGetFileList(opened->dataset) : NULL;
    wf_status status = WF_OK;
    for (char **path = paths; !status && path && *path; path++) {
        status = opened->file->note_input(opened->file->context, *path);
    }
    CSLDestroy(paths);
    return status;
}

static wf_status open_and_read(wf_opened *opened, const char *path, unsigned kinds,
                               wf_gdal_reader *reader, void *context) {
    if (kinds & GDAL_OF_RASTER) {
        WF_TRY(wf_vet_raster(opened->file, path, opened->error));
    }
    WF_TRY(open_path(opened, path, kinds));
    WF_TRY(open_layer(opened, path, kinds));
    WF_TRY(reader(opened, context));
    return note_companions(opened);
}

wf_status wf_with_dataset(const wf_gis_file *file, unsigned kinds, wf_gdal_reader *reader,
                          void *context, wf_error *error) {
    wf_enter_gdal();
    wf_scratch scratch;
    wf_name_scratch(&scratch);
    if (!file->path) {
        VSIFCloseL(VSIFileFromMemBuffer(scratch.path, (GByte *)file->bytes, file->size, false));
    }
    const char *path = file->path ? file->path : scratch.path;
    wf_opened opened = {.file = file, .error = error};
    wf_status status = open_and_read(&opened, path, kinds, reader, context);
    if (opened.dataset) {
        GDALClose(opened.dataset);
    }
    wf_remove_scratch(&scratch);
    return wf_leave_gdal(status);
}

static wf_status tell_kind(const wf_opened *opened, void *raster) {
    *(bool *)raster = !opened->layer;
    return WF_OK;
}

wf_status wf_gdal_holds_raster(const wf_gis_file *file, bool *raster, wf_error *error) {
    return wf_with_dataset(file, GDAL_OF_RASTER | GDAL_OF_VECTOR, tell_kind, raster, error);
}
