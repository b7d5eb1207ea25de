/* Plain C11, a row at a time. This is the definition of each operation; the other paths match it.
 */
#ifndef UT_KERNELS_SCALAR_H
#define UT_KERNELS_SCALAR_H

#include "kernels/paths.h"

#include <math.h>
#include <string.h>

enum { LANES = 1 };
typedef float vf;
typedef double vd;
typedef bool vm;

/* clang-format off */
UT_INLINE vf v_set(float a) { return a; }
UT_INLINE vf v_load(const float *at) { return *at; }
UT_INLINE void v_store(float *at, vf a) { *at = a; }
UT_INLINE vf v_add(vf a, vf b) { return a + b; }
UT_INLINE vf v_sub(vf a, vf b) { return a - b; }
UT_INLINE vf v_mul(vf a, vf b) { return a * b; }
UT_INLINE vf v_div(vf a, vf b) { return a / b; }
UT_INLINE vf v_min(vf a, vf b) { return a < b ? a : b; }
UT_INLINE vf v_max(vf a, vf b) { return a > b ? a : b; }
/* IEEE 754 fixes every bit of a square root, unlike the rest of libm. */
UT_INLINE vf v_sqrt(vf a) { return sqrtf(a); }
UT_INLINE vm v_lt(vf a, vf b) { return a < b; }
UT_INLINE vm v_le(vf a, vf b) { return a <= b; }

UT_INLINE uint32_t v_bits(vm which) { return which; }
UT_INLINE vm v_from_bits(uint32_t bits) { return bits & 1; }
UT_INLINE void v_mark(uint32_t *at, vm which, uint32_t value) { *at = which ? value : *at; }
/* `table[at[lane]]`, where every index is below `size`, a multiple of UT_LANES. */
UT_INLINE vf v_lookup(const float *table, uint32_t size, const uint32_t *at) { (void)size; return table[*at]; }
UT_INLINE uint32_t v_matches(const uint32_t *at, uint32_t wanted) { return *at == wanted; }

UT_INLINE uint32_t bits_of(vf a) { uint32_t bits; memcpy(&bits, &a, sizeof bits); return bits; }
UT_INLINE vf float_of(uint32_t bits) { vf a; memcpy(&a, &bits, sizeof a); return a; }

/* Without a branch, which random data would mispredict. */
UT_INLINE vf v_pick(vm which, vf yes, vf no) { uint32_t mask = 0U - which; return float_of((bits_of(yes) & mask) | (bits_of(no) & ~mask)); }

/* These treat a float's bits as an unsigned integer. */
UT_INLINE vf b_add(vf a, uint32_t b) { return float_of(bits_of(a) + b); }
UT_INLINE vf b_and(vf a, uint32_t b) { return float_of(bits_of(a) & b); }
UT_INLINE vf b_to_exponent(vf a) { return float_of(bits_of(a) << 23); }
UT_INLINE vf b_exponent_value(vf a) { return (float)(bits_of(a) >> 23); }

UT_INLINE vd d_set(double a) { return a; }
UT_INLINE vd d_load(const double *at) { return *at; }
UT_INLINE void d_store(double *at, vd a) { *at = a; }
UT_INLINE vd d_add(vd a, vd b) { return a + b; }
UT_INLINE vd d_sub(vd a, vd b) { return a - b; }
UT_INLINE vd d_mul(vd a, vd b) { return a * b; }
UT_INLINE uint32_t d_le_bits(vd a, vd b) { return a <= b; }
UT_INLINE vf d_narrow(vd a) { return (float)a; }
UT_INLINE vd d_widen(vf a) { return a; }
/* clang-format on */

#endif
