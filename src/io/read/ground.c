/* A map in degrees is measured by formula. A projection is measured at a lattice of samples, each
 * of which gives the ground length of a step in any direction (Tissot's ellipse). */
#include "io/read/ground.h"

#include "base/arithmetic.h"
#include "base/elementary.h"
#include "base/memory.h"
#include "io/frame.h"
#include "io/gis.h"

/* The most by which a length may be off, anywhere on the map and in any direction. */
static const double tolerance = 0.02;

/* Below this, one size for all rows or both sides is worth its error: uneven cells are slower. */
static const double negligible = 0.001;

/* Projections bend slowly. With these many rows, interpolation is off by under 1e-4 on a Mercator
 * map of the world. */
enum { COLUMNS_SAMPLED = 9, FEW_ROWS = 9, MANY_ROWS = 257 };

/* ---- Degrees ---- */

typedef struct radii {
    double across; /* of curvature from east to west, and along the meridian */
    double along;
} radii;

static double eccentricity_squared(const wf_surface *surface) {
    return surface->flattening * (2 - surface->flattening);
}

static radii radii_at(const wf_surface *surface, double sine) {
    double squeeze = 1 - eccentricity_squared(surface) * sine * sine;
    double across = surface->major_axis / sqrt(squeeze);
    return (radii){across, across * (1 - eccentricity_squared(surface)) / squeeze};
}

static wf_status measure_degrees(const wf_loading *loading, double *widths, double *heights) {
    const wf_surface *surface = &loading->surface;
    const wf_frame *frame = &loading->dataset->frame;
    if (wf_frame_is_turned(frame)) {
        return wf_fail(loading->error, WF_UNSUPPORTED,
                       "the cells are not rectangles on the ground; resample them with gdalwarp");
    }
    double cell_width = fabs(frame->transform[1]) * surface->angle;
    double cell_height = fabs(frame->transform[5]) * surface->angle;
    for (int row = 0; row < loading->cells.height; row++) {
        double latitude = wf_frame_to_world(frame, 0, row + 0.5).y * surface->angle;
        if (fabs(latitude) > 90 + 1e-6) {
            return wf_fail(loading->error, WF_INVALID,
                           "the coordinate system is in degrees, but row %d lies at latitude %s",
                           row, wf_number_text(latitude).text);
        }
        radii radius = radii_at(surface, wf_angle_of(latitude).sine);
        /* A row centred on a pole still has a width a quarter of a cell away from it. */
        double nearest_pole = 90 - cell_height / 4;
        double parallel = radius.across * wf_angle_of(fmin(fabs(latitude), nearest_pole)).cosine;
        widths[row] = parallel * cell_width * WF_DEGREE;
        heights[row] = radius.along * cell_height * WF_DEGREE;
    }
    return WF_OK;
}

/* ---- Projections ---- */

/* What a unit along the map's rows and along its columns are on the ground, in the map's unit. */
typedef struct distortion {
    double x;
    double y;
    double skew; /* the cosine of the angle between them; all three are NaN off the globe */
} distortion;

static const distortion true_to_scale = {1, 1, 0};

typedef struct vector {
    double x, y, z;
} vector;

static vector in_space(const wf_surface *surface, wf_position at) {
    wf_angle longitude = wf_angle_of(at.x * surface->angle);
    wf_angle latitude = wf_angle_of(at.y * surface->angle);
    double across = radii_at(surface, latitude.sine).across;
    double ring = across * latitude.cosine;
    return (vector){ring * longitude.cosine, ring * longitude.sine,
                    across * (1 - eccentricity_squared(surface)) * latitude.sine};
}

static vector chord(const wf_surface *surface, const wf_position *ends) {
    vector a = in_space(surface, ends[0]);
    vector b = in_space(surface, ends[1]);
    return (vector){b.x - a.x, b.y - a.y, b.z - a.z};
}

static double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* PROJ's last bits follow the C library's. Sixteen bits leave them out, and are precise enough. */
enum { KEPT_BITS = 16 };

static double to_fixed_point(double value) {
    return ldexp(round(ldexp(value, KEPT_BITS)), -KEPT_BITS);
}

static double coarse(double value) {
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return ldexp(to_fixed_point(fraction), exponent);
}

/* Samples of a rectangle of the map, row by row. */
typedef struct lattice {
    wf_position corner;
    wf_position axes[2]; /* unit vectors along a row and down a column */
    double extents[2];
    int rows;
    distortion samples[MANY_ROWS * COLUMNS_SAMPLED];
} lattice;

/* A sample is measured across so many metres, along its row and down its column. Those two lines
 * have four ends. */
static const double span = 1000;
enum { ENDS = 4 };

static wf_position on_lattice(const lattice *map, double along, double down) {
    return (wf_position){map->corner.x + along * map->axes[0].x + down * map->axes[1].x,
                         map->corner.y + along * map->axes[0].y + down * map->axes[1].y};
}

static void place_ends(const lattice *map, double reach, wf_position *ends) {
    for (int row = 0; row < map->rows; row++) {
        for (int column = 0; column < COLUMNS_SAMPLED; column++, ends += ENDS) {
            double along = map->extents[0] * column / (COLUMNS_SAMPLED - 1);
            double down = map->extents[1] * row / (map->rows - 1);
            ends[0] = on_lattice(map, along - reach, down);
            ends[1] = on_lattice(map, along + reach, down);
            ends[2] = on_lattice(map, along, down - reach);
            ends[3] = on_lattice(map, along, down + reach);
        }
    }
}

/* From a sample's ends as longitudes and latitudes. */
static distortion distortion_between(const wf_surface *surface, const wf_position *ends) {
    vector x = chord(surface, ends);
    vector y = chord(surface, ends + 2);
    double x_length = sqrt(dot(x, x));
    double y_length = sqrt(dot(y, y));
    double skew = dot(x, y) / (x_length * y_length);
    if (isnan(skew)) {
        return (distortion){NAN, NAN, NAN};
    }
    return (distortion){coarse(x_length / span), coarse(y_length / span), to_fixed_point(skew)};
}

static wf_status take_samples(const char *crs, const wf_surface *surface, lattice *map,
                              wf_error *error) {
    size_t count = (size_t)map->rows * COLUMNS_SAMPLED;
    wf_position *ends = wf_allocate(ENDS * count, sizeof *ends);
    if (!ends) {
        return wf_no_memory(error);
    }
    place_ends(map, span / 2 / surface->length, ends);
    wf_status status = wf_project(crs, WF_OWN_ANGLES, ends, ENDS * count, error);
    for (size_t i = 0; !status && i < count; i++) {
        map->samples[i] = distortion_between(surface, ends + ENDS * i);
    }
    wf_free(ends);
    return status;
}

/* The most by which ground lengths differ from `assumed`, in any direction. */
static double error_of(distortion actual, distortion assumed) {
    double x = actual.x / assumed.x;
    double y = actual.y / assumed.y;
    double mean = (x * x + y * y) / 2;
    double spread = wf_hypotenuse((x * x - y * y) / 2, x * y * actual.skew);
    return wf_max(sqrt(mean + spread) - 1, 1 - sqrt(wf_max(mean - spread, 0)));
}

static distortion middle_of_row(const lattice *map, int row) {
    return map->samples[row * COLUMNS_SAMPLED + COLUMNS_SAMPLED / 2];
}

/* With `assumed` everywhere or, for NULL, the middle of each row. Infinity if it cannot be told. */
static double worst_error(const lattice *map, const distortion *assumed) {
    double worst = NAN;
    for (int i = 0; i < map->rows * COLUMNS_SAMPLED; i++) {
        distortion guess = assumed ? *assumed : middle_of_row(map, i / COLUMNS_SAMPLED);
        if (isnan(guess.x)) {
            return INFINITY;
        }
        worst = isnan(map->samples[i].x) ? worst : fmax(worst, error_of(map->samples[i], guess));
    }
    return isnan(worst) ? INFINITY : worst;
}

static wf_short_text percent(double fraction) {
    return wf_number_text(round(1000 * fraction) / 10);
}

static wf_status refuse_projection(double error, wf_error *message) {
    if (isinf(error)) {
        wf_explain(message, "the map lies outside its projection's part of the globe");
    } else {
        wf_explain(message,
                   "lengths in this projection are off by up to %s%%, and no one size of "
                   "cell, nor one for each row, comes within 2%%",
                   percent(error).text);
    }
    wf_explain_more(message,
                    "; reproject it with gdalwarp, or say --planar for the map's own units");
    return WF_UNSUPPORTED;
}

static void interpolate_rows(const lattice *map, int height, const wf_grid_options *options,
                             double *widths, double *heights) {
    for (int row = 0; row < height; row++) {
        double at = height > 1 ? (double)row * (map->rows - 1) / (height - 1) : 0;
        int above = wf_min_int((int)at, map->rows - 2);
        distortion a = middle_of_row(map, above);
        distortion b = middle_of_row(map, above + 1);
        widths[row] = options->cell_width * (a.x + (b.x - a.x) * (at - above));
        heights[row] = options->cell_height * (a.y + (b.y - a.y) * (at - above));
    }
}

/* Either scales the one size in `options`, or fills in each row's and sets `*by_row`. */
static wf_status measure_projection(wf_loading *loading, lattice *map, wf_grid_options *options,
                                    double *sizes, bool *by_row) {
    wf_dataset *dataset = loading->dataset;
    const double *t = dataset->frame.transform;
    int height = loading->cells.height;
    map->corner = wf_frame_to_world(&dataset->frame, 0.5, 0.5);
    map->axes[0] = (wf_position){t[1] / options->cell_width, t[4] / options->cell_width};
    map->axes[1] = (wf_position){t[2] / options->cell_height, t[5] / options->cell_height};
    map->extents[0] = options->cell_width * (loading->cells.width - 1);
    map->extents[1] = options->cell_height * (height - 1);
    map->rows = FEW_ROWS;
    WF_TRY(take_samples(dataset->frame.crs, &loading->surface, map, loading->error));
    /* A few samples may miss the worst place, so they get half the tolerance. */
    if (worst_error(map, &true_to_scale) <= tolerance / 2) {
        return WF_OK;
    }
    map->rows = MANY_ROWS;
    WF_TRY(take_samples(dataset->frame.crs, &loading->surface, map, loading->error));
    double as_drawn = worst_error(map, &true_to_scale);
    if (as_drawn <= tolerance) {
        return WF_OK;
    }
    distortion centre = middle_of_row(map, map->rows / 2);
    double at_centre = worst_error(map, &centre);
    double in_rows = worst_error(map, NULL);
    if (at_centre > tolerance && in_rows > tolerance) {
        return refuse_projection(as_drawn, loading->error);
    }
    *by_row = at_centre > tolerance || at_centre > in_rows + negligible;
    if (*by_row) {
        interpolate_rows(map, height, options, sizes, sizes + height);
    } else {
        bool square = fabs(centre.x / centre.y - 1) < negligible;
        options->cell_width *= square ? (centre.x + centre.y) / 2 : centre.x;
        options->cell_height *= square ? (centre.x + centre.y) / 2 : centre.y;
    }
    wf_note_reading(dataset,
                    "the projection is off by up to %s%%, so lengths are those on the "
                    "ground, %s",
                    percent(as_drawn).text, *by_row ? "row by row" : "at the map's centre");
    return WF_OK;
}

wf_status wf_measure_cells(wf_loading *loading, wf_grid_options *options, double **row_sizes) {
    options->cell_width = wf_frame_cell_width(&loading->dataset->frame);
    options->cell_height = wf_frame_cell_height(&loading->dataset->frame);
    /* Cells that differ only by rounding are square, which the fastest engines need. */
    if (fabs(options->cell_width - options->cell_height) < 1e-9 * options->cell_width) {
        options->cell_height = options->cell_width;
    }
    if (loading->surface.kind == WF_FLAT || loading->dataset->options.planar) {
        return WF_OK;
    }
    int height = loading->cells.height;
    double *sizes = *row_sizes = wf_allocate(2 * (size_t)height, sizeof *sizes);
    lattice *map = wf_allocate(1, sizeof *map);
    bool by_row = loading->surface.kind == WF_GEOGRAPHIC;
    wf_status status = sizes && map ? WF_OK : wf_no_memory(loading->error);
    if (!status) {
        status = by_row ? measure_degrees(loading, sizes, sizes + height)
                        : measure_projection(loading, map, options, sizes, &by_row);
    }
    wf_free(map);
    if (!status && by_row) {
        options->row_widths = sizes;
        options->row_heights = sizes + height;
        options->cell_width = sizes[height / 2];
        options->cell_height = sizes[height + height / 2];
    }
    return status;
}

/* ---- Points ---- */

static wf_status error_among(const char *crs, const wf_surface *surface,
                             const wf_position *positions, size_t count, double *worst,
                             wf_error *error) {
    lattice *map = wf_allocate(1, sizeof *map);
    if (!map) {
        return wf_no_memory(error);
    }
    wf_bounds box = wf_bounds_of(positions, count);
    *map = (lattice){.corner = box.low,
                     .axes = {{1, 0}, {0, 1}},
                     .extents = {box.high.x - box.low.x, box.high.y - box.low.y},
                     .rows = FEW_ROWS};
    wf_status status = take_samples(crs, surface, map, error);
    *worst = status ? 0 : worst_error(map, &true_to_scale);
    wf_free(map);
    return status;
}

wf_status wf_settle_positions(wf_loading *loading, const char *crs, const wf_surface *surface,
                              bool joined, wf_position *positions, size_t count, bool *lonlat) {
    double worst = 0;
    if (joined && surface->kind == WF_PROJECTED) {
        WF_TRY(error_among(crs, surface, positions, count, &worst, loading->error));
    }
    if (surface->kind != WF_GEOGRAPHIC && worst <= tolerance) {
        return WF_OK;
    }
    if (isinf(worst)) {
        return refuse_projection(worst, loading->error);
    }
    if (joined && !wf_is_earth(surface->major_axis)) {
        return wf_fail(loading->error, WF_UNSUPPORTED,
                       "great circles are measured on the Earth alone; project the points with "
                       "ogr2ogr, or say --planar for their own units");
    }
    if (worst > 0) {
        wf_note_reading(loading->dataset, "the projection is off by up to %s%%",
                        percent(worst).text);
    }
    *lonlat = true;
    return wf_is_in_degrees(surface) ? WF_OK
                                     : wf_project(crs, NULL, positions, count, loading->error);
}
