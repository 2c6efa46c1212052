/* The memory of a grid's cells, and the rules by which one value becomes a cost. */
#include "io/read/grids/cells.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

wf_status wf_check_size(size_t width, size_t height, wf_error *error) {
    if (!width || !height) {
        return wf_fail(error, WF_INVALID, "the grid has no cells");
    }
    if (width > WF_MAX_SIDE || height > WF_MAX_SIDE || width * height > WF_MAX_NODES) {
        return wf_fail(error, WF_TOO_LARGE,
                       "%zu x %zu cells is past the limit of %d along a side and %d in all", width,
                       height, WF_MAX_SIDE, WF_MAX_NODES);
    }
    return WF_OK;
}

wf_status wf_check_holds(size_t held, size_t promised, wf_error *error) {
    if (held < promised) {
        return wf_fail(error, WF_INVALID,
                       "the file is cut short: its header promises at least %zu bytes of cells, "
                       "and it holds %zu",
                       promised, held);
    }
    return WF_OK;
}

void *wf_allocate_cells(const wf_loading *loading, wf_type type) {
    return wf_allocate(wf_cell_count(loading), wf_type_size(type));
}

void wf_replace_cells(wf_loading *loading, void *memory, wf_type type) {
    wf_free(loading->memory);
    loading->memory = memory;
    loading->cells.data = memory;
    loading->cells.type = type;
}

wf_status wf_new_cells(wf_loading *loading, size_t width, size_t height, wf_type type) {
    WF_TRY(wf_check_size(width, height, loading->error));
    loading->cells = (wf_array){.width = (int)width, .height = (int)height};
    wf_replace_cells(loading, wf_allocate_cells(loading, type), type);
    return loading->memory ? WF_OK : wf_no_memory(loading->error);
}

wf_status wf_widen_cells(wf_loading *loading, wf_type type) {
    wf_array old = loading->cells;
    if (old.type == type) {
        return WF_OK;
    }
    void *wider = wf_allocate_cells(loading, type);
    if (!wider) {
        return wf_no_memory(loading->error);
    }
    for (size_t i = 0, count = wf_cell_count(loading); i < count; i++) {
        double value = wf_cell_value(old.data, i, old.type);
        double priced = value == 0 ? 1 : INFINITY;
        wf_set_cell_value(wider, i, type, loading->walls ? priced : value);
    }
    wf_replace_cells(loading, wider, type);
    loading->walls = false;
    return WF_OK;
}

/* Langmuir's walker takes time even where the land adds none. */
static bool zero_is_cost(const wf_loading *loading) {
    return loading->dataset->slope == WF_SLOPE_LANGMUIR;
}

double wf_cost_of_number(const wf_loading *loading, double number) {
    if (loading->legend.given) {
        double listed = isnan(number) ? wf_legend_text(&loading->legend, "nan")
                                      : wf_legend_number(&loading->legend, number);
        listed = isnan(listed) && isfinite(number) ? loading->legend.other : listed;
        if (!isnan(listed)) {
            return listed;
        }
    }
    if ((number > 0 || (number == 0 && zero_is_cost(loading))) && number < INFINITY) {
        if (wf_legend_is_closed(&loading->legend)) {
            return NAN;
        }
        return loading->mask ? 1 : number;
    }
    /* Tools disagree on what 0 and negative numbers mean. NaN and infinity are walls in all. */
    bool unclear = number < 0 || (number == 0 && !loading->mask);
    return unclear ? NAN : INFINITY;
}

double wf_terrain_cost(char character) {
    if (character && strchr(".GS", character)) {
        return 1;
    }
    return character && strchr("#@OTW", character) ? INFINITY : NAN;
}

double wf_cost_of_symbol(const wf_loading *loading, const char *symbol) {
    double listed = wf_legend_text(&loading->legend, *symbol ? symbol : "empty");
    if (!isnan(listed) || !*symbol) {
        return listed;
    }
    if (wf_is_one_of(symbol, "wall na <na> #n/a")) {
        return INFINITY;
    }
    double terrain = symbol[1] ? NAN : wf_terrain_cost(*symbol);
    /* A free character's cost of 1 is neither a height nor a speed. */
    bool fits = isinf(terrain) || !(loading->heights || loading->legend.has_speeds);
    return isnan(terrain) || !fits ? loading->legend.other : terrain;
}

wf_status wf_refuse_cell(const wf_loading *loading, const char *value, size_t x, size_t y) {
    wf_error *error = loading->error;
    wf_short_text quoted = wf_quoted(value);
    wf_explain(error, "cell %zu,%zu is %s", x, y, *value ? quoted.text : "empty");
    /* Either way there is a closing quote to leave out. */
    const char *key = *value ? quoted.text + 1 : "empty'";
    int length = (int)strlen(key) - 1;
    double number = 0;
    bool is_number = wf_parse_number(value, &number);
    if (loading->mask) {
        wf_explain_more(error, "; a mask holds 1 where allowed and 0 elsewhere");
    } else if (loading->people) {
        wf_explain_more(error,
                        "; a raster of farms holds their weights, and 0 where there are none");
    } else if (loading->heights) {
        wf_explain_more(error, ", which is no height");
    } else if (loading->legend.from_table) {
        wf_explain_more(error,
                        ", which the legend lacks; add a row for it, or for the class other");
        if (is_number && number > 0) {
            wf_explain_more(error, ", or put ,other=keep after the file's name if such values are "
                                   "costs as they stand");
        }
    } else if (is_number && number > 0) {
        wf_explain_more(error, ", which the legend lacks; add it, or other=COST for all such "
                               "values, or other=keep if they are costs as they stand");
    } else {
        wf_explain_more(error,
                        ", which %s; say --legend '%.*s=wall' or give it a cost, as in --legend "
                        "'%.*s=1'%s",
                        is_number || !*value ? "means different things in different tools"
                                             : "has no meaning of its own",
                        length, key, length, key,
                        wf_is_letter(*value) && !x ? "; if this is no grid, see --format" : "");
    }
    return WF_INVALID;
}

bool wf_is_occupancy(wf_loading *loading, bool zero, bool others) {
    /* A later map of an occupancy grid is one too, even if it is all walls. */
    wf_dataset *dataset = loading->dataset;
    bool binary = !others && !loading->legend.given && !loading->mask && !loading->heights;
    if (binary && zero_is_cost(loading)) {
        wf_note_reading(dataset, "with langmuir, 0 and 1 are costs and not free cells and walls");
    }
    dataset->occupancy = (zero || dataset->occupancy) && binary && !zero_is_cost(loading);
    if (dataset->occupancy) {
        wf_note_reading(dataset, "0 is free and 1 is a wall");
    }
    return dataset->occupancy;
}
