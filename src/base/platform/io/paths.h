/* The syntax of paths. */
#ifndef WF_BASE_PLATFORM_IO_PATHS_H
#define WF_BASE_PLATFORM_IO_PATHS_H

/* The end of `path`, without its folders. */
const char *wf_base_name(const char *path);

/* A new string: the path of `name` as seen from the folder of `path`. It is never "-", which would
 * mean standard input. NULL when memory runs out. */
char *wf_path_beside(const char *path, const char *name);

#endif
