/* Words: comparing, cutting and quoting them. */
#include "io/text/words.h"

#include <string.h>

bool wf_starts_with(const char *text, const char *start) {
    while (*start && wf_lower(*text) == *start) {
        text++;
        start++;
    }
    return !*start;
}

bool wf_ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && wf_starts_with(text + length - strlen(end), end);
}

int wf_word_index(const char *text, const char *list) {
    for (int index = 0; *list; index++) {
        size_t length = strcspn(list, " ");
        size_t same = 0;
        while (same < length && wf_lower(text[same]) == list[same]) {
            same++;
        }
        if (same == length && !text[length]) {
            return index;
        }
        list += length + (list[length] == ' ');
    }
    return -1;
}

char *wf_next_word(char **cursor) {
    char *word = *cursor;
    while (wf_is_blank(*word)) {
        word++;
    }
    char *end = word;
    while (*end && !wf_is_blank(*end)) {
        end++;
    }
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return end > word ? word : NULL;
}

size_t wf_split_words(char *line, char **words, size_t most) {
    for (size_t count = 0; count < most; count++) {
        words[count] = wf_next_word(&line);
        if (!words[count]) {
            return count;
        }
    }
    return most + (wf_next_word(&line) != NULL);
}

char *wf_trim(char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && wf_is_blank(text[length - 1])) {
        text[--length] = '\0';
    }
    return text;
}

/* The bytes of the UTF-8 character at `text`, or 0 if it is malformed. */
static size_t character_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3f);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return bytes[0] >= 0xc0 && code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

bool wf_is_utf8(const char *text) {
    for (size_t length = 0; *text; text += length) {
        length = character_length(text);
        if (!length) {
            return false;
        }
    }
    return true;
}

wf_short_text wf_quoted(const char *text) {
    wf_short_text quoted = {"'"};
    size_t used = 1;
    while (*text && used < 44) {
        size_t length = character_length(text);
        bool printable = length && (unsigned char)*text >= ' ' && *text != 0x7f;
        length = printable ? length : 1;
        memcpy(quoted.text + used, printable ? text : "?", length);
        used += length;
        text += length;
    }
    memcpy(quoted.text + used, *text ? "...'" : "'", *text ? 5 : 2);
    return quoted;
}

bool wf_is_formula(const char *text) {
    text += strspn(text, "' ");
    bool negative_number = text[0] == '-' && text[1] && !text[1 + strspn(text + 1, "0123456789")];
    return *text && strchr("=+-@\t\r", *text) && !negative_number;
}
