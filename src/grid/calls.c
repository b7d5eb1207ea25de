#include "base/strict.h"

#include "grid/calls.h"

ut_grid ut_grid_over(float *values, uint32_t width, uint32_t height) {
    return (ut_grid){values, width, height, 1, {0, 0}, {"x", "y"}, UT_FIRST_POINT};
}

ut_status ut_check_grid(const char *caller, const ut_grid *grid, const ut_kernels **kernels,
                        ut_error *error) {
    const char *flaw = ut_grid_flaw(grid);
    *kernels = flaw ? NULL : ut_kernels_chosen();
    if (*kernels)
        return UT_OK;
    if (flaw)
        ut_fail(error, UT_BAD_ARGUMENT, "%s: the grid: %s", caller, flaw);
    else
        ut_fail(error, UT_BAD_ARGUMENT, "%s: %s", caller, UT_NO_KERNELS);
    return UT_BAD_ARGUMENT;
}

ut_status ut_check_other_grid(const char *caller, const ut_grid *grid, const char *what,
                              const ut_grid *other, ut_error *error) {
    const char *flaw = other ? ut_grid_flaw(other) : NULL;
    if (flaw)
        return ut_fail(error, UT_BAD_ARGUMENT, "%s: %s: %s", caller, what, flaw);
    if (!other || ut_have_one_shape(grid, other))
        return UT_OK;
    if (grid->width == other->width && grid->height == other->height)
        return ut_fail(error, UT_BAD_ARGUMENT, "%s: %s has another %s than this grid; %s", caller,
                       what, grid->cell == other->cell ? "origin" : "cell size", UT_ONE_SHAPE);
    return ut_fail(error, UT_BAD_ARGUMENT, "%s: %s is %u by %u, but this grid is %u by %u; %s",
                   caller, what, (unsigned)other->width, (unsigned)other->height,
                   (unsigned)grid->width, (unsigned)grid->height, UT_ONE_SHAPE);
}

ut_status ut_begin_grid_call(const char *caller, ut_scratch *scratch, ut_error *error) {
    if (!scratch) {
        ut_fail(error, UT_BAD_ARGUMENT, "%s: scratch must not be NULL", caller);
        return UT_BAD_ARGUMENT;
    }
    return ut_call_begin(scratch, NULL)
               ? UT_OK
               : ut_fail(error, UT_BUSY, "%s: the scratch is in use; give this call its own",
                         caller);
}

ut_status ut_end_grid_call(ut_scratch *scratch, ut_error *error) {
    ut_call_end(scratch);
    return ut_memory_ran_out(scratch) ? ut_out_of_memory(error) : UT_OK;
}
