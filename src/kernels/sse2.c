/* Four rows at a time, on any x86-64. */
#include "base/strict.h"

#include "kernels/paths.h"

#ifdef UT_HAVE_SSE2

#include <emmintrin.h>

enum { LANES = 4 };
typedef __m128 vf;
typedef __m128 vm;
typedef struct {
    __m128d low, high;
} vd;

/* clang-format off */
UT_INLINE vf v_set(float a) { return _mm_set1_ps(a); }
UT_INLINE vf v_load(const float *at) { return _mm_loadu_ps(at); }
UT_INLINE void v_store(float *at, vf a) { _mm_storeu_ps(at, a); }
UT_BINARY(vf, v_add, _mm_add_ps)
UT_BINARY(vf, v_sub, _mm_sub_ps)
UT_BINARY(vf, v_mul, _mm_mul_ps)
UT_BINARY(vf, v_div, _mm_div_ps)
UT_BINARY(vf, v_min, _mm_min_ps)
UT_BINARY(vf, v_max, _mm_max_ps)
UT_INLINE vf v_sqrt(vf a) { return _mm_sqrt_ps(a); }
UT_BINARY(vf, v_lt, _mm_cmplt_ps)
UT_BINARY(vf, v_le, _mm_cmple_ps)
UT_INLINE vf v_pick(vm which, vf yes, vf no) { return _mm_or_ps(_mm_and_ps(which, yes), _mm_andnot_ps(which, no)); }
UT_INLINE uint32_t v_bits(vm which) { return (uint32_t)_mm_movemask_ps(which); }
UT_INLINE vm v_from_bits(uint32_t bits) {
    __m128i places = _mm_setr_epi32(1, 2, 4, 8);
    return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32((int)bits), places), places));
}
UT_INLINE void v_mark(uint32_t *at, vm which, uint32_t value) {
    v_store((void *)at, v_pick(which, _mm_castsi128_ps(_mm_set1_epi32((int)value)), v_load((void *)at)));
}
UT_INLINE vf v_lookup(const float *table, uint32_t size, const uint32_t *at) {
    (void)size;
    return _mm_setr_ps(table[at[0]], table[at[1]], table[at[2]], table[at[3]]);
}
UT_INLINE uint32_t v_matches(const uint32_t *at, uint32_t wanted) {
    __m128i items = _mm_loadu_si128((const void *)at);
    return v_bits(_mm_castsi128_ps(_mm_cmpeq_epi32(items, _mm_set1_epi32((int)wanted))));
}

UT_INLINE __m128i bits_of(vf a) { return _mm_castps_si128(a); }
UT_INLINE vf float_of(__m128i bits) { return _mm_castsi128_ps(bits); }
UT_INLINE vf b_add(vf a, uint32_t b) { return float_of(_mm_add_epi32(bits_of(a), _mm_set1_epi32((int)b))); }
UT_INLINE vf b_and(vf a, uint32_t b) { return float_of(_mm_and_si128(bits_of(a), _mm_set1_epi32((int)b))); }
UT_INLINE vf b_to_exponent(vf a) { return float_of(_mm_slli_epi32(bits_of(a), 23)); }
UT_INLINE vf b_exponent_value(vf a) { return _mm_cvtepi32_ps(_mm_srli_epi32(bits_of(a), 23)); }

UT_INLINE vd d_set(double a) { return (vd){_mm_set1_pd(a), _mm_set1_pd(a)}; }
UT_INLINE vd d_load(const double *at) { return (vd){_mm_loadu_pd(at), _mm_loadu_pd(at + 2)}; }
UT_INLINE void d_store(double *at, vd a) { _mm_storeu_pd(at, a.low); _mm_storeu_pd(at + 2, a.high); }
UT_BINARY_HALVES(d_add, _mm_add_pd)
UT_BINARY_HALVES(d_sub, _mm_sub_pd)
UT_BINARY_HALVES(d_mul, _mm_mul_pd)
UT_INLINE uint32_t half_le(__m128d a, __m128d b) { return (uint32_t)_mm_movemask_pd(_mm_cmple_pd(a, b)); }
UT_INLINE uint32_t d_le_bits(vd a, vd b) { return half_le(a.low, b.low) | half_le(a.high, b.high) << 2; }
UT_INLINE vf d_narrow(vd a) { return _mm_movelh_ps(_mm_cvtpd_ps(a.low), _mm_cvtpd_ps(a.high)); }
UT_INLINE vd d_widen(vf a) { return (vd){_mm_cvtps_pd(a), _mm_cvtps_pd(_mm_movehl_ps(a, a))}; }
/* clang-format on */

#define PATH_NAME "sse2"
#define PATH_FUNCTION ut_kernels_sse2
#include "kernels/generic/table.h"

#endif
