/* The few differences between Lua 5.4 and LuaJIT that the binding meets. */
#ifndef UT_BINDING_VALUES_COMPAT_H
#define UT_BINDING_VALUES_COMPAT_H

#include <lauxlib.h>
#include <lua.h>
#include <stdint.h>

#if LUA_VERSION_NUM >= 503

/* As their namesakes, returning the type of the value pushed. */
#define ut_lua_rawget lua_rawget
#define ut_lua_rawgeti lua_rawgeti
#define ut_lua_rawlen lua_rawlen
#define ut_lua_isinteger lua_isinteger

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
#define ut_lua_isinteger(L, index) 0
#define ut_lua_getuservalue(L, index) lua_getfenv(L, index)
#define ut_lua_setuservalue(L, index) ((void)lua_setfenv(L, index))

#endif

/* A number without its fraction; INT64_MAX if it does not fit. */
static inline int64_t ut_lua_towhole(lua_State *L, int index) {
    if (ut_lua_isinteger(L, index))
        return (int64_t)lua_tointeger(L, index);
    double number = lua_tonumber(L, index);
    return number >= -0x1p63 && number < 0x1p63 ? (int64_t)number : INT64_MAX;
}

/* Sets a field of the table on top of the stack to what `push` makes of a value. */
#define UT_LUA_SET(L, key, push, value) (push(L, value), lua_setfield(L, -2, key))

static inline void ut_lua_set_function(lua_State *L, const char *name, lua_CFunction function) {
    UT_LUA_SET(L, name, lua_pushcfunction, function);
}

/* Pushes a metatable with that `__gc`. */
static inline void ut_lua_push_finaliser(lua_State *L, lua_CFunction finalise) {
    lua_createtable(L, 0, 1);
    ut_lua_set_function(L, "__gc", finalise);
}

#endif
