/* Our own exp2, log2 and sine, from minimax polynomials, and the loop that all kernels share. */
#ifndef UT_KERNELS_GENERIC_MATHS_H
#define UT_KERNELS_GENERIC_MATHS_H

#define ALL_LANES ((1U << LANES) - 1)

/* Runs `test`, which gives a bit for each of the LANES rows from `i`, over `count` rows, and
 * removes from `keep` those whose bit is clear. */
#define KEEP_ROWS(keep, count, i, test)                                                            \
    for (uint32_t first = 0; first < (count); first += 64) {                                       \
        uint32_t end = (count)-first < 64 ? (count) : first + 64;                                  \
        uint64_t word = 0;                                                                         \
        for (uint32_t i = first; (i) < end; (i) += LANES)                                          \
            word |= (uint64_t)(test) << ((i)-first);                                               \
        (keep)->word[first / 64] &= word;                                                          \
    }

/* The same, but where `keep` is NULL it saves the work of the bits. */
#define KEEP_ROWS_IF(keep, count, i, test)                                                         \
    if (keep) {                                                                                    \
        KEEP_ROWS(keep, count, i, test)                                                            \
    } else {                                                                                       \
        for (size_t i = 0; (i) < (count); (i) += LANES)                                            \
            (void)(test);                                                                          \
    }

/* Adding this rounds a float below 2^22 to a whole number, left in the low bits. */
#define ROUNDER 12582912.0F
#define ROOT_HALF_BITS UINT32_C(0x3F3504F3)
#define ONE_BITS UINT32_C(0x3F800000)

UT_INLINE vf v_lanes(ut_lanes lanes, uint32_t i) {
    return v_load(lanes.at + (i & lanes.wrap));
}

/* NaN gives `low`. */
UT_INLINE vf v_clamp(vf a, float low, float high) {
    return v_min(v_max(a, v_set(low)), v_set(high));
}

UT_INLINE vf v_abs(vf a) {
    return b_and(a, UINT32_C(0x7FFFFFFF));
}

/* a b + c, rounded twice. */
UT_INLINE vf v_mul_add(vf a, vf b, vf c) {
    return v_add(v_mul(a, b), c);
}

UT_INLINE vf v_line(vf t, float constant, float slope) {
    return v_mul_add(t, v_set(slope), v_set(constant));
}

/* Stores `a` and tells which lanes are above 0. */
UT_INLINE uint32_t store_positive(float *at, vf a) {
    v_store(at, a);
    return v_bits(v_lt(v_set(0), a));
}

/* 2^a, with a clamped to -100..100. It is exact at whole numbers, else within 3e-7 of its value. */
UT_INLINE vf v_exp2(vf a) {
    a = v_clamp(a, -100, 100);
    vf rounded = v_add(a, v_set(ROUNDER));
    vf f = v_sub(a, v_sub(rounded, v_set(ROUNDER))), f2 = v_mul(f, f);
    vf sum = v_line(f, 0x1.3cea88p-7F, 0x1.5bba08p-10F);
    sum = v_mul_add(sum, f2, v_line(f, 0x1.ebf9bcp-3F, 0x1.c6b754p-5F));
    sum = v_mul_add(sum, f2, v_line(f, 1, 0x1.62e42ap-1F));
    return v_mul(sum, b_to_exponent(b_add(rounded, 127)));
}

/* Splits a positive normal number into a mantissa in sqrt(1/2)..sqrt(2) and a power of two. */
UT_INLINE vf v_split(vf a, vf *exponent) {
    vf moved = b_add(a, ONE_BITS - ROOT_HALF_BITS);
    *exponent = v_sub(b_exponent_value(moved), v_set(127));
    return b_add(b_and(moved, UINT32_C(0x007FFFFF)), ROOT_HALF_BITS);
}

UT_INLINE vf v_log2_mantissa(vf mantissa) {
    vf t = v_sub(mantissa, v_set(1)), t2 = v_mul(t, t);
    vf low = v_mul_add(v_line(t, 0x1.ec7724p-2F, -0x1.70e2a8p-2F), t2,
                       v_line(t, 0x1.715476p+0F, -0x1.715528p-1F));
    vf high = v_mul_add(v_line(t, 0x1.df50a8p-3F, -0x1.2a9d18p-3F), t2,
                        v_line(t, 0x1.25fd44p-2F, -0x1.fdb378p-3F));
    return v_mul(v_mul_add(high, v_mul(t2, t2), low), t);
}

/* Of a positive normal number. It is exact at powers of two, else within 4e-7 of its value. */
UT_INLINE vf v_log2(vf a) {
    vf exponent, mantissa = v_split(a, &exponent);
    return v_add(exponent, v_log2_mantissa(mantissa));
}

/* a^power for a above 0, clamped as v_exp2 is. */
UT_INLINE vf v_power(vf a, vf power) {
    return v_exp2(v_mul(power, v_log2(v_max(a, v_set(UT_TINY)))));
}

/* sin(2 pi turns), within 4e-7. */
UT_INLINE vf v_sine(vf turns) {
    turns = v_clamp(turns, -0x1p22F, 0x1p22F);
    vf r = v_sub(turns, v_sub(v_add(turns, v_set(ROUNDER)), v_set(ROUNDER)));
    r = v_max(v_min(r, v_sub(v_set(0.5F), r)), v_sub(v_set(-0.5F), r));
    vf r2 = v_mul(r, r);
    vf sum = v_line(r2, -0x1.324cd6p+6F, 0x1.3db0a0p+5F);
    sum = v_mul_add(sum, r2, v_set(0x1.4668b0p+6F));
    sum = v_mul_add(sum, r2, v_set(-0x1.4abbc2p+5F));
    return v_mul(v_mul_add(sum, r2, v_set(0x1.921fb6p+2F)), r);
}

#endif
