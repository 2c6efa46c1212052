/* Short texts by the million, gathered so that they do not each take a call of the stream. */
#ifndef WF_IO_WRITE_PIECES_H
#define WF_IO_WRITE_PIECES_H

#include "base/platform/strings.h"
#include "io/text/words.h"

#include <stdio.h>

typedef struct wf_pieces {
    FILE *stream;
    char *end; /* there is always room here for a wf_short_text */
    char buffer[1 << 16];
} wf_pieces;

static inline void wf_begin_pieces(wf_pieces *pieces, FILE *stream) {
    pieces->stream = stream;
    pieces->end = pieces->buffer;
}

/* Call it last, and before anything else writes to the stream. */
static inline void wf_flush_pieces(wf_pieces *pieces) {
    (void)fwrite(pieces->buffer, 1, (size_t)(pieces->end - pieces->buffer), pieces->stream);
    pieces->end = pieces->buffer;
}

/* Takes in what has been put from `pieces->end` up to `end`. */
static inline void wf_end_piece(wf_pieces *pieces, char *end) {
    pieces->end = end;
    if (end > pieces->buffer + sizeof pieces->buffer - sizeof(wf_short_text)) {
        wf_flush_pieces(pieces);
    }
}

/* A text that would fit a wf_short_text. */
static inline void wf_put_piece(wf_pieces *pieces, const char *text) {
    wf_end_piece(pieces, wf_stpcpy(pieces->end, text));
}

static inline void wf_put_number(wf_pieces *pieces, double number, char after) {
    char *end = wf_stpcpy(pieces->end, wf_number_text(number).text);
    *end = after;
    wf_end_piece(pieces, end + 1);
}

#endif
