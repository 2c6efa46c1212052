/* A picture being drawn, and the parts that draw it: the map, then lines, marks and labels, then a
 * legend of whatever those parts have noted as shown. They paint through the Cairo module. */
#ifndef WF_DRAW_PICTURE_H
#define WF_DRAW_PICTURE_H

#include "io/text/words.h"
#include "modules/cairo/module.h"

#include <math.h>

/* Hues are from Okabe and Ito's set for colour-blind readers. What must be told apart differs in
 * lightness or in shape as well. */
enum {
    WF_PAPER = 0xFFFFFF,
    WF_INK = 0x22262E,
    WF_FAINT_INK = 0x6B7280,
    WF_GROUND = 0xF8F7F2,
    WF_LAND = 0xECEAE2,        /* ground that must stand out from paper and from sunlit slopes */
    WF_NOT_REACHED = 0xC6C6C6, /* among bands */
    WF_DEAR_GROUND = 0xA39070,
    WF_WALL = 0x3B4252,
    WF_CLEARANCE = 0xB9BEC8,
    WF_EDGE = 0xA9AFBA,
    WF_STREET = 0xB7BCC5,
    WF_CLOSED = 0xB8508C,
    WF_EXPLORED = 0x56B4E9,
    WF_BLUE = 0x0072B2,
    WF_GREEN = 0x009E73,
    WF_VERMILION = 0xD55E00,
    WF_YELLOW = 0xF0E442,
    WF_CRIMSON = 0xD1004B,
};

#define WF_TINT 0.36 /* how strongly a layer colours the cells of a grid */

enum { WF_LINE_KINDS = WF_LINE_ROUTE + 1, WF_MARK_KINDS = WF_MARK_SKIPPED + 1 };

/* The kinds of mark from the bottom up. */
extern const wf_mark_kind wf_mark_order[WF_MARK_KINDS];

static inline bool wf_is_farm(wf_mark_kind kind) {
    return kind == WF_MARK_FARM || kind >= WF_MARK_UNCOVERED;
}

typedef struct wf_range {
    double low; /* above high when empty */
    double high;
} wf_range;

static inline void wf_widen(wf_range *range, double value) {
    if (isfinite(value)) {
        range->low = value < range->low ? value : range->low;
        range->high = value > range->high ? value : range->high;
    }
}

/* That makes eight colours: about as many as stay apart over hill shading. */
enum { WF_MOST_CHOSEN_LEVELS = 7 };

typedef struct wf_bands {
    const double *levels; /* the scene's, or `chosen` */
    size_t count;         /* of levels; 0 for an even scale */
    double base;          /* the heat from which levels count */
    double best;          /* up to this heat, a node is on a corridor's best route */
    bool has_rest;        /* some heat lies over the last level */
    double chosen[WF_MOST_CHOSEN_LEVELS];
    wf_colour colours[WF_MAX_LEVELS + 1];
} wf_bands;

typedef struct wf_network wf_network;

typedef struct wf_picture {
    const wf_scene *scene;
    wf_map_info info;
    const wf_cairo *cairo;
    wf_page *page;
    wf_network *network; /* NULL on a grid */
    bool as_streets;

    int left; /* the map's frame on the page */
    int top;
    int width;
    int height;
    wf_xy origin; /* the cell or position at the frame's top left corner */
    wf_xy scale;  /* pixels for each cell, or for each unit of position */
    double pen;   /* sizes of text and margins are multiples of this */
    double zoom;  /* and those of lines and marks of this: more, on a grid of large cells */

    wf_colour ground; /* at its cheapest */
    wf_range heat;
    size_t reached; /* nodes with heat */
    wf_bands bands;
    wf_range cost; /* of a grid's passable cells */
    wf_range farm_weights;
    size_t mark_counts[WF_MARK_KINDS];
    double population_weights[WF_MARK_KINDS];
    double dot_weight; /* 0 if there are no dots */
    bool counts_farms; /* every weight of the population is 1 */
    bool has_walls;
    bool has_blanks;
    bool has_clearance;
    bool has_closed;
    bool has_unreached; /* passable, but without heat */
} wf_picture;

/* ---- render.c ---- */

wf_status wf_check_picture_size(int size, wf_error *error);

/* Gives the picture's page its size, and paints the subject on it. */
typedef wf_status wf_painter(wf_picture *picture, const void *subject, wf_error *error);

wf_status wf_render(wf_picture *picture, wf_painter *paint, const void *subject,
                    wf_picture_format format, uint8_t **bytes, size_t *size, wf_error *error);

/* Releases the bytes, whatever comes of it. */
wf_status wf_save_picture(const char *path, uint8_t *bytes, size_t size, wf_error *error);

/* ---- shapes.c ---- */

/* The point that lies `share` of the way from a to b. */
static inline wf_xy wf_between(wf_xy a, wf_xy b, double share) {
    return (wf_xy){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static inline wf_area wf_area_around(wf_xy centre, double width, double height) {
    return (wf_area){centre.x - width / 2, centre.y - height / 2, width, height};
}

/* The map's frame, with its sides moved outward by `grow`. */
static inline wf_area wf_frame_area(const wf_picture *picture, double grow) {
    return (wf_area){picture->left - grow, picture->top - grow, picture->width + 2 * grow,
                     picture->height + 2 * grow};
}

static inline void wf_paint_box(wf_picture *picture, wf_area area, wf_colour colour) {
    picture->cairo->box(picture->page, area, colour);
}

static inline void wf_paint_text(wf_picture *picture, wf_xy at, wf_lettering lettering) {
    picture->cairo->text(picture->page, at, lettering);
}

static inline double wf_text_width(const wf_picture *picture, wf_lettering lettering) {
    return picture->cairo->text_width(picture->page, lettering);
}

/* Room for a small text. It is not measured, so that all formats have the same layout. */
double wf_usual_width(const wf_picture *picture, const char *text);

void wf_paint_stroke(wf_picture *picture, wf_xy from, wf_xy to, wf_brush brush);
void wf_paint_disc(wf_picture *picture, wf_xy centre, double radius, wf_colour colour);

/* A layer of very many strokes is dense, and is a bitmap in every format. */
bool wf_is_dense(size_t stroke_count);

/* Returns whether the layer is dense. */
bool wf_begin_layer(wf_picture *picture, size_t stroke_count);
void wf_end_layer(wf_picture *picture, bool dense);

enum { WF_STROKES_PER_MARK = 4 }; /* about what a mark or dot weighs in a vector file */
enum { WF_PARTS_PER_PATH = 256 }; /* Cairo's time for a path grows faster than its length */

/* Where a node is on the page. */
wf_xy wf_node_pixel(const wf_picture *picture, wf_node node);

/* The same of a position, or of a column and row counted from a grid's outer corner. */
wf_xy wf_pixel_at(const wf_picture *picture, wf_position at);

/* ---- numbers.c ---- */

#define WF_MINUTE 60.0
#define WF_HOUR (60 * WF_MINUTE)
#define WF_DAY (24 * WF_HOUR)

/* The greatest of 1, 2 or 5 times a power of ten that is at most `limit`. */
double wf_round_number(double limit);

/* The same among times such as 30 s, 15 min and 4 h, but never less than a second. */
double wf_round_time(double limit);

/* A few digits, enough to tell apart numbers that are `span` apart. */
wf_short_text wf_tick_text(double value, double span);

/* As a time, or else to five digits, or to a whole number if it has more. */
wf_short_text wf_cost_text(double cost, bool seconds);

/* A fraction as a percentage that is neither 0% nor 100% unless it is so. */
wf_short_text wf_share_text(double share);

/* A number with so many digits after its point. */
wf_short_text wf_fixed_text(double value, int decimals);

static inline const char *wf_plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* ---- bands.c ---- */

/* Settles the bands, if there are to be any, once the heat's range and the ground are known. */
void wf_survey_bands(wf_picture *picture);

/* The most heat that a reader looks at: up to the last level, or to a corridor's edge. Finite. */
double wf_heat_of_interest(const wf_picture *picture);

static inline size_t wf_band_of(const wf_bands *bands, double heat) {
    size_t low = 0;
    size_t high = bands->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (heat - bands->base > bands->levels[middle]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static inline bool wf_has_best_routes(const wf_picture *picture) {
    return isfinite(picture->bands.best);
}

static inline bool wf_is_on_best_route(const wf_picture *picture, double heat) {
    return isfinite(heat) && heat <= picture->bands.best;
}

wf_short_text wf_band_name(const wf_picture *picture, size_t band);

/* ---- colours.c ---- */

/* Channel 0 is red, 1 green and 2 blue. */
static inline uint8_t wf_channel(wf_colour colour, int channel) {
    return (uint8_t)(colour >> (16 - 8 * channel));
}

/* The colour that lies `share` of the way from a to b. */
wf_colour wf_mix(wf_colour a, wf_colour b, double share);

enum { WF_SCALE_STOPS = 6 }; /* both scales run straight between this many evenly spaced colours */

/* The colours of the two scales, from 0 to 1. */
wf_colour wf_heat_colour(const wf_picture *picture, double share);
wf_colour wf_ground_colour(const wf_picture *picture, double share);

/* Whether cells are shaded by their cost. That would hide heat, and be taken for dots. */
static inline bool wf_shows_ground(const wf_picture *picture) {
    return !picture->scene->heat && picture->dot_weight == 0;
}

wf_colour wf_band_colour(const wf_picture *picture, size_t band);

/* Of a passable node without heat. */
wf_colour wf_unreached_colour(const wf_picture *picture);

/* Where a cost lies on the ground's scale, which is logarithmic, and the cost that lies there. */
double wf_cost_share(const wf_picture *picture, double cost);
double wf_cost_at(const wf_picture *picture, double share);

wf_colour wf_catchment_colour(uint32_t catchment);

/* The colour of a passable node, given what it would be without the scene's layers. */
wf_colour wf_layer_colour(const wf_picture *picture, wf_node node, wf_colour bare);

/* ---- grid.c, graph.c and the parts of draw/network.h ---- */

/* Whether the map is drawn as lines alone: streets, or a graph too large for dots at its nodes. */
bool wf_is_drawn_as_streets(const wf_scene *scene);

/* Size the frame, and note what the map holds. */
wf_status wf_measure_grid(wf_picture *picture, wf_error *error);
wf_status wf_measure_graph(wf_picture *picture, wf_error *error);

/* Colours a graph's edges, once the bands are settled. */
wf_status wf_survey_strands(wf_picture *picture, wf_error *error);
void wf_network_free(wf_network *network);

wf_status wf_paint_grid(wf_picture *picture, wf_error *error);
wf_status wf_paint_graph(wf_picture *picture, wf_error *error);

/* The width and height of a row's cells, in the map's unit. */
static inline wf_xy wf_cell_size(const wf_picture *picture, int row) {
    const wf_grid_options *grid = &picture->info.grid;
    if (grid->row_widths) {
        return (wf_xy){grid->row_widths[row], grid->row_heights[row]};
    }
    return (wf_xy){grid->cell_width, grid->cell_height};
}

/* Needs terrain. */
static inline const double *wf_row_heights(const wf_picture *picture, int row) {
    const wf_array *heights = &picture->info.grid.terrain->elevation;
    ptrdiff_t packed = heights->width * (ptrdiff_t)sizeof(double);
    const void *start =
        (const char *)heights->data + row * (heights->row_stride ? heights->row_stride : packed);
    return start;
}

typedef struct wf_span {
    int first;
    int end;
} wf_span;

/* The cells behind a pixel along one axis: at least one. */
static inline wf_span wf_cells_behind(int pixel, int pixels, int cells) {
    wf_span cover = {(int)((int64_t)pixel * cells / pixels),
                     (int)((int64_t)(pixel + 1) * cells / pixels)};
    if (cover.end == cover.first) {
        cover.end++;
    }
    return cover;
}

/* ---- relief.c and regions.c ----
 *
 * Both work on a grid's image, before that is mirrored. Until it is shaded,
 * a pixel's top byte tells how much of it is ground, and not wall or paper. */

#define WF_ALL_GROUND 0xFF000000U

static inline double wf_ground_share(wf_colour pixel) {
    return (pixel >> 24) / 255.0;
}

wf_status wf_shade_relief(const wf_picture *picture, wf_colour *pixels, wf_error *error);
wf_colour wf_region_colour(wf_mark_kind kind);
wf_status wf_add_regions(const wf_picture *picture, wf_colour *pixels, wf_error *error);

/* Its node that is nearest to its centre of mass. */
wf_node wf_region_middle(const wf_picture *picture, const wf_region *region);

/* ---- lines.c ---- */

typedef void wf_stroke_visitor(void *context, wf_xy from, wf_xy to);

/* Turns a line into straight strokes on the page. A stroke need not start where the last ended. */
void wf_trace_line(const wf_picture *picture, const wf_line *line, wf_stroke_visitor *visit,
                   void *context);

/* The end of the page's path. Strokes that meet are joined, so that dashes run on round a corner.
 */
typedef struct wf_path_end {
    wf_picture *picture;
    wf_xy at;
} wf_path_end;

static inline wf_path_end wf_new_path(wf_picture *picture) {
    return (wf_path_end){picture, {NAN, NAN}};
}

/* Two visitors, whose contexts are a wf_path_end and a size_t. */
void wf_extend_path(void *path_end, wf_xy from, wf_xy to);
void wf_count_stroke(void *count, wf_xy from, wf_xy to);

wf_brush wf_line_brush(wf_line_kind kind, double size);
wf_brush wf_trip_brush(const wf_picture *picture, uint32_t catchment, double size);
void wf_paint_lines(wf_picture *picture);

/* ---- marks.c and labels.c ---- */

/* Notes how many marks there are, and what the farms weigh. */
void wf_survey_marks(wf_picture *picture);

/* How far one of the scene's marks reaches from its centre, and how far any can. */
double wf_mark_reach(const wf_picture *picture, const wf_mark *mark);
double wf_greatest_reach(const wf_picture *picture);

wf_colour wf_mark_colour(wf_mark_kind kind);
void wf_paint_mark(wf_picture *picture, wf_mark_kind kind, wf_xy at, double radius);
void wf_paint_marks(wf_picture *picture);
wf_status wf_paint_labels(wf_picture *picture, wf_error *error);

/* ---- population.c ---- */

/* Notes what the population weighs and chooses a dot's weight, once the frame has its size. */
void wf_survey_population(wf_picture *picture);

wf_brush wf_dot_brush(const wf_picture *picture, wf_mark_kind kind);
wf_status wf_paint_population(wf_picture *picture, wf_error *error);

/* ---- gauges.c ---- */

/* Where a gauge's bar lies on the map. False if it has none there. */
bool wf_gauge_area(const wf_picture *picture, const wf_gauge *gauge, wf_area *area);
void wf_paint_gauges(wf_picture *picture);

/* ---- legend.c ---- */

/* Paints the legend under the frame, no wider than `width`, and returns where it ends. */
int wf_paint_legend(wf_picture *picture, int width);

/* Numbers a grid's columns and rows, which takes the given width left of the frame. */
double wf_axis_width(const wf_picture *picture);
void wf_paint_axes(wf_picture *picture);

#endif
