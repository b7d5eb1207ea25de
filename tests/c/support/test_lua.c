#include "test_lua.h"

#include <lualib.h>
#include <string.h>

lua_State *test_lua_newstate(lua_Alloc resize, void *user) {
#ifdef LUA_JITLIBNAME
    if (resize == test_heap_resize)
        ((test_heap *)user)->serves_luajit = true;
#endif
#if LUA_VERSION_NUM >= 505
    return lua_newstate(resize, user, 0);
#else
    return lua_newstate(resize, user);
#endif
}

lua_State *test_lua_open(test_heap *heap) {
    lua_State *L = heap ? test_lua_newstate(test_heap_resize, heap) : luaL_newstate();
    ck_assert_ptr_nonnull(L);
    luaL_openlibs(L);
    ut_lua_preload(L);
    test_lua_run(L, "package.path, package.cpath = '', ''; u = require 'utility'");
    return L;
}

lua_State *test_lua_open_in_checkout(void) {
    lua_State *L = luaL_newstate();
    ck_assert_ptr_nonnull(L);
    luaL_openlibs(L);
    ut_lua_preload(L);
    test_lua_run(L, "local usual = package.path; package.path, package.cpath = '', '';"
                    "u = require 'utility'; package.path = 'tests/lua/?.lua;lua/?.lua;' .. usual");
    return L;
}

void test_lua_run(lua_State *L, const char *code) {
    int top = lua_gettop(L);
    if (luaL_dostring(L, code))
        ck_abort_msg("%s", lua_tostring(L, -1));
    lua_settop(L, top);
}

void test_lua_fail(lua_State *L, const char *code, const char *text) {
    ck_assert_msg(luaL_dostring(L, code), "no error from %s", code);
    ck_assert_msg(strstr(lua_tostring(L, -1), text), "got %s", lua_tostring(L, -1));
    lua_pop(L, 1);
}

ut_status test_lua_attach(ut_lua_host *host, lua_State *L, const char *name, ut_error *error) {
    lua_getglobal(L, name);
    int top = lua_gettop(L);
    ut_status status = ut_lua_attach(host, L, -1, error);
    ck_assert_int_eq(lua_gettop(L), top);
    lua_pop(L, 1);
    return status;
}
