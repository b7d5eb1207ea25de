/* Shares the floats of a script's grid with the host. */
#include "base/strict.h"

#include "host/host.h"

static ut_status refuse_grid(const char *caller, lua_State *L, int index, ut_error *error) {
    return ut_fail(error, UT_BAD_ARGUMENT, "%s: the value must be a grid from u.grid, got %s",
                   caller, L ? luaL_typename(L, index) : "no state");
}

ut_status ut_lua_get_grid(lua_State *L, int index, ut_grid *grid, ut_error *error) {
    const ut_lua_grid *found = L ? ut_lua_grid_at(L, index) : NULL;
    if (!found)
        return refuse_grid("ut_lua_get_grid", L, index, error);
    if (!grid)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_get_grid: grid must not be NULL");
    *grid = found->keyed.grid;
    grid->first_point = UT_FIRST_POINT;
    return UT_OK;
}

ut_status ut_lua_set_grid_values(lua_State *L, int index, float *values, size_t count,
                                 ut_error *error) {
    ut_lua_grid *found = L ? ut_lua_grid_at(L, index) : NULL;
    if (!found)
        return refuse_grid("ut_lua_set_grid_values", L, index, error);
    ut_grid *grid = &found->keyed.grid;
    if (values && count != ut_cell_count(grid))
        return ut_fail(
            error, UT_BAD_ARGUMENT,
            "ut_lua_set_grid_values: the grid is %u by %u, so it needs %u floats, got %.0f",
            (unsigned)grid->width, (unsigned)grid->height, (unsigned)ut_cell_count(grid),
            (double)count);
    grid->values = values ? values : found->own_values;
    return UT_OK;
}
