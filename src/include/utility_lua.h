/*
 * utility, for hosts that embed Lua 5.4 or LuaJIT. Link with the pkg-config package utility-lua,
 * which has all of utility.h too. It compiles as C11 and as C++.
 */
#ifndef UTILITY_LUA_H
#define UTILITY_LUA_H

#include "utility.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Makes `require "utility"` work in this state with no files on disk, before or after
 * luaL_openlibs. The tuning tools are not included. It leaves the stack as it was and, like
 * luaL_openlibs, raises a Lua error if memory runs out. */
UT_API void ut_lua_preload(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
