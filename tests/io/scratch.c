/* The scratch folder. */
#include "scratch.h"

#include <dirent.h>
#include <unistd.h>

wf_error last_error;
static char folder[] = "/tmp/wayfield-test-XXXXXX";

int enter_scratch(void **state) {
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static size_t visit_files(bool remove) {
    size_t count = 0;
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        count += entry->d_type != DT_DIR;
        if (remove) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    if (listing) {
        closedir(listing);
    }
    return count;
}

int leave_scratch(void **state) {
    (void)state;
    visit_files(true);
    return rmdir(folder);
}

size_t count_files(void) {
    return visit_files(false);
}

const char *write_bytes(const char *name, const void *bytes, size_t size) {
    unlink(name);
    FILE *file = fopen(name, "w");
    assert_true(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
    return name;
}

const char *write_text(const char *name, const char *text) {
    return write_bytes(name, text, strlen(text));
}

size_t read_bytes(const char *name, void *bytes, size_t most) {
    FILE *file = fopen(name, "r");
    size_t size = file ? fread(bytes, 1, most, file) : 0;
    assert_true(file && !fclose(file));
    return size;
}

const char *read_text(const char *name) {
    static char text[4096];
    text[read_bytes(name, text, sizeof text - 1)] = '\0';
    return text;
}

void assert_done(wf_status status) {
    if (status) {
        fail_msg("%s: %s", wf_status_name(status), last_error.text);
    }
}

void assert_refused(wf_status status, const char *name, const char *words) {
    if (!wf_failed(status) || strncmp(last_error.text, name, strlen(name)) != 0 ||
        !strstr(last_error.text, words)) {
        fail_msg("expected \"%s\", got \"%s\"", words, status ? last_error.text : "no error");
    }
}

wf_dataset *load_text(const char *text, const wf_load_options *options) {
    wf_dataset *dataset = NULL;
    assert_done(wf_dataset_load(write_text("map", text), options, &dataset, &last_error));
    return dataset;
}
