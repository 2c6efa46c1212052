/* Converting text to UTF-8. Nothing else in Wayfield depends on an encoding or a locale. */
#ifndef WF_BASE_PLATFORM_IO_CHARSET_H
#define WF_BASE_PLATFORM_IO_CHARSET_H

#include <wayfield/base.h>

/* No encoding turns a byte into more bytes of UTF-8 than this. */
enum { WF_MOST_UTF8_GROWTH = 4 };

typedef struct wf_charset wf_charset;

/* WF_INVALID if no encoding has the name, and WF_IO_ERROR if wf_system_error tells the cause. */
wf_status wf_charset_open(const char *name, wf_charset **charset);
void wf_charset_close(wf_charset *charset);

/* Converts `size` bytes into `out`, which has room for the most growth, and sets `*written`.
 * Returns how many bytes were sound: `size` unless it stopped at a bad one. */
size_t wf_charset_to_utf8(wf_charset *charset, const char *bytes, size_t size, char *out,
                          size_t *written);

#endif
