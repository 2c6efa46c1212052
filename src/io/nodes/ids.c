/* Lists of texts, and a hash table of ids with linear probing. */
#include "io/nodes/ids.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/text/words.h"

#include <string.h>

/* An id of up to seven bytes is its own key, so that finding it touches only the slot. A longer
 * id's key is a hash with the top bit set. No key is 0. */
struct wf_id_slot {
    uint64_t key;
    wf_node node;
};

enum { LONGEST_PACKED = 7 };
static const uint64_t hashed = (uint64_t)1 << 63;

/* 2^64 over the golden ratio, as in Fibonacci hashing. */
static const uint64_t mixer = 0x9e3779b97f4a7c15U;

/* The slots are a power of two, and at most half full, so every probe ends. */
enum { FIRST_SLOTS = 64 };

bool wf_texts_add(wf_texts *texts, const char *text) {
    size_t size = strlen(text) + 1;
    if (!wf_reserve(texts->bytes, texts->byte_capacity, texts->size + size) ||
        !wf_reserve(texts->starts, texts->capacity, texts->count + 1)) {
        return false;
    }
    memcpy(texts->bytes + texts->size, text, size);
    texts->starts[texts->count++] = texts->size;
    texts->size += size;
    return true;
}

void wf_texts_free(wf_texts *texts) {
    wf_free(texts->bytes);
    wf_free(texts->starts);
    *texts = (wf_texts){0};
}

static uint64_t key_of(const char *id) {
    uint64_t key = 1;
    size_t length = 0;
    for (; id[length] && length < LONGEST_PACKED; length++) {
        key = key << 8 | (unsigned char)id[length];
    }
    for (; id[length]; length++) {
        key = ((key ^ key >> 29) * mixer + (unsigned char)id[length]) | hashed;
    }
    return key;
}

/* The slot that holds `id`, or else the empty one where it belongs; always that if `id` is NULL. */
static struct wf_id_slot *find_slot(const wf_ids *ids, uint64_t key, const char *id) {
    assert(ids->slots_used < ids->slot_count);
    for (size_t at = ((key ^ key >> 32) * mixer) >> 32;; at++) {
        struct wf_id_slot *slot = &ids->slots[at & (ids->slot_count - 1)];
        if (!slot->key) {
            return slot;
        }
        if (id && slot->key == key &&
            (key < hashed || !strcmp(id, wf_texts_get(&ids->texts, slot->node)))) {
            return slot;
        }
    }
}

bool wf_ids_expect_numbers(wf_ids *ids, size_t most) {
    assert(ids->texts.count == 0);
    ids->by_number = wf_calloc(most + 1, sizeof *ids->by_number);
    ids->most_number = most;
    return ids->by_number != NULL;
}

/* The id's place in the array of numbers, or NULL if it belongs in the hash table. */
static wf_node *number_place(const wf_ids *ids, const char *id) {
    size_t number = 0;
    if (!ids->by_number || !wf_parse_count(id, ids->most_number, &number)) {
        return NULL;
    }
    bool padded = id[0] == '0' && id[1]; /* "007" is another id than "7" */
    return padded ? NULL : &ids->by_number[number];
}

wf_node wf_ids_find(const wf_ids *ids, const char *id) {
    const wf_node *place = number_place(ids, id);
    if (place) {
        return *place ? *place - 1 : WF_NO_NODE;
    }
    const struct wf_id_slot *slot = ids->slots ? find_slot(ids, key_of(id), id) : NULL;
    return slot && slot->key ? slot->node : WF_NO_NODE;
}

static bool double_slots(wf_ids *ids) {
    wf_ids grown = {.slot_count = ids->slot_count ? 2 * ids->slot_count : FIRST_SLOTS};
    grown.slots = wf_allocate_zeroed(grown.slot_count, sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; i < ids->slot_count; i++) {
        if (ids->slots[i].key) {
            *find_slot(&grown, ids->slots[i].key, NULL) = ids->slots[i];
        }
    }
    wf_free(ids->slots);
    ids->slots = grown.slots;
    ids->slot_count = grown.slot_count;
    return true;
}

wf_node wf_ids_intern(wf_ids *ids, const char *id) {
    wf_node *place = number_place(ids, id);
    if (place) {
        if (!*place && wf_texts_add(&ids->texts, id)) {
            *place = (wf_node)ids->texts.count;
        }
        return *place ? *place - 1 : WF_NO_NODE;
    }
    if (2 * ids->slots_used >= ids->slot_count && !double_slots(ids)) {
        return WF_NO_NODE;
    }
    uint64_t key = key_of(id);
    struct wf_id_slot *slot = find_slot(ids, key, id);
    if (!slot->key) {
        if (!wf_texts_add(&ids->texts, id)) {
            return WF_NO_NODE;
        }
        *slot = (struct wf_id_slot){key, (wf_node)(ids->texts.count - 1)};
        ids->slots_used++;
    }
    return slot->node;
}

wf_status wf_add_id(wf_ids *ids, const char *id, wf_error *error) {
    size_t count = ids->texts.count;
    if (!id || !wf_is_utf8(id)) {
        return wf_fail(error, WF_INVALID, "the id of node %zu is not UTF-8 text", count);
    }
    wf_node node = wf_ids_intern(ids, id);
    if (node == WF_NO_NODE) {
        return wf_no_memory(error);
    }
    if (node != count) {
        return wf_fail(error, WF_INVALID, "two nodes have the id %s", wf_quoted(id).text);
    }
    return WF_OK;
}

void wf_ids_free(wf_ids *ids) {
    wf_texts_free(&ids->texts);
    wf_free(ids->slots);
    wf_free(ids->by_number);
    *ids = (wf_ids){0};
}
