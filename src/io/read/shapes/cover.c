/* Covering a map with shapes, feature by feature. */
#include "io/read/shapes/cover.h"

#include "io/nodes/nodes.h"
#include "io/read/footprint.h"

#include <math.h>

wf_status wf_add_run(wf_cover *cover, wf_node first, wf_node end) {
    assert(first < end);
    if (!wf_reserve(cover->runs, cover->run_capacity, cover->run_count + 1)) {
        return wf_no_memory(cover->error);
    }
    cover->runs[cover->run_count++] = (wf_run){first, end};
    return WF_OK;
}

static int compare_runs(const void *first, const void *second) {
    const wf_run *a = first;
    const wf_run *b = second;
    return (a->first > b->first) - (a->first < b->first);
}

/* Sorts one or more runs and joins those that meet. Returns how many are left. */
static size_t merge_runs(wf_run *runs, size_t count) {
    qsort(runs, count, sizeof *runs, compare_runs);
    wf_run *last = runs;
    for (const wf_run *run = runs + 1; run < runs + count; run++) {
        if (run->first > last->end) {
            *++last = *run;
        } else if (run->end > last->end) {
            last->end = run->end;
        }
    }
    return (size_t)(last - runs) + 1;
}

wf_status wf_cover_features(wf_cover *cover, const wf_shapes *shapes, wf_figure_coverer *coverer,
                            void *context) {
    for (size_t next = 0; next < shapes->part_count;) {
        uint32_t feature = shapes->parts[next].feature;
        cover->run_count = 0;
        while (next < shapes->part_count && shapes->parts[next].feature == feature) {
            size_t size = wf_figure_size(shapes, next);
            WF_TRY(coverer(context, &shapes->parts[next], size));
            next += size;
        }
        if (cover->run_count) {
            cover->missed--;
            size_t count = merge_runs(cover->runs, cover->run_count);
            WF_TRY(cover->visit(cover->context, feature, cover->runs, count));
        }
    }
    return WF_OK;
}

static bool has_system(const wf_shapes *shapes) {
    return shapes->crs && *shapes->crs;
}

/* Says whether the shapes were `foreign`: in another system than the grid. */
static wf_status cover_grid(wf_cover *cover, const wf_shapes *shapes, bool *foreign) {
    WF_TRY(wf_is_foreign(cover->dataset, shapes->crs, foreign, cover->error));
    *foreign |= !has_system(shapes) && cover->lonlat && wf_dataset_crs(cover->dataset);
    if (!*foreign) {
        return wf_scan_shapes(cover, shapes);
    }
    wf_shape_list list = {0};
    wf_status status =
        wf_project_shapes(cover, shapes, has_system(shapes) ? shapes->crs : NULL, &list);
    if (!status) {
        wf_shapes projected = wf_shapes_in(&list, NULL);
        status = wf_scan_shapes(cover, &projected);
    }
    wf_shape_list_free(&list);
    return status;
}

static wf_bounds bounds_of_shapes(const wf_shapes *shapes) {
    wf_bounds all = wf_bounds_of(shapes->positions + shapes->parts->first, 1);
    for (const wf_part *part = shapes->parts; part < shapes->parts + shapes->part_count; part++) {
        wf_bounds box = wf_bounds_of(shapes->positions + part->first, part->count);
        all = wf_bounds_of((wf_position[]){all.low, all.high, box.low, box.high}, 4);
    }
    return all;
}

static wf_status refuse_miss(const wf_cover *cover, const wf_shapes *shapes, bool foreign) {
    const wf_dataset *dataset = cover->dataset;
    wf_bounds box = bounds_of_shapes(shapes);
    wf_explain(cover->error, "the layer misses the map: it has x from %s to %s and y from %s to %s",
               wf_number_text(box.low.x).text, wf_number_text(box.high.x).text,
               wf_number_text(box.low.y).text, wf_number_text(box.high.y).text);
    if (!cover->width) {
        box = wf_graph_bounds(dataset->map);
        wf_explain_more(cover->error, " and holds no node; the nodes lie from %s to %s",
                        wf_position_text(box.low).text, wf_position_text(box.high).text);
        return WF_INVALID;
    }
    const wf_frame *frame = dataset->framed ? &dataset->frame : NULL;
    wf_explain_more(cover->error, "%s; the map has %s",
                    foreign ? ", in another coordinate system" : "",
                    wf_extent(frame, cover->width, cover->height).text);
    if (has_system(shapes) != (wf_dataset_crs(dataset) != NULL)) {
        wf_explain_more(cover->error, " (the %s names no coordinate system)",
                        has_system(shapes) ? "map" : "layer");
    }
    return WF_INVALID;
}

wf_status wf_cover_shapes(wf_cover *cover, const wf_shapes *shapes) {
    WF_TRY(wf_check_shapes(shapes, cover->error));
    cover->missed = shapes->feature_count;
    bool foreign = false;
    wf_status status =
        cover->width ? cover_grid(cover, shapes, &foreign) : wf_cover_graph(cover, shapes);
    wf_free(cover->runs);
    cover->runs = NULL;
    cover->run_capacity = 0;
    if (!status && cover->missed == shapes->feature_count) {
        return refuse_miss(cover, shapes, foreign);
    }
    return status;
}

void wf_note_specks(wf_dataset *dataset, const wf_cover *cover, const char *name) {
    if (cover->specks) {
        wf_note_reading(dataset,
                        "polygons of %s that hold no cell's centre take the cell they lie in: %zu",
                        name, cover->specks);
    }
}
