/* NumPy's .npy files, versions 1 to 3: a Python dictionary, then the numbers. */
#include "io/read/grids/npy.h"

#include "base/cpu.h"
#include "io/read/grids/cells.h"

#include <math.h>
#include <string.h>

typedef struct npy {
    char kind; /* b, u, i or f */
    size_t item_size;
    bool swapped;
    bool by_columns;
    size_t width;
    size_t height;
    const char *data;
} npy;

/* Where the file keeps its version and the length of its header. That length takes two bytes in
 * version 1, and four since. */
enum { VERSION_AT = 6, LENGTH_AT = 8 };

/* The columns that are transposed together. More of them use each cache line of the cells better,
 * and need more lines of the file at once. */
enum { STRIP = 16 };

bool wf_starts_as_npy(const wf_source *source) {
    return wf_source_starts_with(source, "\x93NUMPY", VERSION_AT);
}

bool wf_is_npy(const wf_loading *loading) {
    return wf_starts_as_npy(&loading->source);
}

/* The text after a key of the dictionary; "" if the key is missing. */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    found = found ? strchr(found, ':') : NULL;
    return found ? found + 1 + strspn(found + 1, " ") : "";
}

static bool parse_type(const char *text, npy *array) {
    if (strlen(text) < 5 || text[4] != text[0] || !strchr("<>|=", text[1])) {
        return false;
    }
    char name[3] = {text[2], text[3]};
    array->kind = text[2];
    array->item_size = (size_t)(text[3] - '0');
    array->swapped = text[1] == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    return wf_lower(*name) == *name && wf_is_one_of(name, "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8");
}

static bool parse_shape(const char *text, npy *array) {
    size_t *sides[] = {&array->height, &array->width};
    for (int i = 0; i < 2; i++) {
        double side = 0;
        if (*text != (i == 0 ? '(' : ',')) {
            return false;
        }
        text = wf_scan_number(text + 1 + strspn(text + 1, " "), '.', &side);
        if (!text || !(side >= 0 && side < WF_HUGE_COUNT)) {
            return false;
        }
        *sides[i] = (size_t)side;
        text += strspn(text, "L ");
    }
    return text[strspn(text, ", ")] == ')';
}

static wf_status read_header(wf_source *source, wf_size_check *check_size, npy *array,
                             wf_error *error) {
    bool first_version = (wf_little_endian(source, VERSION_AT) & 0xff) < 2;
    size_t start = LENGTH_AT + (first_version ? sizeof(uint16_t) : sizeof(uint32_t));
    size_t length = wf_little_endian(source, LENGTH_AT) & (first_version ? UINT16_MAX : UINT32_MAX);
    if (!wf_starts_as_npy(source) || !length || start + length > source->size) {
        return wf_fail(error, WF_INVALID, "the .npy header is missing or cut short");
    }
    char *header = source->bytes + start;
    header[length - 1] = '\0';
    array->data = header + length;
    array->by_columns = *value_of(header, "fortran_order") == 'T';
    if (!parse_type(value_of(header, "descr"), array)) {
        return wf_fail(error, WF_INVALID, "the array's type is %s; a grid needs plain real numbers",
                       wf_quoted(value_of(header, "descr")).text);
    }
    if (!parse_shape(value_of(header, "shape"), array)) {
        return wf_fail(error, WF_INVALID, "the array's shape is %s; a grid needs two dimensions",
                       wf_quoted(value_of(header, "shape")).text);
    }
    WF_TRY(check_size(array->width, array->height, error));
    return wf_check_holds(source->size - start - length,
                          array->width * array->height * array->item_size, error);
}

/* IEEE 754's binary16: a sign, five bits of exponent and ten of fraction. */
static double half_float(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) {
        size = fraction > 0 ? NAN : INFINITY;
    }
    return bits >> 15 ? -size : size;
}

WF_INLINE double item_at(const npy *array, size_t index, size_t size) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float single;
        double real;
    } item = {.u64 = 0};
    memcpy(&item, array->data + index * size, size);
    uint64_t bits = (uint64_t[]){0, item.u8, item.u16, 0, item.u32, 0, 0, 0, item.u64}[size];
    size_t spare = 64 - 8 * size;
    bits = array->swapped ? __builtin_bswap64(bits) >> spare : bits;
    if (array->kind != 'f') {
        return array->kind == 'i' ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
    }
    if (size == 4) {
        item.u32 = (uint32_t)bits;
        return item.single;
    }
    item.u64 = bits;
    return size == 8 ? item.real : half_float(bits);
}

/* Goes by strips of columns if the array does, so that both sides stay in the cache. */
WF_INLINE void convert(npy array, double *cells, size_t size) {
    size_t strip = array.by_columns ? STRIP : array.width;
    size_t x_step = array.by_columns ? array.height : 1;
    size_t y_step = array.by_columns ? 1 : array.width;
    for (size_t left = 0; left < array.width; left += strip) {
        size_t right = left + strip < array.width ? left + strip : array.width;
        for (size_t y = 0; y < array.height; y++) {
            for (size_t x = left; x < right; x++) {
                cells[y * array.width + x] = item_at(&array, y * y_step + x * x_step, size);
            }
        }
    }
}

static bool use_in_place(wf_loading *loading, const npy *array) {
    size_t size = array->item_size;
    bool usable = array->kind == 'f' ? size >= 4 : size == 1 && array->kind != 'i';
    if (!usable || array->swapped || array->by_columns || (uintptr_t)array->data % size) {
        return false;
    }
    wf_type real = size == 4 ? WF_FLOAT32 : WF_FLOAT64;
    loading->cells = (wf_array){array->data, size == 1 ? WF_UINT8 : real, (int)array->width,
                                (int)array->height, 0};
    return true;
}

/* Each size of item gets a loop of its own. */
static void convert_to_doubles(npy array, double *cells) {
    switch (array.item_size) {
    case 1:
        convert(array, cells, 1);
        break;
    case 2:
        convert(array, cells, 2);
        break;
    case 4:
        convert(array, cells, 4);
        break;
    default:
        convert(array, cells, 8);
    }
}

wf_status wf_read_npy(wf_loading *loading) {
    npy array = {0};
    WF_TRY(read_header(&loading->source, wf_check_size, &array, loading->error));
    wf_note(loading->dataset, "type", "%c%zu", array.kind, array.item_size);
    if (!use_in_place(loading, &array)) {
        WF_TRY(wf_new_cells(loading, array.width, array.height, WF_FLOAT64));
        convert_to_doubles(array, loading->memory);
    }
    return wf_cells_from_numbers(loading, NAN);
}

wf_status wf_read_npy_numbers(wf_source *source, wf_size_check *check_size, size_t *width,
                              size_t *height, double **numbers, wf_error *error) {
    npy array = {0};
    WF_TRY(read_header(source, check_size, &array, error));
    *width = array.width;
    *height = array.height;
    *numbers = wf_allocate(array.width * array.height, sizeof **numbers);
    if (!*numbers) {
        return wf_no_memory(error);
    }
    convert_to_doubles(array, *numbers);
    return WF_OK;
}
