/* Replan scripts, read a line at a time so that a program or a person can drive them. */
#include "base/memory.h"
#include "io/nodes/nodes.h"
#include "io/read/legend.h"

#include <math.h>
#include <string.h>
#include <wayfield/streets.h>

/* As in "cost A B 2". */
enum { MOST_WORDS = 4 };

struct wf_script {
    wf_dataset *dataset;
    FILE *stream;
    char *path;
    char *text; /* the present line */
    size_t capacity;
    size_t line;
    bool after_return; /* the last line ended in a carriage return, which a line feed may follow */
};

static const struct verb {
    const char *name;
    size_t least_points;
    size_t most_points;
    const char *usage;
} verbs[] = {
    [WF_DO_BLOCK] = {"block", 1, 2, "one point or two"},
    [WF_DO_FREE] = {"free", 1, 2, "one point or two"},
    [WF_DO_COST] = {"cost", 1, 2, "one point or two, and then a cost of 0 or more"},
    [WF_DO_MAP] = {"map", 0, 0, "the name of one file, in quotes if it has spaces"},
    [WF_DO_MOVE] = {"move", 1, 1, "one point"},
    [WF_DO_GOAL] = {"goal", 1, 1, "one point"},
    [WF_DO_UNDO] = {"undo", 0, 0, "nothing after it"},
    [WF_DO_PLAN] = {"plan", 0, 0, "nothing after it"},
};

static wf_status open_stream(wf_script *script, wf_dataset *dataset, const char *path,
                             wf_error *error) {
    script->dataset = dataset;
    script->path = wf_copy_text(path);
    if (!script->path) {
        return wf_no_memory(error);
    }
    WF_TRY(wf_note_input(dataset, path, error));
    script->stream = strcmp(path, "-") ? wf_open_stream(path) : stdin;
    return script->stream ? WF_OK : wf_system_error(error);
}

wf_status wf_script_open(wf_dataset *dataset, const char *path, wf_script **script,
                         wf_error *error) {
    *script = wf_calloc(1, sizeof **script);
    wf_status status = *script ? open_stream(*script, dataset, path, error) : wf_no_memory(error);
    if (status) {
        wf_script_free(*script);
        *script = NULL;
    }
    return wf_name_file(status, path, error);
}

void wf_script_free(wf_script *script) {
    if (script) {
        if (script->stream && script->stream != stdin) {
            (void)fclose(script->stream);
        }
        wf_free(script->path);
        wf_free(script->text);
        wf_free(script);
    }
}

/* `*ended` says that no line was left. */
static wf_status read_line(wf_script *script, bool *ended, wf_error *error) {
    int c = getc(script->stream);
    if (script->after_return && c == '\n') {
        c = getc(script->stream);
    }
    *ended = c == EOF;
    script->line++;
    for (size_t length = 0; length <= WF_MAX_LINE; c = getc(script->stream)) {
        if (!wf_reserve(script->text, script->capacity, length + 1)) {
            return wf_no_memory(error);
        }
        if (c == EOF || c == '\n' || c == '\r') {
            script->text[length] = '\0';
            script->after_return = c == '\r';
            if (strlen(script->text) < length) {
                return wf_fail(error, WF_INVALID, "a byte is 0, so this is not UTF-8 text");
            }
            return ferror(script->stream) ? wf_system_error(error) : WF_OK;
        }
        script->text[length++] = (char)c;
    }
    return wf_fail(error, WF_TOO_LARGE, "longer than the limit of %d MiB", WF_MAX_LINE >> 20);
}

/* The end of the word at `text`. Where points may be pairs, blanks beside a comma do not end one.
 * Where they are ids unless they are pairs, a # within one is part of it. */
static char *word_end(char *text, const wf_dataset *dataset, bool is_file) {
    bool by_position = !is_file && dataset->coords != WF_COORDS_AUTO;
    bool pairs = by_position || (!is_file && dataset->streets);
    for (;;) {
        text += strcspn(text, by_position ? " \t#" : " \t");
        char *next = text + strspn(text, " \t");
        if (!pairs || next == text || (text[-1] != ',' && *next != ',')) {
            return text;
        }
        text = next;
    }
}

/* Cuts a line into words, up to a comment. More than MOST_WORDS if there are, or a quote is open.
 */
static size_t split(char *text, const wf_dataset *dataset, char **words) {
    for (size_t count = 0;; count++) {
        text += strspn(text, " \t");
        if (!*text || *text == '#') {
            return count;
        }
        bool quoted = *text == '"';
        bool file = count == 1 && wf_is_one_of(words[0], "map");
        char *end = quoted ? strchr(text + 1, '"') : word_end(text, dataset, file);
        if (!end || count == MOST_WORDS) {
            return MOST_WORDS + 1;
        }
        words[count] = text + quoted;
        text = end + (*end && *end != '#');
        *end = '\0';
    }
}

static wf_status parse(wf_dataset *dataset, char **words, size_t count, wf_command *command,
                       wf_error *error) {
    wf_verb verb = WF_DO_PLAN;
    while (verb && !wf_is_one_of(words[0], verbs[verb].name)) {
        verb--;
    }
    if (!verb) {
        return wf_fail(error, WF_INVALID,
                       "%s is none of block, free, cost, map, move, goal, undo and plan",
                       wf_quoted(words[0]).text);
    }
    size_t points = count - 1 - (verb == WF_DO_COST || verb == WF_DO_MAP);
    if (points < verbs[verb].least_points || points > verbs[verb].most_points ||
        (verb == WF_DO_COST && !wf_parse_cost(words[points + 1], &command->cost)) ||
        (verb == WF_DO_MAP && !strcmp(words[1], "-"))) {
        return wf_fail(error, WF_INVALID, "'%s' takes %s", verbs[verb].name, verbs[verb].usage);
    }
    if (points == 1) {
        WF_TRY(wf_point_put(dataset, words[1], &command->a, &command->moved, error));
    }
    if (points == 2) {
        WF_TRY(wf_corners_parse(dataset, words + 1, command, error));
    }
    command->file = verb == WF_DO_MAP ? words[1] : NULL;
    command->verb = verb;
    return WF_OK;
}

static wf_status read_command(wf_script *script, wf_command *command, wf_error *error) {
    char *words[MOST_WORDS] = {"\""}; /* the first word of a line that opens with a stray quote */
    for (bool ended = false; !ended;) {
        WF_TRY(read_line(script, &ended, error));
        size_t skipped = script->line == 1 ? wf_byte_order_mark_length(script->text) : 0;
        size_t count = split(script->text + skipped, script->dataset, words);
        if (count > 0) {
            return parse(script->dataset, words, count, command, error);
        }
    }
    return WF_OK;
}

wf_status wf_script_next(wf_script *script, wf_command *command, wf_error *error) {
    *command = (wf_command){.verb = WF_DO_END, .a = WF_NO_NODE, .b = WF_NO_NODE, .moved = NAN};
    wf_status status = read_command(script, command, error);
    command->line = script->line;
    if (status) {
        wf_name_place("line", script->line, error);
    }
    return wf_name_file(status, script->path, error);
}
