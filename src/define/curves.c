#include "base/strict.h"

#include "define/curves.h"

#include "define/kinds.h"
#include "define/options.h"
#include "kernels/shape.h"

static bool is_parameter(double value) {
    return ut_obeys(value, UT_SIGNED);
}

static const char *points_flaw(const ut_curve *curve) {
    if (!curve->points || curve->point_count == 0 || curve->point_count > UT_MAX_POINTS)
        return "a curve needs 1 to 65536 points";
    for (uint32_t i = 0; i < curve->point_count; i++) {
        if (!is_parameter(curve->points[i].x) || !is_parameter(curve->points[i].y))
            return "a curve's points must be from -1e15 to 1e15";
        if (i > 0 && curve->points[i].x < curve->points[i - 1].x)
            return "a curve's points must be in order of rising x";
        if (i > 1 && curve->points[i].x == curve->points[i - 2].x)
            return "three of a curve's points have one x; a jump takes two";
    }
    return NULL;
}

const char *ut_curve_flaw(const ut_curve *curve) {
    if (!ut_curve_name(curve->kind))
        return "a curve is of no known kind; start from ut_default_curve";
    if (!is_parameter(curve->m) || !is_parameter(curve->k) || !is_parameter(curve->c) ||
        !is_parameter(curve->b))
        return "a curve's m, k, c and b must be from -1e15 to 1e15";
#define DIVIDES_BY_M(kind, name, usual, divides, ...) [kind] = (divides),
    static const bool divides[] = {UT_CURVES(DIVIDES_BY_M)};
    if (divides[curve->kind] && curve->m == 0)
        return "m must not be 0, since the curve divides by it";
    return ut_has_points(curve) ? points_flaw(curve) : NULL;
}
