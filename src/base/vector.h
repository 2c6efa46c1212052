/* The vector layer: the widest vectors of the level being compiled, in the compiler's portable
 * notation. Instructions are named only where that notation has no word for them. */
#ifndef WF_BASE_VECTOR_H
#define WF_BASE_VECTOR_H

#include "base/cpu.h"

#include <string.h>

#if defined(__AVX512F__)
#define WF_VECTOR_BYTES 64
#define WF_X86(name) _mm512_##name
#elif defined(__AVX2__)
#define WF_VECTOR_BYTES 32
#define WF_X86(name) _mm256_##name
#elif defined(__SSE2__)
#define WF_VECTOR_BYTES 16
#define WF_X86(name) _mm_##name
#else
#define WF_VECTOR_BYTES 16
#endif

#ifdef WF_X86
#include <immintrin.h>
#endif

enum { WF_F64_LANES = WF_VECTOR_BYTES / 8, WF_U32_LANES = WF_VECTOR_BYTES / 4 };

typedef double wf_f64s __attribute__((vector_size(WF_VECTOR_BYTES), may_alias));
typedef uint32_t wf_u32s __attribute__((vector_size(WF_VECTOR_BYTES), may_alias));
typedef uint64_t wf_u64s __attribute__((vector_size(WF_VECTOR_BYTES), may_alias));
typedef long long wf_i64s __attribute__((vector_size(WF_VECTOR_BYTES), may_alias));

/* The list f(0, a), f(1, a), ... with an entry for each lane. */
#define WF_EACH_2(f, a, i) f(i, a), f((i) + 1, a)
#define WF_EACH_4(f, a, i) WF_EACH_2(f, a, i), WF_EACH_2(f, a, (i) + 2)
#define WF_EACH_8(f, a, i) WF_EACH_4(f, a, i), WF_EACH_4(f, a, (i) + 4)
#define WF_EACH_16(f, a, i) WF_EACH_8(f, a, i), WF_EACH_8(f, a, (i) + 8)
#if WF_VECTOR_BYTES == 64
#define WF_EACH_F64(f, a) WF_EACH_8(f, a, 0)
#define WF_EACH_U32(f, a) WF_EACH_16(f, a, 0)
#elif WF_VECTOR_BYTES == 32
#define WF_EACH_F64(f, a) WF_EACH_4(f, a, 0)
#define WF_EACH_U32(f, a) WF_EACH_8(f, a, 0)
#else
#define WF_EACH_F64(f, a) WF_EACH_2(f, a, 0)
#define WF_EACH_U32(f, a) WF_EACH_4(f, a, 0)
#endif

/* The lanes of `yes` where the comparison `mask` holds, else those of `no`. */
#define wf_select(mask, yes, no)                                                                   \
    ((__typeof__(yes))(((wf_i64s)(mask) & (wf_i64s)(yes)) | (~(wf_i64s)(mask) & (wf_i64s)(no))))

WF_INLINE wf_f64s wf_f64_all(double value) {
    return value - (wf_f64s){0};
}

WF_INLINE wf_f64s wf_f64_load(const double *from) {
    wf_f64s lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

/* GCC widens a whole vector in halves unless it is told the instruction. */
WF_INLINE wf_u32s wf_u32_widen(const uint16_t *from) {
#if defined(WF_X86) && WF_VECTOR_BYTES > 16
    long long __attribute__((vector_size(WF_VECTOR_BYTES / 2))) half;
    memcpy(&half, from, sizeof half);
    return (wf_u32s)WF_X86(cvtepu16_epi32)(half);
#else
    uint16_t __attribute__((vector_size(WF_VECTOR_BYTES / 2))) half;
    memcpy(&half, from, sizeof half);
    return __builtin_convertvector(half, wf_u32s);
#endif
}

WF_INLINE wf_f64s wf_f64_min(wf_f64s a, wf_f64s b) {
#ifdef WF_X86
    return WF_X86(min_pd)(a, b);
#else
    return wf_select(a < b, a, b);
#endif
}

WF_INLINE wf_f64s wf_f64_max(wf_f64s a, wf_f64s b) {
#ifdef WF_X86
    return WF_X86(max_pd)(a, b);
#else
    return wf_select(a > b, a, b);
#endif
}

WF_INLINE wf_f64s wf_f64_abs(wf_f64s lanes) {
    return (wf_f64s)((wf_i64s)lanes & INT64_MAX);
}

/* The lanes of `yes` where a is less than b, else those of `no`. */
WF_INLINE wf_f64s wf_f64_if_less(wf_f64s a, wf_f64s b, wf_f64s yes, wf_f64s no) {
#if WF_VECTOR_BYTES == 64
    return _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_LT_OQ), no, yes);
#else
    return wf_select(a < b, yes, no);
#endif
}

WF_INLINE wf_u32s wf_u32_min(wf_u32s a, wf_u32s b) {
#if defined(WF_X86) && WF_VECTOR_BYTES > 16
    return (wf_u32s)WF_X86(min_epu32)((wf_i64s)a, (wf_i64s)b);
#else
    return wf_select(a < b, a, b);
#endif
}

WF_INLINE wf_u32s wf_u32_max(wf_u32s a, wf_u32s b) {
#if defined(WF_X86) && WF_VECTOR_BYTES > 16
    return (wf_u32s)WF_X86(max_epu32)((wf_i64s)a, (wf_i64s)b);
#else
    return wf_select(a > b, a, b);
#endif
}

/* The lanes of `yes` whose bit is set, else those of `no`. Lane 0 has bit `first`. */
#define WF_LANE_BIT(i, unused) (1 << (i))
WF_INLINE wf_u32s wf_u32_where_set(uint32_t bits, int first, wf_u32s yes, wf_u32s no) {
#if WF_VECTOR_BYTES == 64
    return (wf_u32s)_mm512_mask_blend_epi32((__mmask16)(bits >> first), (wf_i64s)no, (wf_i64s)yes);
#else
    return wf_select(((wf_u32s){WF_EACH_U32(WF_LANE_BIT, )} << first & bits) == 0, no, yes);
#endif
}

WF_INLINE wf_f64s wf_f64_where_set(uint32_t bits, int first, wf_f64s yes, wf_f64s no) {
#if WF_VECTOR_BYTES == 64
    return _mm512_mask_blend_pd((__mmask8)(bits >> first), no, yes);
#else
    return wf_select(((wf_i64s){WF_EACH_F64(WF_LANE_BIT, )} << first & (long long)bits) == 0, no,
                     yes);
#endif
}

/* One bit for each 64-bit lane of a comparison. */
WF_INLINE unsigned wf_i64_bits(wf_i64s mask) {
#if defined(WF_X86) && WF_VECTOR_BYTES == 64
    return _mm512_movepi64_mask(mask);
#elif defined(WF_X86)
    return (unsigned)WF_X86(movemask_pd)((wf_f64s)mask);
#else
    unsigned bits = 0;
    for (int i = 0; i < WF_F64_LANES; i++) {
        bits |= (unsigned)(mask[i] != 0) << i;
    }
    return bits;
#endif
}

/* Whether any bit is set. */
WF_INLINE bool wf_any(wf_i64s lanes) {
#if defined(WF_X86) && WF_VECTOR_BYTES == 32
    return !_mm256_testz_si256(lanes, lanes);
#else
    return wf_i64_bits((wf_i64s)(lanes != 0)) != 0;
#endif
}

WF_INLINE double wf_f64_least(wf_f64s lanes) {
    double least = lanes[0];
    for (int i = 1; i < WF_F64_LANES; i++) {
        least = lanes[i] < least ? lanes[i] : least;
    }
    return least;
}

/* The numbers at `from`, in their order, in the lanes whose bit is set, and elsewhere those of
 * `no`. A whole vector can be read there. */
WF_INLINE wf_f64s wf_f64_spread(const double *from, unsigned bits, wf_f64s no) {
#if WF_VECTOR_BYTES == 64
    return _mm512_mask_expand_pd(no, (__mmask8)bits, wf_f64_load(from));
#elif WF_VECTOR_BYTES == 32
#define WF_HALVES(bits, lane)                                                                      \
    2 * __builtin_popcount((bits) % (1 << (lane))),                                                \
        2 * __builtin_popcount((bits) % (1 << (lane))) + 1
#define WF_ORDER(bits, unused)                                                                     \
    { WF_HALVES(bits, 0), WF_HALVES(bits, 1), WF_HALVES(bits, 2), WF_HALVES(bits, 3) }
    static const wf_u32s orders[] = {WF_EACH_16(WF_ORDER, , 0)};
    wf_i64s spread = _mm256_permutevar8x32_epi32((wf_i64s)wf_f64_load(from), (wf_i64s)orders[bits]);
    return wf_f64_where_set(bits, 0, (wf_f64s)spread, no);
#else
    return wf_f64_where_set(bits, 0, (wf_f64s){from[0], from[bits & 1]}, no);
#endif
}

#endif
