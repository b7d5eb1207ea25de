/* The few differences between Lua 5.4 and LuaJIT that the binding meets. */
#ifndef UT_BINDING_COMPAT_H
#define UT_BINDING_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM >= 503

/* As their namesakes, returning the type of the value pushed. */
#define ut_lua_rawget lua_rawget
#define ut_lua_rawgeti lua_rawgeti
#define ut_lua_rawlen lua_rawlen

/* The one table that a userdata keeps alive. */
#define ut_lua_getuservalue(L, index) ((void)lua_getuservalue(L, index))
#define ut_lua_setuservalue(L, index) ((void)lua_setuservalue(L, index))

#else

static inline int ut_lua_rawget(lua_State *L, int index) {
    lua_rawget(L, index);
    return lua_type(L, -1);
}

static inline int ut_lua_rawgeti(lua_State *L, int index, lua_Integer n) {
    lua_rawgeti(L, index, (int)n);
    return lua_type(L, -1);
}

#define ut_lua_rawlen lua_objlen
#define ut_lua_getuservalue(L, index) lua_getfenv(L, index)
#define ut_lua_setuservalue(L, index) ((void)lua_setfenv(L, index))

#endif

/* Adds a function to the table on top of the stack. */
static inline void ut_lua_set_function(lua_State *L, const char *name, lua_CFunction function) {
    lua_pushcfunction(L, function);
    lua_setfield(L, -2, name);
}

#endif
