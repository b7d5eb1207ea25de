#include "base/strict.h"

#include "grid/calls.h"
#include "space/paths.h"

#define CALLER "ut_grid_flood"

static ut_status check_places(const ut_point *places, uint32_t count, ut_error *error) {
    if (!places && count > 0) {
        ut_fail(error, UT_BAD_ARGUMENT, CALLER ": places is NULL, but its count is not 0");
        return UT_BAD_ARGUMENT;
    }
    for (uint32_t i = 0; i < count; i++)
        if (ut_is_nan(places[i].x) || ut_is_nan(places[i].y))
            return ut_fail(error, UT_BAD_ARGUMENT, CALLER ": places[%lu] has a NaN",
                           (unsigned long)i);
    return UT_OK;
}

/* That of a wall does not matter, since a flood enters none. */
static ut_status check_costs(const ut_grid *cost, const ut_grid *walls, ut_error *error) {
    for (uint32_t cell = 0; cost && cell < ut_cell_count(cost); cell++)
        if (ut_is_bad_cost(cost->values[cell]) && !ut_is_wall(walls, cell))
            return ut_fail(error, UT_BAD_ARGUMENT,
                           CALLER ": cost is %s in column %u and row %u, counting from 0; a cost "
                                  "must be 0 or more",
                           cost->values[cell] < 0 ? "negative" : "NaN",
                           (unsigned)(cell % cost->width), (unsigned)(cell / cost->width));
    return UT_OK;
}

static void store_distances(const ut_grid *grid, const ut_paths *paths, double limit) {
    float *values = grid->values;
    for (uint32_t row = 0; row < grid->height; row++)
        for (uint32_t column = 0; column < grid->width; column++)
            *values++ = ut_cell_value(ut_reached_distance(paths, column, row, limit));
}

ut_status ut_grid_flood(const ut_grid *grid, const ut_point *places, uint32_t count,
                        const ut_grid *walls, const ut_grid *cost, double limit,
                        ut_scratch *scratch, ut_error *error) {
    const ut_kernels *kernels;
    UT_RETURN_UNLESS_OK(ut_check_grid(CALLER, grid, &kernels, error));
    UT_RETURN_UNLESS_OK(ut_check_other_grid(CALLER, grid, "walls", walls, error));
    UT_RETURN_UNLESS_OK(ut_check_other_grid(CALLER, grid, "cost", cost, error));
    UT_RETURN_UNLESS_OK(check_places(places, count, error));
    UT_RETURN_UNLESS_OK(check_costs(cost, walls, error));
    if (ut_is_nan(limit) || limit < 0)
        return ut_fail(error, UT_BAD_ARGUMENT, CALLER ": limit must be 0 or more");
    UT_RETURN_UNLESS_OK(ut_begin_grid_call(CALLER, scratch, error));
    ut_paths paths = {.shape = grid, .walls = walls, .cost = cost, .arena = &scratch->call_arena};
    if (ut_search_from_all(&paths, places, count, limit))
        store_distances(grid, &paths, limit);
    return ut_end_grid_call(scratch, error);
}
