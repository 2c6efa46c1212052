/* Tables in the encoding that their user names. Nothing is detected. */
#include "io/text/source.h"

#include "base/memory.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

/* No encoding turns a byte into more bytes of UTF-8 than this. */
enum { MOST_GROWTH = 4 };

static wf_status convert(wf_source *source, iconv_t converter, const char *encoding,
                         wf_error *error) {
    size_t room = MOST_GROWTH * source->size;
    char *text = malloc(room + WF_PADDING);
    if (!text) {
        return wf_no_memory(error);
    }
    char *in = source->bytes;
    char *out = text;
    size_t left = source->size;
    if (iconv(converter, &in, &left, &out, &room) == (size_t)-1) {
        free(text);
        return wf_fail(error, WF_INVALID,
                       "byte %zu is not text in %s; --encoding FILE=NAME holds for one file alone",
                       source->size - left + 1, wf_quoted(encoding).text);
    }
    memset(out, 0, WF_PADDING);
    free(source->bytes);
    *source = (wf_source){.path = source->path,
                          .bytes = text,
                          .size = (size_t)(out - text),
                          .choices = source->choices,
                          .encoding = encoding};
    return WF_OK;
}

wf_status wf_source_as_table(wf_source *source, wf_error *error) {
    wf_choice *choice = wf_next_choice(source->choices, WF_CHOICE_ENCODING, source->path, NULL);
    if (choice && !source->encoding) {
        choice->used = true;
        iconv_t converter = iconv_open("UTF-8", choice->value);
        if ((intptr_t)converter == -1) {
            return errno == EINVAL ? wf_fail(error, WF_INVALID,
                                             "--encoding takes a name such as windows-1252 or "
                                             "utf-16, not %s",
                                             wf_quoted(choice->value).text)
                                   : wf_system_error(error);
        }
        wf_status status = wf_refuse_foreign(source, error);
        if (!status) {
            status = convert(source, converter, choice->value, error);
        }
        iconv_close(converter);
        if (status) {
            return status;
        }
    }
    return wf_source_as_text(source, error);
}
