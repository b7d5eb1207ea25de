/* Whole-grid arithmetic. A host's floats have no padding, so the last few go through a copy. */
#include "base/strict.h"

#include "grid/calls.h"

static void change_grid(const ut_kernels *kernels, const ut_grid *grid, const ut_grid *other,
                        ut_cell_change change) {
    const uint32_t rest = ut_cell_count(grid) % UT_LANES, whole = ut_cell_count(grid) - rest;
    float last[UT_LANES] = {0}, others_last[UT_LANES] = {0};
    memcpy(last, grid->values + whole, rest * sizeof *last);
    memcpy(others_last, other->values + whole, rest * sizeof *last);
    kernels->change_cells(&change, grid->values, other->values, whole);
    kernels->change_cells(&change, last, others_last, UT_LANES);
    memcpy(grid->values + whole, last, rest * sizeof *last);
}

static ut_status combine_grids(const char *caller, const ut_grid *grid, const ut_grid *other,
                               ut_cell_operation operation, double k, ut_error *error) {
    const ut_kernels *kernels;
    UT_RETURN_UNLESS_OK(ut_check_grid(caller, grid, &kernels, error));
    if (!other)
        return ut_fail(error, UT_BAD_ARGUMENT, "%s: the other grid must not be NULL", caller);
    UT_RETURN_UNLESS_OK(ut_check_other_grid(caller, grid, "the other grid", other, error));
    if (!ut_is_within_limit(k))
        return ut_fail(error, UT_BAD_ARGUMENT, "%s: k must be from -1e15 to 1e15", caller);
    change_grid(kernels, grid, other, (ut_cell_change){operation, ut_cell_value(k), 0});
    return UT_OK;
}

ut_status ut_grid_scale(const ut_grid *grid, double k, ut_error *error) {
    return combine_grids("ut_grid_scale", grid, grid, UT_CELLS_SCALE, k, error);
}

ut_status ut_grid_add(const ut_grid *grid, const ut_grid *other, double k, ut_error *error) {
    return combine_grids("ut_grid_add", grid, other, UT_CELLS_ADD, k, error);
}

ut_status ut_grid_multiply(const ut_grid *grid, const ut_grid *other, ut_error *error) {
    return combine_grids("ut_grid_multiply", grid, other, UT_CELLS_MULTIPLY, 1, error);
}

ut_status ut_grid_normalise(const ut_grid *grid, ut_error *error) {
    const ut_kernels *kernels;
    UT_RETURN_UNLESS_OK(ut_check_grid("ut_grid_normalise", grid, &kernels, error));
    const uint32_t rest = ut_cell_count(grid) % UT_LANES, whole = ut_cell_count(grid) - rest;
    float last[UT_LANES], lowest[UT_LANES], highest[UT_LANES];
    ut_uniform(last, grid->values[0]);
    ut_uniform(lowest, FLT_MAX);
    ut_uniform(highest, -FLT_MAX);
    memcpy(last, grid->values + whole, rest * sizeof *last);
    kernels->find_extent(grid->values, whole, lowest, highest);
    kernels->find_extent(last, UT_LANES, lowest, highest);
    double lo = lowest[0], hi = highest[0];
    for (int lane = 1; lane < UT_LANES; lane++) {
        lo = lowest[lane] < lo ? lowest[lane] : lo;
        hi = highest[lane] > hi ? highest[lane] : hi;
    }
    change_grid(kernels, grid, grid,
                (ut_cell_change){UT_CELLS_STRETCH, lo < hi ? 1 / (hi - lo) : 0, lo});
    return UT_OK;
}

/* A cell at an edge stands in for the neighbour that it lacks, so the grid's sum stays the same.
 * `room` has two items more than a padded row. */
static void blur_across(const ut_kernels *kernels, const ut_grid *grid, uint32_t row, float *room,
                        float *blurred) {
    memcpy(room + 1, grid->values + (size_t)row * grid->width, grid->width * sizeof *room);
    room[0] = room[1];
    room[grid->width + 1] = room[grid->width];
    kernels->blend(room, room + 1, room + 2, blurred, ut_padded(grid->width));
}

ut_status ut_grid_blur(const ut_grid *grid, ut_scratch *scratch, ut_error *error) {
    const ut_kernels *kernels;
    UT_RETURN_UNLESS_OK(ut_check_grid("ut_grid_blur", grid, &kernels, error));
    UT_RETURN_UNLESS_OK(ut_begin_grid_call("ut_grid_blur", scratch, error));
    /* Three rows in turn, and then the room. */
    const size_t size = ut_padded(grid->width);
    float *rows = ut_take_zeroed(&scratch->call_arena, 4 * size + 2, sizeof *rows);
    if (rows)
        blur_across(kernels, grid, 0, rows + 3 * size, rows);
    for (uint32_t row = 0; rows && row < grid->height; row++) {
        const uint32_t before = row - (row > 0), after = row + (row + 1 < grid->height);
        float *room = rows + 3 * size;
        blur_across(kernels, grid, after, room, rows + after % 3 * size);
        kernels->blend(rows + before % 3 * size, rows + row % 3 * size, rows + after % 3 * size,
                       room, (uint32_t)size);
        memcpy(grid->values + (size_t)row * grid->width, room, grid->width * sizeof *room);
    }
    return ut_end_grid_call(scratch, error);
}
