/* A definition's numbers in the form that the kernels take. */
#ifndef UT_DEFINE_AMOUNTS_H
#define UT_DEFINE_AMOUNTS_H

#include "define/limits.h"
#include "kernels/kernels.h"

/* A number that is not NaN, as the kernels take it: clamped, and never subnormal. */
static inline float ut_amount(double value) {
    double size = value < 0 ? -value : value;
    size = size > UT_MAX_NUMBER ? UT_MAX_NUMBER : size > 0 && size < UT_TINY ? UT_TINY : size;
    return (float)(value < 0 ? -size : size);
}

/* Gives a new fold its `weights` and `total`, from declared weights `stride` bytes apart. */
void ut_fold_weigh(ut_fold *fold, const double *first, size_t stride, float *weights);

#endif
