/* GeoPackage, through the GDAL module.
 *
 * SQLite keeps changes in a journal beside a database, and would apply those that are left of an
 * old file to whichever has the name. So they go just before the new one takes its place. */
#include "io/write/formats.h"

#include "io/gis.h"

static wf_status begin_package(wf_feature_file *file, const wf_feature *blank) {
    const wf_gdal *gdal = NULL;
    WF_TRY(wf_load_gdal(&gdal, file->error));
    file->gdal = gdal->writers;
    return file->gdal->open_package(file->features, wf_crs_to_write(file->dataset), blank,
                                    &file->package, file->error);
}

static wf_status put_feature(wf_feature_file *file, const wf_feature *feature) {
    return file->gdal->put_feature(file->package, feature, file->error);
}

static wf_status end_package(wf_feature_file *file, wf_status status) {
    static const wf_sidecar journals[] = {{"-wal", false}, {"-shm", false}, {"-journal", false}};
    if (status) {
        if (file->package) {
            (void)file->gdal->close_package(file->package, NULL, NULL);
        }
        return status;
    }
    WF_TRY(file->gdal->close_package(file->package, file->stream, file->error));
    if (fflush(file->stream) || ferror(file->stream)) {
        return wf_system_error(file->error);
    }
    return wf_remove_sidecars(file->dataset, file->path, journals,
                              sizeof journals / sizeof *journals, file->error);
}

const wf_feature_writer wf_geopackage_features = {WF_IN_OWN_SYSTEM, begin_package, put_feature,
                                                  end_package};
