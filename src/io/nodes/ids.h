/* Texts kept in one block, and a graph's ids with an index over them. */
#ifndef WF_IO_NODES_IDS_H
#define WF_IO_NODES_IDS_H

#include <assert.h>
#include <wayfield/base.h>

/* A list of texts. Start from {0}. */
typedef struct wf_texts {
    char *bytes;
    size_t size;
    size_t byte_capacity;
    size_t *starts;
    size_t count;
    size_t capacity;
} wf_texts;

/* False when memory runs out. */
bool wf_texts_add(wf_texts *texts, const char *text);
void wf_texts_free(wf_texts *texts);

static inline const char *wf_texts_get(const wf_texts *texts, size_t index) {
    assert(index < texts->count);
    return texts->bytes + texts->starts[index];
}

/* Distinct texts, numbered in the order of their coming. Start from {0}. */
typedef struct wf_ids {
    wf_texts texts;
    struct wf_id_slot *slots;
    size_t slot_count;
    size_t slots_used;
    wf_node *by_number; /* for each plain number up to most_number, its node plus 1, or 0 */
    size_t most_number;
} wf_ids;

/* Keeps ids that are plain numbers up to `most` in an array, which is much faster than hashing
 * them. Call it while there are no ids. False when memory runs out. */
bool wf_ids_expect_numbers(wf_ids *ids, size_t most);

/* The number of an id, or WF_NO_NODE. */
wf_node wf_ids_find(const wf_ids *ids, const char *id);

/* The same, but adds an id that is new. WF_NO_NODE when memory runs out. */
wf_node wf_ids_intern(wf_ids *ids, const char *id);

/* Adds an id, which must be new and be UTF-8. */
wf_status wf_add_id(wf_ids *ids, const char *id, wf_error *error);

void wf_ids_free(wf_ids *ids);

#endif
