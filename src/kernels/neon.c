/* Four rows at a time, on any AArch64. */
#include "base/strict.h"

#include "kernels/paths.h"

#ifdef UT_HAVE_NEON

#include <arm_neon.h>

enum { LANES = 4 };
typedef float32x4_t vf;
typedef uint32x4_t vm;
typedef struct {
    float64x2_t low, high;
} vd;

/* clang-format off */
UT_INLINE vf v_set(float a) { return vdupq_n_f32(a); }
UT_INLINE vf v_load(const float *at) { return vld1q_f32(at); }
UT_INLINE void v_store(float *at, vf a) { vst1q_f32(at, a); }
UT_BINARY(vf, v_add, vaddq_f32)
UT_BINARY(vf, v_sub, vsubq_f32)
UT_BINARY(vf, v_mul, vmulq_f32)
UT_BINARY(vf, v_div, vdivq_f32)
/* NEON's own minimum and maximum treat NaN and -0 differently. */
UT_INLINE vf v_min(vf a, vf b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
UT_INLINE vf v_max(vf a, vf b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
UT_INLINE vf v_sqrt(vf a) { return vsqrtq_f32(a); }
UT_INLINE vm v_lt(vf a, vf b) { return vcltq_f32(a, b); }
UT_INLINE vm v_le(vf a, vf b) { return vcleq_f32(a, b); }
UT_INLINE vf v_pick(vm which, vf yes, vf no) { return vbslq_f32(which, yes, no); }
UT_INLINE uint32_t v_bits(vm which) {
    static const uint32_t places[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(which, vld1q_u32(places)));
}
UT_INLINE vm v_from_bits(uint32_t bits) {
    static const uint32_t places[LANES] = {1, 2, 4, 8};
    return vtstq_u32(vdupq_n_u32(bits), vld1q_u32(places));
}
UT_INLINE void v_mark(uint32_t *at, vm which, uint32_t value) { vst1q_u32(at, vbslq_u32(which, vdupq_n_u32(value), vld1q_u32(at))); }
UT_INLINE vf v_lookup(const float *table, uint32_t size, const uint32_t *at) {
    (void)size;
    vf a = vsetq_lane_f32(table[at[1]], vdupq_n_f32(table[at[0]]), 1);
    return vsetq_lane_f32(table[at[3]], vsetq_lane_f32(table[at[2]], a, 2), 3);
}
UT_INLINE uint32_t v_matches(const uint32_t *at, uint32_t wanted) { return v_bits(vceqq_u32(vld1q_u32(at), vdupq_n_u32(wanted))); }

UT_INLINE vf b_add(vf a, uint32_t b) { return vreinterpretq_f32_u32(vaddq_u32(vreinterpretq_u32_f32(a), vdupq_n_u32(b))); }
UT_INLINE vf b_and(vf a, uint32_t b) { return vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vdupq_n_u32(b))); }
UT_INLINE vf b_to_exponent(vf a) { return vreinterpretq_f32_u32(vshlq_n_u32(vreinterpretq_u32_f32(a), 23)); }
UT_INLINE vf b_exponent_value(vf a) { return vcvtq_f32_u32(vshrq_n_u32(vreinterpretq_u32_f32(a), 23)); }

UT_INLINE vd d_set(double a) { return (vd){vdupq_n_f64(a), vdupq_n_f64(a)}; }
UT_INLINE vd d_load(const double *at) { return (vd){vld1q_f64(at), vld1q_f64(at + 2)}; }
UT_INLINE void d_store(double *at, vd a) { vst1q_f64(at, a.low); vst1q_f64(at + 2, a.high); }
UT_BINARY_HALVES(d_add, vaddq_f64)
UT_BINARY_HALVES(d_sub, vsubq_f64)
UT_BINARY_HALVES(d_mul, vmulq_f64)
UT_INLINE uint32_t d_le_bits(vd a, vd b) { return v_bits(vcombine_u32(vmovn_u64(vcleq_f64(a.low, b.low)), vmovn_u64(vcleq_f64(a.high, b.high)))); }
UT_INLINE vf d_narrow(vd a) { return vcvt_high_f32_f64(vcvt_f32_f64(a.low), a.high); }
UT_INLINE vd d_widen(vf a) { return (vd){vcvt_f64_f32(vget_low_f32(a)), vcvt_high_f64_f32(a)}; }
/* clang-format on */

#define PATH_NAME "neon"
#define PATH_FUNCTION ut_kernels_neon
#include "kernels/generic/table.h"

#endif
