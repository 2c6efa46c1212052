/* Parsing and looking up choices. */
#include "io/choices.h"

#include "base/memory.h"
#include "io/text/source.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *option;
    const char *unused;
} kinds[] = {
    [WF_CHOICE_COLUMN] = {"column", "no table that was read has both that role and that column"},
    [WF_CHOICE_LAYER] = {"layer", "no file that was read has that layer"},
    [WF_CHOICE_BAND] = {"band", "no raster that was read has that band"},
    [WF_CHOICE_ENCODING] = {"encoding", "no table was read that it holds for"},
};

wf_read_options wf_read_defaults(void) {
    return (wf_read_options){.snap = NAN};
}

/* Finds the first "ROLE=" at the start of the text or after an "=", and returns where it is. */
static const char *find_role(wf_choice *choice) {
    const char *word = choice->text;
    for (const char *equals = strchr(word, '='); equals; equals = strchr(word, '=')) {
        for (wf_role role = 0; role < WF_ROLES; role++) {
            const char *name = wf_role_name(role);
            if (strlen(name) == (size_t)(equals - word) && wf_starts_with(word, name)) {
                choice->role = role;
                choice->value = equals + 1;
                return word;
            }
        }
        word = equals + 1;
    }
    return NULL;
}

static wf_status refuse_role(const wf_choice *choice, wf_error *error) {
    wf_explain(error, "a column is chosen as ROLE=NAME, not %s; the roles are",
               wf_quoted(choice->text).text);
    for (wf_role role = 0; role < WF_ROLES; role++) {
        wf_explain_more(error, "%s %s", role ? "," : "", wf_role_name(role));
    }
    return WF_INVALID;
}

static wf_status parse_choice(wf_choice *choice, wf_error *error) {
    const char *equals = strrchr(choice->text, '=');
    choice->value = equals ? equals + 1 : choice->text;
    const char *after_file = choice->kind == WF_CHOICE_COLUMN ? find_role(choice) : choice->value;
    if (!after_file) {
        return refuse_role(choice, error);
    }
    size_t band = 0;
    if (choice->kind == WF_CHOICE_BAND &&
        !(wf_parse_count(choice->value, INT32_MAX, &band) && band)) {
        return wf_fail(error, WF_INVALID, "--band takes a whole number from 1, not %s",
                       wf_quoted(choice->value).text);
    }
    if (!*choice->value) {
        return wf_fail(error, WF_INVALID, "--%s needs a name", kinds[choice->kind].option);
    }
    if (after_file == choice->text) {
        return WF_OK;
    }
    choice->file = wf_join(choice->text, (size_t)(after_file - choice->text) - 1, "");
    return choice->file ? WF_OK : wf_no_memory(error);
}

static wf_status add_choice(wf_choices *choices, wf_choice_kind kind, const char *text,
                            wf_error *error) {
    if (!wf_reserve(choices->items, choices->capacity, choices->count + 1)) {
        return wf_no_memory(error);
    }
    wf_choice choice = {.kind = kind, .text = wf_copy_text(text)};
    wf_status status = choice.text ? parse_choice(&choice, error) : wf_no_memory(error);
    size_t at = choices->count++;
    for (; choice.file && at > 0 && !choices->items[at - 1].file; at--) {
        choices->items[at] = choices->items[at - 1];
    }
    choices->items[at] = choice;
    return status;
}

wf_status wf_choices_parse(wf_choices *choices, const wf_read_options *options, wf_error *error) {
    const char *const *lists[] = {[WF_CHOICE_COLUMN] = options->columns,
                                  [WF_CHOICE_LAYER] = options->layers,
                                  [WF_CHOICE_BAND] = options->bands,
                                  [WF_CHOICE_ENCODING] = options->encodings};
    *choices = (wf_choices){.snap = options->snap};
    for (wf_choice_kind kind = 0; kind <= WF_CHOICE_ENCODING; kind++) {
        for (const char *const *text = lists[kind]; text && *text; text++) {
            WF_TRY(add_choice(choices, kind, *text, error));
        }
    }
    return WF_OK;
}

void wf_choices_free(wf_choices *choices) {
    for (size_t i = 0; i < choices->count; i++) {
        wf_free(choices->items[i].text);
        wf_free(choices->items[i].file);
    }
    wf_free(choices->items);
}

/* A file may be named without its folder, or by any path that leads to it. */
static bool names_file(const char *name, const char *path) {
    if (!strcmp(name, path) || !strcmp(name, wf_base_name(path))) {
        return true;
    }
    wf_file_info named = wf_path_info(name);
    wf_file_info file = wf_path_info(path);
    return wf_file_exists(named) && wf_file_exists(file) &&
           wf_same_file(named.identity, file.identity);
}

wf_choice *wf_next_choice(const wf_choices *choices, wf_choice_kind kind, const char *path,
                          const wf_choice *after) {
    size_t first = after ? (size_t)(after - choices->items) + 1 : 0;
    for (size_t i = first; choices && i < choices->count; i++) {
        wf_choice *choice = &choices->items[i];
        if (choice->kind == kind && (!choice->file || names_file(choice->file, path))) {
            return choice;
        }
    }
    return NULL;
}

wf_status wf_check_used(const wf_choices *choices, wf_error *error) {
    for (size_t i = 0; i < choices->count; i++) {
        const wf_choice *choice = &choices->items[i];
        if (!choice->used) {
            return wf_fail(error, WF_INVALID, "--%s %s has no effect: %s",
                           kinds[choice->kind].option, wf_quoted(choice->text).text,
                           kinds[choice->kind].unused);
        }
    }
    return WF_OK;
}

wf_option_text wf_column_option(wf_role role, const char *title) {
    bool plain = true;
    for (const char *each = title; *each; each++) {
        plain &= wf_is_letter(*each) || wf_is_digit(*each) || strchr("_.-", *each);
    }
    wf_option_text option;
    (void)snprintf(option.text, sizeof option.text, "--column %s=%.63s", wf_role_name(role),
                   plain ? title : wf_quoted(title).text);
    return option;
}
