/* The margins and intervals of proofs, against the kernels. UTILITY_EVERY_FLOAT=1 measures the
 * margins at every argument, which takes about a minute. */
#include "base/strict.h"

#include "support/support.h"

/* It is not part of the core library, and its helpers are static. */
#include "proof/intervals.c" /* NOLINT(bugprone-suspicious-include) */

#include "base/hash.h"

#include <stdlib.h>

enum { SAMPLES = 64, MOST_TERMS = 9 };

static uint64_t draws;

static double unit(void) {
    return (double)(ut_mix(++draws) >> 11) * 0x1p-53;
}

static double among(double lo, double hi) {
    return lo + (hi - lo) * unit();
}

/* Runs of neighbouring floats, with gaps between the runs. */
static float next_argument(float a) {
    static int every = -1;
    every = every < 0 ? getenv("UTILITY_EVERY_FLOAT") != NULL : every;
    uint32_t bits = bits_of(a), gap = v_abs(a) < 0x1p-8F ? 65536 : 2048;
    uint32_t step = every || bits % 64 != 63 ? 1 : gap + 1;
    if (v_abs(a) < 0x1p-40F)
        return 0x1p-40F;
    return float_of(a < 0 ? bits - step : bits + step);
}

/* The most by which a function falls as its argument rises, relative to its value or absolute. */
static double worst_fall(float (*function)(float), float from, float to, bool relative) {
    double worst = 0, highest = function(from);
    while (from <= to) {
        double y = function(from), fall = relative && y > 0 ? highest / y - 1 : highest - y;
        worst = ut_greater(worst, fall);
        highest = ut_greater(highest, y);
        from = next_argument(from);
    }
    return worst;
}

static float exp2_at(float a) {
    return v_exp2(a);
}

static float log2_at(float a) {
    return v_log2(a);
}

static float ramp_at(float t) {
    return smooth_ramp(t);
}

static float sine_at(float a) {
    return v_sine(a);
}

/* A margin must also cover the rounding of its own use. */
START_TEST(the_polynomials_never_fall_by_as_much_as_their_margins) {
    ck_assert_double_lt(worst_fall(exp2_at, -0.6F, 0.6F, true), UT_EXP2_MARGIN - 2 * UT_ROUNDING);
    ck_assert_double_lt(worst_fall(log2_at, 0.7F, 1.42F, false), UT_LOG2_MARGIN - 2 * UT_ROUNDING);
    ck_assert_double_lt(worst_fall(sine_at, -0.25F, 0.25F, false),
                        UT_SINE_MARGIN - 2 * UT_ROUNDING);
    ck_assert_double_lt(worst_fall(ramp_at, 0, 1, true), UT_RAMP_MARGIN - 2 * UT_ROUNDING);
}
END_TEST

START_TEST(the_polynomials_keep_the_signs_and_peaks_that_bounds_rely_on) {
    float a = 0x1p-40F;
    while (a <= 0.5F) {
        if (v_exp2(a) < 1 || v_exp2(-a) > 1 || v_log2(1 + a) < 0 || v_log2(1 - a) > 0 ||
            v_abs(v_sine(a)) > 1 + UT_SINE_MARGIN / 2)
            ck_abort_msg("at %a", a);
        a = next_argument(a);
    }
}
END_TEST

START_TEST(the_precise_logarithm_agrees_with_libm) {
    for (int i = 0; i < 10000; i++) {
        double exponent = among(-600, 100), a = exp2(exponent);
        if (fabs(ut_precise_log2(a) - log2(a)) > 1e-12 ||
            ut_exp2_above(exponent / 7) < exp2(exponent / 7))
            ck_abort_msg("at %a", a);
    }
}
END_TEST

static double parameter(double size) {
    double kind = unit(), value = among(-size, size);
    return kind < 0.15 ? round(value) : kind < 0.2 ? value * 1e4 : value;
}

static ut_shape random_shape(ut_curve_kind kind, ut_segment *segments) {
    ut_point points[6];
    ut_curve curve = {.kind = kind, .invert = unit() < 0.3, .points = points, .point_count = 6};
    curve.m = parameter(unit() < 0.5 ? 2 : 30);
    curve.m += curve.m == 0 ? 1 : 0;
    curve.k = parameter(kind == UT_QUADRATIC ? 5 : 1.2);
    curve.c = parameter(1);
    curve.b = unit() < 0.5 ? 0 : among(-0.3, 1);
    for (int i = 0; i < 6; i++) {
        double gap = unit() < 0.1 ? 1e-8 : among(0.01, 0.4);
        gap = i % 2 == 1 && unit() < 0.2 ? 0 : gap;
        points[i] = (ut_point){(i > 0 ? points[i - 1].x : -0.2) + gap, parameter(1.2)};
    }
    if (ut_has_points(&curve))
        ut_segments_make(&curve, segments);
    return ut_shape_make(&curve, segments);
}

/* From the whole of 0..1 down to a few neighbouring floats, and often around `mark`. */
static span random_span(float mark) {
    double width = exp2(-among(0, 26)), centre = unit() < 0.3 ? mark : unit();
    return clamped((span){(float)(centre - width * unit()), (float)(centre + width * unit())}, 0,
                   1);
}

static float within(span range, int sample) {
    return sample < 2 ? (sample ? range.hi : range.lo) : (float)among(range.lo, range.hi);
}

START_TEST(a_curves_interval_holds_all_that_the_kernel_gives_and_is_exact_at_a_point) {
    for (int round = 0; round < 4000; round++) {
        ut_segment segments[7];
        ut_shape shape = random_shape((ut_curve_kind)_i, segments);
        span x = random_span(shape.form == UT_FORM_SEGMENTS ? segments[3].x : shape.c);
        ut_range y = ut_curve_interval(&shape, (ut_range){x.lo, x.hi});
        for (int sample = 0; sample < SAMPLES; sample++) {
            float at = within(x, sample), real = ut_curve_at(&shape, at);
            ut_range point = ut_curve_interval(&shape, (ut_range){at, at});
            if (real < y.lo || real > y.hi || point.lo != real || point.hi != real)
                ck_abort_msg("round %d: %a gives %a, against %a..%a and %a..%a", round, at, real,
                             y.lo, y.hi, point.lo, point.hi);
        }
    }
}
END_TEST

static double formula_of_fold(const ut_fold *fold, const float *terms) {
    double product = 1, sum = 0, share = 1 - 1 / (float)fold->count;
    for (uint32_t i = 0; i < fold->count; i++) {
        double s = terms[i];
        product *= fold->aggregator == UT_COMPENSATED ? s + (1 - s) * s * share : s;
        sum += s * fold->weights[i];
    }
    if (fold->aggregator >= UT_MEAN)
        return fold->aggregator == UT_SUM ? ut_lesser(sum, 1) : sum / fold->total;
    return fold->aggregator == UT_GEOMEAN ? pow(product, 1.0 / fold->count) : product;
}

static void check_fold(const ut_fold *fold, const span *ranges, ut_range y, int sample) {
    static const uint32_t order[MOST_TERMS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    float terms[MOST_TERMS] = {0}, room[MOST_TERMS][UT_LANES], real[UT_LANES];
    ut_lanes lanes[MOST_TERMS];
    for (uint32_t i = 0; i < fold->count; i++) {
        terms[i] = within(ranges[i], sample);
        lanes[i] = ut_uniform(room[i], terms[i]);
    }
    ut_mask keep = {{1}};
    ut_kernels_chosen()->fold(fold, lanes, order, real, 1, &keep);
    ut_aggregator kind = fold->aggregator;
    bool is_expanded = kind != UT_MIN && kind != UT_MAX && kind != UT_RMS && real[0] > 2 * UT_TINY;
    double error = is_expanded ? fabs(real[0] / formula_of_fold(fold, terms) - 1) : 0;
    if (real[0] < y.lo || real[0] > y.hi || error > ut_fold_error(fold, real[0]))
        ck_abort_msg("%u terms give %a, off by %g, against %a..%a", fold->count, real[0], error,
                     y.lo, y.hi);
}

START_TEST(a_folds_interval_holds_all_that_the_kernel_gives_and_its_error_is_as_stated) {
    static const uint32_t order[MOST_TERMS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (int round = 0; round < 4000; round++) {
        span ranges[MOST_TERMS] = {{0}};
        float weights[MOST_TERMS], ends[MOST_TERMS][2];
        ut_lanes lanes[MOST_TERMS];
        ut_fold fold = {(ut_aggregator)_i, 1 + round % MOST_TERMS, round % 2 == 0, weights, 0};
        for (uint32_t i = 0; i < fold.count; i++) {
            double lo = exp2(-among(0, unit() < 0.5 ? 1 : fold.of_curves ? 19 : 99));
            ranges[i] = clamped(
                (span){(float)lo, (float)(lo * (1 + exp2(-among(round % 4 * 6, 24))))}, 0, 1);
            ends[i][0] = ranges[i].lo;
            ends[i][1] = ranges[i].hi;
            lanes[i] = ut_varying(ends[i]);
            fold.total += weights[i] = (float)among(0.01, 1);
        }
        ut_range y = ut_fold_interval(&fold, lanes, order);
        for (int sample = 0; sample < SAMPLES / 4; sample++)
            check_fold(&fold, ranges, y, sample);
    }
}
END_TEST

START_TEST(a_goals_power_is_bounded_as_the_kernel_raises_it) {
    for (int round = 0; round < 20000; round++) {
        float power = round % 2 ? (float)(1 + round % 3) : (float)among(0.1, 4);
        span base = times(random_span(0), (float)exp2(among(-4, 49)));
        ut_range y = ut_power_interval((ut_range){base.lo, base.hi}, power);
        float at[UT_LANES], real[UT_LANES] = {0};
        for (int lane = 0; lane < UT_LANES; lane++)
            at[lane] = within(base, lane);
        ut_kernels_chosen()->discontent(at, 1, power, real, UT_LANES);
        for (int lane = 0; lane < UT_LANES; lane++)
            if (real[lane] < ut_lesser(y.lo, UT_HUGE) || real[lane] > y.hi)
                ck_abort_msg("%a to the power %a", at[lane], power);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_polynomials_never_fall_by_as_much_as_their_margins);
    tcase_add_test(tests, the_polynomials_keep_the_signs_and_peaks_that_bounds_rely_on);
    tcase_add_test(tests, the_precise_logarithm_agrees_with_libm);
    tcase_add_loop_test(tests,
                        a_curves_interval_holds_all_that_the_kernel_gives_and_is_exact_at_a_point,
                        0, count_of_kinds(ut_curve_name));
    tcase_add_loop_test(tests,
                        a_folds_interval_holds_all_that_the_kernel_gives_and_its_error_is_as_stated,
                        UT_GEOMEAN, count_of_kinds(ut_aggregator_name));
    tcase_add_test(tests, a_goals_power_is_bounded_as_the_kernel_raises_it);
}
