/* Angles, from 0 to pi, without libm. A vector of no length is at 0 to any other. */
#ifndef UT_SPACE_ANGLE_H
#define UT_SPACE_ANGLE_H

#define UT_PI 3.141592653589793

/* Between two vectors of three finite coordinates. */
double ut_angle_between(const double *a, const double *b);

/* Between a heading, which turns from the first axis towards the second, and a vector of two. */
double ut_angle_from_heading(double radians, const double *vector);

#endif
