/* Cells that must show however small they are: a scene's regions, and a corridor's best routes.
 * Each has an edge, and is widened to a few pixels where a grid's image would blur it away. */
#include "base/error.h"
#include "base/memory.h"
#include "draw/picture.h"

static const double least_width = 2; /* in pens */
static const double edge_depth = 0.75;

/* What covers a pixel. A region is REGION plus its kind. */
enum { NOTHING, BEST_ROUTE, REGION };

/* Without a mark's shape, a source's vermilion would pass for one of the bands. */
wf_colour wf_region_colour(wf_mark_kind kind) {
    return kind == WF_MARK_SOURCE ? WF_GREEN : wf_mark_colour(kind);
}

/* The pixels of a cell along one axis, at least `least` of them if the frame has so many. */
static wf_span pixels_of(int cell, int cells, int pixels, int least) {
    int first = (int)(((int64_t)cell * pixels + cells - 1) / cells);
    int end = (int)(((int64_t)(cell + 1) * pixels + cells - 1) / cells);
    if (end - first < least) {
        first -= (least - (end - first) + 1) / 2;
        end = first + least;
    }
    return (wf_span){first > 0 ? first : 0, end < pixels ? end : pixels};
}

static void cover_cell(const wf_picture *picture, uint8_t *covers, wf_node node, uint8_t cover) {
    int least = (int)lrint(least_width * picture->pen);
    wf_cell cell = wf_grid_cell(picture->scene->map, node);
    wf_span columns = pixels_of(cell.x, picture->info.width, picture->width, least);
    wf_span rows = pixels_of(cell.y, picture->info.height, picture->height, least);
    for (int y = rows.first; y < rows.end; y++) {
        uint8_t *row = covers + (size_t)y * picture->width;
        for (int x = columns.first; x < columns.end; x++) {
            row[x] = cover > row[x] ? cover : row[x];
        }
    }
}

static void cover_cells(const wf_picture *picture, uint8_t *covers) {
    const wf_scene *scene = picture->scene;
    for (size_t node = 0; wf_has_best_routes(picture) && node < picture->info.node_count; node++) {
        if (wf_is_on_best_route(picture, scene->heat[node])) {
            cover_cell(picture, covers, (wf_node)node, BEST_ROUTE);
        }
    }
    for (size_t i = 0; i < scene->region_count; i++) {
        const wf_region *region = &scene->regions[i];
        for (size_t k = 0; k < region->count; k++) {
            cover_cell(picture, covers, region->nodes[k], (uint8_t)(REGION + region->kind));
        }
    }
}

/* The topmost cover of the four pixels round one. */
static int cover_beside(const wf_picture *picture, const uint8_t *cover, int x, int y) {
    ptrdiff_t row = picture->width;
    const uint8_t around[] = {cover[x > 0 ? -1 : 0], cover[x + 1 < picture->width ? 1 : 0],
                              cover[y > 0 ? -row : 0], cover[y + 1 < picture->height ? row : 0]};
    int top = NOTHING;
    for (size_t i = 0; i < sizeof around; i++) {
        top = around[i] > top ? around[i] : top;
    }
    return top;
}

wf_status wf_add_regions(const wf_picture *picture, wf_colour *pixels, wf_error *error) {
    if (picture->scene->region_count == 0 && !wf_has_best_routes(picture)) {
        return WF_OK;
    }
    uint8_t *covers = wf_allocate_zeroed((size_t)picture->width * picture->height, 1);
    if (!covers) {
        return wf_no_memory(error);
    }
    cover_cells(picture, covers);
    const uint8_t *cover = covers;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++, cover++, pixels++) {
            int beside = cover_beside(picture, cover, x, y);
            if (*cover != NOTHING) {
                bool route = *cover == BEST_ROUTE;
                *pixels = route ? WF_VERMILION
                                : (*pixels & WF_ALL_GROUND) | wf_region_colour(*cover - REGION);
            } else if (beside != NOTHING) {
                *pixels = wf_mix(*pixels, beside == BEST_ROUTE ? WF_PAPER : WF_INK, edge_depth);
            }
        }
    }
    wf_free(covers);
    return WF_OK;
}

wf_node wf_region_middle(const wf_picture *picture, const wf_region *region) {
    wf_xy mean = {0, 0};
    for (size_t i = 0; i < region->count; i++) {
        mean = wf_between(mean, wf_node_pixel(picture, region->nodes[i]), 1 / ((double)i + 1));
    }
    wf_node middle = WF_NO_NODE;
    double least = INFINITY;
    for (size_t i = 0; i < region->count; i++) {
        wf_xy at = wf_node_pixel(picture, region->nodes[i]);
        double squared = (at.x - mean.x) * (at.x - mean.x) + (at.y - mean.y) * (at.y - mean.y);
        if (squared < least) {
            least = squared;
            middle = region->nodes[i];
        }
    }
    return middle;
}
