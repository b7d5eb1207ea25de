/* Reads and writes a grid's cells, one at a time or whole. */
#include "base/strict.h"

#include "binding/grid/grid.h"

static double check_coordinate(lua_State *L, const char *method, const char *what, int index) {
    const double number = lua_tonumber(L, index);
    if (lua_type(L, index) != LUA_TNUMBER || ut_is_nan(number))
        ut_lua_refuse_argument(L, method, what, "a number", index);
    return number;
}

static ut_point check_place(lua_State *L, const char *method) {
    const double x = check_coordinate(L, method, "x", 2);
    return (ut_point){x, check_coordinate(L, method, "y", 3)};
}

static int grid_get(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "get");
    const uint32_t cell = ut_cell_at(grid, check_place(L, "get"));
    if (cell == UT_NONE)
        lua_pushnil(L);
    else
        lua_pushnumber(L, grid->values[cell]);
    return 1;
}

static int grid_set(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "set");
    const uint32_t cell = ut_cell_at(grid, check_place(L, "set"));
    float ignored;
    if (!ut_lua_store_cell(L, 4, cell == UT_NONE ? &ignored : &grid->values[cell]))
        ut_lua_refuse_argument(L, "set", "the value", "a number or a boolean", 4);
    lua_settop(L, 1);
    return 1;
}

static int grid_sight(lua_State *L) {
    static const char *const names[] = {"x1", "y1", "x2", "y2"};
    const ut_grid *grid = ut_lua_check_self(L, "sight");
    double ends[4];
    for (int i = 0; i < 4; i++)
        ends[i] = ut_lua_check_within_limit(L, "sight", names[i], 2 + i);
    lua_pushboolean(L, ut_grid_sight(grid, ends[0], ends[1], ends[2], ends[3]));
    return 1;
}

/* Its centre and its value, or nil. */
static int push_found_cell(lua_State *L, const ut_grid *grid, bool is_found,
                           const ut_point *centre) {
    if (!is_found) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushnumber(L, centre->x);
    lua_pushnumber(L, centre->y);
    lua_pushnumber(L, grid->values[ut_cell_at(grid, *centre)]);
    return 3;
}

typedef bool best_cell_fn(const ut_grid *grid, double x, double y, double radius, ut_point *centre);

static int push_best_cell(lua_State *L, const char *method, best_cell_fn *find) {
    const ut_grid *grid = ut_lua_check_self(L, method);
    const ut_point place = check_place(L, method);
    const double radius = check_coordinate(L, method, "radius", 4);
    ut_point centre;
    if (radius < 0)
        ut_lua_refuse_argument(L, method, "radius", "0 or more", 4);
    return push_found_cell(L, grid, find(grid, place.x, place.y, radius, &centre), &centre);
}

static int grid_highest(lua_State *L) {
    return push_best_cell(L, "highest", ut_grid_highest);
}

static int grid_lowest(lua_State *L) {
    return push_best_cell(L, "lowest", ut_grid_lowest);
}

/* Its contents have the `walls` of its last flood, or false for none; or nil if it has had none. */
static int grid_downhill(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "downhill");
    const ut_point place = check_place(L, "downhill");
    ut_point centre;
    ut_lua_getuservalue(L, 1);
    lua_getfield(L, -1, "walls");
    const ut_grid *walls = lua_isnil(L, -1) ? grid : ut_lua_togrid(L, -1);
    return push_found_cell(L, grid, ut_grid_downhill(grid, walls, place.x, place.y, &centre),
                           &centre);
}

static int grid_rows(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "rows");
    lua_createtable(L, (int)grid->height, 0);
    for (uint32_t row = 0; row < grid->height; row++) {
        lua_createtable(L, (int)grid->width, 0);
        for (uint32_t column = 0; column < grid->width; column++) {
            lua_pushnumber(L, grid->values[row * grid->width + column]);
            lua_rawseti(L, -2, (int)column + 1);
        }
        lua_rawseti(L, -2, (int)row + 1);
    }
    return 1;
}

/* What the function or the rows that are the second argument give for a cell. */
static void push_filling(lua_State *L, const ut_grid *grid, uint32_t column, uint32_t row) {
    lua_pushvalue(L, 2);
    if (lua_isfunction(L, 2)) {
        lua_pushnumber(L, ut_centre_of(grid, 0, (int32_t)column));
        lua_pushnumber(L, ut_centre_of(grid, 1, (int32_t)row));
        lua_call(L, 2, 1);
        return;
    }
    lua_pushinteger(L, (lua_Integer)row + 1);
    lua_gettable(L, -2);
    lua_pushinteger(L, (lua_Integer)column + 1);
    lua_gettable(L, -2);
}

/* (grid, value or function or rows) -> nothing; or the column and the row, from 1, of a value that
 * is wrong, and that value. The cells are made apart, so a function sees the old ones throughout.
 */
static int fill_cells(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "fill");
    const uint32_t count = ut_cell_count(grid);
    float value;
    if (ut_lua_store_cell(L, 2, &value)) {
        for (uint32_t cell = 0; cell < count; cell++)
            grid->values[cell] = value;
        return 0;
    }
    lua_settop(L, 2);
    float *cells = lua_newuserdata(L, count * sizeof *cells);
    for (uint32_t row = 0; row < grid->height; row++) {
        for (uint32_t column = 0; column < grid->width; column++, lua_settop(L, 3)) {
            push_filling(L, grid, column, row);
            if (ut_lua_store_cell(L, -1, &cells[row * grid->width + column]))
                continue;
            lua_pushinteger(L, (lua_Integer)column + 1);
            lua_pushinteger(L, (lua_Integer)row + 1);
            lua_pushvalue(L, -3);
            return 3;
        }
    }
    memcpy(grid->values, cells, count * sizeof *cells);
    return 0;
}

/* (grid, other) */
static int copy_cells(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "fill"), *other = ut_lua_togrid(L, 2);
    luaL_argcheck(L, other && ut_have_one_shape(grid, other), 2, "a grid of that shape expected");
    memmove(grid->values, other->values, ut_cell_count(grid) * sizeof *grid->values);
    return 0;
}

void ut_lua_open_cells(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"get", grid_get},       {"set", grid_set},
        {"sight", grid_sight},   {"highest", grid_highest},
        {"lowest", grid_lowest}, {"downhill", grid_downhill},
        {"rows", grid_rows},     {NULL, NULL},
    };
    ut_lua_set_function(L, "fill", fill_cells);
    ut_lua_set_function(L, "copy", copy_cells);
    lua_pushvalue(L, -2);
    ut_lua_setfuncs(L, methods, 0);
    lua_pop(L, 1);
}
