/* Where the system allows it the new file has no name while it is written, so that even a killed
 * process leaves nothing behind. It is then linked under a temporary name and renamed. */
#include "base/platform/io/replacement.h"

#include "base/memory.h"
#include "base/platform/io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A temporary name holds the process and an address, so only leftovers can be in its way. */
enum { MOST_TRIES = 100 };

enum { NO_DESCRIPTOR = -1, NEW_FILE_MODE = 0666 };

/* Gives the file `nameless` a name, or creates a file if there is none. Returns its descriptor. */
static int take_name(const char *path, int nameless) {
    if (nameless == NO_DESCRIPTOR) {
        return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    }
    char self[32];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", nameless);
    bool linked = linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    return linked ? nameless : NO_DESCRIPTOR;
}

/* The same, under a temporary name beside the target. */
static int take_temporary_name(wf_replacement *file, int nameless) {
    for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".wayfield-%ld-%p-%d", (long)getpid(), (void *)file,
                       attempt);
        char *path = wf_path_beside(file->target, name);
        if (!path) {
            errno = ENOMEM;
            break;
        }
        int descriptor = take_name(path, nameless);
        if (descriptor != NO_DESCRIPTOR) {
            file->temporary = path;
            return descriptor;
        }
        int cause = errno; /* which a caller's allocator may change */
        wf_free(path);
        errno = cause;
        if (cause != EEXIST) {
            break;
        }
    }
    return NO_DESCRIPTOR;
}

static int create_file(wf_replacement *file) {
    int descriptor = NO_DESCRIPTOR;
#ifdef O_TMPFILE
    char *folder = wf_path_beside(file->target, ".");
    if (folder && access("/proc/self/fd", X_OK) == 0) {
        descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, NEW_FILE_MODE);
    }
    wf_free(folder);
#endif
    return descriptor == NO_DESCRIPTOR ? take_temporary_name(file, NO_DESCRIPTOR) : descriptor;
}

bool wf_replacement_open(wf_replacement *file, const char *target, wf_file_info old) {
    bool in_place = old.kind == WF_FILE_SPECIAL;
    file->target = in_place ? NULL : target;
    int descriptor = in_place ? open(target, O_WRONLY | O_CLOEXEC) : create_file(file);
    if (descriptor == NO_DESCRIPTOR) {
        return false;
    }
    file->stream = fdopen(descriptor, "w");
    if (!file->stream) {
        int cause = errno;
        close(descriptor);
        errno = cause;
        return false;
    }
    if (old.kind == WF_FILE_REGULAR) {
        (void)fchmod(descriptor, (mode_t)old.permissions);
    }
    return true;
}

bool wf_replacement_commit(wf_replacement *file) {
    FILE *stream = file->stream;
    if (fflush(stream) != 0 || ferror(stream)) {
        return false;
    }
    bool nameless = file->target && !file->temporary;
    if (nameless && take_temporary_name(file, fileno(stream)) == NO_DESCRIPTOR) {
        return false;
    }
    file->stream = NULL;
    if (fclose(stream) != 0) {
        return false;
    }
    if (file->target && rename(file->temporary, file->target) != 0) {
        return false;
    }
    wf_free(file->temporary);
    file->temporary = NULL;
    return true;
}

void wf_replacement_release(wf_replacement *file) {
    if (file->stream) {
        (void)fclose(file->stream);
    }
    if (file->temporary) {
        unlink(file->temporary);
    }
    wf_free(file->temporary);
}
