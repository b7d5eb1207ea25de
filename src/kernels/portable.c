/* The path that runs anywhere. */
#include "base/strict.h"

#include "kernels/scalar.h"

#define PATH_NAME "portable"
#define PATH_FUNCTION ut_kernels_portable
#include "kernels/generic/table.h"

float ut_curve_at(const ut_shape *shape, float x) {
    const coefficients p = {shape->m, shape->k, shape->c, shape->b, shape->at_zero, shape->sign_below};
    switch (shape->form) {
#define POINT_CASE(form)                                                                           \
    case form:                                                                                     \
        return finish(formula(form, &p, x), shape->invert);
        UT_EACH_FORM(POINT_CASE)
    default:
        return finish(piecewise(shape, &x, 1), shape->invert);
    }
}

float ut_fold_one(const ut_fold *fold, const float *values, const uint32_t *terms) {
    return fold_row(fold, (operands){.table = values, .terms = terms, .source = FROM_ROW});
}
