/* From a terrain's options to its law. */
#include "map/steps/slope_law.h"

#include "base/arithmetic.h"
#include "base/elementary.h"
#include "base/error.h"
#include "base/memory.h"

/* At its best grade, Tobler's walker takes this long for a metre, which is this power of e less
 * than on the level. */
static const double best_tobler_pace = 0.6;
static const double tobler_gain = 0.175;

/* Lower bounds give up this much, which is more than the series of slope.h are off by. */
static const double caution = 1 - 1e-9;

static const double least_table_factor = 1e-6;
static const double most_table_factor = 1e12;
static const double most_table_grade = 1e6;

wf_terrain wf_terrain_defaults(void) {
    return (wf_terrain){.max_grade = INFINITY, .unit = 1};
}

static wf_status check_table(const wf_slope_table *table, wf_error *error) {
    if (table->count < 2 || table->count > WF_MAX_SLOPE_ROWS || !table->grades || !table->factors) {
        return wf_fail(error, WF_INVALID, "a slope table needs 2 to %d rows", WF_MAX_SLOPE_ROWS);
    }
    const double least_width = 1e-12;
    for (size_t row = 0; row < table->count; row++) {
        if (!(fabs(table->grades[row]) <= (table->degrees ? 90 : most_table_grade))) {
            return wf_fail(error, WF_INVALID, "row %zu of the slope table is not from %s", row + 1,
                           table->degrees ? "-90 to 90 degrees" : "a grade of -1e6 to 1e6");
        }
        if (row > 0 && !(table->grades[row] - table->grades[row - 1] >= least_width)) {
            return wf_fail(error, WF_INVALID,
                           "row %zu of the slope table is no further uphill than the one before",
                           row + 1);
        }
        if (!(table->factors[row] >= least_table_factor &&
              table->factors[row] <= most_table_factor)) {
            return wf_fail(error, WF_INVALID,
                           "the factor in row %zu of the slope table is not from 1e-6 to 1e12",
                           row + 1);
        }
    }
    return WF_OK;
}

static wf_status lay_out_table(wf_slope_law *law, const wf_slope_table *table, wf_error *error) {
    wf_status status = check_table(table, error);
    if (status != WF_OK) {
        return status;
    }
    law->pieces = wf_allocate(table->count - 1, sizeof *law->pieces);
    law->buckets = wf_allocate(WF_SLOPE_BUCKETS + 1, sizeof *law->buckets);
    if (!law->pieces || !law->buckets) {
        return wf_no_memory(error);
    }
    law->parts = true;
    law->degrees = table->degrees;
    law->first = table->grades[0];
    law->last = table->grades[table->count - 1];
    law->per_bucket = (double)WF_SLOPE_BUCKETS / (law->last - law->first);
    law->least_factor = table->factors[0];
    int bucket = 0;
    for (size_t i = 0; i + 1 < table->count; i++) {
        const double *grades = table->grades + i;
        const double *factors = table->factors + i;
        double width = grades[1] - grades[0];
        law->pieces[i] =
            (wf_slope_piece){grades[0], grades[1], factors[0] / width, factors[1] / width};
        law->least_factor = wf_min(law->least_factor, factors[1]);
        for (; bucket <= (int)wf_slope_bucket(law, grades[1]); bucket++) {
            law->buckets[bucket] = (uint16_t)i;
        }
    }
    law->least_factor *= caution;
    return WF_OK;
}

wf_status wf_make_slope_law(wf_slope_law *law, const wf_terrain *terrain, wf_error *error) {
    *law = (wf_slope_law){.kind = terrain->slope,
                          .unit = terrain->unit,
                          .parts = terrain->max_grade < INFINITY,
                          .least_factor = 1};
    if ((unsigned)terrain->slope > WF_SLOPE_TABLE || !(terrain->max_grade >= 0) ||
        !(terrain->unit >= 1e-9 && terrain->unit <= 1e9)) {
        return wf_fail(error, WF_INVALID,
                       "a terrain needs a known slope, a --max-grade of 0 or more, and a unit of "
                       "1e-9 to 1e9 metres");
    }
    double steepest = wf_min(terrain->max_grade, WF_MAX_COST);
    if (law->kind == WF_SLOPE_TOBLER) {
        steepest = wf_min(steepest, WF_MAX_TOBLER_GRADE);
        law->least_factor = wf_decay(tobler_gain) * caution;
    } else if (law->kind == WF_SLOPE_LANGMUIR) {
        double pace = WF_LANGMUIR_PACE - WF_LANGMUIR_DESCENT * WF_LANGMUIR_STEEP;
        law->least_pace = pace * law->unit * caution;
    }
    law->too_steep = steepest * WF_GRADE_SLACK + 0x1p-1000;
    return law->kind == WF_SLOPE_TABLE ? lay_out_table(law, &terrain->table, error) : WF_OK;
}

void wf_release_slope_law(wf_slope_law *law) {
    wf_free(law->pieces);
    wf_free(law->buckets);
}

double wf_walking_cost(const wf_slope_law *law) {
    if (law->kind == WF_SLOPE_TOBLER) {
        return best_tobler_pace / wf_decay(tobler_gain) * law->unit;
    }
    return law->kind == WF_SLOPE_LANGMUIR ? 0 : 1;
}
