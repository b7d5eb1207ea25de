/* utility.core: the C half of the Lua module. It is internal, and may change in any release. */
#include "binding/module.h"

#include "binding/compile.h"
#include "binding/decide/method.h"
#include "binding/grid/grid.h"
#include "binding/names.h"
#include "binding/proof.h"
#include "binding/values/opaque.h"
#include "binding/values/traceback.h"
#include "binding/world/world.h"

#include <errno.h>

static void set_paths(lua_State *L) {
    lua_newtable(L);
    for (uint32_t i = 0; ut_kernels_at(i); i++) {
        lua_pushstring(L, ut_kernels_at(i)->name);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, "simd_paths");
}

static int refuse_path(lua_State *L) {
    lua_pushliteral(
        L, "UTILITY_SIMD names an instruction set that cannot run here; unset it, or use one of:");
    for (uint32_t i = 0; ut_kernels_at(i); i++)
        lua_pushfstring(L, " %s", ut_kernels_at(i)->name);
    lua_concat(L, lua_gettop(L));
    return lua_error(L);
}

static const luaL_Reg core_functions[] = {
    {"methods", ut_lua_new_methods},
    {"replay_methods", ut_lua_new_replay_methods},
    {"enter_for_call", ut_lua_enter_for_call},
    {"ask_selector", ut_lua_ask_selector},
    {"is_alive", ut_lua_is_alive},
    {"inherit", ut_lua_inherit},
    {NULL, NULL},
};

/* As it closes, Lua 5.1 unloads a module before it runs the finalisers that are older, which may
 * call the module. So this takes the finaliser from the handle of the module's file. */
static void keep_loaded(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, LUA_REGISTRYINDEX); lua_pop(L, 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
        if (strstr(key, "LOADLIB: ") == key && strstr(key, "utility") && lua_isuserdata(L, -1)) {
            lua_pushnil(L);
            lua_setmetatable(L, -2);
        }
    }
}

int luaopen_utility_core(lua_State *L) {
    ut_lua_check_version(L);
    lua_settop(L, 0);
    if (LUA_VERSION_NUM == 501)
        keep_loaded(L);
    if (!ut_simd())
        return refuse_path(L);
    lua_newtable(L);
    ut_lua_setfuncs(L, core_functions, 0);
    set_paths(L);
    const bool direct = ut_lua_layout_is_known(L);
    UT_LUA_SET(L, "simd", lua_pushstring, ut_simd());
    UT_LUA_SET(L, "version", lua_pushstring, UT_VERSION);
    UT_LUA_SET(L, "tables", lua_pushstring, direct ? "direct" : "api");
    UT_LUA_SET(L, "no_such_file", lua_pushinteger, ENOENT); /* It is not 2 under Emscripten. */
    ut_lua_open_opaque(L);
    ut_lua_open_names(L);
    ut_lua_open_curve(L);
    ut_lua_open_compile(L, direct);
    ut_lua_open_grid(L);
    ut_lua_open_interruption(L);
    ut_lua_open_traceback(L);
    ut_lua_open_proof(L);
    ut_lua_open_world(L, direct);
    return 1;
}
