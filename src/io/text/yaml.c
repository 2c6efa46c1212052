/* Settings from libyaml's events. */
#include "io/text/yaml.h"

#include <string.h>

void wf_yaml_settings_free(wf_yaml_setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t value = 0; value < WF_MOST_YAML_VALUES; value++) {
            wf_free(settings[i].values[value]);
        }
    }
}

#if WF_HAVE_YAML
#include <yaml.h>

/* Far beyond any file of settings. They bound the work that a hostile one can make. */
enum { MOST_YAML_BYTES = 1 << 20, MOST_DEPTH = 32 };

typedef struct document {
    wf_yaml_setting *settings;
    size_t count;
    wf_yaml_setting *present; /* whose value is being read; NULL for a key of no interest */
    int depth;
    bool in_value;
    wf_error *error;
} document;

static wf_status take_key(document *yaml, const char *text, size_t line) {
    yaml->present = NULL;
    for (size_t i = 0; i < yaml->count; i++) {
        wf_yaml_setting *setting = &yaml->settings[i];
        if (!wf_is_one_of(text, setting->key)) {
            continue;
        }
        if (setting->line) {
            return wf_fail(yaml->error, WF_INVALID, "line %zu: '%s' is given twice", line, text);
        }
        setting->line = line;
        yaml->present = setting;
    }
    return WF_OK;
}

static wf_status take_value(document *yaml, const char *text) {
    wf_yaml_setting *present = yaml->present;
    if (!present) {
        return WF_OK;
    }
    size_t index = present->count++;
    if (index >= WF_MOST_YAML_VALUES) {
        return WF_OK;
    }
    present->values[index] = wf_copy_text(text);
    return present->values[index] ? WF_OK : wf_no_memory(yaml->error);
}

/* Aliases are not followed, so no document can grow beyond its text. */
static wf_status take_event(document *yaml, const yaml_event_t *event) {
    size_t line = event->start_mark.line + 1;
    wf_status status = WF_OK;
    switch (event->type) {
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        yaml->depth++;
        if (yaml->depth > MOST_DEPTH) {
            return wf_fail(yaml->error, WF_TOO_LARGE, "line %zu: nested too deeply", line);
        }
        return WF_OK;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        yaml->depth--;
        break;
    case YAML_SCALAR_EVENT: {
        const char *text = (const char *)event->data.scalar.value;
        status = yaml->in_value ? take_value(yaml, text) : take_key(yaml, text, line);
        break;
    }
    case YAML_ALIAS_EVENT:
        break;
    default:
        return WF_OK;
    }
    if (yaml->depth == 1) { /* a key or its whole value has ended */
        yaml->in_value = !yaml->in_value;
    }
    return status;
}

static wf_status take_events(document *yaml, yaml_parser_t *parser) {
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            if (!parser->problem) {
                return wf_no_memory(yaml->error);
            }
            return wf_fail(yaml->error, WF_INVALID, "line %zu: bad YAML: %s",
                           parser->problem_mark.line + 1, parser->problem);
        }
        bool last = event.type == YAML_DOCUMENT_END_EVENT || event.type == YAML_STREAM_END_EVENT;
        wf_status status = take_event(yaml, &event);
        yaml_event_delete(&event);
        if (status || last) {
            return status;
        }
    }
}

wf_status wf_read_yaml(const wf_source *source, const char *what, wf_yaml_setting *settings,
                       size_t count, wf_error *error) {
    (void)what;
    if (source->size > MOST_YAML_BYTES) {
        return wf_fail(error, WF_TOO_LARGE, "larger than 1 MiB, the limit for a YAML file");
    }
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return wf_no_memory(error);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)source->next,
                                 strlen(source->next));
    wf_status status = take_events(&(document){settings, count, .error = error}, &parser);
    yaml_parser_delete(&parser);
    return status;
}
#else
wf_status wf_read_yaml(const wf_source *source, const char *what, wf_yaml_setting *settings,
                       size_t count, wf_error *error) {
    (void)source;
    (void)settings;
    (void)count;
    return wf_missing_library(what, "libyaml-dev", error);
}
#endif
