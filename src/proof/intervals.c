#include "base/strict.h"

#include "proof/intervals.h"

#include "base/doubles.h"
#include "kernels/one_row.h"

typedef struct span {
    float lo, hi;
} span;

static span exactly(float a) {
    return (span){a, a};
}

static span between(float a, float b) {
    return (span){v_min(a, b), v_max(a, b)};
}

static span hull(span a, span b) {
    return (span){v_min(a.lo, b.lo), v_max(a.hi, b.hi)};
}

static span plus(span a, float b) {
    return (span){a.lo + b, a.hi + b};
}

static span times(span a, float b) {
    return between(a.lo * b, a.hi * b);
}

static span product_of(span a, span b) {
    return hull(times(a, b.lo), times(a, b.hi));
}

static span clamped(span a, float low, float high) {
    return (span){v_clamp(a.lo, low, high), v_clamp(a.hi, low, high)};
}

static span magnitude(span a) {
    span size = between(v_abs(a.lo), v_abs(a.hi));
    return (span){a.lo < 0 && a.hi > 0 ? 0 : size.lo, size.hi};
}

static span widened(span a, float share) {
    return (span){a.lo * (1 - share), a.hi * (1 + share)};
}

static span exp2_of(span a) {
    a = clamped(a, -100, 100);
    if (a.lo == a.hi)
        return exactly(v_exp2(a.lo));
    span y = widened((span){v_exp2(a.lo), v_exp2(a.hi)}, UT_EXP2_MARGIN);
    return clamped(y, a.lo >= 0 ? 1 : 0, a.hi <= 0 ? 1 : y.hi);
}

static float log2_nudged(float a, float nudge) {
    float exponent, mantissa = v_split(a, &exponent);
    return exponent + (v_log2_mantissa(mantissa) + nudge);
}

static span log2_of(span a) {
    if (a.lo == a.hi)
        return exactly(v_log2(a.lo));
    span y = {log2_nudged(a.lo, -UT_LOG2_MARGIN), log2_nudged(a.hi, UT_LOG2_MARGIN)};
    return clamped(y, a.lo >= 1 ? 0 : y.lo, a.hi <= 1 ? 0 : y.hi);
}

/* Of a size that is at least 0. */
static span power_of(span size, float power, float at_zero) {
    UT_ASSERT(size.lo >= 0);
    if (size.hi == 0)
        return exactly(at_zero);
    span y = exp2_of(times(log2_of(clamped(size, UT_TINY, FLT_MAX)), power));
    return size.lo > 0 ? y : hull(y, exactly(at_zero));
}

static span signed_power_of(const ut_shape *shape, span d) {
    if (d.lo >= 0)
        return power_of(d, shape->k, shape->at_zero);
    span size = {v_max(-d.hi, UT_TINY), v_max(-d.lo, UT_TINY)};
    span below = times(power_of(size, shape->k, 0), shape->sign_below);
    return d.hi < 0 ? below : hull(below, power_of((span){0, d.hi}, shape->k, shape->at_zero));
}

/* Whether `turns` holds `phase` plus a whole number. */
static bool passes(span turns, double phase) {
    double whole = (double)(int64_t)(turns.hi - phase);
    whole -= whole + phase > turns.hi ? 1 : 0;
    return whole + phase >= turns.lo;
}

static span sine_of(span turns) {
    turns = clamped(turns, -0x1p22F, 0x1p22F);
    if (turns.lo == turns.hi)
        return exactly(v_sine(turns.lo));
    span y = between(v_sine(turns.lo), v_sine(turns.hi));
    y.lo = (passes(turns, 0.75) ? -1 : y.lo) - UT_SINE_MARGIN;
    y.hi = (passes(turns, 0.25) ? 1 : y.hi) + UT_SINE_MARGIN;
    return y;
}

static span ramp_of(span slope) {
    span t = clamped(plus(slope, 0.5F), 0, 1);
    return widened((span){smooth_ramp(t.lo), smooth_ramp(t.hi)}, t.lo == t.hi ? 0 : UT_RAMP_MARGIN);
}

static span reciprocal_of(const ut_shape *shape, span d) {
    if (d.hi <= 0)
        return exactly(1);
    span y = between(shape->m / v_max(d.lo, UT_TINY), shape->m / v_max(d.hi, UT_TINY));
    y = plus(y, shape->b);
    return d.lo > 0 ? y : hull(y, exactly(1));
}

static span logistic_of(float k, span md) {
    span divisor = plus(exp2_of(md), 1);
    return between(k / divisor.lo, k / divisor.hi);
}

static span square_of(span a, float m) {
    span size = magnitude(a);
    return between(m * size.lo * size.lo, m * size.hi * size.hi);
}

static span cubic(const ut_segment *segment, span t) {
    span sum = plus(product_of(plus(times(t, segment->c3), segment->c2), t), segment->c1);
    return product_of(sum, t);
}

/* A spline is monotone between its points, which bounds it better than Horner's rule does. */
static span segment_of(const ut_segment *segment, span x) {
    span t = times(plus(x, -segment->x), segment->scale), rise = cubic(segment, t);
    if (t.lo != t.hi && t.lo >= 0 && t.hi <= 1.0001F) {
        float size = v_abs(segment->c1) + v_abs(segment->c2) + v_abs(segment->c3);
        span ends = hull(cubic(segment, exactly(t.lo)), cubic(segment, exactly(t.hi)));
        rise.lo = v_max(rise.lo, ends.lo - 1e-6F * size);
        rise.hi = v_min(rise.hi, ends.hi + 1e-6F * size);
    }
    return plus(rise, segment->y);
}

static float just_below(float positive) {
    return float_of(bits_of(positive) - 1);
}

static span segments_of(const ut_shape *shape, span x) {
    const ut_segment *segment = shape->segments, *last = segment + shape->segment_count - 1;
    for (uint32_t left = shape->segment_count; left > 1; left -= left / 2)
        segment += segment[left / 2].x <= x.lo ? left / 2 : 0;
    span y = segment_of(segment, exactly(x.lo));
    for (; segment < last && segment[1].x <= x.hi; segment++) {
        if (segment[1].x > x.lo)
            y = hull(y, segment_of(segment, (span){x.lo, just_below(segment[1].x)}));
        x.lo = segment[1].x;
    }
    return hull(y, segment_of(segment, x));
}

/* Each case follows its formula in kernels/curve_table.h, operation by operation. */
static span formula_of(const ut_shape *shape, span x) {
    const float m = shape->m, k = shape->k, c = shape->c, b = shape->b;
    const span d = plus(x, -c), md = times(d, m);
    switch (shape->form) {
    case UT_FORM_LINE:
        return plus(md, b);
    case UT_FORM_SQUARE:
        return plus(square_of(d, m), b);
    case UT_FORM_CUBE:
        return plus(between(m * d.lo * d.lo * d.lo, m * d.hi * d.hi * d.hi), b);
    case UT_FORM_POWER:
        return plus(times(signed_power_of(shape, d), m), b);
    case UT_FORM_LOGISTIC:
        return plus(logistic_of(k, md), b);
    case UT_FORM_LOGIT:
        return plus(times(log2_of((span){odds(d.lo), odds(d.hi)}), k), b);
    case UT_FORM_GAUSSIAN:
        return plus(times(exp2_of(square_of(md, -1)), k), b);
    case UT_FORM_EXPONENTIAL:
        return plus(times(exp2_of(md), k), b);
    case UT_FORM_RECIPROCAL:
        return reciprocal_of(shape, d);
    case UT_FORM_SINE:
        return plus(times(sine_of(md), k), b);
    case UT_FORM_SMOOTHSTEP:
        return plus(times(ramp_of(md), k), b);
    case UT_FORM_STEP:
        return between(c <= x.lo ? k : b, c <= x.hi ? k : b);
    case UT_FORM_SEGMENTS:
        break;
    }
    return segments_of(shape, x);
}

ut_range ut_curve_interval(const ut_shape *shape, ut_range x) {
    UT_ASSERT(x.lo <= x.hi);
    span y = formula_of(shape, (span){(float)x.lo, (float)x.hi});
    y = between(finish(y.lo, shape->invert), finish(y.hi, shape->invert));
    return (ut_range){y.lo, y.hi};
}

ut_range ut_power_interval(ut_range base, float power) {
    span a = {(float)base.lo, (float)base.hi};
    if (power == 2 || power == 3)
        a = clamped(power == 2 ? product_of(a, a) : product_of(product_of(a, a), a), 0,
                    power == 2 ? FLT_MAX : UT_HUGE);
    else if (power != 1)
        a = power_of(a, power, power == 0 ? 1 : 0);
    return (ut_range){a.lo, a.hi};
}

static bool uses_logarithms(const ut_fold *fold) {
    bool by_roots = fold->of_curves && (fold->count == 2 || fold->count == 4);
    return fold->aggregator == UT_GEOMEAN && fold->count > 1 && !by_roots;
}

bool ut_fold_is_monotone(const ut_fold *fold) {
    switch (fold->aggregator) {
    case UT_GEOMEAN:
    case UT_INHERIT:
        return !uses_logarithms(fold);
    case UT_COMPENSATED:
        return fold->count == 1;
    case UT_PRODUCT:
    case UT_MIN:
    case UT_MAX:
    case UT_MEAN:
    case UT_SUM:
    case UT_RMS:
        break;
    }
    return true;
}

double ut_fold_error(const ut_fold *fold, double y) {
    if (uses_logarithms(fold))
        return 1e-6 + 2 * UT_ROUNDING * (y > UT_TINY ? 1 - ut_precise_log2(y) : 101);
    if (fold->aggregator == UT_GEOMEAN)
        return 4 * UT_ROUNDING;
    return (fold->aggregator == UT_COMPENSATED ? 6 : 1.1) * UT_ROUNDING * (fold->count + 3);
}

static float fold_nudged(const ut_fold *fold, float y, double direction) {
    return y > 0 ? v_clamp((float)(y * (1 + direction * ut_fold_error(fold, y))), UT_TINY, 1) : 0;
}

ut_range ut_fold_interval(const ut_fold *fold, const ut_lanes *terms, const uint32_t *order) {
    float y[2];
    ut_mask keep = {{0}};
    ut_kernels_portable()->fold(fold, terms, order, y, 2, &keep);
    if (!ut_fold_is_monotone(fold))
        for (uint32_t i = 0; i < fold->count; i++)
            if (terms[i].at[0] != terms[i].at[1])
                return (ut_range){fold_nudged(fold, y[0], -2), fold_nudged(fold, y[1], 2)};
    return (ut_range){y[0], y[1]};
}

/* ln m = 2 atanh((m - 1) / (m + 1)), for m between the roots of 1/2 and 2. */
double ut_precise_log2(double a) {
    UT_ASSERT(a >= DBL_MIN);
    uint64_t root_half = UINT64_C(0x3FE6A09E667F3BCD), one = UINT64_C(0x3FF0000000000000);
    uint64_t moved = ut_bits_of(a) + (one - root_half);
    double mantissa = ut_double_of((moved & UINT64_C(0x000FFFFFFFFFFFFF)) + root_half);
    double t = (mantissa - 1) / (mantissa + 1), s = t * t;
    double high = 1.0 / 9 + s * (1.0 / 11 + s * (1.0 / 13 + s * (1.0 / 15)));
    double sum = 1 + s * (1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s * high)));
    return (double)(moved >> 52) - 1023 + 2.8853900817779268 * t * sum;
}

double ut_exp2_above(double a) {
    UT_ASSERT(a <= 100);
    return v_exp2((float)(a + fabs(a) * 2 * UT_ROUNDING)) * (1 + (double)UT_EXP2_MARGIN);
}
