/* Cells that are heights: floats or doubles in metres, with NaN where there are none. */
#include "io/read/grids/cells.h"

#include "base/cpu.h"

#include <math.h>
#include <string.h>

double wf_metres_in(const char *unit) {
    static const struct {
        const char *names;
        double metres;
    } units[] = {
        {"m metre metres meter meters masl mamsl mabovesealevel metresabovesealevel "
         "metersabovesealevel",
         1},
        {"ft foot feet internationalfoot internationalfeet footinternational", 0.3048},
        {"ussurveyfoot ussurveyfeet usft ftus footus usfoot usfeet", 1200.0 / 3937},
        {"km kilometre kilometres kilometer kilometers", 1000},
        {"dm decimetre decimetres decimeter decimeters", 0.1},
        {"cm centimetre centimetres centimeter centimeters", 0.01},
        {"mm millimetre millimetres millimeter millimeters", 0.001},
    };
    wf_column_name name = wf_plain_name(unit);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (wf_is_one_of(name.whole.text, units[i].names)) {
            return units[i].metres;
        }
    }
    return NAN;
}

wf_status wf_set_height_unit(wf_loading *loading, const char *unit) {
    if (!loading->heights || loading->people || !*unit ||
        wf_is_one_of(unit, "unknown none unspecified")) {
        return WF_OK;
    }
    loading->height_unit = wf_metres_in(unit);
    if (isnan(loading->height_unit)) {
        return wf_fail(loading->error, WF_UNSUPPORTED,
                       "its heights are in %s, which is no known unit of length; state the right "
                       "one, as with gdal_edit.py -units m",
                       wf_quoted(unit).text);
    }
    return WF_OK;
}

WF_INLINE void blank_heights(void *cells, size_t count, wf_missing gap, wf_type type) {
    for (size_t i = 0; i < count; i++) {
        if (type == WF_FLOAT32) {
            float height = ((float *)cells)[i];
            bool absent = (height >= (float)gap.low) & (height <= (float)gap.high);
            ((float *)cells)[i] = absent ? NAN : height;
        } else {
            double height = ((double *)cells)[i];
            bool absent = (height >= gap.low) & (height <= gap.high);
            ((double *)cells)[i] = absent ? NAN : height;
        }
    }
}

wf_status wf_heights_from_numbers(wf_loading *loading, double no_data) {
    if (loading->cells.type == WF_UINT8) {
        WF_TRY(wf_widen_cells(loading, WF_FLOAT32));
    }
    void *cells = (void *)loading->cells.data;
    loading->marks_no_data = !isnan(no_data);
    if (loading->cells.type == WF_FLOAT32) {
        blank_heights(cells, wf_cell_count(loading), wf_missing_around(no_data, true), WF_FLOAT32);
    } else {
        blank_heights(cells, wf_cell_count(loading), wf_missing_around(no_data, false), WF_FLOAT64);
    }
    return WF_OK;
}

/* Makes infinite heights NaN, and measures the others. */
WF_INLINE wf_height_range measure(void *cells, size_t count, wf_type type) {
    wf_height_range range = {INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        double height = wf_cell_value(cells, i, type);
        if (isfinite(height)) {
            range.lowest = height < range.lowest ? height : range.lowest;
            range.highest = height > range.highest ? height : range.highest;
        } else {
            wf_set_cell_value(cells, i, type, NAN);
            range.missing++;
        }
    }
    return range;
}

wf_height_range wf_measure_heights(wf_loading *loading) {
    void *cells = (void *)loading->cells.data;
    return loading->cells.type == WF_FLOAT32 ? measure(cells, wf_cell_count(loading), WF_FLOAT32)
                                             : measure(cells, wf_cell_count(loading), WF_FLOAT64);
}

/* What tools write for no data, which a file may well fail to declare. The sea is 9999 m deep in
 * places, and an image of heights may use all its greys. */
static bool is_stand_in(const wf_loading *loading, double height) {
    static const double usual[] = {-99999, -999999, -32767, -32768, INT32_MIN};
    bool found = isfinite(height) && fabs(height) > WF_MAX_HEIGHT;
    found |= height == -9999 && !loading->marks_no_data;
    found |= (height == INT16_MAX || height == UINT16_MAX) && loading->dataset->framed;
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        found |= height == usual[i];
    }
    return found;
}

wf_status wf_settle_heights(wf_loading *loading, wf_height_range *range) {
    *range = wf_measure_heights(loading);
    double odd = is_stand_in(loading, range->lowest) ? range->lowest : range->highest;
    if (is_stand_in(loading, odd)) {
        return wf_fail(loading->error, WF_INVALID,
                       "holds the height %s, which looks like no data; make those cells nan, or "
                       "declare the value, as with gdal_edit.py -a_nodata",
                       wf_number_text(odd).text);
    }
    double unit = loading->height_unit > 0 ? loading->height_unit : loading->surface.height;
    loading->height_unit = unit;
    if (unit == 0 || unit == 1) {
        return WF_OK;
    }
    WF_TRY(wf_widen_cells(loading, WF_FLOAT64));
    double *heights = (double *)loading->cells.data;
    for (size_t i = 0; i < wf_cell_count(loading); i++) {
        heights[i] *= unit;
    }
    *range = wf_measure_heights(loading);
    return WF_OK;
}
