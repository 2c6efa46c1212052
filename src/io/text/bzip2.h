/* Sources that are packed with bzip2, as OpenStreetMap's XML often is. */
#ifndef WF_IO_TEXT_BZIP2_H
#define WF_IO_TEXT_BZIP2_H

#include "io/text/source.h"

bool wf_is_bzip2(const wf_source *source);

/* Unpacks up to `most` bytes into another source, which is to be closed even after a failure. */
wf_status wf_bzip2_start(const wf_source *packed, size_t most, wf_source *plain, wf_error *error);

/* Replaces a source's bytes with what they unpack to, within WF_MAX_STREAM. */
wf_status wf_bzip2_unpack(wf_source *source, wf_error *error);

#endif
