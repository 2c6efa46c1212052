/* Driving Expat over a source, with the library's allocator and errors. */
#include "io/text/xml.h"

#include "base/platform/strings.h"

#include <string.h>

#if WF_HAVE_EXPAT
#include <expat.h>
#endif

/* The root element must begin within so many bytes, which leaves room for a licence before it. */
enum { PROLOGUE = 1 << 16 };

const char *wf_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (!strcmp(attributes[0], name)) {
            return attributes[1];
        }
    }
    return NULL;
}

static size_t prologue_size(const wf_source *source) {
    return source->size < PROLOGUE ? source->size : PROLOGUE;
}

/* For when no parser can say. */
static bool seems_to_have_root(const wf_source *source, const char *root) {
    char tag[64];
    (void)snprintf(tag, sizeof tag, "<%s", root);
    return *wf_source_start(source) == '<' &&
           wf_memmem(source->bytes, prologue_size(source), tag, strlen(tag));
}

#if WF_HAVE_EXPAT
/* Expat copies what it is fed, so it is fed pieces that stay in the cache. */
enum { PIECE = 1 << 16 };

/* Expat holds every open element, and the whole of a tag or comment. No map comes near these. */
enum { MOST_DEPTH = 256, MOST_MARKUP = 1 << 24 };

typedef struct parsing {
    XML_Parser parser;
    const wf_xml_handler *handler;
    wf_error *error;
    wf_status status;
    size_t depth;
} parsing;

static void *allocate(size_t size) {
    return wf_reallocate(NULL, size, 1);
}

static void *reallocate(void *memory, size_t size) {
    return wf_reallocate(memory, size, 1);
}

static XML_Parser create_parser(void *context) {
    static const XML_Memory_Handling_Suite memory = {allocate, reallocate, wf_free};
    XML_Parser parser = XML_ParserCreate_MM(NULL, &memory, NULL);
    if (parser) {
        XML_SetUserData(parser, context);
    }
    return parser;
}

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

/* ---- The root ---- */

typedef struct root_search {
    XML_Parser parser;
    const char *root;
    bool seen;
    bool matches;
} root_search;

static void see_root(void *context, const char *name, const char **attributes) {
    (void)attributes;
    root_search *search = context;
    if (!search->seen) {
        search->seen = true;
        search->matches = !strcmp(local_name(name), search->root);
        XML_StopParser(search->parser, XML_FALSE);
    }
}

/* A DOCTYPE names the root, so what it declares need not be read. */
static void see_doctype(void *context, const char *name, const char *system, const char *public,
                        int has_subset) {
    (void)system, (void)public, (void)has_subset;
    see_root(context, name, NULL);
}

bool wf_xml_root_is(const wf_source *source, const char *root) {
    bool utf16 = wf_source_starts_with(source, "\xff\xfe<", 3) ||
                 wf_source_starts_with(source, "\xfe\xff\0<", 4);
    if (!utf16 && *wf_source_start(source) != '<') {
        return false;
    }
    root_search search = {.root = root};
    search.parser = create_parser(&search);
    if (search.parser) {
        XML_SetStartElementHandler(search.parser, see_root);
        XML_SetStartDoctypeDeclHandler(search.parser, see_doctype);
        XML_Parse(search.parser, source->bytes, (int)prologue_size(source), XML_TRUE);
        XML_ParserFree(search.parser);
    }
    return search.seen ? search.matches : seems_to_have_root(source, root);
}

/* ---- The document. Expat may call once more after it is stopped, so each step checks. ---- */

static void name_line(const parsing *state) {
    if (state->status != WF_NO_MEMORY) {
        wf_name_place("line", XML_GetCurrentLineNumber(state->parser), state->error);
    }
}

static void stop_unless_ok(parsing *state, wf_status status) {
    if (status) {
        state->status = status;
        name_line(state);
        XML_StopParser(state->parser, XML_FALSE);
    }
}

static void start_element(void *context, const char *name, const char **attributes) {
    parsing *state = context;
    const wf_xml_handler *handler = state->handler;
    size_t depth = state->depth++;
    if (state->status) {
        return;
    }
    if (depth == MOST_DEPTH) {
        stop_unless_ok(state, wf_fail(state->error, WF_TOO_LARGE,
                                      "elements are nested more than %d deep", MOST_DEPTH));
    } else if (handler->start) {
        stop_unless_ok(state,
                       handler->start(handler->context, local_name(name), attributes, depth));
    }
}

static void end_element(void *context, const char *name) {
    parsing *state = context;
    const wf_xml_handler *handler = state->handler;
    state->depth--;
    if (!state->status && handler->end) {
        stop_unless_ok(state, handler->end(handler->context, local_name(name), state->depth));
    }
}

static void take_text(void *context, const char *text, int length) {
    parsing *state = context;
    if (!state->status) {
        stop_unless_ok(state, state->handler->text(state->handler->context, text, (size_t)length));
    }
}

static void refuse_doctype(void *context, const char *name, const char *system, const char *public,
                           int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    parsing *state = context;
    stop_unless_ok(state, wf_fail(state->error, WF_INVALID,
                                  "a DOCTYPE is refused, as it may declare entities; remove it"));
}

static wf_status explain_fault(parsing *state) {
    enum XML_Error code = XML_GetErrorCode(state->parser);
    if (code == XML_ERROR_NO_MEMORY) {
        return wf_no_memory(state->error);
    }
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
        code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION) {
        wf_explain(state->error, "the XML is cut short");
    } else {
        wf_explain(state->error, "the XML is faulty: %s", XML_ErrorString(code));
    }
    name_line(state);
    return WF_INVALID;
}

/* Expat scans unfinished markup again with every piece. Pieces grow with it, so that the time stays
 * linear. */
static wf_status feed(parsing *state, const wf_source *source) {
    size_t fed = 0;
    size_t parsed = 0;
    do {
        if (fed - parsed > MOST_MARKUP) {
            wf_explain(state->error, "a tag or comment is longer than %d MiB", MOST_MARKUP >> 20);
            name_line(state);
            return WF_TOO_LARGE;
        }
        size_t size = fed - parsed > PIECE ? fed - parsed : PIECE;
        size = size < source->size - fed ? size : source->size - fed;
        bool last = fed + size == source->size;
        if (XML_Parse(state->parser, source->bytes + fed, (int)size, last) != XML_STATUS_OK) {
            return state->status ? state->status : explain_fault(state);
        }
        fed += size;
        XML_Index index = XML_GetCurrentByteIndex(state->parser);
        parsed = index < 0 ? parsed : (size_t)index;
    } while (fed < source->size);
    return WF_OK;
}

wf_status wf_parse_xml(const wf_source *source, const wf_xml_handler *handler, wf_error *error) {
    parsing state = {.handler = handler, .error = error};
    state.parser = create_parser(&state);
    if (!state.parser) {
        return wf_no_memory(error);
    }
    XML_SetElementHandler(state.parser, start_element, end_element);
    XML_SetCharacterDataHandler(state.parser, handler->text ? take_text : NULL);
    XML_SetStartDoctypeDeclHandler(state.parser, refuse_doctype);
    wf_status status = feed(&state, source);
    XML_ParserFree(state.parser);
    return status;
}
#else
bool wf_xml_root_is(const wf_source *source, const char *root) {
    return seems_to_have_root(source, root);
}

wf_status wf_parse_xml(const wf_source *source, const wf_xml_handler *handler, wf_error *error) {
    (void)source, (void)handler;
    return wf_missing_library("XML files", "libexpat1-dev", error);
}
#endif
