/* Parsing GraphML into rows. */
#include "io/read/streets/graphml/document.h"

#include "io/text/xml.h"

#include <string.h>

/* Each row takes time for every column, whether it has a value there or not. */
enum { MOST_COLUMNS = 1024 };

/* The depths of elements. */
enum { ROOT, IN_ROOT, IN_GRAPH, IN_ITEM };

/* A key's columns, or one of these. */
enum { UNDECLARED = -2, UNNAMED = -1 };
typedef struct key {
    int node;
    int edge;
    bool is_crs;
} key;

static const key no_key = {UNDECLARED, UNDECLARED, false};

typedef struct parser {
    wf_graphml *document;
    wf_error *error;
    wf_ids key_ids;
    key *keys;
    size_t key_capacity;
    size_t graphs;
    bool in_graph;
    wf_graphml_items *items; /* of the open node or edge, or NULL */
    key declared;            /* by the open key */

    size_t value_depth; /* of the open data or default; 0 outside one */
    size_t text_depth;  /* of the element in it whose text is wanted, or 0 */
    size_t depth;       /* of the innermost open element */
    key target;         /* where that text goes */
    char *text;
    size_t length;
    size_t capacity;
} parser;

static void free_items(wf_graphml_items *items) {
    wf_ids_free(&items->titles);
    wf_kept_rows_free(&items->defaults);
    wf_kept_rows_free(&items->rows);
    wf_ids_free(&items->ids);
}

void wf_graphml_free(wf_graphml *document) {
    free_items(&document->nodes);
    free_items(&document->edges);
    wf_texts_free(&document->ends);
    wf_free(document->ways);
    wf_free(document->crs);
}

static wf_status require(const parser *state, const char *element, const char **attributes,
                         const char *name, const char **value) {
    *value = wf_xml_attribute(attributes, name);
    if (!*value) {
        return wf_fail(state->error, WF_INVALID, "<%s> lacks its attribute %s", element, name);
    }
    return WF_OK;
}

/* ---- Keys and values ---- */

/* Keys of one name share a column: networkx declares one for whole numbers and one for others. */
static wf_status find_column(parser *state, wf_graphml_items *items, const char *title,
                             int *column) {
    wf_node found = wf_ids_intern(&items->titles, title);
    if (found == WF_NO_NODE) {
        return wf_no_memory(state->error);
    }
    if (found >= MOST_COLUMNS) {
        return wf_fail(state->error, WF_TOO_LARGE, "more than the limit of %d attributes of %ss",
                       MOST_COLUMNS, items->element);
    }
    *column = (int)found;
    return WF_OK;
}

static wf_status start_key(parser *state, const char **attributes) {
    const char *id = NULL;
    WF_TRY(require(state, "key", attributes, "id", &id));
    size_t known = state->key_ids.texts.count;
    wf_node index = wf_ids_intern(&state->key_ids, id);
    if (index == WF_NO_NODE || !wf_reserve(state->keys, state->key_capacity, known + 1)) {
        return wf_no_memory(state->error);
    }
    key *kept = &state->keys[index];
    *kept = index == known ? no_key : *kept;
    const char *domain = wf_xml_attribute(attributes, "for");
    const char *title = wf_xml_attribute(attributes, "attr.name");
    bool drawing = !title && wf_xml_attribute(attributes, "yfiles.type");
    title = title ? title : id;
    domain = domain ? domain : "all";
    key *own = &state->declared;
    if (wf_is_one_of(domain, "node all")) {
        own->node = UNNAMED;
        WF_TRY(drawing ? WF_OK : find_column(state, &state->document->nodes, title, &own->node));
        kept->node = own->node;
    }
    if (wf_is_one_of(domain, "edge all")) {
        own->edge = UNNAMED;
        WF_TRY(drawing ? WF_OK : find_column(state, &state->document->edges, title, &own->edge));
        kept->edge = own->edge;
    }
    own->is_crs = wf_is_one_of(domain, "graph all") && wf_is_one_of(title, "crs");
    kept->is_crs |= own->is_crs;
    return WF_OK;
}

static void want_text(parser *state, key target, size_t depth) {
    state->target = target;
    state->text_depth = target.node >= 0 || target.edge >= 0 || target.is_crs ? depth : 0;
    state->length = 0;
}

static wf_status start_data(parser *state, const char **attributes, size_t depth) {
    const char *id = NULL;
    WF_TRY(require(state, "data", attributes, "key", &id));
    wf_node index = wf_ids_find(&state->key_ids, id);
    key found = index == WF_NO_NODE ? no_key : state->keys[index];
    key target = no_key;
    if (state->items == &state->document->nodes) {
        target.node = found.node;
    } else if (state->items) {
        target.edge = found.edge;
    } else {
        target.is_crs = found.is_crs;
    }
    if (state->items && target.node == UNDECLARED && target.edge == UNDECLARED) {
        return wf_fail(state->error, WF_INVALID, "no <key> above declares %s for %ss",
                       wf_quoted(id).text, state->items->element);
    }
    state->value_depth = depth;
    want_text(state, target, depth);
    return WF_OK;
}

/* yEd keeps a node's name in its drawing. */
static wf_status start_label(parser *state, size_t depth) {
    key target = no_key;
    WF_TRY(find_column(state, &state->document->nodes, "label", &target.node));
    want_text(state, target, depth);
    return WF_OK;
}

static wf_status on_text(void *context, const char *text, size_t length) {
    parser *state = context;
    if (!state->text_depth || state->depth != state->text_depth) {
        return WF_OK;
    }
    if (!wf_reserve(state->text, state->capacity, state->length + length + 1)) {
        return wf_no_memory(state->error);
    }
    memcpy(state->text + state->length, text, length);
    state->length += length;
    return WF_OK;
}

static bool keep_value(const parser *state, wf_graphml_items *items, int column, const char *text) {
    return column < 0 ||
           wf_keep_field(state->items ? &items->rows : &items->defaults, column, text);
}

static wf_status end_text(parser *state) {
    static const char spaces[] = " \t\r\n";
    wf_graphml *document = state->document;
    state->text_depth = 0;
    while (state->length && strchr(spaces, state->text[state->length - 1])) {
        state->length--;
    }
    if (!state->length) {
        return WF_OK;
    }
    state->text[state->length] = '\0';
    const char *text = state->text + strspn(state->text, spaces);
    bool kept = keep_value(state, &document->nodes, state->target.node, text) &&
                keep_value(state, &document->edges, state->target.edge, text);
    if (kept && state->target.is_crs) {
        wf_free(document->crs);
        document->crs = wf_copy_text(text);
        kept = document->crs != NULL;
    }
    return kept ? WF_OK : wf_no_memory(state->error);
}

/* ---- The graph ---- */

static wf_status start_graph(parser *state, const char **attributes, size_t depth) {
    if (depth != IN_ROOT) {
        return wf_fail(state->error, WF_UNSUPPORTED,
                       "a graph nested in another is not read; ungroup its nodes");
    }
    if (state->graphs++) {
        return wf_fail(state->error, WF_UNSUPPORTED,
                       "a second graph begins; save each in a file of its own");
    }
    const char *rule = wf_xml_attribute(attributes, "edgedefault");
    if (rule && !wf_is_one_of(rule, "directed undirected")) {
        return wf_fail(state->error, WF_INVALID,
                       "edgedefault is %s, and neither directed nor undirected",
                       wf_quoted(rule).text);
    }
    state->document->directed = rule && wf_is_one_of(rule, "directed");
    state->in_graph = true;
    return WF_OK;
}

static wf_status start_item(parser *state, wf_graphml_items *items) {
    if (items->rows.count == WF_MAX_ROWS) {
        return wf_fail(state->error, WF_TOO_LARGE, "more than the limit of %d %ss", WF_MAX_ROWS,
                       items->element);
    }
    state->items = items;
    return wf_keep_row(&items->rows, items->rows.count + 1) ? WF_OK : wf_no_memory(state->error);
}

static wf_status start_node(parser *state, const char **attributes) {
    const char *id = NULL;
    WF_TRY(require(state, "node", attributes, "id", &id));
    WF_TRY(wf_add_id(&state->document->nodes.ids, id, state->error));
    return start_item(state, &state->document->nodes);
}

/* networkx writes the keys of parallel edges as ids, which then repeat. */
static bool keep_edge_id(wf_graphml_items *edges, const char *id) {
    size_t index = edges->rows.count;
    if (edges->ids.texts.count != index) {
        return true;
    }
    wf_node found = id && *id ? wf_ids_intern(&edges->ids, id) : (wf_node)index + 1;
    if (found != index) {
        wf_ids_free(&edges->ids);
    }
    return found != WF_NO_NODE;
}

static wf_status start_edge(parser *state, const char **attributes) {
    wf_graphml *document = state->document;
    size_t index = document->edges.rows.count;
    const char *source = NULL;
    const char *target = NULL;
    WF_TRY(require(state, "edge", attributes, "source", &source));
    WF_TRY(require(state, "edge", attributes, "target", &target));
    const char *directed = wf_xml_attribute(attributes, "directed");
    wf_way way = WF_UNSAID;
    if (directed && !wf_is_one_of(directed, "true 1 false 0")) {
        return wf_fail(state->error, WF_INVALID, "directed is %s, and neither true nor false",
                       wf_quoted(directed).text);
    }
    if (directed) {
        way = wf_is_one_of(directed, "true 1") ? WF_FORWARD : WF_BOTH_WAYS;
    }
    if (!wf_texts_add(&document->ends, source) || !wf_texts_add(&document->ends, target) ||
        !wf_reserve(document->ways, document->way_capacity, index + 1) ||
        !keep_edge_id(&document->edges, wf_xml_attribute(attributes, "id"))) {
        return wf_no_memory(state->error);
    }
    document->ways[index] = (uint8_t)way;
    return start_item(state, &document->edges);
}

/* ---- Elements ---- */

static wf_status start_structure(parser *state, const char *name, const char **attributes,
                                 size_t depth) {
    bool is_node = !strcmp(name, "node");
    if (is_node || !strcmp(name, "edge")) {
        if (!state->in_graph || depth != IN_GRAPH) {
            return wf_fail(state->error, WF_INVALID, "<%s> must stand directly in <graph>", name);
        }
        return is_node ? start_node(state, attributes) : start_edge(state, attributes);
    }
    if (!strcmp(name, "graph")) {
        return start_graph(state, attributes, depth);
    }
    if (!strcmp(name, "key") && depth == IN_ROOT) {
        return start_key(state, attributes);
    }
    if (!strcmp(name, "hyperedge")) {
        return wf_fail(state->error, WF_UNSUPPORTED,
                       "a hyperedge is not read; replace it by edges of two ends");
    }
    if (!strcmp(name, "locator")) {
        return wf_fail(state->error, WF_UNSUPPORTED, "a <locator> of another file is not followed");
    }
    return WF_OK;
}

static wf_status on_start(void *context, const char *name, const char **attributes, size_t depth) {
    parser *state = context;
    state->depth = depth;
    if (depth == ROOT && strcmp(name, "graphml") != 0) {
        return wf_fail(state->error, WF_INVALID, "is no GraphML: it begins with the element %s",
                       wf_quoted(name).text);
    }
    if (state->value_depth) {
        bool is_label = state->items == &state->document->nodes && state->target.node == UNNAMED &&
                        !strcmp(name, "NodeLabel");
        return is_label ? start_label(state, depth) : WF_OK;
    }
    if (!strcmp(name, "data")) {
        if (depth == (state->items ? IN_ITEM : IN_GRAPH) && state->in_graph) {
            return start_data(state, attributes, depth);
        }
        state->value_depth = depth; /* of the file or of a port */
        state->target = no_key;
        return WF_OK;
    }
    if (!strcmp(name, "default") && !state->in_graph) {
        state->value_depth = depth;
        want_text(state, state->declared, depth);
        return WF_OK;
    }
    return start_structure(state, name, attributes, depth);
}

static wf_status on_end(void *context, const char *name, size_t depth) {
    (void)name;
    parser *state = context;
    state->depth = depth - 1;
    WF_TRY(depth && depth == state->text_depth ? end_text(state) : WF_OK);
    if (depth == state->value_depth) {
        state->value_depth = 0;
    }
    if (depth == IN_GRAPH) {
        state->items = NULL;
    }
    if (depth == IN_ROOT) {
        state->in_graph = false;
        state->declared = no_key;
    }
    return WF_OK;
}

wf_status wf_parse_graphml(const wf_source *source, wf_graphml *document, wf_error *error) {
    document->nodes.element = "node";
    document->edges.element = "edge";
    if (!wf_keep_row(&document->nodes.defaults, 0) || !wf_keep_row(&document->edges.defaults, 0)) {
        return wf_no_memory(error);
    }
    parser state = {document, error, .declared = no_key};
    wf_status status =
        wf_parse_xml(source, &(wf_xml_handler){&state, on_start, on_end, on_text}, error);
    wf_ids_free(&state.key_ids);
    wf_free(state.keys);
    wf_free(state.text);
    return status;
}
