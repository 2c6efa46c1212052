/* A parallel for, over threads that live as long as their team. */
#ifndef WF_BASE_TEAM_H
#define WF_BASE_TEAM_H

#include <wayfield/base.h>

typedef struct wf_team wf_team;

/* One item of a loop. `worker` is below the team's size, and is 0 on the calling thread. Returning
 * false stops the loop from handing out further items. */
typedef bool wf_task(void *context, size_t index, int worker);

/* `threads` 0 means one for each core. Threads start with the first loop that can use them. NULL
 * when memory runs out. */
wf_team *wf_team_create(int threads);
void wf_team_free(wf_team *team);
int wf_team_size(const wf_team *team);

/* Runs `task` for each index below `count`, handed out in rising order. False if a task stopped. */
bool wf_team_run(wf_team *team, size_t count, wf_task *task, void *context);

#endif
