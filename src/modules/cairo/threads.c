/* Keeping fonts safe from threads and forks.
 *
 * Pango looks for fonts on threads of its own, which cannot be joined. A child that was forked
 * while one ran would wait for ever for its result or its locks. So each page has its own font map,
 * and does not end until the threads of that map have. */
#include "modules/cairo/parts.h"

#ifdef __linux__
#include "base/platform/io/thread_name.h"
#endif

/* Another release of Pango might keep a map or a thread for good, which must not hang a picture. */
static const gint64 longest_wait = 2 * G_TIME_SPAN_SECOND;

static GMutex font_lock;

#if defined(__linux__) && !GLIB_CHECK_VERSION(2, 76, 0)

/* Before GLib 2.76 a thread takes a lock of the slice allocator as it exits, after all that can be
 * seen of it but its entry in /proc. Pango's threads are known there by their names. Most of those
 * are too long to be set, so they keep the name of the thread that started them. */
#define PANGO_NAME "[pango]"

static char own_name[16]; /* of the thread that holds font_lock */

static void lend_name(void) {
    wf_get_thread_name(own_name);
    wf_set_thread_name(PANGO_NAME);
}

static void restore_name(void) {
    wf_set_thread_name(own_name);
}

/* A thread that vanishes counts too, as the listing may then have skipped another. */
static bool may_be_pangos(const char *task) {
    char *path = g_build_filename("/proc/self/task", task, "comm", NULL);
    char *name = NULL;
    bool may = !g_file_get_contents(path, &name, NULL, NULL) || g_str_has_prefix(name, PANGO_NAME);
    g_free(name);
    g_free(path);
    return may;
}

static bool pango_has_threads(void) {
    GDir *tasks = g_dir_open("/proc/self/task", 0, NULL);
    if (!tasks) {
        return false;
    }
    bool found = false;
    for (const char *task = g_dir_read_name(tasks); task && !found; task = g_dir_read_name(tasks)) {
        found = may_be_pangos(task);
    }
    g_dir_close(tasks);
    return found;
}

static void await_exits(void) {
    gint64 deadline = g_get_monotonic_time() + longest_wait;
    restore_name();
    while (pango_has_threads() && g_get_monotonic_time() < deadline) {
        g_usleep(100);
    }
}

#else

static void lend_name(void) {
}
static void restore_name(void) {
}
static void await_exits(void) {
}

#endif

void wf_lock_fonts(void) {
    g_mutex_lock(&font_lock);
    lend_name();
}

void wf_unlock_fonts(void) {
    restore_name();
    g_mutex_unlock(&font_lock);
}

static void announce_end(void *ended) {
    g_async_queue_push(ended, ended);
    g_async_queue_unref(ended);
}

/* Each of Pango's threads holds the map, whose data goes only when the last one lets go. */
void wf_close_fonts(wf_page *page) {
    if (!page->fonts) {
        return;
    }
    GAsyncQueue *ended = g_async_queue_new();
    wf_lock_fonts();
    g_object_set_data_full(G_OBJECT(pango_context_get_font_map(page->fonts)), "wayfield-ended",
                           g_async_queue_ref(ended), announce_end);
    g_object_unref(page->fonts);
    page->fonts = NULL;
    (void)g_async_queue_timeout_pop(ended, longest_wait);
    await_exits();
    wf_unlock_fonts();
    g_async_queue_unref(ended);
}
