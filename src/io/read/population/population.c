/* From the cells of a raster to farms. */
#include "io/read/population/population.h"

#include "io/nodes/nodes.h"
#include "io/read/grids/cells.h"

#include <math.h>

/* Tools write numbers near the end of a float's range for no data, and may not declare them. */
static const double most_people = 1e30;

/* So they do with these, which are told by being the greatest number, in this share of the cells.
 */
static const double whole_marks[] = {9999, 32767, 65535, 99999, INT32_MAX, UINT32_MAX};
static const double least_marked_share = 0.01;

static const char declare_it[] =
    "if it stands for no data, make it 0 or declare it, as with gdal_edit.py -a_nodata";

static wf_status check_greatest(double greatest, size_t count, size_t cells, wf_error *error) {
    bool is_common = count > 1 && (double)count > least_marked_share * (double)cells;
    for (size_t k = 0; is_common && k < sizeof whole_marks / sizeof *whole_marks; k++) {
        if (greatest == whole_marks[k]) {
            return wf_fail(error, WF_INVALID, "%zu cells are %s, and none is more; %s", count,
                           wf_number_text(greatest).text, declare_it);
        }
    }
    return greatest > 0 ? WF_OK
                        : wf_fail(error, WF_INVALID, "no cell is above 0, so there are no farms");
}

static wf_status check_cells(const wf_array *cells, wf_error *error) {
    double greatest = 0;
    size_t count = 0;
    for (int y = 0; y < cells->height; y++) {
        for (int x = 0; x < cells->width; x++) {
            double number = wf_number_at(cells, x, y);
            if (number < 0 || number > most_people) {
                return wf_fail(error, WF_INVALID, "cell %d,%d is %s, which is no farm's weight; %s",
                               x, y, wf_number_text(number).text, declare_it);
            }
            if (number >= greatest) {
                count = number > greatest ? 1 : count + 1;
                greatest = number;
            }
        }
    }
    return check_greatest(greatest, count, (size_t)cells->width * (size_t)cells->height, error);
}

/* ---- By centres ---- */

static wf_status place_centres(wf_population *people) {
    const wf_dataset *raster = people->raster->dataset;
    wf_point_records records = {.count = people->centre_count,
                                .positions = people->centres,
                                .crs = (char *)wf_dataset_crs(raster),
                                .coords = raster->frame.degrees ? WF_COORDS_LONLAT : WF_COORDS_AUTO,
                                .features = true};
    people->centre_count = 0;
    if (!records.count) {
        return WF_OK;
    }
    wf_node *nodes = people->centre_nodes;
    WF_TRY(wf_locate_positions(people->dataset, &records, nodes, people->raster->error));
    for (size_t i = 0; i < records.count; i++) {
        if (nodes[i] == WF_NO_NODE) {
            wf_leave_outside(people, people->centre_weights[i]);
        } else {
            people->weights[nodes[i]] += people->centre_weights[i];
        }
    }
    return WF_OK;
}

wf_status wf_send_to_centre(wf_population *people, int x, int y) {
    if (!people->centres) {
        people->centres = wf_allocate_sparse(WF_POSITION_BATCH, sizeof *people->centres);
        people->centre_weights = wf_allocate_sparse(WF_POSITION_BATCH, sizeof(double));
        people->centre_nodes = wf_allocate_sparse(WF_POSITION_BATCH, sizeof(wf_node));
    }
    if (!people->centres || !people->centre_weights || !people->centre_nodes) {
        return wf_no_memory(people->raster->error);
    }
    size_t at = people->centre_count++;
    people->centres[at] = wf_frame_centre(&people->raster->dataset->frame, (wf_cell){x, y});
    people->centre_weights[at] = wf_number_at(&people->cells, x, y);
    return people->centre_count == WF_POSITION_BATCH ? place_centres(people) : WF_OK;
}

static wf_status put_on_graph(wf_population *people) {
    wf_error *error = people->raster->error;
    if (!people->raster->dataset->framed) {
        return wf_fail(
            error, WF_INVALID,
            "is a raster without coordinates, so its cells cannot go to a graph's nodes");
    }
    WF_TRY(wf_check_coords(people->dataset, WF_COORDS_WORLD, error));
    for (int y = 0; y < people->cells.height; y++) {
        for (int x = 0; x < people->cells.width; x++) {
            WF_TRY(wf_number_at(&people->cells, x, y) > 0 ? wf_send_to_centre(people, x, y)
                                                          : WF_OK);
        }
    }
    return place_centres(people);
}

/* ---- On another grid ---- */

static wf_status put_on_grid(wf_population *people, wf_window window) {
    for (int y = 0; y < people->cells.height; y++) {
        bool row_is_near = y >= window.y && y < window.y + window.height;
        for (int x = 0; x < people->cells.width; x++) {
            double weight = wf_number_at(&people->cells, x, y);
            if (weight > 0 && !(row_is_near && x >= window.x && x < window.x + window.width)) {
                wf_leave_outside(people, weight);
            }
        }
    }
    WF_TRY(wf_share_by_overlap(people, window));
    return place_centres(people);
}

/* ---- Farms ---- */

/* A farm for each positive number. Those of a graph are one row. */
static wf_status list_farms(const wf_array *numbers, wf_places **farms, wf_error *error) {
    size_t count = 0;
    for (int y = 0; y < numbers->height; y++) {
        for (int x = 0; x < numbers->width; x++) {
            count += wf_number_at(numbers, x, y) > 0;
        }
    }
    if (count > WF_MAX_FARMS) {
        return wf_fail(error, WF_TOO_LARGE, "gives %zu farms, which is past the limit of %d", count,
                       WF_MAX_FARMS);
    }
    wf_places *made = wf_new_places(count, false);
    if (!made) {
        return wf_no_memory(error);
    }
    made->population = true;
    size_t farm = 0;
    wf_node node = 0;
    for (int y = 0; y < numbers->height; y++) {
        for (int x = 0; x < numbers->width; x++, node++) {
            double weight = wf_number_at(numbers, x, y);
            if (weight > 0) {
                made->nodes[farm] = node;
                made->weights[farm++] = weight;
            }
        }
    }
    *farms = made;
    return WF_OK;
}

static wf_status refuse_outside(const wf_population *people, bool is_everybody) {
    wf_error *error = people->raster->error;
    const wf_dataset *dataset = people->dataset;
    const double six_digits = 1e6;
    double weight = people->outside_weight;
    wf_explain(error, "%zu cell%s with a weight of %s in all %s %s", people->outside_count,
               people->outside_count == 1 ? "" : "s",
               wf_number_text(weight < 1 ? weight : round(weight * six_digits) / six_digits).text,
               people->outside_count == 1 ? "lies" : "lie",
               wf_has_cells(dataset) ? "outside the map" : "far from every node (see --snap)");
    wf_explain_more(error, is_everybody ? ", and there are no others"
                                        : "; --cut-off skip leaves them out");
    wf_explain_more(
        error, ". The raster has %s",
        wf_extent(&people->raster->dataset->frame, people->cells.width, people->cells.height).text);
    if (wf_has_cells(dataset)) {
        wf_map_info map = wf_map_describe(dataset->map);
        wf_explain_more(error, "%s; the map has %s",
                        people->raster->overlay.foreign ? ", in another coordinate system" : "",
                        wf_extent(&dataset->frame, map.width, map.height).text);
    }
    return WF_INVALID;
}

static wf_status move_people(wf_population *people, wf_window window, wf_cut_off cut_off,
                             wf_places **farms) {
    wf_error *error = people->raster->error;
    size_t node_count = wf_map_describe(people->dataset->map).node_count;
    bool on_grid = wf_has_cells(people->dataset);
    people->weights = wf_allocate_sparse(node_count, sizeof *people->weights);
    if (!people->weights) {
        return wf_no_memory(error);
    }
    WF_TRY(on_grid ? put_on_grid(people, window) : put_on_graph(people));
    WF_TRY(
        list_farms(&(wf_array){people->weights, WF_FLOAT64, (int)node_count, 1, 0}, farms, error));
    if (!(*farms)->count || (people->outside_count && cut_off != WF_SKIP_CUT_OFF)) {
        return refuse_outside(people, !(*farms)->count);
    }
    (*farms)->outside_count = people->outside_count;
    (*farms)->outside_weight = people->outside_weight;
    wf_note_reading(people->dataset, "%s",
                    on_grid ? "the farms' raster is on another grid, and was shared out by area"
                            : "each cell of the farms' raster went to its nearest node");
    return WF_OK;
}

wf_status wf_make_population(wf_dataset *dataset, wf_loading *raster, wf_array cells,
                             wf_cut_off cut_off, wf_places **farms) {
    wf_window window = {0};
    WF_TRY(check_cells(&cells, raster->error));
    if (wf_has_cells(dataset)) {
        WF_TRY(wf_survey_overlay(raster, cells.width, cells.height, &window));
    }
    if (raster->overlay.lines_up) {
        return list_farms(&cells, farms, raster->error);
    }
    wf_population people = {.dataset = dataset, .raster = raster, .cells = cells};
    wf_status status = move_people(&people, window, cut_off, farms);
    wf_free(people.weights);
    wf_free(people.centres);
    wf_free(people.centre_weights);
    wf_free(people.centre_nodes);
    return status;
}

/* That matters only on a graph that does not know its own system. */
static wf_status find_degrees(wf_frame *frame, wf_error *error) {
    wf_system system = {0};
    WF_TRY(frame->crs && *frame->crs ? wf_system_read(frame->crs, &system, error) : WF_OK);
    frame->degrees = system.geographic && system.angle == 1;
    free(system.wkt);
    return WF_OK;
}

static wf_status place_array(wf_dataset *dataset, wf_loading *raster, const wf_array *cells,
                             const wf_frame *frame, wf_cut_off cut_off, wf_places **farms) {
    wf_error *error = raster->error;
    if (!cells->data || cells->width < 1 || cells->height < 1 ||
        (cells->type != WF_FLOAT32 && cells->type != WF_FLOAT64)) {
        return wf_fail(error, WF_INVALID, "a raster of farms needs cells of floats or doubles");
    }
    WF_TRY(wf_check_size((size_t)cells->width, (size_t)cells->height, error));
    WF_TRY(wf_dataset_create(NULL, &raster->dataset, error));
    if (frame) {
        wf_frame own = *frame;
        WF_TRY(wf_has_cells(dataset) ? WF_OK : find_degrees(&own, error));
        WF_TRY(wf_dataset_set_frame(raster->dataset, &own, error));
    }
    return wf_make_population(dataset, raster, *cells, cut_off, farms);
}

wf_status wf_population_place(wf_dataset *dataset, const wf_array *cells, const wf_frame *frame,
                              wf_cut_off cut_off, wf_places **farms, wf_error *error) {
    *farms = NULL;
    wf_loading raster = {.error = error, .overlay = {.grid = dataset}};
    wf_status status = place_array(dataset, &raster, cells, frame, cut_off, farms);
    wf_dataset_free(raster.dataset);
    if (status) {
        wf_places_free(*farms);
        *farms = NULL;
    }
    return status;
}
