/* A curve as the kernels want it: a form and its coefficients in single precision. */
#ifndef UT_KERNELS_SHAPE_H
#define UT_KERNELS_SHAPE_H

#include "utility.h"

/* A curve's result below this is 0. */
#define UT_CURVE_FLOOR 1e-6F

/* Each is a function of d = x - c. */
#define UT_EACH_FORM(DO)                                                                           \
    DO(UT_FORM_LINE)        /* m d + b */                                                          \
    DO(UT_FORM_SQUARE)      /* m d d + b */                                                        \
    DO(UT_FORM_CUBE)        /* m d d d + b */                                                      \
    DO(UT_FORM_POWER)       /* m |d|^k + b, but see `at_zero` and `sign_below` */                  \
    DO(UT_FORM_LOGISTIC)    /* k / (1 + 2^(m d)) + b */                                            \
    DO(UT_FORM_LOGIT)       /* k log2((t + e) / (1 - t + e)) + b, t = clamp(d) */                  \
    DO(UT_FORM_GAUSSIAN)    /* k 2^-((m d)^2) + b */                                               \
    DO(UT_FORM_EXPONENTIAL) /* k 2^(m d) + b */                                                    \
    DO(UT_FORM_RECIPROCAL)  /* m / d + b, or 1 where d <= 0 */                                     \
    DO(UT_FORM_SINE)        /* k sin(2 pi m d) + b */                                              \
    DO(UT_FORM_SMOOTHSTEP)  /* k t t (3 - 2 t) + b, t = clamp(m d + 0.5) */                        \
    DO(UT_FORM_STEP)        /* k where x >= c, else b */

#define UT_LIST_FORM(form) form,
typedef enum ut_form { UT_EACH_FORM(UT_LIST_FORM) UT_FORM_SEGMENTS } ut_form;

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
