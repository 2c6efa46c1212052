/* A scene on a small grid, as text with a key. */
#include "output/drawing.h"
#include "output/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CATCHMENT_LETTERS = 14 }; /* a to n: later letters mean other things */

static const struct {
    const char *symbols;
    const char *meaning;
} key[] = {
    {"S", "S start"},
    {"G", "G goal"},
    {"@", "@ source"},
    {"B", "B barn"},
    {"E", "E existing barn"},
    {"F", "F farm"},
    {"U", "U not covered"},
    {"N", "N no room"},
    {"C", "C cut off"},
    {"K", "K skipped"},
    {"*", "* route"},
    {"o", "o explored"},
    {"abcdefghijklmn", "a-n catchments"},
    {"x", "x closed"},
    {"+", "+ clearance"},
    {"#", "# wall"},
    {"23456789", "2-9 cost"},
    {"~", "~ dearer ground"},
    {"-", "- unreached"},
};

/* Stands for a cell whose heat is to be printed. */
#define HEAT '='

/* A population's picture has both bands and catchments, and a cell has room for only one. */
static bool prints_heat(const wf_scene *scene) {
    bool bands = scene->heat_kind == WF_HEAT_FIELD || scene->heat_kind == WF_HEAT_COVERAGE;
    return scene->heat && !(bands && scene->catchments);
}

static char ground_symbol(const wf_scene *scene, wf_node node, double cheapest) {
    double cost = wf_map_cost(scene->map, node);
    if (isinf(cost)) {
        if (scene->source && isfinite(wf_map_cost(scene->source, node))) {
            return '+';
        }
        return scene->closed && scene->closed[node] ? 'x' : '#';
    }
    if (prints_heat(scene)) {
        return isfinite(scene->heat[node]) ? HEAT : '-';
    }
    if (scene->explored && scene->explored[node]) {
        return 'o';
    }
    if (scene->catchments && scene->catchments[node] != UINT32_MAX) {
        return (char)('a' + scene->catchments[node] % CATCHMENT_LETTERS);
    }
    if (cost == cheapest) {
        return '.';
    }
    if (cost >= 2 && cost <= 9 && cost == floor(cost)) {
        return (char)('0' + (int)cost);
    }
    return '~';
}

static void trace(const wf_map *map, const wf_line *line, char *cells) {
    wf_map_info info = wf_map_describe(map);
    for (size_t i = 1; i < line->count; i++) {
        wf_cell from = wf_grid_cell(map, line->nodes[i - 1]);
        wf_cell way = wf_grid_offset(map, line->nodes[i - 1], line->nodes[i]);
        int steps = (int)fmax(abs(way.x), abs(way.y));
        for (int step = 1; step <= steps; step++) {
            int x = from.x + (int)lround(way.x * (double)step / steps) + info.width;
            int y = from.y + (int)lround(way.y * (double)step / steps) + info.height;
            cells[wf_grid_node(map, x % info.width, y % info.height)] = '*';
        }
    }
}

/* From the bottom up. */
static const struct {
    wf_mark_kind kind;
    char symbol;
} marks[] = {
    {WF_MARK_FARM, 'F'},    {WF_MARK_SKIPPED, 'K'}, {WF_MARK_UNCOVERED, 'U'},
    {WF_MARK_NO_ROOM, 'N'}, {WF_MARK_CUT_OFF, 'C'}, {WF_MARK_SOURCE, '@'},
    {WF_MARK_START, 'S'},   {WF_MARK_GOAL, 'G'},    {WF_MARK_EXISTING_BARN, 'E'},
    {WF_MARK_BARN, 'B'},
};

/* A population's served farms would hide the catchments, so only the others are marked. */
static void mark_cells(const wf_scene *scene, wf_mark_kind kind, char symbol, char *cells) {
    for (size_t i = 0; kind != WF_MARK_FARM && i < scene->population_count; i++) {
        if (scene->population[i].kind == kind) {
            cells[scene->population[i].node] = symbol;
        }
    }
    for (size_t i = 0; i < scene->region_count; i++) {
        const wf_region *region = &scene->regions[i];
        for (size_t j = 0; region->kind == kind && j < region->count; j++) {
            cells[region->nodes[j]] = symbol;
        }
    }
    for (size_t i = 0; i < scene->mark_count; i++) {
        if (scene->marks[i].kind == kind) {
            cells[scene->marks[i].node] = symbol;
        }
    }
}

/* A string with a symbol for each cell. */
static char *fill_cells(const wf_scene *scene, size_t count) {
    char *cells = allocate(count + 1, 1);
    double cheapest = INFINITY;
    for (wf_node node = 0; node < count; node++) {
        cheapest = fmin(cheapest, wf_map_cost(scene->map, node));
    }
    for (wf_node node = 0; node < count; node++) {
        cells[node] = ground_symbol(scene, node, cheapest);
    }
    for (size_t i = 0; i < scene->line_count; i++) {
        if (scene->lines[i].kind == WF_LINE_ROUTE) {
            trace(scene->map, &scene->lines[i], cells);
        }
    }
    for (size_t i = 0; i < COUNT(marks); i++) {
        mark_cells(scene, marks[i].kind, marks[i].symbol, cells);
    }
    return cells;
}

static void print_key(const char *cells) {
    int column = 0;
    for (size_t i = 0; i < COUNT(key); i++) {
        if (!strpbrk(cells, key[i].symbols)) {
            continue;
        }
        if (column + 2 + strlen(key[i].meaning) > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%s%s", column ? "  " : "", key[i].meaning);
    }
    if (column) {
        putchar('\n');
    }
}

static double greatest_heat(const wf_scene *scene, const char *cells) {
    double hottest = 0;
    for (wf_node node = 0; cells[node]; node++) {
        if (cells[node] == HEAT) {
            hottest = fmax(hottest, scene->heat[node]);
        }
    }
    return hottest;
}

/* How many tenths of the greatest heat, as one digit. */
static int tenths(double heat, double hottest) {
    return hottest > 0 ? (int)fmin(9, 10 * heat / hottest) : 0;
}

void print_drawing(const workspace *work, wf_sketch *sketch) {
    if (!draws_text(work)) {
        return;
    }
    const wf_scene *scene = wf_sketch_scene(sketch);
    wf_map_info info = work->info;
    char *cells = fill_cells(scene, info.node_count);
    double hottest = greatest_heat(scene, cells);

    /* Heat is printed in figures where they fit, and otherwise as one digit. */
    int figures = snprintf(NULL, 0, "%.1f", hottest);
    bool in_figures = hottest >= 1 && (figures + 1) * info.width <= LINE_WIDTH;
    const char *gap = 2 * info.width <= LINE_WIDTH ? " " : "";
    putchar('\n');
    for (wf_node node = 0; node < info.node_count; node++) {
        if (cells[node] != HEAT) {
            printf("%*c", in_figures ? figures : 1, cells[node]);
        } else if (in_figures) {
            printf("%*.1f", figures, scene->heat[node]);
        } else {
            printf("%d", tenths(scene->heat[node], hottest));
        }
        fputs((node + 1) % info.width ? gap : "\n", stdout);
    }
    print_key(cells);
    if (hottest > 0 && !in_figures) {
        printf("0-9 tenths of %s\n", cost_text(work, hottest).text);
    }
    free(cells);
}
