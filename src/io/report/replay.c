/* Answering a file's queries, with the edits that a scenario makes between them. The queries
 * between two edits run as one batch, whose numbers the caller sees as those of the whole file. */
#include <wayfield/io.h>

typedef struct replay {
    const wf_queries *queries;
    const wf_batch_job *job;
    size_t first; /* of the queries now running */
    size_t edits_made;
} replay;

static bool pass_on_route(void *context, size_t index, const wf_route *route) {
    const replay *state = context;
    return state->job->on_route(state->job->context, state->first + index, route);
}

static bool pass_on_progress(void *context, const wf_progress *progress) {
    const replay *state = context;
    wf_progress whole = *progress;
    whole.done += (double)state->first;
    whole.total = (double)state->queries->count;
    return state->job->monitor.report(state->job->monitor.context, &whole);
}

/* The number of the query that the next edit comes before. */
static size_t next_pause(const replay *state) {
    const wf_queries *queries = state->queries;
    if (state->edits_made == queries->edit_count) {
        return queries->count;
    }
    return queries->edits[state->edits_made].before;
}

static wf_status make_due_edits(replay *state, wf_map *source, wf_map *map, wf_error *error) {
    while (next_pause(state) <= state->first) {
        const wf_scenario_edit *edit = &state->queries->edits[state->edits_made++];
        wf_status status = wf_grid_write(source, edit->x, edit->y, &edit->costs, error);
        if (status != WF_OK) {
            return status;
        }
    }
    return wf_grid_follow(map, error);
}

static wf_batch_job next_part(replay *state) {
    const wf_batch_job *whole = state->job;
    size_t first = state->first;
    return (wf_batch_job){
        .starts = state->queries->starts + first,
        .goals = state->queries->goals + first,
        .count = next_pause(state) - first,
        .costs = whole->costs ? whole->costs + first : NULL,
        .statuses = whole->statuses ? whole->statuses + first : NULL,
        .on_route = whole->on_route ? pass_on_route : NULL,
        .context = state,
        .monitor = {whole->monitor.report ? pass_on_progress : NULL, state},
    };
}

wf_status wf_queries_answer(const wf_queries *queries, wf_map *source, wf_map *map, wf_batch *batch,
                            const wf_batch_job *job, const wf_route_options *options,
                            wf_error *error) {
    replay state = {.queries = queries, .job = job};
    while (state.first < queries->count) {
        wf_status status = make_due_edits(&state, source, map, error);
        if (status != WF_OK) {
            return status;
        }
        wf_batch_job part = next_part(&state);
        status = wf_batch_run(batch, &part, options, error);
        if (status != WF_OK) {
            return status;
        }
        state.first += part.count;
    }
    return WF_OK;
}
