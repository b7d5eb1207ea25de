/* The opaque userdata that the Lua layer gives out as curves, terms, brains and the like. Each has
 * a private table, its contents. */
#ifndef UT_BINDING_VALUES_OPAQUE_H
#define UT_BINDING_VALUES_OPAQUE_H

#include "binding/values/compat.h"
#include "fetch/sources.h"

struct ut_lua_program;

/* Pushes one with the metatable and the user value at those absolute indices. The user value is its
 * contents; or, if it stands for a program, a list that starts with them. */
void ut_lua_push_opaque(lua_State *L, struct ut_lua_program *program, int metatable,
                        int user_value);

/* The program, be it finalised or not, that the value at an index stands for; or NULL. */
struct ut_lua_program *ut_lua_program_at(lua_State *L, int index);

/* If the value at index 1 is one of ours, pushes its contents, perhaps above another value. */
bool ut_lua_push_contents(lua_State *L);

/* What the userdata of a grid has besides. */
typedef struct ut_lua_grid {
    ut_keyed_grid keyed; /* Its `first_point` is 0 until it has been given points. */
    float own_values[];
} ut_lua_grid;

/* Pushes one with so many cells, all zero. */
ut_lua_grid *ut_lua_push_grid(lua_State *L, size_t cells, int metatable, int contents);

/* The grid at an index, or NULL. */
ut_lua_grid *ut_lua_grid_at(lua_State *L, int index);

/* The entity of the point (lua/utility/decide/points.lua) at an index, or UT_NONE. A point has no
 * contents, since it stands among the game's own values. */
ut_entity ut_lua_point_at(lua_State *L, int index);

/* Whether the field with that name key is one of its grid's position. It must be a point. */
bool ut_lua_point_lies_in(lua_State *L, int index, uint64_t path);

/* Adds `box`, `unbox`, `new_point` and `entity_of_point` to the table on top of the stack. */
void ut_lua_open_opaque(lua_State *L);

#endif
