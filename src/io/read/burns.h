/* Burns: layers of lines and polygons that are laid over a grid's cells, each at its cost. */
#ifndef WF_IO_READ_BURNS_H
#define WF_IO_READ_BURNS_H

#include "io/read/loading.h"

/* Whether one of the options' burns takes its costs from a field. */
bool wf_burns_use_legend(const wf_load_options *options);

/* Lays the burns of `owner`, a dataset whose map has the size of the loading's cells, over those
 * cells. Their files are read only the first time. */
wf_status wf_lay_burns(wf_loading *loading, wf_dataset *owner);

#endif
