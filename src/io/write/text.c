/* Users' text in tables and in JSON. */
#include "io/write/output.h"

#include <string.h>

void wf_put_csv_text(FILE *stream, const char *text) {
    bool quoted = strpbrk(text, ",;|\t\"\r\n") != NULL;
    fputs(quoted ? "\"" : "", stream);
    fputs(wf_is_formula(text) ? "'" : "", stream);
    for (; *text; text++) {
        if (*text == '"') {
            putc('"', stream);
        }
        putc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

void wf_put_json_text(FILE *stream, const char *text) {
    putc('"', stream);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') {
            fprintf(stream, "\\u%04x", (unsigned)*text);
        } else {
            putc(*text, stream);
        }
    }
    putc('"', stream);
}
