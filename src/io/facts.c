/* What was understood of a dataset's files, in words for its user. */
#include "io/dataset.h"

#include <stdarg.h>
#include <string.h>

/* Text from a file may be cut in mid-character or be no UTF-8 at all, which JSON cannot carry. */
static void keep_printable(char *text) {
    bool utf8 = wf_is_utf8(text);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || (!utf8 && !wf_is_ascii(*text))) {
            *text = '?';
        }
    }
}

void wf_note(wf_dataset *dataset, const char *name, const char *format, ...) {
    size_t index = 0;
    while (index < dataset->fact_count && strcmp(dataset->facts[index].name, name) != 0) {
        index++;
    }
    if (index == WF_MOST_FACTS) {
        return;
    }
    if (index == dataset->fact_count) {
        dataset->fact_count++;
    }
    char *value = dataset->fact_values[index];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, WF_FACT_SIZE, format, arguments);
    va_end(arguments);
    keep_printable(value);
    dataset->facts[index] = (wf_fact){name, value};
}

void wf_note_reading(wf_dataset *dataset, const char *format, ...) {
    char choice[WF_FACT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(choice, sizeof choice, format, arguments);
    va_end(arguments);
    if (!strstr(dataset->reading, choice)) {
        size_t used = strlen(dataset->reading);
        (void)snprintf(dataset->reading + used, WF_READING_SIZE - used, "%s%s", used ? "; " : "",
                       choice);
        keep_printable(dataset->reading);
    }
}
