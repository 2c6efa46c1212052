/* Encodings through iconv. */
#include "base/platform/io/charset.h"

#include <errno.h>
#include <iconv.h>

wf_status wf_charset_open(const char *name, wf_charset **charset) {
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1) {
        return errno == EINVAL ? WF_INVALID : WF_IO_ERROR;
    }
    *charset = (wf_charset *)converter;
    return WF_OK;
}

void wf_charset_close(wf_charset *charset) {
    iconv_close((iconv_t)charset);
}

size_t wf_charset_to_utf8(wf_charset *charset, const char *bytes, size_t size, char *out,
                          size_t *written) {
    char *in = (char *)bytes;
    char *end = out;
    size_t left = size;
    size_t room = WF_MOST_UTF8_GROWTH * size;
    (void)iconv((iconv_t)charset, &in, &left, &end, &room);
    *written = (size_t)(end - out);
    return size - left;
}
