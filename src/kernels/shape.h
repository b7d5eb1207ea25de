/* A curve as the kernels want it: a form and its coefficients in single precision. */
#ifndef UT_KERNELS_SHAPE_H
#define UT_KERNELS_SHAPE_H

#include "kernels/curve_table.h"
#include "utility.h"

/* A curve's result below this is 0. */
#define UT_CURVE_FLOOR 1e-6F

/* y + t (c1 + t (c2 + t c3)), with t = (the argument - x) * scale. */
typedef struct ut_segment {
    float x, scale, y, c1, c2, c3;
} ut_segment;

typedef struct ut_shape {
    ut_form form;
    bool invert;
    float m, k, c, b;
    float at_zero, sign_below; /* The power where d is 0, and its factor where d is below 0. */
    /* The last that starts at or before x applies, else the first. The outer two are flat. */
    const ut_segment *segments;
    uint32_t segment_count;
} ut_shape;

static inline bool ut_has_points(const ut_curve *curve) {
    return curve->kind == UT_POINTS || curve->kind == UT_SPLINE;
}

/* Fills `point_count` + 1 segments for a checked curve that has points. */
void ut_segments_make(const ut_curve *curve, ut_segment *segments);

/* The shape of a checked curve, given its segments if it has points. */
ut_shape ut_shape_make(const ut_curve *curve, const ut_segment *segments);

#endif
