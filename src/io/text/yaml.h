/* The values of some keys at the top of a YAML document, as text. */
#ifndef WF_IO_TEXT_YAML_H
#define WF_IO_TEXT_YAML_H

#include "io/text/source.h"

enum { WF_MOST_YAML_VALUES = 3 };

/* Start from {key}, in lower case. */
typedef struct wf_yaml_setting {
    const char *key;
    char *values[WF_MOST_YAML_VALUES]; /* the first few */
    size_t count;                      /* of all of them */
    size_t line;                       /* 0 if the key is missing */
} wf_yaml_setting;

/* Reads a source that is ready as text. `what` names such files, for a build without libyaml. Free
 * the settings even after a failure. */
wf_status wf_read_yaml(const wf_source *source, const char *what, wf_yaml_setting *settings,
                       size_t count, wf_error *error);
void wf_yaml_settings_free(wf_yaml_setting *settings, size_t count);

#endif
