/* Rows of cells as text, which several formats hold. */
#ifndef WF_IO_READ_GRIDS_TEXT_H
#define WF_IO_READ_GRIDS_TEXT_H

#include "io/read/grids/cells.h"

/* Reads the rest of the source as rows of cells, with this separator or else a character each.
 * Only if `bare` are there certainly no headings or labels among them. */
wf_status wf_read_matrix(wf_loading *loading, char separator, bool bare);
wf_status wf_read_characters(wf_loading *loading, size_t last_width);

/* Refuses a row of another width than the first. */
wf_status wf_refuse_width(const wf_loading *loading, size_t count, size_t width);

/* Says which lines were passed over, if any. */
void wf_note_title(wf_loading *loading, size_t last_line);

/* Reads "height H", "width W" and "map", then the rows, which it packs into `*rows` in place. */
wf_status wf_read_movingai_block(wf_source *source, wf_array *rows, wf_error *error);

/* Reads the next line, which must be a `key` and a whole number. */
wf_status wf_read_count_line(wf_source *source, const char *key, size_t *value, wf_error *error);

#endif
