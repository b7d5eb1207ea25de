/* Makes grids, and checks the arguments of their methods. */
#include "base/strict.h"

#include "binding/grid/grid.h"

#include "base/hash.h"

ut_grid *ut_lua_check_self(lua_State *L, const char *method) {
    ut_grid *grid = ut_lua_togrid(L, 1);
    if (!grid)
        luaL_error(L, "grid:%s: self must be a grid; call it with a colon", method);
    return grid;
}

int ut_lua_refuse_argument(lua_State *L, const char *method, const char *what, const char *wanted,
                           int index) {
    const int type = lua_type(L, index);
    const char *got = type == LUA_TNONE                      ? "nil"
                      : type != LUA_TNUMBER                  ? lua_typename(L, type)
                      : ut_is_nan(lua_tonumber(L, index))    ? "NaN"
                      : ut_is_finite(lua_tonumber(L, index)) ? lua_tostring(L, index)
                                                             : "infinity";
    const bool is_object = (type == LUA_TTABLE || type == LUA_TUSERDATA) && what[0] == 'x';
    return luaL_error(L, "grid:%s: %s must be %s, got %s%s", method, what, wanted, got,
                      is_object ? "; for an object or a point, pass its two coordinates" : "");
}

double ut_lua_check_within_limit(lua_State *L, const char *method, const char *what, int index) {
    const double number = lua_tonumber(L, index);
    if (lua_type(L, index) != LUA_TNUMBER || !ut_is_within_limit(number))
        ut_lua_refuse_argument(L, method, what, "a number from -1e15 to 1e15", index);
    return number;
}

bool ut_lua_store_cell(lua_State *L, int index, float *cell) {
    const int type = lua_type(L, index);
    const double number = type == LUA_TBOOLEAN ? lua_toboolean(L, index) : lua_tonumber(L, index);
    if ((type != LUA_TNUMBER && type != LUA_TBOOLEAN) || ut_is_nan(number))
        return false;
    *cell = ut_cell_value(number);
    return true;
}

static uint32_t side_at(lua_State *L, int index) {
    const double side = lua_tonumber(L, index);
    return side >= 0 && side < UT_NONE ? (uint32_t)side : 0;
}

/* From the first five arguments: width, height, cell, and the origin's two. */
static ut_grid read_shape(lua_State *L) {
    ut_grid grid = ut_grid_over(NULL, side_at(L, 1), side_at(L, 2));
    grid.cell = lua_tonumber(L, 3);
    grid.origin[0] = lua_tonumber(L, 4);
    grid.origin[1] = lua_tonumber(L, 5);
    return grid;
}

/* (shape...) -> what is wrong with it, or nil */
static int find_flaw(lua_State *L) {
    const ut_grid shape = read_shape(L);
    lua_pushstring(L, ut_shape_flaw(&shape));
    return 1;
}

/* (shape..., the two keys of its position, metatable, contents) -> grid */
static int new_grid(lua_State *L) {
    enum { KEYS = 6, METATABLE = 8, CONTENTS };
    const ut_grid shape = read_shape(L);
    luaL_argcheck(L, !ut_shape_flaw(&shape), 1, "a wrong shape");
    ut_lua_grid *made = ut_lua_push_grid(L, ut_cell_count(&shape), METATABLE, CONTENTS);
    made->keyed.grid = shape;
    made->keyed.grid.values = made->own_values;
    made->keyed.grid.first_point = 0;
    for (int axis = 0; axis < 2; axis++)
        made->keyed.position_keys[axis] = ut_name_key(luaL_checkstring(L, KEYS + axis));
    return 1;
}

/* (grid, entity) */
static int set_first_point(lua_State *L) {
    ut_lua_check_self(L, "set_first_point")->first_point = (ut_entity)lua_tonumber(L, 2);
    return 0;
}

/* (grid, other grid) -> boolean */
static int have_one_shape(lua_State *L) {
    const ut_grid *a = ut_lua_togrid(L, 1), *b = ut_lua_togrid(L, 2);
    lua_pushboolean(L, a && b && ut_have_one_shape(a, b));
    return 1;
}

void ut_lua_open_grid(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    ut_lua_set_function(L, "find_flaw", find_flaw);
    ut_lua_set_function(L, "new", new_grid);
    ut_lua_set_function(L, "set_first_point", set_first_point);
    ut_lua_set_function(L, "have_one_shape", have_one_shape);
    UT_LUA_SET(L, "one_shape", lua_pushstring, UT_ONE_SHAPE);
    ut_lua_open_cells(L);
    ut_lua_open_changes(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, "methods");
    lua_setfield(L, -2, "grid");
}
