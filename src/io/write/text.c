/* Users' text in tables and in JSON. */
#include "io/write/output.h"

#include <string.h>

static bool needs_quotes(const char *text) {
    return strpbrk(text, ",;|\t\"\r\n") != NULL;
}

bool wf_is_plain_csv_text(const char *text) {
    return !needs_quotes(text) && !wf_is_formula(text);
}

void wf_put_csv_text(FILE *stream, const char *text) {
    bool quoted = needs_quotes(text);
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
