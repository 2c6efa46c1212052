/* Tables in the encoding that their user names. Nothing is detected. */
#include "io/text/source.h"

#include "base/memory.h"
#include "base/platform/io/charset.h"

#include <string.h>

static wf_status convert(wf_source *source, wf_charset *charset, const char *encoding,
                         wf_error *error) {
    char *text = wf_reallocate(NULL, WF_MOST_UTF8_GROWTH * source->size + WF_PADDING, 1);
    if (!text) {
        return wf_no_memory(error);
    }
    size_t size = 0;
    size_t sound = wf_charset_to_utf8(charset, source->bytes, source->size, text, &size);
    if (sound < source->size) {
        wf_free(text);
        return wf_fail(error, WF_INVALID,
                       "byte %zu is not text in %s; --encoding FILE=NAME holds for one file alone",
                       sound + 1, wf_quoted(encoding).text);
    }
    memset(text + size, 0, WF_PADDING);
    wf_free(source->bytes);
    *source = (wf_source){.path = source->path,
                          .bytes = text,
                          .size = size,
                          .choices = source->choices,
                          .encoding = encoding};
    return WF_OK;
}

static wf_status convert_from(wf_source *source, const char *encoding, wf_error *error) {
    wf_charset *charset = NULL;
    wf_status status = wf_charset_open(encoding, &charset);
    if (status == WF_INVALID) {
        return wf_fail(error, WF_INVALID,
                       "--encoding takes a name such as windows-1252 or utf-16, not %s",
                       wf_quoted(encoding).text);
    }
    if (status) {
        return wf_system_error(error);
    }
    status = wf_refuse_unsupported(source, error);
    if (!status) {
        status = convert(source, charset, encoding, error);
    }
    wf_charset_close(charset);
    return status;
}

wf_status wf_source_as_table(wf_source *source, wf_error *error) {
    wf_choice *choice = wf_source_choice(source, WF_CHOICE_ENCODING, NULL);
    if (choice && !source->encoding) {
        choice->used = true;
        WF_TRY(convert_from(source, choice->value, error));
    }
    return wf_source_as_text(source, error);
}
