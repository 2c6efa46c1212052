/* The files that GDAL, QGIS and ArcGIS keep beside a GeoTIFF: overviews, statistics, a mask, a
 * table of attributes and a world file. They would be believed of whichever file has the name. */
#include "io/write/output.h"

#include <string.h>

static const char statistics[] = ".aux.xml";

/* Takes over `path`, which is NULL without memory. */
static wf_status remove_file(const wf_dataset *dataset, char *path, wf_error *error) {
    if (!path) {
        return wf_no_memory(error);
    }
    wf_file_info file = wf_path_info(path);
    bool stale = file.kind == WF_FILE_REGULAR && !wf_is_input(dataset, file.identity);
    wf_status status = WF_OK;
    if (stale && !wf_remove_file(path)) {
        status = wf_name_file(wf_system_error(error), path, error);
    }
    wf_free(path);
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
    wf_free(name);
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
    wf_path_buffer target;
    if (!status && wf_real_path(path, &target)) {
        status = remove_sidecars(dataset, target.text, error);
    }
    if (status || !beside) {
        wf_output_discard(beside);
        return status;
    }
    return wf_output_commit(beside, error);
}
