/* The files that GDAL, QGIS and ArcGIS keep beside a GeoTIFF: overviews, statistics, a mask, a
 * table of attributes and a world file. They would be believed of whichever file has the name. */
#include "io/write/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char statistics[] = ".aux.xml";

/* Takes over `path`, which is NULL without memory. */
static wf_status remove_file(const wf_dataset *dataset, char *path, wf_error *error) {
    struct stat about;
    wf_status status = path ? WF_OK : wf_no_memory(error);
    if (!status && !stat(path, &about) && S_ISREG(about.st_mode) &&
        !wf_is_input(dataset, (wf_file_identity){about.st_dev, about.st_ino}) && unlink(path)) {
        status = wf_name_file(wf_system_error(error), path, error);
    }
    free(path);
    return status;
}

static wf_status remove_sidecars(const wf_dataset *dataset, const char *path, wf_error *error) {
    static const char *const after[] = {statistics, ".ovr", ".ovr.aux.xml", ".msk",
                                        ".msk.ovr", ".aux", ".vat.dbf",     ".vat.cpg"};
    static const char *const instead[] = {".tfw", ".tifw"};
    wf_status status = WF_OK;
    for (size_t i = 0; !status && i < sizeof after / sizeof *after; i++) {
        status = remove_file(dataset, wf_join(path, strlen(path), after[i]), error);
    }
    for (size_t i = 0; !status && i < sizeof instead / sizeof *instead; i++) {
        status = remove_file(dataset, wf_path_with_ending(path, instead[i]), error);
    }
    return status;
}

static wf_status write_sidecar(const wf_dataset *dataset, const char *path, const char *text,
                               wf_output **output, wf_error *error) {
    char *name = wf_join(path, strlen(path), statistics);
    wf_status status = name ? wf_output_open(dataset, name, output, error) : wf_no_memory(error);
    free(name);
    if (!status) {
        FILE *stream = wf_output_stream(*output);
        status = fputs(text, stream) < 0 || fflush(stream) ? wf_system_error(error) : WF_OK;
    }
    return status;
}

wf_status wf_end_geotiff(const wf_dataset *dataset, const char *path, wf_output *output,
                         const char *sidecar, wf_status status, wf_error *error) {
    wf_output *beside = NULL;
    if (!status && sidecar) {
        status = write_sidecar(dataset, path, sidecar, &beside, error);
    }
    status = wf_end_output(output, status, error);
    status = status ? status : remove_sidecars(dataset, path, error);
    /* Through a link, the file has two names. */
    char *target = status ? NULL : realpath(path, NULL);
    status = target ? remove_sidecars(dataset, target, error) : status;
    free(target);
    if (status || !beside) {
        wf_output_discard(beside);
        return status;
    }
    return wf_output_commit(beside, error);
}
