/* Boxes: the opaque userdata that the Lua layer gives out as curves, terms, brains and the like. */
#ifndef UT_BINDING_VALUES_OPAQUE_H
#define UT_BINDING_VALUES_OPAQUE_H

#include "binding/compat.h"

/* What one of our userdata is. It is the first thing in each. */
typedef enum ut_lua_kind { UT_LUA_FOREIGN, UT_LUA_BOX, UT_LUA_PROGRAM } ut_lua_kind;

/* Pushes a box with the metatable and the table of contents at those absolute indices. */
void ut_lua_push_box(lua_State *L, ut_lua_kind kind, void *pointer, int metatable, int contents);

/* What is at an index. If it is ours, `*pointer` is what it was made with. */
ut_lua_kind ut_lua_tobox(lua_State *L, int index, void **pointer);

/* Adds `box` and `unbox` to the table on top of the stack. */
void ut_lua_open_box(lua_State *L);

#endif
