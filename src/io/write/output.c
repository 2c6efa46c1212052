/* Output files that take the place of old ones only when they are whole.
 *
 * Where the system allows it the new file has no name while it is written, so that even a killed
 * process leaves nothing behind. It is then linked under a spare name and renamed. */
#include "io/write/output.h"

#include "io/gis.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TRIES = 100 };

struct wf_output {
    FILE *stream;
    char *path;   /* as given */
    char *target; /* with links followed; NULL when writing in place */
    char *spare;  /* the new file's name, once it has one */
};

/* As an output, "-" is a name like any other. */
static wf_status name_output(wf_status status, const char *path, wf_error *error) {
    return wf_name_file(status, strcmp(path, "-") ? path : "./-", error);
}

/* `old->st_mode` is 0 if there is no file yet. `*target` stays NULL for a device or a pipe. */
static wf_status find_target(const wf_dataset *dataset, const char *path, struct stat *old,
                             char **target, wf_error *error) {
    if (stat(path, old)) {
        old->st_mode = 0;
        if (errno != ENOENT || !*path) {
            return wf_system_error(error);
        }
    } else if (dataset && wf_is_input(dataset, (wf_file_identity){old->st_dev, old->st_ino})) {
        return wf_fail(error, WF_INVALID, "is an input of this run; choose another name");
    } else if (S_ISDIR(old->st_mode)) {
        return wf_fail(error, WF_IO_ERROR, "is a folder");
    } else if (access(path, W_OK)) {
        return wf_system_error(error);
    } else if (!S_ISREG(old->st_mode)) {
        return WF_OK;
    }
    char resolved[PATH_MAX];
    *target = wf_join("", 0, old->st_mode && realpath(path, resolved) ? resolved : path);
    return *target ? WF_OK : wf_no_memory(error);
}

/* Gives the nameless `file` a spare name, or creates a file under one if `file` is negative.
 * Returns the file, or -1 and errno. */
static int claim_spare(wf_output *output, int file) {
    char self[32];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", file);
    for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".wayfield-%ld-%p-%d", (long)getpid(), (void *)output,
                       attempt);
        char *spare = wf_path_beside(output->target, name);
        if (!spare) {
            errno = ENOMEM;
            return -1;
        }
        int result = file < 0 ? open(spare, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                              : linkat(AT_FDCWD, self, AT_FDCWD, spare, AT_SYMLINK_FOLLOW);
        if (result >= 0) {
            output->spare = spare;
            return file < 0 ? result : file;
        }
        free(spare);
        if (errno != EEXIST) {
            break;
        }
    }
    return -1;
}

static int create_file(wf_output *output) {
    int file = -1;
#ifdef O_TMPFILE
    char *folder = wf_path_beside(output->target, ".");
    if (folder && !access("/proc/self/fd", X_OK)) {
        file = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    }
    free(folder);
#endif
    return file < 0 ? claim_spare(output, -1) : file;
}

static wf_status open_stream(const wf_dataset *dataset, wf_output *output, wf_error *error) {
    struct stat old;
    wf_status status = find_target(dataset, output->path, &old, &output->target, error);
    if (status) {
        return status;
    }
    int file = output->target ? create_file(output) : open(output->path, O_WRONLY | O_CLOEXEC);
    output->stream = file < 0 ? NULL : fdopen(file, "w");
    if (!output->stream) {
        status = wf_system_error(error);
        if (file >= 0) {
            close(file);
        }
    } else if (S_ISREG(old.st_mode)) {
        (void)fchmod(file, old.st_mode & 0777);
    }
    return status;
}

wf_status wf_output_open(const wf_dataset *dataset, const char *path, wf_output **output,
                         wf_error *error) {
    wf_output *made = calloc(1, sizeof *made);
    wf_status status = made && (made->path = wf_join("", 0, path))
                           ? open_stream(dataset, made, error)
                           : wf_no_memory(error);
    if (status) {
        wf_output_discard(made);
    }
    *output = status ? NULL : made;
    return name_output(status, path, error);
}

FILE *wf_output_stream(const wf_output *output) {
    return output->stream;
}

void wf_output_discard(wf_output *output) {
    if (!output) {
        return;
    }
    if (output->stream) {
        (void)fclose(output->stream);
    }
    if (output->spare) {
        unlink(output->spare);
    }
    free(output->path);
    free(output->target);
    free(output->spare);
    free(output);
}

static bool put_in_place(wf_output *output) {
    FILE *stream = output->stream;
    if (fflush(stream) || ferror(stream) ||
        (output->target && !output->spare && claim_spare(output, fileno(stream)) < 0)) {
        return false;
    }
    output->stream = NULL;
    if (fclose(stream) || (output->target && rename(output->spare, output->target))) {
        return false;
    }
    free(output->spare);
    output->spare = NULL;
    return true;
}

wf_status wf_end_output(wf_output *output, wf_status status, wf_error *error) {
    status = status || put_in_place(output) ? status : wf_system_error(error);
    name_output(status, output->path, error);
    wf_output_discard(output);
    return status;
}

wf_status wf_output_commit(wf_output *output, wf_error *error) {
    return wf_end_output(output, WF_OK, error);
}

/* ---- Formats by ending ---- */

static wf_status find_ending(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                             wf_ending *ending, wf_error *error) {
    bool grid = wf_map_describe(dataset->map).kind == WF_GRID;
    bool placed = grid || wf_graph_positions(dataset->map);
    const char *wanted = placed ? ".csv or .geojson" : ".csv, as the nodes have no coordinates";
    if (kind == WF_OUTPUT_RASTER) {
        wanted = grid ? ".npy, .csv or .tif" : ".npy or .csv";
    }
    const wf_gdal *gdal = NULL;
    if (wf_ends_with(path, ".csv")) {
        *ending = WF_CSV;
    } else if (kind == WF_OUTPUT_RASTER && wf_ends_with(path, ".npy")) {
        *ending = WF_NPY;
    } else if (kind == WF_OUTPUT_RASTER && grid &&
               (wf_ends_with(path, ".tif") || wf_ends_with(path, ".tiff"))) {
        *ending = WF_GEOTIFF;
        return wf_load_gdal(&gdal, error);
    } else if (kind == WF_OUTPUT_FEATURES && placed &&
               (wf_ends_with(path, ".geojson") || wf_ends_with(path, ".json"))) {
        *ending = WF_GEOJSON;
    } else {
        return wf_fail(error, WF_INVALID, "the name must end in %s", wanted);
    }
    return WF_OK;
}

wf_status wf_begin_output(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                          wf_ending *ending, wf_output **output, wf_error *error) {
    wf_status status = name_output(find_ending(dataset, path, kind, ending, error), path, error);
    return status ? status : wf_output_open(dataset, path, output, error);
}

wf_status wf_output_check(const wf_dataset *dataset, const char *path, wf_output_kind kind,
                          wf_error *error) {
    wf_ending ending = WF_CSV;
    struct stat old;
    char *target = NULL;
    wf_status status =
        kind == WF_OUTPUT_ANY ? WF_OK : find_ending(dataset, path, kind, &ending, error);
    status = status ? status : find_target(dataset, path, &old, &target, error);
    if (target) {
        char *folder = wf_path_beside(target, ".");
        if (!folder || access(folder, W_OK | X_OK)) {
            status = folder ? wf_system_error(error) : wf_no_memory(error);
        }
        free(folder);
        free(target);
    }
    return name_output(status, path, error);
}
