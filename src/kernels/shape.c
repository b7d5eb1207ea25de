#include "base/strict.h"

#include "kernels/kernels.h"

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
    const bool is_first = i == 0 || point[-1].x == point->x; /* Of the curve, or after a jump. */
    if (is_first || i + 1 == curve->point_count || point[1].x == point->x)
        return secant(is_first ? point : point - 1);
    double before = secant(point - 1), after = secant(point);
    if (before * after <= 0)
        return 0;
    double left = point->x - point[-1].x, right = point[1].x - point->x;
    return 3 * (left + right) / ((2 * right + left) / before + (right + 2 * left) / after);
}

static ut_segment segment_from(const ut_curve *curve, uint32_t i) {
    const ut_point *point = &curve->points[i];
    double width = point[1].x - point->x, rise = point[1].y - point->y;
    if (width == 0) /* A jump. The next segment starts here too, and is the one that is found. */
        return (ut_segment){.x = (float)point->x, .y = (float)point[1].y};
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

#define SHAPE_CASE(kind, name, usual, divides, form_, slope, height, y)                            \
    case kind:                                                                                     \
        shape.form = (form_);                                                                      \
        shape.m = coefficient(slope);                                                              \
        shape.k = coefficient(height);                                                             \
        break;

ut_shape ut_shape_make(const ut_curve *curve, const ut_segment *segments) {
    const double m = curve->m, k = curve->k, b = curve->b;
    ut_shape shape = {.invert = curve->invert, .c = (float)curve->c, .b = (float)b};
    /* NOLINTNEXTLINE(bugprone-branch-clone): rows of the table may agree. */
    switch (curve->kind) { UT_CURVES(SHAPE_CASE) }
    if (curve->kind == UT_QUADRATIC)
        shape_power(&shape, curve->k);
    if (ut_has_points(curve)) {
        shape.segments = segments;
        shape.segment_count = curve->point_count + 1;
    }
    return shape;
}
