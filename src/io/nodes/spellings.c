/* Noticing one name that was typed in two ways, which would silently make two places. */
#include "io/nodes/spellings.h"

#include "base/error.h"
#include "io/text/words.h"

#include <string.h>

/* A name in small letters and without a final point. False for what is more likely a code than a
 * name: something very short or long, or with capitals here and there. */
static bool fold_name(const char *id, wf_short_text *folded) {
    const size_t fewest_letters = 3;
    size_t letters = 0;
    size_t length = 0;
    bool small = false;
    bool inner_capital = false;
    for (; id[length] && length + 1 < sizeof folded->text; length++) {
        folded->text[length] = wf_lower(id[length]);
        bool capital = folded->text[length] != id[length];
        letters += wf_is_letter(id[length]);
        small |= wf_is_letter(id[length]) && !capital;
        inner_capital |= capital && length > 0 && !strchr(" -_", id[length - 1]);
    }
    bool ends_in_point = length > 0 && id[length - 1] == '.';
    folded->text[ends_in_point ? length - 1 : length] = '\0';
    return !id[length] && letters >= fewest_letters && !(small && inner_capital);
}

wf_status wf_check_spellings(const wf_ids *ids, const char *kind, const char *option,
                             wf_error *error) {
    wf_ids folded = {0};
    wf_status status = WF_OK;
    for (size_t i = 0; !status && ids->slots_used && i < ids->texts.count; i++) {
        const char *id = wf_texts_get(&ids->texts, i);
        wf_short_text name;
        if (!fold_name(id, &name) || !strcmp(id, name.text)) {
            continue;
        }
        if (wf_ids_find(ids, name.text) != WF_NO_NODE ||
            wf_ids_find(&folded, name.text) != WF_NO_NODE) {
            status = wf_fail(error, WF_INVALID,
                             "the %s %s is also spelt in other letter case or without a point; "
                             "spell it one way or, if these are two %ss, say %s",
                             kind, wf_quoted(id).text, kind, option);
        } else if (wf_ids_intern(&folded, name.text) == WF_NO_NODE) {
            status = wf_no_memory(error);
        }
    }
    wf_ids_free(&folded);
    return status;
}
