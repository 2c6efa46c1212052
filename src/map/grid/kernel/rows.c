/* Reading rows of the caller's arrays. */
#include "map/grid/rows.h"

#include "base/vector.h"

static const void *row_of(const wf_array *array, int y) {
    static const ptrdiff_t sizes[] = {[WF_FLOAT64] = 8, [WF_FLOAT32] = 4, [WF_INT64] = 8,
                                      [WF_INT32] = 4,   [WF_UINT16] = 2,  [WF_UINT8] = 1};
    ptrdiff_t stride = array->row_stride ? array->row_stride : array->width * sizes[array->type];
    return (const char *)array->data + y * stride;
}

WF_INLINE double entry_of(const void *row, wf_type type, int x) {
    switch (type) {
    case WF_FLOAT32:
        return ((const float *)row)[x];
    case WF_INT64:
        return (double)((const int64_t *)row)[x];
    case WF_INT32:
        return ((const int32_t *)row)[x];
    case WF_UINT16:
        return ((const uint16_t *)row)[x];
    default:
        return ((const uint8_t *)row)[x];
    }
}

WF_INLINE const double *widen(const void *row, wf_type type, int count, double *restrict out) {
    for (int x = 0; x < count; x++) {
        out[x] = entry_of(row, type, x);
    }
    return out;
}

static const double *doubles(const wf_array *array, int y, double *scratch) {
    const void *row = row_of(array, y);
    switch (array->type) {
    case WF_FLOAT32:
        return widen(row, WF_FLOAT32, array->width, scratch);
    case WF_INT64:
        return widen(row, WF_INT64, array->width, scratch);
    case WF_INT32:
        return widen(row, WF_INT32, array->width, scratch);
    case WF_UINT16:
        return widen(row, WF_UINT16, array->width, scratch);
    case WF_UINT8:
        return widen(row, WF_UINT8, array->width, scratch);
    default:
        /* A copy, so that what is checked is what is stored even if another thread writes. */
        return memcpy(scratch, row, (size_t)array->width * sizeof *scratch);
    }
}

/* The vector at x, filled up with walls past the row's end. */
WF_INLINE wf_f64s load_part(const double *row, int x, int count) {
    if (x + WF_F64_LANES <= count) {
        return wf_f64_load(row + x);
    }
    wf_f64s lanes = wf_f64_all(INFINITY);
    memcpy(&lanes, row + x, (size_t)(count - x) * sizeof *row);
    return lanes;
}

/* A bit for each of eight bytes that is 0. */
WF_INLINE uint8_t zero_bytes(uint64_t bytes) {
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    uint64_t tops = ~(((bytes & low_bits) + low_bits) | bytes | low_bits);
    return (uint8_t)((tops >> 7) * 0x0102040810204080 >> 56);
}

static void zeros(const wf_array *array, int y, double *scratch, uint64_t *bits) {
    int count = array->width;
    if (array->type == WF_UINT8) {
        const uint8_t *row = row_of(array, y);
        uint64_t bytes = 0;
        for (int x = 0; x + 8 <= count; x += 8) {
            memcpy(&bytes, row + x, 8);
            ((uint8_t *)bits)[x / 8] = zero_bytes(bytes);
        }
        bytes = UINT64_MAX;
        memcpy(&bytes, row + (count - count % 8), (size_t)count % 8);
        ((uint8_t *)bits)[count / 8] = zero_bytes(bytes);
        return;
    }
    const double *row = doubles(array, y, scratch);
    for (int x = 0; x < count; x += WF_F64_LANES) {
        bits[x / 64] |= (uint64_t)wf_i64_bits((wf_i64s)(load_part(row, x, count) == 0)) << x % 64;
    }
}

static wf_cost_range survey(const double *costs, int count, uint64_t *open) {
    const wf_f64s walls = wf_f64_all(INFINITY);
    wf_f64s cheapest = walls;
    wf_f64s dearest = {0};
    wf_i64s zero_counts = {0}; /* a comparison that holds is -1 */
    for (int first = 0; first < count; first += 64) {
        uint64_t word = 0;
        for (int x = first; x < first + 64 && x < count; x += WF_F64_LANES) {
            wf_f64s cost = wf_f64_min(load_part(costs, x, count), walls); /* NaN gives way */
            wf_i64s passable = (wf_i64s)(cost < walls);
            word |= (uint64_t)wf_i64_bits(passable) << (x - first);
            zero_counts -= (wf_i64s)(cost == 0);
            cheapest = wf_f64_min(cheapest, wf_select(cost == 0, walls, cost));
            dearest = wf_f64_max(dearest, (wf_f64s)(passable & (wf_i64s)cost));
        }
        if (open) {
            open[first / 64] = word;
        }
    }
    wf_cost_range range = {wf_f64_least(cheapest), -wf_f64_least(-dearest), 0};
    for (int i = 0; i < WF_F64_LANES; i++) {
        range.zeros += (double)zero_counts[i];
    }
    return range;
}

static bool levels(const double *costs, int count, double divisor, uint16_t *restrict out) {
    uint64_t wrong = 0;
    for (int x = 0; x < count; x++) {
        double cost = costs[x] < INFINITY ? costs[x] : 0;
        double level = wf_min(WF_ROUND(cost * divisor), UINT16_MAX);
        double difference = fabs((divisor == 1 ? level : level / divisor) - cost);
        uint64_t bits = 0;
        memcpy(&bits, &difference, sizeof bits);
        wrong |= bits;
        out[x] = (uint16_t)(int32_t)level;
    }
    return !wrong;
}

static bool are_within(const double *values, int count, double most) {
    uint64_t outside = 0;
    for (int x = 0; x < count; x++) {
        outside |= !(fabs(values[x]) <= most);
    }
    return !outside;
}

static void keep_numbers(const double *values, int count, uint64_t *bits) {
    for (int x = 0; x < count; x += WF_F64_LANES) {
        wf_i64s numbers = (wf_i64s)(load_part(values, x, count) <= INFINITY);
        bits[x / 64] &= ~((uint64_t)wf_i64_bits(~numbers) << x % 64);
    }
}

const wf_row_kernel WF_AT_LEVEL(wf_rows) = {doubles, zeros,      survey,
                                            levels,  are_within, keep_numbers};
