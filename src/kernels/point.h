/* Curves and folds of one row, to be inlined where a call for each would be felt. */
#ifndef UT_KERNELS_POINT_H
#define UT_KERNELS_POINT_H

#include "kernels/scalar.h"

#include "kernels/generic/maths.h"

#include "kernels/generic/curves.h"
#include "kernels/generic/folds.h"

UT_INLINE float curve_point(const ut_shape *shape, float x) {
    const coefficients p = {shape->m, shape->k,       shape->c,
                            shape->b, shape->at_zero, shape->sign_below};
    switch (shape->form) {
#define POINT_CASE(form)                                                                           \
    case form:                                                                                     \
        return finish(formula(form, &p, x), shape->invert);
        UT_EACH_FORM(POINT_CASE)
    default:
        return finish(piecewise(shape, &x, 1), shape->invert);
    }
}

UT_INLINE float fold_point(const ut_fold *fold, const float *values, const uint32_t *terms) {
    return fold_row(fold, (operands){.table = values, .terms = terms, .source = FROM_ROW});
}

#endif
