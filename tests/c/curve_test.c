/* Each curve, on each instruction set, against its formula in double precision. */
#include "kernels/kernels.h"
#include "support/test_brain.h"

#include <math.h>

enum { TRIALS = 150, ROWS = 251, MOST_POINTS = 40 };

static double clamp(double value) {
    return fmin(1, fmax(0, value));
}

static double through_points(const ut_curve *curve, double x) {
    const ut_point *at = curve->points, *last = at + curve->point_count - 1;
    while (at + 1 < last && x > at[1].x)
        at++;
    return at->y + (at[1].y - at->y) * clamp((x - at->x) / (at[1].x - at->x));
}

static double formula(const ut_curve *curve, double x) {
    const double m = curve->m, k = curve->k, b = curve->b, d = x - curve->c;
    const double t = clamp(curve->kind == UT_SMOOTHSTEP ? d / m + 0.5 : d);
    switch (curve->kind) {
    case UT_LINEAR:
        return m * d + b;
    case UT_QUADRATIC:
        return m * (d < 0 && k != floor(k) ? 0 : pow(d, k)) + b;
    case UT_LOGISTIC:
        return k / (1 + exp(-m * d)) + b;
    case UT_LOGIT:
        return k * log((t + 1e-6) / (1 - t + 1e-6)) / m + b;
    case UT_GAUSSIAN:
        return k * exp(-d * d / (2 * m * m)) + b;
    case UT_EXPONENTIAL:
        return k * exp(m * d) + b;
    case UT_RECIPROCAL:
        return d <= 0 ? 1 : m / d + b;
    case UT_SINE:
        return k * sin(2 * acos(-1) * m * d) + b;
    case UT_SMOOTHSTEP:
        return k * t * t * (3 - 2 * t) + b;
    case UT_STEP:
        return d >= 0 ? k + b : b;
    case UT_CONSTANT:
        return b;
    case UT_POINTS:
    case UT_SPLINE:
        break;
    }
    return through_points(curve, x);
}

/* Multiples of 1/64, so that single precision holds the parameters exactly. */
static double between(uint32_t *state, double low, double high) {
    *state = *state * 1664525 + 1013904223;
    return round((low + (high - low) * (*state >> 8) / 0x1p24) * 64) / 64;
}

/* Trial 0 has the usual parameters. Points rise, so a spline stays between its neighbours. */
static ut_curve trial_curve(ut_curve_kind kind, uint32_t trial, ut_point *points) {
    uint32_t state = trial * 2654435761U;
    ut_curve curve = ut_default_curve(kind);
    const uint32_t count = trial % 7 == 6 ? MOST_POINTS : 6; /* Few fit in registers. */
    for (uint32_t i = 0; i < count; i++)
        points[i] = (ut_point){(i + between(&state, 0.1, 0.9)) / count,
                               (i + between(&state, 0, 1)) / count};
    curve.points = points;
    curve.point_count = count;
    if (trial == 0)
        return curve;
    curve.m = between(&state, 0.05, trial % 3 ? 2 : 20) * (trial % 4 ? 1 : -1);
    curve.k = trial % 5 ? between(&state, 0.25, 4) : trial / 5 % 6;
    curve.c = between(&state, -0.2, 0.8);
    curve.b = between(&state, -0.5, 0.9);
    curve.invert = trial % 2;
    return curve;
}

static bool is_right(const ut_curve *curve, double x, double y) {
    y = curve->invert ? 1 - y : y;
    if (curve->kind != UT_SPLINE)
        return fabs(y - clamp(formula(curve, x))) <= 1e-4;
    const uint32_t count = curve->point_count;
    uint32_t after = 0;
    while (after < count && curve->points[after].x < x)
        after++;
    return y >= curve->points[after > 0 ? after - 1 : 0].y - 1e-5 &&
           y <= curve->points[after < count ? after : count - 1].y + 1e-5;
}

static void check_curve(const ut_curve *curve, uint32_t trial) {
    ut_segment segments[MOST_POINTS + 1];
    if (ut_has_points(curve))
        ut_segments_make(curve, segments);
    ut_shape shape = ut_shape_make(curve, segments);
    _Alignas(64) float x[256] = {0}, y[256], first[256];
    for (int i = 0; i < ROWS; i++)
        x[i] = (float)i / (ROWS - 1);
    for (uint32_t path = 0; ut_kernels_at(path); path++) {
        ut_mask keep = ut_mask_first(ROWS);
        ut_kernels_at(path)->curve(&shape, x, path ? y : first, ROWS, &keep);
        for (uint32_t i = 0; i < ROWS; i++) {
            uint32_t bits, first_bits;
            memcpy(&bits, path ? &y[i] : &first[i], sizeof bits);
            memcpy(&first_bits, &first[i], sizeof bits);
            if (bits != first_bits || ut_mask_has(&keep, i) != (first[i] > 0) ||
                !is_right(curve, x[i], first[i]))
                ck_abort_msg("%s, trial %u, x = %g: got %.9g, and the formula gives %.9g",
                             ut_kernels_at(path)->name, trial, x[i], path ? y[i] : first[i],
                             formula(curve, x[i]));
        }
    }
}

START_TEST(a_curve_follows_its_formula_with_the_same_bits_on_every_path) {
    ck_assert_str_eq(ut_kernels_at(0)->name, "portable");
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        ut_point points[MOST_POINTS];
        ut_curve curve = trial_curve((ut_curve_kind)_i, trial, points);
        check_curve(&curve, trial);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_curve_follows_its_formula_with_the_same_bits_on_every_path, 0,
                        count_of_kinds(ut_curve_name));
}
