/* Grids as Lua sees them: `core.grid`, which lua/utility/declare/grid.lua builds on. A function
 * that is one of a grid's methods checks its own arguments. Any other takes them checked, and gives
 * a message if it fails. */
#ifndef UT_BINDING_GRID_GRID_H
#define UT_BINDING_GRID_GRID_H

#include "binding/values/opaque.h"

/* Adds the field `grid` to the table on top of the stack. */
void ut_lua_open_grid(lua_State *L);

/* These raise, with the method's name. */
ut_grid *ut_lua_check_self(lua_State *L, const char *method);
int ut_lua_refuse_argument(lua_State *L, const char *method, const char *what, const char *wanted,
                           int index);

/* A number from -1e15 to 1e15. */
double ut_lua_check_within_limit(lua_State *L, const char *method, const char *what, int index);

/* The grid at an index, or NULL. */
static inline ut_grid *ut_lua_togrid(lua_State *L, int index) {
    ut_lua_grid *found = ut_lua_grid_at(L, index);
    return found ? &found->keyed.grid : NULL;
}

/* Whether the value at an index is a boolean, or a number that is not NaN. If so, it is stored. */
bool ut_lua_store_cell(lua_State *L, int index, float *cell);

/* Each adds its functions to the table on top of the stack, and its methods to the one below. */
void ut_lua_open_cells(lua_State *L);
void ut_lua_open_changes(lua_State *L);

#endif
