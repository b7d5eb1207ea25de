#include "base/strict.h"

#include "space/angle.h"

#include "space/cells.h"

#include <math.h>

/* Of a number from 0 to 1, within 2e-12. The series is taken about 0 or 1, whichever is nearer. */
static double arctangent(double tangent) {
    const bool is_steep = tangent > 0.41421356237309503;
    const double t = is_steep ? (tangent - 1) / (tangent + 1) : tangent;
    double sum = 0;
    for (int power = 25; power > 0; power -= 2)
        sum = 1.0 / power - t * t * sum;
    return is_steep ? UT_PI / 4 + t * sum : t * sum;
}

/* Between the first axis and a vector whose second coordinate is not negative. */
static double angle_of(double x, double y) {
    const double run = fabs(x);
    const double acute = y == 0    ? 0
                         : y > run ? UT_PI / 2 - arctangent(run / y)
                                   : arctangent(y / run);
    return x < 0 ? UT_PI - acute : acute;
}

double ut_angle_between(const double *a, const double *b) {
    double dot = 0, cross_squared = 0;
    for (int d = 0; d < 3; d++) {
        const double cross = a[d] * b[(d + 1) % 3] - a[(d + 1) % 3] * b[d];
        dot += a[d] * b[d];
        cross_squared += cross * cross;
    }
    return angle_of(dot, sqrt(cross_squared)); /* IEEE 754 fixes every bit of a square root. */
}

double ut_angle_from_heading(double radians, const double *vector) {
    if (vector[0] == 0 && vector[1] == 0)
        return 0;
    const double angle = angle_of(vector[0], fabs(vector[1]));
    const double turns = ((vector[1] < 0 ? -angle : angle) - radians) / (2 * UT_PI);
    return fabs(turns - ut_floor(turns + 0.5)) * (2 * UT_PI);
}
