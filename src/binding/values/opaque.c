#include "binding/values/opaque.h"

#include "binding/fetch/program.h"

typedef struct box {
    const void *seal;
    ut_lua_kind kind;
    void *pointer;
} box;

/* No other library's userdata starts with this address. */
static const char SEAL = 0;

void ut_lua_push_box(lua_State *L, ut_lua_kind kind, void *pointer, int metatable, int contents) {
    *(box *)lua_newuserdata(L, sizeof(box)) = (box){&SEAL, kind, pointer};
    lua_pushvalue(L, contents);
    ut_lua_setuservalue(L, -2);
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, -2);
}

ut_lua_kind ut_lua_tobox(lua_State *L, int index, void **pointer) {
    const box *found = lua_touserdata(L, index);
    if (!found || ut_lua_rawlen(L, index) != sizeof(box) || found->seal != &SEAL)
        return UT_LUA_FOREIGN;
    *pointer = found->pointer;
    return found->kind;
}

static int new_box(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    ut_lua_push_box(L, UT_LUA_BOX, NULL, 1, 2);
    return 1;
}

static int unbox(lua_State *L) {
    void *pointer;
    ut_lua_kind kind = ut_lua_tobox(L, 1, &pointer);
    if (kind == UT_LUA_FOREIGN)
        lua_pushnil(L);
    else
        ut_lua_getuservalue(L, 1);
    if (kind == UT_LUA_PROGRAM)
        lua_rawgeti(L, -1, UT_RUNTIME_PAYLOAD);
    return 1;
}

#if LUA_VERSION_NUM >= 503
static int return_all(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
    return lua_gettop(L);
}

static int call_upvalue(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
    return lua_gettop(L);
}

/* core.as_c_function(f) calls f. A tail call to a C function keeps its caller's frame, so an error
 * in `return u.brain {}` can name that line. LuaJIT drops the frame either way. */
static int as_c_function(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}
#endif

void ut_lua_open_box(lua_State *L) {
#if LUA_VERSION_NUM >= 503
    ut_lua_set_function(L, "as_c_function", as_c_function);
#endif
    ut_lua_set_function(L, "box", new_box);
    ut_lua_set_function(L, "unbox", unbox);
}
