/*
 * A row for each kind of curve. Its columns are:
 *
 *     kind, name    the public enum's value, and its name in a plan
 *     usual         the defaults of m, k, c and b
 *     divides       whether m must not be 0
 *     form          the arithmetic that the kernels do for it
 *     slope, height what the kernels are given for m and k, worked out once in double precision
 *     y             the form's formula over vectors of those m and k, and of c, b, x, d = x - c and
 *                   md = m d; the operations are in scalar.h and generic/
 *
 * A kind without a row fails the build, and so does a form without a bound in proof/intervals.c.
 */
#ifndef UT_KERNELS_CURVE_TABLE_H
#define UT_KERNELS_CURVE_TABLE_H

/* clang-format off */
#define UT_CURVES_WITH_FORMULAS(ROW)                                                               \
    ROW(UT_LINEAR, linear, (1, 1, 0, 0), false, UT_FORM_LINE, m, k,                                \
        v_add(md, b))                                                                              \
    ROW(UT_QUADRATIC, quadratic, (1, 2, 0, 0), false, UT_FORM_POWER, m, k,                         \
        v_mul_add(m, signed_power(p, d), b))                                                       \
    ROW(UT_LOGISTIC, logistic, (10, 1, 0.5, 0), false, UT_FORM_LOGISTIC, -m * UT_LOG2_E, k,        \
        v_add(v_div(k, v_add(v_set(1), v_exp2(md))), b))                                           \
    ROW(UT_LOGIT, logit, (10, 1, 0, 0.5), true, UT_FORM_LOGIT, m, k * UT_LN_2 / m,                 \
        v_mul_add(k, v_log2(odds(d)), b))                                                          \
    ROW(UT_GAUSSIAN, gaussian, (0.15, 1, 0.5, 0), true, UT_FORM_GAUSSIAN,                          \
        UT_ROOT_HALF_LOG2_E / m, k,                                                                \
        v_mul_add(k, v_exp2(v_sub(v_set(0), v_mul(md, md))), b))                                   \
    ROW(UT_EXPONENTIAL, exponential, (-5, 1, 0, 0), false, UT_FORM_EXPONENTIAL, m * UT_LOG2_E, k,  \
        v_mul_add(k, v_exp2(md), b))                                                               \
    ROW(UT_RECIPROCAL, reciprocal, (0.1, 1, 0, 0), false, UT_FORM_RECIPROCAL, m, k,                \
        v_pick(v_lt(v_set(0), d), v_add(v_div(m, v_max(d, v_set(UT_TINY))), b), v_set(1)))         \
    ROW(UT_SINE, sine, (1, 0.5, 0, 0.5), false, UT_FORM_SINE, m, k,                                \
        v_mul_add(k, v_sine(md), b))                                                               \
    ROW(UT_SMOOTHSTEP, smoothstep, (1, 1, 0.5, 0), true, UT_FORM_SMOOTHSTEP, 1 / m, k,             \
        v_mul_add(k, smooth_ramp(v_clamp(v_add(md, v_set(0.5F)), 0, 1)), b))                       \
    ROW(UT_STEP, step, (1, 1, 0.5, 0), false, UT_FORM_STEP, m, k + b,                              \
        v_pick(v_le(c, x), k, b))

/* The last three have no formula of their own. */
#define UT_CURVES(ROW)                                                                             \
    UT_CURVES_WITH_FORMULAS(ROW)                                                                   \
    ROW(UT_CONSTANT, constant, (0, 0, 0, 0), false, UT_FORM_LINE, 0, k, none)                      \
    ROW(UT_POINTS, points, (0, 0, 0, 0), false, UT_FORM_SEGMENTS, m, k, none)                      \
    ROW(UT_SPLINE, spline, (0, 0, 0, 0), false, UT_FORM_SEGMENTS, m, k, none)
/* clang-format on */

#define UT_LOG2_E 1.4426950408889634
#define UT_LN_2 0.6931471805599453
#define UT_ROOT_HALF_LOG2_E 0.8493218002880191

/* Applies the macro UT_FORM(form, y) to each form that has a formula. A square and a cube are
 * powers that need no logarithm. */
#define UT_FORM_OF_ROW(kind, name, usual, divides, form, slope, height, y) UT_FORM(form, y)
#define UT_EACH_FORM                                                                               \
    UT_CURVES_WITH_FORMULAS(UT_FORM_OF_ROW)                                                        \
    UT_FORM(UT_FORM_SQUARE, v_mul_add(md, d, b))                                                   \
    UT_FORM(UT_FORM_CUBE, v_mul_add(v_mul(md, d), d, b))

#define UT_FORM(form, y) form,
typedef enum ut_form { UT_EACH_FORM UT_FORM_SEGMENTS } ut_form;
#undef UT_FORM

#endif
