/* Nodes as text: their ids, and points in the coordinates in force. */
#include "io/nodes/nodes.h"

#include <math.h>
#include <string.h>
#include <wayfield/streets.h>

static wf_node find_exactly(const wf_dataset *dataset, const char *id) {
    if (dataset->ids.texts.count || !dataset->map) {
        return wf_ids_find(&dataset->ids, id);
    }
    size_t number = 0;
    bool found = wf_parse_count(id, SIZE_MAX, &number) && number >= dataset->first_id &&
                 number - dataset->first_id < wf_named_node_count(dataset);
    return found ? (wf_node)(number - dataset->first_id) : WF_NO_NODE;
}

wf_node wf_find_id(const wf_dataset *dataset, const char *id) {
    wf_node node = find_exactly(dataset, id);
    if (node != WF_NO_NODE) {
        return node;
    }
    wf_short_text buffer;
    const char *whole = wf_whole_id(id, &buffer);
    return whole ? find_exactly(dataset, whole) : WF_NO_NODE;
}

bool wf_is_node_id(const void *dataset, const char *id) {
    return wf_find_id(dataset, id) != WF_NO_NODE;
}

const char *wf_node_id(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer) {
    if (node < dataset->ids.texts.count) {
        return wf_texts_get(&dataset->ids.texts, node);
    }
    if (node >= wf_map_describe(dataset->map).node_count) {
        return "";
    }
    wf_node_kind_of(dataset)->name(dataset, node, buffer);
    return buffer->text;
}

wf_point_buffer wf_position_text(wf_position at) {
    wf_point_buffer pair;
    (void)snprintf(pair.text, sizeof pair.text, "%.30s,%.30s", wf_number_text(at.x).text,
                   wf_number_text(at.y).text);
    return pair;
}

/* Reads "x,y", with any blanks and perhaps brackets around it. */
static bool parse_pair(const char *text, wf_position *position) {
    text = wf_scan_number(text + strspn(text, " \t(["), '.', &position->x);
    if (!text) {
        return false;
    }
    text = wf_skip_blanks(text);
    if (*text != ',') {
        return false;
    }
    text = wf_scan_number(wf_skip_blanks(text + 1), '.', &position->y);
    return text && !text[strspn(text, " \t)]")] && isfinite(position->x) && isfinite(position->y);
}

wf_status wf_require_id(const wf_dataset *dataset, const char *id, wf_node *node, wf_error *error) {
    *node = wf_find_id(dataset, id);
    if (*node != WF_NO_NODE) {
        return WF_OK;
    }
    wf_point_buffer first;
    wf_point_buffer last;
    wf_position position;
    size_t count = wf_named_node_count(dataset);
    bool sites = dataset->only_sites;
    bool hint = wf_graph_positions(dataset->map) && parse_pair(id, &position);
    return wf_fail(error, WF_INVALID, "no %s has the id %s; the %s has %zu, from %s to %s%s",
                   sites ? "site" : "node", wf_quoted(id).text, sites ? "table of costs" : "graph",
                   count, wf_quoted(wf_node_id(dataset, 0, &first)).text,
                   wf_quoted(wf_node_id(dataset, (wf_node)count - 1, &last)).text,
                   hint ? " (for coordinates, say --coords world)" : "");
}

wf_status wf_point_read(const wf_dataset *dataset, const char *text, wf_node *node,
                        wf_position *position, wf_error *error) {
    *node = WF_NO_NODE;
    bool is_pair = parse_pair(text, position);
    /* Places on streets are seldom at nodes, so there a position needs no option. */
    if (!dataset->coords && !(dataset->streets && is_pair && !wf_is_node_id(dataset, text))) {
        return wf_require_id(dataset, text, node, error);
    }
    if (is_pair) {
        return WF_OK;
    }
    *node = wf_has_cells(dataset) ? WF_NO_NODE : wf_find_id(dataset, text);
    if (*node != WF_NO_NODE) {
        return WF_OK;
    }
    /* An edge list without a known header is taken for a grid. */
    bool may_be_id = !strcmp(dataset->format, "grid") && !strchr(text, ',');
    return wf_fail(error, WF_INVALID, "expected a point as x,y, found %s%s", wf_quoted(text).text,
                   may_be_id ? "; the map was read as a grid (see --format)" : "");
}

wf_status wf_point_parse(const wf_dataset *dataset, const char *text, wf_node *node,
                         wf_error *error) {
    wf_position position;
    WF_TRY(wf_point_read(dataset, text, node, &position, error));
    if (*node != WF_NO_NODE) {
        return WF_OK;
    }
    return wf_dataset_locate(dataset, dataset->coords, &position, 1, node, error);
}

wf_status wf_point_put(wf_dataset *dataset, const char *text, wf_node *node, double *moved,
                       wf_error *error) {
    wf_position position;
    WF_TRY(wf_point_read(dataset, text, node, &position, error));
    if (*node == WF_NO_NODE) {
        return wf_dataset_put(dataset, dataset->coords, dataset->choices->snap, &position, 1, node,
                              moved, error);
    }
    if (moved) {
        *moved = NAN;
    }
    return WF_OK;
}

wf_status wf_corners_parse(wf_dataset *dataset, char *const texts[2], wf_command *command,
                           wf_error *error) {
    WF_TRY(wf_point_put(dataset, texts[0], &command->a, NULL, error));
    WF_TRY(wf_point_put(dataset, texts[1], &command->b, NULL, error));
    /* On a narrower map the corners can only mean the cells between them. */
    wf_position at[2];
    bool in_degrees = dataset->coords == WF_COORDS_LONLAT ||
                      (dataset->coords == WF_COORDS_WORLD && dataset->frame.degrees);
    if (!in_degrees || dataset->row_degrees <= 180 || !parse_pair(texts[0], &at[0]) ||
        !parse_pair(texts[1], &at[1])) {
        return WF_OK;
    }
    const wf_map *map = dataset->map;
    bool a_is_left = (at[0].x <= at[1].x) == (dataset->frame.transform[1] > 0);
    wf_cell left = wf_grid_cell(map, a_is_left ? command->a : command->b);
    wf_cell right = wf_grid_cell(map, a_is_left ? command->b : command->a);
    double span = fabs(at[1].x - at[0].x);
    if (span >= 360 || (span > 180 && left.x == right.x)) {
        left.x = 0;
        right.x = wf_map_describe(map).width - 1;
    }
    command->a = wf_grid_node(map, left.x, left.y);
    command->b = wf_grid_node(map, right.x, right.y);
    command->around = left.x > right.x;
    return WF_OK;
}

const char *wf_point_text(const wf_dataset *dataset, wf_node node, wf_point_buffer *buffer) {
    wf_position at;
    bool by_id = dataset->coords == WF_COORDS_AUTO || dataset->coords == WF_COORDS_CELL;
    if (by_id || wf_dataset_positions(dataset, dataset->coords, &node, 1, &at, NULL) != WF_OK) {
        return wf_node_id(dataset, node, buffer);
    }
    *buffer = wf_position_text(at);
    return buffer->text;
}
