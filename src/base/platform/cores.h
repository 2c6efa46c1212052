/* How many threads can run at once. */
#ifndef WF_BASE_PLATFORM_CORES_H
#define WF_BASE_PLATFORM_CORES_H

/* The cores that this process may use, or its container's quota of them if that is less. */
int wf_core_count(void);

/* That quota, rounded up, by the files of Linux's control groups under the folder `root`, which is
 * "" for the system's own. INT_MAX if there is none. */
int wf_core_quota(const char *root);

#endif
