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

/* How many of the first `length` bytes of a text agree with those of a lower-case word. */
static size_t common_length(const char *text, const char *word, size_t length) {
    size_t same = 0;
    while (same < length && wf_lower(text[same]) == word[same]) {
        same++;
    }
    return same;
}

bool wf_has_ending(const char *name, size_t length, const char *endings) {
    while (*endings) {
        size_t size = strcspn(endings, " ");
        if (size <= length && common_length(name + length - size, endings, size) == size) {
            return true;
        }
        endings += size + strspn(endings + size, " ");
    }
    return false;
}

int wf_word_index(const char *text, const char *list) {
    for (int index = 0; *list; index++) {
        size_t length = strcspn(list, " ");
        if (common_length(text, list, length) == length && !text[length]) {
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
    return wf_next_word(&line) ? most + 1 : most;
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

size_t wf_byte_order_mark_length(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

wf_short_text wf_quoted(const char *text) {
    enum { MOST_SHOWN = 43, DELETE = 0x7f }; /* with room for a last character and the closing */
    wf_short_text quoted = {"'"};
    size_t used = 1;
    while (*text && used <= MOST_SHOWN) {
        size_t length = character_length(text);
        if (length > 0 && (unsigned char)*text >= ' ' && *text != DELETE) {
            memcpy(quoted.text + used, text, length);
        } else {
            quoted.text[used] = '?';
            length = 1;
        }
        used += length;
        text += length;
    }
    const char *closing = *text ? "...'" : "'";
    memcpy(quoted.text + used, closing, strlen(closing) + 1);
    return quoted;
}

bool wf_is_formula(const char *text) {
    text += strspn(text, "' ");
    bool negative_number = text[0] == '-' && text[1] && !text[1 + strspn(text + 1, "0123456789")];
    return *text && strchr("=+-@\t\r", *text) && !negative_number;
}
