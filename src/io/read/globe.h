/* Rasters that go all the way round the globe. */
#ifndef WF_IO_READ_GLOBE_H
#define WF_IO_READ_GLOBE_H

#include "io/read/loading.h"

/* Measures the rows of a grid that has a frame, and makes WF_WRAP_AUTO into WF_WRAP_X if they do.
 */
wf_status wf_settle_wrap(wf_loading *loading, wf_wrap *wrap);

#endif
