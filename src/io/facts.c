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

__attribute__((format(printf, 4, 0))) static void
note(wf_dataset *dataset, const char *name, bool adds, const char *format, va_list arguments) {
    size_t index = 0;
    while (index < dataset->fact_count && strcmp(dataset->facts[index].name, name) != 0) {
        index++;
    }
    if (index == WF_MOST_FACTS) {
        return;
    }
    char *value = dataset->fact_values[index];
    size_t used = 0;
    if (index == dataset->fact_count) {
        dataset->fact_count++;
    } else if (adds) {
        used = strlen(value);
        (void)snprintf(value + used, WF_FACT_SIZE - used, "; ");
        used = strlen(value);
    }
    (void)vsnprintf(value + used, WF_FACT_SIZE - used, format, arguments);
    keep_printable(value);
    dataset->facts[index] = (wf_fact){name, value};
}

void wf_note(wf_dataset *dataset, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(dataset, name, false, format, arguments);
    va_end(arguments);
}

void wf_note_more(wf_dataset *dataset, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(dataset, name, true, format, arguments);
    va_end(arguments);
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
