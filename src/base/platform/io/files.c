/* Files under POSIX. */
#include "base/platform/io/files.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

wf_status wf_system_error(wf_error *error) {
    wf_status status = errno == ENOMEM ? WF_NO_MEMORY : WF_IO_ERROR;
    char buffer[128];
    return wf_fail(error, status, "%s", strerror_r(errno, buffer, sizeof buffer));
}

static wf_file_info info_of(const struct stat *about) {
    wf_file_info info = {.kind = WF_FILE_SPECIAL,
                         .identity = {about->st_dev, about->st_ino},
                         .size = (uint64_t)about->st_size,
                         .permissions = about->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)};
    if (S_ISREG(about->st_mode)) {
        info.kind = WF_FILE_REGULAR;
    } else if (S_ISDIR(about->st_mode)) {
        info.kind = WF_FILE_FOLDER;
    }
    return info;
}

wf_file_info wf_path_info(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) {
        return (wf_file_info){.kind = errno == ENOENT ? WF_FILE_ABSENT : WF_FILE_UNKNOWN};
    }
    return info_of(&about);
}

bool wf_may_write(const char *path) {
    return access(path, W_OK) == 0;
}

bool wf_may_create_in(const char *folder) {
    return access(folder, W_OK | X_OK) == 0;
}

bool wf_remove_file(const char *path) {
    return unlink(path) == 0;
}

bool wf_real_path(const char *path, wf_path_buffer *real) {
    return realpath(path, real->text) != NULL;
}

wf_file wf_standard_input(void) {
    return (wf_file){STDIN_FILENO};
}

bool wf_file_open(const char *path, wf_file *file) {
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return file->descriptor >= 0;
}

void wf_file_close(wf_file file) {
    close(file.descriptor);
}

wf_file_info wf_file_describe(wf_file file) {
    struct stat about;
    if (fstat(file.descriptor, &about) != 0) {
        return (wf_file_info){.kind = WF_FILE_UNKNOWN};
    }
    return info_of(&about);
}

ptrdiff_t wf_file_read(wf_file file, void *bytes, size_t most) {
    return read(file.descriptor, bytes, most);
}

bool wf_file_peek(wf_file file, void *bytes, size_t count) {
    return pread(file.descriptor, bytes, count, 0) == (ssize_t)count;
}

FILE *wf_open_stream(const char *path) {
    return fopen(path, "re");
}
