/* Curves and folds of one row, to be inlined where a call for each would be felt. */
#ifndef UT_KERNELS_ONE_ROW_H
#define UT_KERNELS_ONE_ROW_H

#include "kernels/scalar.h"

#include "kernels/generic/maths.h"

#include "kernels/generic/curves.h"
#include "kernels/generic/folds.h"

UT_INLINE float curve_of_row(const ut_shape *shape, float x) {
    return shaped(shape, &x, 1);
}

UT_INLINE float fold_of_row(const ut_fold *fold, const float *values, const uint32_t *terms) {
    return fold_row(fold, (operands){.table = values, .terms = terms, .source = FROM_ROW});
}

#endif
