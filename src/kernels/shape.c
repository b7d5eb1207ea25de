#include "base/strict.h"

#include "kernels/kernels.h"

#define LOG2_E 1.4426950408889634
#define LN_2 0.6931471805599453
#define ROOT_HALF_LOG2_E 0.8493218002880191

/* Finite, so that a product with 0 stays 0. */
static float coefficient(double value) {
    return value > UT_HUGE ? UT_HUGE : value < -UT_HUGE ? -UT_HUGE : (float)value;
}

static double secant(const ut_point *from) {
    return coefficient((from[1].y - from[0].y) / (from[1].x - from[0].x));
}

/* A weighted harmonic mean of the neighbouring secants never overshoots (Fritsch and Butland). */
static double monotone_slope(const ut_curve *curve, uint32_t i) {
    const ut_point *point = &curve->points[i];
    if (i == 0 || i + 1 == curve->point_count)
        return secant(i == 0 ? point : point - 1);
    double before = secant(point - 1), after = secant(point);
    if (before * after <= 0)
        return 0;
    double left = point->x - point[-1].x, right = point[1].x - point->x;
    return 3 * (left + right) / ((2 * right + left) / before + (right + 2 * left) / after);
}

static ut_segment segment_from(const ut_curve *curve, uint32_t i) {
    const ut_point *point = &curve->points[i];
    double width = point[1].x - point->x, rise = point[1].y - point->y;
    ut_segment segment = {
        (float)point->x, coefficient(1 / width), (float)point->y, (float)rise, 0, 0};
    if (curve->kind == UT_SPLINE) {
        double start = monotone_slope(curve, i) * width, end = monotone_slope(curve, i + 1) * width;
        segment.c1 = coefficient(start);
        segment.c2 = coefficient(3 * rise - 2 * start - end);
        segment.c3 = coefficient(start + end - 2 * rise);
    }
    return segment;
}

void ut_segments_make(const ut_curve *curve, ut_segment *segments) {
    uint32_t count = curve->point_count;
    const ut_point *last = &curve->points[count - 1];
    segments[0] = (ut_segment){.y = (float)curve->points[0].y};
    for (uint32_t i = 0; i + 1 < count; i++)
        segments[i + 1] = segment_from(curve, i);
    segments[count] = (ut_segment){.x = (float)last->x, .y = (float)last->y};
}

static void shape_power(ut_shape *shape, double power) {
    int64_t whole = (int64_t)power;
    shape->form = power == 1   ? UT_FORM_LINE
                  : power == 2 ? UT_FORM_SQUARE
                  : power == 3 ? UT_FORM_CUBE
                               : UT_FORM_POWER;
    shape->at_zero = power > 0 ? 0 : power == 0 ? 1 : UT_HUGE;
    shape->sign_below = (double)whole != power ? 0.0F : whole % 2 == 0 ? 1.0F : -1.0F;
}

static ut_form form_of(ut_curve_kind kind) {
    static const ut_form forms[] = {
        [UT_LINEAR] = UT_FORM_LINE,           [UT_QUADRATIC] = UT_FORM_POWER,
        [UT_LOGISTIC] = UT_FORM_LOGISTIC,     [UT_LOGIT] = UT_FORM_LOGIT,
        [UT_GAUSSIAN] = UT_FORM_GAUSSIAN,     [UT_EXPONENTIAL] = UT_FORM_EXPONENTIAL,
        [UT_RECIPROCAL] = UT_FORM_RECIPROCAL, [UT_SINE] = UT_FORM_SINE,
        [UT_SMOOTHSTEP] = UT_FORM_SMOOTHSTEP, [UT_STEP] = UT_FORM_STEP,
        [UT_CONSTANT] = UT_FORM_LINE,         [UT_POINTS] = UT_FORM_SEGMENTS,
        [UT_SPLINE] = UT_FORM_SEGMENTS,
    };
    return forms[kind];
}

static double slope_of(const ut_curve *curve) {
    switch (curve->kind) {
    case UT_CONSTANT:
        return 0;
    case UT_LOGISTIC:
        return -curve->m * LOG2_E;
    case UT_EXPONENTIAL:
        return curve->m * LOG2_E;
    case UT_GAUSSIAN:
        return ROOT_HALF_LOG2_E / curve->m;
    case UT_SMOOTHSTEP:
        return 1 / curve->m;
    default:
        return curve->m;
    }
}

static double height_of(const ut_curve *curve) {
    if (curve->kind == UT_LOGIT)
        return curve->k * LN_2 / curve->m;
    return curve->kind == UT_STEP ? curve->k + curve->b : curve->k;
}

ut_shape ut_shape_make(const ut_curve *curve, const ut_segment *segments) {
    ut_shape shape = {.form = form_of(curve->kind),
                      .invert = curve->invert,
                      .m = coefficient(slope_of(curve)),
                      .k = coefficient(height_of(curve)),
                      .c = (float)curve->c,
                      .b = (float)curve->b};
    if (curve->kind == UT_QUADRATIC)
        shape_power(&shape, curve->k);
    if (ut_has_points(curve)) {
        shape.segments = segments;
        shape.segment_count = curve->point_count + 1;
    }
    return shape;
}
