/* The path that runs anywhere. */
#include "base/strict.h"

#include "kernels/scalar.h"

#define PATH_NAME "portable"
#define PATH_FUNCTION ut_kernels_portable
#include "kernels/generic/table.h"

#include "kernels/one_row.h"

float ut_curve_at(const ut_shape *shape, float x) {
    return curve_of_row(shape, x);
}
